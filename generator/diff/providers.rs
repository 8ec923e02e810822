//! Compares versions and extensions, and which of them provide an item.
//!
//! Such a change breaks source if a selection that had an item no longer has it.

use super::Comparison;
use super::change::{Action, Change, Findings, Impact, Subject, code};
use super::condition;
use crate::ir::{Api, Condition, Extension, Provider, VersionNumber};

impl<'a> Comparison<'a> {
    pub(super) fn provider_changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for old in self.old.api.providers() {
            match self.successor(old) {
                Some(new) => changes.extend(self.changes_of_provider(old, new)),
                None => {
                    let findings = Findings::of(Impact::Source);
                    changes.push(self.provider_change(Action::Removed, Some(old), None, findings));
                }
            }
        }
        let kept: Vec<_> = self.old.api.providers().filter_map(|old| self.successor(old)).collect();
        for new in self.new.api.providers().filter(|&new| !includes(&kept, new)) {
            changes.push(self.provider_change(Action::Added, None, Some(new), Findings::default()));
        }
        changes
    }

    /// What a provider of the old API is in the new one.
    pub(super) fn successor(&self, old: Provider<'a>) -> Option<Provider<'a>> {
        let name = self.renames.new_name(subject(old), old.name());
        match old {
            Provider::Version(_) => self.new.api.versions.get(name).map(Provider::Version),
            Provider::Extension(_) => self.new.api.extensions.get(name).map(Provider::Extension),
        }
    }

    fn changes_of_provider(&self, old: Provider<'a>, new: Provider<'a>) -> Vec<Change> {
        let mut findings = Findings::default();
        let mut deprecation = Findings::default();
        match (old, new) {
            (Provider::Extension(old), Provider::Extension(new)) => {
                findings = self.extensions(old, new);
                match &new.obsoleted_by {
                    _ if old.obsoleted_by == new.obsoleted_by => {}
                    Some(other) => {
                        deprecation.add(Impact::Compatible, format!("by {}", code(other)));
                    }
                    None => findings.add(Impact::Compatible, "is no longer obsolete"),
                }
            }
            (Provider::Version(old), Provider::Version(new)) if old.number != new.number => {
                findings.add(Impact::Source, "its number changes");
            }
            _ => {}
        }
        let action = if old.name() == new.name() { Action::Changed } else { Action::Renamed };
        if action == Action::Renamed {
            findings.raise(Impact::Source);
        }
        [(action, findings), (Action::Deprecated, deprecation)]
            .into_iter()
            .filter(|(_, findings)| findings.impact.is_some())
            .map(|(action, findings)| self.provider_change(action, Some(old), Some(new), findings))
            .collect()
    }

    fn extensions(&self, old: &Extension, new: &Extension) -> Findings {
        let mut findings = Findings::default();
        // Older registries have no such attribute.
        if let (Some(before), Some(after)) = (old.revision, new.revision)
            && before != after
        {
            findings.add(Impact::Compatible, format!("its revision goes from {before} to {after}"));
            if old.experimental {
                let detail = format!(
                    "the safe style will refuse every driver that has {before}, unless annotations call that compatible"
                );
                findings.add(Impact::Abi, detail);
            }
        }
        match (old.experimental, new.experimental) {
            (false, true) => {
                findings.add(Impact::Source, "becomes experimental, and so is left out by default");
            }
            (true, false) => findings.add(Impact::Compatible, "is no longer experimental"),
            _ => {}
        }
        let needs = first_version(self.new.api, new.depends.as_ref());
        if let Some(needs) = needs
            && Some(needs) > first_version(self.old.api, old.depends.as_ref())
        {
            findings.add(Impact::Source, format!("now needs version {needs}"));
        } else if !condition::equivalent(old.depends.as_ref(), new.depends.as_ref()) {
            findings.add(Impact::Compatible, "its dependencies change");
        }
        match &new.promoted_to {
            _ if old.promoted_to == new.promoted_to => {}
            Some(other) => {
                findings.add(Impact::Compatible, format!("is promoted to {}", code(other)))
            }
            None => findings.add(Impact::Compatible, "is no longer promoted"),
        }
        findings
    }

    fn provider_change(
        &self,
        action: Action,
        old: Option<Provider<'a>>,
        new: Option<Provider<'a>>,
        findings: Findings,
    ) -> Change {
        let provider = new.or(old).expect("a change has at least one side");
        Change {
            old_name: old.filter(|_| action == Action::Renamed).map(|old| old.name().to_owned()),
            experimental: old.map_or(provider.is_experimental(), |old| self.was_experimental(old)),
            providers: vec![provider.name().to_owned()],
            before: old.map(facts),
            after: new.map(facts),
            ..Change::new(action, subject(provider), provider.name(), findings)
        }
    }

    /// A registry from before the mark existed had experimental extensions all the same.
    pub(super) fn was_experimental(&self, old: Provider<'a>) -> bool {
        let is_marked = |api: &Api| api.extensions.iter().any(|extension| extension.experimental);
        old.is_experimental()
            || (self.successor(old).is_some_and(Provider::is_experimental)
                && !is_marked(self.old.api))
    }

    /// How the providers of an item differ.
    pub(super) fn moves(&self, old_name: &str, new_name: &str) -> Findings {
        let mut findings = Findings::default();
        let now = self.new.listed_by(new_name);
        let mut kept = Vec::new();
        for &old in self.old.listed_by(old_name) {
            let successor = self.successor(old);
            if let Some(new) = successor.filter(|&new| includes(now, new)) {
                note_condition(
                    &mut findings,
                    self.new.api,
                    new,
                    when(old, old_name),
                    when(new, new_name),
                );
                kept.push(new);
            } else if successor.is_some_and(|new| self.still_brings(new, new_name)) {
                let detail = format!("leaves {}, which still brings it in", code(old.name()));
                findings.add(Impact::Compatible, detail);
            } else {
                findings.add(Impact::Source, format!("leaves {}", code(old.name())));
            }
        }
        for new in now.iter().filter(|&&new| !includes(&kept, new)) {
            findings.add(Impact::Compatible, format!("joins {}", code(new.name())));
        }
        findings
    }

    /// Whether every selection that has `provider` has the item.
    fn still_brings(&self, provider: Provider<'a>, item: &str) -> bool {
        let (version, depends) = match provider {
            Provider::Version(version) => (Some(version.number), None),
            Provider::Extension(Extension { depends, .. }) => {
                (first_version(self.new.api, depends.as_ref()), depends.as_ref())
            }
        };
        self.new.needed_by(item).iter().any(|other| match other {
            Provider::Version(other) => Some(other.number) <= version,
            Provider::Extension(Extension { name, .. }) => {
                name == provider.name()
                    || condition::implies(depends, Some(&Condition::Has(name.clone())))
            }
        })
    }
}

