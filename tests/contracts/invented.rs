//! Extensions that the generator has never seen.

use std::fs;

use clbind::Builder;
use clbind::internals::diagnostic::NoteKind;
use clbind_tests::stub::Stub;
use clbind_tests::{Project, Run, fixture};

use crate::{notes, safe_style, signature};

fn with_loom() -> Builder {
    safe_style().layer(fixture("contracts/loom.xml")).api("1.2").extension("cl_acme_loom")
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

/// The fingerprints in `loom.toml` cover only signatures, as those of the first release did.
#[test]
fn old_reviews_hold_but_cannot_make_a_raw_parameter_safe() {
    let bindings = with_loom().annotations(fixture("contracts/loom.toml")).generate().unwrap();
    assert_eq!(
        signature(&bindings, "poke").unwrap(),
        "pub unsafe fn poke(&self, anything: *mut c_void) -> Result<()>"
    );
    assert!(bindings.coverage().unwrap().contains("| unsafe | It takes `anything` raw. |"));
    assert_eq!(bindings.notes().len(), 1, "{:?}", bindings.notes());
    assert_eq!(
        notes(&bindings, NoteKind::StillUnsafe),
        ["`clPokeLoomACME` is reviewed, but its shim stays unsafe: `anything` has no role \
          (state its `length`, or its `role`)"]
    );
}

#[test]
fn once_reviewed_their_shims_work_from_safe_code() {
    let bindings = with_loom()
        .layer(fixture("contracts/kiln.xml"))
        .extension("cl_acme_kiln")
        .annotations(fixture("contracts/loom.toml"))
        .annotations(fixture("contracts/kiln.toml"))
        .generate()
        .unwrap();

    let project = Project::new("invented", "2021", "bytemuck = \"1.14\"\nlibloading = \"0.8\"");
    project.write("src/opencl.rs", bindings.source().unwrap());
    for file in fs::read_dir(fixture("contracts/program")).unwrap().map(Result::unwrap) {
        let name = format!("src/{}", file.file_name().to_str().unwrap());
        project.write(&name, fs::read(file.path()).unwrap());
    }
    let stub = Stub::new();
    project.cargo("run").arg(stub.path()).succeeds();
}
