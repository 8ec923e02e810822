//! The facts of which a contract is made.

use std::collections::BTreeMap;

use super::{Access, Direction, Failure, Kept, Literal, Ownership, Role, Threads};

/// Where a parameter stands in the C signature, from zero.
pub type Position = usize;

/// Two contracts are equal if their facts are, wherever those come from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contract {
    pub parameters: Vec<Facts>,
    pub result: Facts,
    pub failure: Fact<Failure>,
    /// It waits, which a callback must not do.
    pub blocks: Fact<bool>,
    /// It builds a program, and its errors carry the log.
    pub builds: Fact<bool>,
    /// The allocator that its `shared` addresses belong to.
    pub memory: Fact<Option<String>>,
    /// The entry of `[safe.statuses]` by which its status is read.
    pub status: Fact<Option<String>>,
    /// The contract of each callback of an imported library.
    pub callbacks: BTreeMap<Position, CallbackContract>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CallbackContract {
    /// Of the callback's own parameters and result.
    pub contract: Contract,
    pub threads: Fact<Threads>,
    /// The command that finds the user data from the callback's first argument.
    pub user_data_from: Fact<Option<String>>,
    /// What C is given if the closure panics, if not zero.
    pub on_panic: Fact<Option<Literal>>,
}

/// What is known of one parameter, or of the result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub role: Fact<Role>,
    /// The parameter that it belongs to, as an offset does to its buffer.
    pub of: Fact<Option<Position>>,
    pub direction: Fact<Direction>,
    pub length: Fact<Length>,
    pub nullable: Fact<bool>,
    pub ownership: Fact<Ownership>,
    /// The command that frees it, if it is owned or retained.
    pub freed_by: Fact<Option<String>>,
    pub kept: Fact<Kept>,
    pub access: Fact<Access>,
    /// The enumeration or C type of its value, of its elements, or of its callback's status.
    pub ty: Fact<Option<String>>,
    /// What an `unused` parameter is given, if not null or zero.
    pub always: Fact<Option<Literal>>,
    /// The least and the most that a value, or the length of a slice, may be.
    pub min: Fact<Option<i64>>,
    pub max: Fact<Option<i64>>,
    /// The caller owns what it is given even if the call fails.
    pub given_on_failure: Fact<bool>,
}

/// How much a pointer points to.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Length {
    /// It is no pointer, or its role says how much.
    #[default]
    Unstated,
    Fixed(u64),
    /// As many elements as this parameter says.
    Elements(Position),
    /// As many bytes as this parameter says.
    Bytes(Position),
    /// Up to a zero.
    Terminated,
    /// The registry gives it as an expression that we cannot evaluate.
    Expression(String),
}

impl Length {
    /// The parameter that gives it.
    pub fn count(&self) -> Option<Position> {
        match *self {
            Self::Elements(count) | Self::Bytes(count) => Some(count),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fact<T> {
    pub value: T,
    pub source: Source,
}

/// Where a fact comes from, least trusted first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    #[default]
    Inferred,
    Registry,
    Annotation,
}

impl<T> Fact<T> {
    pub fn inferred(value: T) -> Self {
        Self { value, source: Source::Inferred }
    }

    pub fn annotated(value: T) -> Self {
        Self { value, source: Source::Annotation }
    }

    pub fn is_stated(&self) -> bool {
        self.source != Source::Inferred
    }

    /// Sets the value, unless one has been stated.
    pub fn infer(&mut self, value: T) {
        if !self.is_stated() {
            self.value = value;
        }
    }
}

impl<T: PartialEq> PartialEq for Fact<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// These methods are for inference: each sets one fact, as inferred.
impl Facts {
    pub fn new(role: Role) -> Self {
        Self { role: Fact::inferred(role), ..Self::default() }
    }

    pub fn of(self, parameter: Position) -> Self {
        Self { of: Fact::inferred(Some(parameter)), ..self }
    }

    pub fn direction(self, direction: Direction) -> Self {
        Self { direction: Fact::inferred(direction), ..self }
    }

    /// The callee writes one value there.
    pub fn one_out(self) -> Self {
        self.direction(Direction::Out).length(Length::Fixed(1))
    }

    pub fn length(self, length: Length) -> Self {
        Self { length: Fact::inferred(length), ..self }
    }

    pub fn nullable(self) -> Self {
        Self { nullable: Fact::inferred(true), ..self }
    }

    pub fn ownership(self, ownership: Ownership, freed_by: Option<&str>) -> Self {
        let freed_by = Fact::inferred(freed_by.map(str::to_owned));
        Self { ownership: Fact::inferred(ownership), freed_by, ..self }
    }

    pub fn kept(self, kept: Kept) -> Self {
        Self { kept: Fact::inferred(kept), ..self }
    }
}

impl Contract {
    /// The first parameter that has this role.
    pub fn position(&self, role: Role) -> Option<Position> {
        self.positions(role).next()
    }

    pub fn positions(&self, role: Role) -> impl Iterator<Item = Position> {
        (0..self.parameters.len()).filter(move |&at| self.parameters[at].role.value == role)
    }

    /// Gives the role `count` to the parameters that a length names, and takes it from all others.
    pub fn with_counts(mut self) -> Self {
        for at in 0..self.parameters.len() {
            let lengths = self.parameters.iter().chain([&self.result]).map(|facts| &facts.length);
            let source = lengths
                .filter(|length| length.value.count() == Some(at))
                .map(|length| length.source)
                .max();
            let role = &mut self.parameters[at].role;
            match (role.value, source) {
                _ if role.source == Source::Annotation => {}
                (Role::Value | Role::Raw | Role::Count, Some(source)) => {
                    *role = Fact { value: Role::Count, source }
                }
                (Role::Count, None) => *role = Fact::inferred(Role::Value),
                _ => {}
            }
        }
        self
    }
}
