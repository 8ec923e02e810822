//! Makes the safe module from a plan.

mod getter;
mod memory;
mod method;
mod role;
mod shim;
mod tables;
mod types;

use std::collections::BTreeMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::Plan;
use super::plan::role::Class;
use super::plan::shim::Shim;
use super::runtime::{ARGUMENT_INFO, Outcome, PRELUDE, TEMPLATES};
use crate::annotate::safe_schema::MemoryKind;
use crate::ir::{Item, Reference};
use crate::parallel;
use crate::rust::render::{Code, Docs, Members, Module, Part};
use crate::rust::{Context, EXPERIMENTAL_FEATURE};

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
    module.head.template(PRELUDE);
    let (parts, generated) = parallel::join(
        || emitter.runtime_parts(),
        || context.parts(|section| emitter.items(&section.items)),
    );
    module.parts = parts;
    module.parts.extend(generated);
    module
}

/// What the module has for one item: a command's methods, a query's getter, a type.
pub fn item<'a>(context: &Context<'a>, plan: &Plan<'a>, item: Item<'a>) -> Code {
    Emitter { context, plan }.items(&[item])
}

impl<'a> Emitter<'_, 'a> {
    fn runtime_parts(&self) -> Vec<Part> {
        let part = |name: &str, title: &str, code| Part {
            file_stem: format!("runtime_{name}"),
            title: title.to_owned(),
            feature: None,
            code,
        };
        let mut parts = Vec::new();
        for template in TEMPLATES {
            if template.needs.iter().all(|name| matches!(self.test(name), Outcome::Holds)) {
                let mut code = Code::new();
                code.template(&template.cut(&|name| self.test(name)));
                parts.push(part(template.name, template.title, code));
            }
        }
        parts.push(part("tables", "What spans all versions and extensions", self.tables()));
        parts
    }

    /// Whether a template may use an item, an allocator or object by its Rust name, the module `linked`, or a form of
    /// `Api::for_platform`.
    fn test(&self, name: &str) -> Outcome {
        let (inputs, options) = (&self.plan.inputs, self.context.options);
        let by_feature =
            |feature| if options.has_features { Outcome::Feature(feature) } else { Outcome::Holds };
        let lookup_parameters =
            inputs.selection.lookup.map(|lookup| lookup.signature.parameters.len());
        let holds = match inputs.api.item(name) {
            None if name == "linked" && options.has_linked => return by_feature("static"),
            None if name == "argument_info" => (ARGUMENT_INFO.split_whitespace())
                .all(|name| matches!(self.test(name), Outcome::Holds)),
            None if name == "for_platform" => lookup_parameters == Some(2),
            None if name == "for_any_platform" => lookup_parameters == Some(1),
            None => {
                let types = &self.plan.types;
                types.allocators.contains_key(name)
                    || types.objects.values().any(|object| object.name == name)
            }
            Some(Item::Command(command)) => self.is_as_reviewed(&command.name),
            Some(Item::Constant(_)) => self.plan.has_form(name),
            Some(Item::Type(_)) => inputs.has_known_type(name),
            Some(item) => inputs.selection.contains(item.reference()),
        };
        match holds {
            true if inputs.is_experimental(Reference::Value(name)) => {
                by_feature(EXPERIMENTAL_FEATURE)
            }
            true => Outcome::Holds,
            false => Outcome::Fails,
        }
    }

    /// Whether the shim has the form that it had in its review, and so the one that templates call.
    fn is_as_reviewed(&self, command: &str) -> bool {
        let is_whole = |shim: &Shim<'_>| shim.is_safe || shim.rule.condition.is_some();
        self.plan.inputs.is_usable(command) && self.plan.shims.get(command).is_none_or(is_whole)
    }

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
struct Impls(BTreeMap<String, Members>);

impl Impls {
    fn of(&mut self, owner: &str) -> &mut Members {
        self.0.entry(owner.to_owned()).or_default()
    }

    fn finish(self, code: &mut Code) {
        for (owner, members) in self.0 {
            let name = ident(&owner);
            let header = match owner == Class::Memory(MemoryKind::Buffer).name() {
                true => quote!(impl<T: Pod> #name<T>),
                false => quote!(impl #name),
            };
            code.block(&Docs::none(), header, members);
        }
    }
}

/// The plan's names are valid identifiers, and none is a keyword.
fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// Lets a search of the docs find an item by its C name. Rust refuses the item's own name here.
fn alias(c_name: &str, name: &Ident) -> Option<TokenStream> {
    (name != c_name).then(|| quote!(#[doc(alias = #c_name)]))
}
