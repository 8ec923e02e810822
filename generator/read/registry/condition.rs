//! The attributes that say when an extension or a block applies.

use indexmap::IndexSet;

use super::Reader;
use super::slips::{Missing, MissingKind};
use crate::diagnostic::{Error, NoteKind, Result};
use crate::ir::{BinaryOp, Condition, Expr, UnaryOp};
use crate::read::c::{self, Fault};
use crate::read::limits::{MAX_NESTING, MAX_OPERATORS};
use crate::read::xml::{Element, Text};

/// The condition that all of `parts` hold, with none said twice.
pub fn all_of(parts: Vec<Condition>) -> Option<Condition> {
    let terms = parts.into_iter().flat_map(|part| match part {
        Condition::All(terms) => terms,
        term => vec![term],
    });
    let mut terms = Vec::from_iter(IndexSet::<Condition>::from_iter(terms));
    if terms.len() > 1 { Some(Condition::All(terms)) } else { terms.pop() }
}

impl Reader<'_> {
    /// The conditions of an element. The versions and extensions in them are added to `mentioned`.
    pub(super) fn conditions(
        &mut self,
        element: &Element<'_>,
        mentioned: &mut Vec<Missing>,
    ) -> Result<Vec<Condition>> {
        let given = |key| element.attribute(key).filter(|value| !value.trimmed().is_empty());
        let mut conditions = Vec::new();
        for key in ["depends", "requires", "feature", "extension"] {
            let Some(value) = given(key) else { continue };
            // Before there was `depends`, a comma in `requires` meant "and".
            let text = if key == "requires" {
                value.text.replace(',', "+")
            } else {
                value.text.to_string()
            };
            let mut parser = Depends {
                reader: self,
                mentioned,
                rest: &text,
                end: value.offset + text.len(),
                names: 0,
            };
            conditions.push(parser.whole()?);
        }
        if let Some(value) = given("condition") {
            conditions.extend(self.preprocessor_condition(value)?);
        }
        conditions.extend(given("protect").map(|name| Condition::Has(name.trimmed().to_owned())));
        Ok(conditions)
    }

    fn preprocessor_condition(&mut self, value: &Text<'_>) -> Result<Option<Condition>> {
        let test = c::condition(&value.text).map_err(|Fault { problem, offset }| {
            Error::at(&self.source.at(value.offset + offset), format!("bad condition: {problem}"))
        })?;
        let condition = from_test(&test);
        if condition.is_none() {
            let message = format!(
                "the condition `{}` tests more than names, and is taken to hold",
                value.text
            );
            self.note(NoteKind::Assumed, &self.source.at(value.offset), message);
        }
        Ok(condition)
    }
}

fn from_test(test: &Expr) -> Option<Condition> {
    match test {
        Expr::Constant(name) => Some(Condition::Has(name.clone())),
        Expr::Call(name, operands) if name == c::DEFINED && operands.len() == 1 => {
            from_test(&operands[0])
        }
        Expr::Unary(UnaryOp::Not, operand) => Some(Condition::Not(Box::new(from_test(operand)?))),
        Expr::Binary(left, op @ (BinaryOp::And | BinaryOp::Or), right) => {
            Some(join(from_test(left)?, *op == BinaryOp::And, from_test(right)?))
        }
        _ => None,
    }
}

fn join(left: Condition, needs_both: bool, right: Condition) -> Condition {
    let mut terms = match (left, needs_both) {
        (Condition::All(terms), true) | (Condition::Any(terms), false) => terms,
        (left, _) => vec![left],
    };
    terms.push(right);
    if needs_both { Condition::All(terms) } else { Condition::Any(terms) }
}

/// Parses `depends`, in which `+` (and) and `,` (or) bind alike, from left to right.
struct Depends<'a> {
    reader: &'a Reader<'a>,
    mentioned: &'a mut Vec<Missing>,
    rest: &'a str,
    /// The offset in the file at which `rest` ends.
    end: usize,
    names: usize,
}

impl Depends<'_> {
    fn whole(&mut self) -> Result<Condition> {
        let condition = self.chain(0)?;
        if self.rest.is_empty() { Ok(condition) } else { Err(self.error("expected `+` or `,`")) }
    }

    fn chain(&mut self, depth: usize) -> Result<Condition> {
        let mut left = self.term(depth)?;
        loop {
            let needs_both = self.eat('+');
            if !needs_both && !self.eat(',') {
                return Ok(left);
            }
            left = join(left, needs_both, self.term(depth)?);
        }
    }

    fn term(&mut self, depth: usize) -> Result<Condition> {
        if depth == MAX_NESTING || self.names == MAX_OPERATORS {
            return Err(self.error(&format!(
                "past the limit of {MAX_NESTING} levels or {MAX_OPERATORS} names"
            )));
        }
        if self.eat('(') {
            let inner = self.chain(depth + 1)?;
            return if self.eat(')') { Ok(inner) } else { Err(self.error("expected `)`")) };
        }
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &self.rest[..self.rest.len() - rest.len()];
        if name.is_empty() {
            return Err(self.error("expected a version or an extension"));
        }
        let origin = self.reader.source.at(self.end - self.rest.len());
        self.mentioned.push(Missing { kind: MissingKind::Provider, name: name.to_owned(), origin });
        self.rest = rest;
        self.names += 1;
        Ok(Condition::Has(name.to_owned()))
    }

    fn eat(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn error(&self, cause: &str) -> Error {
        Error::at(
            &self.reader.source.at(self.end - self.rest.len()),
            format!("bad dependency: {cause}"),
        )
    }
}
