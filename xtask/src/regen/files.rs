//! The files that regen owns, and how they differ from what they should be.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clbind::internals::read::snapshot;
use clbind::{Bindings, Change};
use walkdir::WalkDir;

use super::CONFIG;
use super::spec::{ERRORS, QUERIES, SNAPSHOT, Spec};
use crate::pin::Pin;

const COVERAGE: &str = "docs/coverage.md";
pub const CRATE: &str = "generated";
/// Nothing in here is written by hand.
const SOURCES: &str = "generated/src";

pub fn changes(root: &Path, spec: &Spec, bindings: &Bindings) -> Result<Vec<Change>> {
    let mut files = BTreeMap::from([
        (root.join(Pin::PATH), spec.pin.to_toml()),
        (root.join(SNAPSHOT), snapshot::write(&spec.api)),
        (root.join(QUERIES), spec.queries.to_json()),
        (root.join(ERRORS), spec.errors.to_json()),
    ]);
    files.extend(bindings.coverage().map(|page| (root.join(COVERAGE), page.to_owned())));
    let sources =
        bindings.crate_files().with_context(|| format!("{CONFIG} must ask for a crate"))?;
    files.extend(sources.iter().map(|(path, text)| (root.join(CRATE).join(path), text.clone())));

    let mut changes = Vec::new();
    for orphan in
        files_under(&root.join(SOURCES))?.into_iter().filter(|path| !files.contains_key(path))
    {
        changes.extend(Change::to(orphan, None)?);
    }
    for (path, text) in files {
        changes.extend(Change::to(path, Some(&text))?);
    }
    Ok(changes)
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter(|_| folder.exists()) {
        let entry = entry?;
        // Writing or removing would reach through the link.
        ensure!(!entry.path_is_symlink(), "{} is a link; remove it", entry.path().display());
        files.extend(entry.file_type().is_file().then(|| entry.into_path()));
    }
    Ok(files)
}

pub fn is_source(root: &Path, change: &Change) -> bool {
    change.path.starts_with(root.join(SOURCES))
}

/// Names each file that is removed, and counts those that are written.
pub fn summary(root: &Path, changes: &[Change]) -> String {
    let (written, removed): (Vec<_>, Vec<_>) =
        changes.iter().partition(|change| change.new.is_some());
    let removed =
        removed.iter().map(|change| change.path.strip_prefix(root).unwrap_or(&change.path));
    let mut lines: Vec<_> = removed.map(|path| format!("removed {}", path.display())).collect();
    lines.push(match written.len() {
        0 => "every file is up to date".to_owned(),
        1 => "wrote 1 file".to_owned(),
        count => format!("wrote {count} files"),
    });
    lines.join("\n")
}
