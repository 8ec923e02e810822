//! `clbind completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Outcome, print};
use crate::diagnostic::Result;

const EXAMPLES: &str = "\
Examples:
  clbind completions bash > ~/.local/share/bash-completion/completions/clbind
  clbind completions fish > ~/.config/fish/completions/clbind.fish";

/// Print a script that completes clbind's arguments in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    // Not straight to standard output: clap_complete panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "clbind", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Success)
}
