//! What a comparison finds. The serde form of these types is the JSON report.

use serde::Serialize;

use crate::diagnostic::printable;
use crate::ir::Item;

/// What a change does to existing programs, mildest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Impact {
    #[default]
    Compatible,
    /// Binaries still work, but Rust that used the old bindings may not compile.
    Source,
    /// A binary that was built for one side misbehaves with a library of the other.
    Abi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Removed,
    Renamed,
    Changed,
    Moved,
    Deprecated,
    Added,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Version,
    Extension,
    Command,
    Variable,
    Type,
    Macro,
    Constant,
    // The rest are only in a Rust API.
    Module,
    Function,
    Method,
    Field,
    Variant,
    Trait,
    Implementation,
    Reexport,
    Feature,
}

impl Subject {
    pub fn of(item: Item<'_>) -> Self {
        match item {
            Item::Type(_) => Self::Type,
            Item::Constant(_) => Self::Constant,
            Item::Macro(_) => Self::Macro,
            Item::Command(_) => Self::Command,
            Item::Variable(_) => Self::Variable,
        }
    }

    pub fn is_provider(self) -> bool {
        matches!(self, Self::Version | Self::Extension)
    }

    /// The impact of a name that goes: only commands and variables have theirs in a binary.
    pub fn impact_of_loss(self) -> Impact {
        match self {
            Self::Command | Self::Variable => Impact::Abi,
            _ => Impact::Source,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    pub action: Action,
    pub subject: Subject,
    pub name: String,
    /// Set if it was renamed.
    pub old_name: Option<String>,
    pub impact: Impact,
    /// Only experimental extensions use the subject.
    pub experimental: bool,
    /// The versions and extensions that it belongs to. Reports list it under the first.
    pub providers: Vec<String>,
    /// Phrases in which all text from an input has been through [`code`].
    pub details: Vec<String>,
    pub before: Option<String>,
    pub after: Option<String>,
    /// It counts as a break, but the item has only become more generic.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_compiler: bool,
}

impl Change {
    pub fn new(action: Action, subject: Subject, name: &str, findings: Findings) -> Self {
        Self {
            action,
            subject,
            name: name.to_owned(),
            old_name: None,
            impact: findings.impact.unwrap_or_default(),
            experimental: false,
            providers: Vec::new(),
            details: findings.details,
            before: None,
            after: None,
            needs_compiler: false,
        }
    }

    pub fn is_breaking(&self) -> bool {
        self.impact != Impact::Compatible
    }
}

/// The differences between two forms of one thing.
#[derive(Debug, Default)]
pub struct Findings {
    /// The worst of them; `None` if there are none.
    pub impact: Option<Impact>,
    details: Vec<String>,
}

impl Findings {
    /// A difference that needs no words.
    pub fn of(impact: Impact) -> Self {
        Self { impact: Some(impact), details: Vec::new() }
    }

    pub fn add(&mut self, impact: Impact, detail: impl Into<String>) {
        self.raise(impact);
        self.details.push(detail.into());
    }

    pub fn raise(&mut self, impact: Impact) {
        self.impact = self.impact.max(Some(impact));
    }
}

/// Text from an input as a code span, which it cannot end.
pub fn code(text: impl AsRef<str>) -> String {
    let words = printable(text.as_ref()).replace('`', "'");
    let words: Vec<_> = words.split_whitespace().collect();
    format!("`{}`", if words.is_empty() { " ".to_owned() } else { words.join(" ") })
}
