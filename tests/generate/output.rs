//! Where the output goes, and what is left alone.

use std::fs;
use std::path::Path;

use clbind_tests::{Run, clbind};

use crate::assert_contains;

/// `clbind generate` for a small crate in `folder`.
fn generate_crate(folder: &Path, extension: &str) -> std::process::Command {
    clbind!(
        "generate",
        "--style",
        "loader",
        "--api",
        "1.0",
        "--extension",
        extension,
        "--crate",
        folder
    )
}

#[test]
fn every_run_gives_the_same_bytes_wherever_they_go() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/folder/cl.rs");
    let printed = clbind!("generate", "--style", "static", "--style", "loader").succeeds();
    clbind!("generate", "--style", "loader", "--style", "static", "--out", &file).succeeds();
    assert!(printed.stdout == fs::read_to_string(file).unwrap());
    assert_eq!(printed.stderr, "");
}

#[test]
fn the_header_gives_the_command_and_the_dependencies() {
    let first =
        clbind!("generate", "--style", "loader", "--command", "clGet*IDs").succeeds().stdout;
    let header: Vec<_> = first.lines().take(4).collect();
    assert_eq!(header[1], "//     clbind generate --style loader --command 'clGet*IDs'");
    assert_eq!(header[3], "//     libloading = \"0.8\"");
    let alone = clbind!("generate", "--style", "static", "--command", "clFinish").succeeds().stdout;
    assert_contains(&alone, "no dependencies");
}

#[test]
fn check_shows_the_difference_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cl.rs");
    let generate =
        || clbind!("generate", "--style", "static", "--command", "clFinish", "--out", &file);
    assert_contains(&generate().arg("--check").exits(1).stdout, "missing: ");
    assert!(!file.exists());

    generate().succeeds();
    let current = fs::read_to_string(&file).unwrap();
    fs::write(&file, current.replace('\n', "\r\n")).unwrap();
    generate().arg("--check").succeeds();

    let stale = current.replace("cl_int = -30;", "cl_int = -31;");
    fs::write(&file, &stale).unwrap();
    let report = generate().arg("--check").exits(1).stdout;
    assert_contains(&report, "+    pub const CL_INVALID_VALUE: cl_int = -30;");
    assert!(fs::read_to_string(&file).unwrap() == stale);
}

#[test]
fn check_needs_a_place_to_compare_with() {
    assert_contains(&clbind!("generate", "--style", "static", "--check").exits(2).stderr, "--out");
}

#[test]
fn a_crate_is_named_after_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let named = folder.path().join("my opencl");
    generate_crate(&named, "none").succeeds();
    assert_contains(&fs::read_to_string(named.join("Cargo.toml")).unwrap(), "name = \"my-opencl\"");
    assert_contains(
        &generate_crate(&folder.path().join("3d"), "none").exits(2).stderr,
        "starts with a letter",
    );
}

#[test]
fn regenerating_removes_its_own_old_files_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("cl");
    generate_crate(&folder, "cl_khr_icd").succeeds();
    let (old, foreign) = (folder.join("src/sys/cl_khr_icd.rs"), folder.join("src/sys/mine.rs"));
    fs::write(&foreign, "// mine\n").unwrap();

    let report = generate_crate(&folder, "none").arg("--check").exits(1).stdout;
    assert_contains(&report, &format!("no longer needed: {}", old.display()));
    generate_crate(&folder, "none").succeeds();
    assert!(!old.exists());
    assert_eq!(fs::read_to_string(foreign).unwrap(), "// mine\n");
    generate_crate(&folder, "none").arg("--check").succeeds();
}

#[test]
fn a_foreign_file_in_the_way_stops_everything() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("cl");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("Cargo.toml"), "[package]\n").unwrap();
    assert_contains(&generate_crate(&folder, "none").exits(2).stderr, "--no-manifest");
    assert!(!folder.join("src").exists());

    generate_crate(&folder, "none").arg("--no-manifest").succeeds();
    assert!(folder.join("src/lib.rs").exists());
    assert_eq!(fs::read_to_string(folder.join("Cargo.toml")).unwrap(), "[package]\n");
}

#[test]
#[cfg(unix)]
fn a_failure_to_write_one_file_leaves_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("cl");
    fs::create_dir_all(folder.join("src")).unwrap();
    // The last folder to be written cannot be made.
    std::os::unix::fs::symlink("nowhere/at/all", folder.join("src/sys")).unwrap();
    assert_contains(&generate_crate(&folder, "none").exits(2).stderr, "cannot write");
    let left: Vec<_> = walkdir::WalkDir::new(&folder)
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .collect();
    assert_eq!(left, [folder.clone(), folder.join("src"), folder.join("src/sys")]);
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_and_the_mode_is_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.rs"), folder.path().join("link.rs"));
    fs::write(&real, "").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    clbind!("generate", "--style", "static", "--command", "clFinish", "--out", &link).succeeds();
    assert!(link.is_symlink());
    assert_contains(&fs::read_to_string(&real).unwrap(), "clFinish");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn only_a_plain_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let failed = clbind!("generate", "--style", "static", "--out", folder.path()).exits(2);
    assert_contains(&failed.stderr, "is not a plain file");
}

#[test]
fn an_input_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let layer = folder.path().join("acme.xml");
    fs::write(&layer, "<registry/>").unwrap();
    let mut generate = clbind!("generate", "--style", "static", "--layer", &layer);
    let failed = generate.args(["--out", "acme.xml"]).current_dir(&folder).exits(2);
    assert_contains(&failed.stderr, "acme.xml is both an input and the output");
    assert_eq!(fs::read_to_string(layer).unwrap(), "<registry/>");
}

#[test]
fn a_dash_is_standard_output() {
    let folder = tempfile::tempdir().unwrap();
    let config = "format = 1\nstyles = ['static']\ncommands = ['clFinish']\nout = 'cl.rs'";
    fs::write(folder.path().join("clbind.toml"), config).unwrap();
    let printed = clbind!("generate", "--out", "-").current_dir(&folder).succeeds().stdout;
    assert_contains(&printed, "pub fn clFinish(");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
