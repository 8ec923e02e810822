//! The testing style: a harness that stands between a table and the library.
//!
//! The harness itself is hand-written. What is generated is each command's contract as data, and a
//! line in each method of the tables.

pub mod hooks;
mod listing;
mod roles;

use indexmap::IndexMap;

use super::safe::runtime::{Presence, Runtime, Template};
use super::{Definition, Input};
use crate::contract::Contracts;
use crate::diagnostic::{Note, NoteKind, Result};
use crate::ir::{Command, Constant, DataModel, Item, Provider};
use crate::rust::render::{Code, Docs, Module};
use crate::rust::{Context, names};
use listing::{Group, Listing};
use roles::Roles;

pub const STYLE: Definition = Definition {
    name: "testing",
    title: "Testing harness (testing)",
    builds_on: Some("safe"),
    dependency: None,
    plan,
};

struct Plan<'a> {
    harness: &'a Runtime,
    contracts: &'a Contracts<'a>,
}

fn plan<'a>(input: &Input<'a>, notes: &mut Vec<Note>) -> Result<Box<dyn super::Plan<'a> + 'a>> {
    for command in input.selection.commands() {
        if let Some(obstacle) = hooks::obstacle(&input.annotated.api, command) {
            let message = format!("the testing harness cannot see `{}`: {obstacle}", command.name);
            notes.push(Note::new(NoteKind::LeftOut, &command.about.origin, message));
        }
    }
    Ok(Box::new(Plan { harness: input.harness, contracts: input.contracts }))
}

impl<'a> super::Plan<'a> for Plan<'a> {
    fn module(&self, context: &Context<'a>) -> Module {
        let docs = Docs::new(format!(
            "A harness for your own tests, between a program and {}. Start at `Harness::open`.",
            context.facts.title
        ))
        .paragraph("It fails calls, records them, hides versions and extensions, and lists the objects that are alive.");
        let mut module = Module::public(STYLE.name, docs);
        module.feature = Some(STYLE.name);
        module.allow = vec!["dead_code", "deprecated", "unused_imports"];
        module.allow.extend(["clippy::too_many_arguments", "clippy::unnecessary_cast"]);
        let Some((prelude, parts)) = self.harness.templates().split_first() else { return module };
        module.head.verbatim(&whole(prelude));
        module.submodules.extend(parts.iter().map(submodule));
        module.submodules.push(self.tables(context));
        let exports =
            module.submodules.iter().map(|part| format!("pub use self::{}::*;\n", part.name));
        module.head.verbatim(&exports.collect::<String>());
        module
    }

    fn item(&self, _: &Context<'a>, _: Item<'a>) -> Code {
        Code::new()
    }
}

/// The harness has no marks, since it uses only what the safe style requires.
fn whole(template: &Template) -> String {
    template.cut(&|_| Presence::Always)
}

fn submodule(template: &Template) -> Module {
    let mut code = Code::new();
    code.verbatim(&whole(template));
    let docs = Docs::none().lines(template.docs.join("\n"));
    Module { exports_macros: template.has_macros(), ..Module::private(template.name(), docs, code) }
}

impl<'a> Plan<'a> {
    fn tables(&self, context: &Context<'a>) -> Module {
        let roles = Roles::new(context, self.contracts);
        let is_watched = |command: &&Command| hooks::obstacle(context.api, command).is_none();
        let commands: Vec<_> = context.selection.commands().filter(is_watched).collect();

        let mut command_list = Listing::default();
        for &command in &commands {
            let group = Group::of(context, Item::Command(command));
            command_list.add(group, roles.declaration(command));
        }
        let mut query_list = Listing::default();
        let query_types: Vec<_> = commands.iter().filter_map(|it| roles.query_type(it)).collect();
        for query in later_queries(context, &query_types) {
            let group = Group::of(context, Item::Constant(query));
            query_list.add(group, names::value(&query.name).to_string());
        }

        let mut code = Code::new();
        code.verbatim("use super::Provider::*;\nuse super::Role::*;\nuse super::*;");
        code.verbatim(&command_list.commands());
        code.verbatim(
            "// The queries of the first version are left out, since it cannot be hidden.",
        );
        code.append_close({
            let mut queries = Code::new();
            queries.verbatim(&query_list.queries());
            queries
        });
        let docs =
            Docs::new("The contract of each command, and what provides each command and query.");
        Module::private("tables", docs, code)
    }
}

/// The constants of these types whose values the first version does not have under any name.
fn later_queries<'a>(context: &Context<'a>, types: &[&str]) -> Vec<&'a Constant> {
    let mut by_value = IndexMap::<_, Vec<_>>::new();
    for item in context.selection.items() {
        if let Item::Constant(constant) = item
            && constant.types.iter().any(|ty| types.contains(&ty.as_str()))
            && let Some(value) = constant.value.integer(DataModel::Lp64)
        {
            by_value.entry(value).or_default().push(constant);
        }
    }
    let first_version = context.api.versions.iter().next().map(Provider::Version);
    let is_original = |constant: &&Constant| {
        first_version.is_some_and(|first| {
            context.selection.providers(&constant.name).iter().any(|own| own.name() == first.name())
        })
    };
    by_value.into_values().filter(|names| !names.iter().any(is_original)).flatten().collect()
}
