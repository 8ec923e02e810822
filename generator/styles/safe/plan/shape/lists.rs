//! The groups of several parameters that say nothing of memory objects: events, queries, callbacks
//! and lists with their counts.

use super::Shaper;
use crate::contract::{Direction, Failure, Form, Kept, Length, Ownership, Position, Role};
use crate::ir::{Primitive, Type};
use crate::styles::safe::plan::group::{Callback, Count, Group};
use crate::styles::safe::plan::value::{Class, RuntimeStruct, Value};

impl Shaper<'_, '_> {
    pub(super) fn enqueue_and_query(&mut self) {
        for gather in [Self::error_out, Self::event_out, Self::wait_list, Self::query, Self::launch]
        {
            self.attempt(gather);
        }
    }

    pub(super) fn lists(&mut self) {
        for gather in [Self::callback, Self::count_then_fill, Self::properties, Self::list] {
            for at in self.parameters.positions() {
                if self.unassigned.contains(at) {
                    self.attempt(|shaper| gather(shaper, at));
                }
            }
        }
    }

    /// Takes the parameter that gives the length of the one at `list`.
    pub(super) fn take_count(&mut self, list: Position) -> Option<Position> {
        let count = self.facts(list).length.value.count()?;
        let is_integer =
            self.inputs.api.primitive(self.parameters.ty(count)).is_some_and(|own| !own.is_float());
        self.take_at(count, Role::Count, Form::Any).filter(|_| is_integer)
    }

    fn error_out(&mut self) -> Option<()> {
        let at = self
            .take(Role::Status, Form::Pointer)
            .filter(|_| self.contract.failure.value == Failure::StatusParameter)?;
        (self.parameters.mut_pointee(at) == Some(&self.inputs.facts.errors.as_ref()?.ty))
            .then_some(())?;
        self.add(Group::ErrorOut { at })
    }

    fn points_to_events(&self, at: Position) -> bool {
        self.parameters
            .pointee(at)
            .and_then(|to| self.types.object(to))
            .is_some_and(|object| object.class == Class::Event)
    }

    fn event_out(&mut self) -> Option<()> {
        let at = self
            .take(Role::Event, Form::Pointer)
            .filter(|&at| self.has_status() && self.points_to_events(at))?;
        self.add(Group::EventOut { at })
    }

    fn wait_list(&mut self) -> Option<()> {
        let at =
            self.take(Role::WaitList, Form::Pointer).filter(|&at| self.points_to_events(at))?;
        let count = self.take_count(at).filter(|&count| {
            self.counts_handles(count) && self.parameters.const_pointee(at).is_some()
        })?;
        self.add(Group::WaitList { count, at })
    }

    fn counts_handles(&self, count: Position) -> bool {
        self.parameters.is(count, Form::U32) || self.parameters.is(count, Form::Size)
    }

    /// Whether the command has no result so far but its status.
    fn has_only_status(&self) -> bool {
        self.returns_status()
            && !self.has(|group| {
                matches!(
                    group,
                    Group::EventOut { .. } | Group::Query { .. } | Group::Callback { .. }
                )
            })
    }

    /// Whether these are the last parameters, in this order, as the runtime's closures take them.
    fn come_last(&self, positions: [Position; 3]) -> bool {
        let end = self.parameters.positions().end;
        positions.into_iter().eq(end.saturating_sub(3)..end)
    }

    fn query(&mut self) -> Option<()> {
        let name = self.take(Role::Query, Form::U32).filter(|_| self.has_only_status())?;
        let reply = self.take(Role::Reply, Form::MutAddress)?;
        let size = self.take_count(reply).filter(|&size| self.parameters.is(size, Form::Size))?;
        let written = self.take_of(reply, Role::Written, Form::SizeOut)?;
        self.come_last([size, reply, written]).then_some(())?;
        self.add(Group::Query { name })
    }

    /// A list whose length the command tells if it is first called with none.
    fn count_then_fill(&mut self, list: Position) -> Option<()> {
        let facts = self.facts(list);
        self.take_where(|shaper, at| {
            at == list && matches!(shaper.role(at), Role::Data | Role::Handle)
        })?;
        let capacity =
            self.take_count(list).filter(|&count| self.parameters.is(count, Form::U32))?;
        let written = self.take_of(list, Role::Written, Form::Pointer)?;
        let fits = self.has_only_status()
            && self.come_last([capacity, list, written])
            && facts.direction.value == Direction::Out
            && facts.length.value == Length::Elements(capacity)
            && facts.nullable.value
            && self.inputs.api.primitive(self.parameters.pointee(written)?) == Some(Primitive::U32);
        let ty = self.parameters.pointee(list).filter(|_| fits)?;
        let is_owned = facts.ownership.value == Ownership::Owned;
        let element = match self.class(facts, ty) {
            Some((object, class))
                if is_owned && class != Class::Platform && object.is_freed_by(facts) =>
            {
                Value::Object(class)
            }
            _ if is_owned => return None,
            _ => self.value(ty).filter(|value| {
                !value.has_untracked_memory() && *value != Value::Runtime(RuntimeStruct::ImageDesc)
            })?,
        };
        self.add(Group::ListOut { capacity, element, is_owned })
    }

