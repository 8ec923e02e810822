//! Values that go from C to Rust: results, out-parameters, fields, and the arguments of callbacks.

use super::members::{Bounds, Element, Extent, Members, Served, Site, obstacle};
use super::wrappers::Object;
use crate::contract::{Direction, Facts, Kept, Length, Ownership, Position, Role};
use crate::ir::Type;

pub const BOUNDS_FROM_C: &str = "comes from C, so it cannot have `min` or `max`";

#[derive(Clone)]
pub enum Given<'a> {
    /// It keeps its C type. Holding a raw pointer is harmless.
    Value(Type),
    /// An integer as a `bool`.
    Flag,
    /// An integer as a `usize`.
    Length,
    Pointer(Pointer<'a>),
}

#[derive(Clone)]
pub struct Pointer<'a> {
    pub target: Target<'a>,
    pub hold: Hold,
    pub is_optional: bool,
    /// The parameter that it borrows.
    pub lender: Option<Position>,
    /// It leads to an object that two threads may not use at once.
    pub reaches_unsync: bool,
}

#[derive(Clone)]
pub enum Target<'a> {
    Object(Object<'a>),
    Objects(Object<'a>, Extent),
    Text,
    /// Without an extent, the list ends at a null.
    Texts(Option<Extent>),
    One(Element),
    Slice(Element, Extent),
    /// Memory that a callback fills. With `is_cleared`, C has not written it.
    Buffer {
        element: Element,
        extent: Extent,
        is_cleared: bool,
    },
}

/// How Rust holds on to what a pointer points to.
#[derive(Clone, PartialEq)]
pub enum Hold {
    /// As long as its lender, its struct, or the run of its callback.
    Lent,
    Forever,
    /// Nobody says how long it lives, so it is copied at once.
    Copied,
    /// This function frees it: an object when it is dropped, and anything else once it is copied.
    Owned(String),
}

impl<'a> Given<'a> {
    pub fn is_as_in_c(&self) -> bool {
        matches!(self, Self::Value(_))
    }

    pub fn pointer(&self) -> Option<&Pointer<'a>> {
        if let Self::Pointer(pointer) = self { Some(pointer) } else { None }
    }

    pub fn owned_object(&self) -> Option<&Object<'a>> {
        match self.pointer()? {
            Pointer { target: Target::Object(object), hold: Hold::Owned(_), .. } => Some(object),
            _ => None,
        }
    }

    pub fn is_counted_by(&self, at: Position) -> bool {
        let extent = self.pointer().and_then(|pointer| match &pointer.target {
            Target::Objects(_, extent) | Target::Slice(_, extent) => Some(extent),
            Target::Buffer { extent, .. } => Some(extent),
            Target::Texts(extent) => extent.as_ref(),
            Target::Object(_) | Target::Text | Target::One(_) => None,
        });
        matches!(extent, Some(&Extent::Count(count)) if count == at)
    }
}

impl<'a> Members<'_, 'a> {
    pub fn given(&self, ty: &Type, facts: &Facts) -> Served<Given<'a>> {
        match facts.role.value {
            // The bounds of a field are for its constructor.
            _ if self.site != Site::Struct && !Bounds::of(facts).is_open() => {
                obstacle(BOUNDS_FROM_C)
            }
            Role::Value | Role::Status if self.is_flag(ty, facts)? => Ok(Given::Flag),
            Role::Raw | Role::Value | Role::Status | Role::Count => Ok(Given::Value(ty.clone())),
            Role::Written if self.is_integer(ty) => Ok(Given::Length),
            Role::Handle | Role::Text | Role::Data => self.pointer(ty, facts).map(Given::Pointer),
            role => obstacle(format!("cannot have the role `{}`", role.word())),
        }
    }

    fn pointer(&self, ty: &Type, facts: &Facts) -> Served<Pointer<'a>> {
        let target = self.target(ty, facts)?;
        let hold = self.hold(ty, facts)?;
        let can_be_copied = match &target {
            Target::Text | Target::Slice(Element::Byte | Element::Plain(_), _) => true,
            Target::One(Element::Byte | Element::Plain(_)) => hold == Hold::Copied,
            _ => false,
        };
        match (&hold, &target) {
            (Hold::Lent | Hold::Forever, _) | (Hold::Owned(_), Target::Object(_)) => {}
            _ if can_be_copied => {}
            (Hold::Owned(_), _) => return obstacle("is owned, so its type must be an object"),
            (Hold::Copied, _) => {
                return obstacle("is only lent, so it needs `of` or `kept = \"forever\"`");
            }
        }
        let borrows = matches!((&hold, &target), (Hold::Lent, _) | (_, Target::Object(_)));
        let lender = facts.of.value.filter(|_| borrows && self.site == Site::Function);
        let reaches_unsync = self.kinds.reaches_unsync(ty);
        Ok(Pointer { target, hold, is_optional: facts.nullable.value, lender, reaches_unsync })
    }

    fn target(&self, ty: &Type, facts: &Facts) -> Served<Target<'a>> {
        let is_terminated = matches!(facts.length.value, Length::Unstated | Length::Terminated);
        if facts.role.value == Role::Handle && facts.length.value == Length::Unstated {
            return self.object(ty).map(Target::Object);
        }
        let to = self.pointee(ty)?;
        match facts.role.value {
            Role::Handle => Ok(Target::Objects(self.object(to)?, self.extent(facts, None)?)),
            Role::Text if self.kinds.is_string(to) => match facts.length.value {
                Length::Terminated => Ok(Target::Texts(None)),
                _ => Ok(Target::Texts(Some(self.extent(facts, None)?))),
            },
            Role::Text if !self.kinds.is_string(ty) => obstacle("does not point to characters"),
            Role::Text if is_terminated => Ok(Target::Text),
            _ => {
                let element = self.element(to)?;
                let extent = self.extent(facts, Some(&element))?;
                let is_written =
                    self.site == Site::Callback && facts.direction.value != Direction::In;
                match extent {
                    _ if is_written && matches!(element, Element::View(_)) => {
                        obstacle("is a struct with pointers, which a closure cannot write")
                    }
                    _ if is_written && self.kinds.is_const(ty) => {
                        obstacle("is written, but `const`")
                    }
                    _ if is_written => {
                        let is_cleared = facts.direction.value == Direction::Out;
                        Ok(Target::Buffer { element, extent, is_cleared })
                    }
                    Extent::Fixed(1) => Ok(Target::One(element)),
                    _ => Ok(Target::Slice(element, extent)),
                }
            }
        }
    }

    fn hold(&self, ty: &Type, facts: &Facts) -> Served<Hold> {
        match (facts.ownership.value, facts.kept.value) {
            (Ownership::Owned, Kept::Call) if self.site == Site::Function => {
                self.destructor(ty, facts).map(Hold::Owned)
            }
            (Ownership::Borrowed, Kept::Forever) if self.site != Site::Callback => {
                Ok(Hold::Forever)
            }
            (Ownership::Borrowed, Kept::Call) => {
                let is_lent = self.site != Site::Function || facts.of.value.is_some();
                Ok(if is_lent { Hold::Lent } else { Hold::Copied })
            }
            (Ownership::Borrowed, kept) => obstacle(format!("cannot be kept `{}`", kept.word())),
            (ownership, _) => obstacle(format!("cannot be `{}` here", ownership.word())),
        }
    }
}
