//! A safe view of the part of libclang that the readers use. The library is loaded at run time.
//!
//! Every `unsafe` block here rests on two facts. A [`Unit`] exists only on a thread that has loaded
//! libclang, and cannot leave it. All that is borrowed from a unit carries its lifetime.

// libclang's constants keep their C names, and are matched against.
#![allow(non_upper_case_globals)]

mod c_type;
mod comments;
mod cursor;
mod files;
mod library;
mod opencl_c;

use std::ffi::{CStr, CString, c_int, c_uint};
use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::null_mut;

use clang_sys::*;

use crate::diagnostic::{Error, Result};
pub use c_type::CType;
pub use cursor::{Cursor, Number};
pub use files::Files;
pub use opencl_c::AddressSpace;

/// The name of the source file that is parsed. It exists only in memory.
const MAIN_FILE: &CStr = c"clbind-import.c";

/// A translation unit.
pub struct Unit {
    index: CXIndex,
    raw: CXTranslationUnit,
}

impl Unit {
    /// Parses `source` as C. Errors in it are not a failure: see [`Self::errors`].
    pub fn parse(source: &str, arguments: &[String]) -> Result<Self> {
        Self::parse_with_flags(source, arguments, CXTranslationUnit_None)
    }

    fn parse_with_flags(
        source: &str,
        arguments: &[String],
        flags: CXTranslationUnit_Flags,
    ) -> Result<Self> {
        library::load()?;
        // First, so that the user's arguments can name another.
        let resources =
            library::resource_folder().map(|path| format!("-resource-dir={}", path.display()));
        let arguments: Vec<CString> =
            (resources.iter().chain(arguments).map(|text| CString::new(text.as_str())))
                .collect::<Result<_, _>>()
                .map_err(|_| Error::new("an argument for clang holds a NUL"))?;
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let mut file = CXUnsavedFile {
            Filename: MAIN_FILE.as_ptr(),
            Contents: source.as_ptr().cast(),
            Length: source.len() as _,
        };
        let mut unit = Self { index: unsafe { clang_createIndex(0, 0) }, raw: null_mut() };
        let status = unsafe {
            clang_parseTranslationUnit2(
                unit.index,
                MAIN_FILE.as_ptr(),
                pointers.as_ptr(),
                pointers.len() as c_int,
                &mut file,
                1,
                CXTranslationUnit_DetailedPreprocessingRecord | flags,
                &mut unit.raw,
            )
        };
        if status == CXError_Success {
            Ok(unit)
        } else if status == CXError_Crashed {
            Err(Error::new("clang crashed while it read the source"))
        } else {
            Err(Error::new("clang does not accept its arguments")
                .with_help("after `--` go options such as -I, -D and --target, and no file"))
        }
    }

