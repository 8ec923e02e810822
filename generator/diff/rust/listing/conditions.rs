//! The entries for what users rely on and no item declares: cargo features, and drivers' revisions.

use crate::diff::change::Subject;
use crate::diff::rust::entry::{Entry, Promise};
use crate::diff::rust::gate::{Gate, enabled_by};
use crate::diff::rust::snippet::Snippet;
use crate::diff::rust::tree::Tree;

pub fn features(tree: &Tree) -> Vec<Entry> {
    let Some(features) = &tree.features else { return Vec::new() };
    let entry = |(name, enables): (&String, &Vec<String>)| {
        let declaration = Snippet::text(format!("{name} = {enables:?}"));
        let mut entry = Entry::new(Subject::Feature, name, declaration, Gate::default());
        entry.promises.extend(enabled_by(name, features).into_iter().map(Promise::Enables));
        entry
    };
    features.iter().map(entry).collect()
}

/// An entry for each revision, since drivers that have it are refused once it is gone.
pub fn revisions(tree: &Tree) -> impl Iterator<Item = Entry> {
    tree.revisions.iter().flat_map(|(name, revisions)| {
        revisions.iter().map(move |revision| {
            let mut gate = Gate::default();
            gate.is_in_experimental_section = true;
            let text = Snippet::text(format!("accepts drivers that have revision {revision}"));
            Entry::new(Subject::Extension, &format!("{name} {revision}"), text, gate)
        })
    })
}
