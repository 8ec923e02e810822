//! `clbind show`.

use super::registry::RegistryArguments;
use super::{Outcome, print_styled};
use crate::diagnostic::Result;
use crate::show;

const EXAMPLES: &str = "\
Examples:
  clbind show clCreateBuffer      Its contract, each style, and why its shim is safe or not
  clbind show cl_khr_semaphore    What an extension needs and provides
  clbind show -54                 The constants with this value
  clbind show 0x1002";

/// Describe an item, a version or an extension, or name the constants with a value
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A C name, or a number in decimal or hexadecimal
    #[arg(value_name = "NAME|NUMBER", allow_hyphen_values = true)]
    name: String,
    #[command(flatten)]
    registry: RegistryArguments,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let (annotated, notes) = arguments.registry.read()?;
    print_styled(&show::describe(&annotated, &notes, arguments.name.trim())?)?;
    Ok(Outcome::Success)
}
