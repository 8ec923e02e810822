//! Running other programs.

use std::env;
use std::ffi::OsStr;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The cargo that runs this xtask, in the root of the repository.
pub fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).current_dir(crate::repository());
    command
}

/// A program that is stopped, with all that it has started, if it runs for ten minutes.
pub fn with_time_limit(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.args(["--verbose", "--kill-after=10s", "10m"]).arg(program).stdin(Stdio::null());
    command
}

pub fn is_installed(program: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| folder.join(program).is_file())
}

pub trait Run {
    /// Runs to the end on our terminal. Any exit status but 0 is an error.
    fn run(&mut self) -> Result<()>;

    /// Runs to the end and returns the standard output. The error for a failure has the other.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).stderr(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let output =
            self.output().with_context(|| format!("cannot run {:?}", self.get_program()))?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{self:?} ended with {}\n{messages}", output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}
