//! Tells the user's files from clang's, and gives places and comments in them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::inline::identity;
use crate::diagnostic::{Error, Origin};
use crate::ir::kernel::Site;
use crate::read::clang::{Cursor, FileId, Files, Unit};

pub struct OwnFiles<'u> {
    files: Files<'u>,
    identities: HashSet<PathBuf>,
    /// The identity of each file that has been asked about, if it is the user's.
    known: HashMap<FileId, Option<PathBuf>>,
}

impl<'u> OwnFiles<'u> {
    pub fn new(unit: &'u Unit, paths: &[PathBuf]) -> Self {
        // The main file holds the `-D` options.
        let main_file = unit.main_file().map(|file| (file.id(), Some(PathBuf::new())));
        Self {
            files: Files::new(unit),
            identities: paths.iter().map(|path| identity(path)).collect(),
            known: main_file.into_iter().collect(),
        }
    }

    /// Where a declaration is, if it is the user's.
    pub fn site(&mut self, cursor: Cursor<'u>) -> Option<Site> {
        let place = cursor.place()?;
        let file = self.known.entry(place.file.id()).or_insert_with(|| {
            self.identities.get(&identity(Path::new(&place.file.path()))).cloned()
        });
        Some(Site { file: file.clone()?, offset: place.offset })
    }

    pub fn holds(&mut self, cursor: Cursor<'u>) -> bool {
        self.site(cursor).is_some()
    }

    pub fn doc(&mut self, cursor: Cursor<'u>) -> Option<String> {
        self.files.doc(cursor)
    }

    pub fn origin(&mut self, cursor: Cursor<'u>) -> Origin {
        self.files.origin(cursor.place())
    }

    pub fn error(&mut self, cursor: Cursor<'u>, cause: String) -> Error {
        Error::at(&self.origin(cursor), cause)
    }
}
