//! Whether Rust can call a function exactly as C would.

use std::collections::HashSet;

use clang_sys::*;

use crate::ir::Convention;
use crate::read::clang::CType;

/// The largest record that any target passes in floating-point registers: four doubles.
const MAX_BYTES_IN_REGISTERS: u64 = 32;

pub fn convention(function: CType<'_>) -> Option<Convention> {
    match function.convention() {
        CXCallingConv_Default | CXCallingConv_C => Some(Convention::C),
        CXCallingConv_X86StdCall => Some(Convention::System),
        CXCallingConv_X86FastCall => Some(Convention::Fastcall),
        CXCallingConv_Win64 => Some(Convention::Win64),
        CXCallingConv_X86_64SysV => Some(Convention::Sysv64),
        _ => None,
    }
}

/// Why Rust cannot call a function of this type, if it cannot.
pub fn obstacle(function: CType<'_>) -> Option<String> {
    match convention(function) {
        None => return Some("Rust lacks its calling convention".to_owned()),
        Some(convention) if convention != Convention::C && function.is_variadic() => {
            return Some("it is variadic, and its calling convention is not C's".to_owned());
        }
        Some(_) => {}
    }
    let is_pointer = |ty: &CType<'_>| ty.is_array() || ty.is_function() || ty.is_va_list();
    let by_value = function.parameters().into_iter().filter(|ty| !is_pointer(ty));
    let result = Some(function.result()).filter(|ty| ty.kind() != CXType_Void);
    by_value.chain(result).find_map(value_obstacle)
}

fn value_obstacle(value: CType<'_>) -> Option<String> {
    let Some(size) = value.size() else {
        return Some(format!("it passes `{}` by value, which is never defined", value.spelling()));
    };
    let (mut has_float, mut has_filler) = (false, false);
    let mut seen = HashSet::new();
    let mut parts = vec![value];
    while let Some(part) = parts.pop() {
        match (part.kind(), part.primitive()) {
            (_, Some(primitive)) => has_float |= primitive.is_float(),
            (CXType_Pointer, _) => {}
            (CXType_Record, _) if seen.insert(part.declaration()) => {
                has_filler |= needs_filler(part);
                parts.extend(part.fields().into_iter().map(|field| field.ty()));
            }
            (CXType_Record, _) => {}
            _ if part.is_array() => parts.push(part.element()),
            (CXType_Vector | CXType_ExtVector, _) => {
                return Some("it passes a SIMD vector by value".to_owned());
            }
            _ => return Some(format!("it passes `{}` by value", part.spelling())),
        }
    }
    // Rust would take the filler for integers, and choose other registers than C does.
    (has_float && has_filler && size <= MAX_BYTES_IN_REGISTERS)
        .then(|| "it passes by value a record with both floats and unusual padding".to_owned())
}

/// Whether the record's Rust form may have bytes that are no field in C.
fn needs_filler(record: CType<'_>) -> bool {
    record.fields().into_iter().any(|field| {
        // A wide bit-field may skip the bytes that follow a float.
        let is_padding = field.bit_width().is_some_and(|bits| bits > 32 || field.name().is_empty());
        let is_realigned = field.child(CXCursor_AlignedAttr).is_some()
            || field.ty().align() != field.ty().canonical().align();
        is_padding || (is_realigned && field.bit_offset() != Some(0))
    })
}
