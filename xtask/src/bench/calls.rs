//! What one call costs, counted by valgrind as the difference between two loop lengths.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::programs;
use super::report::{Row, Target, Unit};
use crate::process::Run;

const REPETITIONS: u32 = 1000;

struct Operation {
    name: &'static str,
    subject: &'static str,
    /// How many instructions more than C it may take.
    margin: f64,
}

const SAFE_OPERATIONS: [Operation; 4] = [
    Operation { name: "set-argument", subject: "set a kernel argument", margin: 7.0 },
    Operation { name: "query", subject: "query a `u32` of a device", margin: 13.0 },
    Operation { name: "clone-event", subject: "clone and drop an event", margin: 15.0 },
    Operation { name: "launch", subject: "launch with one argument", margin: 28.0 },
];

#[derive(Clone, Copy)]
enum Counter {
    Instructions,
    Allocations,
}

/// A program that takes `OPERATION REPETITIONS`.
struct Program {
    name: &'static str,
    binary: PathBuf,
}

impl Program {
    fn c() -> Result<Self> {
        let binary = programs::c(programs::scratch("c")?.join("calls"), &["calls.c", "-ldl"])?;
        Ok(Self { name: "C", binary })
    }

    fn rust(package: &str, name: &'static str) -> Result<Self> {
        Ok(Self { name, binary: programs::rust(package, name)? })
    }

    /// The count for a whole run. The profile stays in `target/bench/profiles`.
    fn count(
        &self,
        counter: Counter,
        library: Option<&Path>,
        operation: &str,
        repetitions: u32,
    ) -> Result<f64> {
        let stem =
            programs::scratch("profiles")?.join(format!("{}-{operation}-{repetitions}", self.name));
        let log = stem.with_extension("log");
        let profile = stem.with_extension("callgrind");
        let (options, label) = match counter {
            Counter::Instructions => (
                [
                    "--tool=callgrind".to_owned(),
                    format!("--callgrind-out-file={}", profile.display()),
                ],
                "Collected :",
            ),
            Counter::Allocations => (
                ["--tool=memcheck", "--undef-value-errors=no"].map(String::from),
                "total heap usage:",
            ),
        };
        let mut valgrind = Command::new("valgrind");
        valgrind.args(options).arg(format!("--log-file={}", log.display()));
        // Cargo's own search path would add to the cost of opening the library.
        valgrind
            .env_remove("LD_LIBRARY_PATH")
            .envs(library.map(|folder| ("LD_LIBRARY_PATH", folder)));
        valgrind.arg(&self.binary).args([operation, &repetitions.to_string()]).read()?;
        number_after(label, &fs::read_to_string(&log)?)
            .with_context(|| format!("no count in {}", log.display()))
    }

    fn per_call(&self, counter: Counter, driver: &Path, operation: &str) -> Result<f64> {
        let count = |repetitions| self.count(counter, Some(driver), operation, repetitions);
        Ok(((count(2 * REPETITIONS)? - count(REPETITIONS)?) / f64::from(REPETITIONS)).round())
    }

    /// Only a first opening is of interest, and this one is of the system's ICD loader.
    fn opening(&self) -> Result<f64> {
        let count = |repetitions| self.count(Counter::Instructions, None, "open", repetitions);
        Ok(count(1)? - count(0)?)
    }
}

fn number_after(label: &str, log: &str) -> Option<f64> {
    log.split_once(label)?.1.split_whitespace().next()?.replace(',', "").parse().ok()
}

/// The folder of a `libOpenCL.so.1` that does nothing.
fn null_driver() -> Result<PathBuf> {
    let folder = programs::scratch("null")?;
    // A program that was linked against versioned symbols runs only with a library that has a table
    // of versions, and depending on libc gives it one.
    let arguments =
        ["-shared", "-fPIC", "null_driver.c", "null_commands.c", "-Wl,--no-as-needed", "-lc"];
    programs::c(folder.join("libOpenCL.so.1"), &arguments)?;
    Ok(folder)
}

pub fn loader(with_peers: bool) -> Result<Vec<Row>> {
    let driver = null_driver()?;
    let ours = Program::rust("ours", "loader")?;
    let c = Program::c()?;
    let call = |program: &Program| program.per_call(Counter::Instructions, &driver, "set-argument");
    let raw_call = Row::new(
        "Instructions: a raw call through the loader",
        Unit::Instructions,
        call(&ours)?,
        Target::MoreByAtMost(3.0),
    )
    .beside("C", call(&c)?);
    let subject = "Instructions: open the library and load the table";
    let mut opening =
        Row::new(subject, Unit::Instructions, ours.opening()?, Target::RatioAtMost(1.3))
            .beside("C", c.opening()?);
    if with_peers {
        opening = opening.beside("cl3", Program::rust("peers", "opencl3")?.opening()?);
    }
    Ok(vec![raw_call, opening])
}

pub fn safe(with_peers: bool) -> Result<Vec<Row>> {
    let driver = null_driver()?;
    let ours = Program::rust("ours", "safe")?;
    let mut others = vec![Program::c()?];
    if with_peers {
        others.extend([Program::rust("peers", "opencl3")?, Program::rust("peers", "ocl")?]);
    }
    let mut rows = Vec::new();
    for counter in [Counter::Instructions, Counter::Allocations] {
        for Operation { name, subject, margin } in SAFE_OPERATIONS {
            let (heading, unit, target) = match counter {
                Counter::Instructions => {
                    ("Instructions", Unit::Instructions, Target::MoreByAtMost(margin))
                }
                Counter::Allocations => ("Allocations", Unit::Allocations, Target::AtMost(0.0)),
            };
            let mut row = Row::new(
                format!("{heading}: {subject}"),
                unit,
                ours.per_call(counter, &driver, name)?,
                target,
            );
            for other in &others {
                row = row.beside(other.name, other.per_call(counter, &driver, name)?);
            }
            rows.push(row);
        }
    }
    rows.extend(typed_launch(&driver, "typed")?);
    rows.extend(typed_launch(&driver, "generated")?);
    Ok(rows)
}

/// A launch through a signature or generated bindings, beside the same one with a tuple.
fn typed_launch(driver: &Path, form: &str) -> Result<[Row; 2]> {
    let program = Program::rust("ours", "typed")?;
    let row = |heading: &str, counter, unit, target| -> Result<Row> {
        let subject = format!("{heading}: a {form} launch with a buffer and a `u32`");
        let typed = program.per_call(counter, driver, form)?;
        let tuple = program.per_call(counter, driver, "tuple")?;
        Ok(Row::new(subject, unit, typed, target).beside("with a tuple", tuple))
    };
    Ok([
        row("Instructions", Counter::Instructions, Unit::Instructions, Target::MoreByAtMost(0.0))?,
        row("Allocations", Counter::Allocations, Unit::Allocations, Target::AtMost(0.0))?,
    ])
}
