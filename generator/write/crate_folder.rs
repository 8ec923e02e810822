//! Which files in a crate's folder are the crate's own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::change::{Change, MARKER, is_ours};
use crate::diagnostic::{Error, Result};

/// The first line of each source file of a crate but its root. No other output starts like this.
pub fn module_header() -> String {
    format!("// {MARKER}. Do not edit; `lib.rs` says how to regenerate it.\n")
}

/// The changes that give a crate's `folder` these `files`, and remove those that the crate had and
/// no longer needs. A file of the user's, or of another output of clbind, is never removed.
pub fn crate_changes(folder: &Path, files: &BTreeMap<PathBuf, String>) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for (relative, text) in files {
        changes.extend(Change::to(folder.join(relative), Some(text))?);
    }
    let is_foreign = |change: &&Change| change.old.as_deref().is_some_and(|old| !is_ours(old));
    if let Some(Change { path, .. }) = changes.iter().find(is_foreign) {
        let help = match path.ends_with("Cargo.toml") {
            true => "choose another folder, or keep your own manifest with --no-manifest",
            false => "choose another folder, or move the file away",
        };
        let cause = format!("{} is in the way, and clbind did not write it", path.display());
        return Err(Error::new(cause).with_help(help));
    }

    let header = module_header();
    let is_module = |text: &str| text.trim_start_matches('\u{feff}').starts_with(&header);
    for path in source_files(folder)? {
        let is_wanted =
            path.strip_prefix(folder).is_ok_and(|relative| files.contains_key(relative));
        if !is_wanted && path.extension().is_some_and(|extension| extension == "rs") {
            let removal = Change::to(path, None)?;
            changes.extend(removal.filter(|change| change.old.as_deref().is_some_and(is_module)));
        }
    }
    Ok(changes)
}

/// The files under the crate's `src`, but for those of other crates that lie there.
pub(super) fn source_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let sources = folder.join("src");
    if !sources.is_dir() {
        return Ok(Vec::new());
    }
    let is_other_crate = |entry: &DirEntry| {
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (entry.file_name() == "src" || entry.path().join("lib.rs").exists())
    };
    let mut files = Vec::new();
    let entries = WalkDir::new(&sources).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_other_crate(entry)) {
        let entry = entry.map_err(|cause| Error::io("list", &sources, &cause.into()))?;
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    Ok(files)
}
