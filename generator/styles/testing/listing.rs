//! Lays out the calls of the harness's macros `commands!` and `queries!`, which no formatter knows.

use std::fmt::Write;

use indexmap::IndexMap;

use super::roles::Declaration;
use crate::ir::{Item, Provider};
use crate::rust::{Context, EXPERIMENTAL_FEATURE};

const WIDTH: usize = 100;

/// What stands before the braces around items that have the same providers.
#[derive(PartialEq, Eq, Hash)]
pub struct Group {
    is_gated: bool,
    /// Each as a value of the harness's `Provider`.
    providers: Vec<String>,
}

impl Group {
    pub fn of(context: &Context<'_>, item: Item<'_>) -> Self {
        let spell = |provider: &Provider<'_>| match provider {
            Provider::Version(it) => format!("Core({}, {})", it.number.major, it.number.minor),
            Provider::Extension(extension) => format!("Extension({:?})", extension.name),
        };
        Self {
            is_gated: !context.gate(item.reference()).is_empty(),
            providers: context.selection.providers(item.name()).iter().map(spell).collect(),
        }
    }
}

pub struct Listing<T>(IndexMap<Group, Vec<T>>);

impl<T> Default for Listing<T> {
    fn default() -> Self {
        Self(IndexMap::new())
    }
}

impl<T> Listing<T> {
    pub fn add(&mut self, group: Group, item: T) {
        self.0.entry(group).or_default().push(item);
    }

    /// `body` is given the group's list of providers, and its items.
    fn macro_call(&self, name: &str, body: impl Fn(&str, &[T]) -> String) -> String {
        let mut text = format!("{name}! {{\n");
        for (group, items) in &self.0 {
            if group.is_gated {
                let _ = writeln!(text, "    #[cfg(feature = {EXPERIMENTAL_FEATURE:?})]");
            }
            let providers = enclosed(1, "[", &group.providers, "]");
            text += &body(providers.trim(), items);
        }
        text + "}\n"
    }
}

impl Listing<Declaration<'_>> {
    pub fn commands(&self) -> String {
        let line = |command: &Declaration<'_>| {
            let closer = format!("){};", command.result());
            enclosed(2, &format!("{}(", command.name), &command.parameters(), &closer)
        };
        self.macro_call("commands", |providers, commands| {
            format!("    {providers} {{\n{}    }}\n", commands.iter().map(line).collect::<String>())
        })
    }
}

impl Listing<String> {
    pub fn queries(&self) -> String {
        self.macro_call("queries", |providers, names| {
            enclosed(1, &format!("{providers} {{ "), names, " }")
        })
    }
}

/// The items with commas between: on one line if they fit, and else filling lines of their own.
fn enclosed(depth: usize, opener: &str, items: &[String], closer: &str) -> String {
    let indent = "    ".repeat(depth);
    let one_line = format!("{indent}{opener}{}{closer}", items.join(", "));
    if one_line.len() <= WIDTH {
        return one_line + "\n";
    }
    let mut text = format!("{indent}{}\n", opener.trim_end());
    let mut line = String::new();
    for item in items {
        if !line.is_empty() && indent.len() + line.len() + item.len() + "    ,".len() > WIDTH {
            let _ = writeln!(text, "{indent}    {}", std::mem::take(&mut line).trim_end());
        }
        let _ = write!(line, "{item}, ");
    }
    format!("{text}{indent}    {}\n{indent}{}\n", line.trim_end(), closer.trim_start())
}
