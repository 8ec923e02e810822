//! Declarations, directives, expressions and attributes.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use clang_sys::*;

use super::{CType, File, Place, Unit, span, take_string};

#[derive(Clone, Copy)]
pub struct Cursor<'u> {
    unit: &'u Unit,
    pub(super) raw: CXCursor,
}

/// What an expression comes to.
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl<'u> Cursor<'u> {
    pub(super) fn new(unit: &'u Unit, raw: CXCursor) -> Self {
        Self { unit, raw }
    }

    pub(super) fn related(self, raw: CXCursor) -> Option<Self> {
        (unsafe { clang_Cursor_isNull(raw) } == 0).then_some(Self::new(self.unit, raw))
    }

    pub fn kind(self) -> CXCursorKind {
        self.raw.kind
    }

    pub fn name(self) -> String {
        take_string(unsafe { clang_getCursorSpelling(self.raw) })
    }

    pub fn ty(self) -> CType<'u> {
        CType::new(self.unit, unsafe { clang_getCursorType(self.raw) })
    }

    pub fn place(self) -> Option<Place<'u>> {
        Place::new(unsafe { clang_getCursorLocation(self.raw) })
    }

    pub fn span(self) -> Option<(File<'u>, Range<usize>)> {
        span(unsafe { clang_getCursorExtent(self.raw) })
    }

    /// The tokens as they are written, without comments.
    pub fn tokens(self) -> Vec<String> {
        self.unit.map_tokens(unsafe { clang_getCursorExtent(self.raw) }, |token| unsafe {
            (clang_getTokenKind(token) != CXToken_Comment)
                .then(|| take_string(clang_getTokenSpelling(self.unit.raw, token)))
        })
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn push(child: CXCursor, _: CXCursor, list: CXClientData) -> CXChildVisitResult {
            unsafe { (*list.cast::<Vec<CXCursor>>()).push(child) };
            CXChildVisit_Continue
        }
        let mut list = Vec::<CXCursor>::new();
        unsafe { clang_visitChildren(self.raw, push, (&raw mut list).cast()) };
        list.into_iter().map(|raw| Self::new(self.unit, raw)).collect()
    }

    pub fn child(self, kind: CXCursorKind) -> Option<Self> {
        self.children().into_iter().find(|child| child.kind() == kind)
    }

    /// A variable's initializer, or the operand of a cast or of parentheses.
    pub fn operand(self) -> Option<Self> {
        self.children().into_iter().rfind(|child| unsafe { clang_isExpression(child.kind()) } != 0)
    }

    pub fn definition(self) -> Option<Self> {
        self.related(unsafe { clang_getCursorDefinition(self.raw) })
    }

    pub fn included_file(self) -> Option<File<'u>> {
        File::new(unsafe { clang_getIncludedFile(self.raw) })
    }

    /// What a typedef names.
    pub fn underlying_type(self) -> CType<'u> {
        CType::new(self.unit, unsafe { clang_getTypedefDeclUnderlyingType(self.raw) })
    }

    /// The integer type of an enum.
    pub fn integer_type(self) -> CType<'u> {
        CType::new(self.unit, unsafe { clang_getEnumDeclIntegerType(self.raw) })
    }

    pub fn enumerator_value(self, is_unsigned: bool) -> i128 {
        if is_unsigned {
            unsafe { clang_getEnumConstantDeclUnsignedValue(self.raw) }.into()
        } else {
            unsafe { clang_getEnumConstantDeclValue(self.raw) }.into()
        }
    }

    pub fn bit_width(self) -> Option<u32> {
        unsafe { clang_getFieldDeclBitWidth(self.raw) }.try_into().ok()
    }

    pub fn bit_offset(self) -> Option<u64> {
        unsafe { clang_Cursor_getOffsetOfField(self.raw) }.try_into().ok()
    }

    pub fn is_static(self) -> bool {
        unsafe { clang_getCursorLinkage(self.raw) == CXLinkage_Internal }
    }

    pub fn is_inline(self) -> bool {
        unsafe { clang_Cursor_isFunctionInlined(self.raw) != 0 }
    }

    pub fn is_thread_local(self) -> bool {
        unsafe { clang_getCursorTLSKind(self.raw) != CXTLS_None }
    }

    pub fn is_deprecated(self) -> bool {
        unsafe { clang_getCursorAvailability(self.raw) == CXAvailability_Deprecated }
    }

    pub fn is_unavailable(self) -> bool {
        unsafe { clang_getCursorAvailability(self.raw) == CXAvailability_NotAvailable }
    }

    pub fn has_attributes(self) -> bool {
        unsafe { clang_Cursor_hasAttrs(self.raw) != 0 }
    }

    pub fn macro_takes_arguments(self) -> bool {
        unsafe { clang_Cursor_isMacroFunctionLike(self.raw) != 0 }
    }

    /// The value of a variable's initializer.
    pub fn evaluate(self) -> Option<Number> {
        unsafe {
            let result = clang_Cursor_Evaluate(self.raw);
            if result.is_null() {
                return None;
            }
            let number = match clang_EvalResult_getKind(result) {
                CXEval_Int if clang_EvalResult_isUnsignedInt(result) != 0 => {
                    Some(Number::Integer(clang_EvalResult_getAsUnsigned(result).into()))
                }
                CXEval_Int => Some(Number::Integer(clang_EvalResult_getAsLongLong(result).into())),
                CXEval_Float => Some(Number::Float(clang_EvalResult_getAsDouble(result))),
                _ => None,
            };
            clang_EvalResult_dispose(result);
            number
        }
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        unsafe { clang_equalCursors(self.raw, other.raw) != 0 }
    }
}

impl Eq for Cursor<'_> {}

impl Hash for Cursor<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        unsafe { clang_hashCursor(self.raw) }.hash(state);
    }
}
