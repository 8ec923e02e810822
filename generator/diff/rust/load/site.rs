//! The place in an output that is being read.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use proc_macro2::Span;
use syn::Attribute;

use crate::diagnostic::{Error, Origin, Result, Source};
use crate::diff::rust::gate::Gate;
use crate::diff::rust::output::within_output;
use crate::diff::rust::tree::ModuleId;

/// Modules, includes and macros within each other.
const MAX_DEPTH: usize = 64;

/// Where the items that are being read stand.
#[derive(Clone)]
pub struct Site {
    pub module: ModuleId,
    pub gate: Gate,
    pub source: Arc<Source>,
    /// Where `include!` and `#[path]` start from.
    pub file_folder: PathBuf,
    /// Where the files of the module's submodules lie.
    pub module_folder: PathBuf,
    pub experimental_sections: Arc<[Range<usize>]>,
    /// Within an expansion, the outermost macro's place, since the tokens come from several files.
    pub invocation: Option<Origin>,
    pub depth: usize,
}

impl Site {
    pub fn origin(&self, span: Span) -> Origin {
        self.invocation.clone().unwrap_or_else(|| self.source.at(span.byte_range().start))
    }

    pub fn error(&self, cause: &syn::Error) -> Error {
        Error::at(&self.origin(cause.span()), format!("bad Rust: {cause}"))
    }

    /// The site of what an item with these attributes holds.
    pub fn enter(&self, attributes: &[Attribute], span: Span) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            let cause = format!("modules and macros nest deeper than the limit of {MAX_DEPTH}");
            return Err(Error::at(&self.origin(span), cause));
        }
        Ok(Self { gate: self.gate.within(attributes), depth: self.depth + 1, ..self.clone() })
    }

    pub fn path_of(&self, written: &syn::LitStr) -> Result<PathBuf> {
        within_output(&self.file_folder, &written.value()).ok_or_else(|| {
            Error::at(&self.origin(written.span()), "this file is outside the output")
        })
    }
}
