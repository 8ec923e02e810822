//! Names that a registry uses and never defines.

use std::fs;
use std::process::Command;

use clbind_tests::{Run, clbind};
use tempfile::TempDir;

use crate::{c_type, command, constant, notes, read_body, registry, structure};

fn extension(name: &str, depends: &str, requires: &str) -> String {
    format!(
        "<extensions><extension name='{name}' depends='{depends}'>\
         <require>{requires}</require></extension></extensions>"
    )
}

/// A folder with a `cl.xml`.
struct Inputs(TempDir);

impl Inputs {
    fn new(body: &[String]) -> Self {
        let inputs = Self(tempfile::tempdir().unwrap());
        inputs.write("cl.xml", &registry(&body.concat()));
        inputs
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn generate(&self, flags: &[&str]) -> Command {
        let mut command = clbind!("generate", "--style", "static", "--registry", "cl.xml");
        command.args(flags).current_dir(&self.0);
        command
    }
}

/// `faulty` has a command with an undeclared type, and one without.
fn with_undeclared(ty: &str) -> Inputs {
    Inputs::new(&[
        command("clLost", &[&format!("{ty} x")]),
        command("clKept", &["cl_int x"]),
        extension("faulty", "", "<command name='clLost'/><command name='clKept'/>"),
    ])
}

#[test]
fn what_needs_an_undeclared_type_is_left_out_by_name() {
    let finished = with_undeclared("cl_thing *").generate(&[]).succeeds();
    assert!(finished.stdout.contains("clKept") && !finished.stdout.contains("clLost"));
    let warning = "cl.xml:2:66: `clLost` is left out: there is no type `cl_thing`";
    assert!(finished.stderr.contains(warning), "{}", finished.stderr);
}

#[test]
fn a_slip_is_an_error_in_what_the_user_named() {
    let inputs = with_undeclared("cl_itn");
    for flags in [["--extension", "faulty"], ["--command", "clLost"]] {
        let error = inputs.generate(&flags).exits(2).stderr;
        assert!(error.contains("cl.xml:2:66: there is no type `cl_itn`"), "{error}");
        assert!(error.contains("did you mean `cl_int`?"), "{error}");
    }
    inputs.generate(&["--command", "clKept"]).succeeds();
    inputs.generate(&["--extension", "f*"]).succeeds();
}

#[test]
fn a_slip_is_an_error_wherever_it_reaches_a_version() {
    let version = |requires: &str| format!("<feature name='V2' number='2.0'>{requires}</feature>");
    let requires = |mention: &str| version(&format!("<require>{mention}</require>"));
    for body in [
        [structure("s", "gone x"), command("f", &["s *x"]), requires("<command name='f'/>")],
        [constant("A", "gone"), constant("B", "A + 1"), requires("<enum name='B'/>")],
        [c_type("t", "typedef gone t;"), constant("A", "(t)1"), requires("<enum name='A'/>")],
        [String::new(), String::new(), requires("<type name='gone'/>")],
        [
            constant("A", "1"),
            String::new(),
            version("<require depends='gone'><enum name='A'/></require>"),
        ],
    ] {
        let error = Inputs::new(&body).generate(&[]).exits(2).stderr;
        assert!(error.contains("there is no") && error.contains("`gone`"), "{error}");
    }
}

#[test]
fn a_requirement_of_nothing_is_dropped_from_its_extension() {
    let mentions = "<type name='t'/><enum name='B'/><command name='f'/><enum name='A'/>";
    let reading = read_body(&(constant("A", "1") + &extension("e", "", mentions)));
    assert_eq!(reading.api.extensions.get("e").unwrap().provides[0].items, ["A"]);
    assert_eq!(
        notes(&reading),
        [
            "`t` is left out of `e`: there is no type `t`",
            "`B` is left out of `e`: there is no constant `B`",
            "`f` is left out of `e`: there is no command `f`",
        ]
    );
}

#[test]
fn an_extension_that_depends_on_nothing_goes_with_its_own_items_and_its_dependents() {
    let reading = read_body(
        &[
            constant("OWN", "1"),
            constant("SHARED", "2"),
            extension("later", "early", ""),
            extension("early", "V1+future", "<enum name='OWN'/><enum name='SHARED'/>"),
            extension("either", "future,V1", "<enum name='SHARED'/>"),
        ]
        .concat(),
    );
    assert_eq!(Vec::from_iter(reading.api.extensions.names()), ["either"]);
    assert_eq!(Vec::from_iter(reading.api.constants.names()), ["SHARED"]);
    assert_eq!(
        notes(&reading),
        [
            "`early` is left out: there is no version or extension `future`",
            "`later` is left out: it depends on `early`, which is left out",
            "`either` refers to `future`, which is missing; that is ignored",
            "`OWN` is left out: what provides it is left out",
        ]
    );
}

#[test]
fn annotations_supply_a_type() {
    let built_in = with_undeclared("D3DFORMAT").generate(&["--extension", "faulty"]).succeeds();
    assert!(built_in.stdout.contains("pub type D3DFORMAT = c_uint;"), "{}", built_in.stdout);

    let inputs = with_undeclared("cl_thing");
    inputs.write("own.toml", "format = 1\n[types.external]\ncl_thing = 'short'\n");
    let own = inputs.generate(&["--extension", "faulty", "--annotations", "own.toml"]).succeeds();
    assert!(own.stdout.contains("pub type cl_thing = c_short;") && own.stdout.contains("clLost"));
}

#[test]
fn a_layer_supplies_any_kind_of_name() {
    let inputs = Inputs::new(&[
        command("clUse", &["cl_thing x"]),
        constant("NEXT", "BASE + 1"),
        extension(
            "e",
            "future",
            "<command name='clUse'/><command name='clNew'/><enum name='NEXT'/>",
        ),
    ]);
    let layer = [
        c_type("cl_thing", "typedef cl_int cl_thing;"),
        constant("BASE", "41"),
        command("clNew", &["cl_thing x"]),
        extension("future", "", ""),
    ];
    inputs.write("fix.xml", &format!("<registry>{}</registry>", layer.concat()));
    let finished = inputs.generate(&["--extension", "e", "--layer", "fix.xml"]).succeeds();
    for wanted in ["clUse", "clNew", "pub type cl_thing = cl_int;", "NEXT: c_int = 42;"] {
        assert!(finished.stdout.contains(wanted), "no {wanted} in {}", finished.stdout);
    }
    assert!(!finished.stderr.contains("left out"), "{}", finished.stderr);
}

#[test]
fn denied_warnings_are_shown_and_nothing_is_written() {
    let inputs = with_undeclared("cl_thing");
    let error = inputs.generate(&["--deny-warnings", "--out", "cl.rs"]).exits(2).stderr;
    assert!(error.contains("`clLost` is left out"), "{error}");
    assert!(!inputs.0.path().join("cl.rs").exists());
    clbind!("generate", "--style", "static", "--deny-warnings").succeeds();
}

/// The exhaustive suite tries every command and extension.
#[test]
fn a_small_selection_of_the_built_in_registry_is_whole_and_has_no_warning() {
    for (selection, method) in [
        ("--command clGetDeviceInfo", "pub fn partition_properties("),
        ("--command clRemapCommandBufferKHR", "fn copy_for_queues"),
        ("--command clFinish --extension cl_khr_command_buffer", "fn command_copy_svm"),
        // These keep the raw handle and the raw address that they were released with.
        ("--command clReImportSemaphoreSyncFdKHR", "pub unsafe fn reimport_sync_fd("),
        ("--command clMemFreeINTEL", "pub unsafe fn mem_free_intel("),
        ("--command clCommandSVMMemcpyKHR --api 1.2", "pub unsafe fn command_copy_svm"),
    ] {
        let mut generate = clbind!("generate", "--style", "safe", "--deny-warnings");
        let source = generate.args(selection.split(' ')).succeeds().stdout;
        assert!(source.contains(method), "{selection}");
    }
}
