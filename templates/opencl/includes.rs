//! Finds the files that a build may read, so that a cached binary is not used after one changes.
//!
//! It errs on the side of too many: it follows every `#include`, whatever `#if` it stands in, to
//! every folder that has such a file. One that no folder has is taken to be the driver's own.

#![cfg(selected = "clCreateProgramWithBinary")]

use std::fs;
use std::path::{Path, PathBuf};

use super::*;

pub(super) struct IncludedFile {
    pub(super) path: PathBuf,
    pub(super) contents: Vec<u8>,
}

/// `None` if the files cannot be known.
#[inline]
pub(super) fn included_files(source: &str, options: &str) -> Option<Vec<IncludedFile>> {
    let folders = include_folders(options)?;
    let mut files = Vec::new();
    add_included(source, Path::new("."), &folders, &mut files)?;
    let mut scanned = 0;
    while let Some(IncludedFile { path, contents }) = files.get(scanned) {
        let text = String::from_utf8_lossy(contents).into_owned();
        let own_folder = path.parent()?.to_owned();
        add_included(&text, &own_folder, &folders, &mut files)?;
        scanned += 1;
    }
    Some(files)
}

/// The working folder and those of `-I`. `None` if another option may make the compiler read files,
/// as `-include`, `-isystem` and `@file` do, or if quoting makes a folder unclear.
#[inline]
fn include_folders(options: &str) -> Option<Vec<&Path>> {
    let mut folders = vec![Path::new(".")];
    let mut rest = options.trim_start();
    while !rest.is_empty() {
        if ["-i", "--include", "@"].iter().any(|start| rest.starts_with(start)) {
            return None;
        }
        let folder = rest.strip_prefix("-I").map(str::trim_start);
        let word = folder.unwrap_or(rest);
        let (word, after) = match word.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => word.split_once(char::is_whitespace).unwrap_or((word, "")),
        };
        if folder.is_some() {
            if word.contains(['"', '\'']) || word.ends_with('\\') {
                return None;
            }
            folders.push(Path::new(word));
        }
        rest = after.trim_start();
    }
    Some(folders)
}

/// Adds the files that `text` names, unless they are there already.
#[inline]
fn add_included(
    text: &str,
    own_folder: &Path,
    folders: &[&Path],
    files: &mut Vec<IncludedFile>,
) -> Option<()> {
    let text = text.replace("\\\r\n", "").replace("\\\n", "");
    for name in included_names(&text)? {
        for folder in std::iter::once(&own_folder).chain(folders) {
            let Ok(path) = resolved(&folder.join(name)) else { continue };
            if path.exists() && !path.is_dir() && files.iter().all(|file| file.path != path) {
                // Reading a pipe or a device could take what the compiler is meant to get.
                if !path.is_file() {
                    return None;
                }
                files.push(IncludedFile { contents: fs::read(&path).ok()?, path });
            }
        }
    }
    Some(())
}

/// Resolves the folder, but not the file: what a linked file includes is sought beside the link.
#[inline]
fn resolved(path: &Path) -> std::io::Result<PathBuf> {
    let folder = path.parent().unwrap_or(path).canonicalize()?;
    Ok(folder.join(path.file_name().unwrap_or_default()))
}

/// The names in the `#include` lines of `text`. `None` if a macro gives one.
#[inline]
fn included_names(text: &str) -> Option<Vec<&str>> {
    let mut names = Vec::new();
    for (position, _) in text.match_indices('#') {
        // A directive starts a line, after any comments and a byte order mark.
        let before = text[..position].trim_end_matches([' ', '\t', '\u{feff}']);
        if !(before.is_empty() || before.ends_with(['\n', '\r']) || before.ends_with("*/")) {
            continue;
        }
        let Some(operand) = skip_gap(&text[position + 1..]).strip_prefix("include") else {
            continue;
        };
        let operand = skip_gap(operand.strip_prefix("_next").unwrap_or(operand));
        let (name, _) = match operand.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => operand.strip_prefix('<')?.split_once('>')?,
        };
        names.push(name);
    }
    Some(names)
}

/// Skips spaces and block comments.
#[inline]
fn skip_gap(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches([' ', '\t']);
        match text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            Some((_, rest)) => text = rest,
            None => return text,
        }
    }
}
