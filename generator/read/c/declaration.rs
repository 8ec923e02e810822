//! The grammar of declarations.

use super::lexer::Kind;
use super::parser::Parser;
use super::{Fault, Problem, evaluate, resolve, standard};
use crate::ir::*;
use crate::read::limits::{MAX_NESTING, MAX_PARAMETERS};

/// A type, and the name that is declared to have it, if any.
#[derive(PartialEq)]
pub struct Declared {
    pub name: Option<String>,
    pub ty: Type,
    is_const: bool,
}

#[derive(PartialEq)]
pub struct Typedef {
    pub name: String,
    pub ty: Type,
    /// The `x` of `typedef struct x { … } name`.
    pub tag: Option<String>,
    /// The N of `__attribute__((aligned(N)))`.
    pub aligned: Option<u64>,
}

/// One step from a declaration's base type towards the type of its name.
enum Derivation {
    Pointer { is_const: bool },
    Array(Length),
    Function(Vec<Option<Parameter>>),
}

/// Words that change nothing in the IR.
const IGNORED: [&str; 5] = ["volatile", "restrict", "__restrict", "__restrict__", "__extension__"];

/// How Khronos' macros for calling conventions and linkage end, as in `CL_CALLBACK`.
const CONVENTIONS: [&str; 5] = ["CALLBACK", "API_CALL", "API_ENTRY", "APIENTRY", "__stdcall"];

/// Types that Rust lacks, or whose layout is the compiler's choice.
const UNSUPPORTED: [&str; 5] = ["enum", "_Complex", "_Atomic", "_Alignas", "__int128"];

