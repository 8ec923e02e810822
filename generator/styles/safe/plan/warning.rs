//! What a person is told about a command whose shim is unsafe.

use super::Plan;
use super::shim::{Hazard, Verdict};
use crate::contract::{Entry, Parameters, Review, fingerprint};
use crate::diagnostic::{Note, NoteKind};
use crate::ir::{Api, Command};

/// Where an entry stands in an annotation file.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Nowhere,
    Command,
    Also,
}

impl Plan<'_> {
    /// A command is not at fault if the selected version lacks the allocator of its memory.
    pub(super) fn warning(
        &self,
        command: &Command,
        entry: &Entry<'_>,
        place: Place,
        verdict: &Verdict,
    ) -> Option<Note> {
        let inputs = &self.inputs;
        let memory = entry.rule.memory.as_ref();
        let allocator =
            memory.and_then(|name| inputs.rules.allocators.get(name.get_ref().as_str()));
        let lacks_allocator = allocator.is_some_and(|own| !inputs.has_value(own.free.get_ref()));
        warning(inputs.api, command, entry, place, verdict)
            .filter(|note| !(note.kind == NoteKind::StillUnsafe && lacks_allocator))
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
