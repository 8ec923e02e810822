//! Sorts C types into the few kinds that decide what a contract can say of them.

use crate::contract::Threads;
use crate::contract::object_types::ObjectType;
use crate::contract::rules::Rules;
use crate::ir::{Api, Length, Primitive, Record, RecordKind, Type, TypeKind};

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Void,
    Number(Primitive),
    /// A struct, union or array that holds no pointer.
    Plain,
    /// A struct whose fields need a contract of their own, by its name.
    Struct(&'a str),
    /// A pointer to an object.
    Object(&'a ObjectType<'a>),
    Callback,
    /// Any other pointer.
    Pointer {
        to: &'a Type,
        is_const: bool,
    },
    Other,
}

impl Kind<'_> {
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Number(own) if !own.is_float() && own != Primitive::Bool)
    }

    /// Whether it can be copied with no regard to what it means.
    pub fn is_value(self) -> bool {
        matches!(self, Self::Number(_) | Self::Plain)
    }

    pub fn is_character(self) -> bool {
        use Primitive::*;
        matches!(self, Self::Number(Char | SignedChar | UnsignedChar | I8 | U8))
    }
}

#[derive(Clone, Copy)]
pub struct Kinds<'a> {
    pub api: &'a Api,
    pub rules: &'a Rules<'a>,
}

impl<'a> Kinds<'a> {
    pub fn of<'t>(self, ty: &'t Type) -> Kind<'t>
    where
        'a: 't,
    {
        if let Some(object) = self.rules.object_types.pointed_to(self.api, ty) {
            return Kind::Object(object);
        }
        match self.api.resolve(ty) {
            Type::Void => Kind::Void,
            Type::Primitive(primitive) => Kind::Number(*primitive),
            Type::Pointer { .. } if self.api.callback(ty).is_some() => Kind::Callback,
            Type::Pointer { to, is_const } => Kind::Pointer { to, is_const: *is_const },
            // An object has an identity, so it is never copied or seen in an array.
            Type::Named(name) if self.rules.object_types.get(name).is_some() => Kind::Other,
            Type::Named(name) if self.rules.library.structs.contains_key(name.as_str()) => {
                Kind::Struct(name)
            }
            // The type of a nested record has no name that other code could use.
            Type::Record(_) => Kind::Other,
            Type::Array { of, .. } if !self.of(of).is_value() => Kind::Other,
            Type::Named(name) if self.record(name).is_some_and(hides_contents) => Kind::Other,
            resolved if self.is_plain(resolved) => Kind::Plain,
            Type::Named(name) if self.record(name).is_some() => Kind::Struct(name),
            _ => Kind::Other,
        }
    }

    /// The kind of what `ty` points to, unless that is an object or a function.
    pub fn of_pointee<'t>(self, ty: &'t Type) -> Option<Kind<'t>>
    where
        'a: 't,
    {
        if let Kind::Pointer { to, .. } = self.of(ty) { Some(self.of(to)) } else { None }
    }

    /// Whether `ty` points to something `const`.
    pub fn is_const(self, ty: &Type) -> bool {
        matches!(self.api.resolve(ty), Type::Pointer { is_const: true, .. })
    }

    /// Whether `ty` points to characters.
    pub fn is_string(self, ty: &Type) -> bool {
        self.of_pointee(ty).is_some_and(Kind::is_character)
    }

    /// The fields of the struct of this name.
    pub fn record(self, name: &str) -> Option<&'a Record> {
        match &self.api.types.get(name)?.kind {
            TypeKind::Record(record) if record.kind == RecordKind::Struct => Some(record),
            _ => None,
        }
    }

    /// Whether pointers and fields lead from `ty` to an object that is not `sync`.
    pub fn reaches_unsync(self, ty: &Type) -> bool {
        let mut pending = vec![ty];
        let mut seen = Vec::new();
        while let Some(ty) = pending.pop() {
            match self.of(ty) {
                Kind::Object(object) if object.threads() != Threads::Sync => return true,
                Kind::Pointer { to, .. } => pending.push(to),
                Kind::Struct(name) if !seen.contains(&name) => {
                    seen.push(name);
                    let fields = self.record(name).into_iter().flat_map(|own| &own.fields);
                    pending.extend(fields.map(|field| &field.ty));
                }
                _ => {}
            }
        }
        false
    }

    fn has_contract(self, name: &str) -> bool {
        self.rules.object_types.get(name).is_some() || self.rules.library.structs.contains_key(name)
    }

    fn is_plain(self, ty: &Type) -> bool {
        let resolved = self.api.resolve(ty);
        match (resolved, self.api.record(resolved)) {
            (Type::Primitive(_), _) => true,
            // Anyone can fill in a plain struct, and with it whatever stands within it.
            (Type::Named(name), _) if self.has_contract(name) => false,
            (Type::Array { of, length }, _) => *length != Length::Unspecified && self.is_plain(of),
            (_, Some(record)) if hides_contents(record) => false,
            (_, Some(record)) => record.fields.iter().all(|field| self.is_plain(&field.ty)),
            _ => matches!(self.api.definition(resolved), Some(TypeKind::Vector { .. })),
        }
    }
}

/// The import gives this shape to a type that is kept opaque or that Rust lacks. Its bytes may be pointers.
fn hides_contents(record: &Record) -> bool {
    record.align.is_some()
        && matches!(&record.fields[..], [only] if only.name.as_deref() == Some("bytes"))
}
