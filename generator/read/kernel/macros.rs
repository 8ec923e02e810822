//! The user's macros, and which of them may stand for a number.

use std::collections::HashMap;

use clang_sys::*;
use indexmap::IndexMap;

use super::own_files::OwnFiles;
use crate::read::clang::Cursor;
use crate::read::limits::{MAX_EXPANDED_DEPTH, MAX_TOKENS};

/// Tokens that are part of no constant, or that would carry a mistake beyond their line.
const DISQUALIFYING: [&str; 7] =
    [";", "{", "}", "_Pragma", "__LINE__", "__COUNTER__", "__INCLUDE_LEVEL__"];

pub struct Macro {
    pub name: String,
    pub doc: Option<String>,
    is_candidate: bool,
}

pub struct Macros(IndexMap<String, Macro>);

impl Macros {
    pub fn new<'u>(top_level: &[Cursor<'u>], files: &mut OwnFiles<'u>) -> Self {
        let definitions: IndexMap<String, Cursor<'u>> = (top_level.iter())
            .filter(|cursor| cursor.kind() == CXCursor_MacroDefinition)
            .map(|&cursor| (cursor.name(), cursor))
            .collect();
        let mut expander = Expander { definitions: &definitions, lengths: HashMap::new() };
        let describe = |(name, &definition): (&String, &Cursor<'u>)| {
            let is_candidate = !definition.macro_takes_arguments()
                && expander.length(name, 0).is_some_and(|length| length > 0);
            let doc = is_candidate.then(|| files.doc(definition)).flatten();
            (name.clone(), Macro { name: name.clone(), doc, is_candidate })
        };
        Self(definitions.iter().map(describe).collect())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The macros that are safe to hand to clang as an expression.
    pub fn candidates(&self) -> impl Iterator<Item = &Macro> {
        self.0.values().filter(|found| found.is_candidate)
    }
}

struct Expander<'a, 'u> {
    definitions: &'a IndexMap<String, Cursor<'u>>,
    lengths: HashMap<String, Option<usize>>,
}

impl Expander<'_, '_> {
    /// About how many tokens `token` expands to, unless they cannot be an expression or are too many.
    fn length(&mut self, token: &str, depth: usize) -> Option<usize> {
        let Some(definition) = self.definitions.get(token) else {
            return (!DISQUALIFYING.contains(&token)).then_some(1);
        };
        if let Some(&known) = self.lengths.get(token) {
            return known;
        }
        // Within its own expansion, a macro's name is a plain token.
        self.lengths.insert(token.to_owned(), Some(1));
        let tokens = definition.tokens();
        let body = tokens.get(1..).unwrap_or_default();
        let length = (depth < MAX_EXPANDED_DEPTH && is_balanced(body))
            .then(|| body.iter().map(|inner| self.length(inner, depth + 1)).sum::<Option<usize>>())
            .flatten()
            .filter(|&length| length <= MAX_TOKENS);
        self.lengths.insert(token.to_owned(), length);
        length
    }
}

fn is_balanced(tokens: &[String]) -> bool {
    let mut closers = Vec::new();
    for token in tokens {
        match token.as_str() {
            "(" => closers.push(")"),
            "[" => closers.push("]"),
            ")" | "]" if closers.pop() != Some(token) => return false,
            _ => {}
        }
    }
    closers.is_empty()
}
