//! Macros. clang evaluates those that are numbers or strings. The others are expanded, and sorted
//! by what they expand to.

use super::Reader;
use super::constants::{self, Evaluated, NOT_CONSTANT, Unusable};
use super::expansions::{self, Expansion};
use super::names::ODD_NAME;
use super::probes::{self, Answer, Probe};
use crate::diagnostic::Result;
use crate::read::clang::Cursor;
use crate::read::is_identifier;

/// A macro that is no number or string.
struct Leftover<'u> {
    definition: Cursor<'u>,
    why: Unusable,
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn read_macros(&mut self) -> Result<()> {
        let is_taken = |definition: &Cursor<'u>| {
            self.scope.owns(*definition) && self.scope.wants(&definition.name())
        };
        let macros: Vec<_> = self.index.macros.values().copied().filter(is_taken).collect();
        let obstacles: Vec<_> = macros.iter().map(|definition| obstacle(*definition)).collect();
        let probe = |(definition, obstacle): (&Cursor<'_>, &Option<&str>)| Probe {
            needs_macro: Some(definition.name()),
            expression: if obstacle.is_some() { "0".to_owned() } else { definition.name() },
        };
        let probes: Vec<_> = macros.iter().zip(&obstacles).map(probe).collect();
        let answers = probes::ask(self.compiler, &probes, constants::evaluate)?;

        let mut leftovers = Vec::new();
        for ((definition, obstacle), answer) in macros.into_iter().zip(obstacles).zip(answers) {
            let why = match (answer, obstacle) {
                (Answer::Undefined, _) => continue,
                (_, Some(reason)) => Unusable::Other(reason.to_owned()),
                (Answer::Error, None) => Unusable::Other(NOT_CONSTANT.to_owned()),
                (Answer::Value(Err(why)), None) => why,
                (Answer::Value(Ok(evaluated)), None) => {
                    self.add_evaluated_macro(definition, evaluated);
                    continue;
                }
            };
            // As in `#define stdin stdin`, or a faster form of a function: the name is bound.
            if !self.is_symbol(&definition.name())
                && !self.api.constants.contains(&definition.name())
            {
                leftovers.push(Leftover { definition, why });
            }
        }
        self.define_pending_types()?;
        self.read_leftovers(leftovers)
    }

    fn is_symbol(&self, name: &str) -> bool {
        self.api.commands.contains(name) || self.api.variables.contains(name)
    }

    fn add_evaluated_macro(&mut self, definition: Cursor<'u>, evaluated: Evaluated) {
        let name = definition.name();
        if self.is_symbol(&name) {
            self.leave_out(&name, "the macro has the name of a function or variable");
        } else if self.api.constants.get(&name).is_none_or(|known| known.value != evaluated.value) {
            // It hides any enumerator of its name, as in C.
            self.enumerators.insert(name);
            self.add_constant(definition, evaluated);
        }
    }

    fn read_leftovers(&mut self, leftovers: Vec<Leftover<'u>>) -> Result<()> {
        let definitions: Vec<_> = leftovers.iter().map(|leftover| leftover.definition).collect();
        let expansions = expansions::expand(self.compiler, &definitions)?;
        let typedefs = self.index.typedefs.keys().map(String::as_str).collect();
        let names = crate::read::c::Names { types: typedefs, ..Default::default() };
        let mut calls = Vec::new();
        for (Leftover { definition, why }, expansion) in leftovers.into_iter().zip(expansions) {
            let name = definition.name();
            let outcome = match expansion {
                _ if !is_identifier(&name) => Err(ODD_NAME.to_owned()),
                None => Err(why.to_string()),
                Some(expansion) if expansion.is_marker() => {
                    self.markers.push(name);
                    continue;
                }
                Some(Expansion { parameters: None, text }) => {
                    self.read_object_macro(definition, &text, why, &names)
                }
                Some(Expansion { parameters: Some(parameters), text }) => {
                    match expansions::call(&text)
                        .filter(|call| self.index.symbols.contains_key(call.function))
                    {
                        Some(call) => self
                            .plan_forward(definition, &parameters, &call, &names)
                            .map(|plan| calls.push(plan)),
                        None => self.read_integer_macro(definition, parameters, &text, &names),
                    }
                }
            };
            if let Err(reason) = outcome {
                self.leave_out(&name, reason);
            }
            self.define_pending_types()?;
        }
        self.add_forwards(calls)?;
        self.add_typed_constants()
    }
}

/// Why the macro cannot be a number or string, if its tokens alone show that.
fn obstacle(definition: Cursor<'_>) -> Option<&'static str> {
    let tokens = definition.tokens();
    let count = |wanted: &str| tokens.iter().filter(|token| *token == wanted).count();
    if !is_identifier(&definition.name()) {
        Some(ODD_NAME)
    } else if definition.macro_takes_arguments() {
        Some(super::function_macros::NO_FUNCTION)
    } else if tokens.len() <= 1
        || count(";") + count("{") + count("}") > 0
        || count("(") != count(")")
    {
        Some(NOT_CONSTANT)
    } else {
        None
    }
}
