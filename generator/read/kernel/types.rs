//! The types that kernels share with the host.

use std::collections::HashMap;

use clang_sys::*;
use indexmap::IndexMap;

use super::own_files::OwnFiles;
use crate::diagnostic::{Error, Result};
use crate::ir::kernel::{
    Alias, Body, Constant, Definition, Enumerator, Member, Record, Scalar, Type, Value,
};
use crate::read::clang::{CType, Cursor};
use crate::read::limits::{MAX_EXPANDED_DEPTH, MAX_TYPE_SIZE};

/// The integers that are as wide as a device's addresses.
const ADDRESS_SIZED: [&str; 4] = ["size_t", "ptrdiff_t", "intptr_t", "uintptr_t"];

pub struct Types<'u> {
    pub files: OwnFiles<'u>,
    /// The typedefs of each struct, union and enum, in their order.
    typedefs: HashMap<Cursor<'u>, Vec<Cursor<'u>>>,
    indices: HashMap<Cursor<'u>, usize>,
    pub definitions: Vec<Definition>,
    aliases: IndexMap<String, Type>,
    depth: usize,
}

pub struct Finished {
    pub definitions: Vec<Definition>,
    /// How many of the first definitions the kernels use. The rest are enums.
    pub used_count: usize,
    pub aliases: Vec<Alias>,
    /// The enumerators of enums that have no name.
    pub constants: IndexMap<String, Constant>,
}

/// The member or parameter that has a type.
#[derive(Clone)]
pub struct User<'u> {
    pub cursor: Cursor<'u>,
    /// As a message names it.
    pub description: String,
    /// The name for its type, if that has none.
    pub type_name: String,
    /// An expression of OpenCL C that has the type.
    pub expression: Option<String>,
}

