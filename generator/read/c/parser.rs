//! The parser's place among the tokens. The grammar is in `declaration` and `expression`.

use super::lexer::{Kind, Token};
use super::{Fault, Parse, Parsed, Problem, Scope};
use crate::ir::Tag;
use crate::read::limits::MAX_BRACKET_DEPTH;

pub struct Parser<'a> {
    tokens: &'a [Token<'a>],
    /// The offset at which the text ends.
    end: usize,
    depth: usize,
    pub scope: Scope<'a>,
    pub operators: usize,
    /// Those of the macro that is being parsed.
    pub parameters: Vec<&'a str>,
    pub tags: Vec<(Tag, String)>,
}

impl<'a> Parser<'a> {
    /// Applies `rule`, which must use up the tokens.
    pub fn run<T>(
        tokens: &'a [Token<'a>],
        end: usize,
        scope: Scope<'a>,
        rule: fn(&mut Parser<'_>) -> Result<T, Fault>,
    ) -> Parse<T> {
        let parameters = Vec::new();
        let tags = Vec::new();
        let mut parser = Self { tokens, end, depth: 0, scope, operators: 0, parameters, tags };
        let value = rule(&mut parser)?;
        if parser.peek().kind != Kind::End {
            return Err(parser.expected("nothing more"));
        }
        Ok(Parsed { value, tags: parser.tags })
    }

    pub fn peek(&self) -> Token<'a> {
        self.peek_at(0)
    }

    pub fn peek_at(&self, distance: usize) -> Token<'a> {
        let end = Token { kind: Kind::End, text: "", offset: self.end };
        self.tokens.get(distance).copied().unwrap_or(end)
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.tokens = self.tokens.get(1..).unwrap_or_default();
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Fault> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn word(&mut self) -> Result<&'a str, Fault> {
        match self.peek().kind {
            Kind::Word => Ok(self.advance().text),
            _ => Err(self.expected("a name")),
        }
    }

    /// Applies `rule` one level deeper, within the limit.
    pub fn nested<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.depth == MAX_BRACKET_DEPTH {
            return Err(self.invalid(format!(
                "the C text nests deeper than the limit of {MAX_BRACKET_DEPTH}"
            )));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// The elements of a list with commas, and the `)` that ends it.
    pub fn list<T>(&mut self, element: fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let mut elements = Vec::new();
        while !self.eat(")") {
            if !elements.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            elements.push(self.nested(element)?);
        }
        Ok(elements)
    }

    pub fn expected(&self, what: &str) -> Fault {
        let token = self.peek();
        let cause = match token.kind {
            Kind::End | Kind::LineEnd => format!("expected {what}, but the C text ends"),
            _ => format!("expected {what}, found `{}`", token.text),
        };
        Problem::Syntax(cause).at(token.offset)
    }

    pub fn invalid(&self, cause: impl Into<String>) -> Fault {
        Problem::Invalid(cause.into()).at(self.peek().offset)
    }

    pub fn unsupported(&self, cause: impl Into<String>) -> Fault {
        Problem::Unsupported(cause.into()).at(self.peek().offset)
    }
}
