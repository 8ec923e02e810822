//! The patterns that span several parameters, such as a count with its list.

use super::creates;
use super::draft::{CONTEXT, Draft, EVENT, MEM, PLATFORM};
use crate::contract::{Direction, Fact, Facts, Failure, Form, Kept, Length, Position, Role};
use crate::ir::{Primitive, Type, TypeKind};

impl Draft<'_> {
    /// The parameters that most commands end with, and the sizes of a launch.
    pub fn enqueue_and_query(&mut self) {
        for pattern in [Self::status, Self::event, Self::wait_list, Self::query, Self::launch] {
            self.attempt(pattern);
        }
    }

    pub fn lists(&mut self) {
        for pattern in [
            Self::callback,
            Self::count_then_fill,
            Self::properties,
            Self::chunks,
            Self::counted,
            Self::sized,
        ] {
            for at in self.parameters.positions() {
                if self.unassigned.contains(at) {
                    self.attempt(|draft| pattern(draft, at));
                }
            }
        }
    }

    fn status(&mut self) -> Option<()> {
        let at =
            self.take_at(self.status_position().filter(|_| !self.returns_status())?, Form::Any)?;
        self.set(at, Facts::new(Role::Status).one_out().nullable());
        self.contract.failure.value = Failure::StatusParameter;
        Some(())
    }

    fn event(&mut self) -> Option<()> {
        let at = self.take("event", Form::Pointer).filter(|_| self.has_status())?;
        let ty = self.parameters.mut_pointee(at).filter(|ty| ty.name() == Some(EVENT))?;
        self.set(at, self.owned(Facts::new(Role::Event).one_out().nullable(), ty));
        Some(())
    }

    fn wait_list(&mut self) -> Option<()> {
        let at = self.take("event_wait_list", Form::Pointer)?;
        self.parameters.const_pointee(at).filter(|ty| ty.name() == Some(EVENT))?;
        let count = self.take_count(at.checked_sub(1)?)?;
        self.set(at, Facts::new(Role::WaitList).length(Length::Elements(count)).nullable());
        Some(())
    }

    fn take_count(&mut self, position: Position) -> Option<Position> {
        self.take_where(|draft, at| at == position && draft.is_count(at))
    }

    /// Whether the command has no result so far but its status.
    fn has_only_status(&self) -> bool {
        self.returns_status()
            && ![Role::Event, Role::Query, Role::Callback].into_iter().any(|role| self.has(role))
    }

    fn query(&mut self) -> Option<()> {
        self.has_only_status().then_some(())?;
        self.assign("param_name", Form::U32, Facts::new(Role::Query))?;
        let size = self.take("param_value_size", Form::Size)?;
        let reply = self.take_at(size + 1, Form::MutAddress)?;
        let written = self.take_at(size + 2, Form::SizeOut)?;
        self.set(
            reply,
            Facts::new(Role::Reply)
                .direction(Direction::Out)
                .length(Length::Bytes(size))
                .nullable(),
        );
        self.set(written, Facts::new(Role::Written).of(reply).one_out().nullable());
        (written + 1 == self.parameters.positions().end).then_some(())
    }

    /// A capacity, a list and the number that is written to it, at the end.
    fn count_then_fill(&mut self, at: Position) -> Option<()> {
        let capacity = self
            .take_count(at)
            .filter(|&at| self.has_only_status() && self.parameters.is(at, Form::U32))?;
        let list = self.take_at(at + 1, Form::Pointer)?;
        let written = self
            .take_at(at + 2, Form::Pointer)
            .filter(|written| written + 1 == self.parameters.positions().end)?;
        let api = self.parameters.api;
        (api.primitive(self.parameters.mut_pointee(written)?) == Some(Primitive::U32))
            .then_some(())?;

        let element = self.parameters.mut_pointee(list)?;
        let facts = |role| {
            Facts::new(role).direction(Direction::Out).length(Length::Elements(capacity)).nullable()
        };
        let facts = match element.name() {
            Some(name)
                if self.is_object(element)
                    && name != PLATFORM
                    && creates(self.parameters.command) =>
            {
                self.owned(facts(Role::Handle), element)
            }
            Some(MEM) => return None,
            _ if self.is_object(element) => facts(Role::Handle),
            _ if matches!(api.resolve(element), Type::Void | Type::Function(_)) => return None,
            _ if matches!(api.definition(element), Some(TypeKind::Opaque | TypeKind::External)) => {
                return None;
            }
            _ => facts(Role::Data),
        };
        self.set(list, facts);
        self.set(written, Facts::new(Role::Written).of(list).one_out().nullable());
        Some(())
    }

    fn launch(&mut self) -> Option<()> {
        let dimensions = self.take("work_dim", Form::U32)?;
        let sizes = |role| Facts::new(role).length(Length::Elements(dimensions));
        self.assign("global_work_offset", Form::Sizes, sizes(Role::WorkOffset).nullable())?;
        self.assign("global_work_size", Form::Sizes, sizes(Role::GlobalSize))?;
        self.assign("local_work_size", Form::Sizes, sizes(Role::LocalSize).nullable());
        let is_suggestion = |draft: &Self, at| {
            draft.parameters.name(at).ends_with("work_size")
                && draft.parameters.is(at, Form::SizeOut)
        };
        if let Some(at) = self.take_where(is_suggestion) {
            self.set(at, sizes(Role::LocalSize).direction(Direction::Out));
        }
        Some(())
    }

    fn callback(&mut self, at: Position) -> Option<()> {
        let Type::Function(signature) = self.parameters.pointee(at)? else { return None };
        let types: Vec<_> = signature.parameters.iter().map(|parameter| &parameter.ty).collect();
        let (last, leading) = types.split_last()?;
        let has_user_data =
            **last == Type::pointer(Type::Void, false) && signature.returns == Type::Void;
        (has_user_data && self.has_status() && !self.has(Role::Callback)).then_some(())?;
        let is_status = |ty| self.parameters.api.primitive(ty) == Some(Primitive::I32);
        let kept = match leading {
            [object] if self.is_object(object) => Kept::UntilCalled,
            [object, status] if self.is_object(object) && is_status(status) => Kept::UntilCalled,
            _ if self.parameters.is_message_callback(at)
                && self.parameters.returns().name() == Some(CONTEXT) =>
            {
                Kept::ByResult
            }
            _ => return None,
        };
        self.take_at(at, Form::Any)?;
        let user_data = self.take_at(at + 1, Form::MutAddress)?;
        self.set(at, Facts::new(Role::Callback).kept(kept));
        self.set(user_data, Facts::new(Role::UserData).of(at).kept(kept).nullable());
        Some(())
    }

    fn properties(&mut self, at: Position) -> Option<()> {
        self.rules
            .is_property_list(self.parameters.api, self.parameters.pointee(at)?.name()?)
            .then_some(())?;
        self.take_at(at, Form::Any)?;
        self.set(at, Facts::new(Role::Properties).length(Length::Terminated).nullable());
        Some(())
    }

    /// Strings or binaries, with their lengths.
    fn chunks(&mut self, at: Position) -> Option<()> {
        let role = if self.parameters.chunk_byte(at)? == Primitive::Char {
            Role::Text
        } else {
            Role::Data
        };
        let lengths = self.take("lengths", Form::Sizes)?;
        self.take_at(at, Form::Any)?;
        let before = at.min(lengths).checked_sub(1)?;
        let count = match self.take_count(before) {
            Some(count) => count,
            None => before.checked_sub(1).filter(|&count| self.counted(count).is_some())?,
        };
        self.set(at, Facts::new(role).length(Length::Elements(count)));
        self.set(lengths, Facts::new(Role::Lengths).of(at).length(Length::Elements(count)));
        Some(())
    }

    /// A count, its list, and the list after that if it can share the count.
    fn counted(&mut self, count: Position) -> Option<()> {
        self.take_count(count)?;
        let at = self
            .take_at(count + 1, Form::Pointer)
            .or_else(|| self.take_at(count.checked_sub(1)?, Form::Pointer))?;
        let element = self.parameters.pointee(at)?;
        // A list that is not `const` may be there for the driver to fill.
        let is_input = self.parameters.const_pointee(at).is_some() || self.has(Role::Event);
        let role = match self.is_object(element) {
            true if is_input && !self.is_exclusive(element) => Role::Handle,
            false if self.is_list_of_numbers(at) => Role::Data,
            // Both stay raw.
            _ => return Some(()),
        };
        let list = |role| Facts::new(role).length(Length::Elements(count));
        self.set(at, list(role));
        self.attempt(|draft| {
            let next = draft.take_at(at + 1, Form::Pointer).filter(|_| at > count)?;
            let is_text = draft.parameters.chunk_byte(next) == Some(Primitive::Char);
            (is_text || draft.is_list_of_numbers(next)).then_some(())?;
            draft.set(next, list(if is_text { Role::Text } else { Role::Data }));
            if draft.is_listed(&draft.rule.optional, next) {
                draft.contract.parameters[next].nullable = Fact::annotated(true);
            }
            Some(())
        });
        Some(())
    }

    fn is_list_of_numbers(&self, at: Position) -> bool {
        self.parameters
            .const_pointee(at)
            .is_some_and(|element| self.is_number(element) && !self.is_bool(element))
    }

    /// Bytes with their size, which the driver has read when the command returns.
    fn sized(&mut self, at: Position) -> Option<()> {
        let may_be_kept = self.parameters.name(at).ends_with("ptr") || self.has(Role::Event);
        self.take_at(at, Form::ConstAddress).filter(|_| !may_be_kept)?;
        let count = self.take_where(|draft, other| {
            let name = draft.parameters.name(other);
            other.abs_diff(at) == 1
                && draft.parameters.is(other, Form::Size)
                && (name.ends_with("size") || name.ends_with("length"))
        })?;
        self.set(at, Facts::new(Role::Data).length(Length::Bytes(count)));
        Some(())
    }
}
