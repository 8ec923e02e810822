//! Lists every public item of an output.

mod conditions;
mod implementations;

use std::collections::{HashMap, HashSet};

use conditions::{features, revisions};
use implementations::{derived_impls, implementor};
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Item, ItemImpl, Token};

use super::auto_traits::AutoTraits;
use super::canonical::Speller;
use super::entry::{Entry, Promise};
use super::external::external_name;
use super::gate::Gate;
use super::members::{Site, has_default, is_public};
use super::resolve::{Export, MAX_EXPORTS, Target};
use super::snippet::{Form, Snippet};
use super::surface::Surface;
use super::tree::*;
use crate::diagnostic::{Error, Result};
use crate::diff::change::Subject;

pub fn list(surface: &Surface<'_>) -> Result<Vec<Entry>> {
    let resolver = &surface.resolver;
    let tree = resolver.tree;
    let speller = Speller::new(surface);
    let mut inherent_impls: HashMap<_, Vec<_>> = HashMap::new();
    for block in tree
        .impls
        .iter()
        .filter(|block| block.item.trait_.is_none() && !is_hidden(&block.item.attrs))
    {
        inherent_impls.entry(implementor(surface, block)).or_default().push(block);
    }
    let mut lister = Lister {
        surface,
        speller: &speller,
        auto_traits: AutoTraits::new(resolver),
        inherent_impls,
        entries: Vec::new(),
    };
    surface.exports.iter().for_each(|export| lister.add_export(export));
    tree.impls.iter().for_each(|block| lister.add_trait_impl(block));
    for id in (0..tree.definitions.len()).filter(|&id| surface.is_public(id)) {
        derived_impls(&tree.definitions[id]).iter().for_each(|block| lister.add_trait_impl(block));
    }
    if speller.is_exhausted() || surface.exports.len() > MAX_EXPORTS {
        return Err(Error::new(
            "the output's aliases, constants or modules refer to each other past the limit",
        ));
    }
    let mut entries = lister.entries;
    mark_experimental_fields(&mut entries);
    entries.extend(features(tree));
    entries.extend(revisions(tree));
    Ok(entries)
}

struct Lister<'a> {
    surface: &'a Surface<'a>,
    speller: &'a Speller<'a>,
    auto_traits: AutoTraits<'a>,
    inherent_impls: HashMap<Option<DefinitionId>, Vec<&'a Placed<ItemImpl>>>,
    entries: Vec<Entry>,
}

