//! `clbind diff`.

use std::path::{Path, PathBuf};

use super::{Outcome, print_notes, print_styled};
use crate::diagnostic::{Error, Result};
use crate::diff::rust::{self, ApiDiff, Output};
use crate::report::{Format, Report};
use crate::write::Place;
use crate::{Builder, Style, diff};

const EXAMPLES: &str = "\
Examples:
  clbind diff v3.0.19/xml/cl.xml v3.1.1/xml/cl.xml
  clbind diff registry/snapshot.json cl.xml --style safe --format markdown > description.md
  clbind diff zlib-1.2.json zlib-1.3.json --deny-breaking
  clbind diff released/opencl opencl      The Rust API of two generated crates
  clbind diff old/kernels.rs src/kernels.rs";

/// Compare two registries or snapshots by meaning, or two generated outputs by their Rust API
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A cl.xml or a snapshot; or a generated crate's folder, or a generated .rs file
    old: PathBuf,
    /// The same for the other side
    new: PathBuf,
    /// The form of the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 if anything breaks the ABI or Rust source, in experimental extensions too
    #[arg(long)]
    deny_breaking: bool,

    /// Also generate this style from both sides, and compare its Rust API
    #[arg(long = "style", value_name = "STYLE", help_heading = "For registries")]
    styles: Vec<Style>,
    /// An XML file whose extensions are added to both sides
    #[arg(long = "layer", value_name = "FILE", help_heading = "For registries")]
    layers: Vec<PathBuf>,
    /// Annotations that add to the built-in ones, on both sides
    #[arg(long, value_name = "FILE", help_heading = "For registries")]
    annotations: Vec<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let mut report = Report::new(arguments.old.display(), arguments.new.display());
    match (generated_output(&arguments.old)?, generated_output(&arguments.new)?) {
        (None, None) => compare_registries(&arguments, &mut report)?,
        (Some(old), Some(new)) => report.rust = Some(compare_outputs(&arguments, &old, &new)?),
        _ => {
            return Err(Error::new("one side is generated Rust, and the other is not")
                .with_help("give two registries or snapshots, or two crates or .rs files"));
        }
    }
    print_notes(report.rust.iter().flat_map(|rust| &rust.notes));
    print_styled(&report.render(arguments.format))?;
    let is_denied = arguments.deny_breaking && report.is_breaking();
    Ok(if is_denied { Outcome::Difference } else { Outcome::Success })
}

/// `None` for what should be a registry or a snapshot.
fn generated_output(path: &Path) -> Result<Option<Output>> {
    let metadata = path.metadata().map_err(|cause| Error::io("read", path, &cause))?;
    if !metadata.is_dir() {
        let is_rust = path.extension().is_some_and(|extension| extension == "rs");
        return Ok(is_rust.then(|| Output::on_disk(Place::File(path))));
    }
    let output = Output::on_disk(Place::Crate(path));
    if !output.exists() {
        return Err(Error::new(format!("{} is a folder with no src/lib.rs", path.display()))
            .with_help("name the folder of a generated crate, or a file"));
    }
    Ok(Some(output))
}

fn compare_outputs(arguments: &Arguments, old: &Output, new: &Output) -> Result<ApiDiff> {
    let Arguments { styles, layers, annotations, .. } = arguments;
    if !(styles.is_empty() && layers.is_empty() && annotations.is_empty()) {
        return Err(Error::new("--style, --layer and --annotations are for registries")
            .with_help("generated code is compared as it is"));
    }
    rust::compare(old, new)
}

fn compare_registries(arguments: &Arguments, report: &mut Report) -> Result<()> {
    let mut builder = Builder::new().experimental(true).out_crate("bindings");
    builder = arguments.styles.iter().copied().fold(builder, Builder::style);
    builder = arguments.layers.iter().fold(builder, Builder::layer);
    builder = arguments.annotations.iter().fold(builder, Builder::annotations);
    let for_registry = |path: &Path| builder.clone().registry(path);

    let old = for_registry(&arguments.old).read_registry()?;
    let new = for_registry(&arguments.new).read_registry()?;
    print_notes(old.notes.iter().chain(&new.notes));
    let annotations = |api: &_| builder.annotation_files(api, false);
    report.changes = Some(diff::compare_annotated(&old.api, &new.api, &annotations)?);

    if !arguments.styles.is_empty() {
        let generate = |path: &Path| -> Result<Output> {
            let bindings = for_registry(path).generate()?;
            // Nothing on disk can lie below a file, so this names no real folder.
            Ok(Output::in_memory(path, bindings.crate_files().unwrap_or(&Default::default())))
        };
        report.rust = Some(rust::compare(&generate(&arguments.old)?, &generate(&arguments.new)?)?);
    }
    Ok(())
}
