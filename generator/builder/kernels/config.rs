//! The table `[kernels]` of a `clbind.toml`: the options of `clbind kernels`.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;

use super::Kernels;
use crate::builder::config::FORMAT;
use crate::builder::{Builder, Input};
use crate::diagnostic::{Error, Result, Source};
use crate::stored::parse_toml;

#[derive(Deserialize)]
struct Config {
    kernels: Option<Table>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Table {
    files: Vec<PathBuf>,
    out: Option<PathBuf>,
    variants: IndexMap<String, String>,
    runtime: Option<String>,
    clang_args: Vec<String>,
    deny_warnings: bool,
    regenerate_with: Option<String>,
}

pub fn read(path: &Path) -> Result<Kernels> {
    // The other keys are those of `clbind generate`. A slip among them may be meant for this table.
    drop(Builder::from_config(path)?);
    let source = Source::read(path)?;
    let Some(table) = parse_toml::<Config>(&source, FORMAT)?.kernels else {
        return Err(Error::at(&source.at(0), "the file has no table `[kernels]`")
            .with_help("add `[kernels]`, and below it `files = [\"blur.cl\"]`"));
    };
    let base = path.parent().unwrap_or(Path::new(""));
    let output = Builder {
        regenerate_with: table.regenerate_with,
        config: Some(path.to_owned()),
        ..Builder::new().deny_warnings(table.deny_warnings)
    };
    Ok(Kernels {
        files: table.files.iter().map(|file| Input::new(base, file)).collect(),
        variants: table.variants,
        runtime: table.runtime,
        clang_arguments: table.clang_args,
        base: base.to_owned(),
        output: table.out.iter().map(|out| base.join(out)).fold(output, Builder::out_file),
    })
}
