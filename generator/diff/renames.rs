//! Tells a renamed item from one that went while another came.
//!
//! Neither side says so, and a wrong guess would hide a reused value. So a rename needs the same
//! meaning, and the less that meaning singles the item out, the closer the names must be.

use std::collections::{HashMap, HashSet};

use super::change::{Impact, Subject};
use super::names::{Likeness, Words};
use super::side::Side;
use super::types::Comparer;
use crate::ir::{Api, Constant, DataModel, Item, Provider, Reference, TypeKind};

/// Past this many candidate pairs the two sides are different APIs, and no rename is looked for.
const MAX_PAIRS: usize = 250_000;

/// The new name of each thing that has one.
#[derive(Default)]
pub struct Renames<'a>(HashMap<(Subject, &'a str), &'a str>);

/// A pair that may be a rename.
struct Candidate<'a> {
    likeness: Likeness,
    old: &'a str,
    new: &'a str,
}

impl<'a> Renames<'a> {
    pub fn find(old: &Side<'a>, new: &Side<'a>) -> Self {
        let mut renames = Self::default();
        let search = Search::new(old, new);
        // Types first: a command that takes a renamed type has not changed.
        for subject in
            [Subject::Type, Subject::Constant, Subject::Macro, Subject::Command, Subject::Variable]
        {
            let comparer = Comparer::new(old.api, new.api, renames.of(Subject::Type));
            renames.accept(subject, search.items(subject, &comparer));
        }
        renames.accept(Subject::Extension, search.extensions(&renames));
        renames
    }

    /// Takes the likeliest pairs first, and each name once.
    fn accept(&mut self, subject: Subject, mut candidates: Vec<Candidate<'a>>) {
        candidates.sort_by_cached_key(|&Candidate { likeness, old, new }| {
            (std::cmp::Reverse(likeness), strsim::levenshtein(old, new), old, new)
        });
        let mut taken = HashSet::new();
        for Candidate { old, new, .. } in candidates {
            if !self.0.contains_key(&(subject, old)) && taken.insert(new) {
                self.0.insert((subject, old), new);
            }
        }
    }

    pub fn of(&self, subject: Subject) -> HashMap<&'a str, &'a str> {
        let own = self.0.iter().filter(|((own, _), _)| *own == subject);
        own.map(|(&(_, old), &new)| (old, new)).collect()
    }

    pub fn new_name(&self, subject: Subject, old_name: &'a str) -> &'a str {
        self.0.get(&(subject, old_name)).copied().unwrap_or(old_name)
    }
}

struct Search<'s, 'a> {
    old: &'s Side<'a>,
    new: &'s Side<'a>,
    vendors: HashSet<String>,
    /// Pairs of types of which the second took the place of the first in some declaration.
    replaced: HashSet<(&'a str, &'a str)>,
}

impl<'s, 'a> Search<'s, 'a> {
    fn new(old: &'s Side<'a>, new: &'s Side<'a>) -> Self {
        let extensions = old.api.extensions.names().chain(new.api.extensions.names());
        let vendors = extensions.filter_map(|name| name.split('_').nth(1)).map(str::to_lowercase);
        let mut replaced = HashSet::new();
        for item in old.api.items().filter(|item| !matches!(item, Item::Constant(_))) {
            let Some(now) = new.item(Subject::of(item), item.name()) else { continue };
            let (before, after) = (used_types(item), used_types(now));
            if before.len() == after.len() {
                replaced.extend(before.into_iter().zip(after).filter(|(a, b)| a != b));
            }
        }
        Self { old, new, vendors: vendors.collect(), replaced }
    }

    /// The items of `side` that `other` lacks.
    fn only_in(&self, side: &Side<'a>, other: &Side, subject: Subject) -> Vec<(Item<'a>, Words)> {
        (side.api.items())
            .filter(|&item| Subject::of(item) == subject)
            .filter(|item| other.item(subject, item.name()).is_none())
            .map(|item| (item, Words::new(item.name(), &self.vendors)))
            .collect()
    }