impl<'u> Types<'u> {
    pub fn new(top_level: &[Cursor<'u>], files: OwnFiles<'u>) -> Self {
        let mut typedefs = HashMap::<_, Vec<_>>::new();
        for &typedef in top_level.iter().filter(|cursor| cursor.kind() == CXCursor_TypedefDecl) {
            let named = typedef.underlying_type();
            if matches!(named.kind(), CXType_Record | CXType_Enum) {
                typedefs.entry(named.declaration()).or_default().push(typedef);
            }
        }
        Self {
            files,
            typedefs,
            indices: HashMap::new(),
            definitions: Vec::new(),
            aliases: IndexMap::new(),
            depth: 0,
        }
    }

    /// Reads a type, and defines all that it contains.
    pub fn read(&mut self, ty: CType<'u>, user: &User<'u>) -> Result<Type> {
        if self.depth >= MAX_EXPANDED_DEPTH || ty.size().is_some_and(|size| size > MAX_TYPE_SIZE) {
            return Err(self.refuse(user, "is too large or too deeply nested"));
        }
        self.depth += 1;
        let read = self.read_canonical(ty, user);
        self.depth -= 1;
        let read = read?;
        for typedef in ty.typedefs() {
            if self.files.holds(typedef) {
                self.aliases.entry(typedef.name()).or_insert_with(|| read.clone());
            }
        }
        Ok(read)
    }

    fn read_canonical(&mut self, ty: CType<'u>, user: &User<'u>) -> Result<Type> {
        let read = match ty.kind() {
            CXType_Record => Some(self.define(ty.declaration(), user)?),
            CXType_Enum if self.name_of(ty.declaration()).is_some() => {
                Some(self.define(ty.declaration(), user)?)
            }
            CXType_ConstantArray | CXType_IncompleteArray => {
                let expression = user.expression.as_ref().map(|array| format!("{array}[0]"));
                let element = self.read(ty.element(), &User { expression, ..user.clone() })?;
                Some(Type::Array { element: Box::new(element), length: ty.length().unwrap_or(0) })
            }
            CXType_ExtVector => (scalar(ty.canonical().element()).zip(ty.length()))
                .filter(|(element, _)| !matches!(element, Scalar::Bool | Scalar::SignedChar))
                .filter(|(_, lanes)| matches!(lanes, 2 | 3 | 4 | 8 | 16))
                .map(|(element, lanes)| Type::Vector { element, lanes }),
            CXType_Atomic => scalar(ty.atomic_value()).map(Type::Atomic),
            _ => scalar(ty).map(Type::Scalar),
        };
        read.ok_or_else(|| {
            self.refuse(
                user,
                &format!("has the type `{}`, which the host cannot share", ty.spelling()),
            )
        })
    }

    fn refuse(&mut self, user: &User<'u>, problem: &str) -> Error {
        self.files.error(user.cursor, format!("{} {problem}", user.description))
    }

    /// A typedef in the file of the definition is preferred, since every includer sees that one.
    fn name_of(&mut self, declaration: Cursor<'u>) -> Option<String> {
        let typedefs = self.typedefs.get(&declaration).map_or(&[][..], Vec::as_slice);
        let file = |cursor: Cursor<'u>| cursor.place().map(|place| place.file.id());
        let beside = typedefs.iter().find(|&&typedef| file(typedef) == file(declaration));
        (beside.map(|typedef| typedef.name()))
            .or_else(|| tag(declaration))
            .or_else(|| typedefs.first().map(|typedef| typedef.name()))
    }

    fn define(&mut self, declaration: Cursor<'u>, user: &User<'u>) -> Result<Type> {
        if let Some(&index) = self.indices.get(&declaration) {
            return Ok(Type::Defined(index));
        }
        let typedefs = self.typedefs.get(&declaration).cloned().unwrap_or_default();
        let name = self.name_of(declaration).unwrap_or_else(|| user.type_name.clone());
        let spelling = (tag(declaration).map(|tag| format!("{} {tag}", keyword(declaration))))
            .or_else(|| typedefs.first().map(|typedef| typedef.name()))
            .or_else(|| user.expression.as_ref().map(|value| format!("__typeof__({value})")));
        let object = format!("(({} *)0)->", spelling.as_deref().unwrap_or_default());
        let body = match declaration.kind() {
            CXCursor_EnumDecl => {
                let integer = scalar(declaration.integer_type()).unwrap_or(Scalar::Int);
                Body::Enum { integer, enumerators: self.enumerators(declaration, integer) }
            }
            CXCursor_UnionDecl => Body::Union(self.record(declaration, &name, &object)?),
            _ => Body::Struct(self.record(declaration, &name, &object)?),
        };
        let doc = (typedefs.first().and_then(|&typedef| self.files.doc(typedef)))
            .or_else(|| self.files.doc(declaration));
        let site = self.files.site(declaration).unwrap_or_default();
        let ty = self.add(Definition { name, spelling, doc, site, body });
        self.indices.insert(declaration, self.definitions.len() - 1);
        for name in typedefs.into_iter().map(Cursor::name).chain(tag(declaration)) {
            self.aliases.entry(name).or_insert_with(|| ty.clone());
        }
        Ok(ty)
    }

    fn add(&mut self, definition: Definition) -> Type {
        self.definitions.push(definition);
        Type::Defined(self.definitions.len() - 1)
    }

    /// `object` is what stands before a member's name in an expression.
    fn record(&mut self, declaration: Cursor<'u>, name: &str, object: &str) -> Result<Record> {
        let ty = declaration.ty();
        let mut record = Record {
            size: ty.size().unwrap_or(0),
            align: ty.align().unwrap_or(1),
            members: Vec::new(),
            has_anonymous_members: false,
        };
        let is_union = declaration.kind() == CXCursor_UnionDecl;
        // Each field, with the offset of the anonymous member that it lies in. The next is last.
        let mut fields: Vec<_> = ty.fields().into_iter().rev().map(|field| (field, 0)).collect();
        while let Some((field, base)) = fields.pop() {
            let offset = base + field.bit_offset().unwrap_or(0) / 8;
            let member_name = Some(field.name()).filter(|name| is_written(name));
            let member_type = if let Some(member_name) = &member_name {
                self.member_type(field, member_name, name, object)?
            } else if field.ty().kind() != CXType_Record {
                // A bit-field with no name is padding.
                continue;
            } else if is_union || field.ty().declaration().kind() != CXCursor_UnionDecl {
                record.has_anonymous_members = true;
                fields.extend(field.ty().fields().into_iter().rev().map(|inner| (inner, offset)));
                continue;
            } else {
                record.has_anonymous_members = true;
                let number =
                    record.members.iter().filter(|member| member.name.is_none()).count() + 1;
                self.anonymous_union(
                    field.ty().declaration(),
                    format!("{name}Union{number}"),
                    object,
                )?
            };
            record.members.push(Member {
                name: member_name,
                doc: self.files.doc(field),
                ty: member_type,
                offset,
                size: field.ty().size().unwrap_or(0),
            });
        }
        Ok(record)
    }

    fn anonymous_union(
        &mut self,
        declaration: Cursor<'u>,
        name: String,
        object: &str,
    ) -> Result<Type> {
        let body = Body::Union(self.record(declaration, &name, object)?);
        let site = self.files.site(declaration).unwrap_or_default();
        Ok(self.add(Definition { name, spelling: None, doc: None, site, body }))
    }

    fn member_type(
        &mut self,
        field: Cursor<'u>,
        name: &str,
        owner: &str,
        object: &str,
    ) -> Result<Type> {
        let user = User {
            cursor: field,
            description: format!("the member `{name}` of `{owner}`"),
            type_name: format!("{owner}{}", heck::AsUpperCamelCase(name)),
            expression: Some(format!("{object}{name}")),
        };
        match device_dependence(field) {
            None => self.read(field.ty(), &user),
            Some(what) => Err(self
                .refuse(&user, &format!("is {what}, whose layout depends on the device"))
                .with_help("use a type of fixed size, such as `uint` or `ulong`, and an index for a pointer")),
        }
    }

    fn enumerators(&mut self, declaration: Cursor<'u>, integer: Scalar) -> Vec<Enumerator> {
        let is_unsigned =
            matches!(integer, Scalar::UChar | Scalar::UShort | Scalar::UInt | Scalar::ULong);
        (declaration.children().into_iter())
            .filter(|child| child.kind() == CXCursor_EnumConstantDecl)
            .map(|child| Enumerator {
                name: child.name(),
                doc: self.files.doc(child),
                value: child.enumerator_value(is_unsigned),
            })
            .collect()
    }

    /// Adds the enums that no kernel takes: programs pass their values as integers.
    pub fn finish(mut self, top_level: &[Cursor<'u>]) -> Result<Finished> {
        let used_count = self.definitions.len();
        let mut constants = IndexMap::new();
        let mut pending: Vec<_> = top_level.iter().rev().copied().collect();
        while let Some(cursor) = pending.pop() {
            match cursor.kind() {
                CXCursor_StructDecl | CXCursor_UnionDecl => {
                    pending.extend(cursor.children().into_iter().rev());
                }
                CXCursor_EnumDecl if cursor.is_definition() => match self.name_of(cursor) {
                    Some(name) => {
                        let description = format!("`{name}`");
                        let user = User { cursor, description, type_name: name, expression: None };
                        self.define(cursor, &user)?;
                    }
                    None => constants.extend(self.loose_enumerators(cursor)),
                },
                _ => {}
            }
        }
        let is_own_name = |name: &str, ty: &Type| matches!(ty, Type::Defined(index) if self.definitions[*index].name == name);
        let aliases = (self.aliases.into_iter())
            .filter(|(name, ty)| !is_own_name(name, ty))
            .map(|(name, ty)| Alias { name, ty })
            .collect();
        Ok(Finished { definitions: self.definitions, used_count, aliases, constants })
    }

    fn loose_enumerators(&mut self, declaration: Cursor<'u>) -> Vec<(String, Constant)> {
        let integer = scalar(declaration.integer_type()).unwrap_or(Scalar::Int);
        let constant = |Enumerator { name, doc, value }| {
            // In C an enumerator is an `int`, if it fits one.
            let ty = if i32::try_from(value).is_ok() { Scalar::Int } else { integer };
            (name.clone(), Constant { name, doc, ty, value: Value::Integer(value) })
        };
        self.enumerators(declaration, integer).into_iter().map(constant).collect()
    }
}

/// The number type that this is. An enum is its integer type.
pub fn scalar(ty: CType<'_>) -> Option<Scalar> {
    Some(match ty.kind() {
        CXType_Bool => Scalar::Bool,
        CXType_Char_S | CXType_Char_U => Scalar::Char,
        CXType_SChar => Scalar::SignedChar,
        CXType_UChar => Scalar::UChar,
        CXType_Short => Scalar::Short,
        CXType_UShort => Scalar::UShort,
        CXType_Int => Scalar::Int,
        CXType_UInt => Scalar::UInt,
        CXType_Long => Scalar::Long,
        CXType_ULong => Scalar::ULong,
        CXType_Half => Scalar::Half,
        CXType_Float => Scalar::Float,
        CXType_Double => Scalar::Double,
        CXType_Enum => return scalar(ty.declaration().integer_type()),
        _ => return None,
    })
}

/// What a member is, if devices lay that out differently.
fn device_dependence(field: Cursor<'_>) -> Option<String> {
    if field.bit_width().is_some() {
        return Some("a bit-field".to_owned());
    }
    let mut ty = field.ty();
    while ty.is_array() {
        ty = ty.element();
    }
    if ty.kind() == CXType_Pointer {
        return Some("a pointer".to_owned());
    }
    let is_address_sized =
        |name: &String| ADDRESS_SIZED.contains(&name.trim_start_matches("atomic_"));
    ty.typedefs().map(Cursor::name).find(is_address_sized).map(|name| format!("a `{name}`"))
}

/// The name after `struct`, `union` or `enum`.
fn tag(declaration: Cursor<'_>) -> Option<String> {
    // A newer clang gives a type with no tag the name of its typedef, but spells it with no keyword.
    let name = declaration.name();
    (is_written(&name) && declaration.ty().spelling() == format!("{} {name}", keyword(declaration)))
        .then_some(name)
}

/// Where the source has no name, clang gives none, or a description such as `(unnamed at f.cl:1:1)`.
fn is_written(name: &str) -> bool {
    !name.is_empty() && !name.contains('(')
}

fn keyword(declaration: Cursor<'_>) -> &'static str {
    match declaration.kind() {
        CXCursor_UnionDecl => "union",
        CXCursor_EnumDecl => "enum",
        _ => "struct",
    }
}
