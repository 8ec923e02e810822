//! `clbind import`.

use std::path::{Path, PathBuf};

use super::output::print_notices;
use super::{Outcome, print, print_changes, print_notes, print_status};
use crate::diagnostic::{Error, Result, printable};
use crate::ir::Recipe;
use crate::read::header::{self, Imported};
use crate::read::{self, snapshot};
use crate::write::{self, Change, Place};
use crate::{Builder, Import};

const EXAMPLES: &str = "\
Examples:
  clbind import /usr/include/zlib.h --library z --out zlib.json
  clbind import png.h --library png --only 'png_image_*' --out png.json -- -I include
  clbind import /usr/include/CL/opencl.h --follow 'CL/*' --library OpenCL --out cl.json
  clbind import --check --out zlib.json     With the options that the snapshot records
  clbind import                             With [import] in clbind.toml
  clbind generate --registry zlib.json --style static --out zlib.rs";

/// Read C headers into a snapshot, which the other commands take in place of a registry
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The headers. Those that they include with quotes are taken too
    #[arg(value_name = "HEADER.h", requires_all = ["library", "out"])]
    headers: Vec<String>,
    /// The library's name as the linker takes it (`z`), or its file's (`libz.so.1`)
    #[arg(long, value_name = "NAME", requires = "headers")]
    library: Option<String>,
    /// The file that the loader opens [default: the SONAME of the installed library]
    #[arg(long, value_name = "FILE_NAME", requires = "headers")]
    soname: Option<String>,
    /// Where the snapshot goes; `-` is standard output. With no header, it is imported again
    #[arg(long, value_name = "SNAPSHOT.json")]
    out: Option<PathBuf>,
    /// Read the options from [import] in this file [default with no header and no --out: clbind.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "headers")]
    config: Option<PathBuf>,
    /// Write nothing; if the snapshot is stale, show the difference and exit with 1
    #[arg(long)]
    check: bool,
    /// Take only these items, and the types that they need
    #[arg(long, value_name = "NAME|GLOB", requires = "headers")]
    only: Vec<String>,
    /// Do not take these items, unless one is a type that another needs
    #[arg(long, value_name = "NAME|GLOB", requires = "headers")]
    exclude: Vec<String>,
    /// Also take the included headers whose path ends like this
    #[arg(long, value_name = "PATH|GLOB", requires = "headers")]
    follow: Vec<String>,
    /// Keep only the size and alignment of these structs and unions
    #[arg(long, value_name = "NAME|GLOB", requires = "headers")]
    opaque: Vec<String>,
    /// Vouch that this attribute changes neither a call nor a layout
    #[arg(long = "allow-attribute", value_name = "NAME", requires = "headers")]
    allow_attributes: Vec<String>,
    /// Bind inline functions too, through wrappers that are written to this file
    #[arg(long, value_name = "FILE.c", requires = "headers")]
    wrap_inline: Option<String>,
    /// Options for clang, such as -I, -D and --target
    #[arg(last = true, value_name = "CLANG_ARGS", requires = "headers")]
    clang_args: Vec<String>,
}

/// An import, and where its snapshot goes.
struct Job {
    import: Import,
    out: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let check = arguments.check;
    let Job { import, out } = job(arguments)?;
    let imported = header::read(&import.recipe, &import.folder)?;
    refuse_to_overwrite(&out, &imported)?;
    let text = snapshot::write(&imported.api);
    let snapshot_changes = || Change::to_output(&out, &text, snapshot::is_imported);
    let wrapper_changes =
        |file: &header::CFile| Change::to_output(&file.path, &file.text, write::is_ours);
    let all_changes = || -> Result<Vec<Change>> {
        let mut changes = if out == Path::new("-") { Vec::new() } else { snapshot_changes()? };
        changes.extend(
            imported.wrappers.as_ref().map(wrapper_changes).transpose()?.unwrap_or_default(),
        );
        Ok(changes)
    };
    if check && out == Path::new("-") {
        return Err(Error::new("--check needs a snapshot on disk"));
    }
    if check {
        let changes = all_changes()?;
        if changes.is_empty() {
            return Ok(Outcome::Success);
        }
        print_changes(&changes)?;
        print_status("the snapshot is stale; run the same command without --check");
        return Ok(Outcome::Difference);
    }
    if out == Path::new("-") {
        write::apply(&all_changes()?)?;
        print(&text)?;
    } else {
        print_notices(&write::update(Place::File(&out), all_changes)?);
    }
    report(&imported, &out);
    Ok(Outcome::Success)
}

