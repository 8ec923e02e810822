//! A C API as data. It knows C, and neither Rust nor OpenCL.
//!
//! The serde form of these types is the snapshot format: see `docs/snapshot.md` before changing it.

mod c_text;
mod constant;
mod import;
mod items;
#[cfg(feature = "libclang")]
pub mod kernel;
mod prose;
mod provider;
mod table;
mod types;

pub use c_text::*;
pub use constant::*;
pub use import::*;
pub use items::*;
pub use prose::*;
pub use provider::*;
pub use table::*;
pub use types::*;

/// Everything that a registry or a header declares, in the order of declaration.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Api {
    /// What a registry calls its API, such as `opencl`; for a header, the library's name.
    pub name: String,
    /// Set if the API was read from a header.
    pub import: Option<Import>,
    pub types: Table<TypeDef>,
    pub groups: Table<Group>,
    pub constants: Table<Constant>,
    pub macros: Table<Macro>,
    pub commands: Table<Command>,
    pub variables: Table<Variable>,
    /// Oldest first.
    pub versions: Table<Version>,
    pub extensions: Table<Extension>,
}

impl Api {
    /// What the library exports the command or variable `name` as.
    pub fn symbol<'a>(&'a self, name: &'a str) -> &'a str {
        let renamed = self.import.as_ref().and_then(|import| import.symbols.get(name));
        renamed.map_or(name, String::as_str)
    }

    /// Follows typedefs to the first type that is not one. The API must have no cycle of them.
    pub fn resolve<'a>(&'a self, mut ty: &'a Type) -> &'a Type {
        while let Some(TypeKind::Alias(target)) = self.definition(ty) {
            ty = target;
        }
        ty
    }

    /// What a named type is defined as.
    pub fn definition(&self, ty: &Type) -> Option<&TypeKind> {
        self.types.get(ty.name()?).map(|definition| &definition.kind)
    }

    /// The arithmetic type that `ty` is, through any typedefs.
    pub fn primitive(&self, ty: &Type) -> Option<Primitive> {
        match self.resolve(ty) {
            Type::Primitive(primitive) => Some(*primitive),
            _ => None,
        }
    }

    /// Whether `name` is a typedef of `base`, directly or not.
    pub fn is_alias_of(&self, name: &str, base: &str) -> bool {
        match self.types.get(name).map(|definition| &definition.kind) {
            Some(TypeKind::Alias(Type::Named(target))) => {
                target == base || self.is_alias_of(target, base)
            }
            _ => false,
        }
    }

    /// The signature of the function that `ty` points to, through any typedefs.
    pub fn callback<'a>(&'a self, ty: &'a Type) -> Option<&'a Signature> {
        let Type::Pointer { to, .. } = self.resolve(ty) else { return None };
        if let Type::Function(signature) = self.resolve(to) { Some(signature) } else { None }
    }

    /// The struct or union that `ty` is, through any typedefs.
    pub fn record<'a>(&'a self, ty: &'a Type) -> Option<&'a Record> {
        match (self.resolve(ty), self.definition(self.resolve(ty))) {
            (Type::Record(record), _) => Some(record),
            (_, Some(TypeKind::Record(record))) => Some(record),
            _ => None,
        }
    }

    /// The item called `name`, of whichever kind.
    pub fn item(&self, name: &str) -> Option<Item<'_>> {
        (self.constants.get(name).map(Item::Constant))
            .or_else(|| self.commands.get(name).map(Item::Command))
            .or_else(|| self.types.get(name).map(Item::Type))
            .or_else(|| self.macros.get(name).map(Item::Macro))
            .or_else(|| self.variables.get(name).map(Item::Variable))
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        (self.types.iter().map(Item::Type))
            .chain(self.constants.iter().map(Item::Constant))
            .chain(self.macros.iter().map(Item::Macro))
            .chain(self.commands.iter().map(Item::Command))
            .chain(self.variables.iter().map(Item::Variable))
    }

    /// The versions, then the extensions.
    pub fn providers(&self) -> impl Iterator<Item = Provider<'_>> {
        (self.versions.iter().map(Provider::Version))
            .chain(self.extensions.iter().map(Provider::Extension))
    }
}

/// For `skip_serializing_if`: a snapshot leaves out what has its default value.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Stores a type as the string that its `Display` writes and its `FromStr` reads.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
use serde_as_text;
