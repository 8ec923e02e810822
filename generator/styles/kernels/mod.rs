//! Bindings to the user's own kernels: a module for each file, on top of the safe style.
//!
//! This style starts from OpenCL C and not from a registry, so it is not among [`super::STYLES`].

mod comments;
mod constants;
mod launchers;
mod layout;
mod names;
mod program;
mod records;
mod sharing;
mod types;
mod unions;

use layout::Layouts;
use names::{Names, Scope};
use sharing::Home;

use crate::diagnostic::{Error, Result, printable};
use crate::ir::kernel::Program;
use crate::parallel;
use crate::rust::render::{Code, Docs, Module, Part};

/// The user's C names are kept, and a program seldom uses all of a module.
const LINTS: [&str; 12] = [
    "dead_code",
    "unused_imports",
    "non_camel_case_types",
    "non_snake_case",
    "non_upper_case_globals",
    "clippy::approx_constant",
    "clippy::disallowed_names",
    "clippy::module_inception",
    "clippy::should_implement_trait",
    "clippy::too_many_arguments",
    "clippy::upper_case_acronyms",
    "clippy::wrong_self_convention",
];

/// One `.cl` file, as it was read with each set of options.
pub struct File {
    /// Its path, as the user wrote it.
    pub name: String,
    /// What its module is named after.
    pub stem: String,
    pub readings: Vec<Reading>,
}

pub struct Reading {
    /// Without a variant there is one reading, which fills the file's own module.
    pub variant: Option<String>,
    pub program: Program,
}

/// A module that holds the bindings of one program.
struct Target<'a> {
    file: &'a File,
    program: &'a Program,
    /// From the top of the output.
    path: Vec<String>,
    names: Names,
    layouts: Layouts,
    /// For each definition, the module that has it already.
    homes: Vec<Option<Home>>,
}

/// The formatted module of each file. `runtime` is the path of the parent of `safe` and `sys`.
pub fn modules(files: &[File], runtime: &str) -> Result<Vec<String>> {
    check_runtime(runtime)?;
    let mut targets = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let name = names::module(&file.stem);
        if let Some(other) = files[..index].iter().find(|other| names::module(&other.stem) == name)
        {
            let cause =
                format!("{} and {} would both be the module `{name}`", other.name, file.name);
            return Err(Error::new(cause).with_help("rename one, or generate them apart"));
        }
        let mut variants = Scope::default();
        for Reading { variant, program } in &file.readings {
            let variant = variant.as_deref().map(|variant| variants.claim(variant));
            targets.push(Target {
                file,
                program,
                path: [name.clone()].into_iter().chain(variant).collect(),
                names: Names::new(program),
                layouts: Layouts::new(program),
                homes: Vec::new(),
            });
        }
    }
    sharing::find_homes(&mut targets);
    let by_file: Vec<_> = targets.chunk_by(|a, b| std::ptr::eq(a.file, b.file)).collect();
    parallel::map(&by_file, |targets| file_module(targets, runtime).into_inline())
        .into_iter()
        .collect()
}

fn check_runtime(runtime: &str) -> Result<()> {
    let path = syn::parse::Parser::parse_str(syn::Path::parse_mod_style, runtime);
    if path.is_ok() && runtime.chars().all(|c| c.is_alphanumeric() || "_:#".contains(c)) {
        return Ok(());
    }
    Err(Error::new(format!("`{runtime}` is not a path in Rust"))
        .with_help("name the crate or module that holds `safe`, as in `--runtime crate::opencl`"))
}

fn file_module(targets: &[Target<'_>], runtime: &str) -> Module {
    let first = &targets[0];
    let file_name = printable(&first.file.name).replace('`', "'");
    let mut module =
        Module::public(&first.path[0], Docs::new(format!("The kernels of `{file_name}`.")));
    module.allow = LINTS.to_vec();
    if first.path.len() == 1 {
        module.head = contents(first, runtime, false);
        return module;
    }
    // The texts differ only if an option chooses the file that an `#include` names.
    let shares_text = targets.iter().all(|target| target.program.source == first.program.source);
    for target in targets {
        let mut docs = Docs::new(format!("A variant of `{file_name}`."));
        if !target.program.defaults.is_empty() {
            docs = docs.code("c", printable(&target.program.defaults).trim_end());
        }
        let mut variant = Module::public(&target.path[1], docs);
        variant.head = contents(target, runtime, shares_text);
        module.submodules.push(variant);
    }
    if shares_text {
        let mut code = Code::new();
        code.verbatim(&program::text_constant("TEXT", &first.program.source));
        module.parts.push(Part::new("source", "The source of all variants", code));
    }
    module
}

/// With `shares_text`, the parent module has the source.
fn contents(target: &Target<'_>, runtime: &str, shares_text: bool) -> Code {
    // A relative path starts from where the output stands.
    let runtime = match runtime.split("::").next() {
        Some("self") => runtime.replacen("self", &target.top(), 1),
        Some("super") => format!("{}::{runtime}", target.top()),
        _ => runtime.to_owned(),
    };
    let mut code = Code::new();
    code.verbatim(&format!("use {runtime}::{{safe as cl, sys}};"));
    constants::emit(target, &mut code);
    records::emit(target, &mut code);
    program::emit(target, &mut code);
    launchers::emit(target, &mut code);
    program::emit_source(target, shares_text, &mut code);
    code
}

impl Target<'_> {
    /// The path from this module to the top of the output.
    fn top(&self) -> String {
        vec!["super"; self.path.len()].join("::")
    }
}
