//! Infers what an annotation leaves out, from types, names and neighbours.
//!
//! Each fact follows from the role and from the facts before it, whether those were stated or
//! inferred. So stating a fact that was inferred changes nothing else.

mod callbacks;
mod counts;
mod objects;
mod results;

use super::kinds::{Kind, Kinds};
use crate::annotate::Annotated;
use crate::annotate::safe_schema::CommandRule;
use crate::annotate::schema::Word;
use crate::contract::rules::Rules;
use crate::contract::{
    self, Contract, Direction, Fact, Facts, Length, Ownership, Parameters, Position, Role,
    stated_only,
};
use crate::ir::{Command, Primitive, Type};

pub struct Conventions;

impl contract::Conventions for Conventions {
    fn infer(
        &self,
        annotated: &Annotated,
        rules: &Rules<'_>,
        command: &Command,
        rule: &CommandRule,
    ) -> Contract {
        let kinds = Kinds { api: &annotated.api, rules };
        let parameters = Parameters { api: kinds.api, command };
        let contract = stated_only(parameters, &rule.parameters, &rule.result);
        let mut inference = Inference { kinds, parameters, site: Site::Function, contract };
        inference.short_keys(rule);
        inference.callbacks(rule);
        inference.members();
        inference.failure(rule);
        inference.result();
        inference.parents();
        inference.contract
    }

    fn starts_from_stated_facts(&self) -> bool {
        true
    }
}

/// Completes the contract of a struct, whose fields are `parameters`.
pub(super) fn fields(
    kinds: Kinds<'_>,
    parameters: Parameters<'_>,
    stated: Contract,
    is_made_by_caller: bool,
) -> Contract {
    let site = if is_made_by_caller { Site::CallersStruct } else { Site::LibrarysStruct };
    let mut inference = Inference { kinds, parameters, site, contract: stated };
    inference.members();
    inference.contract
}

/// What the members of a contract belong to.
#[derive(Clone, Copy, PartialEq)]
enum Site {
    Function,
    Callback,
    CallersStruct,
    LibrarysStruct,
}

struct Inference<'a> {
    kinds: Kinds<'a>,
    parameters: Parameters<'a>,
    site: Site,
    contract: Contract,
}

