//! Definitions for the types that C has and Rust lacks.

use clang_sys::*;

use super::Reader;
use super::names::TypeName;
use crate::ir::{
    About, Field, Length, Measured, Primitive, Record, RecordKind, Type, TypeDef, TypeKind,
};
use crate::read::clang::{CType, Cursor};

impl<'u> Reader<'_, 'u> {
    /// A struct with the size and alignment of `ty`, which serves in memory but not by value.
    pub(super) fn stand_in(&mut self, ty: CType<'u>, spelling: String) -> Type {
        let (Some(size), Some(align)) = (ty.canonical().size(), ty.canonical().align()) else {
            let name = self.names.make_up(&format!("c {spelling}"), spelling);
            return self.define_once(name, TypeKind::Opaque, "A type that has no size.");
        };
        let is_vector = matches!(ty.kind(), CXType_Vector | CXType_ExtVector);
        let has_parts = is_vector || ty.kind() == CXType_Complex;
        let (field, element) = match has_parts.then(|| ty.element().primitive()).flatten() {
            Some(element) => ("parts", element),
            None => ("bytes", Primitive::U8),
        };
        let count = size / element.size(self.model);
        let wish =
            if is_vector { format!("{} x{count}", element.c_name()) } else { spelling.clone() };
        let record = filler(field, element, count, Measured { size, align, bit_offsets: vec![0] });
        let name = self.names.make_up(&format!("c {wish}"), spelling);
        let doc = "Has the size and alignment of a C type that Rust lacks. \
                   On its own, it cannot be passed to C by value.";
        self.define_once(name, TypeKind::Record(record), doc)
    }

    /// Whatever a `va_list` is, the common targets pass it as one pointer.
    pub(super) fn va_list_parameter(&mut self) -> Type {
        let name = self.names.make_up("c_va_list", "va_list".to_owned());
        let tag = self.names.make_up("c_va_list_data", "*va_list".to_owned()).name;
        let doc = "A list of arguments that came from C. Rust can pass it on, but not make one.";
        self.define_once(name, TypeKind::Handle { tag }, doc)
    }

    /// An opaque type for a function type, so that pointers to it can still be stored and passed.
    pub(super) fn uncallable(&mut self, ty: CType<'u>, user: Cursor<'u>, reason: &str) -> Type {
        let message =
            format!("`{}` refers to a function that Rust cannot call: {reason}", user.name());
        self.assume(user, message);
        let spelling = ty.spelling();
        let name = self.names.make_up(&format!("fn {spelling}"), format!("__typeof__({spelling})"));
        self.define_once(
            name,
            TypeKind::Opaque,
            &format!("A function that Rust cannot call: {reason}."),
        )
    }

    fn define_once(&mut self, name: TypeName, kind: TypeKind, doc: &str) -> Type {
        let TypeName { name, tag, spelling } = name;
        if !self.api.types.contains(&name) {
            let about = About { doc: Some(doc.to_owned()), ..About::default() };
            self.api.types.insert(TypeDef { name: name.clone(), kind, tag, spelling, about });
        }
        Type::Named(name)
    }
}

/// A definition that has the size and alignment of `ty`, and hides all else.
pub fn hidden(ty: CType<'_>) -> TypeKind {
    let Some((size, align)) = ty.size().zip(ty.align()).filter(|_| !ty.is_function()) else {
        return TypeKind::Opaque;
    };
    TypeKind::Record(filler(
        "bytes",
        Primitive::U8,
        size,
        Measured { size, align, bit_offsets: vec![0] },
    ))
}

/// A struct whose one field is an array.
fn filler(field: &str, element: Primitive, count: u64, measured: Measured) -> Record {
    let array =
        Type::Array { of: Box::new(Type::Primitive(element)), length: Length::Fixed(count) };
    Record {
        align: Some(measured.align),
        measured: Some(measured),
        ..Record::new(RecordKind::Struct, vec![Field::new(Some(field.to_owned()), array)])
    }
}
