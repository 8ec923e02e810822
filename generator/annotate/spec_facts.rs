//! What cl.xml does not say and the spec's chapters do. `cargo xtask regen` extracts and stores it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::queries::QueryTypes;
use crate::diagnostic::{Error, Result, Source};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpecFacts {
    pub queries: QueryTypes,
    pub errors: CommandErrors,
}

impl SpecFacts {
    /// Those of the pinned release.
    pub fn embedded() -> Result<Self> {
        Ok(Self { queries: QueryTypes::embedded()?, errors: CommandErrors::embedded()? })
    }
}

/// The error codes that each command can return, by their C names and in the spec's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommandErrors(pub BTreeMap<String, Vec<String>>);

#[derive(Deserialize)]
struct Stored {
    format: u32,
    commands: BTreeMap<String, Vec<String>>,
}

impl CommandErrors {
    pub fn embedded() -> Result<Self> {
        Self::parse(&Source::new(
            "registry/errors.json",
            include_str!("../../registry/errors.json"),
        ))
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&Source::read(path)?)
    }

    fn parse(source: &Arc<Source>) -> Result<Self> {
        let name = &source.name;
        match serde_json::from_str(&source.text) {
            Ok(Stored { format: FORMAT, commands }) => Ok(Self(commands)),
            Ok(Stored { format, .. }) => {
                Err(Error::new(format!("{name} has format {format}, and not {FORMAT}")))
            }
            Err(cause) => Err(Error::new(format!("{name}: {cause}"))),
        }
    }

    /// The text of the file: a command on each line, in the order of their names.
    pub fn to_json(&self) -> String {
        let line = |(name, codes)| {
            format!("    {}: {}", serde_json::json!(name), serde_json::json!(codes))
        };
        let lines = self.0.iter().map(line).collect::<Vec<_>>().join(",\n");
        format!("{{\n  \"format\": {FORMAT},\n  \"commands\": {{\n{lines}\n  }}\n}}\n")
    }

    /// Empty if the spec lists none.
    pub fn of(&self, command: &str) -> &[String] {
        self.0.get(command).map_or(&[], Vec::as_slice)
    }
}
