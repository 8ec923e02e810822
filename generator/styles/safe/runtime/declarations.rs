//! The Rust names that a template takes, and that generated code must therefore avoid.

use std::collections::{HashMap, HashSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::{ImplItem, Item, Type, UseTree};

#[derive(Default)]
pub struct Declarations {
    pub types: HashSet<String>,
    /// Its imports and its free functions.
    pub in_scope: HashSet<String>,
    pub has_macros: bool,
    /// The methods and constants of each type.
    members: HashMap<String, HashSet<String>>,
    /// The methods in its macros, which any type may get.
    common_members: HashSet<String>,
}

impl Declarations {
    pub fn of(file: &syn::File) -> Self {
        let mut declarations = Self::default();
        file.items.iter().for_each(|item| declarations.add(item));
        declarations
    }

    pub fn has_member(&self, owner: &str, name: &str) -> bool {
        self.common_members.contains(name)
            || self.members.get(owner).is_some_and(|members| members.contains(name))
    }

    fn add(&mut self, item: &Item) {
        match item {
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Union(syn::ItemUnion { ident, .. })
            | Item::Type(syn::ItemType { ident, .. }) => {
                self.types.insert(ident.to_string());
            }
            Item::Trait(definition) => {
                self.types.insert(definition.ident.to_string());
            }
            Item::Fn(function) => {
                self.in_scope.insert(function.sig.ident.to_string());
            }
            Item::Use(import) => self.add_import(&import.tree),
            Item::Impl(block) => self.add_members(block),
            Item::Macro(definition) if definition.ident.is_some() => {
                self.has_macros = true;
                self.add_macro_methods(definition.mac.tokens.clone());
            }
            _ => {}
        }
    }

    fn add_import(&mut self, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.add_import(&path.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_import(tree)),
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { rename: ident, .. }) => {
                self.in_scope.insert(ident.to_string());
            }
            UseTree::Glob(_) => {}
        }
    }

    fn add_members(&mut self, block: &syn::ItemImpl) {
        let Type::Path(owner) = &*block.self_ty else { return };
        let Some(owner) = owner.path.segments.last() else { return };
        let names = block.items.iter().filter_map(|item| match item {
            ImplItem::Fn(method) => Some(method.sig.ident.to_string()),
            ImplItem::Const(constant) => Some(constant.ident.to_string()),
            _ => None,
        });
        self.members.entry(owner.ident.to_string()).or_default().extend(names);
    }

    /// The body of a macro is no syntax tree yet, so this takes each name that follows `fn`.
    fn add_macro_methods(&mut self, tokens: TokenStream) {
        let mut follows_fn = false;
        for token in tokens {
            match &token {
                TokenTree::Group(group) => self.add_macro_methods(group.stream()),
                TokenTree::Ident(name) if follows_fn => {
                    self.common_members.insert(name.to_string());
                }
                _ => {}
            }
            follows_fn = matches!(token, TokenTree::Ident(word) if word == "fn");
        }
    }
}
