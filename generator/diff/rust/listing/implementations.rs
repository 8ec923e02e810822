//! The entries for implementations of traits, whether derived or written out.

use quote::quote;
use syn::{ImplItem, Item, ItemImpl, Type};

use super::{Lister, listed_in};
use crate::diff::change::Subject;
use crate::diff::rust::entry::Entry;
use crate::diff::rust::resolve::{Namespace, Target};
use crate::diff::rust::snippet::{Form, Snippet};
use crate::diff::rust::surface::Surface;
use crate::diff::rust::tree::{DefinitionId, Head, Placed, head, is_hidden};

impl Lister<'_> {
    pub(super) fn add_trait_impl(&mut self, block: &Placed<ItemImpl>) {
        let ItemImpl { attrs, generics, trait_: Some((trait_path, _)), self_ty, items, .. } =
            &block.item
        else {
            return;
        };
        let mut scope = self.speller.scope(block.module);
        scope.declare(generics, &quote!(#trait_path #self_ty));
        scope.declare_self(self_ty);
        let implemented = scope.path_tokens(trait_path);
        // Nobody calls `Drop`, and the auto traits are facts of the type's own entry.
        let is_unseen = ["Drop", "Send", "Sync", "UnwindSafe", "RefUnwindSafe"]
            .contains(&&*implemented.to_string());
        if is_unseen
            || is_hidden(attrs)
            || !scope.mentioned.iter().all(|&id| self.surface.is_public(id))
        {
            return;
        }
        let owner = implementor(self.surface, block).or(scope.mentioned.first().copied());
        let ty = scope.type_tokens(self_ty);
        let where_clause = &generics.where_clause;
        let declaration = Snippet::new(
            Form::Header,
            quote!(impl #generics #trait_path for #self_ty #where_clause),
        );
        let mut entry = Entry {
            name: Snippet::new(Form::Header, quote!(impl #implemented for #ty)),
            owner: owner.map(|id| self.surface.name(id)),
            bounds: scope.bounds(generics),
            ..Entry::new(Subject::Implementation, "", declaration, block.gate.clone())
        };
        for item in items {
            if let ImplItem::Type(own) = item
                && self.is_public_member(block, &own.ident)
            {
                entry.add_aspect(format!("its type {}", own.ident), scope.ty(&own.ty));
            }
        }
        self.entries.push(entry);
    }

    /// Whether users see the associated type `name` of the trait that `block` implements.
    fn is_public_member(&self, block: &Placed<ItemImpl>, name: &syn::Ident) -> bool {
        let resolver = &self.surface.resolver;
        let path = block.item.trait_.as_ref().map(|(path, _)| path);
        let target = path.and_then(|path| resolver.path(block.module, path, Namespace::Types));
        let Some((Target::Definition(id), _)) = target else { return true };
        let Item::Trait(own) = resolver.tree.item(id) else { return true };
        own.items.iter().any(|item| matches!(item, syn::TraitItem::Type(own) if own.ident == *name && !is_hidden(&own.attrs)))
    }
}

/// The output's own type that an `impl` is for, or for a reference to.
pub fn implementor(surface: &Surface<'_>, block: &Placed<ItemImpl>) -> Option<DefinitionId> {
    let ty = match &*block.item.self_ty {
        Type::Reference(reference) => &reference.elem,
        ty => ty,
    };
    surface.resolver.behind_aliases(surface.resolver.definition(block.module, ty)?, |_| true)
}

/// The headers of the `impl`s that a type derives, so that one written by hand compares equal.
pub fn derived_impls(definition: &Placed<Item>) -> Vec<Placed<ItemImpl>> {
    let Some(Head { attributes, name, generics: Some(generics), .. }) = head(&definition.item)
    else {
        return Vec::new();
    };
    let (parameters, arguments, _) = generics.split_for_impl();
    let derive = |path: syn::Path| {
        let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let types = generics.type_params().map(|parameter| &parameter.ident);
        let header = quote!(impl #parameters #path for #name #arguments where #(#predicates,)* #(#types: #path,)* {});
        Some(Placed {
            item: syn::parse2(header).ok()?,
            module: definition.module,
            gate: definition.gate.clone(),
        })
    };
    listed_in(attributes, "derive").filter_map(derive).collect()
}
