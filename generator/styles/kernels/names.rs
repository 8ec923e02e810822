//! The Rust name of everything in a module. A C name changes only where it is taken.

use std::collections::HashSet;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Span};

use crate::ir::kernel::{Body, Program};
use crate::rust::names;

const PRIMITIVES: [&str; 13] =
    ["str", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "usize", "f32", "f64", "bool"];

/// The other types, traits and modules that generated code names without a path.
const TAKEN_TYPES: [&str; 8] =
    ["Program", "Unaligned", "AsRef", "Default", "PartialEq", "cl", "sys", "std"];

/// The functions and variables of generated code. A constant would turn such a variable into a pattern.
const TAKEN_VALUES: [&str; 13] = [
    "size_of",
    "Ok",
    "Unaligned",
    "context",
    "f",
    "folder",
    "kernel",
    "launcher",
    "options",
    "other",
    "program",
    "value",
    "zeros",
];

const TAKEN_PROGRAM_MEMBERS: [&str; 6] =
    ["build", "build_cached", "clone", "SOURCE", "TEXT", "CHECKS"];

/// The names in one namespace.
#[derive(Clone, Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    pub fn with(taken: &[&str]) -> Self {
        Self(taken.iter().map(|&name| name.to_owned()).collect())
    }

    /// Takes `wanted` as an identifier, with underscores behind it if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        self.claim_beside(wanted, &Self::default())
    }

    /// Like [`Self::claim`], and avoids the names of `other` too.
    pub fn claim_beside(&mut self, wanted: &str, other: &Self) -> String {
        let name = names::unique(identifier(wanted), |name| {
            self.0.contains(name) || other.0.contains(name)
        });
        self.0.insert(name.clone());
        name
    }

    pub fn claim_ident(&mut self, wanted: &str) -> Ident {
        ident(&self.claim(wanted))
    }
}

/// Any text as an identifier. clang accepts `$` and much of Unicode in a name.
fn identifier(text: &str) -> String {
    let mut name = text.trim_start_matches("r#").replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    if !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        name.insert(0, '_');
    }
    names::member(&name).to_string()
}

pub fn module(file_stem: &str) -> String {
    identifier(file_stem)
}

/// A name that a [`Scope`] has given.
pub fn ident(name: &str) -> Ident {
    match name.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    }
}

/// Each list is in the order of the program's own.
pub struct Names {
    pub definitions: Vec<String>,
    /// A typedef such as `u32` has none: it would only hide Rust's type.
    pub aliases: Vec<Option<String>>,
    pub constants: Vec<String>,
    pub kernels: Vec<KernelNames>,
    /// What a generic parameter must not hide.
    pub types: Scope,
    /// The constants and tuple structs, which a variable must not be named after.
    pub patterns: Scope,
}

pub struct KernelNames {
    /// The method of `Program` that makes it.
    pub method: String,
    pub launcher: String,
    pub arguments: String,
}

impl Names {
    /// The user's own names come first, and then those that are made from them.
    pub fn new(program: &Program) -> Self {
        let mut types = Scope::with(&[&PRIMITIVES[..], &TAKEN_TYPES].concat());
        let mut values = Scope::with(&TAKEN_VALUES);
        let mut definitions = Vec::new();
        for definition in &program.definitions {
            definitions.push(match definition.body {
                // A tuple struct is a value too.
                Body::Enum { .. } => values.claim(&types.claim_beside(&definition.name, &values)),
                _ => types.claim(&definition.name),
            });
        }
        let aliases = (program.aliases.iter())
            .map(|alias| {
                (!PRIMITIVES.contains(&alias.name.as_str())).then(|| types.claim(&alias.name))
            })
            .collect();
        let constants =
            program.constants.iter().map(|constant| values.claim(&constant.name)).collect();

        let mut methods = Scope::with(&TAKEN_PROGRAM_MEMBERS);
        let mut kernels = Vec::new();
        for kernel in &program.kernels {
            let stem = kernel.name.to_upper_camel_case();
            let is_free = stem.starts_with(char::is_alphabetic) && !types.0.contains(&stem);
            kernels.push(KernelNames {
                method: methods.claim(&kernel.name),
                launcher: types.claim(&if is_free {
                    stem.clone()
                } else {
                    format!("{stem}Kernel")
                }),
                arguments: types.claim(&format!("{stem}Args")),
            });
        }
        values.0.retain(|name| !TAKEN_VALUES.contains(&name.as_str()));
        values.0.extend(["Unaligned", "Some", "None", "Ok", "Err"].map(str::to_owned));
        Self { definitions, aliases, constants, kernels, types, patterns: values }
    }
}
