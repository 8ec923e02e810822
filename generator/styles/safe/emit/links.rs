//! Finds what the safe module has for a C name, so that its docs speak of Rust's names.

use super::Emitter;
use crate::ir::{Item, Reference};
use crate::rust::render::{Link, Target};
use crate::styles::safe::plan::Verdict;

impl Emitter<'_, '_> {
    /// A link that shows the Rust name in place of the C one.
    pub fn link(&self, c_name: &str) -> Option<Link> {
        match self.path(c_name) {
            Some(label) => Some(Link { label, target: Target::Label }),
            None => self.reference_link(c_name),
        }
    }

    /// A link that keeps the C name, as a quotation must.
    pub fn quoting_link(&self, c_name: &str) -> Option<Link> {
        match self.path(c_name) {
            Some(path) => Some(Link { label: c_name.to_owned(), target: Target::Address(path) }),
            None => self.reference_link(c_name),
        }
    }

    fn reference_link(&self, c_name: &str) -> Option<Link> {
        let target = Target::Address(self.context.facts.reference_page(c_name)?);
        Some(Link { label: c_name.to_owned(), target })
    }

    /// The path of the item's Rust form, if that is there whichever features are on.
    pub fn path(&self, c_name: &str) -> Option<String> {
        let item = self.context.api.item(c_name)?;
        if !self.context.selection.contains(item.reference())
            || self.context.feature(item).is_some()
        {
            return None;
        }
        let own = match item {
            Item::Command(_) => self.method_path(c_name),
            Item::Constant(_) => self.getter_path(c_name).or_else(|| self.member_path(c_name)),
            Item::Type(_) => self.type_path(c_name),
            Item::Macro(_) | Item::Variable(_) => None,
        };
        own.or_else(|| self.context.is_in_sys(item).then(|| format!("sys::{c_name}")))
    }

    fn method_path(&self, command: &str) -> Option<String> {
        match self.plan.verdict(command)? {
            Verdict::Runtime(path) => {
                self.plan.inputs.runtime.documents(path).then(|| path.clone())
            }
            _ => self.plan.shims_of(command).min_by_key(|shim| !shim.is_safe)?.paths().next(),
        }
    }

    fn getter_path(&self, query: &str) -> Option<String> {
        let getter = self.plan.getters.get(query)?;
        let owner = self.plan.shims[getter.command].shape.receiver.name();
        Some(format!("{owner}::{}", getter.name))
    }

    /// The path of a flag, of an enumeration's value, or of a property's setter.
    fn member_path(&self, constant: &str) -> Option<String> {
        let types = &self.plan.types;
        let is_stable = |ty| {
            self.plan.inputs.has_type(ty) && !self.plan.inputs.is_experimental(Reference::Type(ty))
        };
        let member = |(position, name): &(usize, String)| {
            let set = &types.sets[*position];
            is_stable(set.raw).then(|| format!("{}::{name}", set.name))
        };
        types.memberships.get(constant).into_iter().flatten().find_map(member).or_else(|| {
            types.lists.values().filter(|list| is_stable(list.word)).find_map(|list| {
                let key = list.keys.iter().find(|key| key.constant.name == constant)?;
                Some(format!("{}::{}", list.name, key.method))
            })
        })
    }

    fn type_path(&self, c_name: &str) -> Option<String> {
        let types = &self.plan.types;
        let object = types.objects.get(c_name).map(|object| object.class.name());
        let list = types.lists.get(c_name).map(|list| list.name.as_str());
        let set = types.sets.get(c_name).map(|set| set.name.as_str());
        object.or(list).or(set).map(str::to_owned)
    }
}
