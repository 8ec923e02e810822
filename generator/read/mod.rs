//! Reads a registry or a snapshot into the IR. Whatever comes out has passed [`validate`].

pub mod c;
#[cfg(feature = "libclang")]
mod clang;
mod format;
mod graph;
#[cfg(feature = "libclang")]
pub mod header;
#[cfg(feature = "libclang")]
pub mod kernel;
mod layers;
pub mod limits;
mod registry;
pub mod snapshot;
#[cfg(feature = "spec")]
pub mod spec;
mod validate;
mod xml;

use std::path::Path;
use std::sync::Arc;

pub use layers::{Base, Leniency, layered};
pub use registry::API as XML_API;
pub use validate::{is_identifier, validate};

use crate::diagnostic::{Note, Result, Source};
use crate::ir::Api;

/// An API, and what a person should know of how it was read.
#[derive(Clone, Debug)]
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
    layered(Base::File(source), &[], Leniency::default())
}

/// The pinned API. A test validates it, so that no run has to.
pub fn embedded() -> Result<Api> {
    let text = include_str!("../../registry/snapshot.json");
    snapshot::read(&Source::new("registry/snapshot.json", text))
}

/// Adds a vendor's XML file, which may use the names of `base` but not change their meaning.
pub fn layer(base: Api, source: &Arc<Source>) -> Result<Reading> {
    let base = Reading { api: base, notes: Vec::new() };
    layered(Base::Read(&base), std::slice::from_ref(source), Leniency::default())
}
