//! Sets of items that hold all that their items need.

use foldhash::HashSet;

use crate::annotate::Annotated;
use crate::ir::{Api, Item, Reference};

pub struct Closure<'a> {
    annotated: &'a Annotated,
    members: HashSet<Reference<'a>>,
}

impl<'a> Closure<'a> {
    pub fn new(annotated: &'a Annotated) -> Self {
        Self { annotated, members: HashSet::default() }
    }

    pub fn contains(&self, reference: Reference<'_>) -> bool {
        self.members.contains(&reference)
    }

    /// Adds the items with all that they need, and returns those that were not yet members.
    pub fn add(&mut self, items: impl IntoIterator<Item = Item<'a>>) -> Vec<Item<'a>> {
        let Annotated { api, facts, .. } = self.annotated;
        let mut pending: Vec<_> = items.into_iter().collect();
        let mut added = Vec::new();
        while let Some(item) = pending.pop() {
            if !self.members.insert(item.reference()) {
                continue;
            }
            added.push(item);
            let mut need = |reference| {
                if !self.members.contains(&reference) {
                    pending.extend(find(api, reference));
                }
            };
            item.for_each_reference(&mut need);
            let implied = match item {
                Item::Macro(item) => facts.macro_types.get(&item.name),
                Item::Constant(item) if facts.error_codes.contains(&item.name) => {
                    facts.errors.as_ref().map(|errors| &errors.ty)
                }
                _ => None,
            };
            implied.and_then(|ty| ty.name()).map(Reference::Type).into_iter().for_each(need);
        }
        added
    }
}

fn find<'a>(api: &'a Api, reference: Reference<'_>) -> Option<Item<'a>> {
    match reference {
        Reference::Type(name) => api.types.get(name).map(Item::Type),
        Reference::Value(name) => (api.constants.get(name).map(Item::Constant))
            .or_else(|| api.macros.get(name).map(Item::Macro))
            .or_else(|| api.commands.get(name).map(Item::Command)),
    }
}
