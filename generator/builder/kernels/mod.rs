//! The library's way in to `clbind kernels`.

mod config;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::bindings::out_folder;
use super::files::{OLDEST_RUST, Output, header, shell_word};
use super::{Bindings, Builder, Input};
use crate::diagnostic::{Error, Note, Result, printable};
use crate::parallel;
use crate::read::is_identifier;
use crate::read::kernel::{self, Arguments, Compiler};
use crate::styles::kernels::{self as style, File, Reading};

const DEFAULT_RUNTIME: &str = "clbind_opencl";

/// The options of bindings to your own kernels. Each method is the flag of `clbind kernels` of that
/// name. It needs the cargo feature `libclang`, and libclang itself when it runs.
///
/// ```no_run
/// clbind::Kernels::new().file("kernels/blur.cl").clang_arg("-DTILE=16").build_script("kernels.rs")?;
/// # Ok::<(), clbind::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Kernels {
    files: Vec<Input>,
    /// The options of each, as a shell would take them.
    variants: IndexMap<String, String>,
    runtime: Option<String>,
    clang_arguments: Vec<String>,
    /// The folder from which the paths among clang's options start.
    base: PathBuf,
    /// The options that all outputs have, such as where it goes.
    output: Builder,
}

/// All the files, as they were read.
#[derive(Default)]
struct Sources {
    files: Vec<File>,
    notes: Vec<Note>,
    /// With the included files and the config.
    inputs: BTreeSet<PathBuf>,
}

impl Kernels {
    /// No file yet, and the crate `clbind_opencl` as the runtime.
    pub fn new() -> Self {
        Self::default()
    }

    /// The options in the table `[kernels]` of a `clbind.toml`. Paths in it are relative to its folder.
    pub fn from_config(path: impl AsRef<Path>) -> Result<Self> {
        config::read(path.as_ref())
    }

