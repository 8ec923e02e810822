//! Puts a shim's methods together: docs, signature and body.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

use super::ending::Ending;
use super::method::{Method, Stage};
use super::soundness::safety;
use super::types::{add_prose, prose};
use super::{Emitter, Impls, alias, ident};
use crate::ir::{Command, DataModel, Item};
use crate::rust::names;
use crate::rust::render::Docs;
use crate::styles::safe::plan::group::{Group, Memory};
use crate::styles::safe::plan::shape::Obstacle;
use crate::styles::safe::plan::shim::{Hazard, MapMode, Shim, Variant};

const BORROWED_SLICE: &str = "Until a wait for the event has ended, or its callback has run, the \
    slice must stay allocated and in place, and nothing else may write it. If the command writes \
    it, nothing else may read it either.";

impl<'a> Emitter<'_, 'a> {
    pub fn shim(&self, command: &'a Command, impls: &mut Impls) {
        for shim in self.plan.shims_of(&command.name) {
            self.add_methods(shim, impls);
        }
    }

    fn add_methods(&self, shim: &Shim<'a>, impls: &mut Impls) {
        for &variant in shim.variants {
            let tokens = Method::new(self, shim, variant).finish();
            impls.of_class(&shim.shape.receiver).associated(&self.shim_docs(shim, variant), tokens);
        }
    }

    fn shim_docs(&self, shim: &Shim<'a>, variant: Variant) -> Docs {
        let (name, plain) = (&shim.command.name, &shim.name);
        let like = |difference| Docs::new(format!("Like [`Self::{plain}`], {difference}."));
        let docs = match variant {
            Variant::Typed => return Docs::new("`R` must be the type of the query's result."),
            Variant::Plain | Variant::Bytes => match &shim.rule.summary {
                // Rustdoc's lists show the first paragraph.
                Some(summary) => match summary.get_ref().split_once(". ") {
                    Some((first, rest)) => add_prose(prose(&format!("{first}.")), rest),
                    None => prose(summary.get_ref()),
                },
                None => Docs::new(format!("Calls `{name}`.")),
            },
            Variant::OwningVector => like("but does not wait")
                .paragraph("It takes the vector, and gives it back when done."),
            Variant::OwningAny => like("but takes any owned memory and does not wait").paragraph(
                "The [`Transfer`] gives the memory back, after a failure too, and reports any error.",
            ),
            Variant::Borrowing => like("but does not wait, and only borrows the slice"),
            Variant::BetweenShared => like("but between allocations, without waiting"),
            Variant::Mapping { mode, blocks } => like(match (mode, blocks) {
                (MapMode::Read, _) => "but does not wait",
                (MapMode::Write, true) => "but for writing too",
                (MapMode::Write, false) => "but for writing too, and without waiting",
                (MapMode::Invalidate, true) => "but to overwrite what is there",
                (MapMode::Invalidate, false) => "but to overwrite what is there, without waiting",
            }),
            Variant::Detached => like("but spares the driver making an event"),
        };
        let source = self.context.provenance(Item::Command(shim.command));
        let docs = self.add_safety_section(docs.lines(format!("`{name}`, from {source}")), shim);
        match variant {
            Variant::Borrowing if shim.is_safe => docs.lines("# Safety").paragraph(BORROWED_SLICE),
            Variant::Borrowing => docs.paragraph(BORROWED_SLICE),
            _ => docs,
        }
    }

    /// Adds the section that an unsafe shim's docs have.
    pub fn add_safety_section(&self, docs: Docs, shim: &Shim<'a>) -> Docs {
        if shim.is_safe {
            return docs;
        }
        let command = &shim.command.name;
        shim.hazards.iter().fold(docs.lines("# Safety"), |docs, hazard| match hazard {
            Hazard::Condition(condition) => add_prose(docs, condition),
            Hazard::RawParameters(obstacles) => docs.paragraph(format!(
                "Nothing checks {}. Each must be as `{command}` requires, for as long as the driver uses it.",
                Obstacle::list(obstacles)
            )),
            Hazard::Unreviewed | Hazard::Revoked | Hazard::UncountedResult => docs.paragraph(format!(
                "{hazard} The call must be as `{command}` requires. What the Rust types say of lengths, ownership \
                 and lifetimes is not confirmed by a review, and must hold. Memory that it creates \
                 must be initialised before it is read, and be reachable in no other way while it is mapped."
            )),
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
                let deprecation = self.emitter.context.deprecation(Item::Command(command));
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
                let binding = mentions(quote!(#preamble #code), "call").then(|| quote!(let call =));
                let detour = self.detour_for_event();
                let fallback = self.fallback();
                let begin = match self.emitter.depends_on_device(command) {
                    true => quote!(extension_call),
                    false => quote!(call),
                };
                quote!(#detour let api = self.api(); #fallback #binding self.handle.#begin(#c_name, api.#field.is_some())?; #preamble #code)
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

    /// A query for bytes. It refuses those for which the driver would follow pointers in them.
    fn bytes(&self) -> TokenStream {
        let (plan, command) = (self.emitter.plan, self.shim.command);
        let selector = self.shim.selector().unwrap_or(0);
        let (parameter, c_name) = (self.name(selector), &command.name);
        let is_own = |name: &str| {
            let types =
                plan.inputs.api.constants.get(name).map_or(&[][..], |constant| &constant.types);
            types.iter().any(|ty| self.c_type(selector).name() == Some(ty))
        };
        let refusals =
            plan.inputs.rules.queries.runtime.iter().filter(|(name, _)| is_own(name)).map(
                |(name, method)| {
                    // By its value: the constant may not be selected, and yet its number can be passed.
                    let value = plan
                        .inputs
                        .api
                        .constants
                        .get(name)
                        .and_then(|c| c.value.integer(DataModel::Lp64));
                    let value: TokenStream =
                        format!("{:#X}", value.unwrap_or(0)).parse().unwrap_or_default();
                    let advice = format!("for {name}, call {method}");
                    quote!(self.handle.begin(#c_name).require(#parameter != #value, #advice)?;)
                },
            );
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
