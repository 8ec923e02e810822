//! The C that a registry holds: declarations, macros and constant expressions.

mod arithmetic;
mod declaration;
mod directives;
mod evaluate;
mod expression;
mod lexer;
mod literal;
mod parser;
mod preprocess;
mod standard;

use std::collections::HashSet;

pub(super) use declaration::{Declared, Typedef, signature};
pub(super) use evaluate::{Evaluated, evaluate};
pub(super) use expression::{Body, Define};
use parser::Parser;

use super::limits::MAX_EXPANDED_DEPTH;
use crate::diagnostic::{Error, Result};
use crate::ir::{Api, BinaryOp, DataModel, Expr, Field, Parameter, Primitive, Tag, Type, TypeKind};

/// Parses a type such as `unsigned int` or `struct foo *`. Any unknown name is a [`Type::Named`].
pub fn type_name(text: &str) -> Result<Type> {
    let scope = Scope { api: &Api::default(), names: None };
    parse(text, scope, |parser| parser.type_name())
        .map(|parsed| parsed.value)
        .map_err(|fault| Error::new(format!("`{text}` is not a C type: {}", fault.problem)))
}

/// The type that C's usual arithmetic conversions give two operands.
pub fn common_type(model: DataModel, left: Primitive, right: Primitive) -> Primitive {
    arithmetic::Arithmetic(model).common_type(left, right)
}

/// The value of an expression that uses no parameter of its macro.
pub fn constant_value(expr: &Expr, api: &Api) -> Option<crate::ir::Value> {
    let mut is_constant = true;
    expr.walk(&mut |expr| is_constant &= !matches!(expr, Expr::Parameter(_)));
    is_constant.then(|| evaluate(expr, api).ok()).flatten().map(|evaluated| evaluated.value)
}

/// Why C text has no meaning in the IR, and the offset in the text at which that shows.
#[derive(Debug)]
pub(super) struct Fault {
    pub problem: Problem,
    pub offset: usize,
}

#[derive(Debug)]
pub(super) enum Problem {
    Syntax(String),
    /// It parses, but is wrong or past a limit.
    Invalid(String),
    UnknownType(String),
    UnknownValue(String),
    /// It is good C that the IR cannot hold.
    Unsupported(String),
}

impl Problem {
    fn at(self, offset: usize) -> Fault {
        Fault { problem: self, offset }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Syntax(cause) | Self::Invalid(cause) | Self::Unsupported(cause) => {
                f.write_str(cause)
            }
            Self::UnknownType(name) => write!(f, "there is no type `{name}`"),
            Self::UnknownValue(name) => write!(f, "there is no constant `{name}`"),
        }
    }
}

/// The names that a file declares, known before their definitions are read.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub types: HashSet<&'a str>,
    pub values: HashSet<&'a str>,
}

/// What C text may refer to.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    /// All that is defined so far.
    pub api: &'a Api,
    /// With `None`, no name is unknown.
    pub names: Option<&'a Names<'a>>,
}

impl Scope<'_> {
    pub fn has_type(self, name: &str) -> bool {
        self.names.is_some_and(|names| names.types.contains(name)) || self.api.types.contains(name)
    }

    fn has_value(self, name: &str) -> bool {
        self.names.is_some_and(|names| names.values.contains(name))
            || self.api.constants.contains(name)
            || self.api.macros.contains(name)
    }
}

/// [`Api::resolve`] for an API that may still have a cycle of typedefs.
pub(super) fn resolve<'a>(api: &'a Api, ty: &'a Type) -> &'a Type {
    let target = |ty: &&'a Type| match api.definition(ty) {
        Some(TypeKind::Alias(target)) => Some(target),
        _ => None,
    };
    std::iter::successors(Some(ty), target).take(MAX_EXPANDED_DEPTH + 1).last().unwrap_or(ty)
}

/// What a piece of C text means.
#[derive(PartialEq)]
pub(super) struct Parsed<T> {
    pub value: T,
    /// The `x` of each `struct x` and `union x`, which `value` holds as a [`Type::Named`].
    pub tags: Vec<(Tag, String)>,
}

pub(super) type Parse<T> = Result<Parsed<T>, Fault>;

pub(super) fn typedef(text: &str, scope: Scope<'_>) -> Parse<Typedef> {
    parse(text, scope, |parser| parser.typedef())
}

/// A function's result and name, without its parameters.
pub(super) fn prototype(text: &str, scope: Scope<'_>) -> Parse<Declared> {
    parse(text, scope, |parser| parser.declaration())
}

/// A parameter, or `None` for `...`.
pub(super) fn parameter(text: &str, scope: Scope<'_>) -> Parse<Option<Parameter>> {
    parse(text, scope, |parser| parser.parameter())
}

pub(super) fn members(text: &str, scope: Scope<'_>) -> Parse<Vec<Field>> {
    parse(text, scope, |parser| parser.members())
}

/// The value of a constant: an expression or a string.
pub(super) fn body(text: &str, scope: Scope<'_>) -> Parse<Body> {
    parse(text, scope, |parser| parser.body())
}

/// What follows an `#if`. `defined X` is an [`Expr::Call`] of [`DEFINED`].
pub(super) fn condition(text: &str) -> Result<Expr, Fault> {
    preprocess::test(&tokens(text)?, text.len())
}

pub(super) const DEFINED: &str = "defined";

/// Whether the text has a directive such as `#define`.
pub(super) fn has_directive(text: &str, name: &str) -> bool {
    text.split('#').skip(1).any(|rest| rest.trim_start().starts_with(name))
}

/// A `#define`, which conditionals may make differ with the width of a pointer.
pub(super) fn define(text: &str, scope: Scope<'_>) -> Parse<Define> {
    let tokens = tokens(text)?;
    let read = |tokens: &[_]| Parser::run(tokens, text.len(), scope, |parser| parser.define());
    let [mut narrow, wide] = preprocess::by_pointer_width(&tokens, read)?;
    if narrow == wide {
        return Ok(wide);
    }
    let same_head = (&narrow.value.name, &narrow.value.parameters)
        == (&wide.value.name, &wide.value.parameters);
    let (true, Body::Expr(then), Body::Expr(otherwise)) =
        (same_head, narrow.value.body, wide.value.body)
    else {
        return Err(preprocess::differs());
    };
    let limit = |name: &str| Box::new(Expr::Constant(name.to_owned()));
    narrow.value.body = Body::Expr(Expr::Conditional {
        test: Box::new(Expr::Binary(limit("INTPTR_MAX"), BinaryOp::Equal, limit("INT32_MAX"))),
        then: Box::new(then),
        otherwise: Box::new(otherwise),
    });
    Ok(narrow)
}

fn tokens(text: &str) -> Result<Vec<lexer::Token<'_>>, Fault> {
    let tokens = lexer::tokens(text)?;
    Ok(if text.contains('#') { directives::mark(text, &tokens) } else { tokens })
}

/// Parses all of `text` by `rule`. It must mean the same whichever way its conditionals go.
fn parse<T: PartialEq>(
    text: &str,
    scope: Scope<'_>,
    rule: fn(&mut Parser<'_>) -> Result<T, Fault>,
) -> Parse<T> {
    let tokens = tokens(text)?;
    let read = |tokens: &[_]| Parser::run(tokens, text.len(), scope, rule);
    if tokens.iter().all(|token| token.kind != lexer::Kind::Directive) {
        return read(&tokens);
    }
    let [narrow, wide] = preprocess::by_pointer_width(&tokens, read)?;
    if narrow == wide { Ok(wide) } else { Err(preprocess::differs()) }
}
