//! `clbind generate`.

use std::path::{Path, PathBuf};

use super::Outcome;
use super::output::deliver;
use crate::diagnostic::{Error, Result};
use crate::{Builder, Style};

pub const DEFAULT_CONFIG: &str = "clbind.toml";

const EXAMPLES: &str = "\
Examples:
  clbind generate --style safe --crate opencl
  clbind generate --style static --api 1.2 --extension none --out src/opencl.rs
  clbind generate --style loader --command 'clGet*IDs' --command clGetDeviceInfo
  clbind generate --check          With the options in clbind.toml";

/// Generate bindings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A style to generate; repeat it for several
    #[arg(long = "style", value_name = "STYLE")]
    styles: Vec<Style>,
    /// Read the options from a file, and let flags override them [default without --style: clbind.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,

    /// A cl.xml or a snapshot [default: the embedded snapshot]
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    registry: Option<PathBuf>,
    /// A second XML file whose extensions are added to the registry
    #[arg(long = "layer", value_name = "FILE", help_heading = "Input")]
    layers: Vec<PathBuf>,
    /// Annotations that add to the built-in ones
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    annotations: Vec<PathBuf>,
    /// A checkout of OpenCL-Docs, whose prose goes into the docs under CC BY 4.0
    #[arg(long, value_name = "DIR", help_heading = "Input")]
    spec: Option<PathBuf>,

    /// The version, such as 1.2 [default: the newest]
    #[arg(long, value_name = "VERSION", help_heading = "Selection")]
    api: Option<String>,
    /// An extension to take, or `none` [default: all that --api allows, but the experimental ones]
    #[arg(long = "extension", value_name = "NAME|GLOB", help_heading = "Selection")]
    extensions: Vec<String>,
    /// A command to take, in place of the whole version; types and constants follow
    #[arg(long = "command", value_name = "NAME|GLOB", help_heading = "Selection")]
    commands: Vec<String>,
    /// Let the default selection, and globs, take experimental extensions
    #[arg(long, help_heading = "Selection")]
    experimental: bool,

    /// Take these types from another crate: 'cl_*=clbind_opencl::sys', or FILE=libc::FILE
    #[arg(long = "extern", value_name = "GLOB=RUST_PATH", help_heading = "For a -sys crate")]
    externs: Vec<String>,
    /// Make these enums of a header structs around their integers
    #[arg(long = "newtype", value_name = "NAME|GLOB", help_heading = "For a -sys crate")]
    newtypes: Vec<String>,
    /// Derive more traits for these structs: 'point*=PartialEq,Eq'
    #[arg(long = "derive", value_name = "GLOB=TRAITS", help_heading = "For a -sys crate")]
    derives: Vec<String>,
    /// Leave #[link] out, for a crate whose build script links the library
    #[arg(long, help_heading = "For a -sys crate")]
    no_link: bool,
    /// Make a header's bindings fail to compile for any target but the snapshot's
    #[arg(long, help_heading = "For a -sys crate")]
    require_target: bool,

    /// Write one file [default, and for `-`: standard output]
    #[arg(long, value_name = "FILE.rs", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Write a crate, named after the folder
    #[arg(long = "crate", value_name = "DIR", conflicts_with = "out", help_heading = "Output")]
    crate_folder: Option<PathBuf>,
    /// Leave the crate's Cargo.toml to you
    #[arg(long, conflicts_with = "out", help_heading = "Output")]
    no_manifest: bool,
    /// Report each call, with its arguments and result, to a hook or to standard error
    #[arg(long, help_heading = "Output")]
    trace: bool,
    /// Write nothing; if the output is stale, show the difference and exit with 1
    #[arg(long, help_heading = "Output")]
    check: bool,
    /// If there is any warning, write nothing and exit with 2
    #[arg(long, help_heading = "Output")]
    deny_warnings: bool,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let check = arguments.check;
    deliver(&builder(arguments)?.generate()?, check)
}

fn builder(arguments: Arguments) -> Result<Builder> {
    let mut builder = match &arguments.config {
        Some(path) => Builder::from_config(path)?,
        None if !arguments.styles.is_empty() => Builder::new(),
        None if Path::new(DEFAULT_CONFIG).exists() => Builder::from_config(DEFAULT_CONFIG)?,
        None => {
            return Err(Error::new(format!(
                "no --style is given, and there is no {DEFAULT_CONFIG} here"
            ))
            .with_help("add --style static, --style loader or --style safe"));
        }
    };
    replace_unless_empty(&mut builder.styles, arguments.styles);
    replace_unless_empty(&mut builder.request.extensions, arguments.extensions);
    replace_unless_empty(&mut builder.request.commands, arguments.commands);
    builder.wishes.externs.extend(arguments.externs);
    builder.wishes.newtypes.extend(arguments.newtypes);
    builder.wishes.derives.extend(arguments.derives);
    builder.wishes.omits_link |= arguments.no_link;
    builder.wishes.requires_target |= arguments.require_target;
    builder = arguments.registry.into_iter().fold(builder, Builder::registry);
    builder = arguments.layers.into_iter().fold(builder, Builder::layer);
    builder = arguments.annotations.into_iter().fold(builder, Builder::annotations);
    builder = arguments.spec.into_iter().fold(builder, Builder::spec);
    builder = arguments.api.into_iter().fold(builder, Builder::api);
    builder = match arguments.out {
        Some(path) if path == Path::new("-") => builder.in_memory(),
        path => path.into_iter().fold(builder, Builder::out_file),
    };
    builder = arguments.crate_folder.into_iter().fold(builder, Builder::out_crate);
    if arguments.experimental {
        builder = builder.experimental(true);
    }
    if arguments.trace {
        builder = builder.trace(true);
    }
    if arguments.deny_warnings {
        builder = builder.deny_warnings(true);
    }
    if arguments.no_manifest {
        builder = builder.manifest(false);
    }
    Ok(builder)
}

fn replace_unless_empty<T>(configured: &mut Vec<T>, given: Vec<T>) {
    if !given.is_empty() {
        *configured = given;
    }
}
