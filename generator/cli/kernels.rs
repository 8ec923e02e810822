//! `clbind kernels`.

use std::path::{Path, PathBuf};

use super::Outcome;
use super::generate::DEFAULT_CONFIG;
use super::output::deliver;
use crate::Kernels;
use crate::diagnostic::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  clbind kernels blur.cl --out src/kernels.rs
  clbind kernels kernels/*.cl --out src/kernels.rs -- -I include -DTILE=16
  clbind kernels gemm.cl --variant f32=-DPRECISION=32 --variant f64=-DPRECISION=64
  clbind kernels --check           With the options in clbind.toml";

/// Generate typed bindings to your own kernels
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Files of OpenCL C; each becomes a module of its name
    #[arg(value_name = "FILE.cl")]
    files: Vec<PathBuf>,
    /// Read the options from a file, and let flags override them [default without a file: clbind.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Where the bindings go [default, and for `-`: standard output]
    #[arg(long, value_name = "FILE.rs")]
    out: Option<PathBuf>,
    /// A submodule that is read with further options; repeat it for each
    #[arg(long = "variant", value_name = "NAME=FLAGS", value_parser = parse_variant)]
    variants: Vec<Variant>,
    /// The crate or module that holds the safe style [default: clbind_opencl]
    #[arg(long, value_name = "PATH")]
    runtime: Option<String>,
    /// Fail, and write nothing, if there is any warning
    #[arg(long)]
    deny_warnings: bool,
    /// Write nothing; if the output is stale, show the difference and exit with 1
    #[arg(long)]
    check: bool,
    /// Options for clang, such as -I, -D and -cl-std=CL2.0
    #[arg(last = true, value_name = "CLANG_ARGS")]
    clang_arguments: Vec<String>,
}

#[derive(Clone)]
struct Variant {
    name: String,
    flags: String,
}

fn parse_variant(text: &str) -> Result<Variant, &'static str> {
    let (name, flags) = text.split_once('=').ok_or("write it as in `f64=-DPRECISION=64`")?;
    Ok(Variant { name: name.to_owned(), flags: flags.to_owned() })
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let check = arguments.check;
    deliver(&builder(arguments)?.generate()?, check)
}

fn builder(arguments: Arguments) -> Result<Kernels> {
    let mut kernels = match &arguments.config {
        Some(path) => Kernels::from_config(path)?,
        None if !arguments.files.is_empty() => Kernels::new(),
        None if Path::new(DEFAULT_CONFIG).exists() => Kernels::from_config(DEFAULT_CONFIG)?,
        None => {
            return Err(Error::new(format!(
                "no file is given, and there is no {DEFAULT_CONFIG} here"
            ))
            .with_help("name a file of OpenCL C, as in `clbind kernels blur.cl`"));
        }
    };
    if !arguments.files.is_empty() {
        kernels = arguments.files.into_iter().fold(kernels.without_files(), Kernels::file);
    }
    for (index, Variant { name, flags }) in arguments.variants.iter().enumerate() {
        if arguments.variants[..index].iter().any(|earlier| earlier.name == *name) {
            return Err(Error::new(format!("the variant `{name}` is given twice"))
                .with_help("put all its options in one pair of quotes"));
        }
        kernels = kernels.variant(name, flags);
    }
    kernels = arguments.runtime.into_iter().fold(kernels, Kernels::runtime);
    kernels = arguments.clang_arguments.into_iter().fold(kernels, Kernels::clang_arg);
    if arguments.deny_warnings {
        kernels = kernels.deny_warnings(true);
    }
    Ok(match arguments.out {
        Some(path) if path == Path::new("-") => kernels.in_memory(),
        path => path.into_iter().fold(kernels, Kernels::out_file),
    })
}
