//! Maintenance commands. Each subcommand is a module with its `Arguments` and a `run` function.

mod bench;
mod corpora;
mod fetch;
mod packages;
mod pin;
mod platforms;
mod process;
mod regen;
mod tag;
mod test;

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
enum Command {
    Regen(regen::Arguments),
    Fetch(fetch::Arguments),
    /// Install the Debian packages that the tests need, and run all tests
    Test(test::Arguments),
    /// Try the generated crate on other systems and drivers, and with the oldest supported Rust
    Platforms(platforms::Arguments),
    /// Measure clbind beside C and its peers, and say whether each target is met
    Bench(bench::Arguments),
}

impl Command {
    fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Regen(arguments) => regen::run(arguments),
            Self::Fetch(arguments) => fetch::run(arguments),
            Self::Test(arguments) => test::run(arguments),
            Self::Platforms(arguments) => platforms::run(arguments),
            Self::Bench(arguments) => bench::run(arguments),
        }
    }
}

/// The root of the repository.
fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the repository")
}

fn main() -> ExitCode {
    exit_status(Cli::parse().command.run())
}
