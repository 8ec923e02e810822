//! Structs and unions, each with the layout that clang gives it.

use clang_sys::*;

use super::Reader;
use super::types::Site;
use crate::diagnostic::Result;
use crate::ir::{Field, Measured, Record, RecordKind, Type, TypeKind};
use crate::read::clang::Cursor;
use crate::read::is_identifier;

impl<'u> Reader<'_, 'u> {
    pub(super) fn record(&mut self, definition: Cursor<'u>, depth: usize) -> Result<Record> {
        let ty = definition.ty();
        let members = ty.fields();
        let bit_offsets = members.iter().map(|member| member.bit_offset()).collect();
        let (Some(size), Some(align), Some(bit_offsets)) = (ty.size(), ty.align(), bit_offsets)
        else {
            return Err(self.error(definition, "clang cannot lay this type out".to_owned()));
        };
        let fields = members.iter().map(|&member| self.field(member, depth));
        let fields = fields.collect::<Result<Vec<_>>>()?;

        // `#pragma pack` leaves no attribute, and shows only in its effect.
        let named = members.iter().filter(|m| m.bit_width().is_none() || !m.name().is_empty());
        let is_lowered = named.filter_map(|member| member.ty().align()).any(|own| own > align);
        let has = |attribute| definition.child(attribute).is_some();
        let is_union = definition.kind() == CXCursor_UnionDecl;
        Ok(Record {
            kind: if is_union { RecordKind::Union } else { RecordKind::Struct },
            fields,
            pack: if has(CXCursor_PackedAttr) { Some(1) } else { is_lowered.then_some(align) },
            align: has(CXCursor_AlignedAttr).then_some(align),
            measured: Some(Measured { size, align, bit_offsets }),
        })
    }

    fn field(&mut self, member: Cursor<'u>, depth: usize) -> Result<Field> {
        let ty = self.convert(member.ty(), &mut Site::new(member), depth)?;
        let name = match member.name() {
            // Newer clangs describe an anonymous member in parentheses.
            name if name.is_empty() || name.contains('(') => match &ty {
                // Microsoft's C lets a type that has a name be an anonymous member.
                Type::Named(type_name) if member.bit_width().is_none() => Some(type_name.clone()),
                _ => None,
            },
            name if is_identifier(&name) => Some(name),
            name => {
                let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                self.assume(member, format!("the field `{name}` is called `{plain}`"));
                Some(plain)
            }
        };
        Ok(Field { name, ty, bits: member.bit_width(), doc: self.doc(member) })
    }

    /// A typedef can change the alignment of what it names. In Rust only a record can.
    pub(super) fn apply_typedef_alignment(&mut self, typedef: Cursor<'u>, kind: &mut TypeKind) {
        let natural = typedef.underlying_type().align();
        let Some(wanted) = typedef.ty().align().filter(|&align| Some(align) != natural) else {
            return;
        };
        if let TypeKind::Record(Record { measured: Some(measured), align, .. }) = kind
            && wanted > measured.align
            && measured.size.is_multiple_of(wanted)
        {
            (measured.align, *align) = (wanted, Some(wanted));
            return;
        }
        let message = format!(
            "`{}` is aligned to {wanted} by its typedef, which Rust cannot express; \
             records that contain it are still laid out as in C",
            typedef.name()
        );
        self.assume(typedef, message);
    }
}
