//! The ways from a status, an object or nothing to the text of an error.

use toml::Spanned;

use super::lookup::function;
use crate::annotate::Matcher;
use crate::annotate::library_schema::Chain;
use crate::annotate::schema::Word;
use crate::contract::object_types::identity;
use crate::diagnostic::Result;
use crate::ir::{Api, Command, Primitive, Type, TypeKind};

/// One step on the way to an error's text.
pub enum Step<'a> {
    /// It takes what the step before gave, and null or zero for any further parameter.
    Call(&'a Command),
    Field {
        name: &'a str,
        ty: &'a Type,
    },
}

/// What the first step of a chain is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Argument<'a> {
    Nothing,
    Integer,
    PointerTo(&'a str),
    Text,
    Other,
}

pub(super) fn argument<'a>(api: &'a Api, ty: &'a Type) -> Argument<'a> {
    let is_char = |ty| matches!(api.primitive(ty), Some(Primitive::Char | Primitive::UnsignedChar));
    match (api.resolve(ty), identity(api, ty)) {
        (_, Some(identity)) => Argument::PointerTo(identity),
        (Type::Primitive(primitive), _) if !primitive.is_float() => Argument::Integer,
        (Type::Pointer { to, .. }, _) if is_char(to) => Argument::Text,
        _ => Argument::Other,
    }
}

/// The steps of a chain that starts from `first` and ends in a string.
pub(super) fn steps<'a>(
    api: &'a Api,
    chain: &'a Spanned<Chain>,
    first: Argument<'a>,
    matcher: &Matcher<'_>,
) -> Result<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    let mut current = first;
    for name in chain.get_ref().steps() {
        let record = match current {
            Argument::PointerTo(identity) => api.types.get(identity).map(|own| &own.kind),
            _ => None,
        };
        if let Some(TypeKind::Record(record)) = record
            && let Some(field) = record
                .fields
                .iter()
                .find(|own| own.name.as_ref() == Some(name) && own.bits.is_none())
        {
            steps.push(Step::Field { name, ty: &field.ty });
            current = argument(api, &field.ty);
            continue;
        }
        let command = function(api, &Word::new(chain.span(), name.clone()), matcher)?;
        let taken = command.signature.parameters.first().map(|own| argument(api, &own.ty));
        if taken.unwrap_or(Argument::Nothing) != current || current == Argument::Other {
            let given = match current {
                Argument::Nothing => "no argument".to_owned(),
                Argument::Integer => "an integer".to_owned(),
                Argument::PointerTo(identity) => format!("a pointer to `{identity}`"),
                Argument::Text | Argument::Other => "neither an integer nor an object".to_owned(),
            };
            return Err(matcher.error(chain, format!("`{name}` cannot be called with {given}")));
        }
        steps.push(Step::Call(command));
        current = argument(api, &command.signature.returns);
    }
    match current {
        Argument::Text => Ok(steps),
        _ => Err(matcher.error(chain, "a `message` must end in a string")),
    }
}
