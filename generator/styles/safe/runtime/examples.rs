//! The examples that the docs of the safe module show.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::TemplateFile;
use crate::diagnostic::{Error, Result};
use crate::rust::render::Docs;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Examples {
    /// Statements that define a variable, in their order. A doctest gets those that it needs, hidden.
    setup: Vec<Setup>,
    /// Statements, by the path of a type or a method within the safe module.
    examples: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Setup {
    variable: String,
    code: String,
}

impl Examples {
    pub fn parse(file: &TemplateFile) -> Result<Self> {
        toml::from_str(file.text).map_err(|cause| Error::new(format!("{}: {cause}", file.path)))
    }

    /// Adds the example for `path`, if there is one. Only the name of its crate can make it a doctest.
    pub fn add(&self, docs: Docs, path: &str, crate_name: Option<&str>) -> Docs {
        let Some(example) = self.examples.get(path) else { return docs };
        let docs = docs.lines("# Example");
        let Some(crate_name) = crate_name else { return docs.code("ignore", example.trim_end()) };
        let mut code = example.clone();
        for Setup { variable, code: setup } in self.setup.iter().rev() {
            let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
            if words.any(|word| word == variable) && !code.contains(&format!("let {variable} =")) {
                code.insert_str(
                    0,
                    &setup.lines().map(|line| format!("# {line}\n")).collect::<String>(),
                );
            }
        }
        // Rustdoc compiles all doctests of this edition as one program, which is far quicker.
        docs.code(
            "edition2024",
            &format!("# use {crate_name}::safe::*;\n{code}# Ok::<(), Error>(())"),
        )
    }
}
