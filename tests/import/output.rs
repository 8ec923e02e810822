//! Where a snapshot goes, and what is left alone.

use std::fs;
use std::process::Command;

use clbind_tests::{Run, clbind};
use tempfile::TempDir;

fn headers() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("api.h"), "#include <types.h>\nlevel read_level(void);\n")
        .unwrap();
    fs::write(folder.path().join("types.h"), "typedef int level;\n").unwrap();
    folder
}

fn import(folder: &TempDir, out: &str) -> Command {
    let mut command = clbind!("import", "api.h", "--library", "api", "--out", out, "--", "-I.");
    command.current_dir(folder);
    command
}

#[test]
fn an_included_header_is_never_replaced() {
    let folder = headers();
    let error = import(&folder, "types.h").exits(2).stderr;
    assert!(error.contains("would overwrite") && error.contains("types.h"), "{error}");
    assert_eq!(fs::read_to_string(folder.path().join("types.h")).unwrap(), "typedef int level;\n");
}

#[test]
fn a_dash_is_standard_output() {
    let folder = headers();
    let output = import(&folder, "-").succeeds();
    assert!(output.stdout.contains("read_level"));
    assert!(output.stderr.contains("wrote to standard output"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_file_that_is_no_snapshot_is_kept() {
    let folder = headers();
    fs::write(folder.path().join("api.json"), "{}").unwrap();
    assert!(import(&folder, "api.json").succeeds().stderr.contains("api.json.before-clbind"));
    fs::write(folder.path().join("types.h"), "typedef long level;\n").unwrap();
    import(&folder, "api.json").succeeds();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}
