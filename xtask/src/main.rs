//! Maintenance commands. Each subcommand is a module with its `Arguments` and a `run` function.

use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use clbind::internals::cli::{Outcome, exit_status};

/// Maintenance commands for clbind's repository
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {}

impl Command {
    fn run(self) -> anyhow::Result<Outcome> {
        match self {}
    }
}

/// The root of the repository.
fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}

fn main() -> ExitCode {
    exit_status(Cli::parse().command.run())
}