    /// Adds a file of OpenCL C, which becomes a module of its name.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.files.push(Input::new(Path::new(""), path));
        self
    }

    /// Gives each file's module a submodule `name`, which is read with these further options, such
    /// as `"-DPRECISION=64 -DWIDTH=4"`. With any variant, all bindings are in such submodules.
    pub fn variant(mut self, name: impl Into<String>, flags: impl Into<String>) -> Self {
        self.variants.insert(name.into(), flags.into());
        self
    }

    /// Names the crate or module that holds the safe style, such as `"crate::opencl"`.
    pub fn runtime(mut self, path: impl Into<String>) -> Self {
        self.runtime = Some(path.into());
        self
    }

    /// Adds an option for clang, such as `-Iinclude`, `-DTILE=16` or `-cl-std=CL2.0`.
    pub fn clang_arg(mut self, argument: impl Into<String>) -> Self {
        self.clang_arguments.push(argument.into());
        self
    }

    /// Makes [`Self::generate`] fail if the bindings would have any [`Bindings::notes`].
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.output = self.output.deny_warnings(deny);
        self
    }

    /// Says where [`Bindings::write`] puts the code.
    pub fn out_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.output = self.output.out_file(path);
        self
    }

    /// Forgets the place on disk that a config file gave.
    #[cfg(feature = "cli")]
    pub(crate) fn in_memory(mut self) -> Self {
        self.output = self.output.in_memory();
        self
    }

    /// Forgets the files that a config file gave.
    #[cfg(feature = "cli")]
    pub(crate) fn without_files(mut self) -> Self {
        self.files.clear();
        self
    }

    /// Reads the files and makes the code. Nothing is written or printed.
    pub fn generate(&self) -> Result<Bindings> {
        self.bindings(self.read()?)
    }

    /// For a `build.rs`: writes the bindings to `file_name` in `OUT_DIR`, tells cargo to run the
    /// script again when a file or anything that it includes changes, and shows each note as a warning.
    ///
    /// The crate then has `include!(concat!(env!("OUT_DIR"), "/kernels.rs"));`.
    pub fn build_script(self, file_name: impl AsRef<Path>) -> Result<()> {
        let kernels = self.out_file(out_folder()?.join(file_name));
        let sources = kernels.read()?;
        for path in &sources.inputs {
            println!("cargo:rerun-if-changed={}", path.display());
        }
        kernels.bindings(sources)?.write_for_cargo()
    }

    fn read(&self) -> Result<Sources> {
        if self.files.is_empty() {
            return Err(Error::new("no file of OpenCL C is given"));
        }
        let compilers = self.compilers()?;
        let jobs: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| compilers.iter().map(move |compiler| (file, compiler)))
            .collect();
        let mut readings = parallel::map(&jobs, |(input, VariantCompiler { name, compiler })| {
            kernel::read(compiler, &input.path).map_err(|error| match name {
                Some(name) => error.within(&format!("in the variant `{name}`")),
                None => error,
            })
        })
        .into_iter();

        let mut sources = Sources::default();
        sources.inputs.extend(self.output.config.clone());
        let mut said = BTreeSet::new();
        for input in &self.files {
            let mut file = File {
                name: input.written.to_string_lossy().replace('\\', "/"),
                stem: input.written.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
                readings: Vec::new(),
            };
            for (variant, reading) in compilers.iter().zip(&mut readings) {
                let kernel::Reading { program, notes, inputs } = reading?;
                sources
                    .notes
                    .extend(notes.into_iter().filter(|note| said.insert(note.to_string())));
                sources.inputs.extend(inputs);
                file.readings.push(Reading { variant: variant.name.clone(), program });
            }
            sources.files.push(file);
        }
        Ok(sources)
    }

    fn compilers(&self) -> Result<Vec<VariantCompiler>> {
        let compiler = |name: Option<&String>, flags: &[String]| {
            let arguments = Arguments::new(&self.base, self.clang_arguments.iter().chain(flags))?;
            Ok(VariantCompiler { name: name.cloned(), compiler: Compiler::new(arguments)? })
        };
        if self.variants.is_empty() {
            return Ok(vec![compiler(None, &[])?]);
        }
        let variant = |(name, flags): (&String, &String)| match shlex::split(flags) {
            _ if !is_identifier(name) => {
                Err(Error::new(format!("`{name}` is no name for a variant"))
                    .with_help("it names a module, as in `--variant f64=-DPRECISION=64`"))
            }
            None => {
                Err(Error::new(format!("the options of the variant `{name}` have an open quote")))
            }
            Some(flags) => compiler(Some(name), &flags),
        };
        self.variants.iter().map(variant).collect()
    }

    fn bindings(&self, sources: Sources) -> Result<Bindings> {
        self.output.spare(&sources.inputs)?;
        let runtime = self.runtime.as_deref().unwrap_or(DEFAULT_RUNTIME);
        let modules = style::modules(&sources.files, runtime)?;
        let command = self.output.regenerate_with.clone().unwrap_or_else(|| self.command_line());
        let mut text = header(&command, "//");
        text += &format!(
            "// It needs Rust {OLDEST_RUST}, and the safe style in `{}`.\n",
            printable(runtime)
        );
        for module in modules {
            text += "\n#[rustfmt::skip]\n";
            text += &module;
        }
        Bindings::new(&self.output, Output::File(text), sources.notes, None)
    }

    /// The command that prints the same bytes.
    fn command_line(&self) -> String {
        let mut words = vec!["clbind".to_owned(), "kernels".to_owned()];
        words.extend(self.files.iter().map(|file| file.written.to_string_lossy().into_owned()));
        for (name, flags) in &self.variants {
            words.extend(["--variant".to_owned(), format!("{name}={flags}")]);
        }
        if let Some(runtime) = &self.runtime {
            words.extend(["--runtime".to_owned(), runtime.clone()]);
        }
        if !self.clang_arguments.is_empty() {
            words.push("--".to_owned());
            words.extend_from_slice(&self.clang_arguments);
        }
        words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
    }
}

struct VariantCompiler {
    /// None if there are no variants.
    name: Option<String>,
    compiler: Compiler,
}
