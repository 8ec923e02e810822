//! Infers what an annotation leaves out, from types, names and neighbours.
//!
//! Each fact follows from the role and from the facts before it, whether those were stated or
//! inferred. So stating a fact that was inferred changes nothing else.

use heck::ToSnakeCase;

use super::kinds::{Kind, Kinds};
use crate::annotate::Annotated;
use crate::annotate::library_schema::CallbackRule;
use crate::annotate::safe_schema::CommandRule;
use crate::annotate::schema::Word;
use crate::contract::object_types::{ObjectType, destroying_rank};
use crate::contract::rules::Rules;
use crate::contract::{
    self, CallbackContract, Contract, Direction, Fact, Facts, Failure, Kept, Length, Ownership,
    Parameters, Position, Role, stated_only,
};
use crate::ir::{Command, Primitive, Type};

/// A name that ends so, or has one of these as a word, is a count.
const COUNT_WORDS: [&str; 9] =
    ["len", "length", "size", "count", "capacity", "cnt", "num", "bytes", "sz"];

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
        inference.contract
    }

    fn starts_from_stated_facts(&self) -> bool {
        true
    }
}

/// Completes the contract of a struct, whose fields are `parameters`.
pub(super) fn fields(kinds: Kinds<'_>, parameters: Parameters<'_>, stated: Contract, is_made_by_caller: bool) -> Contract {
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
        for (word, ty) in &rule.types {
            if let Some(at) = parameters.labelled(word.get_ref()) {
                facts[at].ty = Fact::annotated(Some(ty.get_ref().clone()));
            }
        }
    }

    /// A function pointer is a callback if user data can travel from here to it.
    fn callbacks(&mut self, rule: &CommandRule) {
        let no_rule = CallbackRule::default();
        let receiver = self.parameters.positions().find_map(|at| match self.kind(at) {
            Kind::Object(object) => Some(object),
            _ => None,
        });
        let has_setter = receiver.and_then(|own| own.rule).is_some_and(|own| own.user_data_setter.is_some());
        for at in self.parameters.positions() {
            let Some(command) = &self.parameters.callback(at) else { continue };
            let stated = rule.callbacks.get(self.parameters.label(at).as_str());
            let callback = self.callback(command, stated.unwrap_or(&no_rule));
            let user_data = self.user_data(at);
            let gets_user_data = callback.contract.position(Role::UserData).is_some()
                || callback.user_data_from.value.is_some();
            let is_servable = gets_user_data
                && (user_data.is_some() || has_setter)
                && command.signature.parameters.len() > 1
                && callback.contract.parameters.iter().all(|own| own.role.value != Role::Raw)
                && matches!(self.kinds.of(&command.signature.returns), Kind::Void | Kind::Number(_));

            let facts = &mut self.contract.parameters[at];
            if facts.always.value.is_some() {
                continue;
            }
            facts.role.infer(if is_servable || stated.is_some() { Role::Callback } else { Role::Raw });
            if facts.role.value == Role::Callback {
                let is_setter = matches!(self.kinds.of(self.parameters.returns()), Kind::Void);
                if receiver.is_some() && (user_data.is_none() || is_setter) {
                    facts.kept.infer(Kept::ByReceiver);
                }
                user_data.inspect(|&at| self.contract.parameters[at].role.infer(Role::UserData));
                self.contract.callbacks.insert(at, callback);
            }
        }
    }

    /// The parameter that is stated to be user data, or else the nearest `void *`.
    fn user_data(&self, callback: Position) -> Option<Position> {
        let role = |at: Position| &self.contract.parameters[at].role;
        let is_candidate = |&at: &Position| {
            let is_free = !role(at).is_stated() && !self.contract.parameters[at].length.is_stated();
            role(at).value == Role::UserData
                || (is_free && self.is_address(at) && !self.kinds.is_const(self.parameters.ty(at)))
        };
        let candidates = self.parameters.positions().filter(is_candidate);
        candidates.min_by_key(|&at| (!role(at).is_stated(), at < callback, at.abs_diff(callback)))
    }

    fn callback(&self, command: &Command, rule: &CallbackRule) -> CallbackContract {
        let parameters = Parameters { command, ..self.parameters };
        let contract = stated_only(parameters, &rule.parameters, &rule.result);
        let mut inner = Inference { kinds: self.kinds, parameters, site: Site::Callback, contract };
        if rule.user_data_from.is_none() && inner.contract.position(Role::UserData).is_none() {
            let is_free = |&at: &Position| {
                let Facts { role, length, .. } = &inner.contract.parameters[at];
                inner.is_address(at) && !role.is_stated() && !length.is_stated()
            };
            let addresses: Vec<_> = parameters.positions().filter(is_free).collect();
            if let Some(&at) = addresses.iter().min_by_key(|&&at| inner.count_beside(at).is_some()) {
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
            user_data_from: stated(rule.user_data_from.as_ref().map(|own| Some(own.get_ref().clone()))),
            on_panic: stated(rule.on_panic.as_ref().map(|own| Some(own.get_ref().clone()))),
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
                    && !matches!(self.kinds.of_pointee(self.parameters.ty(own)), Some(Kind::Pointer { .. }))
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
                let is_slot = is_function && !is_const;
                if is_slot || facts.length.is_stated() { Role::Text } else { Role::Raw }
            }
            Kind::Pointer { .. } if facts.length.is_stated() => Role::Data,
            Kind::Void | Kind::Number(_) | Kind::Plain | Kind::Struct(_) if has_length => Role::Data,
            kind if kind.is_character() && facts.length.value == Length::Terminated => Role::Text,
            Kind::Number(Primitive::Char) if is_const || is_field => Role::Text,
            kind if kind.is_character() => Role::Raw,
            Kind::Number(_) if is_function && !is_const => Role::Value,
            Kind::Plain | Kind::Struct(_) => Role::Data,
            _ => Role::Raw,
        }
    }

    /// Infers all that follows from the role.
    fn complete(&self, at: Position, facts: &mut Facts) {
        let ty = self.parameters.ty(at);
        let pointee = self.kinds.of_pointee(ty);
        let is_written = self.site == Site::Function && pointee.is_some() && !self.kinds.is_const(ty);
        let is_from_c = matches!(self.site, Site::Callback | Site::LibrarysStruct);
        match (facts.role.value, self.kind(at), pointee) {
            (Role::Handle, Kind::Object(object), _) if self.site == Site::Function => {
                self.taken_object(ty, object, facts);
            }
            (Role::Handle, _, Some(Kind::Object(object))) if is_written && !facts.length.is_stated() => {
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
                let is_slot = matches!(pointee, Kind::Pointer { .. }) && facts.direction.value == Direction::Out;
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

    fn length(&self, at: Position, facts: &mut Facts) {
        let is_sized = |kind: Kind<'_>| !kind.is_character() && !matches!(kind, Kind::Void);
        facts.length.infer(match self.count_beside(at) {
            Some(count) if *self.parameters.ty(at) == Type::pointer(Type::Void, true) => Length::Bytes(count),
            Some(count) if *self.parameters.ty(at) == Type::pointer(Type::Void, false) => Length::Bytes(count),
            Some(count) => Length::Elements(count),
            None if self.kinds.of_pointee(self.parameters.ty(at)).is_some_and(is_sized) => Length::Fixed(1),
            None => Length::Unstated,
        });
    }

    /// The integer that looks as if it counts what the member `at` points to.
    fn count_beside(&self, at: Position) -> Option<Position> {
        let parameters = self.parameters;
        let is_field = matches!(self.site, Site::CallersStruct | Site::LibrarysStruct);
        let own_name = parameters.name(at).to_snake_case();
        let pointee = self.kinds.of_pointee(parameters.ty(at));
        let is_count = |&other: &Position| {
            let by_pointer = !is_field && self.kinds.of_pointee(parameters.ty(other)).is_some_and(Kind::is_integer);
            let role = &self.contract.parameters[other].role;
            (self.kind(other).is_integer() || by_pointer)
                && (!role.is_stated() || role.value == Role::Count)
                && (role.value == Role::Count && role.is_stated() || counted(parameters.name(other)).is_some())
        };
        // `errors` goes with `error_count`, and `dest` with `destLen`.
        let is_named_for_it = |&other: &Position| {
            counted(parameters.name(other)).is_some_and(|stem| {
                !stem.is_empty() && (own_name == stem || own_name.strip_suffix('s') == Some(&stem))
            })
        };
        let named = parameters.positions().filter(|&other| other != at).filter(is_count).find(is_named_for_it);
        let is_array_like = !matches!(pointee, Some(Kind::Number(own)) if !Kind::Number(own).is_character())
            || self.kinds.is_const(parameters.ty(at))
            || parameters.positions().nth(at + 1).is_some_and(|next| self.kind(next).is_integer());
        let next = parameters.positions().nth(at + 1).filter(is_count).filter(|&next| {
            let is_bare = counted(parameters.name(next)).is_some_and(|stem| stem.is_empty());
            is_array_like && (!is_field || is_bare)
        });
        named.or(next)
    }

    fn taken_object(&self, ty: &Type, object: &ObjectType<'_>, facts: &mut Facts) {
        let command = self.parameters.command;
        let looks_destroying = self.parameters.positions().len() == 1 && destroying_rank(command).is_some();
        if object.freed_by == Some(&command.name) || (looks_destroying && object.freed_by.is_some()) {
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
    fn given_object(&self, object: &ObjectType<'_>, looks_lent: bool, facts: &mut Facts) {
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

    fn receiver(&self) -> Option<Position> {
        self.parameters.positions().find(|&at| matches!(self.kind(at), Kind::Object(_)))
    }

    fn failure(&mut self, rule: &CommandRule) {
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

    fn result(&mut self) {
        let ty = self.parameters.returns();
        let mut facts = self.contract.result.clone();
        let pointee = self.kinds.of_pointee(ty);
        let has_length = !matches!(facts.length.value, Length::Unstated | Length::Terminated);
        facts.role.infer(match (self.kinds.of(ty), pointee) {
            (Kind::Number(_), _) if facts.of.value.is_some() => Role::Written,
            (Kind::Number(_), _) if self.contract.failure.value == Failure::ReturnedStatus => Role::Status,
            (Kind::Number(_) | Kind::Plain, _) => Role::Value,
            (Kind::Object(_), _) => Role::Handle,
            (_, Some(Kind::Pointer { to, .. })) if facts.length.is_stated() && self.kinds.of(to).is_character() => Role::Text,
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
                    && self.parameters.command.name.to_snake_case().split('_').any(|word| word == "get");
                let looks_lent = self.receiver().is_some() && (is_getter || self.kinds.is_const(ty));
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
        if is_pointer && is_owned && !facts.nullable.value && self.contract.failure.value == Failure::Never {
            self.contract.failure.infer(Failure::Null);
        }
        if is_pointer && !has_length && self.contract.failure.value == Failure::Never {
            facts.nullable.infer(true);
        }
        self.contract.result = facts;
    }
}

/// If `name` is that of a count, what it counts, in snake case: `dest` for `destLen`.
fn counted(name: &str) -> Option<String> {
    let name = name.to_snake_case();
    let words: Vec<_> = name.split('_').collect();
    let is_count_word = |word: &&str| COUNT_WORDS.contains(word) || *word == "n";
    if words.iter().any(is_count_word) {
        return Some(words.into_iter().filter(|word| !is_count_word(word)).collect::<Vec<_>>().join("_"));
    }
    COUNT_WORDS.iter().find_map(|word| name.strip_suffix(word)).map(str::to_owned)
}
