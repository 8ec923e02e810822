//! An extension that the generator has never seen.

use std::fs;

use clbind::Builder;
use clbind::internals::diagnostic::NoteKind;
use clbind_tests::stub::Stub;
use clbind_tests::{Project, Run, fixture};

use crate::{notes, safe_style, signature};

fn with_loom() -> Builder {
    safe_style().layer(fixture("shims/loom.xml")).api("1.2").extension("cl_acme_loom")
}

#[test]
fn with_no_annotations_its_shims_are_typed_and_unsafe() {
    let bindings = with_loom().generate().unwrap();
    assert_eq!(
        signature(&bindings, "set_threads").unwrap(),
        "pub unsafe fn set_threads(&self, threads: &[u32]) -> Result<u64>"
    );
    assert_eq!(
        signature(&bindings, "create_loom_acme").unwrap(),
        "pub unsafe fn create_loom_acme(&self, pattern: &str, flags: LoomFlagsAcme, \
         properties: &LoomPropertiesAcme) -> Result<LoomAcme>"
    );
    assert_eq!(notes(&bindings, NoteKind::UnreviewedCommand).len(), 9);
    assert_eq!(notes(&bindings, NoteKind::UntypedQuery).len(), 3);
}

#[test]
fn a_review_cannot_make_a_raw_parameter_safe() {
    let bindings = with_loom().annotations(fixture("shims/loom.toml")).generate().unwrap();
    assert_eq!(
        signature(&bindings, "poke").unwrap(),
        "pub unsafe fn poke(&self, anything: *mut c_void) -> Result<()>"
    );
    assert!(bindings.coverage().unwrap().contains("| unsafe | It takes `anything` raw. |"));
}

#[test]
fn once_reviewed_its_shims_work_from_safe_code() {
    let bindings = with_loom().annotations(fixture("shims/loom.toml")).generate().unwrap();
    assert!(bindings.notes().is_empty(), "{:?}", bindings.notes());

    let project = Project::new("loom", "2021", "bytemuck = \"1.14\"\nlibloading = \"0.8\"");
    project.write("src/opencl.rs", bindings.source().unwrap());
    for file in ["main.rs", "driver.rs"] {
        project.write(&format!("src/{file}"), fs::read(fixture("shims").join(file)).unwrap());
    }
    let stub = Stub::new();
    project.cargo("run").arg(stub.path()).succeeds();
}
