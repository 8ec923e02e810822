//! `clbind list`.

use super::registry::RegistryArguments;
use super::{Outcome, print};
use crate::diagnostic::Result;
use crate::show::list;

const EXAMPLES: &str = "\
Examples:
  clbind list versions
  clbind list extensions | grep experimental
  clbind list commands --registry zlib.json";

/// List the versions, extensions or commands, one on a line
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// What to list
    what: What,
    #[command(flatten)]
    registry: RegistryArguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    Versions,
    Extensions,
    Commands,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let api = arguments.registry.read()?.0.api;
    print(&match arguments.what {
        What::Versions => list::versions(&api),
        What::Extensions => list::extensions(&api),
        What::Commands => list::commands(&api),
    })?;
    Ok(Outcome::Success)
}
