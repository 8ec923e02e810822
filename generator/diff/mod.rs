//! Compares two APIs by meaning. Notation, docs, order and places in a file are no part of that.

mod align;
mod change;
mod condition;
mod items;
mod names;
mod providers;
mod record;
mod renames;
pub mod rust;
mod side;
mod signature;
mod types;

use std::collections::{HashMap, HashSet};

pub use change::{Action, Change, Impact, Subject, code};
pub use providers::facts;
pub use side::Side;

use crate::annotate::{AnnotationFile, annotate};
use crate::diagnostic::Result;
use crate::ir::{Api, Constant, Deprecation, Item, Provider};
use change::Findings;
use renames::Renames;
use types::Comparer;

/// Every change from `old` to `new`: the worst first, and within each impact by provider.
pub fn compare(old: &Api, new: &Api) -> Result<Vec<Change>> {
    compare_annotated(old, new, &|api| AnnotationFile::built_in(api, false))
}

/// As [`compare`], with the files that `annotations` gives for each side.
pub fn compare_annotated(
    old: &Api,
    new: &Api,
    annotations: &dyn Fn(&Api) -> Result<Vec<AnnotationFile>>,
) -> Result<Vec<Change>> {
    let old = as_emitted(old, annotations(old)?)?;
    let new = as_emitted(new, annotations(new)?)?;
    let (old, new) = (Side::new(&old), Side::new(&new));
    let renames = Renames::find(&old, &new);
    let comparer = Comparer::new(old.api, new.api, renames.of(Subject::Type));
    let has_lost_its_comments = deprecates_constants(old.api) && !deprecates_constants(new.api);
    let comparison = Comparison { old, new, renames, comparer, has_lost_its_comments };
    let mut changes = comparison.item_changes();
    if comparison.has_providers() {
        changes.extend(comparison.provider_changes());
    }
    comparison.sort(&mut changes);
    Ok(changes)
}

/// The API with the types that annotations give it, but without losing what they leave out.
fn as_emitted(api: &Api, files: Vec<AnnotationFile>) -> Result<Api> {
    let annotated = annotate(api.clone(), files, &mut Vec::new())?.api;
    let types = api.types.iter().cloned().chain(annotated.types).collect();
    Ok(Api { types, constants: annotated.constants, ..api.clone() })
}

struct Comparison<'a> {
    old: Side<'a>,
    new: Side<'a>,
    renames: Renames<'a>,
    comparer: Comparer<'a>,
    /// A registry deprecates constants in comments alone. If all that is gone, so are the comments.
    has_lost_its_comments: bool,
}

impl<'a> Comparison<'a> {
    /// A header does not say what provides an item, so nothing can have moved.
    fn has_providers(&self) -> bool {
        self.old.api.import.is_none() && self.new.api.import.is_none()
    }

