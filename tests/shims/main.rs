//! The safe shims: how the generator makes them from shapes and reviews, and that each one works.

mod checkers;
mod coverage;
mod future;
mod invented;
mod libraries;
mod real;
mod reviews;
mod rig;
mod stubbed;
mod values;

use clbind::internals::diagnostic::NoteKind;
use clbind::{Bindings, Builder, Style};

fn safe_style() -> Builder {
    Builder::new().style(Style::Safe)
}

fn notes(bindings: &Bindings, kind: NoteKind) -> Vec<&str> {
    let notes = bindings.all_notes().iter().filter(|note| note.kind == kind);
    notes.map(|note| note.message.as_str()).collect()
}

/// The signature of the public method `name`, on one line, if there is just one.
#[track_caller]
fn signature(bindings: &Bindings, name: &str) -> Option<String> {
    let source = bindings.source().unwrap();
    let starts = ["pub fn", "pub unsafe fn"]
        .into_iter()
        .flat_map(|keywords| ['(', '<'].map(|next| format!("{keywords} {name}{next}")));
    let mut found = starts.flat_map(|start| source.find(&start));
    let text = source[found.next()?..].split(" {\n").next().unwrap();
    assert_eq!(found.next(), None, "there are several methods called {name}");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(text.replace("( ", "(").replace(", )", ")"))
}
