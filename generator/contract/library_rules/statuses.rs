//! The entries of `[safe.statuses]`.

use indexmap::IndexMap;
use toml::Spanned;

use super::chains::{Argument, Step, argument, steps};
use super::lookup::{constant_value, function, integer, is_method_name, unknown};
use crate::annotate::Matcher;
use crate::annotate::contract_schema::Literal;
use crate::annotate::library_schema::StatusRule;
use crate::annotate::schema::Word;
use crate::diagnostic::Result;
use crate::ir::{Api, Command, Type};
use crate::read;

/// In a status's `failure`, every value below zero.
const NEGATIVE: &str = "negative";

pub struct Status<'a> {
    pub test: Test<'a>,
    pub ty: Option<Type>,
    /// Each value with the first constant that has it.
    pub names: IndexMap<i64, &'a str>,
    pub message: Vec<Step<'a>>,
}

/// How failure is told from success.
pub enum Test<'a> {
    Success(Vec<i64>),
    Failure { codes: Vec<i64>, negative: bool },
    FailedIf(&'a Command),
}

pub(super) fn status<'a>(
    api: &'a Api,
    name: &Word,
    rule: &'a StatusRule,
    matcher: &mut Matcher<'_>,
) -> Result<Status<'a>> {
    if !is_method_name(name.get_ref()) {
        return Err(
            matcher.error(name, format!("`{}` is not a name in snake case", name.get_ref()))
        );
    }
    let is_negative = |own: &&Spanned<Literal>| matches!(own.get_ref(), Literal::Constant(name) if name == NEGATIVE);
    let test = match (&rule.success[..], &rule.failure[..], &rule.failed_if) {
        (success @ [_, ..], [], None) => Test::Success(
            success.iter().map(|own| integer(api, own, matcher)).collect::<Result<_>>()?,
        ),
        ([], failure @ [_, ..], None) => {
            let codes = failure.iter().filter(|own| !is_negative(own));
            Test::Failure {
                codes: codes.map(|own| integer(api, own, matcher)).collect::<Result<_>>()?,
                negative: failure.iter().any(|own| is_negative(&own)),
            }
        }
        ([], [], Some(word)) => {
            let command = function(api, word, matcher)?;
            let types: Vec<_> = command.signature.types().map(|ty| argument(api, ty)).collect();
            if types != [Argument::Integer; 2] {
                let cause = format!("`{}` must take one integer, and give one", command.name);
                return Err(matcher.error(word, cause));
            }
            Test::FailedIf(command)
        }
        _ => {
            let cause = "a status needs exactly one of `success`, `failure` and `failed_if`";
            return Err(matcher.error(name, cause));
        }
    };
    let mut names = IndexMap::new();
    for name in matcher.names(&rule.names, &api.constants, "constant")? {
        if let (Some(value), Some(constant)) =
            (constant_value(api, &name), api.constants.get(&name))
        {
            names.entry(value).or_insert(constant.name.as_str());
        }
    }
    let integer_type = |word: &Word| {
        let ty = read::c::type_name(word.get_ref()).ok().filter(|ty| api.primitive(ty).is_some());
        ty.ok_or_else(|| unknown(matcher, word, "integer type", api.types.names()))
    };
    let ty = rule.ty.as_ref().map(integer_type).transpose()?;
    let message = rule.message.as_ref().map(|chain| steps(api, chain, Argument::Integer, matcher));
    Ok(Status { test, ty, names, message: message.transpose()?.unwrap_or_default() })
}
