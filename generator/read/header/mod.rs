//! Reads a C header into the IR. clang does all the reading of C: see `docs/importing.md`.

// libclang's constants keep their C names, and are matched against.
#![allow(non_upper_case_globals)]

mod attributes;
mod compiler;
mod constants;
mod eightbytes;
mod expansions;
mod function_macros;
mod handles;
mod index;
mod library;
mod macros;
mod names;
mod object_macros;
mod objects;
mod passing;
mod probes;
mod records;
mod scope;
mod stand_ins;
mod symbols;
mod types;
mod wrappers;

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use clang_sys::*;

use crate::diagnostic::{Error, Note, NoteKind, Result};
use crate::ir::{About, Api, DataModel, Deprecation, Import, Recipe};
use crate::read::clang::{Cursor, Files};
use attributes::Attributes;
use compiler::Compiler;
use index::Index;
use library::Library;
pub use library::uses_sonames;
use names::Names;
use passing::Passing;
use scope::Scope;

pub struct Imported {
    pub api: Api,
    pub left_out: Vec<LeftOut>,
    /// Macros with nothing to bind: include guards, empty ones, and those for attributes.
    pub markers: Vec<String>,
    /// What is bound, but not quite as C has it.
    pub notes: Vec<Note>,
    /// The C file that the recipe's `wrap_inline` asks for.
    pub wrappers: Option<CFile>,
    /// Every header that clang read.
    pub inputs: BTreeSet<PathBuf>,
}

impl Imported {
    /// What was left out, with one line for each reason: a header may have hundreds of macros.
    pub fn losses(&self) -> Vec<String> {
        let mut by_reason = indexmap::IndexMap::<&str, Vec<&str>>::new();
        for LeftOut { name, reason } in &self.left_out {
            by_reason.entry(reason).or_default().push(name);
        }
        by_reason
            .iter()
            .map(|(reason, names)| format!("left out ({reason}): {}", names.join(", ")))
            .collect()
    }
}

pub struct CFile {
    pub path: PathBuf,
    pub text: String,
}

/// Something that the header declares and that cannot be bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

/// Paths in the recipe are relative to `folder`, which is empty for the current one.
pub fn read(recipe: &Recipe, folder: &Path) -> Result<Imported> {
    let compiler = Compiler::new(recipe, folder)?;
    let unit = compiler.parse_headers()?;
    let index = Index::new(&unit);
    let scope = Scope::new(recipe, &compiler.headers_in(&unit)?, &index)?;
    let (target, pointer_size) = unit.target();
    let attributes = Attributes::new(&unit, &index, &recipe.allow_attributes);
    let opaque = scope::records_named(&recipe.opaque, &index)?;
    let mut reader = Reader {
        recipe,
        compiler: &compiler,
        passing: Passing {
            target: &target,
            pointer_size,
            attributes: &attributes,
            opaque: &opaque,
        },
        model: index.data_model(&unit)?,
        files: Files::new(&unit),
        index: &index,
        scope: &scope,
        names: Names::new(&index),
        pending: VecDeque::new(),
        required: HashSet::new(),
        enumerators: HashSet::new(),
        typed_constants: Vec::new(),
        symbols: BTreeMap::new(),
        wrapped: Vec::new(),
        api: Api::default(),
        left_out: Vec::new(),
        markers: Vec::new(),
        notes: Vec::new(),
    };
    reader.read_declarations()?;
    reader.read_macros()?;
    reader.finish(folder)
}

/// The state of one import.
struct Reader<'a, 'u> {
    recipe: &'a Recipe,
    compiler: &'a Compiler,
    passing: Passing<'a, 'u>,
    model: DataModel,
    files: Files<'u>,
    index: &'a Index<'u>,
    scope: &'a Scope<'a>,
    names: Names<'a, 'u>,
    /// Types that have been referred to and are still to be defined. A queue keeps a long chain of
    /// structs off the stack.
    pending: VecDeque<(names::TypeName, Cursor<'u>)>,
    /// The names of all types that have ever been pending.
    required: HashSet<String>,
    /// The names of all enumerators that have been read.
    enumerators: HashSet<String>,
    /// Constant pointers and structs, which clang evaluates all at once at the end.
    typed_constants: Vec<(Cursor<'u>, objects::Object)>,
    symbols: BTreeMap<String, String>,
    /// The inline functions that are bound through the C file.
    wrapped: Vec<String>,
    markers: Vec<String>,
    api: Api,
    left_out: Vec<LeftOut>,
    notes: Vec<Note>,
}

impl<'u> Reader<'_, 'u> {
    fn read_declarations(&mut self) -> Result<()> {
        for &declaration in &self.index.declarations {
            if !self.scope.owns(declaration) {
                continue;
            }
            if declaration.kind() == CXCursor_EnumDecl {
                self.read_enumerators(declaration, |scope, name| scope.wants(name));
            }
            if self.scope.wants(&declaration.name()) {
                match declaration.kind() {
                    CXCursor_FunctionDecl | CXCursor_VarDecl => self.read_symbol(declaration)?,
                    _ => self.read_type(declaration)?,
                }
            }
            self.define_pending_types()?;
        }
        Ok(())
    }

    fn finish(mut self, folder: &Path) -> Result<Imported> {
        if self.api.items().next().is_none() {
            return Err(self.scope.nothing_found(&self.left_out));
        }
        handles::recognise(&mut self.api);
        let Self { mut api, recipe, left_out, markers, notes, .. } = self;
        let Library { name, soname } = Library::find(recipe, folder, self.passing.target);
        api.name = name;
        api.import = Some(Import {
            symbols: self.symbols,
            soname,
            recipe: Some(recipe.clone()),
            ..Import::new(self.passing.target.to_owned(), self.model)
        });
        super::validate(&api)?;

        let wrappers = recipe.wrap_inline.as_ref().map(|path| CFile {
            path: folder.join(path),
            text: wrappers::source(&api, recipe, folder, Path::new(path), &self.wrapped),
        });
        let included = self.index.includes.iter().filter_map(|include| include.included_file());
        let paths = included.map(|file| file.path()).chain(recipe.headers.iter().cloned());
        let inputs = paths.map(|path| folder.join(path)).collect();
        Ok(Imported { api, left_out, markers, notes, wrappers, inputs })
    }

    fn about(&mut self, declaration: Cursor<'u>) -> About {
        About {
            deprecated: declaration.is_deprecated().then_some(Deprecation::Always),
            doc: self.doc(declaration),
            origin: self.files.origin(declaration.place()),
        }
    }

    /// The prose of other libraries' headers is not copied.
    fn doc(&mut self, declaration: Cursor<'u>) -> Option<String> {
        self.scope.owns(declaration).then(|| self.files.doc(declaration)).flatten()
    }

    fn leave_out(&mut self, name: &str, reason: impl Into<String>) {
        self.left_out.push(LeftOut { name: name.to_owned(), reason: reason.into() });
    }

    fn assume(&mut self, at: Cursor<'u>, message: String) {
        let origin = self.files.origin(at.place());
        self.notes.push(Note::new(NoteKind::Assumed, &origin, message));
    }

    fn error(&mut self, at: Cursor<'u>, cause: String) -> Error {
        Error::at(&self.files.origin(at.place()), cause)
    }
}
