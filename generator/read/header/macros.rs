//! Macros. Each is made the initializer of a variable after the header, for clang to evaluate.

use std::collections::{HashMap, HashSet};

use clang_sys::*;

use super::Reader;
use super::compiler::Compiler;
use super::constants::{self, Evaluated, NOT_CONSTANT};
use super::names::ODD_NAME;
use crate::diagnostic::Result;
use crate::read::clang::{Cursor, File, Place};
use crate::read::is_identifier;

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

const LINES_PER_PROBE: usize = 4;

enum Probed {
    Constant(Evaluated),
    Unusable(String),
    /// The header removes it again with `#undef`.
    Undefined,
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn read_macros(&mut self, compiler: &Compiler) -> Result<()> {
        let is_taken = |(name, definition): &(&String, &Cursor<'u>)| {
            self.scope.owns(**definition) && self.scope.wants(name)
        };
        let macros: Vec<_> = self.index.macros.iter().filter(is_taken).collect();
        let probes: Vec<_> = (macros.iter())
            .map(|&(name, &definition)| Probe { name, obstacle: obstacle(definition) })
            .collect();
        let mut results = Vec::new();
        while results.len() < probes.len() {
            results.extend(run_probes(compiler, &probes[results.len()..])?);
        }
        for ((name, &definition), result) in macros.into_iter().zip(results) {
            self.add_macro(name, definition, result);
        }
        self.define_pending_types()
    }

    fn add_macro(&mut self, name: &str, definition: Cursor<'u>, result: Probed) {
        let is_symbol = self.api.commands.contains(name) || self.api.variables.contains(name);
        let known = self.api.constants.get(name).map(|constant| &constant.value);
        match result {
            Probed::Undefined => {}
            // As in `#define stdin stdin`, or a faster form of a function: the name is bound.
            Probed::Unusable(_) if is_symbol || known.is_some() => {}
            Probed::Unusable(reason) => self.leave_out(name, reason),
            Probed::Constant(_) if is_symbol => {
                self.leave_out(name, "the macro has the name of a function or variable");
            }
            Probed::Constant(evaluated) if known == Some(&evaluated.value) => {}
            Probed::Constant(evaluated) => {
                // It hides any enumerator of its name, as in C.
                self.enumerators.insert(name.to_owned());
                self.add_constant(definition, evaluated);
            }
        }
    }
}

struct Probe<'a> {
    name: &'a str,
    /// Why the macro cannot be a constant, if its tokens alone show that.
    obstacle: Option<&'static str>,
}

fn obstacle(definition: Cursor<'_>) -> Option<&'static str> {
    let tokens = definition.tokens();
    let count = |wanted: &str| tokens.iter().filter(|token| *token == wanted).count();
    if !is_identifier(&definition.name()) {
        Some(ODD_NAME)
    } else if definition.macro_takes_arguments() {
        Some("the macro takes arguments")
    } else if tokens.len() <= 1 {
        Some("the macro is empty")
    } else if count(";") + count("{") + count("}") > 0 || count("(") != count(")") {
        Some(NOT_CONSTANT)
    } else {
        None
    }
}

fn source(probes: &[Probe<'_>]) -> String {
    let mut source = String::new();
    for name in CHANGING {
        source += &format!("#define {name} __clbind_changes\n");
    }
    for (number, Probe { name, obstacle }) in probes.iter().enumerate() {
        let initializer = if obstacle.is_some() { "0" } else { name };
        source += &format!(
            "typedef int __clbind_start_{number};\n\
             #ifdef {name}\n\
             typedef int __clbind_defined_{number}; \
             static __auto_type __clbind_value_{number} = {initializer};\n\
             #endif\n"
        );
    }
    source
}

/// The results of the first probes: of at least one, and of all unless a macro expands to something
/// such as a lone `{`, after which clang loses its place.
fn run_probes(compiler: &Compiler, probes: &[Probe<'_>]) -> Result<Vec<Probed>> {
    let unit = compiler.parse_with(&source(probes))?;
    let main_file = unit.main_file().map(File::id);
    let in_main_file = |place: &Place<'_>| Some(place.file.id()) == main_file;
    let failed: HashSet<usize> = (unit.errors().iter())
        .filter_map(|error| error.place.filter(in_main_file)?.line.checked_sub(CHANGING.len() + 1))
        .map(|line| line / LINES_PER_PROBE)
        .collect();
    let declared: HashMap<String, Cursor<'_>> = (unit.top_level().into_iter())
        .filter(|cursor| matches!(cursor.kind(), CXCursor_TypedefDecl | CXCursor_VarDecl))
        .map(|cursor| (cursor.name(), cursor))
        .collect();
    let find = |role: &str, number: usize| declared.get(&format!("__clbind_{role}_{number}"));

    let result =
        |(number, probe): (usize, &Probe<'_>)| match (probe.obstacle, find("value", number)) {
            _ if find("defined", number).is_none() => Probed::Undefined,
            (Some(reason), _) => Probed::Unusable(reason.to_owned()),
            (None, Some(&variable)) if !failed.contains(&number) => {
                constants::evaluate(variable).map_or_else(Probed::Unusable, Probed::Constant)
            }
            (None, _) => Probed::Unusable(NOT_CONSTANT.to_owned()),
        };
    let in_step = |&(number, _): &(usize, _)| number == 0 || find("start", number).is_some();
    Ok(probes.iter().enumerate().take_while(in_step).map(result).collect())
}
