//! Says in the harness's terms what a contract says of each parameter.

use std::collections::HashSet;
use std::fmt;

use crate::contract::{
    Contract, Contracts, Facts, Form, Length, Ownership, Parameters, Position, Role,
};
use crate::ir::{Command, Type};
use crate::rust::Context;

/// A variant of the harness's own `Role`, which describes each.
#[derive(Clone, Copy, Debug)]
enum Meaning<'a> {
    Status,
    StatusOfWait,
    New(&'a str),
    NewList(&'a str),
    Retained(&'a str),
    RetainedIfMade,
    Released,
    ReleasedList,
    Count,
    Written,
    Query,
    CommandName,
}

/// A command with the meanings of its parameters and its result.
pub struct Declaration<'a> {
    pub name: &'a str,
    parameters: Vec<(String, Option<Meaning<'a>>)>,
    result: Option<Meaning<'a>>,
}

impl fmt::Display for Meaning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::New(kind) => write!(f, "New({kind:?})"),
            Self::NewList(kind) => write!(f, "NewList({kind:?})"),
            Self::Retained(kind) => write!(f, "Retained({kind:?})"),
            // The other variants are their bare names.
            _ => fmt::Debug::fmt(self, f),
        }
    }
}

impl Declaration<'_> {
    /// Such as `errcode_ret: Status`.
    pub fn parameters(&self) -> Vec<String> {
        let spell = |(name, meaning): &(String, Option<Meaning<'_>>)| match meaning {
            Some(meaning) => format!("{name}: {meaning}"),
            None => name.clone(),
        };
        self.parameters.iter().map(spell).collect()
    }

    /// Such as ` -> Status`, or nothing.
    pub fn result(&self) -> String {
        self.result.map(|meaning| format!(" -> {meaning}")).unwrap_or_default()
    }
}

pub struct Roles<'c, 'a> {
    context: &'c Context<'a>,
    contracts: &'a Contracts<'a>,
    /// The commands that some contract names as the way to free its result.
    freeing_commands: HashSet<&'a str>,
}

impl<'c, 'a> Roles<'c, 'a> {
    pub fn new(context: &'c Context<'a>, contracts: &'a Contracts<'a>) -> Self {
        let entries = context.api.commands.iter().filter_map(|it| contracts.get(&it.name));
        let freeing_commands =
            entries.filter_map(|entry| entry.contract.result.freed_by.value.as_deref()).collect();
        Self { context, contracts, freeing_commands }
    }

    /// The typedef of the constants that the command takes, if it is a query.
    pub fn query_type(&self, command: &'a Command) -> Option<&'a str> {
        let at = self.contracts.get(&command.name)?.contract.position(Role::Query)?;
        self.parameters(command).ty(at).name()
    }

    pub fn declaration(&self, command: &'a Command) -> Declaration<'a> {
        let parameters = self.parameters(command);
        let contract = self.contracts.get(&command.name).map(|entry| &entry.contract);
        let meanings = contract.map(|it| self.meanings(parameters, it)).unwrap_or_default();
        let with_meaning = |at| (parameters.label(at), meanings.get(at).copied().flatten());
        Declaration {
            name: &command.name,
            parameters: parameters.positions().map(with_meaning).collect(),
            result: contract.and_then(|contract| result(parameters, contract, &meanings)),
        }
    }

    fn parameters(&self, command: &'a Command) -> Parameters<'a> {
        Parameters { api: self.context.api, command }
    }

    fn meanings(
        &self,
        parameters: Parameters<'a>,
        contract: &'a Contract,
    ) -> Vec<Option<Meaning<'a>>> {
        let mut meanings: Vec<_> =
            parameters.positions().map(|at| self.own_meaning(parameters, contract, at)).collect();
        let is_list = |meaning: &Option<Meaning<'_>>| {
            matches!(meaning, Some(Meaning::NewList(_) | Meaning::ReleasedList))
        };
        if let Some(list) = meanings.iter().position(is_list) {
            let is_of_list = |&at: &Position| contract.parameters[at].of.value == Some(list);
            let written = contract.positions(Role::Written).find(is_of_list);
            if let Some(at) = contract.parameters[list].length.value.count() {
                meanings[at] = Some(Meaning::Count);
            }
            if let Some(at) = written.filter(|&at| is_u32_out(parameters, at)) {
                meanings[at] = Some(Meaning::Written);
            }
        }
        meanings
    }

    fn own_meaning(
        &self,
        parameters: Parameters<'a>,
        contract: &'a Contract,
        at: Position,
    ) -> Option<Meaning<'a>> {
        let Facts { role, ownership, length, .. } = &contract.parameters[at];
        let name = &parameters.command.name;
        let is_list = matches!(length.value, Length::Elements(_));
        let frees_it =
            self.freeing_commands.contains(name.as_str()) && parameters.is(at, Form::Address);
        Some(match (role.value, ownership.value) {
            (Role::Status, _) => Meaning::Status,
            (Role::Query, _) => Meaning::Query,
            (Role::Text, _) if self.context.facts.extension_lookup.contains(name) => {
                Meaning::CommandName
            }
            (_, Ownership::Owned) => {
                let kind = kind(parameters.mut_pointee(at)?, contract)?;
                if is_list { Meaning::NewList(kind) } else { Meaning::New(kind) }
            }
            (_, Ownership::Retained) => {
                let kind = kind(parameters.ty(at), contract)?;
                match self.contracts.rules.objects.get(kind).is_some_and(|rule| rule.permanent) {
                    true => Meaning::RetainedIfMade,
                    false => Meaning::Retained(kind),
                }
            }
            (_, Ownership::Released) if is_list => Meaning::ReleasedList,
            (_, Ownership::Released) => Meaning::Released,
            (_, Ownership::Borrowed) => frees_it.then_some(Meaning::Released)?,
        })
    }
}

fn result<'a>(
    parameters: Parameters<'a>,
    contract: &'a Contract,
    meanings: &[Option<Meaning<'a>>],
) -> Option<Meaning<'a>> {
    let only_waits = contract.blocks.value && meanings.iter().all(Option::is_none);
    match (contract.result.role.value, contract.result.ownership.value) {
        (Role::Status, _) if only_waits => Some(Meaning::StatusOfWait),
        (Role::Status, _) => Some(Meaning::Status),
        (_, Ownership::Owned) => kind(parameters.returns(), contract).map(Meaning::New),
        _ => None,
    }
}

/// A handle's type, or the allocator that an address comes from.
fn kind<'a>(ty: &'a Type, contract: &'a Contract) -> Option<&'a str> {
    ty.name().or(contract.memory.value.as_deref())
}

/// The harness reads the length of a list as 32 bits.
fn is_u32_out(parameters: Parameters<'_>, at: Position) -> bool {
    let number = parameters.mut_pointee(at).and_then(|ty| parameters.api.primitive(ty));
    number == Some(crate::ir::Primitive::U32)
}
