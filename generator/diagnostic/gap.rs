//! What the bindings lack for want of an annotation, without being wrong.
//!
//! A gap is no warning, since it may stay for good. An update lists those that it brings.

use super::Note;

/// All that is left to do for one registry.
#[derive(Default)]
pub struct Survey {
    /// On annotations and on the safe style.
    pub notes: Vec<Note>,
    pub gaps: Vec<Gap>,
}

/// It names no place in a file, so that it compares equal from one release to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    pub kind: GapKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum GapKind {
    /// A query whose result has another Rust type than in the release before.
    ChangedQuery,
    RefusedFlag,
    UnknownPixelSize,
    KeyWithoutSetter,
    UnownedHandle,
    /// A constant that became nothing in the safe style, for a reason that no other kind names.
    OnlyInSys,
    NoTopic,
    NoReplacement,
    NoText,
}

impl Gap {
    pub fn new(kind: GapKind, message: String) -> Self {
        Self { kind, message }
    }

    /// A gap whose kind says all but the name.
    pub fn named(kind: GapKind, name: &str) -> Self {
        Self::new(kind, format!("`{name}`"))
    }
}
