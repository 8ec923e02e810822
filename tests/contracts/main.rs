//! How the generator makes safe shims from contracts and reviews.

mod future;
mod invented;
mod misleading;
mod reviews;
mod signatures;
mod stability;
mod stated;

use clbind::internals::diagnostic::NoteKind;
use clbind::{Bindings, Builder, Error, Style};
use clbind_tests::Project;
use signatures::signature;

fn safe_style() -> Builder {
    Builder::new().style(Style::Safe)
}

/// Generates with one more annotation file, which holds these `tables`.
fn with_annotations(builder: Builder, tables: &str) -> Result<Bindings, Error> {
    let project = Project::empty();
    builder.annotations(project.write("own.toml", format!("format = 1\n{tables}"))).generate()
}

fn notes(bindings: &Bindings, kind: NoteKind) -> Vec<&str> {
    let notes = bindings.all_notes().iter().filter(|note| note.kind == kind);
    notes.map(|note| note.message.as_str()).collect()
}

/// The fingerprint that the warning about `command` asks a reviewer to put in.
#[track_caller]
fn offered_fingerprint(bindings: &Bindings, command: &str) -> String {
    let mut messages = bindings.all_notes().iter().map(|note| &note.message);
    let warning = messages.find(|message| message.starts_with(&format!("`{command}`"))).unwrap();
    warning.split_once("reviewed = [\"").unwrap().1[..8].to_owned()
}
