//! Wall-clock time and peak memory of whole processes.

use std::fs;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;

use crate::process::Run;

pub fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    command.read()?;
    Ok(start.elapsed().as_secs_f64())
}

/// The peak resident size in bytes, from GNU time.
pub fn peak_memory(command: &Command) -> Result<f64> {
    let record = tempfile::NamedTempFile::new()?;
    let mut timed = Command::new("time");
    timed.args(["--format", "%M", "--output"]).arg(record.path());
    timed.arg(command.get_program()).args(command.get_args()).read()?;
    Ok(fs::read_to_string(&record)?.trim().parse::<f64>()? * 1024.0)
}

/// The median of each figure over several rounds. A round takes all of them in turn, so that a
/// change in the machine's speed affects them alike.
pub fn medians<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[f64; N]> {
    let mut samples = (0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|figure| {
        samples.sort_by(|a, b| a[figure].total_cmp(&b[figure]));
        samples[rounds / 2][figure]
    }))
}
