//! The values of constant pointers and structs. libclang evaluates only numbers, so it is asked for
//! each number in the object by itself.

use std::collections::HashMap;

use super::{Reader, probes};
use crate::diagnostic::Result;
use crate::ir::{Api, Float, Initializer, Length, Primitive, Record, RecordKind, Type, TypeKind};
use crate::read::clang::Number;
use crate::read::limits::MAX_STRING_LENGTH;

/// How many numbers are asked for in one constant. A larger one is left out.
const MAX_QUESTIONS: usize = 4096;

pub struct Object {
    pub ty: Type,
    /// C text to which `.member` can be appended.
    pub expression: String,
}

impl Reader<'_, '_> {
    /// `None` for an object that is not constant, or that holds the address of something.
    pub(super) fn evaluate_objects(&self, objects: &[&Object]) -> Result<Vec<Option<Initializer>>> {
        let mut answers = HashMap::new();
        // A string takes three rounds: whether it is a fixed address, its length, its characters.
        loop {
            let mut open = Vec::new();
            let mut values = Vec::new();
            for object in objects {
                let mut walk =
                    Walk { api: &self.api, answers: &answers, open: Vec::new(), asked: 0 };
                let value = walk.value(&object.ty, &object.expression);
                let is_small = walk.asked <= MAX_QUESTIONS;
                values.push(value.filter(|_| is_small));
                open.extend(walk.open.into_iter().filter(|_| is_small));
            }
            if open.is_empty() {
                return Ok(values);
            }
            let numbers = probes::numbers(self.compiler, open.iter().cloned())?;
            answers.extend(open.into_iter().zip(numbers));
        }
    }
}

/// One pass over an object, which builds its value from the answers so far.
struct Walk<'a> {
    api: &'a Api,
    answers: &'a HashMap<String, Option<Number>>,
    /// The expressions that clang has yet to be asked about.
    open: Vec<String>,
    asked: usize,
}

impl Walk<'_> {
    fn number(&mut self, expression: String) -> Option<Initializer> {
        self.asked += 1;
        match self.answers.get(&expression) {
            Some(Some(Number::Integer(value))) => Some(Initializer::Integer(*value)),
            Some(Some(Number::Float(value))) => Some(Initializer::Float(Float(*value))),
            Some(None) => None,
            None => {
                self.open.push(expression);
                Some(Initializer::Integer(0))
            }
        }
    }

    fn value(&mut self, ty: &Type, object: &str) -> Option<Initializer> {
        let api = self.api;
        let ty = Some(api.resolve(ty)).filter(|_| self.asked <= MAX_QUESTIONS)?;
        match (ty, api.definition(ty)) {
            // Without the `+`, a bit-field could not initialize the probe.
            (Type::Primitive(_), _) => self.number(format!("+{object}")),
            (Type::Pointer { to, .. }, _) => (self.number(format!("(__INTPTR_TYPE__){object}")))
                .or_else(|| {
                    self.text(Some(object).filter(|_| api.primitive(to) == Some(Primitive::Char))?)
                }),
            (Type::Array { length: Length::Unspecified, .. }, _) => {
                Some(Initializer::Elements(Vec::new()))
            }
            (Type::Array { of, length: Length::Fixed(count) }, _) => {
                self.asked += usize::from(*count > MAX_QUESTIONS as u64) * (MAX_QUESTIONS + 1);
                let elements =
                    (0..*count).map(|index| self.value(of, &format!("{object}[{index}]")));
                elements.collect::<Option<_>>().map(Initializer::Elements)
            }
            (Type::Record(record), _) => self.members(record, object).map(Initializer::Members),
            (_, Some(TypeKind::Record(record))) => {
                self.members(record, object).map(Initializer::Members)
            }
            _ => None,
        }
    }

    fn members(&mut self, record: &Record, object: &str) -> Option<Vec<(String, Initializer)>> {
        let mut members = Vec::new();
        for field in &record.fields {
            let own = match (&field.name, &field.ty) {
                (Some(name), ty) => (self.value(ty, &format!("{object}.{name}")))
                    .filter(|value| value.is_zero() || !self.holds_function(ty))
                    .map(|value| vec![(name.clone(), value)]),
                (None, Type::Record(anonymous)) => self.members(anonymous, object),
                (None, _) => continue,
            };
            // Of a union, clang reads only the member that was initialized.
            if record.kind == RecordKind::Union && own.is_none() {
                continue;
            }
            members.extend(own?.into_iter().filter(|(_, value)| !value.is_zero()));
            if record.kind == RecordKind::Union {
                return Some(members);
            }
        }
        (record.kind == RecordKind::Struct).then_some(members)
    }

    /// In a Rust constant, a pointer to a function is null or points to a real function.
    fn holds_function(&self, ty: &Type) -> bool {
        match self.api.resolve(ty) {
            Type::Array { of, .. } => self.holds_function(of),
            _ => self.api.callback(ty).is_some(),
        }
    }

    fn text(&mut self, pointer: &str) -> Option<Initializer> {
        let Initializer::Integer(length) = self.number(format!("__builtin_strlen({pointer})"))?
        else {
            return None;
        };
        let length = usize::try_from(length).ok().filter(|length| *length <= MAX_STRING_LENGTH)?;
        let byte = |index| match self.number(format!("(unsigned char){pointer}[{index}]"))? {
            Initializer::Integer(byte) => u8::try_from(byte).ok(),
            _ => None,
        };
        (0..length).map(byte).collect::<Option<_>>().map(Initializer::Text)
    }
}
