//! A contract while it is being inferred, and what the patterns ask about C types.

use crate::annotate::Annotated;
use crate::annotate::safe_schema::CommandRule;
use crate::annotate::schema::Word;
use crate::contract::rules::Rules;
use crate::contract::{
    Contract, Fact, Facts, Failure, Form, Ownership, Parameters, Position, Role, Unassigned,
};
use crate::ir::{Command, Primitive, Type, TypeKind};

pub const CONTEXT: &str = "cl_context";
pub const EVENT: &str = "cl_event";
pub const MEM: &str = "cl_mem";
pub const PLATFORM: &str = "cl_platform_id";
pub const QUEUE: &str = "cl_command_queue";

#[derive(Clone)]
pub struct Draft<'a> {
    pub parameters: Parameters<'a>,
    pub rules: &'a Rules<'a>,
    pub rule: &'a CommandRule,
    annotated: &'a Annotated,
    pub contract: Contract,
    pub unassigned: Unassigned,
}

impl<'a> Draft<'a> {
    pub fn new(
        annotated: &'a Annotated,
        rules: &'a Rules<'a>,
        command: &'a Command,
        rule: &'a CommandRule,
    ) -> Self {
        let parameters = Parameters { api: &annotated.api, command };
        let stated = |is_set: bool| if is_set { Fact::annotated(true) } else { Fact::default() };
        let mut contract = Contract {
            parameters: vec![Facts::default(); parameters.positions().len()],
            blocks: stated(rule.blocks),
            builds: stated(rule.builds),
            ..Contract::default()
        };
        if let Some(allocator) = &rule.memory {
            contract.memory = Fact::annotated(Some(allocator.get_ref().clone()));
        }
        if annotated.facts.errors.as_ref().is_some_and(|errors| errors.ty == *parameters.returns())
        {
            contract.failure.value = Failure::ReturnedStatus;
            contract.result = Facts::new(Role::Status);
        }
        Self {
            parameters,
            rules,
            rule,
            annotated,
            contract,
            unassigned: Unassigned::all(parameters),
        }
    }

    /// Keeps what `pattern` does only if the whole of it fits.
    pub fn attempt(&mut self, pattern: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let before = self.clone();
        let fits = pattern(self).is_some();
        if !fits {
            *self = before;
        }
        fits
    }

    /// Takes the first unassigned parameter that `fits`.
    pub fn take_where(&mut self, fits: impl Fn(&Self, Position) -> bool) -> Option<Position> {
        let found = self.unassigned.find(|at| fits(self, at))?;
        self.unassigned.take(|at| at == found)
    }

    pub fn take(&mut self, name: &str, form: Form) -> Option<Position> {
        self.take_where(|draft, at| {
            draft.parameters.name(at) == name && draft.parameters.is(at, form)
        })
    }

    pub fn take_at(&mut self, position: Position, form: Form) -> Option<Position> {
        self.take_where(|draft, at| at == position && draft.parameters.is(at, form))
    }

    /// Takes the parameter of this name and form, and gives it `facts`.
    pub fn assign(&mut self, name: &str, form: Form, facts: Facts) -> Option<Position> {
        self.take(name, form).inspect(|&at| self.set(at, facts))
    }

    pub fn set(&mut self, at: Position, facts: Facts) {
        self.contract.parameters[at] = facts;
    }

    pub fn has(&self, role: Role) -> bool {
        self.contract.position(role).is_some()
    }

    pub fn returns_status(&self) -> bool {
        self.contract.failure.value == Failure::ReturnedStatus
    }

    pub fn has_status(&self) -> bool {
        self.returns_status() || self.has(Role::Status)
    }

    pub fn status_position(&self) -> Option<Position> {
        self.annotated.facts.errors.as_ref()?.out_position(&self.parameters.command.signature)
    }

    pub fn is_listed(&self, words: &[Word], at: Position) -> bool {
        words.iter().any(|word| word.get_ref() == self.parameters.name(at))
    }

    pub fn is_count(&self, at: Position) -> bool {
        let name = self.parameters.name(at);
        (name.starts_with("num_") || name == "count")
            && (self.parameters.is(at, Form::U32) || self.parameters.is(at, Form::Size))
    }

    pub fn is_bool(&self, ty: &Type) -> bool {
        ty.name().is_some_and(|name| {
            name == "cl_bool" || self.parameters.api.is_alias_of(name, "cl_bool")
        })
    }

    /// Whether it is a number that is no character.
    pub fn is_number(&self, ty: &Type) -> bool {
        self.parameters.api.primitive(ty).is_some_and(|primitive| primitive != Primitive::Char)
    }

    /// Whether it is a handle that can be retained and released, or one that needs neither.
    pub fn is_object(&self, ty: &Type) -> bool {
        let is_permanent = || self.rules.objects.get(ty.name()?).map(|rule| rule.permanent);
        self.is_handle(ty) && (is_permanent() == Some(true) || self.release_command(ty).is_some())
    }

    fn is_handle(&self, ty: &Type) -> bool {
        let definition = ty.name().and_then(|name| self.parameters.api.types.get(name));
        definition.is_some_and(|definition| matches!(definition.kind, TypeKind::Handle { .. }))
    }

    pub fn is_exclusive(&self, ty: &Type) -> bool {
        ty.name().and_then(|name| self.rules.objects.get(name)).is_some_and(|rule| rule.exclusive)
    }

    /// `facts`, for an object of type `ty` that the caller must release.
    pub fn owned(&self, facts: Facts, ty: &Type) -> Facts {
        facts.ownership(Ownership::Owned, self.release_command(ty))
    }

    fn release_command(&self, ty: &Type) -> Option<&'a str> {
        let commands = self.parameters.api.commands.iter();
        let mut takers = commands.filter(|command| self.counted_type(command) == Some(ty));
        takers.find_map(|retain| self.counterpart(retain, "Retain", "Release"))
    }

    /// The type of the only parameter, if the command has the form of one that counts references.
    fn counted_type(&self, command: &'a Command) -> Option<&'a Type> {
        let [only] = &command.signature.parameters[..] else { return None };
        let errors = self.annotated.facts.errors.as_ref()?;
        (errors.ty == command.signature.returns).then_some(&only.ty)
    }

    /// The command that is declared like this one, with `other` for `verb` in its name.
    pub fn counterpart(&self, command: &'a Command, verb: &str, other: &str) -> Option<&'a str> {
        let ty = self.counted_type(command).filter(|_| command.name.contains(verb))?;
        let counterpart =
            self.parameters.api.commands.get(&command.name.replacen(verb, other, 1))?;
        (self.counted_type(counterpart) == Some(ty)).then_some(&counterpart.name)
    }
}
