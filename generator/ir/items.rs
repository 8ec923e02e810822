//! The things that an API declares by name.

use serde::{Deserialize, Serialize};

use super::{
    Constant, Expr, Forward, Length, Macro, Record, Signature, Type, Value, VersionNumber,
    is_default,
};
use crate::diagnostic::Origin;

/// What any item has besides its name and its meaning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: Option<Deprecation>,
    /// A comment of a header or a layer, as plain text. The base registry's prose is never kept.
    #[serde(default, skip_serializing_if = "is_default")]
    pub doc: Option<String>,
    #[serde(skip)]
    pub origin: Origin,
}

impl About {
    pub fn at(origin: Origin) -> Self {
        Self { origin, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deprecation {
    /// By this version, and so not by earlier ones.
    Since(VersionNumber),
    Always,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TypeDef {
    pub name: String,
    pub kind: TypeKind,
    /// C knows the type by its tag alone, and so spells it `struct name`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tag: Option<Tag>,
    /// How C spells a type whose name was made up: `long double`, or `struct x` when a typedef
    /// `x` means something else. Without a tag, the definition only stands in for the real type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub spelling: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: About,
}

impl TypeDef {
    pub fn new(name: impl Into<String>, kind: TypeKind, origin: Origin) -> Self {
        Self { name: name.into(), kind, tag: None, spelling: None, about: About::at(origin) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tag {
    Struct,
    Union,
    Enum,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum TypeKind {
    /// A typedef, of a function pointer too. An enum is an alias of its integer type.
    Alias(Type),
    /// `typedef struct tag *name`. The tag is no item of its own.
    Handle {
        tag: String,
    },
    Record(Record),
    /// A struct or union that is declared and never defined.
    Opaque,
    /// Defined by some other header. Annotations may say what it is.
    External,
    /// An array that is aligned to its size.
    Vector {
        element: Type,
        lanes: u64,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub name: String,
    pub signature: Signature,
    /// Set for a macro that only calls a function. It has no symbol of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub forward: Option<Forward>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: About,
}

/// A global variable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    #[serde(default, rename = "const", skip_serializing_if = "is_default")]
    pub is_const: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: About,
}

/// An item of any kind.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    Type(&'a TypeDef),
    Constant(&'a Constant),
    Macro(&'a Macro),
    Command(&'a Command),
    Variable(&'a Variable),
}

impl<'a> Item<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::Type(item) => &item.name,
            Self::Constant(item) => &item.name,
            Self::Macro(item) => &item.name,
            Self::Command(item) => &item.name,
            Self::Variable(item) => &item.name,
        }
    }

    pub fn reference(self) -> Reference<'a> {
        match self {
            Self::Type(item) => Reference::Type(&item.name),
            _ => Reference::Value(self.name()),
        }
    }

    pub fn about(self) -> &'a About {
        match self {
            Self::Type(item) => &item.about,
            Self::Constant(item) => &item.about,
            Self::Macro(item) => &item.about,
            Self::Command(item) => &item.about,
            Self::Variable(item) => &item.about,
        }
    }

    /// The names of a struct's fields, or of a command's parameters.
    pub fn member_names(self) -> Vec<&'a str> {
        match self {
            Self::Type(TypeDef { kind: TypeKind::Record(record), .. }) => record.field_names(),
            Self::Command(command) => {
                command.signature.parameters.iter().filter_map(|own| own.name.as_deref()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The outermost types that the declaration spells out.
    pub fn types(self) -> Vec<&'a Type> {
        match self {
            Self::Type(definition) => match &definition.kind {
                TypeKind::Alias(ty) | TypeKind::Vector { element: ty, .. } => vec![ty],
                TypeKind::Record(record) => record.fields.iter().map(|field| &field.ty).collect(),
                TypeKind::Handle { .. } | TypeKind::Opaque | TypeKind::External => Vec::new(),
            },
            Self::Constant(Constant { value: Value::Typed { ty, .. }, .. }) => vec![ty],
            Self::Constant(_) => Vec::new(),
            Self::Macro(item) => item.body.cast_types(),
            Self::Command(command) => {
                let expressions = command.forward.iter().flat_map(Forward::expressions);
                command.signature.types().chain(expressions.flat_map(Expr::cast_types)).collect()
            }
            Self::Variable(variable) => vec![&variable.ty],
        }
    }

    /// Calls `visit` with each name that the declaration uses.
    pub fn for_each_reference(self, visit: &mut impl FnMut(Reference<'a>)) {
        for ty in self.types() {
            ty.walk(&mut |ty| match ty {
                Type::Named(name) => visit(Reference::Type(name)),
                Type::Array { length: Length::Constant(name), .. } => visit(Reference::Value(name)),
                _ => {}
            });
        }
        match self {
            Self::Constant(constant) => {
                constant.types.iter().for_each(|name| visit(Reference::Type(name)));
            }
            Self::Macro(item) => item.body.for_each_name(&mut |name| visit(Reference::Value(name))),
            Self::Command(Command { forward: Some(forward), .. }) => {
                visit(Reference::Value(&forward.function));
                for expr in forward.expressions() {
                    expr.for_each_name(&mut |name| visit(Reference::Value(name)));
                }
            }
            _ => {}
        }
    }
}

/// A name in one of the two namespaces: a header may have both `struct stat` and `stat()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reference<'a> {
    Type(&'a str),
    Value(&'a str),
}
