//! Splits C text into tokens.

use super::{Fault, Problem};
use crate::read::limits::{MAX_NAME_LENGTH, MAX_TOKENS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier or a keyword.
    Word,
    Number,
    Character,
    String,
    Punctuation,
    /// The `#` that starts a directive.
    Directive,
    /// The end of a directive.
    LineEnd,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub offset: usize,
}

const LONG_PUNCTUATION: [&str; 13] =
    ["...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "->", "##"];

pub fn tokens(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    let mut tokens = Vec::new();
    let mut offset = 0;
    while offset < text.len() {
        let rest = &text[offset..];
        let (kind, length) = next(rest).map_err(|problem| problem.at(offset))?;
        if let Some(kind) = kind {
            if tokens.len() == MAX_TOKENS {
                let cause = format!("the C text has more than the limit of {MAX_TOKENS} tokens");
                return Err(Problem::Invalid(cause).at(offset));
            }
            tokens.push(Token { kind, text: &rest[..length], offset });
        }
        offset += length;
    }
    Ok(tokens)
}

/// The kind and length of what `rest` starts with. White space and comments have no kind.
fn next(rest: &str) -> Result<(Option<Kind>, usize), Problem> {
    let run = |belongs: fn(u8) -> bool| rest.bytes().take_while(|&byte| belongs(byte)).count();
    Ok(match rest.as_bytes() {
        [byte, ..] if byte.is_ascii_whitespace() => (None, run(|byte| byte.is_ascii_whitespace())),
        // A backslash continues a line, whose break an XML formatter may have made a space.
        [b'\\', byte, ..] if byte.is_ascii_whitespace() => (None, 1),
        [b'\\', ..] => return Err(Problem::Syntax("a `\\` does not end its line".to_owned())),
        [b'/', b'/', ..] => (None, run(|byte| !matches!(byte, b'\n' | b'\r'))),
        [b'/', b'*', ..] => match rest[2..].find("*/") {
            Some(length) => (None, length + 4),
            None => return Err(Problem::Syntax("a comment is not closed".to_owned())),
        },
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), number(rest)),
        [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => {
            let length = run(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if length > MAX_NAME_LENGTH {
                let cause = format!("a name is longer than the limit of {MAX_NAME_LENGTH}");
                return Err(Problem::Invalid(cause));
            }
            (Some(Kind::Word), length)
        }
        [b'"', ..] => (Some(Kind::String), quoted(rest)?),
        [b'\'', ..] => (Some(Kind::Character), quoted(rest)?),
        [byte, ..] if byte.is_ascii_punctuation() => {
            let long = LONG_PUNCTUATION.iter().find(|long| rest.starts_with(**long));
            (Some(Kind::Punctuation), long.map_or(1, |long| long.len()))
        }
        _ => {
            let stray = rest.chars().next().unwrap_or_default();
            return Err(Problem::Syntax(format!("the character {stray:?} has no meaning in C")));
        }
    })
}

/// The length of a preprocessing number, which takes in any suffix and a signed exponent.
fn number(rest: &str) -> usize {
    let continues = |pair: &&[u8]| match **pair {
        [before, b'+' | b'-'] => matches!(before, b'e' | b'E' | b'p' | b'P'),
        [_, byte] => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
        _ => false,
    };
    1 + rest.as_bytes().windows(2).take_while(continues).count()
}

fn quoted(rest: &str) -> Result<usize, Problem> {
    let bytes = rest.as_bytes();
    let mut at = 1;
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'\n') {
        if byte == bytes[0] {
            return Ok(at + 1);
        }
        at += if byte == b'\\' { 2 } else { 1 };
    }
    Err(Problem::Syntax("a quote is not closed".to_owned()))
}
