//! The entries of `<types>`: typedefs, structs, headers, and macros too.

use std::collections::{HashMap, HashSet};

use super::slips::{Missing, MissingKind};
use super::text::{CText, Failure, marked_name};
use super::{Reader, children, conflict, entries};
use crate::diagnostic::{Error, NoteKind, Result};
use crate::ir::*;
use crate::read::c::{self, Typedef};
use crate::read::is_identifier;
use crate::read::xml::Element;

pub struct Entry<'a> {
    pub element: &'a Element<'a>,
    pub name: &'a str,
    pub c_text: CText,
    pub form: Form<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form<'a> {
    Macro,
    Typedef,
    Record(RecordKind),
    /// A `<proto>` and `<param>`s.
    FunctionPointer,
    AliasOf(&'a str),
    /// A C enum, whose values are in an `<enums>` of its name.
    Enum,
    External,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    BeforeConstants,
    AfterConstants,
}

impl Entry<'_> {
    fn stage(&self) -> Stage {
        match self.form {
            Form::Record(_) | Form::FunctionPointer => Stage::AfterConstants,
            Form::Typedef if self.c_text.text.contains(['[', '{']) => Stage::AfterConstants,
            _ => Stage::BeforeConstants,
        }
    }
}

impl<'a> Reader<'a> {
    /// Learns the names of the types and macros, which may be used before they are defined.
    pub(super) fn declare_types(&mut self, root: &'a Element<'a>) -> Result<Vec<Entry<'a>>> {
        self.tags.learn(&self.api);
        let mut declared = Vec::new();
        for element in entries(root, "types", "type") {
            let name = match marked_name(element.child("proto").unwrap_or(element)) {
                Some(name) => name,
                None => self.required(element, "name")?,
            };
            let c_text = CText::of_element(element);
            let form = form(element, &c_text);
            let is_header = element.value("category") == Some("include")
                && (!is_identifier(name) || c::has_directive(&c_text.text, "include"));
            if is_header {
                self.headers.insert(name);
            } else if !is_basic_type(name) && self.check_name(name, element) {
                let names = if form == Form::Macro {
                    &mut self.names.values
                } else {
                    &mut self.names.types
                };
                names.insert(name);
                if matches!(form, Form::Record(_)) || c_text.text.contains('{') {
                    self.tags.define(name);
                }
                declared.push(Entry { element, name, c_text, form });
            }
        }
        Ok(declared)
    }

    pub(super) fn read_types(&mut self, entries: &[Entry<'a>], stage: Stage) -> Result<()> {
        let inherited: HashSet<String> = self.api.types.names().map(str::to_owned).collect();
        let mut overaligned = Vec::new();
        for entry in entries.iter().filter(|entry| entry.stage() == stage) {
            let read = self.type_kind(entry);
            let Some((kind, aligned)) = self.accept(entry.name, read)?.flatten() else { continue };
            let mut definition = TypeDef::new(entry.name, kind, self.origin(entry.element));
            self.resolve_tags_of_type(&mut definition);
            let is_new = !inherited.contains(entry.name);
            match aligned.filter(|&bytes| is_new && self.exceeds_size(bytes, &definition.kind)) {
                Some(bytes) => overaligned.push((definition, bytes)),
                None => self.add_type(definition)?,
            }
        }
        for (definition, bytes) in overaligned {
            self.add_overaligned(definition, bytes);
        }
        Ok(())
    }

    /// Puts the types in the order of the file, which the two stages upset.
    pub(super) fn restore_type_order(&mut self, entries: &[Entry<'a>]) {
        let positions: HashMap<_, _> = entries
            .iter()
            .enumerate()
            .rev()
            .map(|(position, entry)| (entry.name, position))
            .collect();
        self.api.types.sort_by_key(|definition| positions.get(definition.name.as_str()).copied());
    }

    /// What an entry is defined as, and its `aligned(N)`; `None` for a macro.
    fn type_kind(&mut self, entry: &Entry<'a>) -> Result<Option<(TypeKind, Option<u64>)>, Failure> {
        let kind = match entry.form {
            Form::Macro => return Ok(None),
            Form::Typedef => {
                let Typedef { name, ty, tag, aligned } =
                    self.parse(entry.name, &entry.c_text, c::typedef)?;
                self.check_declares(entry.element, entry.name, &name)?;
                if let Some(tag) = tag {
                    self.tags.define_tag(tag, entry.name);
                }
                let kind = match ty {
                    Type::Record(record) => TypeKind::Record(*record),
                    ty => TypeKind::Alias(ty),
                };
                return Ok(Some((kind, aligned)));
            }
            Form::Record(kind) => self.record(entry, kind)?,
            Form::FunctionPointer => {
                let function = Type::Function(Box::new(self.signature(entry.name, entry.element)?));
                TypeKind::Alias(Type::pointer(function, false))
            }
            Form::AliasOf(target) => {
                let origin = self.origin(entry.element);
                let missing = Missing { kind: MissingKind::Type, name: target.to_owned(), origin };
                if !self.scope().has_type(target) && !self.supply(&missing) {
                    return Err(Failure::Missing(missing));
                }
                TypeKind::Alias(Type::named(target))
            }
            Form::Enum => TypeKind::Alias(Type::Primitive(Primitive::Int)),
            Form::External => TypeKind::External,
        };
        Ok(Some((kind, None)))
    }

    fn record(&mut self, entry: &Entry<'a>, kind: RecordKind) -> Result<TypeKind, Failure> {
        let mut fields = Vec::new();
        for member in children(entry.element, "member") {
            let declared = self.parse(entry.name, &CText::of_element(member), c::members)?;
            if declared.is_empty() {
                let cause = format!("a <member> of `{}` declares nothing", entry.name);
                return Err(Error::at(&self.origin(member), cause).into());
            }
            fields.extend(declared);
        }
        Ok(if fields.is_empty() {
            TypeKind::Opaque
        } else {
            TypeKind::Record(Record::new(kind, fields))
        })
    }

    fn add_type(&mut self, definition: TypeDef) -> Result<()> {
        use TypeKind::{External, Opaque, Record};
        let Some(first) = self.api.types.get(&definition.name) else {
            self.api.types.insert(definition);
            return Ok(());
        };
        match (&first.kind, &definition.kind) {
            (first, second) if first == second => {}
            // A mere declaration yields to a definition.
            (_, External) | (Record(_), Opaque) => {}
            (External, _) | (Opaque, Record(_)) => drop(self.api.types.insert(definition)),
            _ => {
                return Err(conflict(
                    &definition.name,
                    &definition.about.origin,
                    &first.about.origin,
                ));
            }
        }
        Ok(())
    }

    /// The headers dropped `aligned(N)` where N is the type's size, so only a larger N is of note.
    fn exceeds_size(&self, alignment: u64, kind: &TypeKind) -> bool {
        match kind {
            TypeKind::Alias(ty) => match c::resolve(&self.api, ty) {
                Type::Primitive(primitive) => alignment > primitive.size(DataModel::Lp64),
                _ => true,
            },
            _ => true,
        }
    }

    /// A type that is aligned beyond its size is a slip, and yields to any other of its name.
    fn add_overaligned(&mut self, definition: TypeDef, bytes: u64) {
        let name = &definition.name;
        let origin = definition.about.origin.clone();
        let message = if self.api.types.contains(name) {
            format!(
                "`{name}` is defined twice; this definition, whose size and alignment disagree, is ignored"
            )
        } else {
            let message = format!("`aligned({bytes})` on `{name}` is ignored");
            self.api.types.insert(definition);
            message
        };
        self.note(NoteKind::Assumed, &origin, message);
    }
}

fn form<'a>(element: &'a Element<'a>, c_text: &CText) -> Form<'a> {
    let is_bare = c_text.text.trim().is_empty() || element.child("member").is_some();
    match (element.value("alias"), element.value("category")) {
        (Some(target), _) => Form::AliasOf(target),
        _ if element.child("proto").is_some() => Form::FunctionPointer,
        (_, Some("union")) if is_bare => Form::Record(RecordKind::Union),
        (_, Some("struct")) if is_bare => Form::Record(RecordKind::Struct),
        _ if element.child("member").is_some() => Form::Record(RecordKind::Struct),
        (_, Some("enum")) if is_bare => Form::Enum,
        _ if is_bare => Form::External,
        _ if c::has_directive(&c_text.text, "define") => Form::Macro,
        _ => Form::Typedef,
    }
}

/// Whether C or its standard headers define `name`, as they do `unsigned int` and `size_t`.
pub fn is_basic_type(name: &str) -> bool {
    matches!(c::type_name(name), Ok(Type::Void | Type::Primitive(_)))
}
