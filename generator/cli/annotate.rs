//! `clbind annotate`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Outcome, print, print_notes, print_status};
use crate::Builder;
use crate::annotate::annotate;
use crate::contract::Contracts;
use crate::diagnostic::{Error, Origin, Result};
use crate::library::{self, draft::draft};
use crate::pattern::Pattern;

const EXAMPLES: &str = "\
Examples:
  clbind annotate --registry zlib.json --out zlib.toml
  clbind annotate --registry zlib.json --annotations zlib.toml --only 'gz*' >> zlib.toml";

/// Write the inferred contracts of an imported header, commented out for you to check
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The snapshot that `clbind import` wrote
    #[arg(long, value_name = "FILE")]
    registry: PathBuf,
    /// The annotations so far. They guide the inference, and their entries are not repeated
    #[arg(long, value_name = "FILE")]
    annotations: Vec<PathBuf>,
    /// Write entries only for these functions and types
    #[arg(long, value_name = "NAME|GLOB")]
    only: Vec<String>,
    /// A file that does not exist yet [default, and for `-`: standard output]
    #[arg(long, value_name = "FILE.toml")]
    out: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let builder = Builder::new().registry(&arguments.registry);
    let builder = arguments.annotations.iter().fold(builder, Builder::annotations);
    let reading = builder.read_registry()?;
    if reading.api.import.is_none() {
        return Err(Error::new(format!("{} is no imported header", arguments.registry.display()))
            .with_help("`clbind show NAME` gives the contract of a registry's command"));
    }
    let mut notes = reading.notes;
    let files = builder.annotation_files(&reading.api, true)?;
    let annotated = annotate(reading.api, files, &mut notes)?;
    let contracts = Contracts::new(&annotated, &library::Conventions, &mut notes)?;

    let api = &annotated.api;
    let names = || api.commands.names().chain(api.types.names());
    let mut patterns = Vec::new();
    for word in &arguments.only {
        let pattern = Pattern::new(word, &Origin::default())?;
        if !names().any(|name| pattern.matches(name)) {
            return Err(Error::unknown(&Origin::default(), "function or type", word, names()));
        }
        patterns.push(pattern);
    }
    let is_wanted =
        |name: &str| patterns.is_empty() || patterns.iter().any(|own| own.matches(name));
    let text = draft(&annotated, &contracts, &is_wanted);
    print_notes(&notes);
    match arguments.out.filter(|path| path != Path::new("-")) {
        Some(path) => write_new(&path, &text)?,
        None => print(&text)?,
    }
    Ok(Outcome::Success)
}

/// A file that exists may hold someone's reviews.
fn write_new(path: &Path, text: &str) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|cause| match path.exists() {
        true => Error::io("create", path, &cause)
            .with_help("to add to it, give it as --annotations, and append the output with >>"),
        false => Error::io("create", path, &cause),
    })?;
    print_status(format_args!("wrote {}", path.display()));
    Ok(())
}
