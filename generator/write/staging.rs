//! Makes all of a set of changes or none, through temporary files beside their targets.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, mem};

use tempfile::TempPath;

use super::change::{Change, is_ours, read_existing};
use crate::diagnostic::{Error, Result};

pub struct Staging {
    /// How the names of its temporary files start. A crate's differ from a single file's, so that
    /// one run does not remove what another is writing under the crate's `src`.
    prefix: &'static str,
    /// Removed again on drop, unless the changes were made.
    new_folders: Vec<PathBuf>,
}

impl Staging {
    pub fn new(prefix: &'static str) -> Self {
        Self { prefix, new_folders: Vec::new() }
    }

    pub fn create_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<_> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
        self.new_folders.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(folder)
    }

    /// Removes those of `files` that are the temporary files of a run that was interrupted.
    pub fn remove_leftovers(&self, files: &[PathBuf]) {
        for path in files {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // The first release gives them names that a user might choose too, so the text must agree.
            let is_older_leftover = || {
                name.strip_prefix(".clbind").is_some_and(|random| random.len() == 6)
                    && read_existing(path).is_ok_and(|text| text.as_deref().is_some_and(is_ours))
            };
            if name.starts_with(self.prefix) || is_older_leftover() {
                // One that cannot be removed does no harm to the output.
                let _ = fs::remove_file(path);
            }
        }
    }

    /// Every new text is on disk before the first file is replaced.
    pub fn apply(mut self, changes: &[Change]) -> Result<()> {
        let staged = changes.iter().map(|change| self.stage(change));
        let mut staged = staged.collect::<Result<Vec<_>>>()?;
        for done in 0..staged.len() {
            if let Err(error) = staged[done].commit() {
                // The first failure is the one to report.
                staged[..done].iter().for_each(|earlier| drop(earlier.undo()));
                return Err(error);
            }
        }
        self.new_folders.clear();
        let removals = changes.iter().filter(|change| change.new.is_none());
        removals.for_each(|removal| remove_empty_folder_of(&removal.path));
        Ok(())
    }

    fn stage<'a>(&mut self, change: &'a Change) -> Result<Staged<'a>> {
        let failed = |cause| Error::io("write", &change.path, &cause);
        let target = target_of(&change.path).map_err(failed)?;
        let replacement = change.new.as_ref().map(|text| self.write_beside(&target, text));
        Ok(Staged { change, replacement: replacement.transpose().map_err(failed)?, target })
    }

    fn write_beside(&mut self, target: &Path, text: &str) -> io::Result<TempPath> {
        let folder = target.parent().unwrap_or(target);
        self.create_folder(folder)?;
        // Opened like any new file, since tempfile's own are private to the user.
        let mut file = tempfile::Builder::new()
            .prefix(self.prefix)
            .make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(text.as_bytes())?;
        if let Ok(existing) = fs::metadata(target) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(file.into_temp_path())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // `remove_dir` refuses a folder that holds anything.
        self.new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

fn remove_empty_folder_of(file: &Path) {
    file.parent().into_iter().for_each(|folder| drop(fs::remove_dir(folder)));
}

/// Where a path leads, if it is a link, and as an absolute path.
pub fn target_of(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

/// A change whose new text waits in a temporary file beside its target.
struct Staged<'a> {
    change: &'a Change,
    target: PathBuf,
    replacement: Option<TempPath>,
}

impl Staged<'_> {
    fn commit(&mut self) -> Result<()> {
        if let Some(backup) = &self.change.backup {
            fs::copy(&self.target, backup).map_err(|cause| Error::io("write", backup, &cause))?;
        }
        match mem::take(&mut self.replacement) {
            Some(file) => file
                .persist(&self.target)
                .map_err(|cause| Error::io("write", &self.change.path, &cause.error)),
            None => fs::remove_file(&self.target)
                .map_err(|cause| Error::io("remove", &self.change.path, &cause)),
        }
    }

    fn undo(&self) -> io::Result<()> {
        match &self.change.old {
            Some(text) => fs::write(&self.target, text),
            None => fs::remove_file(&self.target),
        }
    }
}