fn job(arguments: Arguments) -> Result<Job> {
    let Arguments { headers, library, soname, out, config, only, exclude, follow, opaque, .. } =
        arguments;
    let in_this_folder = |recipe| Import { recipe, folder: PathBuf::new() };
    match (library, out, config) {
        (Some(library), Some(out), _) => {
            let Arguments { allow_attributes, wrap_inline, clang_args, .. } = arguments;
            let recipe = Recipe {
                headers,
                library,
                soname,
                only,
                exclude,
                follow,
                opaque,
                allow_attributes,
                wrap_inline,
                clang_args,
            };
            Ok(Job { import: in_this_folder(recipe), out })
        }
        (_, Some(out), None) => {
            let recipe =
                read::file(&out)?.api.import.and_then(|import| import.recipe).ok_or_else(|| {
                    Error::new(format!("{} does not record how it was imported", out.display()))
                        .with_help("import it once more, with the header and --library")
                })?;
            Ok(Job { import: in_this_folder(recipe), out })
        }
        (_, out, config) => configured_job(&config.unwrap_or_else(|| "clbind.toml".into()), out),
    }
}

fn configured_job(config: &Path, out: Option<PathBuf>) -> Result<Job> {
    let builder = Builder::from_config(config).map_err(|error| match config.exists() {
        true => error,
        false => error
            .with_help("name a header, as in `clbind import zlib.h --library z --out zlib.json`"),
    })?;
    let lacks = |what: &str| Error::new(format!("{} has no {what}", config.display()));
    let out = out.or(builder.registry_path().map(Path::to_owned));
    Ok(Job {
        import: builder.import.ok_or_else(|| lacks("`[import]` table"))?,
        out: out.ok_or_else(|| lacks("`registry`, which is where the snapshot goes"))?,
    })
}

fn refuse_to_overwrite(out: &Path, imported: &Imported) -> Result<()> {
    let wrappers = imported.wrappers.as_ref().map(|file| file.path.as_path());
    if wrappers == Some(out) {
        return Err(Error::new("--out and --wrap-inline name the same file"));
    }
    let outputs: Vec<_> = wrappers.into_iter().chain([out]).flat_map(Path::canonicalize).collect();
    let is_output =
        |header: &&PathBuf| header.canonicalize().is_ok_and(|own| outputs.contains(&own));
    match imported.inputs.iter().find(is_output) {
        Some(header) => {
            Err(Error::new(format!("the output would overwrite the header {}", header.display())))
        }
        None => Ok(()),
    }
}

fn report(imported: &Imported, out: &Path) {
    let api = &imported.api;
    print_notes(&imported.notes);
    imported.losses().iter().for_each(|line| print_status(printable(line)));
    if api.import.iter().any(|own| own.soname.is_none() && header::uses_sonames(&own.target)) {
        print_status(format_args!(
            "no SONAME was found, so the loader opens only lib{}.so; --soname gives one",
            api.name
        ));
    }
    let destination = match out == Path::new("-") {
        true => "to standard output".to_owned(),
        false => out.display().to_string(),
    };
    print_status(format_args!(
        "wrote {} (functions: {}, variables: {}, constants: {}, types: {}, integer macros: {}, \
         macros with nothing to bind: {}, left out: {})",
        destination,
        api.commands.len(),
        api.variables.len(),
        api.constants.len(),
        api.types.len(),
        api.macros.len(),
        imported.markers.len(),
        imported.left_out.len(),
    ));
}
