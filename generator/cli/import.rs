//! `clbind import`.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::output::print_notices;
use super::{Outcome, print, print_notes, print_status};
use crate::diagnostic::{Error, Result, printable};
use crate::read::header::{self, LeftOut, Options};
use crate::read::snapshot;
use crate::write::{self, Change, Place};

const EXAMPLES: &str = "\
Examples:
  clbind import /usr/include/zlib.h --library z --out zlib.json
  clbind import png.h --library png --only 'png_image_*' --out png.json -- -I include
  clbind import /usr/include/CL/opencl.h --follow 'CL/*' --library OpenCL --out cl.json
  clbind generate --registry zlib.json --style static --out zlib.rs";

/// Read a C header into a snapshot, which the other commands take in place of a registry
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The header. Those that it includes with quotes are taken too
    header: PathBuf,
    /// The library's name as the linker takes it: `z` for libz.so
    #[arg(long, value_name = "NAME")]
    library: String,
    /// Where the snapshot goes; `-` is standard output
    #[arg(long, value_name = "SNAPSHOT.json")]
    out: PathBuf,
    /// Take only these items, and the types that they need
    #[arg(long, value_name = "NAME|GLOB")]
    only: Vec<String>,
    /// Do not take these items, unless one is a type that another needs
    #[arg(long, value_name = "NAME|GLOB")]
    exclude: Vec<String>,
    /// Also take the included headers whose path ends like this
    #[arg(long, value_name = "PATH|GLOB")]
    follow: Vec<String>,
    /// Options for clang, such as -I, -D and --target
    #[arg(last = true, value_name = "CLANG_ARGS")]
    clang_arguments: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let Arguments { header, library, out, only, exclude, follow, clang_arguments } = arguments;
    let options = Options { header, library, only, exclude, follow, clang_arguments };
    let imported = header::read(&options)?;
    let api = &imported.api;
    refuse_to_overwrite(&out, imported.included.iter().chain([&options.header]))?;
    write_snapshot(&out, &snapshot::write(api))?;

    print_notes(&imported.notes);
    print_left_out(&imported.left_out);
    print_status(format_args!(
        "wrote {} (functions: {}, variables: {}, constants: {}, types: {}, left out: {})",
        out.display(),
        api.commands.len(),
        api.variables.len(),
        api.constants.len(),
        api.types.len(),
        imported.left_out.len(),
    ));
    Ok(Outcome::Success)
}

fn refuse_to_overwrite<'a>(
    out: &Path,
    mut headers: impl Iterator<Item = &'a PathBuf>,
) -> Result<()> {
    let Ok(target) = out.canonicalize() else { return Ok(()) };
    match headers.find(|header| header.canonicalize().is_ok_and(|header| header == target)) {
        Some(header) => {
            Err(Error::new(format!("the snapshot would overwrite the header {}", header.display())))
        }
        None => Ok(()),
    }
}

fn write_snapshot(out: &Path, text: &str) -> Result<()> {
    if out == Path::new("-") {
        return print(text);
    }
    let find_changes = || Change::to_output(out, text, snapshot::is_imported);
    print_notices(&write::update(Place::File(out), find_changes)?);
    Ok(())
}

/// One line for each reason: a header may have hundreds of macros that are no constants.
fn print_left_out(left_out: &[LeftOut]) {
    let mut by_reason = IndexMap::<&str, Vec<&str>>::new();
    for LeftOut { name, reason } in left_out {
        by_reason.entry(reason).or_default().push(name);
    }
    for (reason, names) in by_reason {
        print_status(printable(&format!("left out ({reason}): {}", names.join(", "))));
    }
}
