//! The report on an update: what changed, and what needs a person.

use std::collections::HashSet;

use anyhow::Result;
use clbind::internals::annotate::{AnnotationFile, annotate};
use clbind::internals::diagnostic::NoteKind;
use clbind::internals::diff::{self, code};
use clbind::internals::report::{Checklist, Report};
use clbind::{Bindings, Note};

use super::spec::Spec;

/// A release, with the bindings made from it.
pub struct Generated<'a> {
    pub spec: &'a Spec,
    pub bindings: &'a Bindings,
}

/// Each kind of note has its list.
fn title(kind: NoteKind) -> &'static str {
    match kind {
        NoteKind::UnreviewedCommand => "New commands that are not yet reviewed",
        NoteKind::RevokedReview => "Reviews revoked by a changed signature or contract",
        NoteKind::StillUnsafe => "Reviewed commands that are still unsafe",
        NoteKind::UntypedConstant => "Constants with no type",
        NoteKind::UntypedQuery => "Queries with no result type",
        NoteKind::StaleAnnotation => "Stale annotations",
        NoteKind::UnknownMarkup => "Markup that clbind does not know",
        NoteKind::LeftOut => "Left out",
        NoteKind::Assumed => "Assumed",
    }
}

/// Whether the note tells of work that may stay undone from one release to the next.
pub fn is_backlog(note: &Note) -> bool {
    matches!(note.kind, NoteKind::UnreviewedCommand | NoteKind::UntypedQuery)
}

pub fn report(old: Generated, new: Generated) -> Result<Report> {
    let backlog = old.bindings.all_notes().iter().filter(|note| is_backlog(note));
    let backlog: HashSet<_> = backlog.map(|note| &note.message).collect();
    let mut notes: Vec<_> =
        new.bindings.all_notes().iter().filter(|note| !backlog.contains(&note.message)).collect();
    // What concerns the annotations comes before what concerns reading.
    notes.sort_by_key(|note| (note.kind < NoteKind::UnreviewedCommand, note.kind));

    let checklist = |notes: &[&Note]| Checklist {
        title: title(notes[0].kind),
        entries: notes.iter().map(|note| entry(note)).collect(),
    };
    let mut checklists = Vec::from_iter(changed_queries(old.spec, new.spec));
    checklists.extend(notes.chunk_by(|a, b| a.kind == b.kind).map(checklist));
    checklists.extend(without_text(old.spec, new.spec)?);
    Ok(Report { checklists: Some(checklists), ..changes(old.spec, new.spec)? })
}

pub fn changes(old: &Spec, new: &Spec) -> Result<Report> {
    let changes = diff::compare(&old.api, &new.api)?;
    Ok(Report { changes: Some(changes), ..Report::new(old.pin.label(), new.pin.label()) })
}

/// The place of a note is of use where there is something to edit or to look at.
fn entry(note: &Note) -> String {
    match note.kind {
        NoteKind::StaleAnnotation | NoteKind::UnknownMarkup => note.to_string(),
        _ => note.message.clone(),
    }
}

/// cl.xml shows nothing of these, and yet each changes a getter of the safe style.
fn changed_queries(old: &Spec, new: &Spec) -> Option<Checklist> {
    let mut entries = Vec::new();
    for (query, before) in old.queries.iter() {
        if let Some(after) = new.queries.get(query).filter(|&after| after != before) {
            let (before, after) =
                (old.api.c_declarator(before, ""), new.api.c_declarator(after, ""));
            entries.push(format!(
                "{} returned {}, and now returns {}",
                code(query),
                code(before),
                code(after)
            ));
        }
    }
    (!entries.is_empty())
        .then_some(Checklist { title: "Queries whose result type changed", entries })
}

/// What the release adds, and `registry/annotations/docs` does not describe.
fn without_text(old: &Spec, new: &Spec) -> Result<Option<Checklist>> {
    let lacking = |spec: &Spec| -> Result<Vec<String>> {
        let files = AnnotationFile::built_in(&spec.api, false)?;
        let annotated = annotate(spec.api.clone(), files, &mut Vec::new())?;
        Ok(annotated.facts.docs.lacking(&annotated.api))
    };
    let known: HashSet<_> = lacking(old)?.into_iter().collect();
    let names = lacking(new)?.into_iter().filter(|name| !known.contains(name));
    let entries: Vec<_> = names.map(|name| code(&name)).collect();
    Ok((!entries.is_empty()).then_some(Checklist { title: "New items with no text yet", entries }))
}
