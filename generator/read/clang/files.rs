//! The text of the parsed files: places for messages, and comments for docs.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Cursor, FileId, Place, Unit, comments};
use crate::diagnostic::{Origin, Source};

pub struct Files<'u> {
    unit: &'u Unit,
    sources: HashMap<FileId, Arc<Source>>,
    comments: HashMap<FileId, Vec<Range<usize>>>,
}

impl<'u> Files<'u> {
    pub fn new(unit: &'u Unit) -> Self {
        Self { unit, sources: HashMap::new(), comments: HashMap::new() }
    }

    pub fn origin(&mut self, place: Option<Place<'u>>) -> Origin {
        let Some(Place { file, offset, .. }) = place else { return Origin::default() };
        let bytes = self.unit.contents(file);
        let source = (self.sources.entry(file.id()))
            .or_insert_with(|| Source::new(file.path(), String::from_utf8_lossy(bytes)));
        if source.text.len() == bytes.len() {
            return source.at(offset);
        }
        // A byte-order mark was dropped, or bytes that are not UTF-8 were replaced.
        let before = String::from_utf8_lossy(bytes.get(..offset).unwrap_or(bytes));
        source.at(before.trim_start_matches('\u{feff}').len())
    }

    pub fn doc(&mut self, declaration: Cursor<'u>) -> Option<String> {
        let (file, span) = declaration.span()?;
        let comments = self.comments.entry(file.id()).or_insert_with(|| self.unit.comments(file));
        comments::doc(self.unit.contents(file), comments, span)
    }
}
