//! Whether Rust can call a function exactly as C would.

use std::collections::HashSet;

use clang_sys::*;

use super::attributes::{self, Attributes};
use super::eightbytes;
use crate::ir::Convention;
use crate::read::clang::{CType, Cursor};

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

/// How a calling convention chooses registers for a struct or union.
#[derive(Clone, Copy, PartialEq)]
enum RecordRule {
    /// x86-64 outside Windows: see [`eightbytes`].
    ByEightbytes,
    /// x86-64 on Windows.
    BySize,
    /// By the types of its members, in ways that are not modelled here.
    Other,
}

pub struct Passing<'a, 'u> {
    pub target: &'a str,
    pub pointer_size: u64,
    pub attributes: &'a Attributes<'a, 'u>,
    /// The records that `--opaque` names.
    pub opaque: &'a HashSet<Cursor<'u>>,
}

impl<'u> Passing<'_, 'u> {
    /// Why Rust cannot call a function of this type, if it cannot.
    pub fn obstacle(&self, function: CType<'u>) -> Option<String> {
        let Some(convention) = convention(function) else {
            return Some("Rust lacks its calling convention".to_owned());
        };
        if convention != Convention::C && function.is_variadic() {
            return Some("it is variadic, and its calling convention is not C's".to_owned());
        }
        if let Some(name) = self.attributes.unknown_on_function_type(function) {
            return Some(attributes::unknown_reason(&name));
        }
        let is_pointer = |ty: &CType<'_>| ty.is_array() || ty.is_function() || ty.is_va_list();
        let by_value = function.parameters().into_iter().filter(|ty| !is_pointer(ty));
        let result = Some(function.result()).filter(|ty| ty.kind() != CXType_Void);
        let rule = self.record_rule(convention);
        let mut values = by_value.map(attributes::passed_type).chain(result);
        values.find_map(|value| self.value_obstacle(value, rule))
    }

    /// Whether Rust has this pointer: not `__ptr32`, nor one into another address space.
    pub fn is_plain_pointer(&self, pointer: CType<'_>) -> bool {
        pointer.canonical().size() == Some(self.pointer_size)
            && !pointer.pointee().has_address_space()
    }

    fn record_rule(&self, convention: Convention) -> RecordRule {
        let is_windows = ["windows", "cygwin", "uefi"].iter().any(|os| self.target.contains(os));
        match convention {
            _ if !self.target.starts_with("x86_64") => RecordRule::Other,
            Convention::Sysv64 => RecordRule::ByEightbytes,
            _ if is_windows || convention == Convention::Win64 => RecordRule::BySize,
            _ => RecordRule::ByEightbytes,
        }
    }

    fn value_obstacle(&self, value: CType<'u>, rule: RecordRule) -> Option<String> {
        let Some(size) = value.size() else {
            return Some(format!(
                "it passes `{}` by value, which is never defined",
                value.spelling()
            ));
        };
        if value.is_array() {
            return Some("it passes a transparent union that starts with an array".to_owned());
        }
        let contents = match self.contents(value) {
            Ok(contents) => contents,
            Err(reason) => return Some(reason),
        };
        let is_record = value.kind() == CXType_Record;
        let reason = match rule {
            _ if contents.has_vector && (!is_record || rule == RecordRule::Other) => {
                eightbytes::VECTOR
            }
            RecordRule::BySize if contents.has_empty_array && size <= 8 => EMPTY_ARRAY,
            RecordRule::BySize => return None,
            RecordRule::ByEightbytes if contents.has_empty_array && size <= 16 => EMPTY_ARRAY,
            RecordRule::ByEightbytes if is_record => {
                return eightbytes::obstacle(value).map(str::to_owned);
            }
            _ if size > MAX_BYTES_IN_REGISTERS => return None,
            _ if contents.has_empty_array => EMPTY_ARRAY,
            // Rust would take the filler for integers, and choose other registers than C does.
            _ if contents.has_float && contents.has_filler => eightbytes::PADDING,
            _ => return None,
        };
        Some(reason.to_owned())
    }

    /// What `value` is made of, or the reason why one of its parts cannot be passed at all.
    fn contents(&self, value: CType<'u>) -> Result<Contents, String> {
        let mut contents = Contents::default();
        let mut seen = HashSet::new();
        let mut parts = vec![value];
        while let Some(part) = parts.pop() {
            let mut declarations = part.typedefs().chain([part.declaration()]);
            if let Some(name) = declarations.find_map(|own| self.attributes.unknown_on_type(own)) {
                return Err(format!("it passes by value a type with the attribute `{name}`"));
            }
            match (part.kind(), part.primitive()) {
                (_, Some(primitive)) => contents.has_float |= primitive.is_float(),
                (CXType_Pointer, _) if self.is_plain_pointer(part) => {}
                (CXType_Record, _) if self.opaque.contains(&part.declaration()) => {
                    return Err(format!(
                        "it passes `{}` by value, which is kept opaque",
                        part.spelling()
                    ));
                }
                (CXType_Record, _) if seen.insert(part.declaration()) => {
                    contents.has_filler |= needs_filler(part);
                    parts.extend(part.fields().into_iter().map(|field| field.ty()));
                }
                (CXType_Record, _) => {}
                _ if part.is_array() => {
                    contents.has_empty_array |= part.length().unwrap_or(0) == 0;
                    parts.push(part.element());
                }
                (CXType_Vector | CXType_ExtVector, _) => contents.has_vector = true,
                _ => return Err(format!("it passes `{}` by value", part.spelling())),
            }
        }
        Ok(contents)
    }
}

const EMPTY_ARRAY: &str =
    "it passes by value a record with an empty array, on which compilers differ";

#[derive(Default)]
struct Contents {
    has_float: bool,
    has_filler: bool,
    has_vector: bool,
    has_empty_array: bool,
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
