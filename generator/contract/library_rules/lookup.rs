//! Finds the functions and constants that an annotation names.

use toml::Spanned;

use crate::annotate::Matcher;
use crate::annotate::contract_schema::Literal;
use crate::annotate::schema::Word;
use crate::diagnostic::{Error, Result};
use crate::ir::{Api, Command, DataModel, Type};

/// As a `freed_by`, the C library's own function.
pub const C_FREE: &str = "free";

pub(super) fn function<'a>(
    api: &'a Api,
    word: &Word,
    matcher: &Matcher<'_>,
) -> Result<&'a Command> {
    let command = api.commands.get(word.get_ref()).filter(|own| !own.signature.variadic);
    command.ok_or_else(|| unknown(matcher, word, "function", api.commands.names()))
}

pub(super) fn unknown<'k>(
    matcher: &Matcher<'_>,
    word: &Word,
    what: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Error {
    Error::unknown(&matcher.file.origin(word), what, word.get_ref(), known)
}

pub(super) fn is_address(api: &Api, ty: &Type) -> bool {
    matches!(api.resolve(ty), Type::Pointer { to, .. } if **to == Type::Void)
}

/// The value of an integer constant. One of 64 bits without a sign wraps, as a status does.
pub fn constant_value(api: &Api, name: &str) -> Option<i64> {
    let model = api.import.as_ref().map_or(DataModel::Lp64, |import| import.model);
    api.constants.get(name)?.value.integer(model).map(|value| value as i64)
}

pub(super) fn integer(api: &Api, literal: &Spanned<Literal>, matcher: &Matcher<'_>) -> Result<i64> {
    match literal.get_ref() {
        Literal::Number(number) => Ok(*number),
        Literal::Constant(name) => constant_value(api, name).ok_or_else(|| {
            let word = Word::new(literal.span(), name.clone());
            unknown(matcher, &word, "integer constant", api.constants.names())
        }),
    }
}

pub fn is_method_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}