    fn item_changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut kept = HashSet::new();
        let revalued = self.revalued_constants();
        for old in self.old.api.items() {
            let subject = Subject::of(old);
            match self.new.item(subject, self.renames.new_name(subject, old.name())) {
                Some(new) => {
                    kept.insert((subject, new.name()));
                    changes.extend(self.redefinition(old, new));
                    changes.extend(self.relocation(old, new));
                    changes.extend(self.deprecation(old, new));
                }
                None => changes.push(self.removal(old, &revalued)),
            }
        }
        let is_added = |item: &Item| !kept.contains(&(Subject::of(*item), item.name()));
        changes.extend(self.new.api.items().filter(is_added).map(|new| self.addition(new)));
        changes
    }

    fn addition(&self, new: Item<'a>) -> Change {
        let needed_by = self.new.needed_by(new.name());
        Change {
            experimental: !needed_by.is_empty() && needed_by.iter().all(|p| p.is_experimental()),
            providers: names(self.new.owners(new.name())),
            after: Some(self.new.api.c_declaration(new)),
            ..Change::new(Action::Added, Subject::of(new), new.name(), Findings::default())
        }
    }

    fn removal(&self, old: Item<'a>, revalued: &[&Constant]) -> Change {
        let mut findings = Findings::of(Subject::of(old).impact_of_loss());
        if let Item::Constant(old) = old {
            for new in revalued {
                let are_siblings = (old.group.is_some() && old.group == new.group)
                    || old.types.iter().any(|ty| new.types.contains(ty));
                if are_siblings && self.comparer.same_value(old, new) {
                    findings
                        .add(Impact::Abi, format!("its value is reused by {}", code(&new.name)));
                }
            }
        }
        Change {
            experimental: self.was_only_experimental(old),
            providers: names(self.old.owners(old.name())),
            before: Some(self.old.api.c_declaration(old)),
            ..Change::new(Action::Removed, Subject::of(old), old.name(), findings)
        }
    }

    /// The constants that have a value which they did not have before, under any name.
    fn revalued_constants(&self) -> Vec<&'a Constant> {
        let renamed: HashSet<_> = self.renames.of(Subject::Constant).into_values().collect();
        let is_revalued = |new: &&Constant| match self.old.api.constants.get(&new.name) {
            Some(old) => !self.comparer.same_value(old, new),
            None => !renamed.contains(new.name.as_str()),
        };
        let mut revalued: Vec<_> = self.new.api.constants.iter().filter(is_revalued).collect();
        revalued.sort_by_key(|constant| &constant.name);
        revalued
    }

    fn redefinition(&self, old: Item<'a>, new: Item<'a>) -> Option<Change> {
        let mut findings = self.comparer.items(old, new);
        let is_renamed = old.name() != new.name();
        if is_renamed && self.old.api.symbol(old.name()) == self.new.api.symbol(new.name()) {
            findings.raise(Impact::Source);
        } else if is_renamed {
            findings.raise(Subject::of(old).impact_of_loss());
        }
        findings.impact?;
        let action = if is_renamed { Action::Renamed } else { Action::Changed };
        let forms = (self.old.api.c_declaration(old), self.new.api.c_declaration(new));
        let old_name = is_renamed.then(|| old.name().to_owned());
        Some(Change { old_name, ..self.change(action, (old, new), findings, forms) })
    }

    fn relocation(&self, old: Item<'a>, new: Item<'a>) -> Option<Change> {
        let findings = self.has_providers().then(|| self.moves(old.name(), new.name()))?;
        findings.impact?;
        let listing = |side: &Side, item: Item| match side.listed_by(item.name()) {
            [] => "provided by nothing".to_owned(),
            providers => format!("provided by {}", names(providers).join(", ")),
        };
        let forms = (listing(&self.old, old), listing(&self.new, new));
        Some(self.change(Action::Moved, (old, new), findings, forms))
    }

    fn deprecation(&self, old: Item<'a>, new: Item<'a>) -> Option<Change> {
        let (before, after) = (old.about().deprecated, new.about().deprecated);
        let mut findings = Findings::of(Impact::Compatible);
        match (before, after) {
            _ if before == after => return None,
            (None, _) => {}
            (_, None) if self.has_lost_its_comments => return None,
            (_, None) => findings.add(Impact::Compatible, "is no longer deprecated"),
            // A header does not say since which version.
            _ if !self.has_providers() => return None,
            _ => findings.add(Impact::Compatible, "is deprecated since another version"),
        }
        let action = if before.is_none() { Action::Deprecated } else { Action::Changed };
        let forms = (deprecation_text(before), deprecation_text(after));
        Some(self.change(action, (old, new), findings, forms))
    }

    /// A change to an item that both sides have.
    fn change(
        &self,
        action: Action,
        (old, new): (Item<'a>, Item<'a>),
        findings: Findings,
        (before, after): (String, String),
    ) -> Change {
        let owners = [self.new.owners(new.name()), self.old.owners(old.name())];
        Change {
            experimental: self.was_only_experimental(old),
            providers: owners.into_iter().find(|list| !list.is_empty()).map_or(Vec::new(), names),
            before: Some(before),
            after: Some(after),
            ..Change::new(action, Subject::of(new), new.name(), findings)
        }
    }

    fn was_only_experimental(&self, old: Item<'a>) -> bool {
        let needed_by = self.old.needed_by(old.name());
        !needed_by.is_empty() && needed_by.iter().all(|&provider| self.was_experimental(provider))
    }

    fn sort(&self, changes: &mut [Change]) {
        let versions = self.old.api.versions.iter().chain(&self.new.api.versions);
        let numbers: HashMap<_, _> = versions.map(|own| (&own.name, own.number)).collect();
        changes.sort_by_cached_key(|change| {
            let provider = change.providers.first();
            let number = provider.and_then(|name| numbers.get(name)).copied();
            let heading = (provider.is_none(), number.is_none(), number, provider.cloned());
            let is_item = !change.subject.is_provider();
            let entry = (is_item, change.action, change.subject, change.name.clone());
            (std::cmp::Reverse(change.impact), heading, entry)
        });
    }
}

fn deprecates_constants(api: &Api) -> bool {
    api.constants.iter().any(|constant| constant.about.deprecated.is_some())
}

pub fn names(providers: &[Provider<'_>]) -> Vec<String> {
    providers.iter().map(|provider| provider.name().to_owned()).collect()
}

pub fn deprecation_text(deprecation: Option<Deprecation>) -> String {
    match deprecation {
        None => "not deprecated".to_owned(),
        Some(Deprecation::Always) => "deprecated".to_owned(),
        Some(Deprecation::Since(version)) => format!("deprecated since {version}"),
    }
}
