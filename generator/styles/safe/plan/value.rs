//! The Rust types that C values and handles become.

use std::fmt;

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;

use crate::annotate::safe_schema::MemoryKind;
use crate::ir::{Primitive, Type};

/// The name of a type in the safe module. It is a valid identifier.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeName(String);

impl TypeName {
    /// No type has this name. An annotation gives it to the C type that stands for `bool`.
    pub const BOOL: &str = "Bool";
    pub const VERSION: &str = "Version";
    pub const ERROR_CODE: &str = "ErrorCode";

    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl ToTokens for TypeName {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        Ident::new(&self.0, Span::call_site()).to_tokens(tokens);
    }
}

/// The Rust type that owns a handle. Shims treat the named ones in ways of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Class {
    Platform,
    Device,
    Context,
    Queue,
    Program,
    Kernel,
    Event,
    /// A memory object, of any kind unless one is given.
    Memory(Option<MemoryKind>),
    Other(TypeName),
}

impl Class {
    pub const BUFFER: Self = Self::Memory(Some(MemoryKind::Buffer));

    pub fn named(name: TypeName) -> Self {
        use Class::*;
        let known = [Platform, Device, Context, Queue, Program, Kernel, Event, Memory(None)];
        known.into_iter().find(|class| class.name() == name.as_str()).unwrap_or(Other(name))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Platform => "Platform",
            Self::Device => "Device",
            Self::Context => "Context",
            Self::Queue => "Queue",
            Self::Program => "Program",
            Self::Kernel => "Kernel",
            Self::Event => "Event",
            Self::Memory(None) => "Mem",
            Self::Memory(Some(MemoryKind::Buffer)) => "Buffer",
            Self::Memory(Some(MemoryKind::Image)) => "Image",
            Self::Memory(Some(MemoryKind::Pipe)) => "Pipe",
            Self::Other(name) => name.as_str(),
        }
    }

    pub fn is_memory(&self) -> bool {
        matches!(self, Self::Memory(_))
    }
}

/// A C struct that the runtime has a type of its own for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuntimeStruct {
    ImageFormat,
    ImageDesc,
    NameVersion,
}

impl RuntimeStruct {
    pub fn named(name: &str) -> Option<Self> {
        [Self::ImageFormat, Self::ImageDesc, Self::NameVersion]
            .into_iter()
            .find(|own| own.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ImageFormat => "ImageFormat",
            Self::ImageDesc => "ImageDesc",
            Self::NameVersion => "NameVersion",
        }
    }
}

/// The Rust form of a value that borrows nothing from the caller.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Primitive),
    Bool,
    /// Flags, an enumeration or a version. Field 0 is the C value.
    Wrapped(TypeName),
    /// A struct of the runtime's.
    Runtime(RuntimeStruct),
    /// A type of `sys`: a struct, a pointer, or a handle that is not owned.
    Raw(Type),
    Array(Box<Value>, u64),
    Object(Class),
    Optional(Box<Value>),
    Text,
    List(Box<Value>),
}

impl Value {
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Bool | Self::Wrapped(_))
    }

    /// Whether it holds a memory object of which nothing is known but its handle. We cannot tell
    /// what such an object overlaps, so mapping it could alias another mapping.
    pub fn has_untracked_memory(&self) -> bool {
        match self {
            Self::Object(class) => class.is_memory(),
            Self::List(inner) | Self::Optional(inner) => inner.has_untracked_memory(),
            _ => false,
        }
    }
}
