//! The annotation files of a run: the built-in ones, then the user's.

use std::sync::Arc;

use toml::Spanned;

use super::schema::{FORMAT, Tables};
use crate::diagnostic::{Note, NoteKind, Origin, Result, Source};
use crate::ir::Api;
use crate::stored::parse_toml;

/// The API that the files under `registry/annotations` describe.
const BUILT_IN_API: &str = "opencl";

macro_rules! built_in {
    ($($path:literal),* $(,)?) => {
        &[$(BuiltIn {
            path: concat!("registry/annotations/", $path),
            text: include_str!(concat!("../../registry/annotations/", $path)),
        }),*]
    };
}

struct BuiltIn {
    path: &'static str,
    text: &'static str,
}

const FOR_EVERY_STYLE: &[BuiltIn] = built_in![
    "sys.toml",
    "docs/commands.toml",
    "docs/devices.toml",
    "docs/errors.toml",
    "docs/memory.toml",
    "docs/programs.toml",
    "docs/queues.toml",
    "docs/sharing.toml",
    "docs/types.toml",
    "docs/vendors.toml"
];
const FOR_THE_SAFE_STYLE: &[BuiltIn] = built_in![
    "docs/topics.toml",
    "safe/types.toml",
    "safe/queries.toml",
    "safe/core.toml",
    "safe/khronos.toml",
    "safe/sharing.toml",
    "safe/vendors.toml"
];

pub struct AnnotationFile {
    pub source: Arc<Source>,
    pub is_built_in: bool,
    pub tables: Tables,
}

impl AnnotationFile {
    /// Parses a user's file.
    pub fn parse(source: Arc<Source>) -> Result<Self> {
        Ok(Self { tables: parse_toml(&source, FORMAT)?, source, is_built_in: false })
    }

    /// The built-in files that describe `api`. Those of the safe style are parsed only if wanted.
    pub fn built_in(api: &Api, with_safe_style: bool) -> Result<Vec<Self>> {
        if api.import.is_some() || api.name != BUILT_IN_API {
            return Ok(Vec::new());
        }
        let safe = if with_safe_style { FOR_THE_SAFE_STYLE } else { &[] };
        let parse = |file: &BuiltIn| {
            Ok(Self { is_built_in: true, ..Self::parse(Source::new(file.path, file.text))? })
        };
        FOR_EVERY_STYLE.iter().chain(safe).map(parse).collect()
    }

    pub fn origin<T>(&self, value: &Spanned<T>) -> Origin {
        self.source.at(value.span().start)
    }
}

/// The notes, with those on stale built-in annotations made one: an older registry has hundreds.
pub fn summarize_stale(notes: &[Note]) -> Vec<Note> {
    let is_built_in =
        |path: &str| FOR_EVERY_STYLE.iter().chain(FOR_THE_SAFE_STYLE).any(|file| file.path == path);
    let (stale, mut notes): (Vec<_>, Vec<_>) = (notes.iter().cloned()).partition(|note| {
        note.kind == NoteKind::StaleAnnotation && note.origin.file().is_some_and(is_built_in)
    });
    if !stale.is_empty() {
        let message =
            format!("built-in annotations that match nothing in this registry: {}", stale.len());
        notes.push(Note::new(NoteKind::StaleAnnotation, &Origin::default(), message));
    }
    notes
}
