//! `registry/pin.toml`: which cl.xml the snapshot was made from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use clbind::internals::diagnostic::Source;
use clbind::internals::stored::parse_toml;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::tag::Tag;

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    /// `None` for a file that is no known release.
    pub tag: Option<Tag>,
    pub sha256: String,
}

impl Pin {
    pub const PATH: &str = "registry/pin.toml";

    /// The pin of the repository at `root`.
    pub fn read(root: &Path) -> Result<Self> {
        Ok(parse_toml(&Source::read(&root.join(Self::PATH))?, FORMAT)?)
    }

    pub fn of(registry: &Path, tag: Option<Tag>) -> Result<Self> {
        let bytes =
            fs::read(registry).with_context(|| format!("cannot read {}", registry.display()))?;
        let sha256 = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self { tag, sha256 })
    }

    pub fn to_toml(&self) -> String {
        let tag = self.tag.as_ref().map_or(String::new(), |tag| format!("tag = \"{tag}\"\n"));
        format!(
            "# The cl.xml that the snapshot was made from. Written by `cargo xtask regen --from`.\n\
             format = {FORMAT}\n{tag}sha256 = \"{}\"\n",
            self.sha256
        )
    }

    /// What a report calls the registry.
    pub fn label(&self) -> String {
        match &self.tag {
            Some(tag) => tag.to_string(),
            None => format!("cl.xml {:.12}", self.sha256),
        }
    }
}
