//! The functions and constants that shims use besides their own, which a selection must have too.

use crate::contract::library_rules::{Step, Test};
use crate::contract::{Contracts, Length, Literal};
use crate::ir::Api;

/// Destructors, the sources of messages and lengths, and fixed arguments.
pub fn helpers<'c>(api: &Api, contracts: &'c Contracts<'_>) -> Vec<&'c str> {
    let rules = &contracts.rules;
    let mut names = Vec::new();
    for object in rules.object_types.iter() {
        let setter = object.rule.and_then(|rule| rule.user_data_setter.as_ref());
        names.extend(object.freed_by);
        names.extend(setter.map(|word| word.get_ref().as_str()));
    }
    let library = &rules.library;
    let chains = library.statuses.values().map(|status| &status.message);
    for step in chains.chain(library.object_messages.values()).chain([&library.message]).flatten() {
        if let Step::Call(command) = step {
            names.push(&command.name);
        }
    }
    for status in library.statuses.values() {
        if let Test::FailedIf(command) = status.test {
            names.push(&command.name);
        }
    }
    let constant = |literal: &'c Option<Literal>| match literal {
        Some(Literal::Constant(name)) => Some(name.as_str()),
        _ => None,
    };
    let entries = api.commands.names().filter_map(|name| contracts.get(name));
    for entry in entries.flat_map(|first| std::iter::once(first).chain(first.also.as_deref())) {
        for facts in entry.contract.parameters.iter().chain([&entry.contract.result]) {
            names.extend(facts.freed_by.value.as_deref());
            names.extend(constant(&facts.always.value));
            if let Length::Expression(function) = &facts.length.value {
                names.push(function);
            }
        }
        for callback in entry.contract.callbacks.values() {
            names.extend(callback.user_data_from.value.as_deref());
            names.extend(constant(&callback.on_panic.value));
        }
    }
    names
}