impl<'a> Inference<'a> {
    fn kind(&self, at: Position) -> Kind<'a> {
        self.kinds.of(self.parameters.ty(at))
    }

    fn is_address(&self, at: Position) -> bool {
        matches!(self.kinds.of_pointee(self.parameters.ty(at)), Some(Kind::Void))
    }

    fn short_keys(&mut self, rule: &CommandRule) {
        let parameters = self.parameters;
        let positions = |words: &[Word]| -> Vec<_> {
            words.iter().filter_map(|word| parameters.labelled(word.get_ref())).collect()
        };
        let facts = &mut self.contract.parameters;
        for (words, role) in [(&rule.raw, Role::Raw), (&rule.unused, Role::Unused)] {
            positions(words).into_iter().for_each(|at| facts[at].role = Fact::annotated(role));
        }
        for at in positions(&rule.optional) {
            facts[at].nullable = Fact::annotated(true);
        }
    }

    fn members(&mut self) {
        for at in self.parameters.positions() {
            let mut facts = self.contract.parameters[at].clone();
            if facts.role.value == Role::Raw {
                facts.role.infer(self.role(at, &facts));
            }
            self.complete(at, &mut facts);
            self.contract.parameters[at] = facts;
        }
        self.contract = std::mem::take(&mut self.contract).with_counts();
        // A count behind a pointer is read too, if it says how much room a buffer has.
        for at in self.contract.positions(Role::Count).collect::<Vec<_>>() {
            let is_buffer = |own: Position| {
                self.contract.parameters[own].length.value.count() == Some(at)
                    && !matches!(
                        self.kinds.of_pointee(self.parameters.ty(own)),
                        Some(Kind::Pointer { .. })
                    )
            };
            if matches!(self.kind(at), Kind::Pointer { .. }) {
                let has_buffer = self.parameters.positions().any(is_buffer);
                let direction = if has_buffer { Direction::InOut } else { Direction::Out };
                self.contract.parameters[at].direction.infer(direction);
            }
        }
    }

    fn role(&self, at: Position, facts: &Facts) -> Role {
        let is_function = self.site == Site::Function;
        let is_field = matches!(self.site, Site::CallersStruct | Site::LibrarysStruct);
        let (to, is_const) = match self.kind(at) {
            _ if facts.always.value.is_some() => return Role::Unused,
            Kind::Number(_) | Kind::Plain => return Role::Value,
            Kind::Struct(_) if is_field => return Role::Value,
            Kind::Object(_) => return Role::Handle,
            Kind::Pointer { to, is_const } => (to, is_const),
            _ => return Role::Raw,
        };
        let has_length = match facts.length.value {
            Length::Terminated => false,
            Length::Unstated => self.count_beside(at).is_some(),
            _ => true,
        };
        match self.kinds.of(to) {
            Kind::Object(_) if (is_function && !is_const) || has_length => Role::Handle,
            Kind::Pointer { .. } if self.kinds.is_string(to) => {
                let is_slot = is_function && !is_const && !self.may_point_into_bytes(to, facts);
                if is_slot || facts.length.is_stated() { Role::Text } else { Role::Raw }
            }
            Kind::Pointer { .. } if facts.length.is_stated() => Role::Data,
            Kind::Void | Kind::Number(_) | Kind::Plain | Kind::Struct(_) if has_length => {
                Role::Data
            }
            kind if kind.is_character() && facts.length.value == Length::Terminated => Role::Text,
            Kind::Number(Primitive::Char) if is_const || is_field => Role::Text,
            kind if kind.is_character() => Role::Raw,
            Kind::Number(_) if is_function && !is_const => Role::Value,
            Kind::Plain | Kind::Struct(_) => Role::Data,
            _ => Role::Raw,
        }
    }

    /// Whether a string that C gives may be the rest of counted bytes, which have no terminator.
    fn may_point_into_bytes(&self, string: &Type, facts: &Facts) -> bool {
        let is_counted_text =
            |at| self.kinds.is_string(self.parameters.ty(at)) && self.count_beside(at).is_some();
        self.kinds.is_const(string)
            && !facts.of.is_stated()
            && self.parameters.positions().any(is_counted_text)
    }

    /// Infers all that follows from the role.
    fn complete(&self, at: Position, facts: &mut Facts) {
        let ty = self.parameters.ty(at);
        let pointee = self.kinds.of_pointee(ty);
        let is_written = matches!(self.site, Site::Function | Site::CallersStruct)
            && pointee.is_some()
            && !self.kinds.is_const(ty);
        let is_from_c = matches!(self.site, Site::Callback | Site::LibrarysStruct);
        match (facts.role.value, self.kind(at), pointee) {
            (Role::Handle, Kind::Object(object), _) if self.site == Site::Function => {
                self.taken_object(ty, object, facts);
            }
            (Role::Handle, _, Some(Kind::Object(object)))
                if is_written && !facts.length.is_stated() =>
            {
                facts.direction.infer(Direction::Out);
                self.given_object(object, false, facts);
            }
            (Role::Handle, _, Some(_)) => self.length(at, facts),
            (Role::Handle, ..) => facts.nullable.infer(self.site == Site::LibrarysStruct),
            (Role::Value | Role::Status | Role::Written | Role::Message, _, Some(_)) => {
                facts.direction.infer(Direction::Out);
            }
            (Role::Text, _, Some(pointee)) => {
                let is_list = facts.length.is_stated() && matches!(pointee, Kind::Pointer { .. });
                if is_written && !is_list {
                    facts.direction.infer(Direction::Out);
                }
                let is_slot = matches!(pointee, Kind::Pointer { .. })
                    && facts.direction.value == Direction::Out;
                facts.nullable.infer(is_slot || (is_from_c && !facts.length.is_stated()));
            }
            (Role::Data, _, Some(pointee)) => {
                self.length(at, facts);
                let is_one = facts.length.value == Length::Fixed(1);
                match pointee {
                    _ if !is_written => {}
                    Kind::Struct(_) => facts.direction.infer(Direction::InOut),
                    Kind::Plain if is_one => facts.direction.infer(Direction::InOut),
                    _ => facts.direction.infer(Direction::Out),
                }
                facts.nullable.infer(is_from_c && is_one);
            }
            _ => {}
        }
        if facts.freed_by.value.is_some() {
            facts.ownership.infer(Ownership::Owned);
        }
    }
}