impl Parser<'_> {
    pub fn starts_type(&self, word: &str) -> bool {
        matches!(word, "const" | "struct" | "union")
            || IGNORED.contains(&word)
            || UNSUPPORTED.contains(&word)
            || standard::is_type_keyword(word)
            || standard::typedef(word).is_some()
            || self.scope.has_type(word)
    }

    pub fn type_name(&mut self) -> Result<Type, Fault> {
        let start = self.peek().offset;
        match self.declaration()? {
            Declared { name: None, ty, .. } => Ok(ty),
            Declared { name: Some(name), .. } => {
                Err(Problem::Syntax(format!("`{name}` is no part of a type")).at(start))
            }
        }
    }

    pub fn declaration(&mut self) -> Result<Declared, Fault> {
        let base = self.specifiers()?;
        self.declarator(base)
    }

    pub fn typedef(&mut self) -> Result<Typedef, Fault> {
        self.qualifiers();
        // `struct x;` and `struct x { … };` give a registry's type its meaning just as well.
        let is_tag_only = self.tag_ahead().is_some();
        if !is_tag_only {
            self.expect("typedef")?;
        }
        let tag = self.tag_ahead();
        let Declared { name, ty, .. } = self.declaration()?;
        let name =
            name.or(tag.clone().filter(|_| is_tag_only)).ok_or_else(|| self.expected("a name"))?;
        let aligned = self.alignment()?;
        if self.peek().text == "," || (self.eat(";") && self.peek().kind != Kind::End) {
            return Err(self.unsupported("it declares more than one name"));
        }
        let tag = tag.filter(|_| matches!(ty, Type::Record(_)));
        Ok(Typedef { name, ty, tag, aligned })
    }

    fn tag_ahead(&self) -> Option<String> {
        let keyword = self.peek().text;
        let tag = self.peek_at(1);
        (matches!(keyword, "struct" | "union") && tag.kind == Kind::Word)
            .then(|| tag.text.to_owned())
    }

    /// A parameter, with an array or function turned into a pointer; `None` for `...`.
    pub fn parameter(&mut self) -> Result<Option<Parameter>, Fault> {
        if self.eat("...") {
            return Ok(None);
        }
        let Declared { name, ty, is_const } = self.declaration()?;
        self.refuse_attribute()?;
        let ty = match resolve(self.scope.api, &ty) {
            Type::Array { of, .. } => Type::Pointer { to: of.clone(), is_const },
            Type::Function(_) => Type::pointer(ty, false),
            _ => ty,
        };
        Ok(Some(Parameter::new(name, ty)))
    }

    /// Declarations of fields, up to a `}` or the end. The last needs no semicolon.
    pub fn members(&mut self) -> Result<Vec<Field>, Fault> {
        let mut fields = Vec::new();
        while self.peek().kind != Kind::End && self.peek().text != "}" {
            let Declared { ty, is_const, .. } = self.specifiers()?;
            loop {
                fields.push(self.field(Declared { name: None, ty: ty.clone(), is_const })?);
                if !self.eat(",") {
                    break;
                }
                if matches!(ty, Type::Record(_)) {
                    return Err(self.unsupported("two members share a struct that has no name"));
                }
            }
            if !self.eat(";") {
                break;
            }
        }
        Ok(fields)
    }

    fn field(&mut self, base: Declared) -> Result<Field, Fault> {
        let Declared { name, ty, .. } = self.declarator(base)?;
        if self.peek().text == ":" {
            return Err(
                self.unsupported("it has a bit-field, whose layout is the compiler's choice")
            );
        }
        self.refuse_attribute()?;
        Ok(Field::new(name, ty))
    }

    /// The part before the declarator, such as `const unsigned int`.
    fn specifiers(&mut self) -> Result<Declared, Fault> {
        let start = self.peek().offset;
        let mut is_const = self.qualifiers();
        let mut keywords = Vec::new();
        while standard::is_type_keyword(self.peek().text) {
            keywords.push(self.advance().text);
            is_const |= self.qualifiers();
        }
        self.refuse_attribute()?;
        if UNSUPPORTED.contains(&self.peek().text) {
            return Err(self.unsupported(format!("it uses `{}`", self.peek().text)));
        }
        let ty = if !keywords.is_empty() {
            standard::basic_type(&keywords).map_err(|problem| problem.at(start))?
        } else if self.eat("struct") {
            self.record(RecordKind::Struct, Tag::Struct)?
        } else if self.eat("union") {
            self.record(RecordKind::Union, Tag::Union)?
        } else {
            self.named_type()?
        };
        is_const |= self.qualifiers();
        Ok(Declared { name: None, ty, is_const })
    }

    fn named_type(&mut self) -> Result<Type, Fault> {
        let token = self.peek();
        if token.kind != Kind::Word {
            return Err(self.expected("a type"));
        }
        self.advance();
        if let Some(primitive) = standard::typedef(token.text) {
            Ok(Type::Primitive(primitive))
        } else if self.scope.names.is_none() || self.scope.has_type(token.text) {
            Ok(Type::named(token.text))
        } else {
            Err(Problem::UnknownType(token.text.to_owned()).at(token.offset))
        }
    }

    fn record(&mut self, kind: RecordKind, keyword: Tag) -> Result<Type, Fault> {
        self.refuse_attribute()?;
        let tag = self.word();
        if !self.eat("{") {
            let tag = tag?;
            self.tags.push((keyword, tag.to_owned()));
            return Ok(Type::named(tag));
        }
        let fields = self.nested(Self::members)?;
        self.expect("}")?;
        self.refuse_attribute()?;
        Ok(Type::Record(Box::new(Record::new(kind, fields))))
    }

    /// Passes over qualifiers and calling conventions, and tells whether `const` was among them.
    fn qualifiers(&mut self) -> bool {
        let mut is_const = false;
        while self.peek().kind == Kind::Word {
            let word = self.peek().text;
            if word != "const" && !IGNORED.contains(&word) && !self.at_convention() {
                break;
            }
            is_const |= self.advance().text == "const";
        }
        is_const
    }

    fn at_convention(&self) -> bool {
        let word = self.peek().text;
        let next = self.peek_at(1);
        CONVENTIONS.iter().any(|ending| word.ends_with(ending))
            && (next.kind == Kind::Word || next.text == "*")
            && !self.scope.has_type(word)
    }

    fn declarator(&mut self, base: Declared) -> Result<Declared, Fault> {
        let Declared { mut name, mut ty, mut is_const } = base;
        for derivation in self.derivations(&mut name)? {
            (ty, is_const) = match derivation {
                Derivation::Pointer { is_const: own } => (Type::pointer(ty, is_const), own),
                Derivation::Array(length) => (Type::Array { of: Box::new(ty), length }, is_const),
                Derivation::Function(parameters) => {
                    let signature = signature(ty, parameters)
                        .map_err(|problem| problem.at(self.peek().offset))?;
                    (Type::Function(Box::new(signature)), false)
                }
            };
        }
        Ok(Declared { name, ty, is_const })
    }

    /// The steps of a declarator in the order in which they apply: from the outside in.
    fn derivations(&mut self, name: &mut Option<String>) -> Result<Vec<Derivation>, Fault> {
        let mut steps = Vec::new();
        self.qualifiers();
        while self.eat("*") {
            steps.push(Derivation::Pointer { is_const: self.qualifiers() });
        }
        let mut inner = Vec::new();
        if self.peek().kind == Kind::Word && self.peek().text != "__attribute__" {
            if standard::is_keyword(self.peek().text) {
                return Err(self.expected("a name"));
            }
            *name = Some(self.advance().text.to_owned());
        } else if self.at_inner_declarator() {
            self.advance();
            inner = self.nested(|parser| parser.derivations(name))?;
            self.expect(")")?;
        }
        let pointers = steps.len();
        while let Some(suffix) = self.suffix()? {
            steps.push(suffix);
        }
        steps[pointers..].reverse();
        steps.append(&mut inner);
        if steps.len() > MAX_NESTING {
            return Err(
                self.invalid(format!("a type nests deeper than the limit of {MAX_NESTING}"))
            );
        }
        Ok(steps)
    }

    /// Tells the `(` of `(*name)` from that of a list of parameters.
    fn at_inner_declarator(&self) -> bool {
        let next = self.peek_at(1);
        self.peek().text == "("
            && (matches!(next.text, "*" | "(" | "[")
                || (next.kind == Kind::Word && !self.starts_type(next.text)))
    }

    fn suffix(&mut self) -> Result<Option<Derivation>, Fault> {
        if self.eat("(") {
            return Ok(Some(Derivation::Function(self.list(Self::parameter)?)));
        }
        if !self.eat("[") {
            return Ok(None);
        }
        while self.qualifiers() || self.eat("static") {}
        let length = match (self.peek(), self.peek_at(1).text) {
            (token, _) if token.text == "]" => Length::Unspecified,
            (token, "]")
                if self.scope.has_value(token.text)
                    || (token.kind == Kind::Word && self.scope.names.is_none()) =>
            {
                Length::Constant(self.advance().text.to_owned())
            }
            _ => Length::Fixed(self.count()?),
        };
        self.expect("]")?;
        Ok(Some(Derivation::Array(length)))
    }

    /// An expression that gives a number of elements or bytes.
    fn count(&mut self) -> Result<u64, Fault> {
        let start = self.peek().offset;
        let expr = self.nested(Self::expression)?;
        let count = evaluate(&expr, self.scope.api).and_then(|result| match result.value {
            Value::Integer(count) => u64::try_from(count)
                .map_err(|_| Problem::Invalid(format!("a size cannot be {count}"))),
            Value::ByPointerWidth { .. } => {
                Err(Problem::Unsupported("a size differs between targets".to_owned()))
            }
            _ => Err(Problem::Invalid("a size must be an integer".to_owned())),
        });
        count.map_err(|problem| problem.at(start))
    }

    fn alignment(&mut self) -> Result<Option<u64>, Fault> {
        let ahead = [0, 1, 2, 3, 4].map(|distance| self.peek_at(distance).text);
        if !matches!(ahead, ["__attribute__", "(", "(", "aligned" | "__aligned__", "("]) {
            return self.refuse_attribute().map(|()| None);
        }
        ahead.into_iter().try_for_each(|text| self.expect(text))?;
        let bytes = self.count()?;
        self.expect(")")?;
        if self.peek().text == "," {
            return Err(self.unsupported("it has an attribute that may change its layout"));
        }
        self.expect(")")?;
        self.expect(")")?;
        self.refuse_attribute().map(|()| Some(bytes))
    }

    fn refuse_attribute(&self) -> Result<(), Fault> {
        match self.peek().text {
            "__attribute__" | "__declspec" => {
                Err(self.unsupported("it has an attribute that may change its layout"))
            }
            _ => Ok(()),
        }
    }
}

/// The signature with these parameters, among which `None` is `...` and a lone `void` is none.
pub fn signature(returns: Type, mut list: Vec<Option<Parameter>>) -> Result<Signature, Problem> {
    if let [Some(Parameter { name: None, ty: Type::Void, .. })] = list[..] {
        list.clear();
    }
    if list.len() > MAX_PARAMETERS {
        return Err(Problem::Invalid(format!(
            "more than the limit of {MAX_PARAMETERS} parameters"
        )));
    }
    let variadic = list.pop_if(|last| last.is_none()).is_some();
    let parameters = (list.into_iter().collect::<Option<_>>())
        .ok_or_else(|| Problem::Syntax("`...` is not the last parameter".to_owned()))?;
    // A variadic function is never stdcall, whatever it is declared as.
    let convention = if variadic { Convention::C } else { Convention::System };
    Ok(Signature { returns, parameters, variadic, convention, never_returns: false })
}
