//! The `repr` with which Rust places each member where OpenCL C has it.
//!
//! All padding is explicit, so what remains to choose is the alignment.

use crate::ir::kernel::{Body, Program, Record, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Repr {
    /// The members give the alignment.
    Plain,
    Aligned(u64),
    /// Some member is at an offset that its type's alignment forbids.
    Packed,
}

#[derive(Clone, Copy)]
struct Layout {
    repr: Repr,
    align: u64,
    /// Whether it or a part of it has `repr(align)`, which a packed struct must not contain.
    holds_aligned: bool,
}

/// One for each definition.
pub struct Layouts(Vec<Layout>);

impl Layouts {
    pub fn new(program: &Program) -> Self {
        let mut layouts = Self(Vec::new());
        for definition in &program.definitions {
            let layout = match &definition.body {
                Body::Struct(record) => layouts.of_struct(record),
                Body::Union(record) if record.align > 1 => aligned(record.align),
                Body::Union(_) => plain(1),
                Body::Enum { integer, .. } => plain(integer.size()),
            };
            layouts.0.push(layout);
        }
        layouts
    }

    pub fn repr(&self, definition: usize) -> Repr {
        self.0[definition].repr
    }

    pub fn holds_aligned(&self, ty: &Type) -> bool {
        self.of(ty).holds_aligned
    }

    fn of(&self, ty: &Type) -> Layout {
        match ty {
            Type::Scalar(scalar) | Type::Atomic(scalar) => plain(scalar.size()),
            Type::Vector { element, lanes } => aligned(element.size() * lanes.next_power_of_two()),
            Type::Array { element, .. } => self.of(element),
            Type::Defined(index) => self.0[*index],
        }
    }

    fn of_struct(&self, record: &Record) -> Layout {
        let members = || record.members.iter().map(|member| (member.offset, self.of(&member.ty)));
        let align = members().map(|(_, layout)| layout.align).max().unwrap_or(1);
        if !record.size.is_multiple_of(align)
            || members().any(|(offset, layout)| offset % layout.align != 0)
        {
            Layout { repr: Repr::Packed, ..plain(1) }
        } else if record.align > align {
            aligned(record.align)
        } else {
            Layout {
                holds_aligned: members().any(|(_, layout)| layout.holds_aligned),
                ..plain(align)
            }
        }
    }
}

fn plain(align: u64) -> Layout {
    Layout { repr: Repr::Plain, align, holds_aligned: false }
}

fn aligned(align: u64) -> Layout {
    Layout { repr: Repr::Aligned(align), align, holds_aligned: true }
}
