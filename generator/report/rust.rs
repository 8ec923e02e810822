//! The part of a report that is about the Rust API. Each format lays it out in its own way.

use super::counted;
use crate::diff::Change;
use crate::diff::rust::{ApiDiff, Bump};

pub const TITLE: &str = "Rust API";

/// The changes that are alike in whether they break, and whether they are experimental.
pub struct Group<'a> {
    pub title: &'static str,
    pub is_breaking: bool,
    pub changes: &'a [Change],
}

pub fn groups(diff: &ApiDiff) -> impl Iterator<Item = Group<'_>> {
    let kind = |change: &Change| (change.experimental, change.is_breaking());
    diff.changes.chunk_by(move |a, b| kind(a) == kind(b)).map(move |changes| {
        let title = match kind(&changes[0]) {
            (false, true) => "Breaks",
            (false, false) => "Additions and compatible changes",
            (true, true) => "Breaks in experimental items",
            (true, false) => "Additions and compatible changes in experimental items",
        };
        Group { title, is_breaking: changes[0].is_breaking(), changes }
    })
}

/// Such as "2 breaks, 7 compatible changes, 1 experimental break."
pub fn summary(diff: &ApiDiff) -> String {
    let count = |group: Group<'_>| {
        let noun = match (group.changes[0].experimental, group.is_breaking) {
            (false, true) => "break",
            (false, false) => "compatible change",
            (true, true) => "experimental break",
            (true, false) => "compatible experimental change",
        };
        counted(group.changes.len(), noun)
    };
    match Vec::from_iter(groups(diff).map(count)) {
        counts if !counts.is_empty() => counts.join(", ") + ".",
        _ if diff.has_other_code => "No public item changes, but other code or docs do.".to_owned(),
        _ => "No changes.".to_owned(),
    }
}

/// The last line, such as "Version bump: minor".
pub fn verdict(diff: &ApiDiff) -> String {
    match (diff.bump(), diff.bump_with_experimental()) {
        (Bump::Minor, Bump::Major) => {
            "Version bump: minor (breaks in experimental items aside)".to_owned()
        }
        (bump, _) => format!("Version bump: {bump}"),
    }
}
