//! Conditionals within a registry's C text.
//!
//! No target is assumed: the text is read for both widths of a pointer, with each macro that it
//! tests both defined and not.

use super::evaluate::holds;
use super::lexer::{Kind, Token};
use super::parser::Parser;
use super::{DEFINED, Fault, Problem, Scope};
use crate::ir::{Api, DataModel, Expr};

/// Each macro that is tested doubles the work.
const MAX_TESTED_MACROS: usize = 4;

enum Line<'a> {
    /// Code, or a directive that is no conditional.
    Text(&'a [Token<'a>]),
    If(Expr),
    Elif(Expr),
    Else,
    Endif,
}

pub fn differs() -> Fault {
    Problem::Unsupported("its definition differs between platforms".to_owned()).at(0)
}

/// What `read` makes of the text with 32-bit and with 64-bit pointers. Nothing else may matter.
pub fn by_pointer_width<'a, T: PartialEq>(
    tokens: &'a [Token<'a>],
    read: impl Fn(&[Token<'a>]) -> Result<T, Fault>,
) -> Result<[T; 2], Fault> {
    let lines = lines(tokens)?;
    let tested = tested_macros(&lines);
    if tested.len() > MAX_TESTED_MACROS {
        return Err(differs());
    }
    let on = |model| {
        let read_with = |choice: usize| {
            let chosen = tested.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1);
            let defined: Vec<_> = chosen.map(|(_, name)| *name).collect();
            match &select(&lines, model, &defined)?[..] {
                [] => Err(differs()),
                selected => read(selected),
            }
        };
        let first = read_with(0)?;
        for choice in 1..1 << tested.len() {
            if read_with(choice)? != first {
                return Err(differs());
            }
        }
        Ok(first)
    };
    Ok([on(DataModel::Ilp32)?, on(DataModel::Lp64)?])
}

/// Parses the test of an `#if`, in which any name may stand.
pub fn test(tokens: &[Token<'_>], end: usize) -> Result<Expr, Fault> {
    let scope = Scope { api: &Api::default(), names: None };
    Parser::run(tokens, end, scope, |parser| parser.expression()).map(|parsed| parsed.value)
}

/// The lines, each with its offset.
fn lines<'a>(mut rest: &'a [Token<'a>]) -> Result<Vec<(Line<'a>, usize)>, Fault> {
    let mut lines = Vec::new();
    while let Some(first) = rest.first() {
        let find = |kind| rest.iter().position(|token| token.kind == kind);
        let length = match first.kind {
            Kind::Directive => find(Kind::LineEnd).map(|end| end + 1),
            _ => find(Kind::Directive),
        };
        let tokens;
        (tokens, rest) = rest.split_at(length.unwrap_or(rest.len()));
        lines.push((line(tokens)?, first.offset));
    }
    Ok(lines)
}

fn line<'a>(tokens: &'a [Token<'a>]) -> Result<Line<'a>, Fault> {
    let [Token { kind: Kind::Directive, .. }, directive, operands @ .., end] = tokens else {
        return Ok(Line::Text(tokens));
    };
    let is_defined = |negation: &[Token<'a>]| {
        let defined = Token { text: DEFINED, ..*directive };
        test(&[negation, &[defined], operands].concat(), end.offset)
    };
    Ok(match directive.text {
        "if" => Line::If(test(operands, end.offset)?),
        "ifdef" => Line::If(is_defined(&[])?),
        "ifndef" => {
            Line::If(is_defined(&[Token { kind: Kind::Punctuation, text: "!", ..*directive }])?)
        }
        "elif" => Line::Elif(test(operands, end.offset)?),
        "else" => Line::Else,
        "endif" => Line::Endif,
        "define" => Line::Text(tokens),
        "include" => Line::Text(&[]),
        other => {
            return Err(Problem::Unsupported(format!("it uses `#{other}`")).at(directive.offset));
        }
    })
}

fn tested_macros<'a>(lines: &'a [(Line<'_>, usize)]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (line, _) in lines {
        let (Line::If(test) | Line::Elif(test)) = line else { continue };
        test.walk(&mut |expr| {
            if let Expr::Call(_, operands) = expr
                && let [Expr::Constant(name)] = &operands[..]
            {
                names.push(name.as_str());
            }
        });
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The state of an `#if` that is not yet closed.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Seeking,
    Taken,
    Passed,
}

/// The tokens that the conditionals let through.
fn select<'a>(
    lines: &[(Line<'a>, usize)],
    model: DataModel,
    defined: &[&str],
) -> Result<Vec<Token<'a>>, Fault> {
    let unbalanced =
        |offset| Problem::Syntax("`#if` and `#endif` do not match".to_owned()).at(offset);
    let mut selected = Vec::new();
    let mut open = Vec::new();
    for &(ref line, offset) in lines {
        let decide = |test| match holds(test, model, defined) {
            Ok(true) => Ok(Branch::Taken),
            Ok(false) => Ok(Branch::Seeking),
            Err(problem) => Err(problem.at(offset)),
        };
        match (line, open.last_mut()) {
            (Line::Text(tokens), None | Some(Branch::Taken)) => selected.extend(*tokens),
            (Line::Text(_), _) => {}
            (Line::If(test), None | Some(Branch::Taken)) => open.push(decide(test)?),
            (Line::If(_), _) => open.push(Branch::Passed),
            (_, None) => return Err(unbalanced(offset)),
            (Line::Endif, _) => open.truncate(open.len() - 1),
            (Line::Elif(test), Some(branch @ Branch::Seeking)) => *branch = decide(test)?,
            (Line::Else, Some(branch @ Branch::Seeking)) => *branch = Branch::Taken,
            (Line::Elif(_) | Line::Else, Some(branch)) => *branch = Branch::Passed,
        }
    }
    match lines.last() {
        Some(&(_, offset)) if !open.is_empty() => Err(unbalanced(offset)),
        _ => Ok(selected),
    }
}
