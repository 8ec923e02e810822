//! Infers who owns the objects that a function takes and gives.

use super::Inference;
use crate::contract::object_types::{ObjectType, destroying_rank};
use crate::contract::{Direction, Facts, Kept, Ownership, Position, Role};
use crate::ir::Type;
use crate::library::kinds::Kind;

impl Inference<'_> {
    pub(super) fn taken_object(&self, ty: &Type, object: &ObjectType<'_>, facts: &mut Facts) {
        let command = self.parameters.command;
        let looks_destroying =
            self.parameters.positions().len() == 1 && destroying_rank(command).is_some();
        if object.freed_by == Some(&command.name) || (looks_destroying && object.freed_by.is_some())
        {
            facts.ownership.infer(Ownership::Released);
        }
        if facts.direction.value == Direction::Out {
            facts.ownership.infer(Ownership::Owned);
            facts.freed_by.infer(object.freed_by.map(str::to_owned));
        }
        let is_shared = match object.rule {
            Some(rule) if rule.exclusive => false,
            Some(rule) if rule.shared => true,
            _ => self.kinds.is_const(ty),
        };
        if !is_shared && facts.ownership.value != Ownership::Released {
            facts.direction.infer(Direction::InOut);
        }
    }

    /// An object that comes from a getter is lent. Any other that can be freed is the caller's.
    pub(super) fn given_object(
        &self,
        object: &ObjectType<'_>,
        looks_lent: bool,
        facts: &mut Facts,
    ) {
        let is_permanent = object.rule.is_some_and(|rule| rule.permanent);
        if is_permanent {
            facts.kept.infer(Kept::Forever);
        }
        let is_lent = facts.of.value.is_some() || facts.kept.value == Kept::Forever || looks_lent;
        if facts.freed_by.value.is_some() || (object.freed_by.is_some() && !is_lent) {
            facts.ownership.infer(Ownership::Owned);
        }
        if facts.ownership.value != Ownership::Borrowed {
            facts.freed_by.infer(object.freed_by.map(str::to_owned));
        } else if facts.kept.value != Kept::Forever {
            facts.of.infer(self.receiver());
        }
    }

    pub(super) fn receiver(&self) -> Option<Position> {
        self.parameters.positions().find(|&at| matches!(self.kind(at), Kind::Object(_)))
    }

    /// A new object is taken to keep the objects that it was made from.
    pub(super) fn parents(&mut self) {
        let is_new = |facts: &Facts| {
            facts.role.value == Role::Handle && facts.ownership.value == Ownership::Owned
        };
        if !self.contract.parameters.iter().chain([&self.contract.result]).any(is_new) {
            return;
        }
        for at in self.parameters.positions() {
            let is_object = matches!(self.kind(at), Kind::Object(_));
            let facts = &mut self.contract.parameters[at];
            if is_object
                && facts.role.value == Role::Handle
                && facts.ownership.value == Ownership::Borrowed
            {
                facts.kept.infer(Kept::ByResult);
            }
        }
    }
}
