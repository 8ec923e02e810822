//! Constants: enumerators, and the values that clang finds for initializers.

use clang_sys::*;

use super::Reader;
use super::names::ODD_NAME;
use super::scope::Scope;
use crate::ir::{Constant, DataModel, Float, Group, Notation, Primitive, Type, Value};
use crate::read::clang::{Cursor, Number};
use crate::read::is_identifier;

/// What an initializer comes to. It borrows nothing, because macros are evaluated in another unit.
pub struct Evaluated {
    pub value: Value,
    c_type: Primitive,
    typed_by: Option<TypedBy>,
}

enum TypedBy {
    Typedef(String),
    /// The expression is just this enumerator.
    Enumerator(String),
}

pub const NOT_CONSTANT: &str = "it is not a constant expression";

/// Why an expression is no number or string.
#[derive(PartialEq)]
pub enum Unusable {
    Pointer,
    /// It is the name of a function.
    Function,
    Other(String),
}

impl From<&str> for Unusable {
    fn from(reason: &str) -> Self {
        Self::Other(reason.to_owned())
    }
}

impl std::fmt::Display for Unusable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Pointer => "its value is the address of something",
            Self::Function => "it is another name for a function",
            Self::Other(reason) => reason,
        })
    }
}

/// The value of `variable`, if it is a number or a string.
pub fn evaluate(variable: Cursor<'_>) -> Result<Evaluated, Unusable> {
    let initializer = variable.operand().ok_or(NOT_CONSTANT)?;
    let innermost = look_through(initializer, &[CXCursor_CStyleCastExpr]);
    let ty = variable.ty();
    let Some(c_type) = ty.primitive() else {
        return match innermost.kind() {
            CXCursor_StringLiteral => {
                let bytes = string_bytes(&innermost.name()).ok_or("it is a wide string")?;
                Ok(Evaluated {
                    value: Value::Bytes(bytes),
                    c_type: Primitive::Char,
                    typed_by: None,
                })
            }
            CXCursor_DeclRefExpr if innermost.ty().is_function() => Err(Unusable::Function),
            _ if ty.kind() == CXType_Pointer => Err(Unusable::Pointer),
            _ if ty.kind() == CXType_Record => Err("its value is a struct or union".into()),
            _ => Err(Unusable::Other(format!("its type is `{}`", ty.spelling()))),
        };
    };
    let value = match variable.evaluate().ok_or(NOT_CONSTANT)? {
        Number::Integer(value) => Value::Integer(value),
        Number::Float(value) => Value::Float(Float(value)),
    };
    let bare = look_through(initializer, &[]);
    let typed_by = match ty.typedef().or(initializer.ty().typedef()) {
        Some(typedef) if typedef.ty().primitive() == Some(c_type) => {
            Some(TypedBy::Typedef(typedef.name()))
        }
        _ if bare.kind() == CXCursor_DeclRefExpr => Some(TypedBy::Enumerator(bare.name())),
        _ => None,
    };
    Ok(Evaluated { value, c_type, typed_by })
}

/// Skips parentheses, implicit conversions, and expressions of the kinds in `also`.
fn look_through<'u>(mut expression: Cursor<'u>, also: &[CXCursorKind]) -> Cursor<'u> {
    while [CXCursor_ParenExpr, CXCursor_UnexposedExpr]
        .iter()
        .chain(also)
        .any(|&kind| kind == expression.kind())
        && let [.., operand] = expression.children()[..]
        && (expression.kind() != CXCursor_UnexposedExpr || expression.children().len() == 1)
    {
        expression = operand;
    }
    expression
}

