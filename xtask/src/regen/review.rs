//! The report on an update: what changed, and what needs a person.

use std::collections::HashSet;

use anyhow::Result;
use clbind::internals::diagnostic::{Gap, GapKind, NoteKind};
use clbind::internals::diff;
use clbind::internals::report::{Checklist, Report};
use clbind::{Bindings, Builder, Note};

use super::spec::Spec;

/// Each kind of note has its list.
fn note_title(kind: NoteKind) -> &'static str {
    match kind {
        NoteKind::UnreviewedCommand => "New commands that are not yet reviewed",
        NoteKind::RevokedReview => "Reviews revoked by a changed signature",
        NoteKind::StillUnsafe => "Reviewed commands that are still unsafe",
        NoteKind::UntypedConstant => "Constants with no type",
        NoteKind::UntypedQuery => "Queries with no result type",
        NoteKind::StaleAnnotation => "Stale annotations",
        NoteKind::UnknownMarkup => "Markup that clbind does not know",
        NoteKind::LeftOut => "Left out",
        NoteKind::Assumed => "Assumed",
    }
}

/// So has each kind of gap.
fn gap_title(kind: GapKind) -> &'static str {
    match kind {
        GapKind::ChangedQuery => "Queries whose result type changed",
        GapKind::RefusedFlag => "Flags that safe code refuses",
        GapKind::UnknownPixelSize => "Image formats with no pixel size",
        GapKind::KeyWithoutSetter => "Property keys with no setter",
        GapKind::UnownedHandle => "Handles that no Rust type owns",
        GapKind::OnlyInSys => "Constants that the safe style does not have",
        GapKind::NoTopic => "Methods with no topic",
        GapKind::NoReplacement => "Deprecations that name no replacement",
        GapKind::NoText => "New items with no text yet",
    }
}

/// Whether the note tells of work that may stay undone from one release to the next.
pub fn is_backlog(note: &Note) -> bool {
    matches!(note.kind, NoteKind::UnreviewedCommand | NoteKind::UntypedQuery)
}

/// `bindings` are those of `new`. Work that `old` had left undone is not listed again.
pub fn report(builder: &Builder, old: &Spec, new: &Spec, bindings: &Bindings) -> Result<Report> {
    let before = old.survey(builder, old)?;
    let backlog = before.notes.iter().filter(|note| is_backlog(note));
    let backlog: HashSet<_> = backlog.map(|note| &note.message).collect();
    let mut notes: Vec<_> =
        bindings.all_notes().iter().filter(|note| !backlog.contains(&note.message)).collect();
    // What concerns the annotations comes before what concerns reading.
    notes.sort_by_key(|note| (note.kind < NoteKind::UnreviewedCommand, note.kind));

    let known_gaps: HashSet<_> = before.gaps.iter().collect();
    let mut gaps = new.survey(builder, old)?.gaps;
    gaps.retain(|gap| !known_gaps.contains(gap));
    gaps.sort_by_key(|gap| gap.kind);

    let note_list = |notes: &[&Note]| Checklist {
        title: note_title(notes[0].kind),
        entries: notes.iter().map(|note| entry(note)).collect(),
    };
    let gap_list = |gaps: &[Gap]| Checklist {
        title: gap_title(gaps[0].kind),
        entries: gaps.iter().map(|gap| gap.message.clone()).collect(),
    };
    let mut checklists = Vec::from_iter(notes.chunk_by(|a, b| a.kind == b.kind).map(note_list));
    checklists.extend(gaps.chunk_by(|a, b| a.kind == b.kind).map(gap_list));
    Ok(Report { checklists: Some(checklists), ..changes(old, new)? })
}

pub fn changes(old: &Spec, new: &Spec) -> Result<Report> {
    let changes = diff::compare(&old.api, &new.api)?;
    Ok(Report { changes: Some(changes), ..Report::new(old.pin.label(), new.pin.label()) })
}

/// The place of a note is of use where there is something to edit or to look at.
fn entry(note: &Note) -> String {
    match note.kind {
        NoteKind::StaleAnnotation | NoteKind::UnknownMarkup | NoteKind::LeftOut => note.to_string(),
        _ => note.message.clone(),
    }
}
