//! Infers which function pointers are callbacks, and how user data reaches them.

use heck::ToSnakeCase;

use super::{Inference, Site};
use crate::annotate::library_schema::CallbackRule;
use crate::annotate::safe_schema::CommandRule;
use crate::contract::{
    CallbackContract, Fact, Facts, Kept, Parameters, Position, Role, stated_only,
};
use crate::ir::Command;
use crate::library::kinds::Kind;

/// A function with one of these words in its name is done with its callback when it returns.
const VISITING_WORDS: [&str; 8] =
    ["each", "foreach", "exec", "visit", "walk", "iterate", "enumerate", "sort"];

impl Inference<'_> {
    /// A function pointer is a callback if user data can travel from here to it.
    pub(super) fn callbacks(&mut self, rule: &CommandRule) {
        let no_rule = CallbackRule::default();
        let receiver = self.parameters.positions().find_map(|at| match self.kind(at) {
            Kind::Object(object) => Some(object),
            _ => None,
        });
        let has_setter =
            receiver.and_then(|own| own.rule).is_some_and(|own| own.user_data_setter.is_some());
        for at in self.parameters.positions() {
            let Some(command) = &self.parameters.callback(at) else { continue };
            let stated = rule.callbacks.get(self.parameters.label(at).as_str());
            let callback = self.callback(command, stated.unwrap_or(&no_rule));
            let user_data = self.user_data(at);
            let gets_user_data = callback.contract.position(Role::UserData).is_some()
                || callback.user_data_from.value.is_some();
            let is_servable = gets_user_data
                && (user_data.is_some() || has_setter)
                && callback.contract.parameters.iter().all(|own| own.role.value != Role::Raw)
                && matches!(
                    self.kinds.of(&command.signature.returns),
                    Kind::Void | Kind::Number(_)
                );

            let facts = &mut self.contract.parameters[at];
            if facts.always.value.is_some() {
                continue;
            }
            facts.role.infer(if is_servable || stated.is_some() {
                Role::Callback
            } else {
                Role::Raw
            });
            if facts.role.value == Role::Callback {
                // A closure that is kept too long only leaks, so that is the guess when in doubt.
                let name = self.parameters.command.name.to_snake_case();
                let only_visits = name.split('_').any(|word| VISITING_WORDS.contains(&word));
                facts.kept.infer(match self.kinds.of(self.parameters.returns()) {
                    _ if only_visits && user_data.is_some() => Kept::Call,
                    Kind::Object(_) => Kept::ByResult,
                    _ if receiver.is_some() => Kept::ByReceiver,
                    _ => Kept::Forever,
                });
                if let Some(at) = user_data {
                    self.contract.parameters[at].role.infer(Role::UserData);
                }
                self.contract.callbacks.insert(at, callback);
            }
        }
    }

    /// The parameter that is stated to be user data, or else the nearest `void *`.
    pub(super) fn user_data(&self, callback: Position) -> Option<Position> {
        let role = |at: Position| &self.contract.parameters[at].role;
        let is_candidate = |&at: &Position| {
            let is_free = !role(at).is_stated() && !self.contract.parameters[at].length.is_stated();
            role(at).value == Role::UserData
                || (is_free && self.is_address(at) && !self.kinds.is_const(self.parameters.ty(at)))
        };
        let candidates = self.parameters.positions().filter(is_candidate);
        candidates.min_by_key(|&at| (!role(at).is_stated(), at < callback, at.abs_diff(callback)))
    }

    pub(super) fn callback(&self, command: &Command, rule: &CallbackRule) -> CallbackContract {
        let parameters = Parameters { command, ..self.parameters };
        let contract = stated_only(parameters, &rule.parameters, &rule.result);
        let mut inner = Inference { kinds: self.kinds, parameters, site: Site::Callback, contract };
        if rule.user_data_from.is_none() && inner.contract.position(Role::UserData).is_none() {
            let is_free = |&at: &Position| {
                let Facts { role, length, .. } = &inner.contract.parameters[at];
                inner.is_address(at) && !role.is_stated() && !length.is_stated()
            };
            let addresses: Vec<_> = parameters.positions().filter(is_free).collect();
            if let Some(&at) = addresses.iter().min_by_key(|&&at| inner.count_beside(at).is_some())
            {
                inner.contract.parameters[at].role.infer(Role::UserData);
            }
        }
        inner.members();
        if self.kinds.of(parameters.returns()).is_value() {
            inner.contract.result.role.infer(Role::Value);
        }
        fn stated<T: Default>(value: Option<T>) -> Fact<T> {
            value.map(Fact::annotated).unwrap_or_default()
        }
        CallbackContract {
            contract: inner.contract,
            threads: stated(rule.threads),
            user_data_from: stated(
                rule.user_data_from.as_ref().map(|own| Some(own.get_ref().clone())),
            ),
            on_panic: stated(rule.on_panic.as_ref().map(|own| Some(own.get_ref().clone()))),
        }
    }
}
