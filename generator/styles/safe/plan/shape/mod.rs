//! Gathers the parameters of a contract into the groups that a shim has code for.
//!
//! Nothing here looks at a name. A parameter whose facts no group can honour stays raw, which makes
//! the shim unsafe.

mod data;
mod lists;
mod memory;
mod obstacle;

pub use obstacle::Obstacle;

use super::Inputs;
use super::group::{Data, Group, Outcome};
use super::types::{Object, Types};
use super::value::{Class, Value};
use crate::annotate::safe_schema::MemoryKind;
use crate::contract::{
    Contract, Facts, Failure, Form, Ownership, Parameters, Position, Role, Unassigned,
};
use crate::ir::{Command, Type};
use crate::read;

pub struct Shape {
    pub receiver: Class,
    pub groups: Vec<Group>,
    pub outcome: Outcome,
    /// The object that the command is recorded in, if it is not run at once.
    pub recorder: Option<Position>,
    /// Why each raw parameter is raw, in their order.
    pub obstacles: Vec<Obstacle>,
}

impl Shape {
    pub fn of<'a>(
        inputs: &Inputs<'a>,
        types: &Types<'a>,
        command: &'a Command,
        contract: &Contract,
    ) -> Self {
        let parameters = Parameters { api: inputs.api, command };
        let unassigned = Unassigned::all(parameters);
        let mut shaper = Shaper {
            inputs,
            types,
            parameters,
            contract,
            unassigned,
            groups: Vec::new(),
            outcome: None,
        };
        shaper.enqueue_and_query();
        shaper.memory();
        shaper.lists();
        let receiver = shaper.receiver();
        let mut obstacles = Vec::new();
        while let Some(at) = shaper.unassigned.take(|_| true) {
            let group = shaper.single(at).filter(|_| shaper.conflict(at).is_none());
            if group.is_none() {
                obstacles.push(shaper.obstacle(at));
            }
            shaper.groups.push(group.unwrap_or(Group::Raw { at }));
        }
        let outcome = shaper.outcome.take().unwrap_or_else(|| shaper.plain_outcome());
        let recorder = shaper.recorder();
        Self { receiver, groups: shaper.groups, outcome, recorder, obstacles }
    }

    /// Whether the shim returns objects of this class.
    pub fn gives(&self, class: &Class) -> bool {
        let is_given = |group: &Group| match group {
            Group::ListOut { element: Value::Object(own), .. }
            | Group::Data(Data::ObjectOut { class: own, .. }) => own == class,
            _ => false,
        };
        matches!(&self.outcome, Outcome::Created(own) | Outcome::Borrowed(own) if own == class)
            || self.groups.iter().any(is_given)
    }
}

/// A shape while it is being put together.
#[derive(Clone)]
struct Shaper<'p, 'a> {
    inputs: &'p Inputs<'a>,
    types: &'p Types<'a>,
    parameters: Parameters<'a>,
    contract: &'p Contract,
    unassigned: Unassigned,
    groups: Vec<Group>,
    /// Set by the groups that say more than the C result does.
    outcome: Option<Outcome>,
}

impl<'p, 'a> Shaper<'p, 'a> {
    /// Keeps what `gather` does only if the whole of it fits.
    fn attempt(&mut self, gather: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let before = self.clone();
        let fits = gather(self).is_some();
        if !fits {
            *self = before;
        }
        fits
    }

