//! An output's modules and items, with its files joined and its macros expanded.

use indexmap::IndexMap;
use syn::{Attribute, Item, ItemImpl};

use super::experimental::Revisions;
use super::gate::Gate;
use super::output::Features;

/// A place in [`Tree::modules`].
pub type ModuleId = usize;
/// A place in [`Tree::definitions`].
pub type DefinitionId = usize;

pub const ROOT: ModuleId = 0;

#[derive(Default)]
pub struct Tree {
    pub modules: Vec<Module>,
    pub definitions: Vec<Placed<Item>>,
    pub impls: Vec<Placed<ItemImpl>>,
    /// `None` without a manifest.
    pub features: Option<Features>,
    pub revisions: Revisions,
    /// A hash of all code and docs. Comments and layout do not count.
    pub fingerprint: u64,
}

pub struct Placed<T> {
    pub item: T,
    pub module: ModuleId,
    pub gate: Gate,
}

#[derive(Default)]
pub struct Module {
    pub parent: Option<ModuleId>,
    /// A name may be both a type and a value, or be defined under several gates.
    pub names: IndexMap<String, Vec<Binding>>,
    /// Each `use path::*`.
    pub globs: Vec<Binding>,
}

pub struct Binding {
    pub to: Bound,
    pub visibility: Visibility,
    pub gate: Gate,
}

pub enum Bound {
    Module(ModuleId),
    Definition(DefinitionId),
    /// The segments of a path. The first is empty if the path starts with `::`.
    Import(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Public,
    /// `pub`, and yet no part of the API: `#[doc(hidden)]`.
    Hidden,
    Within(ModuleId),
}

impl Tree {
    pub fn is_visible(&self, visibility: Visibility, from: ModuleId) -> bool {
        let Visibility::Within(scope) = visibility else { return true };
        std::iter::successors(Some(from), |&module| self.modules[module].parent)
            .any(|own| own == scope)
    }

    pub fn item(&self, id: DefinitionId) -> &Item {
        &self.definitions[id].item
    }
}

pub fn is_hidden(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.filter(|list| list.path.is_ident("doc")).any(|list| list.tokens.to_string() == "hidden")
}

pub fn has_attribute(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

/// What every named item has.
pub struct Head<'a> {
    pub attributes: &'a [Attribute],
    pub visibility: &'a syn::Visibility,
    pub name: &'a syn::Ident,
    pub generics: Option<&'a syn::Generics>,
}

pub fn head(item: &Item) -> Option<Head<'_>> {
    let (attributes, visibility, name, generics) = match item {
        Item::Const(own) => (&own.attrs, &own.vis, &own.ident, None),
        Item::Static(own) => (&own.attrs, &own.vis, &own.ident, None),
        Item::Fn(own) => (&own.attrs, &own.vis, &own.sig.ident, Some(&own.sig.generics)),
        Item::Enum(own) => (&own.attrs, &own.vis, &own.ident, Some(&own.generics)),
        Item::Struct(own) => (&own.attrs, &own.vis, &own.ident, Some(&own.generics)),
        Item::Union(own) => (&own.attrs, &own.vis, &own.ident, Some(&own.generics)),
        Item::Trait(own) => (&own.attrs, &own.vis, &own.ident, Some(&own.generics)),
        Item::Type(own) => (&own.attrs, &own.vis, &own.ident, Some(&own.generics)),
        _ => return None,
    };
    Some(Head { attributes, visibility, name, generics })
}
