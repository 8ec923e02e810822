//! The Rust types that stand for a library's objects, and for its structs that hold pointers.

use indexmap::IndexMap;
use proc_macro2::Ident;

use super::names::TypeNames;
use crate::contract::Threads;
use crate::contract::object_types::{ObjectType, usual_name};
use crate::diagnostic::Result;
use crate::ir::{Api, Reference, Type};
use crate::library::Structs;
use crate::rust::placement::Storage;
use crate::rust::records::RecordPlan;
use crate::styles::Input;

#[derive(Clone)]
pub struct Wrapper {
    pub name: Ident,
    /// The name of the C type itself, whichever typedef the functions use.
    pub identity: String,
    /// It holds borrows that C keeps.
    pub has_lifetime: bool,
}

#[derive(Clone)]
pub struct Object<'a> {
    pub wrapper: Wrapper,
    pub ty: &'a ObjectType<'a>,
}

impl Object<'_> {
    /// Whether C changes it through `&`.
    pub fn is_shared(&self) -> bool {
        self.ty.rule.is_some_and(|rule| rule.shared)
    }

    /// Whether a result that borrows from it needs `&mut`.
    ///
    /// Any call through `&` may change a shared object. A `sync` one would lend to several threads.
    pub fn lends_mutably(&self, reaches_unsync: bool) -> bool {
        self.is_shared() || (reaches_unsync && self.ty.threads() == Threads::Sync)
    }

    pub fn crosses_threads(&self) -> bool {
        self.ty.threads() != Threads::Local
    }
}

/// Both maps are by identity.
pub struct Wrappers<'a> {
    pub objects: IndexMap<&'a str, Object<'a>>,
    /// Each has the layout of its struct, and hides the pointers behind getters.
    pub views: IndexMap<String, Wrapper>,
}

impl<'a> Wrappers<'a> {
    pub fn new(input: &Input<'a>, structs: &Structs<'_>) -> Result<Self> {
        let api = &input.annotated.api;
        let rules = &input.contracts.rules;
        let tailoring = &input.annotated.facts.tailoring;
        let is_ours = |name: &str| {
            input.selection.contains(Reference::Type(name))
                && !tailoring.externs.contains_key(name)
                && !tailoring.unneeded.contains(name)
        };
        let mut names = TypeNames::new(api, rules)?;
        let mut objects = IndexMap::new();
        for ty in rules.object_types.iter().filter(|ty| is_ours(ty.identity)) {
            let name = names.claim(ty.name, ty.identity);
            let wrapper = Wrapper { name, identity: ty.identity.to_owned(), has_lifetime: false };
            objects.insert(ty.identity, Object { wrapper, ty });
        }
        let mut views = IndexMap::new();
        for (identity, entry) in &structs.0 {
            let is_object = rules.object_types.get(identity).is_some();
            if is_ours(identity) && !is_object && has_plain_layout(api, identity) {
                let name = names.claim(usual_name(api, identity), identity);
                let has_lifetime = entry.rule.made_by_caller;
                let wrapper = Wrapper { name, identity: identity.clone(), has_lifetime };
                views.insert(identity.clone(), wrapper);
            }
        }
        Ok(Self { objects, views })
    }

    pub(super) fn give_lifetime(&mut self, identity: &str) {
        self.objects[identity].wrapper.has_lifetime = true;
    }
}

/// Whether each field is aligned, so that a getter can read it and refer to it.
pub(super) fn has_plain_layout(api: &Api, name: &str) -> bool {
    let ty = Type::named(name);
    api.record(&ty).is_some_and(|record| {
        let plan = RecordPlan::new(api, name.to_owned(), record);
        plan.placement.pack.is_none() && !plan.any_field(&|own| own.storage == Storage::Unaligned)
    })
}
