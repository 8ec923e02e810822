//! `clbind diff`.

use std::path::PathBuf;

use super::{Outcome, print_notes, print_styled};
use crate::diagnostic::Result;
use crate::report::{Format, Report};
use crate::{diff, read};

const EXAMPLES: &str = "\
Examples:
  clbind diff v3.0.19/xml/cl.xml v3.1.1/xml/cl.xml
  clbind diff registry/snapshot.json cl.xml --format markdown > description.md
  clbind diff zlib-1.2.json zlib-1.3.json --deny-breaking";

/// Compare two registries or snapshots by meaning
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A cl.xml or a snapshot
    old: PathBuf,
    /// A cl.xml or a snapshot
    new: PathBuf,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 if anything breaks the ABI or Rust source, in experimental extensions too
    #[arg(long)]
    deny_breaking: bool,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let (old, new) = (read::file(&arguments.old)?, read::file(&arguments.new)?);
    print_notes(old.notes.iter().chain(&new.notes));
    let report = Report {
        old: arguments.old.display().to_string(),
        new: arguments.new.display().to_string(),
        changes: diff::compare(&old.api, &new.api)?,
        checklists: None,
    };
    print_styled(&report.render(arguments.format))?;
    let is_denied = arguments.deny_breaking && report.is_breaking();
    Ok(if is_denied { Outcome::Difference } else { Outcome::Success })
}
