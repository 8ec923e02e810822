//! Errors, and notes on what was read but could not be used.

mod gap;
mod source;

use std::path::Path;
use std::{fmt, io};

pub use gap::{Gap, GapKind, Survey};
pub use source::{Location, MAX_INPUT_BYTES, Origin, Source};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why bindings could not be generated. It displays as `file:line:column: cause`, with the line.
pub struct Error(Box<Failure>);

struct Failure {
    cause: String,
    origin: Origin,
    help: Option<String>,
}

impl Error {
    #[doc(hidden)]
    pub fn new(cause: impl Into<String>) -> Self {
        Self::at(&Origin::default(), cause)
    }

    #[doc(hidden)]
    pub fn at(origin: &Origin, cause: impl Into<String>) -> Self {
        Self(Box::new(Failure { cause: cause.into(), origin: origin.clone(), help: None }))
    }

    pub(crate) fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }

    /// An error for a name that is none of `known`, which suggests the closest.
    pub(crate) fn unknown<'a>(
        origin: &Origin,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let error = Self::at(origin, format!("there is no {what} `{name}`"));
        match closest(name, known) {
            Some(suggestion) => error.with_help(format!("did you mean `{suggestion}`?")),
            None => error,
        }
    }

    /// Says under which of several sets of options the error arose.
    #[cfg(feature = "libclang")]
    pub(crate) fn within(mut self, circumstance: &str) -> Self {
        self.0.cause = format!("{circumstance}: {}", self.0.cause);
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }
}

/// How many characters are quoted on each side of an error: a minified file is all one line.
const EXCERPT_REACH: usize = 100;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = printable(&abridged(&self.0.cause));
        match self.0.origin.location() {
            None => f.write_str(&cause)?,
            Some(location) => {
                let skipped = location.column.saturating_sub(EXCERPT_REACH);
                let excerpt = location.line_text.chars().skip(skipped).take(2 * EXCERPT_REACH);
                let excerpt = printable(&excerpt.collect::<String>());
                let line = location.line.to_string();
                let gutter = " ".repeat(line.len());
                let indent = " ".repeat(location.column - 1 - skipped);
                write!(f, "{location}: {cause}\n {line} | {excerpt}\n {gutter} | {indent}^")?;
            }
        }
        match &self.0.help {
            Some(help) => write!(f, "\nhelp: {}", printable(&abridged(help))),
            None => Ok(()),
        }
    }
}

// A build script that unwraps, or returns the error from `main`, shows this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Something in the input that did not stop generation but that a person should know of.
#[derive(Clone, Debug)]
pub struct Note {
    #[doc(hidden)]
    pub kind: NoteKind,
    #[doc(hidden)]
    pub message: String,
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoteKind {
    /// An element or attribute that this version does not know.
    UnknownMarkup,
    /// An item that cannot be represented, and is not in the output.
    LeftOut,
    /// An irregularity in the input, and what it was taken to mean.
    Assumed,
    UnreviewedCommand,
    RevokedReview,
    /// A command that is reviewed, and whose shim is unsafe all the same.
    StillUnsafe,
    UntypedConstant,
    UntypedQuery,
    /// An annotation that matches nothing.
    StaleAnnotation,
}

impl Note {
    #[doc(hidden)]
    pub fn new(kind: NoteKind, origin: &Origin, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), origin: origin.clone() }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = self.origin.location() {
            write!(f, "{location}: ")?;
        }
        f.write_str(&printable(&abridged(&self.message)).replace('\n', " "))
    }
}

/// How many characters of a word are kept on each side of a cut.
const WORD_REACH: usize = 200;

/// A message in which each huge word, such as a name from an input, has lost its middle.
fn abridged(message: &str) -> String {
    let abridge = |word: &str| {
        let mut starts = word.char_indices().map(|(at, _)| at);
        match (starts.nth(WORD_REACH), starts.nth_back(WORD_REACH)) {
            (Some(cut), Some(end)) => format!("{}…{}", &word[..cut], &word[end..]),
            _ => word.to_owned(),
        }
    };
    message.split_inclusive(char::is_whitespace).map(abridge).collect()
}

/// Text from an input, without the characters that steer a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\n' => c,
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// The candidate most like `name`, if any is close enough to be a slip of the hand.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness =
        |other: &str| strsim::normalized_damerau_levenshtein(&name, &other.to_lowercase());
    candidates
        .into_iter()
        // The distance takes time and memory as the product of the lengths.
        .filter(|candidate| name.len() <= 2 * candidate.len())
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}
