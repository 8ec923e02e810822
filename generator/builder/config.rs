//! `clbind.toml`: the options of `clbind generate`, checked in beside a project.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::{Builder, Destination, Import, Input, Style};
use crate::annotate::tailoring::Wishes;
use crate::diagnostic::{Error, Result, Source};
use crate::ir::Recipe;
use crate::select::Request;
use crate::stored::parse_toml;

pub const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Config {
    styles: Vec<Style>,
    registry: Option<PathBuf>,
    layers: Vec<PathBuf>,
    annotations: Vec<PathBuf>,
    spec: Option<PathBuf>,
    api: Option<Spanned<String>>,
    extensions: Option<Vec<Spanned<String>>>,
    commands: Vec<Spanned<String>>,
    experimental: bool,
    trace: bool,
    deny_warnings: bool,
    out: Option<PathBuf>,
    #[serde(rename = "crate")]
    crate_folder: Option<Spanned<PathBuf>>,
    manifest: Option<bool>,
    regenerate_with: Option<String>,
    /// The options of `clbind kernels`.
    #[serde(rename = "kernels")]
    _kernels: serde::de::IgnoredAny,
    doctest_crate: Option<CrateName>,
    import: Option<Recipe>,
    #[serde(rename = "extern")]
    externs: Vec<String>,
    newtypes: Vec<String>,
    derives: Vec<String>,
    link: Option<bool>,
    require_target: bool,
}

/// The name of a crate, as Rust code spells it.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct CrateName(String);

impl TryFrom<String> for CrateName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match syn::parse_str::<syn::Ident>(&name.replace('-', "_")) {
            Ok(ident) => Ok(Self(ident.to_string())),
            Err(_) => Err(format!("{name:?} is no name of a crate")),
        }
    }
}

pub fn read(path: &Path) -> Result<Builder> {
    let source = Source::read(path)?;
    let config: Config = parse_toml(&source, FORMAT)?;
    let base = path.parent().unwrap_or(Path::new(""));
    let input = |written| Input::new(base, written);
    let destination = match (config.out, config.crate_folder) {
        (Some(_), Some(folder)) => {
            return Err(Error::at(
                &source.at(folder.span().start),
                "`out` and `crate` are both set",
            )
            .with_help("keep `out` for one file, or `crate` for a crate"));
        }
        (Some(file), None) => Destination::File(base.join(file)),
        (None, Some(folder)) => Destination::Crate(base.join(folder.into_inner())),
        (None, None) => Destination::Memory,
    };
    let words =
        (config.api.iter().chain(config.extensions.iter().flatten())).chain(&config.commands);
    let origins =
        words.map(|word| (word.get_ref().clone(), source.at(word.span().start))).collect();
    let texts = |words: Vec<Spanned<String>>| words.into_iter().map(Spanned::into_inner).collect();
    let extensions = match config.extensions {
        // An empty list means none, where leaving the key out means all.
        Some(names) if names.is_empty() => vec!["none".to_owned()],
        names => texts(names.unwrap_or_default()),
    };
    Ok(Builder {
        styles: config.styles,
        request: Request {
            version: config.api.map(Spanned::into_inner),
            extensions,
            experimental: config.experimental,
            commands: texts(config.commands),
            origins,
        },
        registry: config.registry.map(input),
        import: config.import.map(|recipe| Import { recipe, folder: base.to_owned() }),
        wishes: Wishes {
            externs: config.externs,
            newtypes: config.newtypes,
            derives: config.derives,
            omits_link: config.link == Some(false),
            requires_target: config.require_target,
        },
        layers: config.layers.into_iter().map(input).collect(),
        annotations: config.annotations.into_iter().map(input).collect(),
        spec: config.spec.map(input),
        trace: config.trace,
        denies_warnings: config.deny_warnings,
        destination,
        omits_manifest: config.manifest == Some(false),
        regenerate_with: config.regenerate_with,
        doctest_crate: config.doctest_crate.map(|name| name.0),
        config: Some(path.to_owned()),
    })
}
