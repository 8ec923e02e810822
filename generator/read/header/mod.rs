//! Reads a C header into the IR. clang does all the reading of C: see `docs/importing.md`.

// libclang's constants keep their C names, and are matched against.
#![allow(non_upper_case_globals)]

mod compiler;
mod constants;
mod handles;
mod index;
mod macros;
mod names;
mod passing;
mod records;
mod scope;
mod stand_ins;
mod symbols;
mod types;

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::PathBuf;

use clang_sys::*;

use crate::diagnostic::{Error, Note, NoteKind, Result};
use crate::ir::{About, Api, DataModel, Deprecation, Import};
use crate::read::clang::{Cursor, Files};
use compiler::Compiler;
use index::Index;
use names::Names;
use scope::Scope;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub header: PathBuf,
    /// As the linker's `-l` takes it.
    pub library: String,
    /// Globs of names. If there are any, only items that match one are taken.
    pub only: Vec<String>,
    /// Globs of names that are not taken.
    pub exclude: Vec<String>,
    /// Globs of paths: headers that are taken although they are included with angle brackets.
    pub follow: Vec<String>,
    pub clang_arguments: Vec<String>,
}

pub struct Imported {
    pub api: Api,
    pub left_out: Vec<LeftOut>,
    /// What is bound, but not quite as C has it.
    pub notes: Vec<Note>,
    /// Every file that an `#include` brought in, taken or not.
    pub included: Vec<PathBuf>,
}

/// Something that the header declares and that cannot be bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

pub fn read(options: &Options) -> Result<Imported> {
    let compiler = Compiler::new(options)?;
    let unit = compiler.parse_header()?;
    let index = Index::new(&unit);
    let scope = Scope::new(options, compiler.header_in(&unit)?, &index)?;
    let mut reader = Reader {
        model: index.data_model(&unit)?,
        files: Files::new(&unit),
        index: &index,
        scope: &scope,
        names: Names::new(&index),
        pending: VecDeque::new(),
        required: HashSet::new(),
        enumerators: HashSet::new(),
        symbols: BTreeMap::new(),
        api: Api { name: options.library.clone(), ..Api::default() },
        left_out: Vec::new(),
        notes: Vec::new(),
    };
    reader.read_declarations()?;
    reader.read_macros(&compiler)?;
    reader.finish(unit.target().0)
}

/// The state of one import.
struct Reader<'a, 'u> {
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
    symbols: BTreeMap<String, String>,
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

    fn finish(mut self, target: String) -> Result<Imported> {
        if self.api.items().next().is_none() {
            return Err(self.scope.nothing_found(&self.left_out));
        }
        handles::recognise(&mut self.api);
        if target.contains("-apple-") {
            // An asm label spells out the underscore that Mach-O's tools add by themselves.
            for symbol in self.symbols.values_mut().filter(|symbol| symbol.starts_with('_')) {
                symbol.remove(0);
            }
        }
        self.api.import = Some(Import { target, model: self.model, symbols: self.symbols });
        super::validate(&self.api)?;
        let included = self.index.includes.iter().filter_map(|include| include.included_file());
        let included = included.map(|file| file.path().into()).collect();
        Ok(Imported { api: self.api, left_out: self.left_out, notes: self.notes, included })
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
