//! One of the two APIs, with what provides and what needs each item.

use std::collections::{HashMap, HashSet};

use super::change::Subject;
use crate::ir::{Api, Item, Provider, Reference};

pub struct Side<'a> {
    pub api: &'a Api,
    listed_by: HashMap<&'a str, Vec<Provider<'a>>>,
    needed_by: HashMap<&'a str, Vec<Provider<'a>>>,
}

impl<'a> Side<'a> {
    pub fn new(api: &'a Api) -> Self {
        let mut side = Self { api, listed_by: HashMap::new(), needed_by: HashMap::new() };
        let mut providers: Vec<_> = api.providers().collect();
        providers[api.versions.len()..].sort_by_key(|extension| extension.name());
        for provider in providers {
            let listed: HashSet<_> = provider.items().collect();
            for &name in &listed {
                side.listed_by.entry(name).or_default().push(provider);
            }
            for name in closure(api, listed) {
                side.needed_by.entry(name).or_default().push(provider);
            }
        }
        side
    }

    /// A header may have a type and a command of one name.
    pub fn item(&self, subject: Subject, name: &str) -> Option<Item<'a>> {
        match subject {
            Subject::Type => self.api.types.get(name).map(Item::Type),
            Subject::Constant => self.api.constants.get(name).map(Item::Constant),
            Subject::Macro => self.api.macros.get(name).map(Item::Macro),
            Subject::Command => self.api.commands.get(name).map(Item::Command),
            Subject::Variable => self.api.variables.get(name).map(Item::Variable),
            _ => None,
        }
    }

    /// Those that name the item: versions, oldest first, then extensions by name.
    pub fn listed_by(&self, item: &str) -> &[Provider<'a>] {
        self.listed_by.get(item).map_or(&[], Vec::as_slice)
    }

    /// Those that name the item, or something that uses it.
    pub fn needed_by(&self, item: &str) -> &[Provider<'a>] {
        self.needed_by.get(item).map_or(&[], Vec::as_slice)
    }

    /// Those that name the item or, if none does, those that need it.
    pub fn owners(&self, item: &str) -> &[Provider<'a>] {
        if self.listed_by(item).is_empty() { self.needed_by(item) } else { self.listed_by(item) }
    }
}

fn closure<'a>(api: &'a Api, mut names: HashSet<&'a str>) -> HashSet<&'a str> {
    let mut pending: Vec<_> = names.iter().copied().collect();
    while let Some(name) = pending.pop() {
        // A constant's types are hints, partly from comments.
        let Some(item) = api.item(name).filter(|item| !matches!(item, Item::Constant(_))) else {
            continue;
        };
        item.for_each_reference(&mut |(Reference::Type(used) | Reference::Value(used))| {
            if names.insert(used) {
                pending.push(used);
            }
        });
    }
    names
}
