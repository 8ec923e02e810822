//! The command line. Each subcommand is a module with its `Arguments` and a `run` function.

mod annotate;
mod completions;
mod console;
mod diff;
mod generate;
mod import;
mod kernels;
mod list;
mod output;
mod registry;
mod show;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::Result;

pub use console::{print, print_changes, print_error, print_notes, print_status, print_styled};
pub use output::compare_with_pending;

/// A third of the time of `generate` goes to the system's allocator, for syn's many small boxes.
pub use mimalloc::MiMalloc as Allocator;

const AFTER_HELP: &str = "\
Examples:
  clbind generate --style safe --crate opencl     A crate with the safe API
  clbind generate --style loader --api 1.2        OpenCL 1.2, on standard output
  clbind kernels blur.cl --out src/kernels.rs     Typed bindings to your own kernels
  clbind show clCreateBuffer                      One item, in C and in Rust
  clbind diff old/cl.xml new/cl.xml               What a new registry changes

Exit status: 0 for success, 1 for a check that found a difference, 2 for bad input or usage.";

/// Generates Rust bindings from the OpenCL registry, or from any C header
#[derive(Parser)]
#[command(name = "clbind", bin_name = "clbind", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Arguments),
    Kernels(kernels::Arguments),
    Diff(diff::Arguments),
    Show(show::Arguments),
    List(list::Arguments),
    Import(import::Arguments),
    Annotate(annotate::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    fn run(self) -> Result<Outcome> {
        match self {
            Self::Generate(arguments) => generate::run(arguments),
            Self::Kernels(arguments) => kernels::run(arguments),
            Self::Diff(arguments) => diff::run(arguments),
            Self::Show(arguments) => show::run(arguments),
            Self::List(arguments) => list::run(arguments),
            Self::Import(arguments) => import::run(arguments),
            Self::Annotate(arguments) => annotate::run(arguments),
            Self::Completions(arguments) => completions::run(arguments),
        }
    }
}

/// How a command ended, if its input was good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    /// A check found a difference.
    Difference,
}

/// The exit status for how a command ended. An error is printed.
pub fn exit_status(result: Result<Outcome, impl std::fmt::Display>) -> ExitCode {
    match result {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Difference) => ExitCode::from(1),
        Err(error) => {
            print_error(error);
            ExitCode::from(2)
        }
    }
}

pub fn main() -> ExitCode {
    exit_status(Cli::parse().command.run())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_arguments_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
