//! `cargo xtask platforms`: tries the generated crate on other systems, on other drivers, and with
//! the oldest Rust that it supports.

mod cache;
mod drivers;
mod examples;
mod linux;
mod toolchain;
mod windows;

use std::time::Instant;

use anyhow::Result;
use clap::ValueEnum;
use clbind::internals::cli::Outcome;

use self::drivers::Driver;
use self::linux::Architecture;
use self::toolchain::{Package, Toolchain};
use crate::process::Run;

/// The targets that we cannot run. Their layout assertions are checked by the compiler.
const CHECKED_TARGETS: [&str; 3] =
    ["i686-pc-windows-msvc", "aarch64-apple-darwin", "armv7-linux-androideabi"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Do only these [default: all]
    jobs: Vec<Job>,

    /// Only type-check for this target (repeatable)
    #[arg(long = "target", value_name = "TRIPLE", conflicts_with = "jobs")]
    targets: Vec<String>,

    /// The same as the job `oldest-rust`
    #[arg(long, conflicts_with_all = ["jobs", "targets"])]
    oldest_rust: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Job {
    /// Type-check with the oldest supported Rust
    OldestRust,
    /// Type-check for 32-bit Windows, macOS and Android
    OtherTargets,
    /// Run the examples for Windows (MSVC) under Wine
    Windows,
    /// Run the examples for aarch64 Linux under QEMU
    Aarch64,
    /// Run the examples for i686 Linux
    I686,
    /// Run the tests that use a real driver on PoCL 7.1
    Pocl7,
    /// Run the tests that use a real driver on Intel's CPU runtime
    Intel,
}

impl Job {
    fn run(self, package: &Package, report: &mut Report) {
        match self {
            Self::OldestRust => report.attempt("the oldest Rust, type-checked", || {
                Toolchain::oldest(package)?
                    .cargo("check", package)
                    .args(["--lib", "--examples"])
                    .run()
            }),
            Self::OtherTargets => type_check(&CHECKED_TARGETS, package, report),
            Self::Windows => report
                .attempt("Windows under Wine, examples run", || windows::run_examples(package)),
            Self::Aarch64 => report.attempt("aarch64 Linux under QEMU, examples run", || {
                Architecture::AARCH64.run_examples(package)
            }),
            Self::I686 => report
                .attempt("i686 Linux, examples run", || Architecture::I686.run_examples(package)),
            Self::Pocl7 => report.attempt("PoCL 7.1, tests run", || Driver::POCL_7.run_tests()),
            Self::Intel => {
                report.attempt("Intel's CPU runtime, tests run", || Driver::INTEL.run_tests())
            }
        }
    }
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let jobs = if arguments.oldest_rust {
        &[Job::OldestRust]
    } else if arguments.jobs.is_empty() && arguments.targets.is_empty() {
        Job::value_variants()
    } else {
        &arguments.jobs[..]
    };
    let package = Package::copy_generated_crate()?;
    let mut report = Report::default();
    type_check(&arguments.targets, &package, &mut report);
    jobs.iter().for_each(|job| job.run(&package, &mut report));

    println!("{}", report.lines.join("\n"));
    Ok(if report.has_failure { Outcome::Difference } else { Outcome::Success })
}

fn type_check(targets: &[impl AsRef<str>], package: &Package, report: &mut Report) {
    for target in targets.iter().map(AsRef::as_ref) {
        report.attempt(&format!("{target}, type-checked"), || {
            Toolchain::cross()?.cargo_for(target, "check", package).arg("--lib").run()
        });
    }
}

/// What has been tried so far. One failure does not keep the other jobs from running.
#[derive(Default)]
struct Report {
    lines: Vec<String>,
    has_failure: bool,
}

impl Report {
    fn attempt(&mut self, subject: &str, work: impl FnOnce() -> Result<()>) {
        eprintln!("== {subject}");
        let start = Instant::now();
        let verdict = match work() {
            Ok(()) => "ok",
            Err(error) => {
                eprintln!("error: {error:#}");
                self.has_failure = true;
                "FAILED"
            }
        };
        self.lines.push(format!("{subject}: {verdict} in {} s", start.elapsed().as_secs()));
    }
}
