//! The groups for pointers to plain data, and for results that come back through a pointer.

use super::Shaper;
use crate::contract::{Direction, Form, Length, Ownership, Position, Role};
use crate::ir::{Primitive, Type, TypeKind};
use crate::styles::safe::plan::group::{Data, Group};
use crate::styles::safe::plan::value::{Class, RuntimeStruct, Value};

impl Shaper<'_, '_> {
    /// The elements of a list, if Rust lays them out as C does and any bytes are a valid one.
    pub(super) fn element(&self, at: Position) -> Option<Value> {
        let to = self.parameters.pointee(at).filter(|_| matches!(self.role(at), Role::Data))?;
        let is_in_bytes = matches!(self.facts(at).length.value, Length::Bytes(_));
        let value = match to {
            Type::Void if is_in_bytes => {
                self.stated_value(at).unwrap_or(Value::Number(Primitive::U8))
            }
            _ => self.value(to)?,
        };
        match value {
            Value::Number(Primitive::Char) => Some(Value::Number(Primitive::U8)),
            Value::Number(_) | Value::Wrapped(_) | Value::Runtime(RuntimeStruct::ImageFormat) => {
                Some(value)
            }
            Value::Raw(ref ty) if self.holds_only_numbers(ty) => Some(value),
            _ => None,
        }
    }

    fn holds_only_numbers(&self, ty: &Type) -> bool {
        let api = self.inputs.api;
        let record = match (api.resolve(ty), api.definition(api.resolve(ty))) {
            (Type::Array { of, length }, _) => {
                return self.inputs.length(length).is_some() && self.holds_only_numbers(of);
            }
            (Type::Record(record), _) => record,
            (_, Some(TypeKind::Record(record))) => record,
            (_, Some(TypeKind::Vector { .. })) => return true,
            _ => return api.primitive(ty).is_some_and(|primitive| primitive != Primitive::Bool),
        };
        !record.fields.is_empty()
            && record.fields.iter().all(|field| self.holds_only_numbers(&field.ty))
    }

    /// Whether a further result can be returned beside those that the command has.
    fn has_room_for_result(&self) -> bool {
        self.outcome.is_none()
            && !self.has(|group| matches!(group, Group::Query { .. } | Group::ListOut { .. }))
    }

    /// A list that the command writes to, and whose length the caller chooses.
    pub(super) fn output_list(&mut self, at: Position, count: Position) -> Option<Group> {
        let element = self.element(at)?;
        let is_sized = matches!(self.facts(at).length.value, Length::Bytes(_));
        (!is_sized || self.parameters.is(count, Form::Size)).then_some(())?;
        if self.facts(at).direction.value == Direction::InOut {
            return Some(Group::Data(Data::MutableSlice { count, at, element, is_sized }));
        }
        let written = self.take_of(at, Role::Written, Form::Pointer);
        let is_like_count =
            |written| self.parameters.pointee(written) == Some(self.parameters.ty(count));
        (self.has_room_for_result() && written.is_none_or(is_like_count)).then_some(())?;
        Some(Group::Data(Data::FilledVector { count, at, element, is_sized, written }))
    }

    /// A pointer that needs no other parameter to say how much it points to.
    pub(super) fn pointer_to_one(&self, at: Position) -> Option<Group> {
        let facts = self.facts(at);
        let to = self.parameters.pointee(at)?;
        match (facts.role.value, &facts.length.value) {
            (Role::Text, Length::Terminated | Length::Unstated) => {
                self.parameters
                    .const_pointee(at)
                    .filter(|to| self.inputs.api.primitive(to) == Some(Primitive::Char))?;
                Some(if facts.nullable.value {
                    Group::Data(Data::OptionalText { at })
                } else {
                    Group::Text { at }
                })
            }
            (Role::Handle, Length::Fixed(1)) if facts.direction.value == Direction::Out => {
                let (object, class) = self.class(facts, to)?;
                let is_owned = facts.ownership.value == Ownership::Owned;
                let can_wrap = if is_owned {
                    class != Class::Platform && !class.is_memory()
                } else {
                    object.can_be_shared()
                };
                (can_wrap
                    && object.is_freed_by(facts)
                    && self.has_status()
                    && self.has_room_for_result())
                .then_some(Group::Data(Data::ObjectOut { at, class, is_owned }))
            }
            (Role::Data, &Length::Fixed(length)) => self.fixed_data(at, length),
            _ => None,
        }
    }

    fn fixed_data(&self, at: Position, length: u64) -> Option<Group> {
        let facts = self.facts(at);
        let is_out = facts.direction.value == Direction::Out;
        if is_out && !self.has_room_for_result() {
            return None;
        }
        let one = self.value(self.parameters.pointee(at)?)?;
        let is_const = self.parameters.const_pointee(at).is_some();
        match (length, &one) {
            (1, _) if is_out && one.is_scalar() => return Some(Group::Out { at, value: one }),
            (1, Value::Runtime(_) | Value::Raw(_)) if is_const && !facts.nullable.value => {
                return Some(Group::Reference { at, value: self.element(at)? });
            }
            _ => {}
        }
        let element = self.element(at)?;
        let value = if length == 1 { element } else { Value::Array(Box::new(element), length) };
        Some(Group::Data(match facts.direction.value {
            Direction::Out => Data::ValueOut { at, value },
            direction => Data::Reference {
                at,
                value,
                is_mutable: direction == Direction::InOut,
                is_optional: facts.nullable.value,
            },
        }))
    }
}
