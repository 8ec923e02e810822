//! Why a parameter stays raw.

use std::fmt;

use super::Shaper;
use crate::contract::{Access, Direction, Kept, Length, Ownership, Position, Role};
use crate::styles::safe::plan::types::Object;

#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    parameter: String,
    reason: Reason,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Reason {
    NoRole,
    /// A number with no role, which is most often the length of a list that has none either.
    LooseNumber,
    Kept(Kept),
    Ownership(Ownership),
    Direction(Direction),
    Access(Access),
    Length,
    /// No group has a parameter of this role and type beside the others that are there.
    NoGroup(Role),
}

impl Obstacle {
    /// The parameters' names, in backticks.
    pub fn list(obstacles: &[Self]) -> String {
        obstacles.iter().map(|own| format!("`{}`", own.parameter)).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ", self.parameter)?;
        match self.reason {
            Reason::NoRole => write!(f, "has no role (state its `length`, or its `role`)"),
            Reason::LooseNumber => {
                write!(f, "has no role (make it the `length` of a list, or state its `role`)")
            }
            Reason::Kept(kept) => {
                write!(f, "has `kept = \"{}\"`, which a shim cannot ensure", kept.word())
            }
            Reason::Ownership(ownership) => {
                write!(f, "has `ownership = \"{}\"`, which a shim cannot honour", ownership.word())
            }
            Reason::Direction(direction) => {
                write!(f, "cannot have `direction = \"{}\"`", direction.word())
            }
            Reason::Access(Access::Replay) => write!(
                f,
                "has `access = \"replay\"`, which needs an object that `records`, and an event"
            ),
            Reason::Access(access) => {
                write!(
                    f,
                    "has `access = \"{}\"`, which needs an object that `records`",
                    access.word()
                )
            }
            Reason::Length => write!(f, "has a length that a shim cannot check"),
            Reason::NoGroup(Role::Count) => write!(f, "counts a list that is raw"),
            Reason::NoGroup(role) => write!(
                f,
                "has the role `{}`, but not the C type, the length or the other parameters that go with it",
                role.word()
            ),
        }
    }
}

impl Shaper<'_, '_> {
    pub(super) fn obstacle(&self, at: Position) -> Obstacle {
        let reason = match self.role(at) {
            Role::Raw if self.inputs.api.primitive(self.parameters.ty(at)).is_some() => {
                Reason::LooseNumber
            }
            Role::Raw => Reason::NoRole,
            role => self.conflict(at).unwrap_or(Reason::NoGroup(role)),
        };
        Obstacle { parameter: self.parameters.label(at), reason }
    }

    /// The fact, if any, that goes against what every group assumes of a parameter of this role.
    pub(super) fn conflict(&self, at: Position) -> Option<Reason> {
        let facts = self.facts(at);
        let role = facts.role.value;
        let direction = facts.direction.value;
        if role == Role::Unused {
            None
        } else if !can_be_kept(role, facts.kept.value) && !self.is_kept_by_recording(at) {
            Some(Reason::Kept(facts.kept.value))
        } else if !can_be_owned(role, direction, facts.ownership.value) && !self.only_counts(at) {
            Some(Reason::Ownership(facts.ownership.value))
        } else if !self.can_give_access(at) {
            Some(Reason::Access(facts.access.value))
        } else if !can_point(role, direction)
            || (direction != Direction::In && self.parameters.mut_pointee(at).is_none())
        {
            Some(Reason::Direction(direction))
        } else {
            (!can_have_length(role, &facts.length.value)).then_some(Reason::Length)
        }
    }

    /// Whether all that the command does is to retain or release an object that is counted in
    /// another way too. A reference too many only leaks, and a release is given one of its own.
    fn only_counts(&self, at: Position) -> bool {
        let is_counted =
            |object: &Object<'_>| object.can_be_shared() && !object.counters.is_empty();
        matches!(self.facts(at).ownership.value, Ownership::Retained | Ownership::Released)
            && self.contract.parameters.len() == 1
            && !self.facts(at).nullable.value
            && self.returns_status()
            && self.types.object(self.parameters.ty(at)).is_some_and(is_counted)
    }

    /// A recording keeps the shared memory of its commands alive.
    fn is_kept_by_recording(&self, at: Position) -> bool {
        self.role(at) == Role::Shared
            && self.facts(at).kept.value == Kept::ByReceiver
            && self.recorder().is_some()
    }

    fn can_give_access(&self, at: Position) -> bool {
        match self.facts(at).access.value {
            Access::Any | Access::Read => true,
            Access::Exclusive => self.records(at),
            Access::Replay => self.records(at) && self.contract.position(Role::Event).is_some(),
        }
    }
}

fn can_be_kept(role: Role, kept: Kept) -> bool {
    match role {
        Role::Callback | Role::UserData => kept != Kept::Forever,
        Role::HostMemory | Role::Shared => matches!(kept, Kept::Call | Kept::UntilComplete),
        // These are read or written before the command is enqueued.
        Role::WaitList | Role::Event | Role::Status => {
            matches!(kept, Kept::Call | Kept::UntilComplete)
        }
        _ => kept == Kept::Call,
    }
}

fn can_be_owned(role: Role, direction: Direction, ownership: Ownership) -> bool {
    match (role, direction) {
        (Role::Event, _) => ownership == Ownership::Owned,
        (Role::Handle, Direction::Out) => {
            matches!(ownership, Ownership::Borrowed | Ownership::Owned)
        }
        _ => ownership == Ownership::Borrowed,
    }
}

fn can_point(role: Role, direction: Direction) -> bool {
    match role {
        Role::Data | Role::HostMemory | Role::Shared => true,
        Role::Handle | Role::LocalSize | Role::RowPitch | Role::SlicePitch => {
            direction != Direction::InOut
        }
        Role::Status | Role::Event | Role::Reply | Role::Written => direction == Direction::Out,
        _ => direction == Direction::In,
    }
}

/// A group that needs a count checks for itself that the length is that count.
fn can_have_length(role: Role, length: &Length) -> bool {
    use Role::*;
    match length {
        Length::Unstated => true,
        Length::Fixed(1) => matches!(
            role,
            Data | Handle
                | Status
                | Event
                | Written
                | ImageFormat
                | ImageShape
                | RowPitch
                | SlicePitch
        ),
        Length::Fixed(3) => matches!(role, Data | Region | Origin),
        Length::Fixed(_) => role == Data,
        Length::Terminated => matches!(role, Text | Properties),
        Length::Elements(_) => matches!(
            role,
            Data | Handle
                | Text
                | Lengths
                | WaitList
                | WorkOffset
                | GlobalSize
                | LocalSize
                | Shared
        ),
        Length::Bytes(_) => matches!(role, Data | Reply | HostMemory | Shared | Pattern | Contents),
        Length::Expression(_) => false,
    }
}
