//! Gives out the Rust names of types, constants and methods, each once.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use heck::ToUpperCamelCase;

use super::speller::Speller;
use crate::contract::rules::Rules;
use crate::ir::{Api, Provider};
use crate::rust::names::{member, unique};
use crate::styles::safe::runtime::Runtime;

/// The types that the module names with no path, no definition and no `use`.
const AMBIENT_TYPES: &str = "Box Option Self Some None Ok Err String Vec From Into TryFrom Send \
    Sync Sized Clone Copy Default Drop Fn FnMut FnOnce Eq PartialEq Ord PartialOrd AsRef Iterator \
    IntoIterator ErrorCode T N K R";

/// The members that the standard traits, the runtime's traits and the generated tables give to types.
const COMMON_MEMBERS: &str = "clone default into drop derive NAMES HARMLESS";

/// The names that are taken so far.
pub struct Names<'a> {
    runtime: &'a Runtime,
    rules: &'a Rules<'a>,
    /// For the items of vendors that no annotation lists, the vendor.
    own_vendors: HashMap<&'a str, String>,
    types: HashSet<String>,
    members: HashSet<(String, String)>,
}

impl<'a> Names<'a> {
    pub fn new(api: &'a Api, rules: &'a Rules<'a>, runtime: &'a Runtime) -> Self {
        let types = AMBIENT_TYPES.split_whitespace().map(str::to_owned).collect();
        let own_vendors = own_vendors(api, rules);
        Self { runtime, rules, own_vendors, types, members: HashSet::new() }
    }

    /// What proposes names for the item `c_name`.
    pub fn speller(&self, c_name: &str) -> Speller<'a> {
        Speller {
            prefix: self.rules.prefix,
            vendors: &self.rules.vendors,
            own_vendor: self.own_vendors.get(c_name).cloned(),
        }
    }

    /// What is put before a name that is taken.
    fn escape_prefix(&self) -> &'a str {
        let is_word = !self.rules.prefix.is_empty()
            && self.rules.prefix.chars().all(|c| c.is_ascii_lowercase());
        if is_word { self.rules.prefix } else { "c" }
    }

    pub fn is_runtime_type(&self, name: &str) -> bool {
        self.runtime.defines_type(name)
    }

    /// Takes the name for a new type: `wanted`, or else one made from `c_name`.
    pub fn claim_type(&mut self, wanted: Option<&str>, c_name: &str) -> String {
        let own = self.speller(c_name).words(c_name).join("_").to_upper_camel_case();
        let mut name = wanted.map_or(own, str::to_owned);
        while !name.starts_with(char::is_alphabetic)
            || self.is_runtime_type(&name)
            || self.runtime.has_in_scope(&name)
            || !self.types.insert(name.clone())
        {
            name.insert_str(0, &self.escape_prefix().to_upper_camel_case());
        }
        name
    }

    /// Takes the first of `candidates` that `owner` has no member for, with each of `affixes`.
    pub fn claim_member(
        &mut self,
        owner: &str,
        candidates: &[String],
        affixes: &[Affix],
    ) -> String {
        let is_taken = |name: &str| {
            !name.starts_with(char::is_alphabetic)
                || member(name) != name
                || COMMON_MEMBERS.split_whitespace().any(|common| common == name)
                || affixes.iter().map(|affix| affix.apply(name)).any(|name| {
                    self.runtime.defines_member(owner, &name)
                        || self.members.contains(&(owner.to_owned(), name))
                })
        };
        let name = candidates.iter().find(|name| !is_taken(name)).cloned().unwrap_or_else(|| {
            let last = candidates.last().map_or("", String::as_str);
            let prefix = self.escape_prefix();
            let prefix = if last.contains(char::is_uppercase) {
                prefix.to_uppercase()
            } else {
                prefix.to_owned()
            };
            unique(format!("{prefix}_{last}"), is_taken)
        });
        self.members.extend(affixes.iter().map(|affix| (owner.to_owned(), affix.apply(&name))));
        name
    }
}

/// A vendor that no annotation lists counts as one only in the names of its own items: those that
/// its extensions require, and the types that nothing requires by name.
fn own_vendors<'a>(api: &'a Api, rules: &Rules<'_>) -> HashMap<&'a str, String> {
    let required =
        LazyCell::new(|| HashSet::<_>::from_iter(api.providers().flat_map(Provider::items)));
    let mut own_vendors = HashMap::new();
    for extension in api.extensions.iter() {
        let vendor = extension.name.split('_').nth(1).map(str::to_lowercase);
        let Some(vendor) = vendor.filter(|vendor| !rules.vendors.contains(vendor.as_str())) else {
            continue;
        };
        let unrequired_types = api.types.names().filter(|name| !required.contains(name));
        let items = Provider::Extension(extension).items().chain(unrequired_types);
        let own = items.filter(|item| item.to_lowercase().ends_with(&vendor));
        own_vendors.extend(own.map(|item| (item, vendor.clone())));
    }
    own_vendors
}

/// What one command's several methods add to its name.
#[derive(Clone, Copy)]
pub enum Affix {
    None,
    Prefix(&'static str),
    Suffix(&'static str),
}

impl Affix {
    pub fn apply(self, name: &str) -> String {
        match self {
            Self::None => name.to_owned(),
            Self::Prefix(prefix) => format!("{prefix}_{name}"),
            Self::Suffix(suffix) => format!("{name}_{suffix}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_taken_gives_way_to_a_longer_one() {
        let api = Api::default();
        let rules = Rules { prefix: "cl", ..Rules::default() };
        let runtime = crate::opencl::runtime().unwrap();
        let mut names = Names::new(&api, &rules, &runtime);
        let candidates = names.speller("CL_DEVICE_TYPE").getter("CL_DEVICE_TYPE", "Device");
        assert_eq!(names.claim_member("Device", &candidates, &[Affix::None]), "device_type");
        assert_eq!(names.claim_member("Device", &candidates, &[Affix::None]), "cl_device_type");
        assert_eq!(names.claim_type(None, "cl_error"), "ClError");
        assert_eq!(names.claim_type(None, "cl_range"), "ClRange");
    }
}
