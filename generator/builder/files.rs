//! Puts the modules into one file or into a crate, under a header that says how to make them again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Builder, Destination, Style};
use crate::diagnostic::{Error, Result, printable};
use crate::rust::render::{Code, Docs, Module};
use crate::rust::{Context, EXPERIMENTAL_FEATURE};
use crate::styles::Dependency;
use crate::write::{MARKER, module_header};

/// The oldest Rust that compiles the output: the first with `unsafe extern`.
pub const OLDEST_RUST: &str = "1.82";

pub enum Output {
    File(String),
    /// By path within the crate's folder.
    Crate(BTreeMap<PathBuf, String>),
}

pub fn lay_out(builder: &Builder, context: &Context<'_>, modules: Vec<Module>) -> Result<Output> {
    let Destination::Crate(folder) = &builder.destination else {
        return one_file(builder, context, modules).map(Output::File);
    };
    let mut files = BTreeMap::new();
    files.insert(PathBuf::from("src/lib.rs"), crate_root(builder, context, &modules)?);
    if !builder.omits_manifest {
        files.insert(
            PathBuf::from("Cargo.toml"),
            manifest(builder, context, &modules, &crate_name(folder)?),
        );
    }
    // The command stands in the crate's root alone, so that a new flag changes only what it adds.
    let header = module_header();
    for module in modules {
        module.into_files(Path::new("src"), &header, &mut files)?;
    }
    Ok(Output::Crate(files))
}

fn one_file(builder: &Builder, context: &Context<'_>, modules: Vec<Module>) -> Result<String> {
    let mut text = header(&builder.regeneration(), "//");
    let dependencies: Vec<_> = builder
        .present_styles()
        .filter_map(|style| style.for_api(context.api).dependency)
        .collect();
    match dependencies.is_empty() {
        true => text += &format!("// It needs Rust {OLDEST_RUST}, and no dependencies.\n"),
        false => text += &format!("// It needs Rust {OLDEST_RUST}, and these dependencies:\n"),
    }
    for Dependency { name, version } in dependencies {
        text += &format!("//     {name} = \"{version}\"\n");
    }
    for module in modules {
        text += "\n#[rustfmt::skip]\n";
        text += &module.into_inline()?;
    }
    Ok(text)
}

fn crate_root(builder: &Builder, context: &Context<'_>, modules: &[Module]) -> Result<String> {
    let mut rows = String::from("| Module | Cargo feature |\n|---|---|");
    for module in modules {
        let feature =
            module.feature.map_or("always there".to_owned(), |feature| format!("`{feature}`"));
        rows += &format!("\n| `{}` | {feature} |", module.name);
    }
    let mut docs = Docs::new(format!("Bindings to {}.", context.facts.title)).lines(rows);
    if context.selection.has_experimental() {
        docs = docs.paragraph(format!(
            "The feature `{EXPERIMENTAL_FEATURE}` adds the extensions whose ABI may still change."
        ));
    }
    let mut inner_docs = String::new();
    docs.write(&mut inner_docs, "//!");

    let mut code = Code::new();
    code.verbatim(&header(&builder.regeneration(), "//"));
    code.verbatim(&inner_docs);
    let no_std = match (builder.trace, builder.has(Style::Loader)) {
        (true, _) => "",
        (false, true) => "#![cfg_attr(not(feature = \"loader\"), no_std)]",
        (false, false) => "#![no_std]",
    };
    code.verbatim(&format!("#![cfg_attr(docsrs, feature(doc_cfg))]\n{no_std}"));
    for module in modules {
        code.verbatim(&format!("#[rustfmt::skip]\n{}", module.declaration()));
    }
    code.finish()
}

