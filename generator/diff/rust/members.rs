//! The entries for functions and constants, and for what types and traits hold.

use proc_macro2::TokenTree;
use quote::{ToTokens, quote};
use syn::{Attribute, FnArg, GenericParam, Generics, ImplItem, Safety, TraitItem};

use super::canonical::Scope;
use super::entry::{Entry, Promise};
use super::gate::Gate;
use super::outline::leaves;
use super::snippet::{Form, Snippet};
use super::tree::{has_attribute, is_hidden};
use crate::diff::change::Subject;

/// Where an entry is being made.
#[derive(Clone)]
pub struct Site<'a> {
    pub path: String,
    pub owner: Option<String>,
    pub gate: Gate,
    pub scope: Scope<'a>,
}

impl Site<'_> {
    /// The site of the member `name`.
    pub fn member(&self, name: impl std::fmt::Display) -> Self {
        Self {
            path: format!("{}::{name}", self.path),
            owner: Some(self.path.clone()),
            ..self.clone()
        }
    }

    pub fn entry(&self, subject: Subject, attributes: &[Attribute], declaration: Snippet) -> Entry {
        Entry {
            owner: self.owner.clone(),
            is_deprecated: has_attribute(attributes, "deprecated"),
            ..Entry::new(subject, &self.path, declaration, self.gate.within(attributes))
        }
    }

    pub fn function(mut self, attributes: &[Attribute], signature: &syn::Signature) -> Entry {
        let subject = if self.owner.is_some() { Subject::Method } else { Subject::Function };
        let mut entry =
            self.entry(subject, attributes, Snippet::new(Form::Header, quote!(pub #signature)));
        let syn::Signature { generics, inputs, output, abi, .. } = signature;
        self.scope.declare(generics, &quote!(#inputs #output));
        self.add_generics(&mut entry, generics);
        entry.promise_if(!matches!(signature.safety, Safety::Unsafe(_)), Promise::Safe);
        entry.promise_if(signature.constness.is_some(), Promise::Const);
        let asyncness = &signature.asyncness;
        entry.add_aspect("its kind", Snippet::text(quote!(#asyncness #abi fn).to_string()));

        for input in inputs {
            let (name, ty) = match input {
                FnArg::Typed(typed) => (pattern_name(&typed.pat), self.scope.ty(&typed.ty)),
                FnArg::Receiver(receiver) => ("self".to_owned(), self.receiver(receiver)),
            };
            entry.order.push(name);
            entry.parameters.push(ty);
        }
        entry.parameters.extend(signature.variadic.as_ref().map(|_| Snippet::text("...")));
        let is_impl = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "impl");
        entry.generality += leaves(inputs.to_token_stream()).filter(is_impl).count();
        let result = match output {
            syn::ReturnType::Type(_, ty) => self.scope.ty(ty),
            syn::ReturnType::Default => Snippet::new(Form::Type, quote!(())),
        };
        entry.add_aspect("its result", result);
        entry
    }

    fn receiver(&mut self, receiver: &syn::Receiver) -> Snippet {
        match &receiver.kind {
            syn::ReceiverKind::Reference(_, _, None) => Snippet::text("&self"),
            syn::ReceiverKind::Reference(_, _, Some(_)) => Snippet::text("&mut self"),
            syn::ReceiverKind::Typed(_, ty) => self.scope.ty(ty),
            _ => Snippet::text("self"),
        }
    }

    /// The parameters must have been declared. Callers who name them depend on their number.
    pub fn add_generics(&mut self, entry: &mut Entry, generics: &Generics) {
        let mut required = Vec::new();
        let parameters =
            generics.params.iter().filter(|own| !matches!(own, GenericParam::Lifetime(_)));
        for (index, parameter) in parameters.enumerate() {
            entry.generality += 1;
            match (self.scope.default_of(parameter), parameter) {
                (Some(default), _) => {
                    entry
                        .promises
                        .insert(Promise::Default(index + 1, Snippet::new(Form::Type, default)));
                }
                (None, GenericParam::Const(own)) => {
                    required.push(format!("const {}", self.scope.ty(&own.ty)))
                }
                (None, _) => required.push("type".to_owned()),
            }
        }
        if matches!(entry.subject, Subject::Type | Subject::Trait) {
            required.splice(0..0, generics.lifetimes().map(|_| "lifetime".to_owned()));
        }
        entry.add_aspect(GENERIC_PARAMETERS, Snippet::text(format!("<{}>", required.join(", "))));
        entry.bounds.extend(self.scope.bounds(generics));
    }

    pub fn constant(
        mut self,
        attributes: &[Attribute],
        name: &syn::Ident,
        ty: &syn::Type,
        value: &syn::Expr,
    ) -> Entry {
        let declaration = Snippet::new(Form::Item, quote!(pub const #name: #ty = #value));
        let mut entry = self.entry(Subject::Constant, attributes, declaration);
        entry.add_aspect("its type", self.scope.ty(ty));
        let value = match self.is_opaque(ty, value) {
            true => Snippet::text("what its type builds"),
            false => self.scope.value(value),
        };
        entry.add_aspect("its value", value);
        entry
    }

    /// Whether a function of another crate's type builds the value, so that we cannot tell what
    /// users see of it. The source of a program is such a constant, and changes with any kernel.
    fn is_opaque(&self, ty: &syn::Type, value: &syn::Expr) -> bool {
        let (syn::Type::Path(ty), syn::Expr::Call(call)) = (ty, value) else { return false };
        let syn::Expr::Path(function) = &*call.func else { return false };
        let names =
            |path: &syn::Path| Vec::from_iter(path.segments.iter().map(|own| own.ident.clone()));
        let owner = names(&ty.path);
        let function = names(&function.path);
        let mut scope = self.scope.clone();
        scope.mentioned.clear();
        scope.path_tokens(&ty.path);
        // A type with a bare name is a primitive, as in `f32::from_bits`.
        owner.len() > 1 && scope.mentioned.is_empty() && function[..function.len() - 1] == owner[..]
    }

    /// The entries of the public ones among `fields`.
    pub fn fields<'f>(&self, fields: impl IntoIterator<Item = &'f syn::Field>) -> Vec<Entry> {
        let public =
            fields.into_iter().enumerate().filter(|(_, field)| is_public(&field.vis, &field.attrs));
        let entry = |(index, field): (usize, &syn::Field)| {
            let syn::Field { ident, ty, attrs, .. } = field;
            let (mut site, declaration) = match ident {
                Some(name) => {
                    (self.member(name), Snippet::new(Form::Field, quote!(pub #name: #ty)))
                }
                None => (self.member(index), Snippet::new(Form::Type, ty)),
            };
            let mut entry = site.entry(Subject::Field, attrs, declaration);
            entry.add_aspect("its type", site.scope.ty(ty));
            Entry { is_required: true, ..entry }
        };
        public.map(entry).collect()
    }

    pub fn variant(&self, variant: &syn::Variant) -> Entry {
        let syn::Variant { ident, fields, discriminant, attrs } = variant;
        let mut site = self.member(ident);
        let mut entry = site.entry(
            Subject::Variant,
            attrs,
            Snippet::new(Form::Variant, quote!(#ident #fields)),
        );
        for (index, field) in fields.iter().enumerate() {
            let name = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
            entry.add_aspect(format!("its field {name}"), site.scope.ty(&field.ty));
        }
        if let Some((_, value)) = discriminant {
            entry.add_aspect("its value", site.scope.value(value));
        }
        entry.promise_if(!has_attribute(attrs, "non_exhaustive"), Promise::Exhaustive);
        Entry { is_required: true, ..entry }
    }

    pub fn trait_member(&self, item: &TraitItem) -> Option<Entry> {
        let mut entry = match item {
            TraitItem::Fn(own) if !is_hidden(&own.attrs) => {
                self.member(&own.sig.ident).function(&own.attrs, &own.sig)
            }
            TraitItem::Const(syn::TraitItemConst { attrs, ident, ty, .. }) if !is_hidden(attrs) => {
                let mut site = self.member(ident);
                let mut entry =
                    site.entry(Subject::Constant, attrs, Snippet::text(format!("const {ident}")));
                entry.add_aspect("its type", site.scope.ty(ty));
                entry
            }
            TraitItem::Type(syn::TraitItemType { attrs, ident, bounds, .. })
                if !is_hidden(attrs) =>
            {
                let mut site = self.member(ident);
                let mut entry =
                    site.entry(Subject::Type, attrs, Snippet::text(format!("type {ident}")));
                let bounds = syn::parse2(quote!(impl #bounds)).ok();
                bounds
                    .into_iter()
                    .for_each(|bounds| entry.add_aspect("its bound", site.scope.ty(&bounds)));
                entry
            }
            _ => return None,
        };
        if let TraitItem::Fn(own) = item {
            entry.declaration = Snippet::new(Form::Header, &own.sig);
        }
        entry.is_required = !has_default(item);
        entry.promise_if(has_default(item), Promise::Provided);
        Some(entry)
    }

    /// A public member of an `impl` that is of no trait.
    pub fn inherent_member(&self, block: &syn::ItemImpl, item: &ImplItem) -> Option<Entry> {
        let (name, uses) = match item {
            ImplItem::Fn(own) if is_public(&own.vis, &own.attrs) => {
                (&own.sig.ident, own.sig.to_token_stream())
            }
            ImplItem::Const(own) if is_public(&own.vis, &own.attrs) => {
                (&own.ident, own.ty.to_token_stream())
            }
            _ => return None,
        };
        let mut site = self.member(name);
        let syn::ItemImpl { generics, self_ty, .. } = block;
        site.scope.declare(generics, &quote!(#self_ty #uses));
        site.scope.declare_self(self_ty);
        let bounds = site.scope.bounds(generics);
        let owner = site.scope.ty(self_ty);
        let mut entry = match item {
            ImplItem::Fn(own) => site.function(&own.attrs, &own.sig),
            ImplItem::Const(own) => site.constant(&own.attrs, name, &own.ty, &own.expr),
            _ => return None,
        };
        entry.add_aspect(OWNING_TYPE, owner);
        entry.bounds.extend(bounds);
        entry.generality += generics.params.len() - generics.lifetimes().count();
        Some(entry)
    }
}

pub const GENERIC_PARAMETERS: &str = "its list of generic parameters";
pub const OWNING_TYPE: &str = "the type that has it";

pub fn is_public(visibility: &syn::Visibility, attributes: &[Attribute]) -> bool {
    matches!(visibility, syn::Visibility::Public(_)) && !is_hidden(attributes)
}

pub fn has_default(item: &TraitItem) -> bool {
    match item {
        TraitItem::Fn(own) => own.default.is_some(),
        TraitItem::Const(own) => own.default.is_some(),
        TraitItem::Type(own) => own.default.is_some(),
        _ => true,
    }
}

fn pattern_name(pattern: &syn::Pat) -> String {
    match pattern {
        syn::Pat::Ident(own) => own.ident.to_string(),
        _ => "_".to_owned(),
    }
}