    fn launch(&mut self) -> Option<()> {
        let global = self.take(Role::GlobalSize, Form::Sizes)?;
        let dimensions =
            self.take_count(global).filter(|&count| self.parameters.is(count, Form::U32))?;
        let mut take = |role, form| {
            self.take_where(|shaper, at| {
                let facts = shaper.facts(at);
                facts.role.value == role
                    && facts.length.value == Length::Elements(dimensions)
                    && shaper.parameters.is(at, form)
            })
        };
        let offset = take(Role::WorkOffset, Form::Sizes)?;
        let local = take(Role::LocalSize, Form::Sizes);
        let suggested = take(Role::LocalSize, Form::SizeOut);
        self.groups.extend(suggested.map(|at| Group::SizesOut { at }));
        self.add(Group::NdRange { dimensions, offset, global, local })
    }

    fn callback(&mut self, at: Position) -> Option<()> {
        self.take_at(at, Role::Callback, Form::Pointer)?;
        let user_data = self.take_of(at, Role::UserData, Form::MutAddress)?;
        let Type::Function(signature) = self.parameters.pointee(at)? else { return None };
        let types: Vec<_> = signature.parameters.iter().map(|parameter| &parameter.ty).collect();
        let (last, leading) = types.split_last()?;
        let fits = **last == Type::pointer(Type::Void, false)
            && signature.returns == Type::Void
            && self.has_status()
            && !self.has(|group| matches!(group, Group::Callback { .. }));
        let is_object = |ty| self.types.object(ty).is_some();
        let creates_context = self
            .types
            .object(self.parameters.returns())
            .is_some_and(|object| object.class == Class::Context);
        let kind = match (self.facts(at).kept.value, leading) {
            _ if !fits => return None,
            (Kept::UntilCalled, [object]) if is_object(object) => Callback::Once,
            (Kept::UntilCalled, [object, status])
                if is_object(object)
                    && self.inputs.api.primitive(status) == Some(Primitive::I32) =>
            {
                Callback::OnceWithStatus(
                    self.stated_value(at).unwrap_or(Value::Number(Primitive::I32)),
                )
            }
            (Kept::ByResult, _) if creates_context && self.parameters.is_message_callback(at) => {
                Callback::Messages
            }
            _ => return None,
        };
        self.add(Group::Callback { at, user_data, kind })
    }

    fn properties(&mut self, at: Position) -> Option<()> {
        self.take_at(at, Role::Properties, Form::Pointer)?;
        let list = self.types.lists.get(self.parameters.pointee(at)?.name()?)?.name.clone();
        self.add(Group::Properties { at, list })
    }

    /// A list that has a count. The first list to have it gives it its value, and others must agree.
    fn list(&mut self, at: Position) -> Option<()> {
        let facts = self.facts(at);
        self.take_where(|shaper, own| {
            own == at && matches!(shaper.role(at), Role::Data | Role::Handle | Role::Text)
        })?;
        let count = match self.take_count(at) {
            Some(count) => Count::Own(count),
            None => Count::SharedWith(self.list_counted_by(&facts.length.value)?),
        };
        let group = match (facts.direction.value, count) {
            (Direction::In, _) => self.input_list(at, count)?,
            (_, Count::Own(count)) => self.output_list(at, count)?,
            (_, Count::SharedWith(_)) => return None,
        };
        self.add(group)
    }

    /// The slice that already gives this length.
    fn list_counted_by(&self, length: &Length) -> Option<Position> {
        self.groups.iter().find_map(|group| match *group {
            Group::Objects { count, at, .. } | Group::Slice { count, at, is_sized: false, .. } => {
                (*length == Length::Elements(count)).then_some(at)
            }
            _ => None,
        })
    }

    fn input_list(&mut self, at: Position, count: Count) -> Option<Group> {
        let facts = self.facts(at);
        let is_sized = matches!(facts.length.value, Length::Bytes(_));
        let is_optional = facts.nullable.value;
        let is_text = facts.role.value == Role::Text;
        if let Some(byte) = self.parameters.chunk_byte(at).filter(|_| !is_sized) {
            let lengths = self
                .take_of(at, Role::Lengths, Form::Sizes)
                .filter(|&own| self.facts(own).length == facts.length);
            return match (lengths, count) {
                _ if is_text != (byte == Primitive::Char) => None,
                (Some(lengths), _) => Some(Group::Chunks { count, lengths, at, is_text }),
                (None, Count::SharedWith(with))
                    if is_text && self.contract.position(Role::Lengths).is_none() =>
                {
                    Some(Group::Parallel { at, with, element: Value::Text, is_optional })
                }
                (None, _) => None,
            };
        }
        match (self.class(facts, self.parameters.pointee(at)?), count) {
            (Some((object, class)), Count::Own(count))
                if !object.is_exclusive && self.counts_handles(count) =>
            {
                Some(Group::Objects { count, at, class })
            }
            (Some(_), _) => None,
            (None, Count::Own(count)) => {
                (!is_sized || self.parameters.is(count, Form::Size)).then_some(())?;
                Some(Group::Slice { count, at, element: self.element(at)?, is_sized })
            }
            (None, Count::SharedWith(with)) => {
                Some(Group::Parallel { at, with, element: self.element(at)?, is_optional })
            }
        }
    }
}
