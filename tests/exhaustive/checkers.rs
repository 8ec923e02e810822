//! Every example under Valgrind, on PoCL, and on Oclgrind's simulated device.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clbind_tests::{Finished, Run, example, fixture, repository};

/// Where Debian's package puts it. The `oclgrind` command preloads a library, which reaches only
/// programs that are linked to OpenCL. The others find this driver through the ICD loader.
const OCLGRIND_DRIVER: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
const VALGRIND_FOUND_ERRORS: i32 = 99;

/// With only the feature of its style, as the other tests build it.
fn build(source: &Path) -> PathBuf {
    let text = fs::read_to_string(source).unwrap();
    let styles = [("safe", "safe"), ("loader", "loader"), ("linked", "static")];
    let style = styles.iter().find(|style| text.contains(&format!("clbind_opencl::{}", style.0)));
    example(source.file_stem().unwrap().to_str().unwrap(), style.unwrap().1)
}

fn examples() -> Vec<PathBuf> {
    let entries = fs::read_dir(repository().join("generated/examples")).unwrap();
    let sources = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let examples: Vec<_> = sources.map(|source| build(&source)).collect();
    assert!(!examples.is_empty());
    examples
}

/// A program with the faults that each checker must find.
fn faulty(folder: &Path) -> PathBuf {
    let program = folder.join("faulty");
    Command::new("cc")
        .arg(fixture("shims/faulty.c"))
        .arg("-o")
        .arg(&program)
        .arg("-lOpenCL")
        .succeeds();
    program
}

fn on_pocl(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env("CLBIND_PLATFORM", "Portable").env("OCL_ICD_VENDORS", "pocl.icd");
    command.env("POCL_CACHE_DIR", repository().join("target/pocl-cache"));
    // Valgrind's processor has fewer features than the real one, and both must share the cache.
    command.envs(cfg!(target_arch = "x86_64").then_some(("POCL_KERNELLIB_NAME", "sse2")));
    command
}

fn under_valgrind(program: &Path) -> Finished {
    // This fills PoCL's cache: compiling kernels under Valgrind takes minutes.
    on_pocl(program).succeeds();
    on_pocl("valgrind")
        .args(["--quiet", "--read-inline-info=no", "--num-callers=30", "--leak-check=full"])
        .args(["--show-leak-kinds=definite", "--errors-for-leak-kinds=definite"])
        .arg(format!("--error-exitcode={VALGRIND_FOUND_ERRORS}"))
        .arg(format!("--suppressions={}", fixture("shims/valgrind.supp").display()))
        .arg(program)
        .finish()
}

/// Oclgrind's reports, less those of calls that the examples expect to fail.
fn oclgrind_reports(program: &Path) -> Vec<String> {
    let run = Command::new("oclgrind")
        .args(["--check-api", "--data-races", "--uninitialized"])
        .arg(program)
        .envs([("OCL_ICD_VENDORS", OCLGRIND_DRIVER), ("CLBIND_PLATFORM", "Oclgrind")])
        .succeeds();
    assert!(run.stdout.contains("Oclgrind"), "{program:?} ran on another driver: {run:?}");
    let is_expected = |report: &str| {
        let is_unknown_query =
            report.contains("Function: clGet") && report.contains("'param_name'");
        is_unknown_query
            || report.contains("CL_BUILD_PROGRAM_FAILURE")
            || report == "1 error generated."
    };
    let reports = run.stderr.split("\n\n").map(str::trim);
    reports.filter(|report| !report.is_empty() && !is_expected(report)).map(str::to_owned).collect()
}

#[test]
fn the_examples_are_clean_under_valgrind() {
    for example in examples() {
        let run = under_valgrind(&example);
        assert_eq!(run.code, Some(0), "{example:?}:\n{}", run.stderr);
    }
}

#[test]
fn valgrind_sees_faults_within_the_driver_despite_the_suppressions() {
    let folder = tempfile::tempdir().unwrap();
    let run = under_valgrind(&faulty(folder.path()));
    assert_eq!(run.code, Some(VALGRIND_FOUND_ERRORS), "{}", run.stderr);
    for expected in ["Invalid write", "definitely lost"] {
        let is_found = |report: &str| report.contains(expected) && report.contains("libpocl");
        assert!(run.stderr.split("== \n").any(is_found), "no {expected} in:\n{}", run.stderr);
    }
}

#[test]
fn the_examples_are_clean_under_oclgrind() {
    for example in examples() {
        assert_eq!(oclgrind_reports(&example), [""; 0], "{example:?}");
    }
}

#[test]
fn oclgrind_sees_faults_in_kernels_and_calls() {
    let folder = tempfile::tempdir().unwrap();
    let reports = oclgrind_reports(&faulty(folder.path())).concat();
    for expected in ["Invalid read", "data race", "CL_INVALID_ARG_INDEX"] {
        assert!(reports.contains(expected), "no {expected} in:\n{reports}");
    }
}
