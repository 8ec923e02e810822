//! Emitted into `loader`: opening the library. `Api::load`, `Api::from_library` and
//! `LIBRARY_NAMES` are generated.

/// Gives the address for a symbol's name, or null.
type Resolver<'a> = &'a mut dyn FnMut(&CStr) -> *mut c_void;

impl Api {
    /// Opens the system's library.
    ///
    /// The library stays loaded for the life of the process, since unloading it could crash threads
    /// that it has started.
    pub fn open() -> Result<Self, OpenError> {
        let mut attempts = Vec::new();
        for name in LIBRARY_NAMES {
            // SAFETY: a library that is installed under one of these names is the real one.
            match unsafe { Self::open_path(name) } {
                Ok(result) => return Ok(result),
                Err(cause) => attempts.extend(cause.attempts),
            }
        }
        Err(OpenError { attempts })
    }

    /// Opens the library at `path`, for the life of the process. A bare name is searched for where
    /// the system keeps libraries. On Windows that is the program's folder, any folders added with
    /// `AddDllDirectory`, and `System32`, but neither the current directory nor `PATH`.
    ///
    /// # Safety
    ///
    /// Opening a library runs its code. Each symbol in it that has the name of a command must be
    /// that command.
    pub unsafe fn open_path(path: impl AsRef<std::ffi::OsStr>) -> Result<Self, OpenError> {
        unsafe { Self::open_library(path.as_ref()) }
    }

    /// Fills the table by asking `resolve` for each name. Null means that it is missing.
    ///
    /// # Safety
    ///
    /// Each pointer must be the command of that name, and stay valid while the table is used.
    pub unsafe fn from_resolver(resolve: impl FnMut(&CStr) -> *mut c_void) -> Self {
        let resolve = core::cell::RefCell::new(resolve);
        let function = |name: &CStr| resolve.borrow_mut()(name);
        unsafe { Self::load(&mut { function }, &mut { function }) }
    }

    unsafe fn open_library(path: &std::ffi::OsStr) -> Result<Self, OpenError> {
        let library = unsafe { open_library(path) }.map_err(|cause| OpenError {
            attempts: vec![Attempt { name: path.to_string_lossy().into_owned(), cause }],
        })?;
        Ok(unsafe { Self::from_library(&core::mem::ManuallyDrop::new(library)) })
    }
}

/// The address of a symbol, or null.
fn exported_by(library: &libloading::Library, name: &CStr) -> *mut c_void {
    // SAFETY: any symbol can be read as an address.
    unsafe { library.get(name.to_bytes_with_nul()) }.map_or(core::ptr::null_mut(), |found| *found)
}

#[cfg(not(windows))]
unsafe fn open_library(path: &std::ffi::OsStr) -> Result<libloading::Library, libloading::Error> {
    unsafe { libloading::Library::new(path) }
}

#[cfg(windows)]
unsafe fn open_library(path: &std::ffi::OsStr) -> Result<libloading::Library, libloading::Error> {
    use libloading::os::windows::{Library, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS};

    if std::path::Path::new(path).components().count() > 1 {
        return unsafe { libloading::Library::new(path) };
    }
    // The standard search would take a DLL from the current directory.
    unsafe { Library::load_with_flags(path, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) }
        .map(|library| library.into())
}

/// The library could not be opened. It displays each name that was tried, with the reason.
#[derive(Debug)]
pub struct OpenError {
    attempts: Vec<Attempt>,
}

#[derive(Debug)]
struct Attempt {
    name: String,
    cause: libloading::Error,
}

impl core::fmt::Display for OpenError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("cannot open the library")?;
        for Attempt { name, cause } in &self.attempts {
            write!(f, "\n  tried {name}: {cause}")?;
            // On Windows only this tells a missing file from a corrupt one.
            if let Some(reason) = std::error::Error::source(cause) {
                write!(f, ": {reason}")?;
            }
        }
        if cfg!(windows) {
            f.write_str(
                "\n  a bare name is searched for in the program's folder, in those added with \
                 AddDllDirectory, and in System32",
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for OpenError {}
