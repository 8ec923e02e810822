//! What a person is told about a command whose shim is unsafe.

use super::Plan;
use super::shim::{Hazard, Verdict};
use crate::contract::{Entry, Ownership, Parameters, Review, fingerprint};
use crate::diagnostic::{Note, NoteKind};
use crate::ir::{Api, Command, Type};

/// Where an entry stands in an annotation file.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Nowhere,
    Command,
    Also,
}

impl Plan<'_> {
    /// A command is not at fault if the selection lacks what would free its memory or its objects.
    pub(super) fn warning(
        &self,
        command: &Command,
        entry: &Entry<'_>,
        place: Place,
        verdict: &Verdict,
    ) -> Option<Note> {
        let is_for_want_of_items = || self.lacks_allocator(entry) || self.lacks_counter(command);
        warning(self.inputs.api, command, entry, place, verdict)
            .filter(|note| !(note.kind == NoteKind::StillUnsafe && is_for_want_of_items()))
    }

    fn lacks_allocator(&self, entry: &Entry<'_>) -> bool {
        let Some(name) = entry.rule.memory.as_ref().map(|name| name.get_ref().as_str()) else {
            return false;
        };
        let rule = self.inputs.rules.allocators.get(name);
        rule.is_some_and(|rule| {
            let needed = [&rule.free, &rule.copy, &rule.set_argument];
            needed.iter().any(|command| !self.inputs.has_value(command.get_ref()))
        })
    }

    /// Whether a command that is not selected retains or releases a handle that this one needs counted.
    fn lacks_counter(&self, command: &Command) -> bool {
        let is_counter = self.counted_by(command).is_some();
        let needs_counting = |ty: &Type| {
            command.signature.types().any(|own| own == ty)
                && (is_counter || self.types.object(ty).is_none())
        };
        let commands = self.inputs.api.commands.iter();
        let mut left_out = commands.filter(|other| !self.inputs.has_value(&other.name));
        left_out.any(|other| self.counted_by(other).is_some_and(needs_counting))
    }

    /// The type of the handle that the command retains or releases.
    fn counted_by<'c>(&self, command: &'c Command) -> Option<&'c Type> {
        let facts = self.inputs.contracts.get(&command.name)?.contract.parameters.first()?;
        matches!(facts.ownership.value, Ownership::Retained | Ownership::Released)
            .then(|| &command.signature.parameters[0].ty)
    }
}

/// An entry with no review, or with an `unsafe` text, is unsafe on purpose and gets no warning.
fn warning(
    api: &Api,
    command: &Command,
    entry: &Entry<'_>,
    place: Place,
    verdict: &Verdict,
) -> Option<Note> {
    let table = if place == Place::Also { ".also" } else { "" };
    let unapproved = |problem| {
        format!("{problem}, so its shim is unsafe; {}", how_to_review(api, command, entry, table))
    };
    let (kind, message) = match (entry.review, verdict) {
        (Review::Revoked, _) => {
            (NoteKind::RevokedReview, unapproved("has changed since it was reviewed"))
        }
        (Review::None, _) if place == Place::Nowhere => {
            (NoteKind::UnreviewedCommand, unapproved("has not been reviewed"))
        }
        (Review::Valid, Verdict::Unsafe(hazards)) if entry.rule.condition.is_none() => {
            let reasons: Vec<_> = hazards.iter().map(Hazard::cause).collect();
            (
                NoteKind::StillUnsafe,
                format!("is reviewed, but its shim stays unsafe: {}", reasons.join("; ")),
            )
        }
        _ => return None,
    };
    Some(Note::new(kind, &command.about.origin, format!("`{}` {message}", command.name)))
}

/// Shows what would be approved, so that nobody approves an inference unseen.
pub fn how_to_review(api: &Api, command: &Command, entry: &Entry<'_>, table: &str) -> String {
    let name = &command.name;
    let summary = entry.contract.summary(Parameters { api, command });
    let facts = if summary.is_empty() { String::new() } else { format!(", which has {summary}") };
    format!(
        "check its contract (`clbind show {name}`){facts}; to approve it, put `reviewed = [\"{}\"]` under [safe.commands.{name}{table}]",
        fingerprint(api, command, &entry.contract)
    )
}
