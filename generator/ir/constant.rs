//! Constants, and macros that compute.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{About, DataModel, Initializer, Primitive, Type, is_default, serde_as_text};

/// A block of constants: an `<enums>` element, or a C enum.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bitmask: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Constant {
    pub name: String,
    pub value: Value,
    /// The type that C gives the expression; `char` for a string, `uintptr_t` for a [`Value::Typed`].
    pub c_type: Primitive,
    #[serde(default, skip_serializing_if = "is_default")]
    pub notation: Notation,
    #[serde(default, skip_serializing_if = "is_default")]
    pub group: Option<String>,
    /// The typedefs that take this constant, most trusted first. Before annotation, mere hints.
    #[serde(default, skip_serializing_if = "is_default")]
    pub types: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: About,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Value {
    Integer(i128),
    /// An integer that differs with the width of a pointer, such as `SIZE_MAX`.
    ByPointerWidth {
        bits32: i128,
        bits64: i128,
    },
    Float(Float),
    /// A string, without its terminator.
    Bytes(Vec<u8>),
    /// A pointer, a struct or a union of an imported header.
    Typed {
        #[serde(rename = "type")]
        ty: Type,
        initializer: Initializer,
    },
}

impl Value {
    pub fn integer(&self, model: DataModel) -> Option<i128> {
        match *self {
            Self::Integer(value) => Some(value),
            Self::ByPointerWidth { bits32, .. } if model.pointer_size() == 4 => Some(bits32),
            Self::ByPointerWidth { bits64, .. } => Some(bits64),
            Self::Float(_) | Self::Bytes(_) | Self::Typed { .. } => None,
        }
    }
}

/// A `float` or `double`, as a value to store and compare: NaN equals NaN, and 0.0 is not -0.0.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub f64);

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits() || (self.0.is_nan() && other.0.is_nan())
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl FromStr for Float {
    type Err = std::num::ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

// JSON has no number for infinity or NaN.
serde_as_text!(Float);

/// How an integer reads best. No part of its meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notation {
    #[default]
    Decimal,
    Hex,
    /// `1 << n`.
    Bit,
}

/// A macro with parameters, whose body is integer arithmetic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Macro {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Expr,
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: About,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Expr {
    Integer(u64, Primitive),
    Float(Float, Primitive),
    Constant(String),
    /// The macro's parameter at this position.
    Parameter(usize),
    Unary(UnaryOp, Box<Expr>),
    Binary(Box<Expr>, BinaryOp, Box<Expr>),
    Cast(Type, Box<Expr>),
    Conditional {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// A use of another macro.
    Call(String, Vec<Expr>),
}

impl Expr {
    /// Calls `visit` with this expression and each within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Self::Integer(..) | Self::Float(..) | Self::Constant(_) | Self::Parameter(_) => {}
            Self::Unary(_, operand) | Self::Cast(_, operand) => operand.walk(visit),
            Self::Binary(left, _, right) => [left, right].into_iter().for_each(|e| e.walk(visit)),
            Self::Conditional { test, then, otherwise } => {
                [test, then, otherwise].into_iter().for_each(|e| e.walk(visit));
            }
            Self::Call(_, arguments) => arguments.iter().for_each(|e| e.walk(visit)),
        }
    }

    /// Calls `visit` with the name of each constant and macro that is used.
    pub fn for_each_name<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        self.walk(&mut |expr| {
            if let Self::Constant(name) | Self::Call(name, _) = expr {
                visit(name);
            }
        });
    }

    pub fn cast_types(&self) -> Vec<&Type> {
        let mut types = Vec::new();
        self.walk(&mut |expr| {
            if let Self::Cast(ty, _) = expr {
                types.push(ty);
            }
        });
        types
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UnaryOp {
    Plus,
    Negate,
    Complement,
    Not,
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Plus => "+",
            Self::Negate => "-",
            Self::Complement => "~",
            Self::Not => "!",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BinaryOp {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::Less => "<",
            Self::Greater => ">",
            Self::LessOrEqual => "<=",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::And => "&&",
            Self::Or => "||",
        }
    }
}
