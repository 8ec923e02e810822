//! Finds where each preprocessor directive ends.
//!
//! In C that is the end of its line, but an XML formatter adds and removes line breaks. So the end
//! is found from the grammar wherever that can be done.

use super::lexer::{Kind, Token};

/// The words after a `#` that start a new directive even within a macro's body.
const DIRECTIVES: [&str; 9] =
    ["define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif"];

/// The tokens, with each `#` that starts a directive marked, and a `LineEnd` after each directive.
pub fn mark<'a>(text: &str, mut rest: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut marked = Vec::with_capacity(rest.len() + 1);
    while let [first, after @ ..] = rest {
        if first.text != "#" {
            marked.push(*first);
            rest = after;
            continue;
        }
        let directive;
        (directive, rest) = after.split_at(length(text, after));
        marked.push(Token { kind: Kind::Directive, ..*first });
        marked.extend(directive);
        let offset = end_of(directive.last().unwrap_or(first));
        marked.push(Token { kind: Kind::LineEnd, text: "", offset });
    }
    marked
}

/// How many of the tokens after a `#` belong to its directive.
fn length(text: &str, tokens: &[Token<'_>]) -> usize {
    let Some(keyword) = tokens.first() else { return 0 };
    let starts_directive = |at: &usize| {
        tokens[*at].text == "#" && tokens.get(at + 1).is_some_and(|t| DIRECTIVES.contains(&t.text))
    };
    let longest = (0..tokens.len()).find(starts_directive).unwrap_or(tokens.len());
    let until = |ends_between: &dyn Fn(&Token<'_>, &Token<'_>) -> bool| {
        (1..longest).find(|&at| ends_between(&tokens[at - 1], &tokens[at])).unwrap_or(longest)
    };
    match keyword.text {
        "define" => longest,
        "else" | "endif" => 1,
        "ifdef" | "ifndef" => longest.min(2),
        "if" | "elif" => until(&|last, next| ends_operand(last) && !continues_test(next)),
        _ => until(&|last, next| text[end_of(last)..next.offset].contains(['\n', '\r'])),
    }
}

fn ends_operand(token: &Token<'_>) -> bool {
    match token.kind {
        Kind::Punctuation => token.text == ")",
        _ => !matches!(token.text, "if" | "elif" | "defined"),
    }
}

fn continues_test(token: &Token<'_>) -> bool {
    token.kind == Kind::Punctuation && !matches!(token.text, ";" | "{" | "}" | "[")
}

fn end_of(token: &Token<'_>) -> usize {
    token.offset + token.text.len()
}
