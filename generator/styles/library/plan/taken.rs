//! What a shim does for each parameter of its C function.

use proc_macro2::Ident;

use super::argument::Argument;
use super::callback::Callback;
use super::given::{BOUNDS_FROM_C, Given};
use super::hazard::Hazard;
use super::members::{Bounds, Element, Extent, Members, Obstacle, Served, Site, obstacle};
use super::names::locals;
use super::wrappers::Object;
use crate::contract::{Direction, Facts, Kept, Length, Ownership, Position, Role};
use crate::ir::Type;
use crate::library::Kind;

const KEPT_LOCAL: &str = "is kept, but would point to a variable of the method";

pub struct Input<'a> {
    pub name: Ident,
    pub ty: Type,
    pub taken: Taken<'a>,
    pub is_optional: bool,
    pub tie: Tie,
    pub bounds: Bounds,
    /// The parameter that is given its length.
    pub count: Option<Position>,
}

pub enum Taken<'a> {
    /// It keeps its C type.
    Value,
    /// A `bool` as an integer.
    Flag,
    Always(Argument),
    Object(Object<'a>, Passing),
    Text,
    Texts,
    One {
        element: Element,
        is_mut: bool,
    },
    Array {
        element: Element,
        is_mut: bool,
        length: u64,
    },
    Slice {
        element: Element,
        is_mut: bool,
    },
    /// The length of a slice. With `is_returned`, C changes it and the caller gets it back.
    Count {
        of: Position,
        is_returned: bool,
    },
    /// Where C writes the length of something else that it gives.
    GivenCount,
    /// Where C writes something that the shim returns.
    Slot(Given<'a>),
    /// Memory that the shim allocates, and in which C makes an object.
    NewObject {
        object: Object<'a>,
        freed_by: Option<String>,
    },
    Status,
    Message {
        freed_by: Option<String>,
    },
    Closure(Box<Callback<'a>>),
    UserData,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Shared,
    Mutable,
    Destroyed,
    /// It may live on in C, so what it borrows and the closures that it holds must live for good.
    Transferred,
}

/// What a reference must outlive.
#[derive(Clone, Copy, PartialEq)]
pub enum Tie {
    Call,
    Result,
    Receiver,
    Forever,
}

impl Taken<'_> {
    pub fn is_reference(&self) -> bool {
        matches!(self, Self::Object(_, Passing::Shared | Passing::Mutable))
            || matches!(
                self,
                Self::Text | Self::One { .. } | Self::Array { .. } | Self::Slice { .. }
            )
    }
}

impl<'a> Members<'_, 'a> {
    /// One input for each parameter. `result` is what the function returns.
    pub fn inputs(&self, result: Option<&Given<'a>>, hazards: &mut Vec<Hazard>) -> Vec<Input<'a>> {
        let parameters = self.parameters();
        let mut keep_c_type = |at, Obstacle(cause)| {
            hazards.push(Hazard::Member(format!("`{}` {cause}", parameters.label(at))));
        };
        let mut inputs = Vec::new();
        for (at, name) in locals(parameters).into_iter().enumerate() {
            let mut input = Input {
                name,
                ty: parameters.ty(at).clone(),
                taken: Taken::Value,
                is_optional: false,
                tie: Tie::Call,
                bounds: Bounds::default(),
                count: None,
            };
            let Facts { role, always, .. } = &self.contract.parameters[at];
            if always.value.is_some() && role.value != Role::Unused {
                keep_c_type(at, Obstacle("has `always`, so its role must be `unused`".to_owned()));
            } else if !matches!(role.value, Role::Count | Role::UserData) {
                self.fill(at, &mut input).unwrap_or_else(|cause| keep_c_type(at, cause));
            }
            inputs.push(input);
        }
        // These two serve other parameters, so they come last.
        for at in self.contract.positions(Role::Count) {
            match self.count(at, &inputs, result) {
                Ok(taken) => {
                    inputs[at].taken = taken;
                    inputs[at].bounds = Bounds::of(&self.contract.parameters[at]);
                }
                Err(cause) => keep_c_type(at, cause),
            }
        }
        let closure_kept = inputs.iter().find_map(|input| match &input.taken {
            Taken::Closure(callback) => Some(callback.kept),
            _ => None,
        });
        for at in self.contract.positions(Role::UserData) {
            let own = self.contract.parameters[at].kept.value;
            match closure_kept.filter(|_| self.is_address(parameters.ty(at))) {
                Some(kept) if [Kept::Call, kept].contains(&own) || kept == Kept::Forever => {
                    inputs[at].taken = Taken::UserData;
                }
                Some(_) => keep_c_type(at, Obstacle("is not kept as its callback is".to_owned())),
                None => keep_c_type(at, Obstacle("is no `void *` for a closure".to_owned())),
            }
        }
        inputs
    }

    /// Leaves `input` as it is if it fails.
    fn fill(&self, at: Position, input: &mut Input<'a>) -> Served<()> {
        let ty = self.parameters().ty(at);
        let facts = &self.contract.parameters[at];
        let taken = self.taken(at, ty, facts)?;
        if matches!(taken, Taken::Always(_)) {
            input.taken = taken;
            return Ok(());
        }
        let tie = match facts.kept.value {
            // Here `kept` is about the pointer that C gives, or about the closure.
            _ if matches!(taken, Taken::Slot(Given::Pointer(_)) | Taken::Closure(_)) => Tie::Call,
            Kept::Call => Tie::Call,
            _ if matches!(taken, Taken::Slot(_)) => return obstacle(KEPT_LOCAL),
            _ if !taken.is_reference() => return obstacle("is kept, but is no plain reference"),
            Kept::ByResult => Tie::Result,
            Kept::ByReceiver => Tie::Receiver,
            Kept::Forever => Tie::Forever,
            kept => return obstacle(format!("cannot be kept `{}`", kept.word())),
        };
        let is_consumable = matches!(taken, Taken::Object(..) | Taken::NewObject { .. })
            || matches!(taken, Taken::Slot(Given::Pointer(_)) | Taken::Message { .. });
        if facts.ownership.value != Ownership::Borrowed && !is_consumable {
            return obstacle("is Rust's memory, which C cannot take over");
        }
        let is_counted = matches!(taken, Taken::Slice { .. } | Taken::Text | Taken::Texts);
        let is_integer = matches!(taken, Taken::Value) && self.is_integer(ty);
        if !(Bounds::of(facts).is_open() || is_counted || is_integer) {
            return obstacle("has `min` or `max`, but is neither an integer nor a slice");
        }
        input.is_optional = facts.nullable.value && taken.is_reference();
        input.count = facts.length.value.count().filter(|_| is_counted);
        (input.taken, input.tie, input.bounds) = (taken, tie, Bounds::of(facts));
        Ok(())
    }

    fn taken(&self, at: Position, ty: &Type, facts: &Facts) -> Served<Taken<'a>> {
        let kind = self.kinds.of(ty);
        match (facts.role.value, kind) {
            (Role::Raw, _) => obstacle("has no role"),
            (Role::Unused, _) => self.argument(ty, facts.always.value.as_ref()).map(Taken::Always),
            (Role::Value, Kind::Number(_) | Kind::Plain) => {
                Ok(if self.is_flag(ty, facts)? { Taken::Flag } else { Taken::Value })
            }
            (Role::Handle, Kind::Object(_)) => self.taken_object(ty, facts),
            (Role::Callback, Kind::Callback) if self.site == Site::Function => {
                Ok(Taken::Closure(Box::new(self.callback(at)?)))
            }
            (_, Kind::Pointer { to, is_const }) => {
                let is_mut = facts.direction.value != Direction::In;
                if is_mut && is_const {
                    return obstacle("is written, but `const`");
                }
                match self.slot(to, facts) {
                    Some(slot) if self.site == Site::Function => slot,
                    _ => self.memory(to, is_mut, facts),
                }
            }
            (role, _) => obstacle(format!("cannot have the role `{}`", role.word())),
        }
    }

    fn taken_object(&self, ty: &Type, facts: &Facts) -> Served<Taken<'a>> {
        let object = self.object(ty)?;
        let is_destructor = object.ty.freed_by == Some(&self.command.name);
        let passing = match (facts.ownership.value, facts.direction.value) {
            _ if facts.length.value != Length::Unstated => return obstacle("is one object"),
            (Ownership::Owned, Direction::Out) if self.site == Site::Function => {
                if self.kinds.record(object.ty.identity).is_none() {
                    return obstacle("is `out`, but the size of its type is not known");
                }
                let freed_by = facts.freed_by.value.as_ref().map(|_| self.destructor(ty, facts));
                return Ok(Taken::NewObject { object, freed_by: freed_by.transpose()? });
            }
            (Ownership::Released, _) if self.site == Site::Function => {
                if is_destructor {
                    Passing::Destroyed
                } else {
                    Passing::Transferred
                }
            }
            _ if is_destructor => return obstacle("is destroyed here, so it must be `released`"),
            (Ownership::Borrowed, Direction::In) => Passing::Shared,
            (Ownership::Borrowed, _) => Passing::Mutable,
            (ownership, _) => return obstacle(format!("cannot be `{}`", ownership.word())),
        };
        Ok(Taken::Object(object, passing))
    }

    /// `None` unless C writes one value to `to`, which the shim then returns or checks.
    fn slot(&self, to: &Type, facts: &Facts) -> Option<Served<Taken<'a>>> {
        if facts.direction.value != Direction::Out {
            return None;
        }
        let is_one = matches!(facts.length.value, Length::Unstated | Length::Fixed(1));
        let is_one_pointer = is_one || facts.length.value == Length::Terminated;
        // A length that is known before the call may be the number of pointers that C writes.
        let is_counted_by_c = facts.length.value.count().is_some_and(|at| {
            self.pointee(self.parameters().ty(at)).is_ok()
                && self.contract.parameters[at].direction.value == Direction::Out
        });
        Some(match (facts.role.value, self.kinds.of(to)) {
            (Role::Status, kind) if kind.is_integer() && is_one => Ok(Taken::Status),
            (Role::Message, _) if self.kinds.is_string(to) && is_one_pointer => {
                let freed_by = facts.freed_by.value.as_ref().map(|_| self.destructor(to, facts));
                freed_by.transpose().map(|freed_by| Taken::Message { freed_by })
            }
            (Role::Value | Role::Written, kind) if kind.is_value() && is_one => {
                self.given(to, facts).map(Taken::Slot)
            }
            (Role::Data, kind) if kind.is_value() && facts.length.value == Length::Fixed(1) => {
                Ok(Taken::Slot(Given::Value(to.clone())))
            }
            (Role::Handle, Kind::Object(_)) if facts.length.value == Length::Unstated => {
                self.given(to, facts).map(Taken::Slot)
            }
            (Role::Text | Role::Data, Kind::Pointer { .. }) => match is_one_pointer
                || is_counted_by_c
            {
                true => self.given(to, facts).map(Taken::Slot),
                false => obstacle("may be an array of pointers, as its length is no out-parameter"),
            },
            _ => return None,
        })
    }

    /// Memory of the caller's, which C reads or writes.
    fn memory(&self, to: &Type, is_mut: bool, facts: &Facts) -> Served<Taken<'a>> {
        let is_terminated = matches!(facts.length.value, Length::Unstated | Length::Terminated);
        let counted = |taken, element| match is_terminated {
            true => Ok(taken),
            false => match self.extent(facts, element)? {
                Extent::Count(_) => Ok(taken),
                _ => obstacle("is text, so only a parameter can count it"),
            },
        };
        match facts.role.value {
            Role::Text if !is_mut && self.kinds.of(to).is_character() => {
                counted(Taken::Text, Some(&Element::Byte))
            }
            Role::Text if !is_mut && self.kinds.is_string(to) && self.site == Site::Function => {
                counted(Taken::Texts, None)
            }
            Role::Value
                if self.kinds.of(to).is_value() && facts.length.value == Length::Unstated =>
            {
                Ok(Taken::One { element: self.element(to)?, is_mut })
            }
            Role::Text | Role::Data => {
                let element = self.element(to)?;
                if is_mut && matches!(&element, Element::View(view) if !view.has_lifetime) {
                    return obstacle(
                        "is written, so its struct must be `made_by_caller` or an object",
                    );
                }
                match self.extent(facts, Some(&element))? {
                    Extent::Count(_) => Ok(Taken::Slice { element, is_mut }),
                    Extent::Fixed(1) => Ok(Taken::One { element, is_mut }),
                    Extent::Fixed(length) => Ok(Taken::Array { element, is_mut, length }),
                    Extent::Function(_) => obstacle("is the caller's, so no function can count it"),
                }
            }
            role => obstacle(format!("cannot have the role `{}` with this type", role.word())),
        }
    }

    fn count(
        &self,
        at: Position,
        inputs: &[Input<'a>],
        result: Option<&Given<'a>>,
    ) -> Served<Taken<'a>> {
        let facts = &self.contract.parameters[at];
        let is_pointer = self.pointee(self.parameters().ty(at)).is_ok();
        let slots = inputs.iter().filter_map(|input| match &input.taken {
            Taken::Slot(given) => Some(given),
            _ => None,
        });
        let is_bounded = !Bounds::of(facts).is_open();
        let counts_given = slots.chain(result).any(|given| given.is_counted_by(at));
        match (inputs.iter().position(|input| input.count == Some(at)), facts.direction.value) {
            _ if is_pointer && facts.kept.value != Kept::Call => obstacle(KEPT_LOCAL),
            _ if !matches!(facts.length.value, Length::Unstated | Length::Fixed(1)) => {
                obstacle("is a count, so it has no `length`")
            }
            (Some(_), _) if is_bounded => obstacle("is a count: give its slice the bounds"),
            _ if is_bounded && is_pointer => obstacle(BOUNDS_FROM_C),
            (Some(_), Direction::Out) => obstacle("must be read, to tell how much room there is"),
            (Some(of), direction) => {
                Ok(Taken::Count { of, is_returned: is_pointer && direction != Direction::In })
            }
            (None, _) if counts_given => {
                Ok(if is_pointer { Taken::GivenCount } else { Taken::Value })
            }
            (None, _) => obstacle("counts nothing that has a Rust type"),
        }
    }
}
