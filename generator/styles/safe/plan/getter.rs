//! A typed getter for each constant that a query takes.

use super::Inputs;
use super::names::{Affix, Names};
use super::shim::Shim;
use super::types::Types;
use super::value::{Class, RuntimeStruct, Value};
use crate::annotate::queries::QueryTypes;
use crate::diagnostic::{Note, NoteKind};
use crate::ir::{Constant, Reference};

pub struct Getter<'a> {
    /// The query that it calls.
    pub command: &'a str,
    pub name: String,
    pub value: Value,
    pub wrap: Wrap,
}

/// What must be done to a reply besides decoding it.
#[derive(Clone, Copy, PartialEq)]
pub enum Wrap {
    None,
    /// It is a memory object that shares the receiver's memory.
    Relative,
    /// It is a queue, which the driver may have destroyed while the receiver lives on.
    Weak,
}

pub struct Getters<'p, 'a> {
    pub inputs: &'p Inputs<'a>,
    pub types: &'p Types<'a>,
    pub results: &'p QueryTypes,
    /// The shims that are queries, each with the typedef of what it asks for.
    pub queries: Vec<(&'a str, &'p Shim<'a>)>,
}

impl<'p, 'a> Getters<'p, 'a> {
    pub fn plan(
        &self,
        constant: &'a Constant,
        names: &mut Names,
        notes: &mut Vec<Note>,
    ) -> Option<Getter<'a>> {
        let name = constant.name.as_str();
        let rules = &self.inputs.rules.queries;
        let shim = self
            .query(constant)
            .filter(|_| !rules.untyped.contains(name) && !rules.runtime.contains_key(name))?;
        let Some(ty) = rules.types.get(name).or_else(|| self.results.get(name)) else {
            let message = format!("the query `{name}` has no result type, and so no getter");
            notes.push(Note::new(NoteKind::UntypedQuery, &constant.about.origin, message));
            return None;
        };
        let Some((value, wrap)) =
            self.types.reply(self.inputs, ty, name).and_then(|value| self.wrap(shim, name, value))
        else {
            // A type that the selection merely lacks is no fault of the annotations.
            let mut is_selected = true;
            ty.walk(&mut |ty| {
                is_selected &= ty.name().is_none_or(|name| {
                    self.inputs.has_type(name) || !self.inputs.api.types.contains(name)
                })
            });
            let ty = self.inputs.api.c_declarator(ty, "");
            let message =
                format!("the query `{name}` returns `{ty}`, for which there is no getter");
            notes.extend(
                is_selected
                    .then(|| Note::new(NoteKind::UntypedQuery, &constant.about.origin, message)),
            );
            return None;
        };
        let owner = shim.shape.receiver.name();
        let speller = names.speller(name);
        let candidates = speller.within(owner, speller.getter(name, owner));
        let name = names.claim_member(owner, &candidates, &[Affix::None]);
        Some(Getter { command: &shim.command.name, name, value, wrap })
    }

    /// The query that takes the constant: its own extension's, if there are several.
    pub fn query(&self, constant: &Constant) -> Option<&'p Shim<'a>> {
        let home = |name| {
            self.inputs
                .selection
                .section(Reference::Value(name))
                .and_then(|s| s.provider)
                .map(|p| p.name())
        };
        let is_gated = |name| self.inputs.is_experimental(Reference::Value(name));
        let takers = self
            .queries
            .iter()
            .filter(|(ty, _)| constant.types.iter().any(|own| own == ty))
            .map(|(_, shim)| *shim);
        let takers =
            takers.filter(|shim| !is_gated(&shim.command.name) || is_gated(&constant.name));
        takers.min_by_key(|shim| home(&shim.command.name) != home(&constant.name))
    }

    fn wrap(&self, shim: &Shim<'a>, name: &str, value: Value) -> Option<(Value, Wrap)> {
        let rules = &self.inputs.rules.queries;
        let optional = |value| Value::Optional(Box::new(value));
        Some(match &value {
            Value::Object(Class::Memory(_)) if shim.shape.receiver.is_memory() => {
                (optional(value), Wrap::Relative)
            }
            Value::Object(Class::Queue) if rules.weak.contains(name) => {
                (optional(value), Wrap::Weak)
            }
            Value::Object(_) if rules.optional.contains(name) && !value.has_untracked_memory() => {
                (optional(value), Wrap::None)
            }
            Value::Runtime(RuntimeStruct::ImageDesc) => return None,
            _ if value.has_untracked_memory() => return None,
            _ => (value, Wrap::None),
        })
    }
}