fn manifest(builder: &Builder, context: &Context<'_>, modules: &[Module], name: &str) -> String {
    let mut features = Vec::new();
    let mut dependencies = String::new();
    let is_feature = |name| modules.iter().any(|module| module.feature == Some(name));
    for style in builder.present_styles().filter(|style| is_feature(style.name)) {
        let mut enables: Vec<_> = style.builds_on.iter().map(|&name| name.to_owned()).collect();
        if let Some(Dependency { name, version }) = style.for_api(context.api).dependency {
            enables.push(format!("dep:{name}"));
            dependencies += &format!("{name} = {{ version = \"{version}\", optional = true }}\n");
        }
        features.push((style.name, enables));
    }
    if context.selection.has_experimental() {
        features.push((EXPERIMENTAL_FEATURE, Vec::new()));
    }
    let names = features.iter().map(|(name, _)| *name);
    let default: Vec<_> = names.filter(|&name| name != Style::Testing.name()).collect();
    let mut text = format!(
        "{}\n[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\nrust-version = \"{OLDEST_RUST}\"\n\n\
         [features]\ndefault = {default:?}\n",
        header(&builder.regeneration(), "#")
    );
    for (name, enables) in &features {
        text += &format!("{name} = {enables:?}\n");
    }
    if !dependencies.is_empty() {
        text += &format!("\n[dependencies]\n{dependencies}");
    }
    text
}

fn crate_name(folder: &Path) -> Result<String> {
    let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-', "-");
    if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        return Err(Error::new(format!(
            "a crate is named after its folder, and `{name}` is no name for one"
        ))
        .with_help("choose a folder whose name starts with a letter"));
    }
    Ok(name)
}

pub fn header(command: &str, comment: &str) -> String {
    let command = printable(command).replace('\n', " ");
    format!("{comment} {MARKER}. Do not edit; regenerate with:\n{comment}     {command}\n")
}

impl Builder {
    /// What the header tells readers to run.
    fn regeneration(&self) -> String {
        self.regenerate_with.clone().unwrap_or_else(|| self.command_line())
    }

    /// The command that makes the same bytes: on standard output, or from within the crate's folder.
    fn command_line(&self) -> String {
        // No flag of `generate` imports a header.
        if self.direct_import().is_some() {
            let config = self.config.as_ref().and_then(|path| path.file_name());
            return config.map_or("the program that calls `Builder::import`".to_owned(), |name| {
                format!("clbind generate --config {}", shell_word(&name.to_string_lossy()))
            });
        }
        let path = |input: &super::Input| input.written.to_string_lossy().into_owned();
        let mut line = String::from("clbind generate");
        let mut option = |flag: &str, values: &mut dyn Iterator<Item = String>| {
            for value in values {
                line += &format!(" --{flag} {}", shell_word(&value));
            }
        };
        let styles: BTreeSet<_> = self.styles.iter().collect();
        option("style", &mut styles.into_iter().map(|style| style.name().to_owned()));
        option("registry", &mut self.registry.iter().map(path));
        option("layer", &mut self.layers.iter().map(path));
        option("annotations", &mut self.annotations.iter().map(path));
        option("spec", &mut self.spec.iter().map(path));
        option("api", &mut self.request.version.iter().cloned());
        option("extension", &mut BTreeSet::from_iter(self.request.extensions.clone()).into_iter());
        option("command", &mut BTreeSet::from_iter(self.request.commands.clone()).into_iter());
        option("extern", &mut self.wishes.externs.iter().cloned());
        option("newtype", &mut self.wishes.newtypes.iter().cloned());
        option("derive", &mut self.wishes.derives.iter().cloned());
        let is_crate = matches!(self.destination, Destination::Crate(_));
        let switches = [
            (self.request.experimental, " --experimental"),
            (self.trace, " --trace"),
            (self.wishes.omits_link, " --no-link"),
            (self.wishes.requires_target, " --require-target"),
            (is_crate && self.omits_manifest, " --no-manifest"),
            (is_crate, " --crate <the crate's folder>"),
        ];
        line.extend(switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag));
        line
    }
}

pub fn shell_word(text: &str) -> String {
    match text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c)) {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
