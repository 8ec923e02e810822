//! Infers what a function returns, and how it fails.

use heck::ToSnakeCase;

use super::Inference;
use crate::annotate::safe_schema::CommandRule;
use crate::contract::{Fact, Failure, Kept, Length, Ownership, Role};
use crate::ir::Primitive;
use crate::library::kinds::Kind;

impl Inference<'_> {
    pub(super) fn failure(&mut self, rule: &CommandRule) {
        let returns = self.parameters.returns();
        let contract = &mut self.contract;
        if let Some(failure) = rule.failure {
            contract.failure = Fact::annotated(failure);
        }
        if let Some(status) = &rule.status {
            contract.status = Fact::annotated(Some(status.get_ref().clone()));
        }
        let mut statuses = self.kinds.rules.library.statuses.iter();
        if rule.failure.is_none_or(|failure| failure == Failure::ReturnedStatus) {
            let by_type = statuses.find(|(_, status)| status.ty.as_ref() == Some(returns));
            contract.status.infer(by_type.map(|(name, _)| (*name).to_owned()));
        }
        if contract.position(Role::Status).is_some() {
            contract.failure.infer(Failure::StatusParameter);
        } else if contract.status.value.is_some() {
            contract.failure.infer(Failure::ReturnedStatus);
        }
    }

    pub(super) fn result(&mut self) {
        let ty = self.parameters.returns();
        let mut facts = self.contract.result.clone();
        let pointee = self.kinds.of_pointee(ty);
        let has_length = !matches!(facts.length.value, Length::Unstated | Length::Terminated);
        facts.role.infer(match (self.kinds.of(ty), pointee) {
            (Kind::Number(_), _) if facts.of.value.is_some() => Role::Written,
            (Kind::Number(_), _) if self.contract.failure.value == Failure::ReturnedStatus => {
                Role::Status
            }
            (Kind::Number(_) | Kind::Plain, _) => Role::Value,
            (Kind::Object(_), _) => Role::Handle,
            (_, Some(Kind::Pointer { to, .. }))
                if facts.length.is_stated() && self.kinds.of(to).is_character() =>
            {
                Role::Text
            }
            (_, Some(_)) if has_length => Role::Data,
            (_, Some(Kind::Number(Primitive::Char))) => Role::Text,
            (_, Some(Kind::Plain | Kind::Struct(_))) => Role::Data,
            _ => Role::Raw,
        });
        if facts.freed_by.value.is_some() {
            facts.ownership.infer(Ownership::Owned);
        }
        match (facts.role.value, self.kinds.of(ty), pointee) {
            (Role::Handle, Kind::Object(object), _) => {
                let is_getter = self.parameters.positions().len() == 1
                    && self
                        .parameters
                        .command
                        .name
                        .to_snake_case()
                        .split('_')
                        .any(|word| word == "get");
                let looks_lent =
                    self.receiver().is_some() && (is_getter || self.kinds.is_const(ty));
                self.given_object(object, looks_lent, &mut facts);
            }
            (Role::Data, _, Some(pointee @ (Kind::Plain | Kind::Struct(_)))) => {
                facts.length.infer(Length::Fixed(1));
                if matches!(pointee, Kind::Struct(_)) && facts.kept.value != Kept::Forever {
                    facts.of.infer(self.receiver());
                }
            }
            _ => {}
        }
        let is_pointer = matches!(facts.role.value, Role::Handle | Role::Text | Role::Data);
        let is_owned = facts.ownership.value != Ownership::Borrowed;
        if is_pointer
            && is_owned
            && !facts.nullable.value
            && self.contract.failure.value == Failure::Never
        {
            self.contract.failure.infer(Failure::Null);
        }
        if is_pointer && !has_length && self.contract.failure.value == Failure::Never {
            facts.nullable.infer(true);
        }
        self.contract.result = facts;
    }
}
