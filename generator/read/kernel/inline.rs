//! Puts included files in the place of their `#include`, and leaves all else to the driver.
//!
//! An include under a condition is inlined whether or not the condition holds, since it may hold on
//! a device. `#line` directives lead a build log back to the user's files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;

use super::arguments::Arguments;
use super::directives::{self, Directive, Line};
use crate::diagnostic::{Error, MAX_INPUT_BYTES, Note, NoteKind, Origin, Result, Source};

/// Files within files. clang has the same limit.
const MAX_DEPTH: usize = 200;

/// How often a file with no guard may be open at once. Including itself once is a way to make
/// a kernel for each of several types.
const MAX_RECURSION: usize = 2;

pub struct Inlined {
    pub text: String,
    /// Every file that was read.
    pub inputs: Vec<PathBuf>,
    pub notes: Vec<Note>,
}

/// The files that clang found, by the file and the line of the `#include`. Only clang can tell what
/// a macro there stands for.
#[derive(Default)]
pub struct Inclusions(HashMap<(PathBuf, usize), Vec<PathBuf>>);

impl Inclusions {
    pub fn add(&mut self, file: &Path, line: usize, included: PathBuf) {
        let found = self.0.entry((identity(file), line)).or_default();
        if !found.iter().any(|earlier| identity(earlier) == identity(&included)) {
            found.push(included);
        }
    }

    fn at(&self, file: &Text, line: &Line) -> &[PathBuf] {
        let found = line.numbers.clone().find_map(|at| self.0.get(&(file.identity.clone(), at)));
        found.map_or(&[], Vec::as_slice)
    }
}

/// The same for a file however its path is spelled.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn inline(file: &Path, arguments: &Arguments, inclusions: &Inclusions) -> Result<Inlined> {
    let mut inliner = Inliner {
        arguments,
        inclusions,
        files: IndexMap::new(),
        open: Vec::new(),
        branches: Vec::new(),
        branch_count: 0,
        copies: Vec::new(),
        definers: arguments.macro_names().map(|name| (name.to_owned(), PathBuf::new())).collect(),
        text: String::new(),
        notes: Vec::new(),
    };
    for root in arguments.roots(file) {
        inliner.include(&root)?;
    }
    let inputs = inliner.files.values().map(|file| file.path.clone()).collect();
    Ok(Inlined { text: inliner.text, inputs, notes: inliner.notes })
}

/// A file, split into lines.
struct Text {
    path: PathBuf,
    identity: PathBuf,
    text: String,
    lines: Vec<Line>,
    guard: Option<String>,
    /// The macro that does the work of its `#pragma once`, which has no meaning once it is inlined.
    once_guard: Option<String>,
}

impl Text {
    fn read(path: &Path, number: usize) -> Result<Self> {
        let failed = |cause| Error::io("read", path, &cause);
        if fs::metadata(path).map_err(failed)?.len() > MAX_INPUT_BYTES {
            return Err(too_large(path));
        }
        let bytes = fs::read(path).map_err(failed)?;
        let mut text = String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .replace('\0', " ");
        // The last line must not run into what follows the file.
        if !text.ends_with('\n') {
            text.push('\n');
        }
        if text.trim_ascii_end().ends_with('\\') {
            text.push('\n');
        }
        let lines = directives::lines(&text);
        let is_once = lines.iter().filter_map(Line::directive).any(|found| found.is_pragma_once());
        Ok(Self {
            path: path.to_owned(),
            identity: identity(path),
            guard: directives::guard(&lines).map(str::to_owned),
            once_guard: is_once.then(|| format!("CLBIND_ONCE_{number}")),
            text,
            lines,
        })
    }

    fn origin(&self, line: &Line) -> Origin {
        Source::new(self.path.display().to_string(), self.text.as_str()).at(line.span.start)
    }
}

/// A place where a file with a guard has been inlined.
struct GuardedCopy {
    file: Rc<Text>,
    branches: Vec<usize>,
}

struct Inliner<'a> {
    arguments: &'a Arguments,
    inclusions: &'a Inclusions,
    /// By identity.
    files: IndexMap<PathBuf, Rc<Text>>,
    /// The files that are being inlined, outermost first.
    open: Vec<Rc<Text>>,
    /// A number for each branch of an `#if` that encloses the current line.
    branches: Vec<usize>,
    branch_count: usize,
    copies: Vec<GuardedCopy>,
    /// The first file to define each macro.
    definers: HashMap<String, PathBuf>,
    text: String,
    notes: Vec<Note>,
}

