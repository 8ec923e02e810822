//! A small registry, and edited copies of it.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::fixture;

/// Each occurrence of the first text becomes the second.
pub type Edit<'a> = (&'a str, &'a str);

pub fn base() -> PathBuf {
    fixture("diff/base.xml")
}

#[track_caller]
pub fn apply(mut text: String, edits: &[Edit]) -> String {
    for (from, to) in edits {
        assert!(text.contains(from), "there is no `{from}` to replace");
        text = text.replace(from, to);
    }
    text
}

/// An edited copy of the base registry.
pub struct Edited {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Edited {
    #[track_caller]
    pub fn new(edits: &[Edit]) -> Self {
        Self::holding(&apply(fs::read_to_string(base()).unwrap(), edits))
    }

    pub fn holding(registry: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cl.xml");
        fs::write(&path, registry).unwrap();
        Self { path, _folder: folder }
    }
}
