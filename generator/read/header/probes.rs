//! Asks clang about expressions. Each is made the initializer of a variable after the header.

use std::collections::{HashMap, HashSet};

use clang_sys::*;

use super::compiler::Compiler;
use crate::diagnostic::Result;
use crate::read::clang::{Cursor, File, Number, Place};

/// A macro that uses one of these has no one value, and would make the snapshot differ on each run.
const CHANGING: [&str; 11] = [
    "__BASE_FILE__",
    "__COUNTER__",
    "__DATE__",
    "__FILE_NAME__",
    "__FILE__",
    "__FUNCTION__",
    "__LINE__",
    "__PRETTY_FUNCTION__",
    "__TIMESTAMP__",
    "__TIME__",
    "__func__",
];

/// `EXPAND(x)` is a string that holds what the preprocessor makes of `x`.
pub const EXPAND: &str = "__clbind_expand";

const LINES_PER_PROBE: usize = 4;

pub struct Probe {
    /// The macro that must be defined for the question to be asked.
    pub needs_macro: Option<String>,
    /// C text, on one line.
    pub expression: String,
}

pub enum Answer<T> {
    Value(T),
    /// The expression is no constant.
    Error,
    /// The header removes the macro again with `#undef`.
    Undefined,
}

impl<T> Answer<T> {
    pub fn value(self) -> Option<T> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

/// What `read` makes of each probe's variable.
pub fn ask<T>(
    compiler: &Compiler,
    probes: &[Probe],
    read: impl Fn(Cursor<'_>) -> T,
) -> Result<Vec<Answer<T>>> {
    let mut answers = Vec::new();
    while answers.len() < probes.len() {
        answers.extend(ask_first(compiler, &probes[answers.len()..], &read)?);
    }
    Ok(answers)
}

/// The value of each expression that is a constant number.
pub fn numbers(
    compiler: &Compiler,
    expressions: impl Iterator<Item = String>,
) -> Result<Vec<Option<Number>>> {
    let probes: Vec<_> =
        expressions.map(|expression| Probe { needs_macro: None, expression }).collect();
    let answers = ask(compiler, &probes, |variable| variable.evaluate())?;
    Ok(answers.into_iter().map(|answer| answer.value().flatten()).collect())
}

fn preamble() -> String {
    let changing = CHANGING.map(|name| format!("#define {name} __clbind_changes\n")).concat();
    format!(
        "{changing}#define __clbind_quote(...) #__VA_ARGS__\n\
         #define {EXPAND}(...) __clbind_quote(__VA_ARGS__)\n"
    )
}

fn source(probes: &[Probe]) -> String {
    let mut source = preamble();
    for (number, Probe { needs_macro, expression }) in probes.iter().enumerate() {
        let test = needs_macro.as_ref().map_or("#if 1".to_owned(), |name| format!("#ifdef {name}"));
        source += &format!(
            "typedef int __clbind_start_{number};\n\
             {test}\n\
             typedef int __clbind_defined_{number}; \
             static __auto_type __clbind_value_{number} = {expression};\n\
             #endif\n"
        );
    }
    source
}

/// The answers to the first probes: to at least one, and to all unless a macro expands to something
/// such as a lone `{`, after which clang loses its place.
fn ask_first<T>(
    compiler: &Compiler,
    probes: &[Probe],
    read: &impl Fn(Cursor<'_>) -> T,
) -> Result<Vec<Answer<T>>> {
    let unit = compiler.parse_with(&source(probes))?;
    let main_file = unit.main_file().map(File::id);
    let in_main_file = |place: &Place<'_>| Some(place.file.id()) == main_file;
    let first_line = preamble().lines().count() + 1;
    let failed: HashSet<usize> = (unit.errors().iter())
        .filter_map(|error| error.place.filter(in_main_file)?.line.checked_sub(first_line))
        .map(|line| line / LINES_PER_PROBE)
        .collect();
    let declared: HashMap<String, Cursor<'_>> = (unit.top_level().into_iter())
        .filter(|cursor| matches!(cursor.kind(), CXCursor_TypedefDecl | CXCursor_VarDecl))
        .map(|cursor| (cursor.name(), cursor))
        .collect();
    let find = |role: &str, number: usize| declared.get(&format!("__clbind_{role}_{number}"));

    let answer = |number: usize| match find("value", number) {
        _ if find("defined", number).is_none() => Answer::Undefined,
        Some(&variable) if !failed.contains(&number) => Answer::Value(read(variable)),
        _ => Answer::Error,
    };
    let in_step = |&number: &usize| number == 0 || find("start", number).is_some();
    Ok((0..probes.len()).take_while(in_step).map(answer).collect())
}
