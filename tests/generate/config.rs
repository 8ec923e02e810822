//! `clbind.toml`.

use std::fs;

use clbind_tests::{Finished, Project, Run, clbind};

use crate::assert_contains;

const CONFIG: &str = r#"format = 1
styles = ["loader"]
api = "1.2"
commands = ["clFinish"]
out = "src/cl.rs"
"#;

fn run_with(config: &str, status: i32) -> Finished {
    let project = Project::empty();
    project.write("clbind.toml", config);
    clbind!("generate").current_dir(project.path()).exits(status)
}

#[test]
fn it_stands_in_for_every_flag() {
    let project = Project::empty();
    let config = project.write("clbind.toml", CONFIG);
    clbind!("generate", "--check").current_dir(project.path()).exits(1);
    // From another folder, so that paths must be relative to the file.
    clbind!("generate", "--config", config).succeeds();
    clbind!("generate", "--check").current_dir(project.path()).succeeds();

    let by_flags =
        clbind!("generate", "--style", "loader", "--api", "1.2", "--command", "clFinish")
            .succeeds();
    assert!(by_flags.stdout == fs::read_to_string(project.path().join("src/cl.rs")).unwrap());
}

#[test]
fn flags_override_it_and_a_style_sets_it_aside() {
    let project = Project::empty();
    project.write("clbind.toml", CONFIG);
    let printed = clbind!("generate", "--style", "static").current_dir(project.path()).succeeds();
    assert_contains(&printed.stdout, "clSVMAlloc");
    assert!(!project.path().join("src").exists());

    clbind!("generate", "--command", "clFlush").current_dir(project.path()).succeeds();
    let written = fs::read_to_string(project.path().join("src/cl.rs")).unwrap();
    assert!(written.contains("fn clFlush(") && !written.contains("fn clFinish("));
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let clean = CONFIG.replace("out = \"src/cl.rs\"\n", "");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert!(run_with(&clean, 0).stdout == run_with(&saved, 0).stdout);
}

#[test]
fn an_empty_list_of_extensions_means_none() {
    let printed = run_with("format = 1\nstyles = [\"static\"]\nextensions = []\n", 0).stdout;
    assert!(printed.contains("clFinish") && !printed.contains("_KHR:"));
}

#[test]
fn a_fault_is_shown_at_its_place() {
    let faults = [
        (
            "format = 1\nstyles = [\"static\"]\nextentions = []\n",
            "clbind.toml:3:1: unknown field `extentions`",
        ),
        ("format = 1\nstyles = [\"dynamic\"]\n", "clbind.toml:2:11: unknown variant `dynamic`"),
        ("format = 1\napi = 1.2\n", "clbind.toml:2:7: invalid type"),
        (
            "format = 1\nout = \"a.rs\"\ncrate = \"a\"\n",
            "clbind.toml:3:9: `out` and `crate` are both set",
        ),
        ("format = 2\nfuture = true\n", "clbind.toml:1:10: the file has format 2"),
        ("styles = [\"static\"]\n", "start it with `format = 1`"),
        ("format = 1\nstyles = ['static']\napi = '1.3'", "clbind.toml:3:7: there is no version"),
        (
            "format = 1\nstyles = ['static']\nextensions = ['cl_khr_icd', 'cl_khr_fp61']",
            "clbind.toml:3:29: there is no extension `cl_khr_fp61`",
        ),
        (
            "format = 1\nstyles = ['static']\ncommands = ['clX*']",
            "clbind.toml:3:13: there is no command",
        ),
        ("format = 1\n", "no style is chosen"),
    ];
    for (config, message) in faults {
        assert_contains(&run_with(config, 2).stderr, message);
    }
}

#[test]
fn with_neither_style_nor_file_it_says_what_to_add() {
    let empty = tempfile::tempdir().unwrap();
    assert_contains(&clbind!("generate").current_dir(empty.path()).exits(2).stderr, "add --style");
}

#[test]
fn a_value_without_its_quotes_or_brackets_is_corrected() {
    assert_contains(&run_with("format = 1\napi = 3.0", 2).stderr, "help: write `\"3.0\"`");
    let message = run_with("format = 1\nstyles = \"safe\"", 2).stderr;
    assert_contains(&message, "help: write `[\"safe\"]`");
}
