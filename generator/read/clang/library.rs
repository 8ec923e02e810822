//! Finding libclang, and the headers that belong to it.

use std::path::PathBuf;

use clang_sys::{clang_Type_getValueType, clang_getClangVersion};

use super::take_string;
use crate::diagnostic::{Error, Result};

const INSTALL: &str = "install clang 11 or later (Debian and Ubuntu: `apt install libclang-dev`; \
    Fedora: `dnf install clang-devel`; macOS: `xcode-select --install`; Windows: \
    `winget install LLVM.LLVM`), or set LIBCLANG_PATH to the folder that holds libclang";

/// Loads libclang for this thread.
pub fn load() -> Result<()> {
    if !clang_sys::is_loaded() {
        clang_sys::load().map_err(|cause| {
            Error::new(format!("reading C or OpenCL C needs libclang: {cause}")).with_help(INSTALL)
        })?;
    }
    // The newest function that is called.
    if !clang_Type_getValueType::is_loaded() {
        return Err(Error::new("the libclang that was found is too old").with_help(INSTALL));
    }
    Ok(())
}

/// The folder beside the loaded library that has its own headers, such as `stddef.h`. Only some
/// builds of libclang find them unaided.
pub fn resource_folder() -> Option<PathBuf> {
    let library = clang_sys::get_library()?;
    let description = take_string(unsafe { clang_getClangVersion() });
    let version = description.split_once("version ")?.1.split([' ', '-']).next()?;
    let major = version.split('.').next()?;
    let folder = library.path().parent()?;
    // Debian keeps the library one folder further down than its headers.
    (["clang", "../lib/clang", "../clang"].into_iter())
        .flat_map(|parent| [major, version].map(|name| folder.join(parent).join(name)))
        .find(|candidate| candidate.join("include/stddef.h").exists())
}
