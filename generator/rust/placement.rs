//! Finds the Rust fields and `repr` that put everything in a record where the C compiler put it.

use crate::ir::{Api, Measured, Record, RecordKind, Type, TypeKind};
use crate::layout::{Layout, Layouts};

pub struct Placement {
    /// The N of `repr(packed(N))`.
    pub pack: Option<u64>,
    /// The N of `repr(align(N))`. Rust does not allow both.
    pub align: Option<u64>,
    /// The fields of the Rust type, in order.
    pub slots: Vec<Slot>,
    /// One for each field of the C record.
    pub storage: Vec<Storage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// The C record's field at this index.
    Field(usize),
    /// The bytes that hold a run of bit-fields.
    BitFields {
        bytes: u64,
    },
    Padding {
        bytes: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Plain,
    /// In a packed wrapper, because the record as a whole cannot be packed.
    Unaligned,
    /// `first` counts from the start of the slot.
    Bits {
        slot: usize,
        first: u64,
        count: u32,
    },
}

impl Placement {
    pub fn new(api: &Api, record: &Record) -> Self {
        let mut placement = Self {
            pack: None,
            align: None,
            slots: Vec::new(),
            storage: vec![Storage::Plain; record.fields.len()],
        };
        match (&record.measured, &api.import) {
            (Some(measured), Some(import)) => {
                let mut layouts = Layouts::new(api, import.model);
                let mut natural = natural_layouts(record, &mut layouts);
                placement.choose_repr(record, measured, &mut natural, &mut layouts);
                placement.fill(record, measured, &natural);
            }
            _ => placement.slots.extend((0..record.fields.len()).map(Slot::Field)),
        }
        placement
    }

    /// Lowers each alignment in `fields` to what it is under the chosen `repr`.
    fn choose_repr(
        &mut self,
        record: &Record,
        measured: &Measured,
        fields: &mut [Layout],
        layouts: &mut Layouts<'_>,
    ) {
        let is_at_home = |index: usize, align: u64| {
            align <= measured.align && (measured.bit_offsets[index] / 8).is_multiple_of(align)
        };
        let misplaced: Vec<usize> =
            (0..fields.len()).filter(|&index| !is_at_home(index, fields[index].align)).collect();
        let can_be_packed = !misplaced.is_empty()
            && max_align(fields) >= measured.align
            && misplaced.iter().all(|&at| is_at_home(at, fields[at].align.min(measured.align)))
            && !record.fields.iter().any(|field| may_have_repr_align(&field.ty, layouts));
        if can_be_packed {
            self.pack = Some(measured.align);
            fields.iter_mut().for_each(|field| field.align = field.align.min(measured.align));
        } else {
            for index in misplaced {
                (self.storage[index], fields[index].align) = (Storage::Unaligned, 1);
            }
            self.align = (measured.align > max_align(fields)).then_some(measured.align);
        }
    }

    fn fill(&mut self, record: &Record, measured: &Measured, fields: &[Layout]) {
        let is_union = record.kind == RecordKind::Union;
        let mut end = 0_u64;
        // The slot that the next bit-field joins, and the byte at which it starts.
        let mut run = None;
        for (index, (field, &bit_offset)) in
            record.fields.iter().zip(&measured.bit_offsets).enumerate()
        {
            let Some(count) = field.bits else {
                let offset = bit_offset / 8;
                if !is_union && end.next_multiple_of(fields[index].align) < offset {
                    self.slots.push(Slot::Padding { bytes: offset - end });
                }
                self.slots.push(Slot::Field(index));
                end = end.max(offset + fields[index].size);
                run = run.filter(|_| is_union);
                continue;
            };
            let (slot, start) = *run.get_or_insert_with(|| {
                self.slots.push(Slot::BitFields { bytes: 0 });
                (self.slots.len() - 1, if is_union { 0 } else { end.min(bit_offset / 8) })
            });
            let field_end = (bit_offset + u64::from(count)).div_ceil(8);
            if let Slot::BitFields { bytes } = &mut self.slots[slot] {
                *bytes = (field_end - start).max(*bytes);
            }
            self.storage[index] = Storage::Bits { slot, first: bit_offset - 8 * start, count };
            end = end.max(field_end);
        }
        // Rust has no empty unions, and takes an empty struct for a mistake in a C signature.
        if end.next_multiple_of(measured.align) < measured.size || self.slots.is_empty() {
            let start = if is_union { 0 } else { end };
            self.slots.push(Slot::Padding { bytes: measured.size - start });
        }
    }
}

/// The layout of each field's Rust type. A bit-field has none of its own.
fn natural_layouts(record: &Record, layouts: &mut Layouts<'_>) -> Vec<Layout> {
    (record.fields.iter())
        .map(|field| layouts.of(&field.ty).filter(|_| field.bits.is_none()))
        .map(|layout| layout.unwrap_or(Layout { size: 0, align: 1 }))
        .collect()
}

fn max_align(fields: &[Layout]) -> u64 {
    fields.iter().map(|field| field.align).max().unwrap_or(1)
}

/// Rust refuses a packed type that holds, at any depth, one with `repr(align)`.
fn may_have_repr_align(ty: &Type, layouts: &mut Layouts<'_>) -> bool {
    let api = layouts.api();
    let record = match (api.resolve(ty), api.definition(api.resolve(ty))) {
        (Type::Array { of, .. }, _) => return may_have_repr_align(of, layouts),
        (Type::Record(record), _) => &**record,
        (_, Some(TypeKind::Record(record))) => record,
        (_, definition) => return matches!(definition, Some(TypeKind::Vector { .. })),
    };
    let Some(measured) = &record.measured else { return false };
    // Conservative, so that no nested record has to be placed: some field accounts for the
    // record's alignment, and none is out of line.
    let fields = natural_layouts(record, layouts);
    let is_in_line = |(field, bit_offset): (&Layout, &u64)| {
        (bit_offset / 8).is_multiple_of(field.align.min(measured.align))
    };
    max_align(&fields) < measured.align
        || !fields.iter().zip(&measured.bit_offsets).all(is_in_line)
        || record.fields.iter().any(|field| may_have_repr_align(&field.ty, layouts))
}
