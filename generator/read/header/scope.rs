//! Which of the declarations that clang saw are taken.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glob::Pattern;

use super::clang::{Cursor, File, FileId};
use super::index::Index;
use super::{LeftOut, Options};
use crate::diagnostic::{Error, Origin, Result};

pub struct Scope {
    header: String,
    files: HashSet<FileId>,
    only: Vec<Pattern>,
    exclude: Vec<Pattern>,
    /// A header that is included and not taken, as its `#include` spells it.
    passed_over: Option<String>,
}

impl Scope {
    pub fn new(options: &Options, header: File<'_>, index: &Index<'_>) -> Result<Self> {
        let mut roots = vec![header.id()];
        for pattern in patterns(&options.follow)? {
            roots.extend(followed_files(&pattern, &index.includes)?);
        }
        let mut scope = Self {
            header: options.header.display().to_string(),
            files: with_quoted_includes(roots, &index.includes),
            only: patterns(&options.only)?,
            exclude: patterns(&options.exclude)?,
            passed_over: None,
        };
        let is_passed_over = |include: &&Cursor<'_>| {
            scope.owns(**include)
                && include.included_file().is_some_and(|file| !scope.files.contains(&file.id()))
        };
        scope.passed_over = index.includes.iter().rfind(is_passed_over).map(|found| found.name());
        scope.check_that_each_glob_matches(index)?;
        Ok(scope)
    }

    /// Whether `cursor` is in one of the headers that are being imported.
    pub fn owns(&self, cursor: Cursor<'_>) -> bool {
        cursor.place().is_some_and(|place| self.files.contains(&place.file.id()))
    }

    pub fn wants(&self, name: &str) -> bool {
        self.allows(name) && (self.only.is_empty() || self.only.iter().any(|p| p.matches(name)))
    }

    pub fn allows(&self, name: &str) -> bool {
        !self.exclude.iter().any(|pattern| pattern.matches(name))
    }

    pub fn nothing_found(&self, left_out: &[LeftOut]) -> Error {
        let mut cause = format!("{} declares nothing to bind", self.header);
        for LeftOut { name, reason } in left_out {
            cause += &format!("\nleft out ({reason}): {name}");
        }
        self.suggest_following(Error::new(cause))
    }

    fn suggest_following(&self, error: Error) -> Error {
        let Some(name) = &self.passed_over else { return error };
        let glob = name.rsplit_once('/').map_or(name.clone(), |(folder, _)| format!("{folder}/*"));
        error.with_help(format!(
            "headers in angle brackets are not taken by default; add `--follow '{glob}'`"
        ))
    }

    fn check_that_each_glob_matches(&self, index: &Index<'_>) -> Result<()> {
        let declared = index.declarations.iter().chain(index.macros.values());
        let named = declared.map(|&cursor| (cursor.name(), cursor));
        let enumerators = index.enums.iter().map(|(name, &owner)| (name.clone(), owner));
        let (mut own, mut foreign) = (Vec::new(), Vec::new());
        for (name, cursor) in named.chain(enumerators) {
            if self.owns(cursor) { &mut own } else { &mut foreign }.push(name);
        }
        own.sort();
        let matches =
            |pattern: &Pattern, names: &[String]| names.iter().any(|n| pattern.matches(n));
        match self.only.iter().chain(&self.exclude).find(|pattern| !matches(pattern, &own)) {
            None => Ok(()),
            Some(pattern) if matches(pattern, &foreign) => Err(self.suggest_following(Error::new(
                format!("`{pattern}` matches only in headers that are not being imported"),
            ))),
            Some(pattern) => {
                let names = own.iter().map(String::as_str);
                Err(Error::unknown(&Origin::default(), "item matching", pattern.as_str(), names))
            }
        }
    }
}

fn patterns(globs: &[String]) -> Result<Vec<Pattern>> {
    let parse = |glob: &String| {
        Pattern::new(glob)
            .map_err(|cause| Error::new(format!("`{glob}` is no glob: {}", cause.msg)))
    };
    globs.iter().map(parse).collect()
}

/// The included files whose path, or the end of it, matches.
fn followed_files(pattern: &Pattern, includes: &[Cursor<'_>]) -> Result<Vec<FileId>> {
    let matches = |file: &File<'_>| {
        let path = file.path();
        let parts: Vec<_> = Path::new(&path).iter().collect();
        (0..parts.len()).any(|skipped| {
            pattern.matches_path(&parts[skipped..].iter().collect::<std::path::PathBuf>())
        })
    };
    let included = includes.iter().filter_map(|include| include.included_file());
    let files: Vec<_> = included.filter(matches).map(File::id).collect();
    if files.is_empty() {
        return Err(Error::new(format!("no included header matches `{pattern}`")));
    }
    Ok(files)
}

fn with_quoted_includes(mut pending: Vec<FileId>, includes: &[Cursor<'_>]) -> HashSet<FileId> {
    let mut quoted = HashMap::<FileId, Vec<FileId>>::new();
    for include in includes {
        // The tokens are `#`, `include` and the name.
        let is_quoted = include.tokens().get(2).is_some_and(|name| name.starts_with('"'));
        if let (true, Some(from), Some(to)) = (is_quoted, include.place(), include.included_file())
        {
            quoted.entry(from.file.id()).or_default().push(to.id());
        }
    }
    let mut files = HashSet::new();
    while let Some(file) = pending.pop() {
        files.insert(file);
        pending.extend(quoted.remove(&file).unwrap_or_default());
    }
    files
}
