//! Has clang evaluate expressions at the end of the embedded source, and run its checks.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use clang_sys::*;

use super::compiler::{Compiler, Dialect};
use super::types::scalar;
use crate::diagnostic::{Error, Result};
use crate::ir::kernel::{Scalar, Value};
use crate::read::clang::{self, Cursor, File};

const PREFIX: &str = "__clbind_probe_";
const LINES_PER_PROBE: usize = 3;

#[derive(Default)]
pub struct Probes {
    text: String,
    count: usize,
}

#[derive(Clone, Copy)]
pub struct Probe(usize);

#[derive(Clone, Copy)]
pub struct Number {
    pub ty: Scalar,
    pub value: Value,
}

pub struct Results(HashMap<usize, Number>);

impl Probes {
    pub fn add(&mut self, expression: &str) -> Probe {
        self.add_if("1", expression)
    }

    /// The source may have removed the macro again.
    pub fn add_macro(&mut self, name: &str) -> Probe {
        self.add_if(&format!("defined({name})"), name)
    }

    fn add_if(&mut self, condition: &str, expression: &str) -> Probe {
        let number = self.count;
        self.count += 1;
        self.text += &format!(
            "#if {condition}\n\
             __constant __typeof__(({expression})) {PREFIX}{number} = {expression};\n\
             #endif\n"
        );
        Probe(number)
    }

    /// An error in a probe means that it is no number. Any other means that `source`, which was
    /// made from `path`, cannot be embedded.
    pub fn run(
        &self,
        compiler: &Compiler,
        dialect: Dialect,
        source: &str,
        checks: &str,
        path: &Path,
    ) -> Result<Results> {
        let before = format!("{}{source}", compiler.preamble(dialect));
        let text = format!("{before}{}{checks}", self.text);
        let unit = compiler.parse_declarations(&text)?;
        let first_line = before.lines().count() + 1;
        let main_file = unit.main_file().map(File::id);

        let mut failed = HashSet::new();
        for error in unit.errors() {
            let line = error.place.filter(|at| Some(at.file.id()) == main_file).map(|at| at.line);
            let offset = line.and_then(|line| line.checked_sub(first_line));
            match offset.map(|offset| offset / LINES_PER_PROBE).filter(|&at| at < self.count) {
                Some(number) => drop(failed.insert(number)),
                None => {
                    let written = line.and_then(|line| text.lines().nth(line - 1)).unwrap_or("");
                    let path = path.display();
                    let message = error.message;
                    return Err(Error::new(format!(
                        "{path} cannot be embedded with its checks: clang: {message}\n  {written}"
                    )));
                }
            }
        }
        let result = |variable: Cursor<'_>| {
            let number = variable.name().strip_prefix(PREFIX)?.parse().ok()?;
            Some((number, (!failed.contains(&number)).then(|| evaluate(variable))??))
        };
        let variables = unit.top_level().into_iter().filter(|at| at.kind() == CXCursor_VarDecl);
        Ok(Results(variables.filter_map(result).collect()))
    }
}

fn evaluate(variable: Cursor<'_>) -> Option<Number> {
    let value = match variable.evaluate()? {
        clang::Number::Integer(value) => Value::Integer(value),
        clang::Number::Float(value) => Value::Float(value),
    };
    let ty = match scalar(variable.ty())? {
        // Rust has no literal for a half, and a float holds each one exactly.
        Scalar::Half => Scalar::Float,
        other => other,
    };
    Some(Number { ty, value })
}

impl Results {
    pub fn number(&self, probe: Probe) -> Option<Number> {
        self.0.get(&probe.0).copied()
    }

    pub fn sizes(&self, probes: [Probe; 3]) -> Option<[u64; 3]> {
        let [x, y, z] = probes.map(|probe| match self.number(probe)?.value {
            Value::Integer(size) => size.try_into().ok(),
            Value::Float(_) => None,
        });
        Some([x?, y?, z?])
    }
}
