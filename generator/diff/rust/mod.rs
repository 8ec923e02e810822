//! Compares the public Rust API of two generated outputs, without compiling either.
//!
//! Each output is loaded into a tree of modules, with its includes and macros expanded. Its public
//! paths are then listed as entries, in a spelling that does not depend on where an item is
//! defined or how a type is written. Last, the entries of the two sides are paired and judged.

mod auto_traits;
mod canonical;
mod entry;
mod experimental;
mod external;
mod fold;
mod gate;
mod judge;
mod listing;
mod load;
mod macros;
mod matching;
mod members;
mod outline;
mod output;
mod resolve;
mod snippet;
mod surface;
mod tree;

use std::fmt;

pub use output::Output;
use serde::Serialize;
use surface::Surface;

use super::change::Change;
use crate::diagnostic::{Note, Result};

/// The part of a version number that has to go up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bump {
    None,
    Patch,
    Minor,
    Major,
}

impl fmt::Display for Bump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// How one output's API differs from another's.
#[derive(Default)]
pub struct ApiDiff {
    /// The stable items and then the experimental ones, each with their breaks first.
    pub changes: Vec<Change>,
    /// Whether any code or docs differ, public or not.
    pub has_other_code: bool,
    /// On what could not be compared.
    pub notes: Vec<Note>,
}

impl ApiDiff {
    /// Experimental items promise nothing, so a break among them counts as an addition.
    pub fn bump(&self) -> Bump {
        self.bump_for(|change| !change.experimental)
    }

    pub fn bump_with_experimental(&self) -> Bump {
        self.bump_for(|_| true)
    }

    fn bump_for(&self, is_promised: fn(&Change) -> bool) -> Bump {
        let bumps =
            self.changes.iter().map(|change| match change.is_breaking() && is_promised(change) {
                true => Bump::Major,
                false => Bump::Minor,
            });
        bumps.max().unwrap_or(if self.has_other_code { Bump::Patch } else { Bump::None })
    }
}

pub fn compare(old: &Output, new: &Output) -> Result<ApiDiff> {
    let mut notes = Vec::new();
    let old_tree = load::load(old, &mut notes)?;
    let new_tree = load::load(new, &mut notes)?;
    let new_surface = Surface::new(&new_tree);
    let mut old_surface = Surface::new(&old_tree);
    old_surface.adopt_names_of(&new_surface);

    let unknown = output::Features::new();
    let features =
        (old.is_crate && new.is_crate).then(|| new_tree.features.as_ref().unwrap_or(&unknown));
    let have_manifests = old_tree.features.is_some() && new_tree.features.is_some();
    let changes = matching::changes(
        &listing::list(&old_surface)?,
        &listing::list(&new_surface)?,
        features,
        have_manifests,
    );
    Ok(ApiDiff { changes, has_other_code: old_tree.fingerprint != new_tree.fingerprint, notes })
}