    fn facts(&self, at: Position) -> &'p Facts {
        &self.contract.parameters[at]
    }

    fn role(&self, at: Position) -> Role {
        self.facts(at).role.value
    }

    /// Takes the first unassigned parameter that `fits`, and whose facts agree with its role.
    fn take_where(&mut self, fits: impl Fn(&Self, Position) -> bool) -> Option<Position> {
        let found = self.unassigned.find(|at| fits(self, at) && self.conflict(at).is_none())?;
        self.unassigned.take(|at| at == found)
    }

    fn take(&mut self, role: Role, form: Form) -> Option<Position> {
        self.take_where(|shaper, at| shaper.role(at) == role && shaper.parameters.is(at, form))
    }

    fn take_at(&mut self, position: Position, role: Role, form: Form) -> Option<Position> {
        self.take_where(|shaper, at| {
            at == position && shaper.role(at) == role && shaper.parameters.is(at, form)
        })
    }

    /// Takes the parameter of this role that belongs to the one at `owner`.
    fn take_of(&mut self, owner: Position, role: Role, form: Form) -> Option<Position> {
        self.take_where(|shaper, at| {
            shaper.role(at) == role
                && shaper.facts(at).of.value == Some(owner)
                && shaper.parameters.is(at, form)
        })
    }

    fn add(&mut self, group: Group) -> Option<()> {
        self.groups.push(group);
        Some(())
    }

    fn has(&self, is_wanted: impl Fn(&Group) -> bool) -> bool {
        self.groups.iter().any(is_wanted)
    }

    fn has_event(&self) -> bool {
        self.has(|group| matches!(group, Group::EventOut { .. }))
    }

    fn returns_status(&self) -> bool {
        self.contract.failure.value == Failure::ReturnedStatus
            && self.inputs.returns_status(self.parameters.command)
    }

    fn has_status(&self) -> bool {
        self.returns_status() || self.has(|group| matches!(group, Group::ErrorOut { .. }))
    }

    fn value(&self, ty: &Type) -> Option<Value> {
        self.types.value(self.inputs, ty, &self.parameters.command.name)
    }

    /// The type that the contract gives to what the parameter carries, in place of the C one.
    fn stated_value(&self, at: Position) -> Option<Value> {
        let ty = read::c::type_name(self.facts(at).ty.value.as_ref()?).ok()?;
        self.value(&ty).filter(Value::is_scalar)
    }

    /// The object that a handle of type `ty` is, and its Rust type in the role that `facts` give it.
    fn class(&self, facts: &Facts, ty: &Type) -> Option<(&'p Object<'a>, Class)> {
        let object = self.types.object(ty)?;
        let kind = match facts.role.value {
            Role::Handle | Role::Event | Role::WaitList => {
                return Some((object, object.class.clone()));
            }
            Role::Buffer => MemoryKind::Buffer,
            Role::Image => MemoryKind::Image,
            Role::Pipe => MemoryKind::Pipe,
            _ => return None,
        };
        object.class.is_memory().then_some((object, Class::Memory(Some(kind))))
    }

    fn class_at(&self, at: Position) -> Option<Class> {
        self.class(self.facts(at), self.parameters.ty(at)).map(|(_, class)| class)
    }

    /// Whether the parameter is always an object that records commands.
    fn records(&self, at: Position) -> bool {
        self.class_at(at).is_some_and(|class| self.types.records(&class))
            && !self.facts(at).nullable.value
    }

    fn recorder(&self) -> Option<Position> {
        let is_enqueued = self.contract.position(Role::Event).is_some();
        self.parameters
            .positions()
            .find(|&at| !is_enqueued && self.records(at) && self.conflict(at).is_none())
    }

    fn receiver_position(&self) -> Option<Position> {
        let is_required = |at| {
            self.class_at(at).is_some()
                && !self.facts(at).nullable.value
                && self.conflict(at).is_none()
        };
        self.unassigned.find(is_required)
    }

    /// The first object that must be given. A command with none belongs to the platform.
    fn receiver(&mut self) -> Class {
        let Some(at) = self.receiver_position() else { return Class::Platform };
        self.unassigned.take(|own| own == at);
        self.groups.push(Group::Receiver { at });
        self.class_at(at).unwrap_or(Class::Platform)
    }

    fn single(&self, at: Position) -> Option<Group> {
        let ty = self.parameters.ty(at);
        if let Some((object, class)) = self.class(self.facts(at), ty) {
            let is_optional =
                self.facts(at).nullable.value && !class.is_memory() && !object.is_exclusive;
            return Some(Group::Object {
                at,
                class,
                is_optional,
                is_exclusive: object.is_exclusive,
            });
        }
        let is_number = self.inputs.api.primitive(ty).is_some();
        match self.role(at) {
            Role::Unused if is_number || self.parameters.is(at, Form::Pointer) => {
                Some(Group::Unused { at })
            }
            Role::Value | Role::MemoryFlags | Role::Alignment if is_number => {
                let value = self.stated_value(at).or_else(|| self.value(ty))?;
                Some(Group::Value { at, value })
            }
            _ => self.pointer_to_one(at),
        }
    }

    fn plain_outcome(&self) -> Outcome {
        let returns = self.parameters.returns();
        let facts = &self.contract.result;
        match self.class(facts, returns) {
            _ if self.returns_status() => Outcome::Status,
            _ if *returns == Type::Void => Outcome::Nothing,
            Some((object, class))
                if self.has_status() && class != Class::Platform && object.is_freed_by(facts) =>
            {
                match facts.ownership.value {
                    Ownership::Owned => Outcome::Created(class),
                    Ownership::Borrowed if object.can_be_shared() => Outcome::Borrowed(class),
                    _ => Outcome::Raw,
                }
            }
            _ => Outcome::Raw,
        }
    }
}
