//! Nothing of the user's is lost, whatever lies at the output or happens to a run.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use clbind_tests::{Run, clbind};

use crate::assert_contains;

fn generate(flags: &[&str], output: &Path) -> Command {
    let mut command = clbind!("generate", "--style", "static");
    command.args(flags).arg(output);
    command
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect()
}

#[test]
fn a_file_that_clbind_did_not_write_is_kept_byte_for_byte() {
    let folder = tempfile::tempdir().unwrap();
    let main = folder.path().join("main.rs");
    let texts: [(&[u8], _); 2] = [
        (b"fn main() {}\r\n// \xff", "main.rs.before-clbind"),
        (b"again", "main.rs.before-clbind-2"),
    ];
    for (text, backup) in texts {
        fs::write(&main, text).unwrap();
        let said = generate(&["--command", "clFinish", "--out"], &main).succeeds().stderr;
        assert_contains(&said, backup);
        assert_eq!(fs::read(folder.path().join(backup)).unwrap(), text);
    }
    assert_eq!(generate(&["--command", "clFlush", "--out"], &main).succeeds().stderr, "");
    fs::write(&main, "").unwrap();
    assert_eq!(generate(&["--command", "clFlush", "--out"], &main).succeeds().stderr, "");
    assert_eq!(names_in(folder.path()).len(), 3);
}

#[test]
fn a_crate_removes_only_its_own_files_and_names_each() {
    let folder = tempfile::tempdir().unwrap();
    let outer = folder.path().join("outer");
    let small = |command| ["--command", command, "--crate"];
    generate(&small("clIcdGetPlatformIDsKHR"), &outer).succeeds();
    generate(&small("clFlush"), &outer.join("src/inner")).succeeds();
    generate(&["--command", "clFlush", "--out"], &outer.join("src/single.rs")).succeeds();

    let said = generate(&small("clFinish"), &outer).succeeds().stderr;
    assert_contains(&said, &format!("removed {}\n", outer.join("src/sys/cl_khr_icd.rs").display()));
    generate(&small("clFlush"), &outer.join("src/inner")).arg("--check").succeeds();
    assert!(outer.join("src/single.rs").exists());
}

#[test]
fn runs_at_the_same_time_leave_the_crate_of_one_of_them() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("cl");
    let run = |extensions| generate(&["--extension", extensions, "--crate"], &folder);
    for _ in 0..3 {
        run("cl_[a-j]*").succeeds();
        let runs = ["cl_khr_*", "cl_intel_*", "cl_khr_*"]
            .map(|extensions| run(extensions).stderr(Stdio::null()).spawn().unwrap());
        for mut running in runs {
            assert!(running.wait().unwrap().success());
        }
        let is_current = |extensions| run(extensions).arg("--check").finish().code == Some(0);
        assert!(is_current("cl_khr_*") || is_current("cl_intel_*"));
    }
}

#[test]
fn the_next_run_removes_what_an_interrupted_one_left() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join("cl");
    let run = || generate(&["--command", "clFinish", "--crate"], &folder).succeeds();
    run();
    fs::write(folder.join(".clbindignore"), "mine").unwrap();
    let clean = names_in(&folder);
    fs::write(folder.join(".clbind-crate-a1B2c3"), "").unwrap();
    fs::write(folder.join("src/sys/.clbind-crate-d4E5f6"), "// @gen").unwrap();
    fs::copy(folder.join("src/lib.rs"), folder.join("src/.clbindg7H8i9")).unwrap();
    run();
    assert_eq!(names_in(&folder), clean);
}

#[test]
fn the_order_of_flags_changes_nothing() {
    let output = |flag: &str, values: &[&str]| {
        let mut command = clbind!("generate", "--style", "static", "--api", "1.0");
        command.args(values.iter().flat_map(|value| [flag, value]));
        command.succeeds().stdout
    };
    for (flag, one, other) in
        [("--extension", "cl_khr_icd", "cl_khr_fp16"), ("--command", "clFlush", "clFinish")]
    {
        assert!(output(flag, &[one, other]) == output(flag, &[other, one, other]));
    }
}
