//! How x86-64 Unix passes a struct or union: each eight bytes go in the kind of register that
//! their contents ask for. A record's Rust form has other contents than it has in C, since a vector
//! is an array there, and padding and bit-fields are bytes. So both are classified, and compared.

use clang_sys::*;

use crate::read::clang::CType;

pub const VECTOR: &str = "it passes a SIMD vector by value";
pub const PADDING: &str = "it passes by value a record with both floats and unusual padding";
const MISALIGNED: &str = "it passes by value a packed record that compilers pass in different ways";

/// The widest vector register. Anything larger goes in memory.
const MAX_BYTES: u64 = 64;

/// When two meet in one eightbyte, the greater wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Empty,
    /// A later part of a vector, which shares the register of the eightbyte before it.
    VectorRest,
    Float,
    Integer,
}

#[derive(Default)]
struct Classes {
    in_c: Vec<Class>,
    in_rust: Vec<Class>,
    has_vector: bool,
    /// Compilers disagree on vectors of one element, and on those of less than eight bytes.
    has_odd_vector: bool,
    /// A number is not at a multiple of its size, which sends the whole record to memory.
    has_misaligned_number: bool,
    /// Something else is misplaced. Whether that does the same depends on the compiler.
    has_misaligned_aggregate: bool,
}

/// Why Rust would pass `record` in another way than gcc or clang.
pub fn obstacle(record: CType<'_>) -> Option<&'static str> {
    let size = record.size().filter(|size| *size <= MAX_BYTES)?;
    let empty = vec![Class::Empty; size.div_ceil(8) as usize];
    let mut classes = Classes { in_c: empty.clone(), in_rust: empty, ..Classes::default() };
    classes.add(record, 0, true);
    let Classes { mut in_c, in_rust, .. } = classes;

    if size > 16 {
        let is_one_vector = in_c[1..].iter().all(|class| *class == Class::VectorRest);
        return is_one_vector.then_some(VECTOR);
    }
    if in_c == [Class::Integer, Class::VectorRest] {
        in_c[1] = Class::Float;
    }
    match () {
        _ if classes.has_odd_vector => Some(VECTOR),
        _ if classes.has_misaligned_number => None,
        _ if classes.has_misaligned_aggregate => Some(MISALIGNED),
        _ if in_c == in_rust => None,
        _ if classes.has_vector => Some(VECTOR),
        _ => Some(PADDING),
    }
}

fn mark(classes: &mut [Class], start: u64, end: u64, class: Class) {
    let touched = classes.iter_mut().take(end.div_ceil(8) as usize).skip(start as usize / 8);
    touched.filter(|_| start < end).for_each(|own| *own = class.max(*own));
}

impl Classes {
    /// Adds an object at the byte `start`. gcc checks the alignment of an array's first element only.
    fn add(&mut self, ty: CType<'_>, start: u64, is_first_element: bool) {
        let size = ty.canonical().size().unwrap_or(0);
        let is_aligned = start.is_multiple_of(ty.canonical().align().unwrap_or(1));
        let class_of = |ty: CType<'_>| match ty.primitive() {
            Some(primitive) if primitive.is_float() => Class::Float,
            _ => Class::Integer,
        };
        match ty.kind() {
            CXType_Record => {
                self.has_misaligned_aggregate |= !is_aligned;
                self.add_members(ty, start, is_first_element);
            }
            _ if ty.is_array() => {
                let step = ty.element().size().unwrap_or(0);
                for index in 0..size.checked_div(step).unwrap_or(0) {
                    self.add(ty.element(), start + index * step, is_first_element && index == 0);
                }
            }
            CXType_Vector | CXType_ExtVector => {
                self.has_vector = true;
                self.has_odd_vector |= size < 8 || ty.length() == Some(1) || !is_aligned;
                mark(&mut self.in_c, start, start + size.min(8), Class::Float);
                mark(&mut self.in_c, start + 8, start + size, Class::VectorRest);
                mark(&mut self.in_rust, start, start + size, class_of(ty.element()));
            }
            _ => {
                // clang goes by the alignment of the typedef, and gcc by that of the number.
                let is_certain = is_first_element && ty.align() == ty.canonical().align();
                self.has_misaligned_number |= !is_aligned && is_certain;
                self.has_misaligned_aggregate |= !is_aligned;
                mark(&mut self.in_c, start, start + size, class_of(ty));
                mark(&mut self.in_rust, start, start + size, class_of(ty));
            }
        }
    }

    /// Follows `rust::placement` in which bytes Rust declares besides the members.
    fn add_members(&mut self, record: CType<'_>, start: u64, is_first_element: bool) {
        let is_union = record.declaration().kind() == CXCursor_UnionDecl;
        let (size, align) =
            record.canonical().size().zip(record.canonical().align()).unwrap_or((0, 1));
        let mut end = 0;
        for member in record.fields() {
            let bit_offset = member.bit_offset().unwrap_or(0);
            let offset = bit_offset / 8;
            let gap_start = if is_union { start } else { start + end.min(offset) };
            let Some(bits) = member.bit_width() else {
                let natural = member.ty().canonical().align().unwrap_or(1).min(align);
                if !is_union && end.next_multiple_of(natural) < offset {
                    mark(&mut self.in_rust, gap_start, start + offset, Class::Integer);
                }
                self.add(member.ty(), start + offset, is_first_element);
                end = end.max(offset + member.ty().size().unwrap_or(0));
                continue;
            };
            let bits_end = (bit_offset + u64::from(bits)).div_ceil(8);
            mark(&mut self.in_rust, gap_start, start + bits_end, Class::Integer);
            // Only gcc counts a bit-field that has no name, so it must make no difference.
            if !member.name().is_empty() {
                mark(&mut self.in_c, start + offset, start + bits_end, Class::Integer);
            } else if bits == 0 && is_union {
                mark(&mut self.in_rust, start, start + 1, Class::Integer);
            }
            // gcc takes a bit-field of a union, or one as wide as an integer, for that integer.
            let width = u64::from(bits).div_ceil(8).next_power_of_two();
            let is_like_integer = is_union || u64::from(bits) == 8 * width;
            self.has_misaligned_aggregate |=
                is_like_integer && !(start + offset).is_multiple_of(width);
            end = end.max(bits_end);
        }
        if end.next_multiple_of(align) < size {
            mark(
                &mut self.in_rust,
                if is_union { start } else { start + end },
                start + size,
                Class::Integer,
            );
        }
    }
}
