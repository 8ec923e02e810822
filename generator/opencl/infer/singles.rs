//! The parameters that stand alone, and the result.

use super::draft::{Draft, MEM, PLATFORM};
use crate::annotate::safe_schema::MemoryKind;
use crate::contract::{Contract, Fact, Facts, Form, Kept, Length, Ownership, Position, Role};
use crate::ir::{Primitive, Type, TypeKind};

impl Draft<'_> {
    /// Those that the annotation lists as `raw` or as `unused` take no part in any pattern.
    pub fn listed_in_annotation(&mut self) {
        for at in self.parameters.positions() {
            let role = if self.is_listed(&self.rule.raw, at) {
                Role::Raw
            } else if self.is_listed(&self.rule.unused, at) && self.parameters.is(at, Form::Pointer)
            {
                Role::Unused
            } else {
                continue;
            };
            self.take_at(at, Form::Any);
            self.contract.parameters[at].role = Fact::annotated(role);
        }
    }

    pub fn singles(&mut self) {
        let has_own_result = self.has(Role::Written)
            || self.has(Role::MapFlags)
            || !matches!(self.contract.result.role.value, Role::Raw | Role::Status)
            || !self.has_status();
        while let Some(at) = self.unassigned.take(|_| true) {
            let facts = match self.is_object(self.parameters.ty(at)) {
                true => self.object(at),
                false => self.plain(at, has_own_result),
            };
            self.set(at, facts);
        }
    }

    fn object(&self, at: Position) -> Facts {
        let is_memory = self.parameters.ty(at).name() == Some(MEM);
        let mut facts = Facts::new(match self.parameters.name(at) {
            name if is_memory && name.ends_with("image") => Role::Image,
            name if is_memory && name.ends_with("pipe") => Role::Pipe,
            _ => Role::Handle,
        });
        let command = self.parameters.command;
        if let Some(release) = self.counterpart(command, "Retain", "Release") {
            facts = facts.ownership(Ownership::Retained, Some(release));
        } else if self.counterpart(command, "Release", "Retain").is_some() {
            facts = facts.ownership(Ownership::Released, None);
        }
        if self.is_listed(&self.rule.optional, at) {
            facts.nullable = Fact::annotated(true);
        }
        facts
    }

    fn plain(&self, at: Position, has_own_result: bool) -> Facts {
        let parameters = self.parameters;
        match (parameters.const_pointee(at), parameters.mut_pointee(at)) {
            _ if parameters.api.primitive(parameters.ty(at)).is_some() => Facts::new(Role::Value),
            (Some(to), _) if parameters.api.primitive(to) == Some(Primitive::Char) => {
                Facts::new(Role::Text).length(Length::Terminated)
            }
            (Some(to), _) if self.is_struct_of_numbers(to) => {
                Facts::new(Role::Data).length(Length::Fixed(1))
            }
            (_, Some(to)) if self.is_number(to) && !has_own_result => {
                Facts::new(Role::Data).one_out()
            }
            _ => Facts::new(Role::Raw),
        }
    }

    fn is_struct_of_numbers(&self, ty: &Type) -> bool {
        let api = self.parameters.api;
        let Some(TypeKind::Record(record)) = api.definition(ty) else { return false };
        record.fields.iter().all(|field| api.primitive(&field.ty).is_some())
    }

    pub fn finish(mut self) -> Contract {
        let is_enqueued = self.has(Role::Event);
        for at in self.parameters.positions() {
            let facts = &mut self.contract.parameters[at];
            if let Some(ty) = self.rule.types.get(self.parameters.name(at)) {
                facts.ty = Fact::annotated(Some(ty.get_ref().clone()));
            }
            // An annotation that gives such a pointer a length must also say if it is kept no longer.
            if is_enqueued && facts.role.value == Role::Raw && self.parameters.is(at, Form::Pointer)
            {
                facts.kept.value = Kept::UntilComplete;
            }
        }
        let returns = self.parameters.returns();
        if self.contract.result.role.value == Role::Raw
            && self.has_status()
            && self.is_object(returns)
            && returns.name() != Some(PLATFORM)
        {
            self.contract.result = self.owned(Facts::new(Role::Handle), returns);
            if let Some(kind) = self.rule.creates.filter(|_| returns.name() == Some(MEM)) {
                self.contract.result.role = Fact::annotated(match kind {
                    MemoryKind::Buffer => Role::Buffer,
                    MemoryKind::Image => Role::Image,
                    MemoryKind::Pipe => Role::Pipe,
                });
            }
        }
        self.contract
    }
}
