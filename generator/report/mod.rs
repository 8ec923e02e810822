//! Presents the changes between two APIs, for a terminal, a pull request or a program.

mod json;
mod markdown;
mod rust;
mod text;

use similar::{ChangeTag, TextDiff};

use crate::diagnostic::printable;
use crate::diff::rust::ApiDiff;
use crate::diff::{Action, Change, Impact, Subject};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal, in colour if it has any
    #[default]
    Text,
    /// For the description of a pull request
    Markdown,
    /// For programs
    Json,
}

pub struct Report {
    /// What the two sides are called.
    pub old: String,
    pub new: String,
    /// The changes to the Rust API, if it was compared. They come first.
    pub rust: Option<ApiDiff>,
    /// The changes to the C API, if it was compared, in the order of [`crate::diff::compare`].
    pub changes: Option<Vec<Change>>,
    /// What needs a person. Only a spec update has such lists.
    pub checklists: Option<Vec<Checklist>>,
}

#[derive(serde::Serialize)]
pub struct Checklist {
    pub title: &'static str,
    pub entries: Vec<String>,
}

/// The changes of one impact.
struct Section<'a> {
    impact: Impact,
    changes: &'a [Change],
}

/// The changes of one impact to one version or extension.
struct Group<'a> {
    provider: Option<&'a String>,
    changes: &'a [Change],
}

const NO_PROVIDER: &str = "In no version or extension";
const C_TITLE: &str = "C API";
const CHECKLISTS: &str = "What needs a person";
const NO_CHECKLISTS: &str = "Nothing.";

impl Report {
    /// A report with no part yet.
    pub fn new(old: impl ToString, new: impl ToString) -> Self {
        Self {
            old: old.to_string(),
            new: new.to_string(),
            rust: None,
            changes: None,
            checklists: None,
        }
    }

    /// Markdown that leaves out as much of the lists as it must to fit into a pull request.
    pub fn description(&self) -> String {
        markdown::render_within(self, markdown::MAX_DESCRIPTION)
    }

    fn c_changes(&self) -> &[Change] {
        self.changes.as_deref().unwrap_or_default()
    }

    /// Text has colours, which the console drops where they do not belong.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => text::render(self),
            Format::Markdown => markdown::render(self, usize::MAX),
            Format::Json => json::render(self),
        }
    }

    pub fn is_breaking(&self) -> bool {
        let rust = self.rust.iter().flat_map(|rust| &rust.changes);
        rust.chain(self.c_changes()).any(Change::is_breaking)
    }

    fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        let sections = self.c_changes().chunk_by(|a, b| a.impact == b.impact);
        sections.map(|changes| Section { impact: changes[0].impact, changes })
    }

    /// A header has no versions or extensions, and so its report needs no headings for them.
    fn has_providers(&self) -> bool {
        self.c_changes().iter().any(|change| !change.providers.is_empty())
    }

    fn open_checklists(&self) -> impl Iterator<Item = &Checklist> {
        self.checklists.iter().flatten()
    }

    /// Such as "2 ABI breaks (1 in experimental extensions), 7 compatible changes."
    fn summary(&self) -> String {
        let counts: Vec<_> = self.sections().map(|section| section.count()).collect();
        if counts.is_empty() { "No changes.".to_owned() } else { counts.join(", ") + "." }
    }
}

impl<'a> Section<'a> {
    fn title(&self) -> &'static str {
        match self.impact {
            Impact::Abi => "ABI breaks",
            Impact::Source => "Breaks in Rust source only",
            Impact::Compatible => "Compatible changes",
        }
    }

    fn count(&self) -> String {
        let noun = match self.impact {
            Impact::Abi => "ABI break",
            Impact::Source => "source break",
            Impact::Compatible => "compatible change",
        };
        let count = counted(self.changes.len(), noun);
        match self.changes.iter().filter(|own| own.experimental && own.is_breaking()).count() {
            0 => count,
            experimental => format!("{count} ({experimental} in experimental extensions)"),
        }
    }

    fn groups(&self) -> impl Iterator<Item = Group<'a>> {
        let groups = self.changes.chunk_by(|a, b| a.providers.first() == b.providers.first());
        groups.map(|changes| Group { provider: changes[0].providers.first(), changes })
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Breaks inside experimental extensions say so, and so does a new one.
fn experimental_mark(change: &Change) -> &'static str {
    let is_new_extension = change.action == Action::Added && change.subject == Subject::Extension;
    if change.experimental && (change.is_breaking() || is_new_extension) {
        " (experimental)"
    } else {
        ""
    }
}

/// Such as "removed constant".
fn headline(change: &Change) -> String {
    format!("{:?} {:?}", change.action, change.subject).to_lowercase()
}

/// Before and after in one listing, in which the lines that they share stand once.
fn listing(change: &Change) -> Vec<(ChangeTag, String)> {
    let lines =
        |form: &Option<String>| form.as_ref().map_or(String::new(), |text| printable(text) + "\n");
    let (before, after) = (lines(&change.before), lines(&change.after));
    let diff = TextDiff::from_lines(&before, &after);
    let line = |line: similar::Change<&str>| {
        (line.tag(), format!("{} {}", line.tag(), line.value().trim_end()))
    };
    diff.iter_all_changes().map(line).collect()
}

/// Text from an input, as part of one line.
fn inline(text: &str) -> String {
    printable(text).replace('\n', " ")
}