impl Inliner<'_> {
    fn include(&mut self, path: &Path) -> Result<()> {
        let file = self.load(path)?;
        // A copy in a branch that encloses this one is sure to have been compiled by now.
        let is_earlier_copy = |copy: &GuardedCopy| {
            Rc::ptr_eq(&copy.file, &file) && self.branches.starts_with(&copy.branches)
        };
        if self.copies.iter().any(is_earlier_copy) {
            return Ok(());
        }
        let recursion = self.open.iter().filter(|open| Rc::ptr_eq(open, &file)).count();
        if recursion >= MAX_RECURSION || self.open.len() >= MAX_DEPTH {
            self.text += "#error \"the includes are nested more deeply than clbind can inline\"\n";
            return Ok(());
        }
        if (self.text.len() + file.text.len()) as u64 > MAX_INPUT_BYTES {
            return Err(too_large(&self.open.first().unwrap_or(&file).path));
        }
        if file.guard.is_some() || file.once_guard.is_some() {
            self.copies
                .push(GuardedCopy { file: Rc::clone(&file), branches: self.branches.clone() });
        }

        self.open.push(Rc::clone(&file));
        if let Some(guard) = &file.once_guard {
            self.text += &format!("#ifndef {guard}\n#define {guard}\n");
        }
        self.copy_lines(&file, path)?;
        if file.once_guard.is_some() {
            self.text += "#endif\n";
        }
        self.open.pop();
        Ok(())
    }

    fn load(&mut self, path: &Path) -> Result<Rc<Text>> {
        if let Some(file) = self.files.get(&identity(path)) {
            return Ok(Rc::clone(file));
        }
        let file = Rc::new(Text::read(path, self.files.len())?);
        let probes_for_file = |line: &&Line| {
            line.directive().is_some_and(|directive| directive.rest.contains("__has_include"))
        };
        if let Some(line) = file.lines.iter().find(probes_for_file) {
            let message = "`__has_include` is left to the driver, which will not find your files";
            self.notes.push(Note::new(NoteKind::Assumed, &file.origin(line), message));
        }
        self.files.insert(file.identity.clone(), Rc::clone(&file));
        Ok(file)
    }

    fn copy_lines(&mut self, file: &Text, path: &Path) -> Result<()> {
        let name = self.arguments.shown(path).replace(['"', '\n', '\r'], "_");
        let outer_branches = self.branches.len();
        // A file's own guard always holds the first time, unless another file uses the same macro.
        let mut is_before_guard = (file.guard.as_ref())
            .is_some_and(|guard| self.definers.get(guard).is_none_or(|by| *by == file.identity));
        // The driver skips a `#line` in a branch that it leaves out, so each later branch needs one.
        let mut has_shifted = false;

        self.text += &format!("#line 1 \"{name}\"\n");
        for line in &file.lines {
            let written = &file.text[line.span.clone()];
            let Some(directive) = line.directive() else {
                self.text += written;
                continue;
            };
            let mut needs_line_number = false;
            if directive.is_pragma_once() {
                self.text += &"\n".repeat(line.numbers.len());
            } else if let Some(included) = self.resolve(file, path, line, &directive)? {
                self.include(&included)?;
                needs_line_number = true;
                has_shifted |= self.branches.len() > outer_branches;
            } else {
                self.text += written;
            }

            if directive.starts_other_branch() || directive.name == "endif" {
                self.branches.truncate(outer_branches.max(self.branches.len().saturating_sub(1)));
                needs_line_number = has_shifted;
            }
            let opens = directive.opens_condition() && !std::mem::take(&mut is_before_guard);
            if opens || directive.starts_other_branch() {
                self.branch_count += 1;
                self.branches.push(self.branch_count);
            }
            has_shifted &= self.branches.len() > outer_branches;
            self.track_macro(file, &directive);
            if needs_line_number {
                self.text += &format!("#line {} \"{name}\"\n", line.numbers.end);
            }
        }
        self.branches.truncate(outer_branches);
        Ok(())
    }

    fn track_macro(&mut self, file: &Text, directive: &Directive<'_>) {
        let name = directive.subject();
        match directive.name {
            "define" if !self.definers.contains_key(name) => {
                self.definers.insert(name.to_owned(), file.identity.clone());
            }
            "undef" => self.copies.retain(|copy| copy.file.guard.as_deref() != Some(name)),
            _ => {}
        }
    }

    /// The file that a directive includes. One that is not found stays an `#include`: it is in a
    /// branch for another compiler, or clang would have refused it.
    fn resolve(
        &self,
        file: &Text,
        path: &Path,
        line: &Line,
        directive: &Directive<'_>,
    ) -> Result<Option<PathBuf>> {
        if !matches!(directive.name, "include" | "include_next") {
            return Ok(None);
        }
        let between = |open, close| directive.rest.strip_prefix(open)?.split(close).next();
        let searched = match (between('"', '"'), between('<', '>')) {
            (Some(name), _) => self.arguments.find(Path::new(name), path.parent()),
            (_, Some(name)) => self.arguments.find(Path::new(name), None),
            _ => None,
        };
        match self.inclusions.at(file, line) {
            [] => Ok(searched),
            // How clang spells a path depends on its version.
            [found] if searched.as_deref().map(identity) == Some(identity(found)) => Ok(searched),
            [found] => Ok(Some(found.clone())),
            _ => Err(Error::at(&file.origin(line), "this names another file each time it is read")
                .with_help("include each of those files by its name")),
        }
    }
}

fn too_large(path: &Path) -> Error {
    let limit = MAX_INPUT_BYTES >> 20;
    Error::new(format!(
        "{} with its includes is larger than the limit of {limit} MiB",
        path.display()
    ))
}
