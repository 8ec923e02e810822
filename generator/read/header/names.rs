//! Names for types. C keeps tags apart from typedefs and lets a type go unnamed; the IR does not.

use std::collections::{HashMap, HashSet};

use clang_sys::*;

use super::index::{Index, tag_of};
use crate::ir::Tag;
use crate::read::clang::Cursor;
use crate::read::is_identifier;

const MAX_MADE_UP_LENGTH: usize = 80;

/// The fields of a [`crate::ir::TypeDef`] that name it.
#[derive(Clone)]
pub struct TypeName {
    pub name: String,
    pub tag: Option<Tag>,
    pub spelling: Option<String>,
}

pub struct Names<'a, 'u> {
    index: &'a Index<'u>,
    /// The name that was made up for each spelling.
    made_up: HashMap<String, String>,
    taken: HashSet<String>,
    /// Records that C gives no name at all.
    unnamed: HashMap<Cursor<'u>, TypeName>,
}

impl<'a, 'u> Names<'a, 'u> {
    pub fn new(index: &'a Index<'u>) -> Self {
        let taken = index.typedefs.keys().chain(index.tags.keys()).cloned().collect();
        Self { index, made_up: HashMap::new(), taken, unnamed: HashMap::new() }
    }

    pub fn of_typedef(&mut self, name: String) -> TypeName {
        if is_identifier(&name) {
            TypeName { name, tag: None, spelling: None }
        } else {
            self.make_up(&name, name.clone())
        }
    }

    /// The name of a struct, union or enum, if it has a tag or is what a typedef declares.
    pub fn of_tagged(&mut self, declaration: Cursor<'u>) -> Option<TypeName> {
        let Some(name) = tag_of(declaration) else {
            let spelling = declaration.ty().spelling();
            return self.index.typedefs.contains_key(&spelling).then(|| self.of_typedef(spelling));
        };
        let tag = Some(match declaration.kind() {
            CXCursor_UnionDecl => Tag::Union,
            CXCursor_EnumDecl => Tag::Enum,
            _ => Tag::Struct,
        });
        let spelling = declaration.ty().spelling();
        Some(match self.index.typedefs.get(&name).map(|typedef| typedef.underlying_type()) {
            Some(ty) if ty.spelling() == spelling && !ty.is_const() => self.of_typedef(name),
            None if is_identifier(&name) => TypeName { name, tag, spelling: None },
            _ => TypeName { tag, ..self.make_up(&spelling, spelling.clone()) },
        })
    }

    /// The name of a record that has none, made from that of the first `user` to mention it.
    pub fn of_unnamed(&mut self, record: Cursor<'u>, user: Cursor<'u>) -> TypeName {
        if let Some(name) = self.unnamed.get(&record) {
            return name.clone();
        }
        let mut object = match user.kind() {
            CXCursor_TypedefDecl => format!("*({} *)0", user.name()),
            _ => user.name(),
        };
        let mut ty = user.ty();
        while ty.is_array() || ty.kind() == CXType_Pointer {
            ty = if ty.is_array() { ty.element() } else { ty.pointee() };
            object.insert(0, '*');
        }
        let keyword = if record.kind() == CXCursor_UnionDecl { "union" } else { "struct" };
        let name = TypeName {
            name: self.unused(&format!("{}_{keyword}", user.name())),
            tag: None,
            spelling: Some(format!("__typeof__({object})")),
        };
        self.unnamed.insert(record, name.clone());
        name
    }

    /// A name like `wish` for the type that C spells `spelling`, the same each time.
    pub fn make_up(&mut self, wish: &str, spelling: String) -> TypeName {
        let name = self.made_up.get(&spelling).cloned().unwrap_or_else(|| self.unused(wish));
        self.made_up.insert(spelling.clone(), name.clone());
        TypeName { name, tag: None, spelling: Some(spelling) }
    }

    fn unused(&mut self, wish: &str) -> String {
        let words = wish.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
        let mut name = words.collect::<Vec<_>>().join("_");
        name.truncate(MAX_MADE_UP_LENGTH);
        if !is_identifier(&name) {
            name.insert_str(0, "c_");
        }
        while !self.taken.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}

/// clang also allows `$` and much of Unicode in a name.
pub const ODD_NAME: &str = "its name is too long, or not plain ASCII letters, digits and `_`";