    /// The preprocessor's directives, then the declarations at file scope.
    pub fn top_level(&self) -> Vec<Cursor<'_>> {
        Cursor::new(self, unsafe { clang_getTranslationUnitCursor(self.raw) }).children()
    }

    /// The target's triple, and the size of its pointers in bytes.
    pub fn target(&self) -> (String, u64) {
        unsafe {
            let info = clang_getTranslationUnitTargetInfo(self.raw);
            let triple = take_string(clang_TargetInfo_getTriple(info));
            let bits = clang_TargetInfo_getPointerWidth(info);
            clang_TargetInfo_dispose(info);
            (triple, u64::from(bits.unsigned_abs()) / 8)
        }
    }

    pub fn file(&self, path: &str) -> Option<File<'_>> {
        let path = CString::new(path).ok()?;
        File::new(unsafe { clang_getFile(self.raw, path.as_ptr()) })
    }

    pub fn main_file(&self) -> Option<File<'_>> {
        File::new(unsafe { clang_getFile(self.raw, MAIN_FILE.as_ptr()) })
    }

    pub fn contents<'u>(&'u self, file: File<'u>) -> &'u [u8] {
        let mut length = 0;
        let start = unsafe { clang_getFileContents(self.raw, file.raw, &mut length) };
        if start.is_null() {
            return &[];
        }
        unsafe { std::slice::from_raw_parts(start.cast(), length) }
    }

    pub fn errors(&self) -> Vec<Diagnostic<'_>> {
        self.diagnostics(|severity| severity >= CXDiagnostic_Error)
    }

    pub fn warnings(&self) -> Vec<Diagnostic<'_>> {
        self.diagnostics(|severity| severity == CXDiagnostic_Warning)
    }

    fn diagnostics(&self, is_wanted: fn(CXDiagnosticSeverity) -> bool) -> Vec<Diagnostic<'_>> {
        let diagnostic = |index| unsafe {
            let raw = clang_getDiagnostic(self.raw, index);
            let diagnostic = is_wanted(clang_getDiagnosticSeverity(raw)).then(|| Diagnostic {
                message: take_string(clang_getDiagnosticSpelling(raw)),
                place: Place::new(clang_getDiagnosticLocation(raw)),
            });
            clang_disposeDiagnostic(raw);
            diagnostic
        };
        (0..unsafe { clang_getNumDiagnostics(self.raw) }).filter_map(diagnostic).collect()
    }

    /// Where in `file` each comment is, in order.
    pub fn comments(&self, file: File<'_>) -> Vec<Range<usize>> {
        let end = self.contents(file).len() as c_uint;
        let at = |offset| unsafe { clang_getLocationForOffset(self.raw, file.raw, offset) };
        self.map_tokens(unsafe { clang_getRange(at(0), at(end)) }, |token| unsafe {
            if clang_getTokenKind(token) != CXToken_Comment {
                return None;
            }
            Some(span(clang_getTokenExtent(self.raw, token))?.1)
        })
    }

    fn map_tokens<T>(&self, range: CXSourceRange, map: impl Fn(CXToken) -> Option<T>) -> Vec<T> {
        let mut start = null_mut();
        let mut count = 0;
        unsafe { clang_tokenize(self.raw, range, &mut start, &mut count) };
        if start.is_null() {
            return Vec::new();
        }
        let tokens = unsafe { std::slice::from_raw_parts(start, count as usize) };
        let mapped = tokens.iter().copied().filter_map(map).collect();
        unsafe { clang_disposeTokens(self.raw, start, count) };
        mapped
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        // Both accept null.
        unsafe {
            clang_disposeTranslationUnit(self.raw);
            clang_disposeIndex(self.index);
        }
    }
}

pub struct Diagnostic<'u> {
    pub message: String,
    pub place: Option<Place<'u>>,
}

#[derive(Clone, Copy)]
pub struct File<'u> {
    raw: CXFile,
    unit: PhantomData<&'u Unit>,
}

/// The same for a file however its path is spelled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileId([u64; 3]);

impl File<'_> {
    fn new(raw: CXFile) -> Option<Self> {
        (!raw.is_null()).then_some(Self { raw, unit: PhantomData })
    }

    pub fn path(self) -> String {
        take_string(unsafe { clang_getFileName(self.raw) })
    }

    pub fn id(self) -> FileId {
        let mut id = CXFileUniqueID::default();
        unsafe { clang_getFileUniqueID(self.raw, &mut id) };
        FileId(id.data)
    }
}

/// A place in a file. For text that a macro produced, the place where the macro was used.
#[derive(Clone, Copy)]
pub struct Place<'u> {
    pub file: File<'u>,
    pub line: usize,
    pub offset: usize,
}

impl Place<'_> {
    fn new(location: CXSourceLocation) -> Option<Self> {
        let mut file = null_mut();
        let mut line = 0;
        let mut offset = 0;
        unsafe {
            clang_getExpansionLocation(location, &mut file, &mut line, null_mut(), &mut offset);
        }
        Some(Self { file: File::new(file)?, line: line as usize, offset: offset as usize })
    }
}

/// The bytes that `range` covers, if they are all in one file.
fn span<'u>(range: CXSourceRange) -> Option<(File<'u>, Range<usize>)> {
    let start = Place::new(unsafe { clang_getRangeStart(range) })?;
    let end = Place::new(unsafe { clang_getRangeEnd(range) })?;
    (start.file.id() == end.file.id()).then_some((start.file, start.offset..end.offset))
}

fn take_string(string: CXString) -> String {
    unsafe {
        let start = clang_getCString(string);
        let text = (!start.is_null()).then(|| CStr::from_ptr(start).to_string_lossy().into_owned());
        clang_disposeString(string);
        text.unwrap_or_default()
    }
}
