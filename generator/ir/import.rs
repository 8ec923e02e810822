//! What only an imported header has: how it was read, and the macros that need a C compiler.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{DataModel, Expr, Float, is_default};

/// How a header was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Import {
    /// The target triple that conditionals were evaluated and layouts measured for.
    pub target: String,
    pub model: DataModel,
    /// The symbol of each function or variable that the library exports under another name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub symbols: BTreeMap<String, String>,
    /// The library's file on a machine without its development package, such as `libz.so.1`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub soname: Option<String>,
    /// A snapshot of format 1 has none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recipe: Option<Recipe>,
    /// The enums that the user wants kept apart from their integer types. Never stored.
    #[serde(skip)]
    pub distinct_enums: BTreeSet<String>,
}

impl Import {
    pub fn new(target: String, model: DataModel) -> Self {
        Self {
            target,
            model,
            symbols: BTreeMap::new(),
            soname: None,
            recipe: None,
            distinct_enums: BTreeSet::new(),
        }
    }
}

/// The options of an import, as the user wrote them. It is also `[import]` in `clbind.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Recipe {
    pub headers: Vec<String>,
    /// As the linker's `-l` takes it, or the name of the library's file.
    pub library: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub soname: Option<String>,
    /// Globs of names. If there are any, only items that match one are taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only: Vec<String>,
    /// Globs of names that are not taken.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exclude: Vec<String>,
    /// Globs of paths: headers that are taken although they are included with angle brackets.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follow: Vec<String>,
    /// Globs of structs and unions that keep only their size and alignment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opaque: Vec<String>,
    /// Attributes that the user knows to change neither a call nor a layout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow_attributes: Vec<String>,
    /// The C file to write, which gives each inline function a symbol.
    #[serde(default, skip_serializing_if = "is_default")]
    pub wrap_inline: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clang_args: Vec<String>,
}

/// The value of an object of any type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Initializer {
    /// An integer, or the address in a pointer.
    Integer(i128),
    Float(Float),
    /// A pointer to this string.
    Text(Vec<u8>),
    /// The members of a struct or union that are not zero, those of anonymous members included.
    Members(Vec<(String, Initializer)>),
    /// Every element of an array.
    Elements(Vec<Initializer>),
}

impl Initializer {
    /// Whether all its bytes are zero.
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Integer(value) => *value == 0,
            Self::Float(value) => value.0.to_bits() == 0,
            Self::Text(_) => false,
            Self::Members(members) => members.is_empty(),
            Self::Elements(elements) => elements.iter().all(Self::is_zero),
        }
    }
}

/// The body of a macro that only calls a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forward {
    pub function: String,
    /// One for each parameter of the function.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    /// The macro's parameter at this position, as it is.
    Parameter(usize),
    /// Integer arithmetic on the macro's parameters.
    Computed(Expr),
    Fixed(Initializer),
}

impl Forward {
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Computed(expr) => Some(expr),
            Argument::Parameter(_) | Argument::Fixed(_) => None,
        })
    }
}
