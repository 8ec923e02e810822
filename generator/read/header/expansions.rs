//! What the preprocessor makes of a macro, and the outline of that text.

use super::compiler::Compiler;
use super::constants;
use super::probes::{self, EXPAND, Probe};
use crate::diagnostic::Result;
use crate::ir::Value;
use crate::read::clang::Cursor;
use crate::read::is_identifier;

/// How every name starts that we put into an expansion.
pub const OUR_PREFIX: &str = "__clbind_";

/// Words that only decorate a declaration.
const SPECIFIERS: [&str; 17] = [
    "__attribute__",
    "__attribute",
    "__declspec",
    "__extension__",
    "__cdecl",
    "__stdcall",
    "__inline",
    "__inline__",
    "__restrict",
    "__restrict__",
    "_Noreturn",
    "const",
    "extern",
    "inline",
    "restrict",
    "static",
    "volatile",
];

pub struct Expansion {
    /// Their names in the header. In the text, each is a [`placeholder`].
    pub parameters: Option<Vec<String>>,
    /// With every macro in it expanded. Its brackets are balanced.
    pub text: String,
}

pub fn placeholder(position: usize) -> String {
    format!("{OUR_PREFIX}{position}")
}

/// `None` for a macro that is variadic, or that expands to a fragment of C.
pub fn expand(compiler: &Compiler, macros: &[Cursor<'_>]) -> Result<Vec<Option<Expansion>>> {
    let parameters: Vec<_> = macros.iter().map(|definition| parameters(*definition)).collect();
    let probe = |(definition, parameters): (&Cursor<'_>, &Option<Vec<String>>)| {
        let arguments = parameters.as_ref().map_or(String::new(), |names| {
            format!("({})", (0..names.len()).map(placeholder).collect::<Vec<_>>().join(", "))
        });
        Probe {
            needs_macro: None,
            expression: format!("{EXPAND}({}{arguments})", definition.name()),
        }
    };
    let probes: Vec<_> = macros.iter().zip(&parameters).map(probe).collect();
    let texts = probes::ask(compiler, &probes, |variable| {
        match constants::evaluate(variable).ok()?.value {
            Value::Bytes(bytes) => String::from_utf8(bytes).ok(),
            _ => None,
        }
    })?;
    let expansion = |(text, parameters): (probes::Answer<Option<String>>, Option<Vec<String>>)| {
        let text = text.value().flatten().filter(|text| is_balanced(text))?;
        let is_plain =
            text.is_empty() || parameters.iter().flatten().all(|name| is_identifier(name));
        is_plain.then_some(Expansion { parameters, text })
    };
    Ok(texts.into_iter().zip(parameters).map(expansion).collect())
}

fn parameters(definition: Cursor<'_>) -> Option<Vec<String>> {
    let tokens = definition.macro_takes_arguments().then(|| definition.tokens())?;
    // A token keeps the backslash of a continued line that stands before it.
    let tokens = tokens.iter().map(|token| token.trim_start_matches(['\\', '\r', '\n']));
    let list: String = tokens.skip(2).take_while(|token| *token != ")").collect();
    Some(list.split_terminator(',').map(str::to_owned).collect())
}

impl Expansion {
    /// Whether it has nothing to bind, as an include guard or a macro for `extern` has not.
    pub fn is_marker(&self) -> bool {
        let outside: String = (outline(&self.text))
            .map(|mark| {
                if mark.depth == 0 && !"()[]".contains(mark.character) {
                    mark.character
                } else {
                    ' '
                }
            })
            .collect();
        self.text.is_empty()
            || self.text.starts_with("[[")
            || (!self.text.starts_with('(')
                && !self.text.contains(';')
                && outside.split_whitespace().next().is_some()
                && outside.split_whitespace().all(|word| SPECIFIERS.contains(&word)))
    }
}

/// A character that is in no string or character literal.
struct Mark {
    offset: usize,
    character: char,
    /// How many brackets enclose it. A bracket is outside itself.
    depth: isize,
}

fn outline(text: &str) -> impl Iterator<Item = Mark> {
    let mut depth = 0;
    let mut quote = None;
    let mut is_escaped = false;
    text.char_indices().filter_map(move |(offset, character)| {
        if let Some(opener) = quote {
            quote = quote.filter(|_| is_escaped || character != opener);
            is_escaped = !is_escaped && character == '\\';
            return None;
        }
        quote = Some(character).filter(|character| "\"'".contains(*character));
        depth -= isize::from(")]}".contains(character));
        let mark = Mark { offset, character, depth };
        depth += isize::from("([{".contains(character));
        Some(mark)
    })
}

fn is_balanced(text: &str) -> bool {
    let count =
        |brackets: &str| outline(text).filter(|mark| brackets.contains(mark.character)).count();
    count("([{") == count(")]}") && outline(text).all(|mark| mark.depth >= 0)
}

/// For text that starts with `(`, what stands in those brackets and what follows them.
pub fn leading_brackets(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('(')?;
    let close = outline(inner).find(|mark| mark.depth < 0)?.offset;
    Some((inner[..close].trim(), inner[close + 1..].trim()))
}

pub fn without_brackets(text: &str) -> &str {
    let mut text = text.trim();
    while let Some((inner, "")) = leading_brackets(text) {
        text = inner;
    }
    text
}

pub struct Call<'t> {
    pub function: &'t str,
    pub arguments: Vec<&'t str>,
}

/// The parts of text that is one call and nothing else.
pub fn call(text: &str) -> Option<Call<'_>> {
    let text = without_brackets(text);
    let (function, rest) =
        leading_brackets(text).or_else(|| Some(text.split_at(text.find('(')?)))?;
    let function = without_brackets(function);
    let (list, "") = leading_brackets(rest)? else { return None };
    let commas = outline(list).filter(|mark| mark.depth == 0 && mark.character == ',');
    let mut arguments = Vec::new();
    let mut start = 0;
    for end in commas.map(|mark| mark.offset).chain((!list.is_empty()).then_some(list.len())) {
        arguments.push(list[start..end].trim());
        start = end + 1;
    }
    is_identifier(function).then_some(Call { function, arguments })
}
