//! All that the translation unit declares, from whichever header.

use std::collections::HashMap;

use clang_sys::*;
use indexmap::IndexMap;

use super::compiler::MODEL_PROBE;
use crate::diagnostic::{Error, Result};
use crate::ir::DataModel;
use crate::read::clang::{Cursor, Unit};

#[derive(Default)]
pub struct Index<'u> {
    pub includes: Vec<Cursor<'u>>,
    /// The last definition of each.
    pub macros: IndexMap<String, Cursor<'u>>,
    /// Functions, variables and types, with the types that are declared inside records.
    pub declarations: Vec<Cursor<'u>>,
    /// The first declaration of each.
    pub typedefs: HashMap<String, Cursor<'u>>,
    /// The first declaration of each struct, union and enum that has a tag.
    pub tags: HashMap<String, Cursor<'u>>,
    /// Every declaration of each function and variable.
    pub symbols: HashMap<String, Vec<Cursor<'u>>>,
    /// The enum that each enumerator belongs to.
    pub enums: HashMap<String, Cursor<'u>>,
}

impl<'u> Index<'u> {
    pub fn new(unit: &'u Unit) -> Self {
        let mut index = Self::default();
        unit.top_level().into_iter().for_each(|cursor| index.add(cursor));
        index
    }

    fn add(&mut self, cursor: Cursor<'u>) {
        match cursor.kind() {
            CXCursor_InclusionDirective => self.includes.push(cursor),
            CXCursor_MacroDefinition => {
                self.macros.insert(cursor.name(), cursor);
            }
            CXCursor_FunctionDecl | CXCursor_VarDecl => {
                self.symbols.entry(cursor.name()).or_default().push(cursor);
                self.declarations.push(cursor);
            }
            CXCursor_TypedefDecl => {
                self.typedefs.entry(cursor.name()).or_insert(cursor);
                self.declarations.push(cursor);
            }
            CXCursor_StructDecl | CXCursor_UnionDecl | CXCursor_EnumDecl => self.add_tagged(cursor),
            _ => {}
        }
    }

    fn add_tagged(&mut self, cursor: Cursor<'u>) {
        if let Some(tag) = tag_of(cursor) {
            self.tags.entry(tag).or_insert(cursor);
        }
        self.declarations.push(cursor);
        for child in cursor.children() {
            match child.kind() {
                CXCursor_EnumConstantDecl => {
                    self.enums.insert(child.name(), cursor);
                }
                _ => self.add(child),
            }
        }
    }

    pub fn data_model(&self, unit: &Unit) -> Result<DataModel> {
        let (triple, pointer_size) = unit.target();
        let probe = self.symbols.get(MODEL_PROBE).map(|declarations| declarations[0].ty());
        let long_size = probe.and_then(|probe| probe.length());
        let double_align = probe.and_then(|probe| probe.element().length());
        match (pointer_size, long_size, double_align) {
            (8, Some(8), Some(8)) => Ok(DataModel::Lp64),
            (8, Some(4), Some(8)) => Ok(DataModel::Llp64),
            (4, Some(4), Some(8)) => Ok(DataModel::Ilp32),
            (4, Some(4), Some(4)) => Ok(DataModel::Ilp32Align4),
            _ => Err(Error::new(format!("the sizes of C's types on {triple} are not supported"))),
        }
    }
}

/// The `x` of `struct x`. A cursor's own name will not do: newer clangs invent one.
pub fn tag_of(declaration: Cursor<'_>) -> Option<String> {
    let spelling = declaration.ty().spelling();
    let (_keyword, tag) = spelling.split_once(' ')?;
    (!spelling.contains('(')).then(|| tag.to_owned())
}
