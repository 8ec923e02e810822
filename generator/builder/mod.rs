//! The library's way in: options, and the passes in their order.

mod bindings;
mod config;
mod files;
mod import;
#[cfg(feature = "libclang")]
mod kernels;
mod pipeline;
mod reading;
#[cfg(feature = "spec")]
mod spec;
mod survey;

use std::path::{Path, PathBuf};

pub use bindings::Bindings;
pub use import::Import;
#[cfg(feature = "libclang")]
pub use kernels::Kernels;
use serde::Deserialize;

use crate::annotate::tailoring::Wishes;
use crate::diagnostic::{Error, Result};
use crate::select::Request;

/// A way to call the library. Each adds a module to the output, beside `sys`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// `linked`: extern declarations, with no dependencies
    Static,
    /// `loader`: a table of function pointers, filled at run time
    Loader,
    /// `safe`: owned handles, slices and `Result`, on top of the loader
    Safe,
    /// `testing`: a harness that fails and records calls, on top of the safe style
    Testing,
}

impl Style {
    /// As a flag, a config file and a cargo feature spell it.
    fn name(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Loader => "loader",
            Self::Safe => "safe",
            Self::Testing => "testing",
        }
    }
}

/// The options of one set of bindings. Each method is the flag of `clbind generate` of that name.
///
/// ```
/// use clbind::{Builder, Style};
///
/// let bindings = Builder::new().style(Style::Loader).command("clGetPlatformIDs").generate()?;
/// assert!(bindings.source().unwrap().contains("pub unsafe fn clGetPlatformIDs("));
/// # Ok::<(), clbind::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    pub(crate) styles: Vec<Style>,
    pub(crate) request: Request,
    registry: Option<Input>,
    pub(crate) import: Option<Import>,
    pub(crate) wishes: Wishes,
    layers: Vec<Input>,
    annotations: Vec<Input>,
    spec: Option<Input>,
    trace: bool,
    destination: Destination,
    omits_manifest: bool,
    denies_warnings: bool,
    /// What the header tells readers to run, in place of the flags.
    regenerate_with: Option<String>,
    /// The name of the generated crate, as an identifier. It makes the examples doctests.
    doctest_crate: Option<String>,
    config: Option<PathBuf>,
}

/// A file to read.
#[derive(Clone, Debug)]
struct Input {
    path: PathBuf,
    /// As the user wrote it, so that the header is the same from whichever folder clbind runs.
    written: PathBuf,
}

impl Input {
    fn new(base: &Path, written: impl AsRef<Path>) -> Self {
        Self { path: base.join(&written), written: written.as_ref().to_owned() }
    }
}

#[derive(Clone, Debug, Default)]
enum Destination {
    /// One file, which the caller takes as text.
    #[default]
    Memory,
    File(PathBuf),
    Crate(PathBuf),
}

impl Builder {
    /// No style yet, the embedded registry, its newest version, and all stable extensions.
    pub fn new() -> Self {
        Self::default()
    }

    /// The options in a `clbind.toml`. Paths in it are relative to its folder.
    pub fn from_config(path: impl AsRef<Path>) -> Result<Self> {
        config::read(path.as_ref())
    }

    /// Adds a style. At least one is needed.
    pub fn style(mut self, style: Style) -> Self {
        self.styles.push(style);
        self
    }

    /// Reads this cl.xml or snapshot in place of the embedded one.
    pub fn registry(mut self, path: impl AsRef<Path>) -> Self {
        self.registry = Some(Input::new(Path::new(""), path));
        self
    }

    /// Adds the extensions of a second XML file, such as a vendor's, to the registry.
    pub fn layer(mut self, path: impl AsRef<Path>) -> Self {
        self.layers.push(Input::new(Path::new(""), path));
        self
    }

    /// Adds a file of annotations, which overrides the built-in ones and those added before.
    pub fn annotations(mut self, path: impl AsRef<Path>) -> Self {
        self.annotations.push(Input::new(Path::new(""), path));
        self
    }

    /// Adds the spec's own prose to the docs, from a checkout of Khronos' OpenCL-Docs in this folder.
    ///
    /// That prose is under CC BY 4.0, and the output says so. It needs clbind's cargo feature `spec`.
    pub fn spec(mut self, folder: impl AsRef<Path>) -> Self {
        self.spec = Some(Input::new(Path::new(""), folder));
        self
    }

    /// Selects a version, such as `"1.2"`.
    pub fn api(mut self, version: impl Into<String>) -> Self {
        self.request.version = Some(version.into());
        self
    }

    /// Selects extensions by name or glob, in place of all. `"none"` selects none.
    pub fn extension(mut self, pattern: impl Into<String>) -> Self {
        self.request.extensions.push(pattern.into());
        self
    }

    /// Selects commands by name or glob, in place of a whole version. Types and constants follow.
    pub fn command(mut self, pattern: impl Into<String>) -> Self {
        self.request.commands.push(pattern.into());
        self
    }

    /// Lets the default selection, and globs, take experimental extensions.
    pub fn experimental(mut self, experimental: bool) -> Self {
        self.request.experimental = experimental;
        self
    }

    /// Adds a `trace` module, to which every call is reported.
    pub fn trace(mut self, trace: bool) -> Self {
        self.trace = trace;
        self
    }

    /// Makes one file, at this path.
    pub fn out_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.destination = Destination::File(path.into());
        self
    }

    /// Forgets the place on disk that a config file gave.
    #[cfg(feature = "cli")]
    pub(crate) fn in_memory(mut self) -> Self {
        self.destination = Destination::Memory;
        self
    }

    /// Makes a crate in this folder, named after it.
    pub fn out_crate(mut self, folder: impl Into<PathBuf>) -> Self {
        self.destination = Destination::Crate(folder.into());
        self
    }

    /// Whether a crate gets a `Cargo.toml`. Say no to keep one of your own.
    pub fn manifest(mut self, manifest: bool) -> Self {
        self.omits_manifest = !manifest;
        self
    }

    /// Makes [`Self::generate`] fail if the bindings would have any [`Bindings::notes`].
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.denies_warnings = deny;
        self
    }

    /// The file that [`Self::registry`] or the config named.
    #[doc(hidden)]
    pub fn registry_path(&self) -> Option<&Path> {
        self.registry.as_ref().map(|input| input.path.as_path())
    }

    /// Reads the inputs and makes the code. Nothing is written or printed.
    pub fn generate(&self) -> Result<Bindings> {
        self.spare(self.input_paths())?;
        let (reading, files) = match self.direct_import() {
            Some(import) => import.read()?,
            None => (self.read_registry()?, import::ImportFiles::default()),
        };
        let bindings = self.run_passes(reading, crate::annotate::SpecFacts::embedded)?;
        Ok(bindings.with_import_files(files))
    }

    /// Every file or folder that is read.
    fn input_paths(&self) -> impl Iterator<Item = &PathBuf> {
        let inputs =
            self.registry.iter().chain(&self.layers).chain(&self.annotations).chain(&self.spec);
        inputs.map(|input| &input.path).chain(&self.config)
    }

    /// Fails if the output would overwrite one of `inputs`.
    fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let Destination::File(out) = &self.destination else { return Ok(()) };
        let Ok(target) = out.canonicalize() else { return Ok(()) };
        if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
            return Err(Error::new(format!("{} is both an input and the output", out.display()))
                .with_help("write the bindings to another file"));
        }
        Ok(())
    }
}
