//! The Rust names of types, constants and methods.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::ir::Api;
use crate::rust::names::{member, unique};
use crate::styles::safe::runtime::Runtime;

/// The types that the module names with no path, no definition and no `use`.
const AMBIENT_TYPES: &str = "Box Option Self Some None Ok Err String Vec From Into TryFrom Send \
    Sync Sized Clone Copy Default Drop Fn FnMut FnOnce Eq PartialEq Ord PartialOrd AsRef Iterator \
    IntoIterator ErrorCode T N K R";

/// The members that the standard traits, the runtime's traits and the generated tables give to types.
const COMMON_MEMBERS: &str = "clone default into drop derive NAMES HARMLESS";

pub struct Names<'a> {
    runtime: &'a Runtime,
    /// Such as `khr`: the last word of an extension's names.
    vendors: HashSet<String>,
    types: HashSet<String>,
    members: HashSet<(String, String)>,
}

impl<'a> Names<'a> {
    pub fn new(api: &Api, runtime: &'a Runtime) -> Self {
        let vendors = api.extensions.names().filter_map(|name| name.split('_').nth(1));
        // Some registries have an extension whose second word is a noun, as in `cl_device_…`.
        let nouns: HashSet<_> =
            api.types.names().filter_map(|name| name.split('_').nth(1)).collect();
        Self {
            runtime,
            vendors: vendors.filter(|word| !nouns.contains(word)).map(str::to_lowercase).collect(),
            types: AMBIENT_TYPES.split_whitespace().map(str::to_owned).collect(),
            members: HashSet::new(),
        }
    }

    pub fn is_runtime_type(&self, name: &str) -> bool {
        self.runtime.defines_type(name)
    }

    /// Takes the name for a new type: `wanted`, or else one made from `c_name`.
    pub fn claim_type(&mut self, wanted: Option<&str>, c_name: &str) -> String {
        let own = words(c_name).join("_").to_upper_camel_case();
        let mut name = wanted.map_or(own, str::to_owned);
        while !name.starts_with(char::is_alphabetic)
            || self.is_runtime_type(&name)
            || self.runtime.has_in_scope(&name)
            || !self.types.insert(name.clone())
        {
            name.insert_str(0, "Cl");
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
            let prefix = if last.contains(char::is_uppercase) { "CL" } else { "cl" };
            unique(format!("{prefix}_{last}"), is_taken)
        });
        self.members.extend(affixes.iter().map(|affix| (owner.to_owned(), affix.apply(&name))));
        name
    }

    /// The words of a type's name that name the thing: `command queue` for `cl_command_queue`.
    pub fn noun(&self, c_name: &str) -> Vec<String> {
        let mut words = words(c_name);
        words.retain(|word| word != "id" && !self.vendors.contains(word));
        words
    }

    /// Best first: `clGetKernelArgInfo` of a kernel is `arg_info`.
    pub fn method(&self, command: &str, noun: &[String]) -> Vec<String> {
        let whole = words(&command.replace("IDs", "Ids").to_snake_case());
        let mut short = whole.clone();
        if matches!(short.first().map(String::as_str), Some("get" | "enqueue")) {
            short.remove(0);
        }
        let mut shortest = short.clone();
        if let Some(start) = (0..short.len()).find(|&start| short[start..].starts_with(noun)) {
            shortest.drain(start..start + noun.len());
        }
        self.spell([shortest, short, whole])
    }

    /// Best first: `CL_DEVICE_MAX_SAMPLERS` of `Device` is `max_samplers`.
    pub fn getter(&self, constant: &str, owner: &str) -> Vec<String> {
        let whole = words(constant);
        let noun = self.noun(&owner.to_snake_case());
        self.spell([whole.strip_prefix(noun.as_slice()).unwrap_or(&whole).to_vec(), whole.clone()])
    }

    /// Best first, without the leading words that the type has: `CL_MEM_READ_ONLY` is `read_only`.
    pub fn value(&self, constant: &str, ty: &str) -> Vec<String> {
        let whole = words(constant);
        let mut unused = words(ty);
        let mut repeats = |word: &&String| {
            let position = unused.iter().position(|own| word.len() > 1 && own.starts_with(*word));
            position.map(|position| unused.remove(position)).is_some()
        };
        let repeated = whole.iter().take_while(&mut repeats).count();
        self.spell((0..=repeated).rev().map(|skipped| whole[skipped..].to_vec()))
    }

    /// Puts first the candidates without a vendor that `owner` names already, so that
    /// `CommandBufferKhr` has `finalize`.
    pub fn within(&self, owner: &str, candidates: Vec<String>) -> Vec<String> {
        let vendor = words(&owner.to_snake_case()).pop().filter(|last| self.vendors.contains(last));
        let Some(suffix) = vendor.map(|vendor| format!("_{vendor}")) else { return candidates };
        let short = candidates.iter().filter_map(|name| name.strip_suffix(&suffix));
        short.map(str::to_owned).chain(candidates.iter().cloned()).collect()
    }

    /// Joins each list of words, unless it would say nothing but its vendor.
    fn spell(&self, candidates: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
        let says_something =
            |words: &Vec<String>| words.iter().any(|word| !self.vendors.contains(word));
        candidates.into_iter().filter(says_something).map(|words| words.join("_")).collect()
    }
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

/// The words between underscores, in lower case, without the API's prefix.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<_> =
        name.split('_').filter(|w| !w.is_empty()).map(str::to_lowercase).collect();
    if words.len() > 1 && words[0] == "cl" {
        words.remove(0);
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_drop_what_their_owner_says() {
        let runtime = Runtime::default();
        let names = Names::new(&crate::read::embedded().unwrap(), &runtime);
        assert_eq!(names.method("clGetKernelArgInfo", &names.noun("cl_kernel"))[0], "arg_info");
        assert_eq!(names.getter("CL_DRIVER_VERSION", "Device")[0], "driver_version");
        assert_eq!(names.value("CL_ADDRESS_CLAMP", "cl_addressing_mode")[0], "clamp");
        assert_eq!(
            names.value("CL_COMMAND_COMMAND_BUFFER_KHR", "cl_command_type")[0],
            "command_buffer_khr"
        );
    }

    #[test]
    fn a_vendor_is_named_once() {
        let runtime = Runtime::default();
        let names = Names::new(&crate::read::embedded().unwrap(), &runtime);
        let best = |owner, name: &str| names.within(owner, vec![name.to_owned()]).remove(0);
        assert_eq!(best("CommandBufferKhr", "finalize_khr"), "finalize");
        assert_eq!(best("CommandBufferKhr", "cancel_img"), "cancel_img");
        assert_eq!(best("Context", "terminate_khr"), "terminate_khr");
    }

    #[test]
    fn a_name_that_is_taken_gives_way_to_a_longer_one() {
        let runtime = crate::opencl::runtime().unwrap();
        let mut names = Names::new(&Api::default(), &runtime);
        let candidates = names.getter("CL_DEVICE_TYPE", "Device");
        assert_eq!(names.claim_member("Device", &candidates, &[Affix::None]), "device_type");
        assert_eq!(names.claim_member("Device", &candidates, &[Affix::None]), "cl_device_type");
        assert_eq!(names.claim_type(None, "cl_error"), "ClError");
        assert_eq!(names.claim_type(None, "cl_range"), "ClRange");
    }
}
