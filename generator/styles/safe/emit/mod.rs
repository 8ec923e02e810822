//! Makes the safe module from a plan.

mod access;
mod allocator;
mod data;
mod docs;
mod ending;
mod errors;
mod getter;
mod group;
mod links;
mod local;
mod mapping;
mod memory;
mod method;
mod needs;
mod program;
mod queue;
mod recording;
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
use crate::annotate::Topic;
use crate::ir::{Item, Provider};
use crate::parallel;
use crate::rust::Context;
use crate::rust::render::{Code, Docs, Members, Module, Part};
use crate::select::Section;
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
    let docs = emitter.introduction();
    let mut module = Module::public("safe", docs);
    module.feature = Some("safe");
    module.allow = LINTS.to_vec();
    let presence = |question: &_| emitter.presence(question);
    let commands = emitter.commands_of_runtime();
    let more_docs = |path: &str| emitter.runtime_docs(path, &commands);
    runtime::add_runtime(&mut module, plan.inputs.runtime, &presence, &more_docs);
    let topics = parallel::map(context.facts.topics.all(), |topic| emitter.topic(topic));
    let (tables, sections) =
        parallel::join(|| emitter.tables(), || context.parts(|section| emitter.section(section)));
    module.parts.push(Part::new("tables", "What spans all versions and extensions", tables));
    module.parts.extend(topics.into_iter().filter(|part| !part.code.is_empty()));
    module.parts.extend(sections);
    module
}

/// What the module has for one item: a command's methods, a query's getter, a type.
pub fn item<'a>(context: &Context<'a>, plan: &Plan<'a>, item: Item<'a>) -> Code {
    Emitter { context, plan }.items(&[item], &Docs::none(), |_| true)
}

impl<'a> Emitter<'_, 'a> {
    /// The methods of one topic. Those of experimental extensions stay behind their feature.
    fn topic(&self, topic: &Topic) -> Part {
        let mut impls = Impls::default();
        for item in topic.names.iter().filter_map(|name| self.context.api.item(name)) {
            if self
                .context
                .selection
                .section(item.reference())
                .is_some_and(|own| !own.is_experimental())
            {
                self.methods(item, &mut impls);
            }
        }
        let mut code = Code::new();
        impls.finish(&Docs::new(format!("# {}", topic.title)), &mut code);
        Part::new(format!("topic_{}", topic.key), &topic.title, code)
    }

    /// The types and constants of a version or extension, and those of its methods that no topic takes.
    fn section(&self, section: &Section<'a>) -> Code {
        let heading = match section.provider {
            Some(Provider::Extension(extension)) => Docs::new(format!("# `{}`", extension.name)),
            Some(version) => Docs::new(format!("# {}", self.context.provider_title(version))),
            None => Docs::none(),
        };
        let feature = section.items.first().and_then(|item| self.context.feature(*item));
        let stays = |name: &str| section.is_experimental() || !self.context.facts.topics.has(name);
        self.items(&section.items, &heading.behind(feature), stays)
    }

    fn items(
        &self,
        items: &[Item<'a>],
        heading: &Docs,
        has_methods: impl Fn(&str) -> bool,
    ) -> Code {
        let mut code = Code::new();
        let mut impls = Impls::default();
        for &item in items {
            match item {
                Item::Type(definition) => self.definition(definition, &mut code),
                Item::Constant(constant) => self.members(constant, &mut impls),
                _ => {}
            }
            if has_methods(item.name()) {
                self.methods(item, &mut impls);
            }
        }
        impls.finish(heading, &mut code);
        code
    }

    fn methods(&self, item: Item<'a>, impls: &mut Impls) {
        match item {
            Item::Command(command) => self.shim(command, impls),
            Item::Constant(constant) => self.getter(constant, impls),
            _ => {}
        }
    }
}

/// The members that a topic or a section adds to each type.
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

    fn finish(self, heading: &Docs, code: &mut Code) {
        for Impl { header, members } in self.0.into_values() {
            code.block(heading, header, members);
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
