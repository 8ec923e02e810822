//! The grammar of constant expressions and of `#define`.

use super::lexer::{Kind, Token};
use super::parser::Parser;
use super::{DEFINED, Fault, Problem, literal, standard};
use crate::ir::{BinaryOp, Expr, UnaryOp};
use crate::read::limits::{MAX_OPERATORS, MAX_STRING_LENGTH};

#[derive(PartialEq)]
pub struct Define {
    pub name: String,
    /// `None` if the name has no brackets after it.
    pub parameters: Option<Vec<String>>,
    pub body: Body,
}

#[derive(PartialEq)]
pub enum Body {
    Expr(Expr),
    String(Vec<u8>),
}

/// The binary operators, from those that bind least to those that bind most.
const PRECEDENCE: [&[BinaryOp]; 10] = {
    use BinaryOp::*;
    [
        &[Or],
        &[And],
        &[BitOr],
        &[BitXor],
        &[BitAnd],
        &[Equal, NotEqual],
        &[Less, Greater, LessOrEqual, GreaterOrEqual],
        &[ShiftLeft, ShiftRight],
        &[Add, Subtract],
        &[Multiply, Divide, Remainder],
    ]
};

const UNARY: [UnaryOp; 4] = [UnaryOp::Plus, UnaryOp::Negate, UnaryOp::Complement, UnaryOp::Not];

