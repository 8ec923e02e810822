//! Makes the safe module from a plan.

mod access;
mod allocator;
mod data;
mod ending;
mod getter;
mod group;
mod local;
mod mapping;
mod memory;
mod method;
mod needs;
mod program;
mod queue;
mod runtime;
mod shim;
mod soundness;
mod tables;
mod transfer;
mod types;

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::Plan;
use crate::ir::Item;
use crate::parallel;
use crate::rust::Context;
use crate::rust::render::{Code, Docs, Members, Module, Part};
use crate::styles::safe::plan::value::{Class, TypeName};

/// Any one selection leaves some of the runtime unused, and shims take what their commands take.
const LINTS: [&str; 5] =
    ["dead_code", "deprecated", "unused_imports", "unused_macros", "clippy::too_many_arguments"];

struct Emitter<'e, 'a> {
    context: &'e Context<'a>,
    plan: &'e Plan<'a>,
}

pub fn module<'a>(context: &Context<'a>, plan: &Plan<'a>) -> Module {
    let emitter = Emitter { context, plan };
    let docs = Docs::new("OpenCL for safe Rust. Start at `OpenCl::open`.").paragraph(
        "With a conforming driver, nothing here that is not `unsafe` has undefined behaviour. \
             Each method is found by the C name of its command or query. Offsets, lengths and \
             ranges count elements.",
    );
    let mut module = Module::public("safe", docs);
    module.feature = Some("safe");
    module.allow = LINTS.to_vec();
    let presence = |question: &_| emitter.presence(question);
    runtime::add_runtime(&mut module, plan.inputs.runtime, &presence);
    let (tables, sections) = parallel::join(
        || emitter.tables(),
        || context.parts(|section| emitter.items(&section.items)),
    );
    module.parts.push(Part::new("tables", "What spans all versions and extensions", tables));
    module.parts.extend(sections);
    module
}

/// What the module has for one item: a command's methods, a query's getter, a type.
pub fn item<'a>(context: &Context<'a>, plan: &Plan<'a>, item: Item<'a>) -> Code {
    Emitter { context, plan }.items(&[item])
}

impl<'a> Emitter<'_, 'a> {
    fn items(&self, items: &[Item<'a>]) -> Code {
        let mut code = Code::new();
        let mut impls = Impls::default();
        for item in items {
            match item {
                Item::Type(definition) => self.definition(definition, &mut code),
                Item::Command(command) => self.shim(command, &mut impls),
                _ => {}
            }
        }
        for item in items {
            if let Item::Constant(constant) = item {
                self.members(constant, &mut impls);
                self.getter(constant, &mut impls);
            }
        }
        impls.finish(&mut code);
        code
    }
}

/// The members that a section adds to each type.
#[derive(Default)]
struct Impls(BTreeMap<TypeName, Impl>);

struct Impl {
    header: TokenStream,
    members: Members,
}

impl Impls {
    fn of(&mut self, owner: TypeName) -> &mut Members {
        let header = quote!(impl #owner);
        self.with_header(owner, header)
    }

    fn of_class(&mut self, class: &Class) -> &mut Members {
        let generics = (*class == Class::BUFFER).then(|| quote!(<T: Pod>));
        let ty = types::class_type(class);
        self.with_header(TypeName::new(class.name()), quote!(impl #generics #ty))
    }

    fn with_header(&mut self, owner: TypeName, header: TokenStream) -> &mut Members {
        &mut self.0.entry(owner).or_insert_with(|| Impl { header, members: Members::new() }).members
    }

    fn finish(self, code: &mut Code) {
        for Impl { header, members } in self.0.into_values() {
            code.block(&Docs::none(), header, members);
        }
    }
}

/// The plan's names are valid identifiers, and none is a keyword.
fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Lets a search of the docs find an item by its C name. Rust refuses the item's own name here.
fn alias(c_name: &str, name: &impl ToString) -> Option<TokenStream> {
    (name.to_string() != c_name).then(|| quote!(#[doc(alias = #c_name)]))
}
