//! Tells a registry from a snapshot, by content.

use std::sync::Arc;

use crate::diagnostic::{Error, Result, Source};

pub enum Format {
    Xml,
    Json,
}

pub fn format_of(source: &Arc<Source>) -> Result<Format> {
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
