//! Reads a registry or a snapshot into the IR. Whatever comes out has passed [`validate`].

pub mod c;
#[cfg(feature = "libclang")]
mod clang;
mod graph;
#[cfg(feature = "libclang")]
pub mod header;
pub mod limits;
mod registry;
pub mod snapshot;
mod validate;
mod xml;

use std::path::Path;
use std::sync::Arc;

pub use validate::{is_identifier, validate};

use crate::diagnostic::{Error, Note, Result, Source};
use crate::ir::Api;

/// An API, and what a person should know of how it was read.
#[derive(Debug)]
pub struct Reading {
    pub api: Api,
    pub notes: Vec<Note>,
}

/// Reads a `cl.xml` or a snapshot.
pub fn file(path: &Path) -> Result<Reading> {
    source(&Source::read(path)?)
}

/// Reads a `cl.xml` or a snapshot, whichever the text is.
pub fn source(source: &Arc<Source>) -> Result<Reading> {
    let reading = match format_of(source)? {
        Format::Xml => registry::read(None, source)?,
        Format::Json => Reading { api: snapshot::read(source)?, notes: Vec::new() },
    };
    validate(&reading.api)?;
    Ok(reading)
}

/// The pinned API. A test validates it, so that no run has to.
pub fn embedded() -> Result<Api> {
    let text = include_str!("../../registry/snapshot.json");
    snapshot::read(&Source::new("registry/snapshot.json", text))
}

/// Adds a vendor's XML file, which may use the names of `base` but not change their meaning.
pub fn layer(base: Api, source: &Arc<Source>) -> Result<Reading> {
    if let Format::Json = format_of(source)? {
        return Err(Error::at(&source.at(0), "only an XML registry can be added to another"));
    }
    let reading = registry::read(Some(base), source)?;
    validate(&reading.api)?;
    Ok(reading)
}

enum Format {
    Xml,
    Json,
}

fn format_of(source: &Arc<Source>) -> Result<Format> {
    if let Some(offset) = conflict_marker(&source.text) {
        return Err(Error::at(&source.at(offset), "the file has a merge-conflict marker")
            .with_help("finish the merge, or take one side's file"));
    }
    let content = source.text.trim_start();
    let start = source.at(source.text.len() - content.len());
    match content.chars().next() {
        Some('<') => Ok(Format::Xml),
        Some('{') => Ok(Format::Json),
        Some(_) => Err(Error::at(&start, "this is neither an XML registry nor a JSON snapshot")),
        None => Err(Error::at(&source.at(0), "the file is empty")),
    }
}

fn conflict_marker(text: &str) -> Option<usize> {
    ["<<<<<<<", ">>>>>>>"].into_iter().filter(|marker| text.contains(marker)).find_map(|marker| {
        let mut offsets = text.match_indices(marker).map(|(offset, _)| offset);
        offsets.find(|&offset| offset == 0 || text[..offset].ends_with('\n'))
    })
}
