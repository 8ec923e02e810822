//! The shapes that span several parameters, such as a count with its list.

use super::group::{Callback, Count, Group, Position};
use super::shape::Shaper;
use super::value::{Class, Value};
use crate::ir::{Primitive, Type};

impl Shaper<'_, '_> {
    /// The more particular a shape is, the earlier it is tried.
    pub fn groups(&mut self) {
        for shape in
            [Self::error_out, Self::event_out, Self::wait_list, Self::query, Self::nd_range]
        {
            self.attempt(shape);
        }
        self.memory();
        for shape in [
            Self::callback,
            Self::list_out,
            Self::properties,
            Self::chunks,
            Self::counted,
            Self::sized,
        ] {
            self.attempt_at_each(shape);
        }
    }

    fn error_out(&mut self) -> Option<()> {
        let errors = self
            .inputs
            .facts
            .errors
            .as_ref()
            .filter(|_| !self.inputs.returns_status(self.command))?;
        let at = self.take(&errors.out_parameter, |shaper, at| {
            shaper.pointee(at, false) == Some(&errors.ty)
        })?;
        self.add(Group::ErrorOut { at })
    }

    fn points_to_events(&self, at: Position, is_const: bool) -> bool {
        self.pointee(at, is_const).is_some_and(|to| self.is_object(to, &Class::Event))
    }

    fn event_out(&mut self) -> Option<()> {
        let at = self
            .take("event", |shaper, at| shaper.has_code() && shaper.points_to_events(at, false))?;
        self.add(Group::EventOut { at })
    }

    fn wait_list(&mut self) -> Option<()> {
        let at = self.take("event_wait_list", |shaper, at| shaper.points_to_events(at, true))?;
        let count = self.take_at(at.checked_sub(1)?, Self::is_count)?;
        self.add(Group::WaitList { count, at })
    }

    /// Whether the command's only result would be the one that is being looked at.
    fn is_plain(&self) -> bool {
        self.inputs.returns_status(self.command)
            && !self.has(|group| {
                matches!(
                    group,
                    Group::EventOut { .. } | Group::Query { .. } | Group::Callback { .. }
                )
            })
    }

    fn query(&mut self) -> Option<()> {
        let name = self.take("param_name", |shaper, at| {
            shaper.is_plain() && shaper.is_u32(shaper.inputs.api.resolve(shaper.ty(at)))
        })?;
        let size = self.take("param_value_size", Self::is_size)?;
        self.take_at(size + 1, |shaper, at| shaper.pointee(at, false) == Some(&Type::Void))?;
        self.take_at(size + 2, Self::is_size_out)?;
        (size + 3 == self.count()).then_some(())?;
        self.add(Group::Query { name })
    }

    fn list_out(&mut self, at: Position) -> Option<()> {
        let capacity = self.take_at(at, |shaper, at| {
            shaper.is_plain() && shaper.is_count(at) && !shaper.is_size(at)
        })?;
        let list = self.take_at(at + 1, |_, _| true)?;
        self.take_at(at + 2, |shaper, at| {
            shaper.pointee(at, false).is_some_and(|to| shaper.is_u32(to))
        })?;
        let ty = self.pointee(list, false).filter(|_| at + 3 == self.count())?;
        let is_owned = self.command.name.contains("Create");
        let element = match self.types.object(ty) {
            Some(object) if is_owned && object.class != Class::Platform => {
                Value::Object(object.class.clone())
            }
            _ => self.value(ty).filter(|value| !value.has_untracked_memory())?,
        };
        self.add(Group::ListOut {
            capacity,
            is_owned: is_owned && matches!(element, Value::Object(_)),
            element,
        })
    }

    fn nd_range(&mut self) -> Option<()> {
        let dimensions = self.take("work_dim", |shaper, at| shaper.is_u32(shaper.ty(at)))?;
        let offset = self.take("global_work_offset", Self::is_sizes)?;
        let global = self.take("global_work_size", Self::is_sizes)?;
        let local = self.take("local_work_size", Self::is_sizes);
        if let Some(at) = self.take_where(|shaper, at| {
            shaper.name(at).ends_with("work_size") && shaper.is_size_out(at)
        }) {
            self.groups.push(Group::SizesOut { at });
        }
        self.add(Group::NdRange { dimensions, offset, global, local })
    }