fn subject(provider: Provider<'_>) -> Subject {
    match provider {
        Provider::Version(_) => Subject::Version,
        Provider::Extension(_) => Subject::Extension,
    }
}

fn includes(providers: &[Provider<'_>], provider: Provider<'_>) -> bool {
    providers.iter().any(|other| other.name() == provider.name())
}

/// The oldest version under which `depends` can hold.
fn first_version(api: &Api, depends: Option<&Condition>) -> Option<VersionNumber> {
    let each =
        |parts: &[Condition]| Vec::from_iter(parts.iter().map(|p| first_version(api, Some(p))));
    let named = match depends {
        Some(Condition::Has(name)) => api.versions.get(name).map(|version| version.number),
        Some(Condition::All(parts)) => each(parts).into_iter().max().flatten(),
        Some(Condition::Any(parts)) => each(parts).into_iter().min().flatten(),
        Some(Condition::Not(_)) | None => None,
    };
    named.or(api.versions.iter().next().map(|oldest| oldest.number))
}

/// The condition under which `provider` has an item that it lists; `None` for always.
fn when(provider: Provider<'_>, item: &str) -> Option<Condition> {
    let listing =
        provider.provisions().iter().filter(|own| own.items.iter().any(|own| own == item));
    listing.map(|provision| provision.when.clone()).collect::<Option<_>>().map(Condition::Any)
}

fn note_condition(
    findings: &mut Findings,
    api: &Api,
    provider: Provider<'_>,
    old: Option<Condition>,
    new: Option<Condition>,
) {
    if condition::equivalent(old.as_ref(), new.as_ref()) {
        return;
    }
    let selected = |when: &Option<Condition>| when.as_ref().map(|when| as_selected(api, when));
    let widens = condition::implies(selected(&old).as_ref(), selected(&new).as_ref());
    let describe = |when: Option<Condition>| {
        when.map_or("always".to_owned(), |when| format!("if {}", code(condition::text(&when))))
    };
    findings.add(
        if widens { Impact::Compatible } else { Impact::Source },
        format!("was in {} {}, and is now {}", code(provider.name()), describe(old), describe(new)),
    );
}

/// The part of a condition that a selection heeds: negations and the platform's macros always hold.
fn as_selected(api: &Api, condition: &Condition) -> Condition {
    let each = |parts: &[Condition]| parts.iter().map(|part| as_selected(api, part)).collect();
    match condition {
        Condition::Has(name) if api.versions.contains(name) || api.extensions.contains(name) => {
            condition.clone()
        }
        Condition::Has(_) | Condition::Not(_) => Condition::All(Vec::new()),
        Condition::All(parts) => Condition::All(each(parts)),
        Condition::Any(parts) => Condition::Any(each(parts)),
    }
}

/// A provider's own facts, one on a line.
pub fn facts(provider: Provider<'_>) -> String {
    let extension = match provider {
        Provider::Version(version) => return format!("version {}", version.number),
        Provider::Extension(extension) => extension,
    };
    let lines = [
        Some(format!("extension {}", extension.name)),
        extension.revision.map(|revision| format!("revision {revision}")),
        extension.experimental.then(|| "experimental".to_owned()),
        extension
            .depends
            .as_ref()
            .map(|depends| format!("depends on {}", condition::text(depends))),
        extension.promoted_to.as_ref().map(|other| format!("promoted to {other}")),
        extension.obsoleted_by.as_ref().map(|other| format!("obsoleted by {other}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}
