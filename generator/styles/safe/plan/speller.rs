//! Proposes Rust names for a C name. The proposals depend on no other item of the API.

use std::collections::HashSet;

use heck::ToSnakeCase;

pub struct Speller<'a> {
    /// The word that C names start with.
    pub prefix: &'a str,
    /// Such as `khr`: the words that end the names of extensions' items.
    pub vendors: &'a HashSet<&'a str>,
    /// One more such word, from the name of the item's own extension.
    pub own_vendor: Option<String>,
}

impl Speller<'_> {
    fn is_vendor(&self, word: &str) -> bool {
        self.vendors.contains(word) || self.own_vendor.as_deref() == Some(word)
    }

    /// The words between underscores, in lower case, without the API's prefix.
    pub fn words(&self, name: &str) -> Vec<String> {
        let mut words: Vec<_> =
            name.split('_').filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
        if words.len() > 1 && words[0] == self.prefix {
            words.remove(0);
        }
        words
    }

    /// The words of a type's name that name the thing: `command queue` for `cl_command_queue`.
    pub fn noun(&self, c_name: &str) -> Vec<String> {
        let mut words = self.words(c_name);
        words.retain(|word| word != "id" && !self.is_vendor(word));
        words
    }

    /// Best first: `clGetKernelArgInfo` of a kernel is `arg_info`.
    pub fn method(&self, command: &str, noun: &[String]) -> Vec<String> {
        let whole = self.words(&command.replace("IDs", "Ids").to_snake_case());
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
        let whole = self.words(constant);
        let noun = self.noun(&owner.to_snake_case());
        self.spell([whole.strip_prefix(noun.as_slice()).unwrap_or(&whole).to_vec(), whole.clone()])
    }

    /// Best first, without the leading words that the type has: `CL_MEM_READ_ONLY` is `read_only`.
    pub fn value(&self, constant: &str, ty: &str) -> Vec<String> {
        let whole = self.words(constant);
        let mut unused = self.words(ty);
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
        let vendor = self.words(&owner.to_snake_case()).pop().filter(|last| self.is_vendor(last));
        let Some(suffix) = vendor.map(|vendor| format!("_{vendor}")) else { return candidates };
        let short = candidates.iter().filter_map(|name| name.strip_suffix(&suffix));
        short.map(str::to_owned).chain(candidates.iter().cloned()).collect()
    }

    /// Joins each list of words, unless it would say nothing but its vendor.
    fn spell(&self, candidates: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
        let says_something = |words: &Vec<String>| words.iter().any(|word| !self.is_vendor(word));
        candidates.into_iter().filter(says_something).map(|words| words.join("_")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_drop_what_their_owner_says() {
        let speller = Speller { prefix: "cl", vendors: &HashSet::from(["khr"]), own_vendor: None };
        assert_eq!(speller.method("clGetKernelArgInfo", &speller.noun("cl_kernel"))[0], "arg_info");
        assert_eq!(speller.getter("CL_DRIVER_VERSION", "Device")[0], "driver_version");
        assert_eq!(speller.value("CL_ADDRESS_CLAMP", "cl_addressing_mode")[0], "clamp");
        assert_eq!(
            speller.value("CL_COMMAND_COMMAND_BUFFER_KHR", "cl_command_type")[0],
            "command_buffer_khr"
        );
    }

    #[test]
    fn a_vendor_is_named_once() {
        let speller =
            Speller { prefix: "cl", vendors: &HashSet::from(["khr", "img"]), own_vendor: None };
        let best = |owner, name: &str| speller.within(owner, vec![name.to_owned()]).remove(0);
        assert_eq!(best("CommandBufferKhr", "finalize_khr"), "finalize");
        assert_eq!(best("CommandBufferKhr", "cancel_img"), "cancel_img");
        assert_eq!(best("Context", "terminate_khr"), "terminate_khr");
    }
}
