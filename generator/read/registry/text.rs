//! The C text of an element or attribute, and what becomes of a fault in it.

use super::slips::{Missing, MissingKind};
use super::{Reader, conflict};
use crate::diagnostic::{Error, Origin, Result};
use crate::read::c::{self, Fault, Parsed, Problem, Scope};
use crate::read::xml::{Element, Node, Text};

/// C text without its markup.
#[derive(Default)]
pub struct CText {
    pub text: String,
    /// Where each piece starts: in `text`, and in the file.
    pieces: Vec<(usize, usize)>,
}

impl CText {
    pub fn of_element(element: &Element<'_>) -> Self {
        let mut c_text = Self { text: String::with_capacity(64), pieces: Vec::new() };
        c_text.pieces.push((0, element.offset));
        for child in &element.children {
            match child {
                Node::Text(text) => c_text.push(text),
                Node::Element(word) if matches!(word.name, "type" | "name" | "enum") => {
                    // Markup parts words, but a space after a macro's name would change it.
                    c_text.text.push(' ');
                    word.texts().for_each(|text| c_text.push(text));
                    if word.name != "name" {
                        c_text.text.push(' ');
                    }
                }
                Node::Element(_) => {}
            }
        }
        c_text
    }

    pub fn of_attribute(value: &Text<'_>) -> Self {
        let mut c_text = Self::default();
        c_text.push(value);
        c_text
    }

    fn push(&mut self, piece: &Text<'_>) {
        self.pieces.push((self.text.len(), piece.offset));
        self.text.push_str(&piece.text);
    }

    /// The offset in the file of an offset in the text.
    pub fn locate(&self, offset: usize) -> usize {
        let piece = self.pieces.iter().rfind(|(start, _)| *start <= offset);
        piece.map_or(0, |(start, in_file)| in_file + (offset - start))
    }
}

/// Why an item was not read.
pub enum Failure {
    Error(Error),
    /// It is left out, for this reason.
    Unsupported(Origin, String),
    /// It is left out, unless that is an error.
    Missing(Missing),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Reader<'_> {
    /// Parses a part of the item `name` by `rule`.
    pub(super) fn parse<T>(
        &mut self,
        name: &str,
        c_text: &CText,
        rule: fn(&str, Scope<'_>) -> c::Parse<T>,
    ) -> Result<T, Failure> {
        loop {
            let Fault { problem, offset } = match rule(&c_text.text, self.scope()) {
                Ok(Parsed { value, tags }) => {
                    self.tags.mention(tags);
                    return Ok(value);
                }
                Err(fault) => fault,
            };
            match self.failure(name, problem, self.source.at(c_text.locate(offset))) {
                Failure::Missing(missing) if self.supply(&missing) => {}
                failure => return Err(failure),
            }
        }
    }

    pub(super) fn failure(&self, name: &str, problem: Problem, origin: Origin) -> Failure {
        match problem {
            Problem::Unsupported(reason) => Failure::Unsupported(origin, reason),
            Problem::Syntax(cause) | Problem::Invalid(cause) => {
                Failure::Error(Error::at(&origin, format!("in `{name}`: {cause}")))
            }
            Problem::UnknownType(name) => {
                Failure::Missing(Missing { kind: MissingKind::Type, name, origin })
            }
            Problem::UnknownValue(name) => {
                Failure::Missing(Missing { kind: MissingKind::Constant, name, origin })
            }
        }
    }

    /// What was read of the item `name`, or `None` after a note that it is left out.
    pub(super) fn accept<T>(&mut self, name: &str, read: Result<T, Failure>) -> Result<Option<T>> {
        match read {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Error(error)) => Err(error),
            Err(Failure::Unsupported(origin, reason)) => {
                self.abandon(name, &origin, &reason).map(|()| None)
            }
            Err(Failure::Missing(missing)) => {
                self.abandon(name, &missing.origin, &missing.to_string())?;
                self.slips.add_cause_of(missing, name);
                Ok(None)
            }
        }
    }

    /// Leaves out the item that is being read.
    fn abandon(&mut self, name: &str, origin: &Origin, reason: &str) -> Result<()> {
        if let Some(first) = self.api.item(name) {
            return Err(conflict(name, origin, &first.about().origin));
        }
        self.tags.end_item();
        self.leave_out(name, origin, reason);
        Ok(())
    }

    /// Fails unless the C text declares the name that the markup gives.
    pub(super) fn check_declares(
        &self,
        element: &Element<'_>,
        name: &str,
        declared: &str,
    ) -> Result<()> {
        if name == declared {
            return Ok(());
        }
        Err(Error::at(
            &self.origin(element),
            format!("the C text of `{name}` declares `{declared}`"),
        ))
    }
}

/// The text of an element's `<name>`, into which old registries let a `*` slip.
pub fn marked_name<'a>(element: &'a Element<'a>) -> Option<&'a str> {
    let name = element.child("name")?.texts().next()?;
    Some(name.text.trim_matches(|c: char| c == '*' || c.is_whitespace()))
}
