//! What only the reader of kernels asks of libclang.

use std::path::PathBuf;

use clang_sys::*;

use super::{CType, Cursor, Unit, library, take_string};
use crate::diagnostic::Result;

#[derive(Clone, Copy)]
pub enum AddressSpace {
    Global,
    Local,
    Constant,
    Other,
}

impl Unit {
    /// Like [`Self::parse`], but passes over the bodies of functions.
    pub fn parse_declarations(source: &str, arguments: &[String]) -> Result<Self> {
        Self::parse_with_flags(source, arguments, CXTranslationUnit_SkipFunctionBodies)
    }

    /// The folder of the header that declares the built-in types of OpenCL C.
    pub fn builtin_headers() -> Result<Option<PathBuf>> {
        library::load()?;
        Ok(library::resource_folder().map(|folder| folder.join("include")))
    }
}

impl Cursor<'_> {
    /// The parameters of a function.
    pub fn arguments(self) -> Vec<Self> {
        let count = u32::try_from(unsafe { clang_Cursor_getNumArguments(self.raw) }).unwrap_or(0);
        let argument = |index| self.related(unsafe { clang_Cursor_getArgument(self.raw, index) });
        (0..count).filter_map(argument).collect()
    }

    /// A declaration as clang prints it: with its attributes, and without a body.
    pub fn printed(self) -> String {
        unsafe {
            let policy = clang_getCursorPrintingPolicy(self.raw);
            clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
            let text = take_string(clang_getCursorPrettyPrinted(self.raw, policy));
            clang_PrintingPolicy_dispose(policy);
            text
        }
    }

    pub fn is_definition(self) -> bool {
        unsafe { clang_isCursorDefinition(self.raw) != 0 }
    }
}

impl CType<'_> {
    pub fn address_space(self) -> AddressSpace {
        // libclang has no names for these numbers.
        match unsafe { clang_getAddressSpace(self.canonical().raw) } {
            1 => AddressSpace::Global,
            2 => AddressSpace::Local,
            3 => AddressSpace::Constant,
            _ => AddressSpace::Other,
        }
    }

    pub fn is_volatile(self) -> bool {
        unsafe { clang_isVolatileQualifiedType(self.canonical().raw) != 0 }
    }

    /// The type within `_Atomic( )`.
    pub fn atomic_value(self) -> Self {
        self.canonical().map(clang_Type_getValueType)
    }

    /// The canonical type as C text, with its qualifiers.
    pub fn qualified_spelling(self) -> String {
        take_string(unsafe { clang_getTypeSpelling(self.canonical().raw) })
    }
}
