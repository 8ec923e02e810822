//! Which of the declarations that clang saw are taken.

use std::collections::{HashMap, HashSet};

use super::LeftOut;
use super::index::Index;
use crate::diagnostic::{Error, Origin, Result};
use crate::ir::Recipe;
use crate::pattern::Pattern;
use crate::read::clang::{Cursor, File, FileId};

pub struct Scope<'o> {
    header: String,
    files: HashSet<FileId>,
    only: Vec<Pattern<'o>>,
    exclude: Vec<Pattern<'o>>,
    /// A header that is included and not taken, as its `#include` spells it.
    passed_over: Option<String>,
}

impl<'o> Scope<'o> {
    pub fn new(recipe: &'o Recipe, headers: &[File<'_>], index: &Index<'_>) -> Result<Self> {
        let mut roots = headers.iter().map(|header| header.id()).collect::<Vec<_>>();
        for glob in &recipe.follow {
            roots.extend(followed_files(glob, &index.includes)?);
        }
        let mut scope = Self {
            header: recipe.headers.join(", "),
            files: with_quoted_includes(roots, &index.includes),
            only: patterns(&recipe.only)?,
            exclude: patterns(&recipe.exclude)?,
            passed_over: None,
        };
        let is_passed_over = |include: &&Cursor<'_>| {
            scope.owns(**include)
                && include.included_file().is_some_and(|file| !scope.files.contains(&file.id()))
        };
        scope.passed_over = index.includes.iter().rfind(is_passed_over).map(|found| found.name());
        scope.check_that_each_glob_matches(recipe, index)?;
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

    fn check_that_each_glob_matches(&self, recipe: &Recipe, index: &Index<'_>) -> Result<()> {
        let declared = index.declarations.iter().chain(index.macros.values());
        let named = declared.map(|&cursor| (cursor.name(), cursor));
        let enumerators = index.enums.iter().map(|(name, &owner)| (name.clone(), owner));
        let mut own = Vec::new();
        let mut foreign = Vec::new();
        for (name, cursor) in named.chain(enumerators) {
            if self.owns(cursor) { &mut own } else { &mut foreign }.push(name);
        }
        own.sort();
        let patterns = self.only.iter().chain(&self.exclude);
        for (pattern, glob) in patterns.zip(recipe.only.iter().chain(&recipe.exclude)) {
            let matches = |names: &[String]| names.iter().any(|name| pattern.matches(name));
            if matches(&own) {
                continue;
            }
            return Err(if matches(&foreign) {
                let cause = format!("`{glob}` matches only in headers that are not being imported");
                self.suggest_following(Error::new(cause))
            } else {
                let names = own.iter().map(String::as_str);
                Error::unknown(&Origin::default(), "item matching", glob, names)
            });
        }
        Ok(())
    }
}

/// The structs and unions that `globs` name, by their tags or by typedefs.
pub fn records_named<'u>(globs: &[String], index: &Index<'u>) -> Result<HashSet<Cursor<'u>>> {
    let named = index.tags.iter().chain(&index.typedefs);
    let records: Vec<_> =
        named.filter(|(_, own)| own.ty().kind() == clang_sys::CXType_Record).collect();
    let mut found = HashSet::new();
    for (pattern, glob) in patterns(globs)?.iter().zip(globs) {
        let mut matches = records.iter().filter(|(name, _)| pattern.matches(name)).peekable();
        if matches.peek().is_none() {
            let mut names: Vec<_> = records.iter().map(|(name, _)| name.as_str()).collect();
            names.sort_unstable();
            return Err(Error::unknown(
                &Origin::default(),
                "struct or union matching",
                glob,
                names,
            ));
        }
        found.extend(matches.map(|(_, declaration)| declaration.ty().declaration()));
    }
    Ok(found)
}

fn patterns(globs: &[String]) -> Result<Vec<Pattern<'_>>> {
    globs.iter().map(|glob| Pattern::new(glob, &Origin::default())).collect()
}

/// The included files whose path, or the end of it, matches.
fn followed_files(glob: &str, includes: &[Cursor<'_>]) -> Result<Vec<FileId>> {
    let pattern = Pattern::new(glob, &Origin::default())?;
    let matches = |file: &File<'_>| {
        let path = file.path().replace(std::path::MAIN_SEPARATOR, "/");
        let mut ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        pattern.matches(&path) || ends.any(|end| pattern.matches(end))
    };
    let included = includes.iter().filter_map(|include| include.included_file());
    let files: Vec<_> = included.filter(matches).map(File::id).collect();
    if files.is_empty() {
        return Err(Error::new(format!("no included header matches `{glob}`")));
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
