//! Sizes, alignments and offsets, as a C compiler computes them for each data model.

use std::collections::HashMap;

use crate::ir::{Api, DataModel, Length, Measured, Record, RecordKind, Type, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordLayout {
    pub layout: Layout,
    /// In bytes, one for each field.
    pub offsets: Vec<u64>,
}

/// Computes layouts for one data model, each named type once.
pub struct Layouts<'a> {
    api: &'a Api,
    model: DataModel,
    named: HashMap<String, Option<Layout>>,
}

impl<'a> Layouts<'a> {
    pub fn new(api: &'a Api, model: DataModel) -> Self {
        Self { api, model, named: HashMap::new() }
    }

    /// `None` for a type with no size, and for one whose size the data model does not settle.
    pub fn of(&mut self, ty: &Type) -> Option<Layout> {
        match ty {
            Type::Void | Type::Function(_) => None,
            Type::Primitive(primitive) => Some(self.scalar(primitive.size(self.model))),
            Type::Pointer { .. } => Some(self.scalar(self.model.pointer_size())),
            Type::Array { of, length } => {
                let element = self.of(of)?;
                Some(Layout { size: element.size.checked_mul(self.count(length)?)?, ..element })
            }
            Type::Record(record) => Some(self.of_record(record)?.layout),
            Type::Named(name) => {
                if let Some(known) = self.named.get(name) {
                    return *known;
                }
                let layout = self.of_definition(self.api.definition(ty)?);
                self.named.insert(name.clone(), layout);
                layout
            }
        }
    }

    pub fn api(&self) -> &'a Api {
        self.api
    }

    /// What the compiler measured, if that was for this data model. Otherwise `None` for a record
    /// with bit-fields, which compilers place in different ways.
    pub fn of_record(&mut self, record: &Record) -> Option<RecordLayout> {
        if let Some(Measured { size, align, bit_offsets }) = &record.measured
            && self.api.import.as_ref().is_some_and(|import| import.model == self.model)
        {
            let offsets = bit_offsets.iter().map(|offset| offset / 8).collect();
            return Some(RecordLayout { layout: Layout { size: *size, align: *align }, offsets });
        }
        let mut whole = Layout { size: 0, align: record.align.unwrap_or(1) };
        let mut offsets = Vec::new();
        for field in &record.fields {
            let own = self.of(&field.ty).filter(|_| field.bits.is_none())?;
            let align = own.align.min(record.pack.unwrap_or(u64::MAX));
            let offset = match record.kind {
                RecordKind::Struct => whole.size.checked_next_multiple_of(align)?,
                RecordKind::Union => 0,
            };
            whole.size = whole.size.max(offset.checked_add(own.size)?);
            whole.align = whole.align.max(align);
            offsets.push(offset);
        }
        whole.size = whole.size.checked_next_multiple_of(whole.align)?;
        Some(RecordLayout { layout: whole, offsets })
    }

    fn of_definition(&mut self, kind: &TypeKind) -> Option<Layout> {
        match kind {
            TypeKind::Alias(ty) => self.of(ty),
            TypeKind::Handle { .. } => Some(self.scalar(self.model.pointer_size())),
            TypeKind::Record(record) => Some(self.of_record(record)?.layout),
            TypeKind::Opaque | TypeKind::External => None,
            TypeKind::Vector { element, lanes } => {
                let size = self.of(element)?.size.checked_mul(*lanes)?;
                Some(Layout { size, align: size })
            }
        }
    }

    fn scalar(&self, size: u64) -> Layout {
        let align = if self.model == DataModel::Ilp32Align4 { size.min(4) } else { size };
        Layout { size, align }
    }

    fn count(&self, length: &Length) -> Option<u64> {
        match length {
            Length::Fixed(count) => Some(*count),
            Length::Unspecified => Some(0),
            Length::Constant(name) => {
                self.api.constants.get(name)?.value.integer(self.model)?.try_into().ok()
            }
        }
    }
}

/// Whether each field is where `repr(C)` or `repr(C, packed)` alone would put it.
pub fn is_naturally_laid_out(api: &Api, record: &Record) -> bool {
    let Some(import) = &api.import else { return true };
    let mut layouts = Layouts::new(api, import.model);
    let plain = Record {
        measured: None,
        align: record.align.filter(|_| record.pack.is_none()),
        ..record.clone()
    };
    !record.fields.is_empty() && layouts.of_record(&plain) == layouts.of_record(record)
}
