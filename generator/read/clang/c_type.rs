//! Types, as clang sees them.

use clang_sys::*;

use super::{Cursor, Unit, take_string};
use crate::ir::Primitive;

#[derive(Clone, Copy)]
pub struct CType<'u> {
    unit: &'u Unit,
    pub(super) raw: CXType,
}

impl<'u> CType<'u> {
    pub(super) fn new(unit: &'u Unit, raw: CXType) -> Self {
        Self { unit, raw }
    }

    pub(super) fn map(self, get: unsafe fn(CXType) -> CXType) -> Self {
        Self::new(self.unit, unsafe { get(self.raw) })
    }

    /// Without any typedef, at any level.
    pub fn canonical(self) -> Self {
        self.map(clang_getCanonicalType)
    }

    /// What kind of type it is, through any typedefs.
    pub fn kind(self) -> CXTypeKind {
        self.canonical().raw.kind
    }

    /// The typedef by which the type is written, if any.
    pub fn typedef(self) -> Option<Cursor<'u>> {
        let is_elaborated = self.raw.kind == CXType_Elaborated;
        let named = if is_elaborated { self.map(clang_Type_getNamedType) } else { self };
        (named.raw.kind == CXType_Typedef)
            .then(|| Cursor::new(self.unit, unsafe { clang_getTypeDeclaration(named.raw) }))
    }

    /// The typedef by which the type is written, then the one which that names, and so on.
    pub fn typedefs(self) -> impl Iterator<Item = Cursor<'u>> {
        std::iter::successors(self.typedef(), |typedef| typedef.underlying_type().typedef())
    }

    /// The declaration of a struct, union or enum: its definition, if it has one.
    pub fn declaration(self) -> Cursor<'u> {
        let raw = unsafe { clang_getTypeDeclaration(self.canonical().raw) };
        let declaration = Cursor::new(self.unit, raw);
        declaration.definition().unwrap_or(declaration)
    }

    /// A part of the type, with its typedefs wherever libclang can give them.
    fn part(self, get: unsafe fn(CXType) -> CXType) -> Self {
        let bare = self.typedefs().last().map_or(self, Cursor::underlying_type);
        let part = bare.map(get);
        if part.raw.kind == CXType_Invalid { self.canonical().map(get) } else { part }
    }

    pub fn pointee(self) -> Self {
        self.part(clang_getPointeeType)
    }

    /// The element of an array, a vector or a complex number.
    pub fn element(self) -> Self {
        self.part(clang_getElementType)
    }

    pub fn result(self) -> Self {
        self.part(clang_getResultType)
    }

    /// The length of an array or vector.
    pub fn length(self) -> Option<u64> {
        unsafe { clang_getNumElements(self.canonical().raw) }.try_into().ok()
    }

    /// As they are written: an array has not yet become a pointer.
    pub fn parameters(self) -> Vec<Self> {
        let count = u32::try_from(unsafe { clang_getNumArgTypes(self.raw) }).unwrap_or(0);
        let parameter = |index| Self::new(self.unit, unsafe { clang_getArgType(self.raw, index) });
        (0..count).map(parameter).collect()
    }

    /// A record's fields, with one for each anonymous member.
    pub fn fields(self) -> Vec<Cursor<'u>> {
        extern "C" fn push(field: CXCursor, list: CXClientData) -> CXVisitorResult {
            unsafe { (*list.cast::<Vec<CXCursor>>()).push(field) };
            CXVisit_Continue
        }
        let mut list = Vec::<CXCursor>::new();
        unsafe { clang_Type_visitFields(self.canonical().raw, push, (&raw mut list).cast()) };
        list.into_iter().map(|raw| Cursor::new(self.unit, raw)).collect()
    }

    pub fn convention(self) -> CXCallingConv {
        unsafe { clang_getFunctionTypeCallingConv(self.raw) }
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == CXType_FunctionProto
            && unsafe { clang_isFunctionTypeVariadic(self.raw) } != 0
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind(), CXType_FunctionProto | CXType_FunctionNoProto)
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind(), CXType_ConstantArray | CXType_IncompleteArray | CXType_VariableArray)
    }

    /// An array is `const` if its elements are.
    pub fn is_const(self) -> bool {
        unsafe { clang_isConstQualifiedType(self.canonical().raw) != 0 }
    }

    pub fn has_address_space(self) -> bool {
        let spelling = self.spelling();
        // Qualifiers stand first, or after the last `*` if the type is itself a pointer.
        let own = spelling.rsplit('*').next().unwrap_or_default();
        !self.is_function() && own.contains("address_space(")
    }

    pub fn is_va_list(self) -> bool {
        self.typedefs().last().is_some_and(|typedef| typedef.name() == "__builtin_va_list")
    }

    /// In bytes. An incomplete type has none.
    pub fn size(self) -> Option<u64> {
        unsafe { clang_Type_getSizeOf(self.raw) }.try_into().ok()
    }

    pub fn align(self) -> Option<u64> {
        unsafe { clang_Type_getAlignOf(self.raw) }.try_into().ok()
    }

    /// The canonical type as C text, without its outermost qualifiers.
    pub fn spelling(self) -> String {
        let text = take_string(unsafe { clang_getTypeSpelling(self.canonical().raw) });
        text.trim_start_matches("const ").trim_start_matches("volatile ").to_owned()
    }

    /// The arithmetic type that this is, through any typedefs. An enum is its integer type.
    pub fn primitive(self) -> Option<Primitive> {
        Some(match self.kind() {
            CXType_Bool => Primitive::Bool,
            CXType_Char_S | CXType_Char_U => Primitive::Char,
            CXType_SChar => Primitive::SignedChar,
            CXType_UChar => Primitive::UnsignedChar,
            CXType_Short => Primitive::Short,
            CXType_UShort => Primitive::UnsignedShort,
            CXType_Int => Primitive::Int,
            CXType_UInt => Primitive::UnsignedInt,
            CXType_Long => Primitive::Long,
            CXType_ULong => Primitive::UnsignedLong,
            CXType_LongLong => Primitive::LongLong,
            CXType_ULongLong => Primitive::UnsignedLongLong,
            CXType_Float => Primitive::Float,
            CXType_Double => Primitive::Double,
            CXType_Enum => return self.declaration().integer_type().primitive(),
            _ => return None,
        })
    }
}