/// The bytes of a narrow string as clang prints it: in one piece, with letter and octal escapes.
fn string_bytes(literal: &str) -> Option<Vec<u8>> {
    let text = literal.trim_start_matches("u8").strip_prefix('"')?.strip_suffix('"')?;
    let mut rest = text.bytes();
    let mut bytes = Vec::new();
    while let Some(byte) = rest.next() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        bytes.push(match rest.next()? {
            high @ b'0'..=b'3' => {
                let digits = [high, rest.next()?, rest.next()?];
                u8::from_str_radix(str::from_utf8(&digits).ok()?, 8).ok()?
            }
            b'a' => 0x07,
            b'b' => 0x08,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 0x0B,
            b'f' => 0x0C,
            b'r' => b'\r',
            other => other,
        });
    }
    Some(bytes)
}

fn notation(value: &Value, tokens: &[String]) -> Notation {
    let Value::Integer(value) = *value else { return Notation::Decimal };
    let shifts = tokens.iter().any(|token| token == "<<");
    if shifts && value > 0 && value.count_ones() == 1 {
        Notation::Bit
    } else if shifts
        || tokens.iter().any(|token| token.starts_with("0x") || token.starts_with("0X"))
    {
        Notation::Hex
    } else {
        Notation::Decimal
    }
}

/// A type that holds `value` on every target: a `long` or `size_t` may have only 32 bits.
fn portable_type(c_type: Primitive, value: i128) -> Primitive {
    match c_type {
        _ if DataModel::ALL.iter().all(|&model| c_type.range(model).contains(&value)) => c_type,
        Primitive::Char => Primitive::UnsignedChar,
        _ if c_type.is_unsigned() => Primitive::U64,
        _ => Primitive::I64,
    }
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn read_enumerators(
        &mut self,
        owner: Cursor<'u>,
        filter: fn(&Scope<'_>, &str) -> bool,
    ) {
        for enumerator in owner.children() {
            let name = enumerator.name();
            if enumerator.kind() != CXCursor_EnumConstantDecl
                || !filter(self.scope, &name)
                || !self.enumerators.insert(name.clone())
            {
                continue;
            }
            match enumerator.ty().primitive() {
                _ if !is_identifier(&name) => self.leave_out(&name, ODD_NAME),
                None => self.leave_out(&name, "its value has more than 64 bits"),
                Some(c_type) => {
                    let value = Value::Integer(enumerator.enumerator_value(c_type.is_unsigned()));
                    let typed_by = Some(TypedBy::Enumerator(name));
                    self.add_constant(enumerator, Evaluated { value, c_type, typed_by });
                }
            }
        }
    }

    pub(super) fn add_constant(&mut self, declaration: Cursor<'u>, evaluated: Evaluated) {
        let Evaluated { value, mut c_type, typed_by } = evaluated;
        let mut types = Vec::new();
        let mut group = None;
        match typed_by {
            Some(TypedBy::Enumerator(name)) => {
                let owner = self.index.enums.get(&name).copied();
                group = owner.and_then(|owner| self.require_tagged(owner));
                types.extend(group.clone());
            }
            Some(TypedBy::Typedef(name)) => {
                let typedef = self.index.typedefs.get(&name).copied();
                match typedef.map(|typedef| self.require_typedef(typedef)) {
                    Some(Type::Primitive(standard)) => c_type = standard,
                    Some(Type::Named(name)) => types.push(name),
                    _ => {}
                }
            }
            None => {}
        }
        let notation = notation(&value, &declaration.tokens());
        let value = match value {
            // `(size_t)-1` and its like.
            Value::Integer(bits64 @ 0xFFFF_FFFF_8000_0000..)
                if matches!(c_type, Primitive::Size | Primitive::Uintptr) =>
            {
                Value::ByPointerWidth { bits32: bits64 & 0xFFFF_FFFF, bits64 }
            }
            Value::Integer(integer) => {
                c_type = portable_type(c_type, integer);
                value
            }
            _ => value,
        };
        if let Some(name) = group.clone() {
            self.api.groups.insert(Group { name, bitmask: false });
        }
        let name = declaration.name();
        let about = self.about(declaration);
        self.api.constants.insert(Constant { name, value, c_type, notation, group, types, about });
    }
}
