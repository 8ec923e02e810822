//! `cargo xtask test`: every test of the workspace, on a machine that may lack their tools.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result};
use clbind::internals::cli::Outcome;

use crate::process::{Run, cargo};
use crate::{corpora, packages};

#[derive(clap::Args)]
pub struct Arguments {
    /// Fail if any test is skipped
    #[arg(long)]
    deny_skips: bool,

    /// Also run the tests that take minutes: every selection and release, installing, others' kernels
    #[arg(long)]
    exhaustive: bool,

    /// Run only the tests whose names contain this
    filter: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    packages::install_missing()?;
    // The tests build small projects of their own, offline.
    cargo("fetch").arg("--locked").run()?;

    let mut skipped = Vec::new();
    let mut filters = Vec::from_iter(arguments.filter.as_deref());
    if !arguments.exhaustive {
        filters.extend(["--skip", "::exhaustive::"]);
    }
    let mut passed = run_tests(&[], &filters, &mut skipped)?;
    if arguments.exhaustive {
        corpora::download_missing()?;
        passed &= run_tests(&["--test", "exhaustive"], &filters, &mut skipped)?;
    } else {
        println!("The exhaustive tests were not run; `--exhaustive` adds them.");
    }

    if !skipped.is_empty() {
        println!("{} tests were skipped:\n  {}", skipped.len(), skipped.join("\n  "));
        println!("For Khronos' files, run `cargo xtask fetch` or set CLBIND_KHRONOS.");
    }
    let (verdict, outcome) = match (passed, skipped.is_empty()) {
        (false, _) => ("Some tests failed.", Outcome::Difference),
        (true, true) => ("All tests that were run passed, and none was skipped.", Outcome::Success),
        (true, false) if arguments.deny_skips => ("No test may be skipped.", Outcome::Difference),
        (true, false) => ("The other tests passed.", Outcome::Success),
    };
    println!("{verdict}");
    Ok(outcome)
}

/// Runs the tests of `targets`, adds those that skip to `skipped`, and says if the rest passed.
fn run_tests(targets: &[&str], filters: &[&str], skipped: &mut Vec<String>) -> Result<bool> {
    let mut tests = cargo("test")
        .args(["--workspace", "--all-features", "--locked", "--no-fail-fast"])
        .args(targets)
        .args(["--", "--format", "pretty", "--color", "never"])
        .args(filters)
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot run cargo")?;
    for line in BufReader::new(tests.stdout.take().context("cargo has no output")?).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        println!("{line}");
        skipped.extend(skipped_test(&line));
    }
    Ok(tests.wait()?.success())
}

/// The name and the reason, if this line of the test harness reports a skip.
fn skipped_test(line: &str) -> Option<String> {
    let (name, reason) = line.strip_prefix("test ")?.split_once(" ... ignored")?;
    Some(match reason.strip_prefix(", ") {
        Some(reason) => format!("{name}: {reason}"),
        None => name.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::skipped_test;

    #[test]
    fn skips_are_told_from_other_lines() {
        assert_eq!(skipped_test("test a::b ... ignored, no files").unwrap(), "a::b: no files");
        assert_eq!(
            skipped_test("test lib.rs - (line 3) ... ignored").unwrap(),
            "lib.rs - (line 3)"
        );
        assert_eq!(skipped_test("test ignored ... ok"), None);
        assert_eq!(skipped_test("test result: ok. 1 passed; 0 failed; 2 ignored"), None);
    }
}
