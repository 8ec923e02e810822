//! What is fixed when a stub is made: its platforms, and the symbols it exports.

use std::ffi::CString;
use std::path::PathBuf;
use std::process::Command;
use std::{env, thread};

use libloading::Library;
use tempfile::TempDir;

use super::build::{Exports, link};
use super::control::Control;
use super::{LIBRARY_NAME, Stub, c_string};
use crate::Run;

fn packed(major: u32, minor: u32, patch: u32) -> u32 {
    major << 22 | minor << 12 | patch
}

/// A platform of the stub. Its devices have its version and its extensions.
#[derive(Clone)]
pub struct Platform {
    name: CString,
    version: u32,
    devices: u32,
    extensions: Vec<CString>,
    revisions: Vec<u32>,
}

impl Platform {
    /// A platform named "Stub", with one device and no extensions.
    pub fn new(major: u32, minor: u32) -> Self {
        Self {
            name: c"Stub".to_owned(),
            version: packed(major, minor, 0),
            devices: 1,
            extensions: Vec::new(),
            revisions: Vec::new(),
        }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: c_string(name), ..self }
    }

    pub fn devices(self, devices: u32) -> Self {
        Self { devices, ..self }
    }

    /// Lists an extension, at revision 1.0.0.
    pub fn extension(self, name: &str) -> Self {
        self.extension_at(name, [1, 0, 0])
    }

    /// The stub's `cl_khr_command_buffer` takes calls only at revision 0.9.8.
    pub fn extension_at(mut self, name: &str, [major, minor, patch]: [u32; 3]) -> Self {
        self.extensions.push(c_string(name));
        self.revisions.push(packed(major, minor, patch));
        self
    }

    fn add_to(&self, control: &Control) {
        let names: Vec<_> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        // SAFETY: the strings are terminated, and both arrays have the length given.
        unsafe {
            (control.add_platform)(
                self.name.as_ptr(),
                self.version,
                self.devices,
                names.len(),
                names.as_ptr(),
                self.revisions.as_ptr(),
            );
        }
    }
}

/// Made by [`Stub::builder`].
#[derive(Default)]
pub struct Builder {
    platforms: Option<Vec<Platform>>,
    exports: Exports,
}

impl Builder {
    /// Up to four, in place of the default one. With none, `clGetPlatformIDs` gives -1001.
    pub fn platforms(self, platforms: impl IntoIterator<Item = Platform>) -> Self {
        Self { platforms: Some(platforms.into_iter().collect()), ..self }
    }

    /// Leaves a command out of the library's symbols.
    pub fn without(mut self, command: &str) -> Self {
        self.exports.hidden.push(command.to_owned());
        self
    }

    /// Exports only the commands that Khronos' `cl.h` and `cl_gl.h` declare for this version.
    pub fn exporting(mut self, major: u32, minor: u32) -> Self {
        self.exports.header_version = Some(major * 100 + minor * 10);
        self
    }

    pub fn build(self) -> Stub {
        let folder = self.link();
        self.load(folder.path().to_owned(), Some(folder))
    }

    /// Runs the current test again in a process whose `libOpenCL.so.1` is the stub, and calls `body`
    /// there. A test does this at most once.
    pub fn as_system_library(self, body: impl FnOnce(&Stub)) {
        const FOLDER: &str = "CLBIND_STUB_FOLDER";
        if let Some(folder) = env::var_os(FOLDER) {
            return body(&self.load(folder.into(), None));
        }
        let folder = self.link();
        let rerun = Command::new(env::current_exe().unwrap())
            .args(["--exact", thread::current().name().unwrap()])
            .envs([(FOLDER, folder.path()), ("LD_LIBRARY_PATH", folder.path())])
            .succeeds();
        assert!(rerun.stdout.contains(" 1 passed"), "the test did not run:\n{}", rerun.stdout);
    }

    fn link(&self) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        link(&folder.path().join(LIBRARY_NAME), &self.exports);
        folder
    }

    fn load(self, folder: PathBuf, cleanup: Option<TempDir>) -> Stub {
        // SAFETY: the stub has no initialisers. It stays loaded, as a real driver must.
        let control = unsafe {
            Control::load(Box::leak(Box::new(Library::new(folder.join(LIBRARY_NAME)).unwrap())))
        };
        if let Some(platforms) = self.platforms {
            (control.clear_platforms)();
            platforms.iter().for_each(|platform| platform.add_to(&control));
        }
        Stub { folder, _cleanup: cleanup, control }
    }
}
