//! The values and types of C's literals.

use super::Problem;
use crate::ir::{DataModel, Expr, Float, Primitive};

pub fn number(text: &str) -> Result<Expr, Problem> {
    let lower = text.to_ascii_lowercase();
    let literal = match (lower.strip_prefix("0x"), lower.strip_prefix("0b")) {
        (Some(hex), _) if hex.contains(['.', 'p']) => {
            float(hex, hex_float, |text| Some(hex_float(text)? as f32))
        }
        (Some(hex), _) => integer(hex, 16),
        (_, Some(binary)) => integer(binary, 2),
        _ if lower.contains(['.', 'e']) => {
            float(&lower, |text| text.parse().ok(), |text| text.parse().ok())
        }
        _ if lower.starts_with('0') => integer(&lower, 8),
        _ => integer(&lower, 10),
    };
    literal.map_err(|flaw| match flaw {
        Flaw::Malformed => Problem::Syntax(format!("`{text}` is not a number")),
        Flaw::TooLarge => Problem::Invalid(format!("overflow: `{text}` does not fit 64 bits")),
        Flaw::LongDouble => Problem::Unsupported("Rust has no `long double`".to_owned()),
    })
}

enum Flaw {
    Malformed,
    TooLarge,
    LongDouble,
}

fn integer(text: &str, radix: u32) -> Result<Expr, Flaw> {
    use Primitive::*;
    let digits = text.trim_end_matches(['u', 'l']);
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(Flaw::Malformed);
    }
    let value = u64::from_str_radix(digits, radix).map_err(|_| Flaw::TooLarge)?;
    // What needs more than 32 bits is a `long long`, which unlike `long` holds it on every target.
    let candidates: &[Primitive] = match &text[digits.len()..] {
        "" if radix == 10 => &[Int, LongLong],
        "" => &[Int, UnsignedInt, LongLong],
        "u" => &[UnsignedInt],
        "l" => &[Long, LongLong],
        "ul" | "lu" => &[UnsignedLong],
        "ll" => &[LongLong],
        "ull" | "llu" => &[],
        _ => return Err(Flaw::Malformed),
    };
    let fits = |ty: &&Primitive| ty.range(DataModel::Ilp32).contains(&value.into());
    Ok(Expr::Integer(value, candidates.iter().find(fits).copied().unwrap_or(UnsignedLongLong)))
}

/// A `float` has its own parser, because rounding by way of a `double` can differ.
fn float(
    text: &str,
    double: fn(&str) -> Option<f64>,
    single: fn(&str) -> Option<f32>,
) -> Result<Expr, Flaw> {
    if text.strip_suffix('l').and_then(double).is_some() {
        return Err(Flaw::LongDouble);
    }
    let (value, ty) = match text.strip_suffix('f') {
        Some(digits) => (single(digits).map(f64::from), Primitive::Float),
        None => (double(text), Primitive::Double),
    };
    Ok(Expr::Float(Float(value.ok_or(Flaw::Malformed)?), ty))
}

/// Such as `1.8p3`, after the `0x`.
fn hex_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent =
        i32::from(exponent.parse::<i16>().ok()?) - 4 * i32::try_from(fraction.len()).ok()?;
    // In two steps, since a power of two alone can be out of range when the product is not.
    let scale = |exponent: i32| 2f64.powi(exponent.clamp(-1000, 1000));
    Some(digits as f64 * scale(exponent / 2) * scale(exponent - exponent / 2))
}

/// A character constant, which is an `int`.
pub fn character(text: &str) -> Result<Expr, Problem> {
    match string(text)?[..] {
        [byte] if byte.is_ascii() => Ok(Expr::Integer(byte.into(), Primitive::Int)),
        _ => Err(Problem::Unsupported(format!("the value of {text} differs between compilers"))),
    }
}

/// The bytes between a literal's quotes.
pub fn string(text: &str) -> Result<Vec<u8>, Problem> {
    let mut rest = &text[1..text.len() - 1];
    let mut bytes = Vec::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let (byte, length) = escape(escaped).ok_or_else(|| {
            Problem::Unsupported(format!("{text} has an escape that is not one byte"))
        })?;
        bytes.extend(plain.bytes().chain([byte]));
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}

/// The byte that the text after a backslash stands for, and how much of the text that takes.
fn escape(text: &str) -> Option<(u8, usize)> {
    let numeric = |start: usize, radix: u32, most: usize| {
        let count = text[start..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        Some((u8::from_str_radix(&text[start..start + count], radix).ok()?, start + count))
    };
    let byte = match text.bytes().next()? {
        b'x' => return numeric(1, 16, usize::MAX),
        b'0'..=b'7' => return numeric(0, 8, 3),
        b'a' => 0x07,
        b'b' => 0x08,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 0x0b,
        b'f' => 0x0c,
        b'r' => b'\r',
        byte @ (b'\\' | b'\'' | b'"' | b'?') => byte,
        _ => return None,
    };
    Some((byte, 1))
}
