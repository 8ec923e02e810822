//! Names and globs, as users write them in flags and annotations.

use crate::diagnostic::{Error, Origin, Result};
use crate::ir::{Named, Table};

pub enum Pattern<'a> {
    Name(&'a str),
    Glob(Glob<'a>),
}

pub struct Glob<'a> {
    pattern: glob::Pattern,
    /// The longest run of plain text, which rules out most names far more quickly.
    plain: &'a str,
}

impl<'a> Pattern<'a> {
    pub fn new(text: &'a str, origin: &Origin) -> Result<Self> {
        if !text.contains(['*', '?', '[']) {
            return Ok(Self::Name(text));
        }
        let before_sets = text.split('[').next().unwrap_or("");
        let plain = before_sets.split(['*', '?']).max_by_key(|run| run.len()).unwrap_or("");
        glob::Pattern::new(text).map(|pattern| Self::Glob(Glob { pattern, plain })).map_err(
            |cause| Error::at(origin, format!("`{text}` is not a valid glob: {}", cause.msg)),
        )
    }

    pub fn matches(&self, name: &str) -> bool {
        match self {
            Self::Name(own) => *own == name,
            Self::Glob(glob) => name.contains(glob.plain) && glob.pattern.matches(name),
        }
    }

    pub fn find<'t, T: Named>(&self, table: &'t Table<T>) -> Vec<&'t T> {
        match self {
            Self::Name(name) => table.get(name).into_iter().collect(),
            Self::Glob(_) => table.iter().filter(|item| self.matches(item.name())).collect(),
        }
    }
}