    fn callback(&mut self, at: Position) -> Option<()> {
        let Type::Function(signature) = self.any_pointee(at)? else { return None };
        let void_pointer = Type::pointer(Type::Void, false);
        let message = [
            Type::pointer(Type::Primitive(Primitive::Char), true),
            Type::pointer(Type::Void, true),
            Type::Primitive(Primitive::Size),
        ];
        let types: Vec<_> = signature.parameters.iter().map(|parameter| &parameter.ty).collect();
        let (_, leading) = types
            .split_last()
            .filter(|(last, _)| **last == &void_pointer && signature.returns == Type::Void)?;
        let is_status = |ty: &Type| self.inputs.api.primitive(ty) == Some(Primitive::I32);
        let kind = match leading {
            _ if !self.has_code() || self.has(|group| matches!(group, Group::Callback { .. })) => {
                return None;
            }
            [object] if self.types.object(object).is_some() => Callback::Once,
            [object, status] if self.types.object(object).is_some() && is_status(status) => {
                Callback::OnceWithStatus(
                    self.annotated_value(at).unwrap_or(Value::Number(Primitive::I32)),
                )
            }
            _ if leading.iter().copied().eq(&message)
                && self.is_object(&self.command.signature.returns, &Class::Context) =>
            {
                Callback::Messages
            }
            _ => return None,
        };
        self.take_at(at, |_, _| true)?;
        let user_data = self.take_at(at + 1, |shaper, at| *shaper.ty(at) == void_pointer)?;
        self.add(Group::Callback { at, user_data, kind })
    }

    fn properties(&mut self, at: Position) -> Option<()> {
        let list = self.types.lists.get(self.any_pointee(at)?.name()?)?.name.clone();
        self.take_at(at, |_, _| true)?;
        self.add(Group::Properties { at, list })
    }

    /// For a list of pointers to bytes: whether they are text.
    fn points_to_chunks(&self, at: Position) -> Option<bool> {
        let Type::Pointer { to, is_const: true } = self.any_pointee(at)? else { return None };
        match **to {
            Type::Primitive(Primitive::Char) => Some(true),
            Type::Primitive(Primitive::UnsignedChar) => Some(false),
            _ => None,
        }
    }

    fn chunks(&mut self, at: Position) -> Option<()> {
        let is_text = self.points_to_chunks(at)?;
        let lengths = self.take("lengths", Self::is_sizes)?;
        self.take_at(at, |_, _| true)?;
        let before = at.min(lengths).checked_sub(1)?;
        let count = match self.take_at(before, Self::is_count) {
            Some(count) => Count::Own(count),
            None => self.counted(before.checked_sub(1)?).map(|()| Count::SharedWith(before))?,
        };
        self.add(Group::Chunks { count, lengths, at, is_text })
    }

    /// A count, its list, and the list after that if it can share the count.
    fn counted(&mut self, count: Position) -> Option<()> {
        self.take_at(count, Self::is_count)?;
        let is_pointer = |shaper: &Self, at| shaper.any_pointee(at).is_some();
        let at = self
            .take_at(count + 1, is_pointer)
            .or_else(|| self.take_at(count.checked_sub(1)?, is_pointer))?;
        let role = match self.types.object(self.any_pointee(at)?) {
            // A list that is not `const` may be there for the driver to fill.
            Some(_)
                if self.pointee(at, false).is_some()
                    && !self.has(|group| matches!(group, Group::EventOut { .. })) =>
            {
                None
            }
            Some(object) if !object.is_exclusive => {
                Some(Group::Objects { count, at, class: object.class.clone() })
            }
            Some(_) => None,
            None => {
                self.element(at).map(|element| Group::Slice { count, at, element, is_sized: false })
            }
        };
        let Some(role) = role else {
            self.groups.extend([Group::Raw { at: count }, Group::Raw { at }]);
            return Some(());
        };
        self.groups.push(role);
        self.attempt(|shaper| {
            let next = shaper.take_at(at + 1, |_, _| at > count)?;
            let element = if shaper.points_to_chunks(next) == Some(true) {
                Value::Text
            } else {
                shaper.element(next)?
            };
            shaper.add(Group::Parallel {
                at: next,
                with: at,
                element,
                is_optional: shaper.is_listed(&shaper.rule.optional, next),
            })
        });
        Some(())
    }

    /// The elements of a `const` list that has the same form in Rust.
    fn element(&self, at: Position) -> Option<Value> {
        match self.value(self.pointee(at, true)?)? {
            Value::Number(Primitive::Char) => None,
            value => matches!(value, Value::Number(_) | Value::Wrapped(_)).then_some(value),
        }
    }

    /// Bytes with their size, which the driver has read when the command returns.
    fn sized(&mut self, at: Position) -> Option<()> {
        let may_be_kept = self.name(at).ends_with("ptr")
            || self.has(|group| matches!(group, Group::EventOut { .. }));
        self.take_at(at, |shaper, at| {
            !may_be_kept && shaper.pointee(at, true) == Some(&Type::Void)
        })?;
        let is_its_size = |shaper: &Self, at| {
            shaper.is_size(at)
                && ["size", "length"].iter().any(|end| shaper.name(at).ends_with(end))
        };
        let count = self
            .take_at(at.wrapping_sub(1), is_its_size)
            .or_else(|| self.take_at(at + 1, is_its_size))?;
        let element = self.annotated_value(at).unwrap_or(Value::Number(Primitive::U8));
        self.add(Group::Slice { count, at, element, is_sized: true })
    }
}
