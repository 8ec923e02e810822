//! The same program in C and in the safe style, on a real device.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::programs;
use super::report::{Row, Target, Unit};
use super::timing::medians;
use crate::process::Run;

const OURS: &str = "throughput-safe";
const C: &str = "throughput-c";

/// What one run of either program prints.
struct Rates {
    device: String,
    launches: f64,
    read: f64,
    written: f64,
    streamed: f64,
}

impl Rates {
    fn measure(program: &Path) -> Result<Self> {
        let output = Command::new(program).read()?;
        let (device, rates) = output.split_once('\n').context("the program printed no rates")?;
        let rates = rates.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let [launches, read, written, streamed] = rates[..] else {
            bail!("expected four rates in {output:?}")
        };
        Ok(Self { device: device.to_owned(), launches, read, written, streamed })
    }
}

/// Leaves both programs in `target/bench/device`.
fn build() -> Result<PathBuf> {
    let folder = programs::scratch("device")?;
    fs::copy(programs::rust("ours", "throughput")?, folder.join(OURS))?;
    programs::c(folder.join(C), &["throughput.c", "-lOpenCL"])?;
    Ok(folder)
}

pub fn measure(prebuilt: Option<&Path>) -> Result<Vec<Row>> {
    let folder = prebuilt.map_or_else(build, |folder| Ok(folder.to_owned()))?;
    let mut device = String::new();
    let [launches, c_launches, read, c_read, written, c_written, streamed, c_streamed] =
        medians(31, || {
            let ours = Rates::measure(&folder.join(OURS))?;
            let c = Rates::measure(&folder.join(C))?;
            anyhow::ensure!(
                ours.device == c.device,
                "the programs chose {} and {}",
                ours.device,
                c.device
            );
            device = ours.device;
            Ok([
                ours.launches,
                c.launches,
                ours.read,
                c.read,
                ours.written,
                c.written,
                ours.streamed,
                c.streamed,
            ])
        })?;
    let row = |subject, unit, ours, c, least| {
        Row::new(format!("{subject} on {device}"), unit, ours, Target::RatioAtLeast(least))
            .beside("C", c)
    };
    Ok(vec![
        row("Launches", Unit::PerSecond, launches, c_launches, 0.97),
        row("Reading a buffer", Unit::BytesPerSecond, read, c_read, 0.97),
        row("Writing a buffer", Unit::BytesPerSecond, written, c_written, 0.97),
        row("Streaming", Unit::BytesPerSecond, streamed, c_streamed, 0.95),
    ])
}
