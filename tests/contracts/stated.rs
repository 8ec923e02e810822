//! Facts that annotations and the registry state.

use clbind::Builder;
use clbind::internals::diagnostic::NoteKind;
use clbind_tests::{Run, clbind, fixture};

use crate::signatures::public_methods;
use crate::{notes, offered_fingerprint, safe_style, with_annotations};

fn with_kiln() -> Builder {
    let builder = safe_style().layer(fixture("contracts/kiln.xml"));
    builder.api("1.2").extension("cl_acme_kiln").annotations(fixture("contracts/kiln.toml"))
}

#[test]
fn each_kind_of_pointer_gets_its_rust_type() {
    let bindings = with_kiln().generate().unwrap();
    assert!(bindings.notes().is_empty(), "{:?}", bindings.notes());
    let methods = public_methods(&bindings);
    let of_kiln = methods.iter().filter(|method| method.owner == "KilnAcme");
    let mut signatures: Vec<_> = of_kiln.map(|method| method.signature.as_str()).collect();
    signatures.sort_unstable();
    assert_eq!(
        signatures,
        [
            "pub fn calibrate(&self, readings: &mut [f32]) -> Result<()>",
            "pub fn clamp_step(&self, step: &mut sys::cl_kiln_step_acme) -> Result<()>",
            "pub fn copy(&self) -> Result<KilnAcme>",
            "pub fn corners(&self) -> Result<[f32; 4]>",
            "pub fn drain_log(&self, room: usize) -> Result<Vec<u32>>",
            "pub fn fire_as_scheduled(&self) -> Result<u32>",
            "pub fn label(&self, size: usize) -> Result<Vec<u8>>",
            "pub fn original(&self) -> Result<KilnAcme>",
            "pub fn peak(&self) -> Result<sys::cl_kiln_step_acme>",
            "pub fn read_log(&self, wanted: usize) -> Result<Vec<u32>>",
            "pub fn set_label(&self, label: Option<&str>) -> Result<()>",
            "pub fn set_range(&self, range_: Option<&[u32; 2]>) -> Result<()>",
            "pub fn set_schedule(&self, steps: &[sys::cl_kiln_step_acme]) -> Result<()>",
            "pub unsafe fn fire(&self, options: *const c_void) -> Result<u32>",
            "pub unsafe fn watch(&self, gauge: *mut sys::cl_uint) -> Result<()>",
        ]
    );
}

#[test]
fn a_reviewed_command_that_stays_unsafe_says_why() {
    for (facts, reason) in [
        ("kept = \"forever\"", "has `kept = \"forever\"`, which a shim cannot ensure"),
        ("ownership = \"released\"", "has `ownership = \"released\"`, which a shim cannot honour"),
        ("length = \"null-terminated\"", "has a length that a shim cannot check"),
        ("role = \"raw\"", "has no role (state its `length`, or its `role`)"),
    ] {
        let reviewed = |fingerprint: &str| {
            let entry = format!(
                "[safe.commands.clWatchKilnACME]\nreviewed = [\"{fingerprint}\"]\n\
                 parameters.gauge = {{ {facts} }}"
            );
            with_annotations(with_kiln(), &entry).unwrap()
        };
        let bindings = reviewed(&offered_fingerprint(&reviewed("0"), "clWatchKilnACME"));
        assert_eq!(
            notes(&bindings, NoteKind::StillUnsafe),
            [format!("`clWatchKilnACME` is reviewed, but its shim stays unsafe: `gauge` {reason}")]
        );
    }
}

#[test]
fn a_mistyped_fact_is_an_error_with_its_place() {
    for (facts, place, cause) in [
        ("role = \"lenght\"", "own.toml:3:29", "unknown variant `lenght`"),
        ("lenght = 1", "own.toml:3:22", "unknown field `lenght`"),
        ("length = -1", "own.toml:3:31", "a number, a parameter's name"),
        ("length = 1, bytes = \"kiln\"", "own.toml:3:12", "has both `length` and `bytes`"),
    ] {
        let entry = format!("[safe.commands.clWatchKilnACME]\nparameters.gauge = {{ {facts} }}");
        let error = with_annotations(with_kiln(), &entry).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains(cause), "{error}");
    }
}

#[test]
fn show_gives_the_source_of_each_fact() {
    let (layer, annotations) = (fixture("contracts/kiln.xml"), fixture("contracts/kiln.toml"));
    let facts_of = |command| {
        let mut show = clbind!("show", command, "--layer", &layer, "--annotations", &annotations);
        show.succeeds().stdout.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let shown = facts_of("clReadKilnLogACME");
    assert!(shown.contains("direction = \"out\" inferred length = \"wanted\" registry"), "{shown}");
    let shown = facts_of("clCopyKilnACME");
    assert!(shown.contains("ownership = \"owned\" annotation"), "{shown}");
}