impl<'a> Lister<'a> {
    fn site(&self, path: &str, gate: Gate, module: ModuleId) -> Site<'a> {
        Site { path: path.to_owned(), owner: None, gate, scope: self.speller.scope(module) }
    }

    fn add_export(&mut self, export: &Export) {
        let Export { path, target, gate } = export;
        let name = path.rsplit("::").next().unwrap_or(path);
        match target {
            Target::Module(_) => {
                let declaration = Snippet::text(format!("pub mod {name}"));
                self.entries.push(Entry::new(Subject::Module, path, declaration, gate.clone()));
            }
            Target::External(segments) => {
                let declaration = Snippet::text(format!("pub use {}", segments.join("::")));
                let mut entry = Entry::new(Subject::Reexport, path, declaration, gate.clone());
                entry.add_aspect("what it names", Snippet::text(external_name(segments)));
                self.entries.push(entry);
            }
            Target::Definition(id) => {
                let own = &self.surface.resolver.tree.definitions[*id];
                let gate = gate.and(&own.gate);
                match self.surface.resolver.nominal(*id) {
                    Some(nominal) => self.add_type(nominal, &own.item, path, gate),
                    None => self
                        .entries
                        .extend(plain_item(&own.item, self.site(path, gate, own.module))),
                }
            }
        }
    }

    /// Adds a struct, enum, union or trait with its members. `named` is it, or an alias of it.
    fn add_type(&mut self, id: DefinitionId, named: &Item, path: &str, gate: Gate) {
        let Placed { item, module, .. } = &self.surface.resolver.tree.definitions[id];
        let (Some(Head { attributes, generics: Some(generics), .. }), Some(named_head)) =
            (head(item), head(named))
        else {
            return;
        };
        let mut site = self.site(path, gate.clone(), *module);
        let subject = if matches!(item, Item::Trait(_)) { Subject::Trait } else { Subject::Type };
        let mut entry = site.entry(subject, named_head.attributes, type_declaration(named));
        site.scope.declare(generics, &quote!(#generics #generics));
        site.add_generics(&mut entry, generics);
        let other_paths = self.surface.paths(id).iter().filter(|other| *other != path);
        entry.promises.extend(other_paths.cloned().map(Promise::SameTypeAs));
        entry.promises.extend(
            listed_in::<syn::Meta>(attributes, "repr")
                .map(|layout| Promise::Layout(quote!(#layout).to_string().replace(' ', ""))),
        );
        let is_open = has_attribute(attributes, "non_exhaustive");
        let (kind, members) = match item {
            Item::Struct(own) => {
                let is_whole = own.fields.iter().all(|field| is_public(&field.vis, &field.attrs));
                entry.promise_if(is_whole && !is_open, Promise::Exhaustive);
                if entry.promises.contains(&Promise::Layout("C".to_owned())) {
                    let public =
                        own.fields.iter().filter(|field| is_public(&field.vis, &field.attrs));
                    entry
                        .order
                        .extend(public.filter_map(|field| Some(field.ident.as_ref()?.to_string())));
                }
                ("struct", site.fields(&own.fields))
            }
            Item::Union(own) => ("union", site.fields(&own.fields.named)),
            Item::Enum(own) => {
                entry.promise_if(!is_open, Promise::Exhaustive);
                let shown = own.variants.iter().filter(|variant| !is_hidden(&variant.attrs));
                ("enum", shown.map(|variant| site.variant(variant)).collect())
            }
            Item::Trait(own) => {
                self.describe_trait(own, &mut site, &mut entry);
                ("trait", own.items.iter().filter_map(|item| site.trait_member(item)).collect())
            }
            _ => return,
        };
        entry.add_aspect("its kind", Snippet::text(kind));
        if subject == Subject::Type {
            entry.promises.extend(self.auto_traits.of(id).map(Promise::AutoTrait));
        }
        self.entries.push(entry);
        self.entries.extend(members);
        for block in self.inherent_impls.get(&Some(id)).into_iter().flatten() {
            let site = self.site(path, gate.and(&block.gate), block.module);
            self.entries.extend(
                block.item.items.iter().filter_map(|item| site.inherent_member(&block.item, item)),
            );
        }
    }

    fn describe_trait(&self, item: &syn::ItemTrait, site: &mut Site<'_>, entry: &mut Entry) {
        let mut is_sealed =
            item.items.iter().any(|own| !has_default(own) && site.trait_member(own).is_none());
        let mut supertraits = Vec::new();
        for bound in &item.supertraits {
            let syn::TypeParamBound::Trait(bound) = bound else { continue };
            let mut scope = site.scope.clone();
            let name = Snippet::new(Form::Type, scope.path_tokens(&bound.path));
            match scope.mentioned.iter().all(|&id| self.surface.is_public(id)) {
                true => supertraits.push(name.to_string()),
                false => is_sealed = true,
            }
        }
        supertraits.sort();
        entry.add_aspect(
            "its list of supertraits",
            Snippet::text(format!("({})", supertraits.join(" + "))),
        );
        entry.promise_if(!is_sealed, Promise::Implementable);
        entry.promise_if(item.unsafety.is_none(), Promise::Safe);
    }
}

/// The entry of a function, a constant, a static, or an alias that is more than another name.
fn plain_item(item: &Item, mut site: Site<'_>) -> Option<Entry> {
    Some(match item {
        Item::Fn(own) => site.function(&own.attrs, &own.sig),
        Item::Const(own) => site.constant(&own.attrs, &own.ident, &own.ty, &own.expr),
        Item::Static(syn::ItemStatic { attrs, mutability, ident, ty, .. }) => {
            let is_mutable = matches!(mutability, syn::StaticMutability::Mut(_));
            let keywords = if is_mutable { "pub static mut" } else { "pub static" };
            let declaration = format!("{keywords} {ident}: {}", Snippet::new(Form::Type, ty));
            let mut entry = site.entry(Subject::Variable, attrs, Snippet::text(declaration));
            entry.add_aspect("its type", site.scope.ty(ty));
            entry.promise_if(is_mutable, Promise::Mutable);
            entry
        }
        Item::Type(alias) => {
            let mut entry = site.entry(Subject::Type, &alias.attrs, type_declaration(item));
            let generics = &alias.generics;
            site.scope.declare(generics, &quote!(#generics #generics));
            site.add_generics(&mut entry, generics);
            entry.add_aspect("its kind", Snippet::text("alias"));
            entry.add_aspect("its meaning", site.scope.ty(&alias.ty));
            entry
        }
        _ => return None,
    })
}

fn type_declaration(item: &Item) -> Snippet {
    let Some(Head { name, generics, .. }) = head(item) else { return Snippet::text("") };
    let header = match item {
        Item::Type(syn::ItemType { ty, .. }) => {
            return Snippet::new(Form::Item, quote!(pub type #name #generics = #ty));
        }
        Item::Trait(syn::ItemTrait { unsafety, colon_token, supertraits, .. }) => {
            quote!(pub #unsafety trait #name #generics #colon_token #supertraits)
        }
        Item::Enum(_) => quote!(pub enum #name #generics),
        Item::Union(_) => quote!(pub union #name #generics),
        _ => quote!(pub struct #name #generics),
    };
    Snippet::new(Form::Header, header)
}

/// The elements of each attribute `name(a, b)`.
fn listed_in<T: syn::parse::Parse>(
    attributes: &[Attribute],
    name: &str,
) -> impl Iterator<Item = T> {
    let named = attributes.iter().filter(move |attribute| attribute.path().is_ident(name));
    named
        .flat_map(|own| own.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated))
        .flatten()
}

/// In a single file, the table's fields for all extensions stand together. Each has a method of
/// its name, which stands with its extension.
fn mark_experimental_fields(entries: &mut [Entry]) {
    let methods = entries
        .iter()
        .filter(|own| own.subject == Subject::Method && own.gate.is_in_experimental_section);
    let names: HashSet<_> = methods.map(|own| own.name.to_string()).collect();
    for field in entries.iter_mut().filter(|own| own.subject == Subject::Field) {
        field.gate.is_in_experimental_section |= names.contains(&field.name.to_string());
    }
}
