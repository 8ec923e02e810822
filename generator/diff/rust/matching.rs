//! Pairs the entries of two outputs, and makes a change of each difference.

use std::collections::{BTreeMap, HashSet};

use super::entry::{Entry, Promise};
use super::judge::{Judge, Verdict};
use super::output::Features;
use super::snippet::Snippet;
use crate::diff::change::{Action, Change, Findings, Impact, Subject, code};

/// Entries with one name are forms of one item only within one of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Space {
    Types,
    Values,
    Fields,
    Features,
    Others,
}

/// The forms of one item: several if it is defined under several gates, or in several `impl`s.
#[derive(Default)]
struct Forms<'a> {
    old: Vec<&'a Entry>,
    new: Vec<&'a Entry>,
}

type Items<'a> = BTreeMap<(Space, Snippet), Forms<'a>>;

fn key(entry: &Entry) -> (Space, Snippet) {
    let space = match entry.subject {
        Subject::Module | Subject::Type | Subject::Trait | Subject::Reexport => Space::Types,
        Subject::Function
        | Subject::Method
        | Subject::Constant
        | Subject::Variable
        | Subject::Variant => Space::Values,
        Subject::Field => Space::Fields,
        Subject::Feature => Space::Features,
        _ => Space::Others,
    };
    (space, entry.name.clone())
}

pub fn changes(
    old: &[Entry],
    new: &[Entry],
    features: Option<&Features>,
    compares_features: bool,
) -> Vec<Change> {
    let mut items = Items::new();
    old.iter().for_each(|entry| items.entry(key(entry)).or_default().old.push(entry));
    new.iter().for_each(|entry| items.entry(key(entry)).or_default().new.push(entry));
    items.retain(|(space, _), _| compares_features || *space != Space::Features);
    let shared = items.iter().filter(|((space, _), forms)| {
        *space == Space::Types && !forms.old.is_empty() && !forms.new.is_empty()
    });
    let judge =
        Judge { features, shared_types: shared.map(|((_, name), _)| name.to_string()).collect() };
    let mut matcher =
        Matcher { items: &items, judge, regated: HashSet::new(), changes: Vec::new() };
    // Types come first in this order, so their members find them in `regated`.
    items.values().for_each(|forms| matcher.compare(forms));
    let mut changes = matcher.changes;
    changes.sort_by_cached_key(|change| {
        (
            change.experimental,
            !change.is_breaking(),
            change.action,
            change.subject == Subject::Implementation,
            change.name.clone(),
        )
    });
    changes.dedup();
    changes
}

struct Matcher<'a> {
    items: &'a Items<'a>,
    judge: Judge<'a>,
    /// The types whose gate has changed.
    regated: HashSet<String>,
    changes: Vec<Change>,
}

impl Matcher<'_> {
    fn compare(&mut self, forms: &Forms<'_>) {
        let mut is_matched = vec![false; forms.new.len()];
        for &old in &forms.old {
            let verdicts = forms.new.iter().map(|new| self.judge.judge(old, new)).enumerate();
            match verdicts.min_by_key(|(_, verdict)| verdict.findings.impact) {
                Some((index, verdict)) => {
                    is_matched[index] = true;
                    self.add_difference(old, forms.new[index], verdict);
                }
                None => self.add_removal(old),
            }
        }
        let added = forms.new.iter().zip(is_matched).filter(|(_, is_matched)| !is_matched);
        added.for_each(|(new, _)| self.add_addition(new));
    }

    fn add_difference(&mut self, old: &Entry, new: &Entry, verdict: Verdict) {
        if verdict.is_regated && new.subject == Subject::Type {
            self.regated.insert(new.name.to_string());
        }
        let follows_its_type = verdict.is_regated
            && new.subject == Subject::Implementation
            && new.owner.as_ref().is_some_and(|owner| self.regated.contains(owner));
        if verdict.findings.impact.is_none() || follows_its_type {
            return;
        }
        let needs_compiler = verdict.needs_compiler();
        let mut change = Change {
            before: Some(old.declaration.to_string()),
            after: Some(new.declaration.to_string()),
            needs_compiler,
            ..change(Action::Changed, new, verdict.findings)
        };
        // An item that turns stable is news to those who use no experimental ones.
        change.experimental =
            old.gate.is_experimental() && (change.is_breaking() || new.gate.is_experimental());
        if new.subject == Subject::Extension {
            change.impact = Impact::Abi;
        }
        self.changes.push(change);
    }

    fn add_removal(&mut self, old: &Entry) {
        if self.goes_without_saying(old) {
            return;
        }
        let findings = Findings::of(Impact::Source);
        let before = Some(old.declaration.to_string());
        self.changes.push(Change { before, ..change(Action::Removed, old, findings) });
    }

    fn add_addition(&mut self, new: &Entry) {
        if self.goes_without_saying(new) || new.subject == Subject::Extension {
            return;
        }
        let mut findings = Findings::default();
        let mut experimental = new.gate.is_experimental();
        if let Some((name, owner)) = self.closed_owner(new) {
            findings.add(
                Impact::Source,
                format!("code that spells out all of {} lacks it", code(name)),
            );
            experimental |= owner.gate.is_experimental();
        }
        let after = Some(new.declaration.to_string());
        self.changes.push(Change { after, experimental, ..change(Action::Added, new, findings) });
    }

    /// The traits of a type that comes or goes would only bury the rest.
    fn goes_without_saying(&self, entry: &Entry) -> bool {
        entry.subject == Subject::Implementation
            && entry.owner.as_ref().is_some_and(|owner| !self.judge.shared_types.contains(owner))
    }

    /// The old type or trait whose users would have to name the new `member`.
    fn closed_owner<'e>(&'e self, member: &'e Entry) -> Option<(&'e str, &'e Entry)> {
        let name = member.owner.as_ref().filter(|_| member.is_required)?;
        let forms = self.items.get(&(Space::Types, Snippet::text(name)))?;
        let is_closed = |owner: &&&Entry| {
            owner.promises.contains(&Promise::Exhaustive)
                || owner.promises.contains(&Promise::Implementable)
        };
        Some((name, forms.old.iter().find(is_closed)?))
    }
}

fn change(action: Action, entry: &Entry, findings: Findings) -> Change {
    let name = entry.name.on_one_line();
    let name = name.strip_prefix("impl ").unwrap_or(&name);
    Change {
        experimental: entry.gate.is_experimental(),
        ..Change::new(action, entry.subject, name, findings)
    }
}
