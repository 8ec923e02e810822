//! Puts a shim's methods together: signature and body.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::ending::Ending;
use super::method::{Method, Stage};
use super::soundness::safety;
use super::{Emitter, Impls, alias, ident};
use crate::ir::{Command, DataModel, Item};
use crate::rust::names;
use crate::styles::safe::plan::group::{Group, Memory};
use crate::styles::safe::plan::shim::{Shim, Variant};

impl<'a> Emitter<'_, 'a> {
    pub fn shim(&self, command: &'a Command, impls: &mut Impls) {
        for shim in self.plan.shims_of(&command.name) {
            self.add_methods(shim, impls);
        }
    }

    fn add_methods(&self, shim: &Shim<'a>, impls: &mut Impls) {
        for &variant in shim.variants {
            let method = Method::new(self, shim, variant);
            impls.of_class(&shim.shape.receiver).associated(&method.docs(), method.finish());
        }
    }

    /// The queries that a shim for bytes leaves to the runtime, each with the method that asks it.
    pub fn runtime_queries(&self, shim: &Shim<'_>) -> impl Iterator<Item = (&str, &str)> {
        let inputs = &self.plan.inputs;
        let selector =
            shim.selector().and_then(|at| shim.command.signature.parameters[at].ty.name());
        let queries =
            inputs.rules.queries.runtime.iter().map(|(name, method)| (&**name, &**method));
        queries.filter(move |(name, _)| {
            let mut types = inputs.api.constants.get(name).into_iter().flat_map(|own| &own.types);
            types.any(|ty| selector == Some(ty))
        })
    }
}

impl Method<'_, '_> {
    fn finish(mut self) -> TokenStream {
        let Shim { command, rule, .. } = self.shim;
        if rule.blocks || rule.builds {
            self.run(Stage::Wait, quote!(call.may_block()?;));
        }
        if self.builds_receiver() {
            self.run(Stage::Acquire, quote!(let _building = self.building();));
        }
        self.keep_apart();
        self.follow_earlier_commands();
        self.check_new_queue();
        let c_name = &command.name;
        let field = names::method(c_name);
        let preamble = self.preamble();
        let Ending { code, ty } = self.ending();
        let (names, types) = self.parameters();
        let name = ident(&self.variant.affix().apply(&self.shim.name));
        let receiver = if self.shim.is_exclusive { quote!(&mut self) } else { quote!(&self) };
        let borrows = |group: &Group| {
            matches!(group, Group::Memory(Memory::NewBuffer { .. } | Memory::SharedCopy { .. }))
        };
        let head = match self.variant {
            Variant::Typed => {
                let generics = self.generics(Some(quote!(R: Reply)));
                quote!(#[inline] unsafe fn #name #generics)
            }
            _ => {
                let generics = self.generics(self.shim.has(borrows).then(|| quote!('a)));
                let deprecation = self.emitter.deprecation(Item::Command(command));
                let is_unsafe = !self.shim.is_safe || self.variant == Variant::Borrowing;
                let unsafety = is_unsafe.then(|| quote!(unsafe));
                let alias = alias(c_name, &name);
                quote!(#alias #deprecation #[inline] pub #unsafety fn #name #generics)
            }
        };
        let mut result = quote!(Result<#ty>);
        let body = match self.variant {
            Variant::Bytes => self.bytes(),
            Variant::OwningVector | Variant::OwningAny => {
                let lending = self.lending();
                result = lending.ty;
                lending.code
            }
            _ => {
                let check = self.extra_check();
                let binding =
                    mentions(quote!(#check #preamble #code), "call").then(|| quote!(let call =));
                let detour = self.detour_for_event();
                let fallback = self.fallback();
                let begin = match self.emitter.depends_on_device(command) {
                    true => quote!(extension_call),
                    false => quote!(call),
                };
                quote!(#detour let api = self.api(); #fallback #binding self.handle.#begin(#c_name, api.#field.is_some())?; #check #preamble #code)
            }
        };
        quote!(#head(#receiver, #(#names: #types),*) -> #result { #body })
    }

    /// Hands the call to a method of the runtime where the platform lacks the command.
    fn fallback(&self) -> Option<TokenStream> {
        let method = self.shim.rule.fallback.as_ref().filter(|_| self.shim.is_safe)?;
        let method = ident(method.get_ref());
        let field = names::method(&self.shim.command.name);
        let (names, _) = self.parameters();
        Some(quote!(if api.#field.is_none() { return self.#method(#(#names),*); }))
    }

    /// Lets a method of the runtime refuse arguments on which some driver would crash.
    fn extra_check(&self) -> Option<TokenStream> {
        let method = ident(self.shim.rule.check.as_ref().filter(|_| self.shim.is_safe)?.get_ref());
        let (names, _) = self.parameters();
        Some(quote!(self.#method(call, #(#names),*)?;))
    }

    /// A query for bytes. It refuses those for which the driver would follow pointers in them.
    fn bytes(&self) -> TokenStream {
        let plan = self.emitter.plan;
        let command = self.shim.command;
        let selector = self.shim.selector().unwrap_or(0);
        let parameter = self.name(selector);
        let c_name = &command.name;
        let refusals = self.emitter.runtime_queries(self.shim).map(|(name, method)| {
            // By its value: the constant may not be selected, and yet its number can be passed.
            let value =
                plan.inputs.api.constants.get(name).and_then(|c| c.value.integer(DataModel::Lp64));
            let value: TokenStream =
                format!("{:#X}", value.unwrap_or(0)).parse().unwrap_or_default();
            let advice = format!("for {name}, call {method}");
            quote!(self.handle.begin(#c_name).require(#parameter != #value, #advice)?;)
        });
        let (typed, (names, _)) =
            (ident(&Variant::Typed.affix().apply(&self.shim.name)), self.parameters());
        let why = safety("a reply of any type can be read as bytes.");
        quote! {
            #(#refusals)*
            #why
            let result = unsafe { self.#typed(#(#names),*) };
            result.map_err(|error| error.in_numbered_query(&#parameter))
        }
    }
}

fn mentions(code: TokenStream, variable: &str) -> bool {
    code.into_iter().any(|token| match token {
        TokenTree::Ident(name) => name == variable,
        TokenTree::Group(group) => mentions(group.stream(), variable),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