impl Parser<'_> {
    pub fn define(&mut self) -> Result<Define, Fault> {
        if !(self.eat("#") && self.eat("define")) {
            return Err(self.unsupported("it is more than one `#define`"));
        }
        let name_end = self.peek().offset + self.peek().text.len();
        let name = self.word()?.to_owned();
        // Any tokens make a macro, so one that is no expression is not a fault of the registry.
        let no_expression = |fault: Fault| match fault.problem {
            Problem::Syntax(cause) => {
                Problem::Unsupported(format!("it is no expression ({cause})")).at(fault.offset)
            }
            _ => fault,
        };
        let mut parameters = None;
        if (self.peek().offset == name_end || self.is_at_parameters()) && self.eat("(") {
            self.parameters = self.list(Self::word).map_err(no_expression)?;
            parameters = Some(self.parameters.iter().map(|&name| name.to_owned()).collect());
        }
        let body = self.body().map_err(no_expression)?;
        if self.peek().kind != Kind::LineEnd {
            return Err(no_expression(self.expected("an operator")));
        }
        self.advance();
        if self.peek().kind != Kind::End {
            return Err(self.unsupported("it is more than one `#define`"));
        }
        Ok(Define { name, parameters, body })
    }

    pub fn body(&mut self) -> Result<Body, Fault> {
        if self.peek().kind != Kind::String {
            return self.expression().map(Body::Expr);
        }
        let mut bytes = Vec::new();
        while self.peek().kind == Kind::String {
            let token = self.advance();
            bytes.extend(literal::string(token.text).map_err(|problem| problem.at(token.offset))?);
        }
        if bytes.len() > MAX_STRING_LENGTH {
            return Err(
                self.invalid(format!("a string is longer than the limit of {MAX_STRING_LENGTH}"))
            );
        }
        Ok(Body::String(bytes))
    }

    pub fn expression(&mut self) -> Result<Expr, Fault> {
        let test = self.binary(0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        self.count_operator()?;
        let then = Box::new(self.nested(Self::expression)?);
        self.expect(":")?;
        let otherwise = Box::new(self.nested(Self::expression)?);
        Ok(Expr::Conditional { test: Box::new(test), then, otherwise })
    }

    /// An operand, and all that operators of at least precedence `least` join to it.
    fn binary(&mut self, least: usize) -> Result<Expr, Fault> {
        let mut left = self.unary()?;
        while let Some((op, level)) = self.binary_operator().filter(|&(_, level)| level >= least) {
            self.count_operator()?;
            self.advance();
            left = Expr::Binary(Box::new(left), op, Box::new(self.binary(level + 1)?));
        }
        Ok(left)
    }

    fn binary_operator(&self) -> Option<(BinaryOp, usize)> {
        let token = Some(self.peek()).filter(|token| token.kind == Kind::Punctuation)?;
        PRECEDENCE.iter().enumerate().find_map(|(level, operators)| {
            Some((*operators.iter().find(|op| op.symbol() == token.text)?, level))
        })
    }

    fn unary(&mut self) -> Result<Expr, Fault> {
        if let Some(op) = UNARY.into_iter().find(|op| self.eat(op.symbol())) {
            self.count_operator()?;
            return Ok(Expr::Unary(op, Box::new(self.nested(Self::unary)?)));
        }
        if !self.eat("(") {
            return self.primary();
        }
        if !self.is_cast() {
            let inner = self.nested(Self::expression)?;
            return self.expect(")").map(|()| inner);
        }
        self.count_operator()?;
        let ty = self.nested(Self::type_name)?;
        self.expect(")")?;
        Ok(Expr::Cast(ty, Box::new(self.nested(Self::unary)?)))
    }

    /// Whether the `(` just passed opens a cast. `(x) 1` can be nothing else, whatever `x` is.
    fn is_cast(&self) -> bool {
        let first = self.peek();
        let operand_follows = self.peek_at(1).text == ")"
            && matches!(self.peek_at(2).kind, Kind::Word | Kind::Number);
        first.kind == Kind::Word
            && !self.parameters.contains(&first.text)
            && (self.starts_type(first.text) || operand_follows)
    }

    fn primary(&mut self) -> Result<Expr, Fault> {
        let token = self.peek();
        let literal = match token.kind {
            Kind::Word => return self.name(),
            Kind::Number => literal::number(token.text),
            Kind::Character => literal::character(token.text),
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        literal.map_err(|problem| problem.at(token.offset))
    }

    fn name(&mut self) -> Result<Expr, Fault> {
        let name = self.peek().text;
        if let Some(index) = self.parameters.iter().position(|&parameter| parameter == name) {
            self.advance();
            return Ok(Expr::Parameter(index));
        }
        self.check_value(name)?;
        self.advance();
        if name == DEFINED && self.peek().kind == Kind::Word {
            return Ok(Expr::Call(name.to_owned(), vec![Expr::Constant(self.word()?.to_owned())]));
        }
        if !self.eat("(") {
            return Ok(Expr::Constant(name.to_owned()));
        }
        self.count_operator()?;
        Ok(Expr::Call(name.to_owned(), self.list(Self::expression)?))
    }

    /// Whether the brackets that follow can only be a macro's parameters. C allows no space before
    /// those, but an XML formatter may have put one after `</name>`.
    fn is_at_parameters(&self) -> bool {
        let ahead = |from| {
            let tokens = (from..).map(|distance| self.peek_at(distance));
            tokens.take_while(|token| !matches!(token.kind, Kind::End | Kind::LineEnd))
        };
        let inside: Vec<_> = ahead(1).take_while(|token| token.text != ")").collect();
        let is_free_name = |token: &Token<'_>| {
            token.kind == Kind::Word
                && !self.starts_type(token.text)
                && self.check_value(token.text).is_err()
        };
        self.peek().text == "("
            && inside.iter().all(|token| token.text == "," || is_free_name(token))
            && match inside[..] {
                // Otherwise it is a misspelled cast or constant.
                [only] => ahead(2).any(|token| token.text == only.text),
                _ => true,
            }
    }

    fn check_value(&self, name: &str) -> Result<(), Fault> {
        if self.scope.names.is_none() || self.scope.has_value(name) || standard::is_macro(name) {
            Ok(())
        } else if name.starts_with("__")
            || matches!(name, "sizeof" | "_Alignof" | "offsetof" | "NULL")
        {
            Err(self.unsupported(format!("only a C compiler knows `{name}`")))
        } else if self.starts_type(name) {
            Err(self.expected("a value"))
        } else {
            Err(Problem::UnknownValue(name.to_owned()).at(self.peek().offset))
        }
    }

    /// Bounds the depth of the tree, which a long chain of operators adds to without brackets.
    fn count_operator(&mut self) -> Result<(), Fault> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            return Err(self.invalid(format!(
                "the C text has more than the limit of {MAX_OPERATORS} operators"
            )));
        }
        Ok(())
    }
}
