//! What C and its standard headers define.

use super::Problem;
use super::arithmetic::Number;
use crate::ir::{DataModel, Primitive, Type};

pub fn is_type_keyword(word: &str) -> bool {
    matches!(word, "void" | "char" | "short" | "int" | "long" | "signed" | "unsigned")
        || matches!(word, "float" | "double" | "_Bool")
}

/// Whether `word` is one of the keywords that can stand in a declaration.
pub fn is_keyword(word: &str) -> bool {
    is_type_keyword(word)
        || matches!(word, "typedef" | "struct" | "union" | "enum" | "static" | "extern")
}

pub fn typedef(name: &str) -> Option<Primitive> {
    match name {
        "bool" => Some(Primitive::Bool),
        _ if name.ends_with("_t") => Primitive::from_standard_typedef(name),
        _ => None,
    }
}

/// The type that keywords such as `long unsigned int` spell, in whatever order.
pub fn basic_type(keywords: &[&str]) -> Result<Type, Problem> {
    use Primitive::*;
    let mut sorted = keywords.to_vec();
    sorted.sort_unstable();
    let sign = sorted.iter().position(|word| word.ends_with("signed")).map(|at| sorted.remove(at));
    let integer = |signed, unsigned| if sign == Some("unsigned") { unsigned } else { signed };
    Ok(Type::Primitive(match (&sorted[..], sign) {
        (["void"], None) => return Ok(Type::Void),
        (["_Bool"], None) => Bool,
        (["float"], None) => Float,
        (["double"], None) => Double,
        (["char"], None) => Char,
        (["char"], _) => integer(SignedChar, UnsignedChar),
        (["short"] | ["int", "short"], _) => integer(Short, UnsignedShort),
        ([] | ["int"], _) => integer(Int, UnsignedInt),
        (["long"] | ["int", "long"], _) => integer(Long, UnsignedLong),
        (["long", "long"] | ["int", "long", "long"], _) => integer(LongLong, UnsignedLongLong),
        (["double", "long"], None) => {
            return Err(Problem::Unsupported("Rust has no `long double`".to_owned()));
        }
        _ => return Err(Problem::Syntax(format!("`{}` is not a type", keywords.join(" ")))),
    }))
}

pub fn is_macro(name: &str) -> bool {
    constant(name, DataModel::Lp64).is_some()
}

/// A macro of `<limits.h>`, `<stdint.h>`, `<float.h>` or `<math.h>`, such as `SIZE_MAX`.
pub fn constant(name: &str, model: DataModel) -> Option<Number> {
    use Primitive::*;
    let float = |value: f32| Some(Number::Float(value.into(), Float));
    let double = |value: f64| Some(Number::Float(value, Double));
    let (stem, bound) = match name {
        "CHAR_BIT" => return Some(Number::Integer(8, Int)),
        "NAN" => return float(f32::NAN),
        "INFINITY" | "HUGE_VALF" => return float(f32::INFINITY),
        "FLT_MAX" => return float(f32::MAX),
        "FLT_MIN" => return float(f32::MIN_POSITIVE),
        "FLT_EPSILON" => return float(f32::EPSILON),
        "HUGE_VAL" => return double(f64::INFINITY),
        "DBL_MAX" => return double(f64::MAX),
        "DBL_MIN" => return double(f64::MIN_POSITIVE),
        "DBL_EPSILON" => return double(f64::EPSILON),
        _ => name.split_once('_')?,
    };
    let ty = match stem {
        "SCHAR" => SignedChar,
        "UCHAR" => UnsignedChar,
        "SHRT" => Short,
        "USHRT" => UnsignedShort,
        "INT" => Int,
        "UINT" => UnsignedInt,
        "LONG" => Long,
        "ULONG" => UnsignedLong,
        "LLONG" => LongLong,
        "ULLONG" => UnsignedLongLong,
        _ if stem.bytes().any(|byte| byte.is_ascii_lowercase()) => return None,
        _ => Primitive::from_standard_typedef(&format!("{}_t", stem.to_ascii_lowercase()))?,
    };
    let value = match bound {
        "MAX" => *ty.range(model).end(),
        "MIN" if !ty.is_unsigned() => *ty.range(model).start(),
        _ => return None,
    };
    Some(Number::Integer(value, if ty.size(model) < 4 { Int } else { ty }))
}
