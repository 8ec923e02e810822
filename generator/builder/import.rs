//! Bindings straight from a C header, for a build script or an xtask.

use std::path::{Path, PathBuf};

use super::Builder;
#[cfg(not(feature = "libclang"))]
use crate::diagnostic::Error;
use crate::diagnostic::Result;
use crate::ir::Recipe;
use crate::read::Reading;

/// The options of `clbind import`. Each method is the flag of that name.
///
/// Using it needs the cargo feature `libclang`, and libclang itself when the program runs.
///
/// ```no_run
/// use clbind::{Builder, Import, Style};
///
/// let zlib = Import::new("z").header("/usr/include/zlib.h");
/// Builder::new().import(zlib).style(Style::Static).build_script("zlib.rs")?;
/// # Ok::<(), clbind::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Import {
    pub(crate) recipe: Recipe,
    /// What the recipe's paths are relative to.
    pub(crate) folder: PathBuf,
}

/// What an import reads and writes besides the API.
#[derive(Default)]
pub(super) struct ImportFiles {
    pub headers: Vec<PathBuf>,
    /// The path and text of the C file for inline functions.
    pub wrappers: Option<(PathBuf, String)>,
}

fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into_owned()
}

impl Import {
    /// Starts with the library's name as the linker takes it, or with the name of its file.
    pub fn new(library: impl Into<String>) -> Self {
        Self {
            recipe: Recipe { library: library.into(), ..Recipe::default() },
            folder: PathBuf::new(),
        }
    }

    /// Adds a header. At least one is needed.
    pub fn header(mut self, path: impl AsRef<Path>) -> Self {
        self.recipe.headers.push(text(path));
        self
    }

    /// Names the file that the loader opens, such as `libz.so.1`.
    pub fn soname(mut self, file_name: impl Into<String>) -> Self {
        self.recipe.soname = Some(file_name.into());
        self
    }

    /// Takes only the items that match one of these globs, and the types that they need.
    pub fn only(mut self, glob: impl Into<String>) -> Self {
        self.recipe.only.push(glob.into());
        self
    }

    /// Leaves out the items that match, unless one is a type that another needs.
    pub fn exclude(mut self, glob: impl Into<String>) -> Self {
        self.recipe.exclude.push(glob.into());
        self
    }

    /// Also takes the included headers whose path ends like this.
    pub fn follow(mut self, glob: impl Into<String>) -> Self {
        self.recipe.follow.push(glob.into());
        self
    }

    /// Keeps only the size and alignment of the structs and unions that match.
    pub fn opaque(mut self, glob: impl Into<String>) -> Self {
        self.recipe.opaque.push(glob.into());
        self
    }

    /// Vouches that an attribute changes neither a call nor a layout.
    pub fn allow_attribute(mut self, name: impl Into<String>) -> Self {
        self.recipe.allow_attributes.push(name.into());
        self
    }

    /// Binds inline functions through a C file, which is written with the bindings.
    pub fn wrap_inline(mut self, path: impl AsRef<Path>) -> Self {
        self.recipe.wrap_inline = Some(text(path));
        self
    }

    /// Adds an option for clang, such as `-Iinclude`.
    pub fn clang_arg(mut self, argument: impl Into<String>) -> Self {
        self.recipe.clang_args.push(argument.into());
        self
    }

    /// In a build script that cross-compiles, has clang read the header for cargo's target.
    pub(super) fn use_cargos_target(&mut self) {
        let arguments = &mut self.recipe.clang_args;
        let is_chosen = arguments.iter().any(|own| own == "-target" || own.starts_with("--target"));
        if let Ok(target) = std::env::var("TARGET")
            && std::env::var("HOST").is_ok_and(|host| host != target)
            && !is_chosen
        {
            // Only Rust spells the extensions of RISC-V in the triple.
            arguments.push(format!("--target={}", target.replace("riscv64gc", "riscv64")));
        }
    }

    #[cfg(feature = "libclang")]
    pub(super) fn read(&self) -> Result<(Reading, ImportFiles)> {
        use crate::diagnostic::{Note, NoteKind, Origin};

        let imported = crate::read::header::read(&self.recipe, &self.folder)?;
        let losses = imported.losses();
        let mut notes = imported.notes;
        notes.extend(
            losses.into_iter().map(|line| Note::new(NoteKind::LeftOut, &Origin::default(), line)),
        );
        let wrappers = imported.wrappers.map(|file| (file.path, file.text));
        let files = ImportFiles { headers: imported.inputs.into_iter().collect(), wrappers };
        Ok((Reading { api: imported.api, notes }, files))
    }

    #[cfg(not(feature = "libclang"))]
    pub(super) fn read(&self) -> Result<(Reading, ImportFiles)> {
        let cause = format!(
            "importing {} needs clbind's cargo feature `libclang`",
            self.folder.join(self.recipe.headers.join(", ")).display()
        );
        Err(Error::new(cause)
            .with_help("turn it on, or check in a snapshot and name it as `registry`"))
    }
}

impl Builder {
    /// The import, unless a snapshot stands in for it.
    pub(super) fn direct_import(&self) -> Option<&Import> {
        self.import.as_ref().filter(|_| self.registry.is_none())
    }

    /// Reads C headers in place of a registry, unless [`Self::registry`] names their snapshot.
    pub fn import(mut self, import: Import) -> Self {
        self.import = Some(import);
        self
    }

    /// Takes the types that match from another crate: `("cl_*", "clbind_opencl::sys")` names a
    /// module, and `("FILE", "libc::FILE")` one type.
    pub fn extern_types(mut self, glob: &str, rust_path: &str) -> Self {
        self.wishes.externs.push(format!("{glob}={rust_path}"));
        self
    }

    /// Makes each enum of a header that matches a struct around its integer.
    pub fn newtype(mut self, glob: impl Into<String>) -> Self {
        self.wishes.newtypes.push(glob.into());
        self
    }

    /// Derives more traits, such as `"PartialEq,Eq"`, for the structs that match.
    pub fn derive(mut self, glob: &str, traits: &str) -> Self {
        self.wishes.derives.push(format!("{glob}={traits}"));
        self
    }

    /// Whether the static style has `#[link]`. Say no if a build script links the library.
    pub fn link(mut self, link: bool) -> Self {
        self.wishes.omits_link = !link;
        self
    }

    /// Makes a header's bindings fail to compile for any target but the one it was read for.
    pub fn require_target(mut self, require: bool) -> Self {
        self.wishes.requires_target = require;
        self
    }
}
