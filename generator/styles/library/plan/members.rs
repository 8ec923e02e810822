//! What the parameters of functions and callbacks and the fields of structs have in common.

use super::wrappers::{Object, Wrapper, Wrappers};
use crate::contract::library_rules::C_FREE;
use crate::contract::object_types::identity;
use crate::contract::{Contract, Facts, Length, Parameters, Position, Role};
use crate::ir::{Api, Command, Primitive, Type, TypeKind};
use crate::library::{Kind, Kinds};

/// Why a member keeps its C type. It continues a sentence whose subject is the member.
pub struct Obstacle(pub String);

pub type Served<T> = Result<T, Obstacle>;

pub fn obstacle<T>(cause: impl Into<String>) -> Served<T> {
    Err(Obstacle(cause.into()))
}

/// What a pointer to data points to.
#[derive(Clone)]
pub enum Element {
    /// `void` or a character, which is `u8` in Rust.
    Byte,
    Plain(Type),
    View(Wrapper),
}

/// How many elements there are.
#[derive(Clone)]
pub enum Extent {
    Count(Position),
    Fixed(u64),
    /// What this function gives for the same arguments.
    Function(String),
}

/// The least and the most that a value, or the length of a slice, may be.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Bounds {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Bounds {
    pub fn of(facts: &Facts) -> Self {
        Self { min: facts.min.value, max: facts.max.value }
    }

    pub fn is_open(self) -> bool {
        self == Self::default()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Function,
    Callback,
    Struct,
}

/// The members of one contract.
#[derive(Clone, Copy)]
pub struct Members<'m, 'a> {
    pub kinds: Kinds<'a>,
    pub wrappers: &'m Wrappers<'a>,
    pub command: &'m Command,
    pub contract: &'m Contract,
    pub site: Site,
}

impl<'m, 'a> Members<'m, 'a> {
    pub fn parameters(&self) -> Parameters<'m> {
        Parameters { api: self.kinds.api, command: self.command }
    }

    pub fn object(&self, ty: &Type) -> Served<Object<'a>> {
        let object = identity(self.kinds.api, ty).and_then(|own| self.wrappers.objects.get(own));
        object.cloned().map_or_else(|| obstacle("is no pointer to an object of this library"), Ok)
    }

    /// What `ty` points to, unless that is an object or a function.
    pub fn pointee<'t>(&self, ty: &'t Type) -> Served<&'t Type>
    where
        'a: 't,
    {
        match self.kinds.of(ty) {
            Kind::Pointer { to, .. } => Ok(to),
            _ => obstacle("is no pointer to data"),
        }
    }

    pub fn element(&self, ty: &Type) -> Served<Element> {
        use Primitive::{Char, U8, UnsignedChar};
        match self.kinds.of(ty) {
            Kind::Void | Kind::Number(Char | UnsignedChar | U8) => Ok(Element::Byte),
            Kind::Number(_) | Kind::Plain => Ok(Element::Plain(ty.clone())),
            Kind::Struct(name) => match self.wrappers.views.get(name) {
                Some(view) => Ok(Element::View(view.clone())),
                None => obstacle("is a struct that is packed or of another crate"),
            },
            _ => obstacle("points to something that is not plain data"),
        }
    }

    pub fn is_address(&self, ty: &Type) -> bool {
        matches!(self.kinds.of_pointee(ty), Some(Kind::Void))
    }

    /// Whether a `usize` can be converted to it and from it.
    pub fn is_integer(&self, ty: &Type) -> bool {
        self.kinds.of(ty).is_integer() && newtype(self.kinds.api, ty).is_none()
    }

    pub fn extent(&self, facts: &Facts, element: Option<&Element>) -> Served<Extent> {
        match &facts.length.value {
            Length::Bytes(_) if !matches!(element, Some(Element::Byte)) => {
                obstacle("has `bytes`, but does not point to bytes")
            }
            &Length::Elements(at) | &Length::Bytes(at) => {
                let ty = self.parameters().ty(at);
                let pointee = self.pointee(ty).ok().filter(|_| self.site == Site::Function);
                let is_count = self.contract.parameters[at].role.value == Role::Count;
                match is_count && self.is_integer(pointee.unwrap_or(ty)) {
                    true => Ok(Extent::Count(at)),
                    false => obstacle("has a length that is no integer with the role `count`"),
                }
            }
            &Length::Fixed(count) if count <= i32::MAX as u64 => Ok(Extent::Fixed(count)),
            Length::Expression(name) if self.can_measure(name, element) => {
                Ok(Extent::Function(name.clone()))
            }
            Length::Expression(name) => obstacle(format!(
                "has the length `{name}`, which is no function of the same parameters that counts bytes"
            )),
            _ => obstacle("has no usable `length`"),
        }
    }

    fn can_measure(&self, function: &str, element: Option<&Element>) -> bool {
        let Some(function) = self.kinds.api.commands.get(function) else { return false };
        let own = &self.command.signature;
        let other = &function.signature;
        let is_repeatable = |facts: &Facts| {
            matches!(facts.role.value, Role::Value | Role::Handle | Role::Unused)
                && !facts.nullable.value
                && facts.ownership.value == Default::default()
        };
        self.site == Site::Function
            && matches!(element, Some(Element::Byte))
            && !other.variadic
            && self.is_integer(&other.returns)
            && own.types().skip(1).eq(other.types().skip(1))
            && self.contract.parameters.iter().all(is_repeatable)
    }

    /// The function that frees a value of type `ty`, if the contract names one that fits.
    pub fn destructor(&self, ty: &Type, facts: &Facts) -> Served<String> {
        let api = self.kinds.api;
        let Some(name) = &facts.freed_by.value else {
            return obstacle("is owned, but has no `freed_by`");
        };
        let function = api.commands.get(name).filter(|_| name != C_FREE);
        let taken = function.and_then(|own| identity(api, &own.signature.parameters.first()?.ty));
        match taken {
            Some(taken) if Some(taken) != identity(api, ty) => {
                obstacle(format!("is freed by `{name}`, which takes another type"))
            }
            _ => Ok(name.clone()),
        }
    }

    /// Whether the contract makes an integer a `bool`.
    pub fn is_flag(&self, ty: &Type, facts: &Facts) -> Served<bool> {
        match facts.ty.value.is_some() {
            true if !self.is_integer(ty) => obstacle("has a `type`, but is no plain integer"),
            is_flag => Ok(is_flag),
        }
    }
}

/// The name of the newtype that `ty` is, through any typedefs.
pub fn newtype<'a>(api: &'a Api, ty: &'a Type) -> Option<&'a str> {
    let name = ty.name()?;
    match api.definition(ty)? {
        _ if api.import.as_ref()?.distinct_enums.contains(name) => Some(name),
        TypeKind::Alias(target) => newtype(api, target),
        _ => None,
    }
}
