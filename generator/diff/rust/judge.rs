//! Decides what the differences between two forms of one item do to its users.

use std::collections::HashSet;

use super::entry::{Entry, Promise};
use super::members::{GENERIC_PARAMETERS, OWNING_TYPE};
use super::output::Features;
use super::snippet::Snippet;
use crate::diff::change::{Findings, Impact, Subject, code};

/// Longer types are not written out in a detail if the declarations show the change as well.
const MAX_REPEATED: usize = 100;

pub struct Judge<'a> {
    /// Those of the new side. `None` if a side is a single file, which has no features to compare.
    pub features: Option<&'a Features>,
    /// The paths of the types that both sides have.
    pub shared_types: HashSet<String>,
}

#[derive(Default)]
pub struct Verdict {
    pub findings: Findings,
    /// Whether any break is certain. Otherwise the item has only become more generic.
    has_certain_break: bool,
    pub is_regated: bool,
}

impl Verdict {
    pub fn needs_compiler(&self) -> bool {
        self.findings.impact > Some(Impact::Compatible) && !self.has_certain_break
    }

    fn add_break(&mut self, is_certain: bool, detail: String) {
        self.has_certain_break |= is_certain;
        self.findings.add(Impact::Source, detail);
    }
}

impl Judge<'_> {
    pub fn judge(&self, old: &Entry, new: &Entry) -> Verdict {
        let mut verdict = Verdict::default();
        compare_signatures(old, new, &mut verdict);
        self.compare_promises(old, new, &mut verdict);
        self.compare_gates(old, new, &mut verdict);
        match (old.is_deprecated, new.is_deprecated) {
            (false, true) => verdict.findings.add(Impact::Compatible, "is now deprecated"),
            (true, false) => verdict.findings.add(Impact::Compatible, "is no longer deprecated"),
            _ => {}
        }
        if verdict.needs_compiler() {
            let detail =
                "it is more generic, so old calls may still compile; only the compiler can tell";
            verdict.findings.add(Impact::Source, detail);
        }
        verdict
    }

    fn compare_promises(&self, old: &Entry, new: &Entry, verdict: &mut Verdict) {
        // A path that comes or goes is a change of its own.
        let counts = |promise: &&Promise| match promise {
            Promise::SameTypeAs(path) => self.shared_types.contains(path),
            _ => true,
        };
        for lost in old.promises.difference(&new.promises).filter(counts) {
            verdict.add_break(true, lost.when_lost());
        }
        for gained in new.promises.difference(&old.promises).filter(counts) {
            verdict.findings.add(Impact::Compatible, gained.when_gained());
        }
    }

    fn compare_gates(&self, old: &Entry, new: &Entry, verdict: &mut Verdict) {
        let none = Features::new();
        let (before, after, features) = match self.features {
            Some(features) => (old.gate.clone(), new.gate.clone(), features),
            None => (old.gate.without_features(), new.gate.without_features(), &none),
        };
        let cfg =
            |condition: Option<String>| code(format!("cfg({})", condition.unwrap_or_default()));
        if !before.implies(&after, features) {
            verdict.is_regated = true;
            verdict.add_break(true, format!("moves behind {}", cfg(after.beyond(&before))));
        } else if !after.implies(&before, features) {
            verdict.is_regated = true;
            let detail = format!("no longer needs {}", cfg(before.beyond(&after)));
            verdict.findings.add(Impact::Compatible, detail);
        }
    }
}

fn compare_signatures(old: &Entry, new: &Entry, verdict: &mut Verdict) {
    let shown = |snippet: &Snippet| code(snippet.on_one_line());
    let changes = |label: &str, before, after| {
        let forms = format!(" from {} to {}", shown(before), shown(after));
        let is_redundant = forms.len() > MAX_REPEATED && old.declaration != new.declaration;
        format!("{label} changes{}", if is_redundant { "" } else { &forms })
    };
    let is_more_generic = new.generality > old.generality;
    let is_generic = |ty: &Snippet| {
        ty.mentions("impl") || (1..=new.generality).any(|n| ty.mentions(&format!("T{n}")))
    };

    for before in &old.aspects {
        match new.aspects.iter().find(|after| after.label == before.label) {
            Some(after) if after.value == before.value => {}
            Some(after) => {
                let may_follow = [GENERIC_PARAMETERS, OWNING_TYPE].contains(&&*after.label)
                    || is_generic(&after.value);
                verdict.add_break(
                    !(is_more_generic && may_follow),
                    changes(&before.label, &before.value, &after.value),
                );
            }
            None => verdict.add_break(true, format!("{} is gone", before.label)),
        }
    }
    if old.subject == Subject::Variant && old.promises.contains(&Promise::Exhaustive) {
        let gained = new
            .aspects
            .iter()
            .filter(|after| old.aspects.iter().all(|own| own.label != after.label));
        gained.for_each(|after| verdict.add_break(true, format!("{} is new", after.label)));
    }
    if old.parameters.len() != new.parameters.len() {
        let (before, after) = (old.parameters.len(), new.parameters.len());
        verdict
            .add_break(true, format!("its number of parameters changes from {before} to {after}"));
    } else {
        let pairs = old.parameters.iter().zip(&new.parameters).enumerate();
        for (index, (before, after)) in pairs.filter(|(_, (before, after))| before != after) {
            let name = new.order.get(index).map_or((index + 1).to_string(), code);
            let may_accept_more = after.mentions("impl") || (is_more_generic && is_generic(after));
            verdict.add_break(
                !may_accept_more,
                changes(&format!("its parameter {name}"), before, after),
            );
        }
    }
    if shared_order(old, new) != shared_order(new, old) {
        let what = if old.subject == Subject::Type { "fields" } else { "parameters" };
        verdict.add_break(true, format!("its {what} change places"));
    }
    // `?Sized` is written as a bound, but lifts one.
    let lifts = |bound: &Snippet| bound.to_string().ends_with("?Sized");
    let gained = new.bounds.difference(&old.bounds).map(|bound| (bound, "now", !lifts(bound)));
    let lost = old.bounds.difference(&new.bounds).map(|bound| (bound, "no longer", lifts(bound)));
    let trades_bounds = !old.bounds.is_subset(&new.bounds);
    for (bound, when, is_stricter) in gained.chain(lost) {
        let detail = format!("{when} has the bound {}", shown(bound));
        match is_stricter {
            true => verdict.add_break(!is_more_generic && !trades_bounds, detail),
            false => verdict.findings.add(Impact::Compatible, detail),
        }
    }
}

/// The names in `entry`'s order that `other` has too.
fn shared_order<'a>(entry: &'a Entry, other: &Entry) -> Vec<&'a String> {
    let others: HashSet<_> = other.order.iter().collect();
    entry.order.iter().filter(|name| *name != "_" && others.contains(name)).collect()
}
