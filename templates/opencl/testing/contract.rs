//! What the harness knows of a command. `COMMANDS` and `QUERIES` are generated in these terms.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::*;

pub(super) struct Command {
    pub(super) name: &'static str,
    pub(super) parameters: &'static [Parameter],
    pub(super) result: Role,
}

pub(super) struct Parameter {
    pub(super) name: &'static str,
    pub(super) role: Role,
}

/// What a parameter or a result means to the harness. A string is the kind of an object.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    /// The error code, or where it goes.
    Status,
    /// The error code of a command that does nothing but wait.
    StatusOfWait,
    /// An object that the caller must release, or where it goes.
    New(&'static str),
    /// Room for `Count` such objects, of which the command makes `Written`.
    NewList(&'static str),
    Retained(&'static str),
    /// Like `Retained`, for a kind whose objects exist for good unless a command has made them.
    RetainedIfMade,
    Released,
    /// `Count` objects that are released.
    ReleasedList,
    Count,
    Written,
    /// It says what a query asks for.
    Query,
    /// The name of a command whose address is wanted.
    CommandName,
}

/// A version or an extension.
pub(super) enum Provider {
    Core(u32, u32),
    Extension(&'static str),
}

/// Commands or queries that a driver has if it has any of the providers.
pub(super) struct Provided<T: 'static> {
    pub(super) providers: &'static [Provider],
    pub(super) items: &'static [T],
}

/// Makes `COMMANDS`. Each list of providers is followed by its commands.
macro_rules! commands {
    ($(
        $(#[$gate:meta])* [$($provider:expr),* $(,)?] {
            $($name:ident($($parameter:tt $(: $role:expr)?),* $(,)?) $(-> $result:expr)?;)*
        }
    )*) => {
        pub(super) static COMMANDS: &[Provided<Command>] = &[$(
            $(#[$gate])*
            Provided {
                providers: &[$($provider),*],
                items: &[$(Command {
                    name: stringify!($name),
                    parameters: &[$(
                        Parameter { name: stringify!($parameter), role: role_or_plain!($($role)?) }
                    ),*],
                    result: role_or_plain!($($result)?),
                }),*],
            },
        )*];
    };
}

macro_rules! role_or_plain {
    () => {
        Role::Plain
    };
    ($role:expr) => {
        $role
    };
}

/// Makes `QUERIES`. Each list of providers is followed by its queries.
macro_rules! queries {
    ($($(#[$gate:meta])* [$($provider:expr),* $(,)?] { $($query:ident),* $(,)? })*) => {
        pub(super) static QUERIES: &[Provided<u64>] = &[$(
            $(#[$gate])*
            Provided { providers: &[$($provider),*], items: &[$(sys::$query as u64),*] },
        )*];
    };
}

impl Command {
    /// Panics if there is none, since a misspelt name would make a test pass for no reason.
    #[track_caller]
    pub(super) fn named(name: &str) -> &'static Self {
        static BY_NAME: LazyLock<HashMap<&str, &Command>> = LazyLock::new(|| {
            let commands = COMMANDS.iter().flat_map(|group| group.items);
            commands.map(|command| (command.name, command)).collect()
        });
        match BY_NAME.get(name) {
            Some(command) => command,
            None => panic!("the harness knows no command `{name}`"),
        }
    }

    /// Panics if there is no such parameter.
    #[track_caller]
    pub(super) fn position(&self, parameter: &str) -> usize {
        let names = self.parameters.iter().map(|own| own.name);
        let Some(position) = names.clone().position(|name| name == parameter) else {
            let names = names.collect::<Vec<_>>().join(", ");
            panic!("`{}` has no parameter `{parameter}`: it has {names}", self.name);
        };
        position
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.parameters.iter().any(|parameter| parameter.role == role)
    }

    pub(super) fn returns_status(&self) -> bool {
        matches!(self.result, Role::Status | Role::StatusOfWait)
    }

    /// Whether it can report a failure: by an error code, or by null in place of a new object.
    pub(super) fn can_fail(&self) -> bool {
        self.returns_status() || self.has(Role::Status) || matches!(self.result, Role::New(_))
    }

    pub(super) fn retains_or_releases(&self) -> bool {
        use Role::{Released, ReleasedList, Retained, RetainedIfMade};
        let mut roles = self.parameters.iter().map(|parameter| parameter.role);
        roles.any(|role| matches!(role, Retained(_) | RetainedIfMade | Released | ReleasedList))
    }
}
