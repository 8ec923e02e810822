//! Reads the chapters of a checkout of the spec: what queries return, how commands fail, and prose.

mod asciidoc;
mod chapter;
mod errors;
mod excerpts;
mod inline;
mod queries;

use std::path::{Path, PathBuf};

pub use chapter::Chapter;
pub use errors::error_codes;
pub use excerpts::excerpts;
pub use queries::query_types;
use walkdir::WalkDir;

use crate::diagnostic::{Error, Note, Result, Source};
use crate::parallel;

/// The folders of a checkout that hold chapters. Where two disagree, the earlier is right.
pub const CHAPTER_FOLDERS: [&str; 3] = ["api", "ext", "extensions"];

/// The chapters of a checkout, in the order of trust.
pub fn chapter_paths(checkout: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for folder in CHAPTER_FOLDERS.map(|name| checkout.join(name)).iter().filter(|f| f.is_dir()) {
        for entry in WalkDir::new(folder).sort_by_file_name() {
            paths
                .push(entry.map_err(|cause| Error::io("read", folder, &cause.into()))?.into_path());
        }
    }
    paths.retain(|path| is_chapter(path));
    Ok(paths)
}

/// The template for authors of extensions is no chapter: its queries are made up.
pub fn is_chapter(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "asciidoc" || extension == "adoc")
        && path.file_stem().is_some_and(|stem| stem != "cl_extension_template")
}

/// Reads the chapters whose text `is_wanted`, as the spec reads when it is built with `extensions`.
pub fn read(
    paths: &[PathBuf],
    extensions: &[&str],
    is_wanted: impl Fn(&str) -> bool + Sync,
    notes: &mut Vec<Note>,
) -> Result<Vec<Chapter>> {
    let read = |path: &PathBuf| {
        let source = Source::read(path)?;
        Ok(is_wanted(&source.text).then(|| asciidoc::parse(&source, extensions)))
    };
    let chapters = parallel::map(paths, read).into_iter().filter_map(Result::transpose);
    let mut chapters = chapters.collect::<Result<Vec<_>>>()?;
    chapters.iter_mut().for_each(|chapter| notes.append(&mut chapter.notes));
    Ok(chapters)
}

/// Whether a chapter says that its licence is CC BY 4.0. Many vendors' reserve all rights.
pub fn is_licensed(text: &str) -> bool {
    text.contains("SPDX-License-Identifier: CC-BY-4.0")
}
