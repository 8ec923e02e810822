//! One public item, as the facts that a user's code can depend on.

use std::collections::BTreeSet;

use super::gate::Gate;
use super::snippet::Snippet;
use crate::diff::change::{Subject, code};

pub struct Entry {
    pub subject: Subject,
    /// The path that users write. An `impl` has none, and goes by its header.
    pub name: Snippet,
    /// The path of the type or trait that it belongs to.
    pub owner: Option<String>,
    /// As it is written, for the report. All else is in canonical spelling.
    pub declaration: Snippet,
    pub gate: Gate,
    pub is_deprecated: bool,
    /// Any change to these is a break.
    pub aspects: Vec<Aspect>,
    /// Those of a function, `self` included. Any change is a break.
    pub parameters: Vec<Snippet>,
    /// Gaining one is a break.
    pub bounds: BTreeSet<Snippet>,
    /// Losing one is a break.
    pub promises: BTreeSet<Promise>,
    /// The names of parameters, or of fields with a fixed layout. Code may compile and misbehave
    /// if they change places.
    pub order: Vec<String>,
    /// How many types a caller gets to choose.
    pub generality: usize,
    /// Whether code that spells out all of the owner must name this: a field, a variant, or a
    /// member of a trait that has no default.
    pub is_required: bool,
}

pub struct Aspect {
    /// Such as "its result".
    pub label: String,
    pub value: Snippet,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    Safe,
    Const,
    Mutable,
    AutoTrait(&'static str),
    /// A struct that users can build and take apart, or an enum that they can match in full.
    Exhaustive,
    /// A trait that users can implement.
    Implementable,
    /// A member of a trait that has a default.
    Provided,
    Layout(String),
    /// A generic parameter, counted from 1, and its default.
    Default(usize, Snippet),
    SameTypeAs(String),
    /// A feature that this feature turns on.
    Enables(String),
}

impl Promise {
    pub fn when_lost(&self) -> String {
        match self {
            Self::Safe => "becomes `unsafe`".to_owned(),
            _ => self.phrase("no longer"),
        }
    }

    pub fn when_gained(&self) -> String {
        match self {
            Self::Safe => "is no longer `unsafe`".to_owned(),
            _ => self.phrase("now"),
        }
    }

    fn phrase(&self, when: &str) -> String {
        match self {
            Self::Safe => format!("is {when} safe"),
            Self::Const => format!("is {when} `const`"),
            Self::Mutable => format!("is {when} `mut`"),
            Self::AutoTrait(name) => format!("is {when} `{name}`"),
            Self::Exhaustive => format!("can {when} be built or matched in full outside its crate"),
            Self::Implementable => format!("can {when} be implemented outside its crate"),
            Self::Provided => format!("{when} has a default"),
            Self::Layout(layout) => format!("is {when} {}", code(format!("repr({layout})"))),
            Self::Default(number, default) => {
                format!(
                    "its generic parameter {number} {when} defaults to {}",
                    code(default.to_string())
                )
            }
            Self::SameTypeAs(path) => format!("is {when} the same type as {}", code(path)),
            Self::Enables(feature) => format!("{when} turns on {}", code(feature)),
        }
    }
}

impl Entry {
    pub fn new(subject: Subject, path: &str, declaration: Snippet, gate: Gate) -> Self {
        Self {
            subject,
            name: Snippet::text(path),
            owner: None,
            declaration,
            gate,
            is_deprecated: false,
            aspects: Vec::new(),
            parameters: Vec::new(),
            bounds: BTreeSet::new(),
            promises: BTreeSet::new(),
            order: Vec::new(),
            generality: 0,
            is_required: false,
        }
    }

    pub fn add_aspect(&mut self, label: impl Into<String>, value: Snippet) {
        self.aspects.push(Aspect { label: label.into(), value });
    }

    pub fn promise_if(&mut self, holds: bool, promise: Promise) {
        self.promises.extend(holds.then_some(promise));
    }
}
