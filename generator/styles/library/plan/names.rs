//! Rust's names for a library's types and parameters.

use std::collections::{HashMap, HashSet};

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::Ident;

use crate::contract::Parameters;
use crate::contract::object_types::identity_of_name;
use crate::contract::rules::Rules;
use crate::diagnostic::{Error, Result};
use crate::ir::Api;
use crate::rust::names::{member, unique};

/// What the generated code names without a path.
const TAKEN_TYPES: [&str; 22] = [
    "Library",
    "Error",
    "Result",
    "Borrowed",
    "Handle",
    "Closures",
    "PhantomData",
    "CStr",
    "CString",
    "Option",
    "Some",
    "None",
    "Ok",
    "Err",
    "Vec",
    "Box",
    "Default",
    "FnMut",
    "Send",
    "Sync",
    "Self",
    "T",
];
const TAKEN_LOCALS: [&str; 6] = ["result", "run", "relay_panic", "closure", "closures", "error"];

pub struct TypeNames<'a> {
    prefix: &'a str,
    /// By identity.
    stated: HashMap<&'a str, &'a str>,
    taken: HashSet<String>,
}

impl<'a> TypeNames<'a> {
    pub fn new(api: &'a Api, rules: &Rules<'a>) -> Result<Self> {
        let mut taken = HashSet::from(TAKEN_TYPES.map(str::to_owned));
        let mut stated = HashMap::new();
        for (&c_name, origin) in &rules.library.name_origins {
            let Some(&name) = rules.names.get(c_name) else { continue };
            if !taken.insert(name.to_owned()) {
                return Err(Error::at(origin, format!("another type has the name `{name}`")));
            }
            stated.extend(identity_of_name(api, c_name).map(|identity| (identity, name)));
        }
        Ok(Self { prefix: rules.prefix, stated, taken })
    }

    /// The name without the prefix, or with it if the short one is taken.
    pub fn claim(&mut self, c_name: &str, identity: &str) -> Ident {
        if let Some(name) = self.stated.get(identity) {
            return member(name);
        }
        let whole = starting_with_letter(c_name.to_snake_case());
        let short = without_word(&whole, &self.prefix.to_snake_case());
        let short = short.strip_suffix("_t").unwrap_or(short).to_upper_camel_case();
        claim(&mut self.taken, short, whole.to_upper_camel_case())
    }
}

/// A name in snake case for each parameter.
pub fn locals(parameters: Parameters<'_>) -> Vec<Ident> {
    let mut taken = HashSet::from(TAKEN_LOCALS.map(str::to_owned));
    let local = |at| {
        let name = starting_with_letter(parameters.label(at).to_snake_case());
        claim(&mut taken, name.clone(), name)
    };
    parameters.positions().map(local).collect()
}

pub fn claim(taken: &mut HashSet<String>, short: String, long: String) -> Ident {
    let name = if taken.contains(&short) { unique(long, |own| taken.contains(own)) } else { short };
    let ident = member(&name);
    taken.extend([name, ident.to_string()]);
    ident
}

/// A change of case drops the underscores that let a name such as `_3d` start an identifier.
pub fn starting_with_letter(name: String) -> String {
    if name.starts_with(char::is_alphabetic) { name } else { format!("c{name}") }
}

pub fn without_word<'n>(name: &'n str, word: &str) -> &'n str {
    without_start(name, &format!("{word}_"))
}

pub fn without_start<'n>(name: &'n str, start: &str) -> &'n str {
    let rest = name.strip_prefix(start).map(|rest| rest.trim_start_matches('_'));
    rest.filter(|rest| rest.starts_with(char::is_alphabetic)).unwrap_or(name)
}
