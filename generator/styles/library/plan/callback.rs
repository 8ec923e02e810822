//! How a closure stands in for a C callback.

use proc_macro2::Ident;

use super::argument::Argument;
use super::given::{Given, Target};
use super::members::{Bounds, Members, Obstacle, Served, Site, obstacle};
use super::names::locals;
use crate::contract::library_rules::constant_value;
use crate::contract::{Kept, Literal, Position, Role, Threads};
use crate::ir::{Command, Type};
use crate::library::Kind;

pub struct Callback<'a> {
    pub command: Command,
    pub names: Vec<Ident>,
    /// What the closure takes, each with the position of its C parameter.
    pub arguments: Vec<(Position, Given<'a>)>,
    pub reply: Reply,
    pub route: Route,
    pub kept: Kept,
    pub needs_send: bool,
    /// What C is given if the closure panics.
    pub fallback: Argument,
}

/// What the closure returns.
pub enum Reply {
    Nothing,
    Value(Bounds),
    Flag,
    /// How much it wrote to the buffer at this position.
    Written(Position),
}

/// How the callback finds its closure.
pub enum Route {
    Parameter(Position),
    /// This function gives the user data for the first parameter.
    Function(String),
}

impl<'a> Members<'_, 'a> {
    pub fn callback(&self, at: Position) -> Served<Callback<'a>> {
        let (Some(command), Some(stated)) =
            (self.parameters().callback(at), self.contract.callbacks.get(&at))
        else {
            return obstacle("has no contract as a callback");
        };
        if command.signature.variadic || command.signature.never_returns {
            return obstacle("is variadic, or never returns");
        }
        let kept = self.contract.parameters[at].kept.value;
        if matches!(kept, Kept::UntilComplete | Kept::UntilCalled) {
            return obstacle(format!("cannot be kept `{}`", kept.word()));
        }
        let contract = &stated.contract;
        let inner = Members { command: &command, contract, site: Site::Callback, ..*self };
        let route = match (&stated.user_data_from.value, contract.position(Role::UserData)) {
            (Some(function), None) => Route::Function(function.clone()),
            (None, Some(at)) if self.is_address(inner.parameters().ty(at)) => Route::Parameter(at),
            _ => {
                return obstacle(
                    "needs either a `void *` with the role `user_data`, or `user_data_from`",
                );
            }
        };
        let arguments = inner.closure_arguments()?;
        let reply = inner
            .reply(&arguments)
            .map_err(|Obstacle(cause)| Obstacle(format!("has a result that {cause}")))?;
        let fallback = inner.fallback(stated.on_panic.value.as_ref())?;
        inner.check_fallback(&fallback, &reply)?;
        // Any thread may call a function that runs a closure which no object holds.
        let needs_send = stated.threads.value != Threads::Local || kept == Kept::Forever;
        let names = locals(inner.parameters());
        Ok(Callback { command, names, arguments, reply, route, kept, needs_send, fallback })
    }

    fn closure_arguments(&self) -> Served<Vec<(Position, Given<'a>)>> {
        let parameters = self.parameters();
        let mut arguments = Vec::new();
        for (at, facts) in self.contract.parameters.iter().enumerate() {
            if !matches!(facts.role.value, Role::Unused | Role::UserData | Role::Count) {
                let given = self.given(parameters.ty(at), facts).map_err(|Obstacle(cause)| {
                    Obstacle(format!("has a parameter `{}` that {cause}", parameters.label(at)))
                })?;
                arguments.push((at, given));
            }
        }
        Ok(arguments)
    }

    fn reply(&self, arguments: &[(Position, Given<'a>)]) -> Served<Reply> {
        let ty = self.parameters().returns();
        let facts = &self.contract.result;
        let is_buffer = |&of: &Position| {
            let given =
                arguments.iter().find(|(at, _)| *at == of).and_then(|(_, own)| own.pointer());
            given.is_some_and(|own| matches!(own.target, Target::Buffer { .. }) && !own.is_optional)
        };
        let bounds = Bounds::of(facts);
        match (self.kinds.of(ty), facts.role.value) {
            (Kind::Void, _) => Ok(Reply::Nothing),
            (_, role)
                if !bounds.is_open() && (role == Role::Written || self.is_flag(ty, facts)?) =>
            {
                obstacle("is `written` or a `bool`, so it cannot have `min` or `max`")
            }
            (Kind::Number(_), Role::Value) if self.is_flag(ty, facts)? => Ok(Reply::Flag),
            (Kind::Number(_), Role::Value) if bounds.is_open() || self.is_integer(ty) => {
                Ok(Reply::Value(bounds))
            }
            (_, Role::Written) if self.is_integer(ty) => match facts.of.value.filter(is_buffer) {
                Some(buffer) => Ok(Reply::Written(buffer)),
                None => obstacle("is `of` no buffer that the closure writes"),
            },
            _ => obstacle("is no number"),
        }
    }

    /// C trusts the fallback as it does the closure's own result.
    fn check_fallback(&self, fallback: &Argument, reply: &Reply) -> Served<()> {
        let api = self.kinds.api;
        let is_unsigned =
            api.primitive(self.parameters().returns()).is_some_and(|own| own.is_unsigned());
        let value = match fallback {
            Argument::Zero => Some(0),
            Argument::Number(value) => Some(*value),
            Argument::Constant(name) => constant_value(api, name),
        };
        let is_within = |min: Option<i64>, max: Option<i64>| {
            let range = min.unwrap_or(i64::MIN)..=max.unwrap_or(i64::MAX);
            value.is_some_and(|own| range.contains(&own) && !(is_unsigned && own < 0))
        };
        match *reply {
            Reply::Value(bounds) if !bounds.is_open() && !is_within(bounds.min, bounds.max) => {
                obstacle("needs an `on_panic` within the `min` and `max` of its result")
            }
            // The buffer may be empty.
            Reply::Written(_) if !is_within(None, Some(0)) => {
                obstacle("has an `on_panic` that may be more than its buffer holds")
            }
            _ => Ok(()),
        }
    }

    fn fallback(&self, on_panic: Option<&Literal>) -> Served<Argument> {
        let returns = self.parameters().returns();
        match (self.kinds.api.resolve(returns), on_panic) {
            (Type::Void, None) => Ok(Argument::Zero),
            _ => self
                .argument(returns, on_panic)
                .or_else(|_| obstacle("cannot return its `on_panic`")),
        }
    }
}