    fn items(&self, subject: Subject, comparer: &Comparer<'a>) -> Vec<Candidate<'a>> {
        let gone = self.only_in(self.old, self.new, subject);
        let came = self.only_in(self.new, self.old, subject);
        if gone.len() * came.len() > MAX_PAIRS {
            return Vec::new();
        }
        let mut candidates = Vec::new();
        for (old, old_words) in &gone {
            for (new, new_words) in &came {
                if let Some(needed) = self.likeness_needed(*old, *new, comparer) {
                    let likeness = old_words.likeness(new_words);
                    let candidate = Candidate { likeness, old: old.name(), new: new.name() };
                    candidates.extend((likeness >= needed).then_some(candidate));
                }
            }
        }
        candidates
    }

    /// How alike their names must be for `new` to be `old` renamed; `None` if it cannot be.
    fn likeness_needed(&self, old: Item<'a>, new: Item<'a>, by: &Comparer<'a>) -> Option<Likeness> {
        if let (Item::Constant(old), Item::Constant(new)) = (old, new) {
            if !by.same_value(old, new) {
                return None;
            }
            let singled_out = has_own_value(self.old.api, old) && has_own_value(self.new.api, new);
            return Some(if singled_out { Likeness::Related } else { Likeness::Close });
        }
        let impact = by.items(old, new).impact;
        if matches!(old, Item::Type(_)) && self.replaced.contains(&(old.name(), new.name())) {
            return Some(if impact == Some(Impact::Abi) {
                Likeness::Close
            } else {
                Likeness::Unrelated
            });
        }
        let stays = self.old.api.import.is_some() || self.share_a_provider(old, new);
        match impact {
            Some(Impact::Abi) => None,
            None if stays && has_own_parts(old) => Some(Likeness::Unrelated),
            None | Some(Impact::Compatible) if stays => Some(Likeness::Related),
            _ => Some(Likeness::Close),
        }
    }

    fn share_a_provider(&self, old: Item<'a>, new: Item<'a>) -> bool {
        let now = self.new.owners(new.name());
        self.old.owners(old.name()).iter().any(|was| now.iter().any(|is| is.name() == was.name()))
    }

    fn extensions(&self, renames: &Renames<'a>) -> Vec<Candidate<'a>> {
        let (old, new) = (self.old.api, self.new.api);
        let new_name = |name: &'a str| {
            old.item(name).map_or(name, |item| renames.new_name(Subject::of(item), name))
        };
        let mut candidates = Vec::new();
        for gone in old.extensions.iter().filter(|own| !new.extensions.contains(&own.name)) {
            let had: HashSet<_> = Provider::Extension(gone).items().map(new_name).collect();
            for came in new.extensions.iter().filter(|own| !old.extensions.contains(&own.name)) {
                let has: HashSet<_> = Provider::Extension(came).items().collect();
                // The vendor comes second in an extension's name, and is one word among the others.
                let words = |name| Words::new(name, &self.vendors);
                let likeness = words(&gone.name).likeness(&words(&came.name));
                let needed = match had.intersection(&has).count() {
                    0 if had.is_empty() && has.is_empty() => Likeness::Close,
                    0 => continue,
                    shared if 10 * shared >= 9 * had.len().max(has.len()) => Likeness::Unrelated,
                    _ => Likeness::Related,
                };
                let candidate = Candidate { likeness, old: &gone.name, new: &came.name };
                candidates.extend((likeness >= needed).then_some(candidate));
            }
        }
        candidates
    }
}

fn used_types(item: Item<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    item.for_each_reference(&mut |reference| {
        if let Reference::Type(name) = reference {
            names.push(name);
        }
    });
    names
}

/// Whether the value is a token of its own, and no small ordinal or bit that many constants have.
fn has_own_value(api: &Api, constant: &Constant) -> bool {
    let is_ordinary = |value: i128| (-1..16).contains(&value);
    !constant.value.integer(DataModel::Lp64).is_some_and(is_ordinary)
        && api.constants.iter().filter(|other| other.value == constant.value).count() == 1
}

/// Whether it has so many named parts that an equal declaration is no coincidence.
fn has_own_parts(item: Item<'_>) -> bool {
    match item {
        Item::Command(command) => command.signature.parameters.len() >= 5,
        Item::Type(definition) => {
            matches!(&definition.kind, TypeKind::Record(record) if record.fields.len() >= 2)
        }
        _ => false,
    }
}
