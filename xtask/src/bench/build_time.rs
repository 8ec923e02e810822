//! Clean debug builds of a small program that uses the bindings.

use anyhow::Result;

use super::programs::{bench_cargo, scratch};
use super::report::{Row, Target, Unit};
use super::timing::{medians, seconds};
use crate::process::Run;

pub fn measure() -> Result<Vec<Row>> {
    bench_cargo("fetch").run()?;
    Ok(vec![compare("safe", "opencl3")?, compare("static", "opencl-sys")?])
}

fn compare(style: &str, peer: &'static str) -> Result<Row> {
    eprintln!("Building users of the {style} style and of {peer}");
    let [ours, theirs] = medians(5, || Ok([clean_build(style)?, clean_build(peer)?]))?;
    let subject = format!("Clean debug build, {style} style");
    Ok(Row::new(subject, Unit::Seconds, ours, Target::RatioAtMost(0.5)).beside(peer, theirs))
}

fn clean_build(bindings: &str) -> Result<f64> {
    let target = tempfile::tempdir_in(scratch("clean")?)?;
    let mut build = bench_cargo("build");
    build
        .args(["--offline", "--package", &format!("user-of-{bindings}"), "--target-dir"])
        .arg(target.path());
    // Cargo compiles only path dependencies incrementally, and the peers are not such.
    seconds(build.env("CARGO_INCREMENTAL", "0"))
}
