//! Running clang on OpenCL C.

use std::fs;
use std::path::{Path, PathBuf};

use clang_sys::*;

use super::arguments::Arguments;
use super::inline::Inclusions;
use crate::diagnostic::{Error, MAX_INPUT_BYTES, Origin, Result};
use crate::read::clang::{Cursor, File, Files, Place, Unit};

/// After the user's arguments, so that these win. Warnings are off because a newer clang makes
/// errors of some, and the probes for macros need every true error.
const FIXED_ARGUMENTS: [&str; 6] = [
    "-xcl",
    "--target=spir64",
    "-nostdlibinc",
    "-Wno-everything",
    "-ferror-limit=0",
    "-fno-spell-checking",
];

/// The extensions that a source sees as present. clang claims many more, and which ones depends on
/// its version, so a kernel under `#ifdef` for one of those would be missing on most devices.
const COMMON_EXTENSIONS: [&str; 11] = [
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

/// The extensions that a file is read with.
#[derive(Clone, Copy)]
pub enum Dialect {
    Common,
    /// All that clang knows, for a file that does not compile without one of them.
    Extended,
}

pub struct Parsed {
    pub unit: Unit,
    pub dialect: Dialect,
}

/// clang, with one set of options.
pub struct Compiler {
    arguments: Arguments,
    command_line: Vec<String>,
    builtin_headers: Option<PathBuf>,
    /// Directives that hide the extensions which are not common.
    undefines: String,
}

impl Compiler {
    pub fn new(arguments: Arguments) -> Result<Self> {
        let builtin_headers = Unit::builtin_headers()?;
        let standard = arguments.standard().unwrap_or("CL1.2");
        let mut command_line = vec![format!("-cl-std={standard}")];
        // Only a driver defines this, and sources test it.
        let digits: String = standard.chars().filter(char::is_ascii_digit).collect();
        command_line.push(format!("-D__OPENCL_VERSION__={digits:0<3}"));
        command_line.extend(arguments.build_options.iter().chain(&arguments.others).cloned());
        command_line.extend(FIXED_ARGUMENTS.map(str::to_owned));
        command_line
            .extend(builtin_headers.iter().map(|path| format!("-isystem{}", path.display())));

        let empty = Unit::parse("", &command_line)?;
        if let Some(error) = empty.errors().first() {
            return Err(Error::new(format!("clang: {}", error.message)).with_help(
                "check the options for clang; reading OpenCL C needs libclang 14 or later with \
                 its own headers, and LIBCLANG_PATH chooses among several",
            ));
        }
        let undefines = (empty.top_level().into_iter())
            .filter(|cursor| cursor.kind() == CXCursor_MacroDefinition)
            .map(Cursor::name)
            .filter(|name| name.starts_with("cl_") && !COMMON_EXTENSIONS.contains(&name.as_str()))
            .map(|name| format!("#undef {name}\n"))
            .collect();
        Ok(Self { arguments, command_line, builtin_headers, undefines })
    }

    pub(super) fn arguments(&self) -> &Arguments {
        &self.arguments
    }

    /// What goes before a source to give it these extensions.
    pub(super) fn preamble(&self, dialect: Dialect) -> &str {
        match dialect {
            Dialect::Common => &self.undefines,
            Dialect::Extended => "#include <opencl-c.h>\n",
        }
    }

    /// Parses text that includes none of the user's files.
    pub(super) fn parse_declarations(&self, text: &str) -> Result<Unit> {
        Unit::parse_declarations(text, &self.command_line)
    }

    /// Parses one of the user's files, which must compile.
    pub(super) fn parse_file(&self, path: &Path) -> Result<Parsed> {
        let mut text = self.arguments.defaults();
        for root in self.arguments.roots(path) {
            text += &format!("#include \"{}\"\n", include_name(&root)?);
        }
        // This cannot continue a declaration that the file leaves unfinished.
        text += "_Static_assert(1, \"\");\n";
        let mut command_line = self.command_line.clone();
        for (flag, folders) in
            [("-iquote", &self.arguments.quote_folders), ("-I", &self.arguments.folders)]
        {
            command_line.extend(folders.iter().map(|path| format!("{flag}{}", path.display())));
        }
        let parse = |dialect| {
            let unit = Unit::parse(&format!("{}{text}", self.preamble(dialect)), &command_line)?;
            Ok(Parsed { unit, dialect })
        };
        let error_count = |parsed: &Parsed| parsed.unit.errors().len();

        let mut best = parse(Dialect::Common)?;
        if error_count(&best) > 0 {
            best = std::cmp::min_by_key(best, parse(Dialect::Extended)?, error_count);
        }
        self.first_error(&best.unit, path).map_or(Ok(best), Err)
    }

    fn first_error(&self, unit: &Unit, path: &Path) -> Option<Error> {
        let errors = unit.errors();
        let first = errors.first()?;
        let mut cause = format!("clang: {}", first.message);
        if errors.len() > 1 {
            cause += &format!(" (the first of {} errors)", errors.len());
        }
        let main_file = unit.main_file().map(File::id);
        let origin = match first.place.filter(|place| Some(place.file.id()) != main_file) {
            Some(place) => Files::new(unit).origin(Some(place)),
            None => {
                cause = format!("in the options for {}, or at its end: {cause}", path.display());
                Origin::default()
            }
        };
        let mut help =
            String::from("give clang what the file needs after `--`, as in `-- -I include -DNAME`");
        if self.arguments.standard().is_none() {
            help += "; it is read as OpenCL C 1.2 unless you add an option such as `-cl-std=CL2.0`";
        }
        Some(Error::at(&origin, cause).with_help(help))
    }

    /// The user's files that clang found for each `#include` that it followed.
    pub(super) fn inclusions(&self, parsed: &Parsed, top_level: &[Cursor<'_>]) -> Inclusions {
        let main_file = parsed.unit.main_file().map(File::id);
        let builtin_headers =
            self.builtin_headers.as_ref().and_then(|path| path.canonicalize().ok());
        let is_builtin = |path: &Path| {
            let pair = path.canonicalize().ok().zip(builtin_headers.as_ref());
            pair.is_some_and(|(path, folder)| path.starts_with(folder))
        };
        let mut inclusions = Inclusions::default();
        for cursor in top_level.iter().filter(|cursor| cursor.kind() == CXCursor_InclusionDirective)
        {
            if let Some(Place { file, line, .. }) = cursor.place()
                && Some(file.id()) != main_file
                && let Some(included) =
                    cursor.included_file().map(|file| PathBuf::from(file.path()))
                && !is_builtin(&included)
            {
                inclusions.add(Path::new(&file.path()), line, included);
            }
        }
        inclusions
    }
}

/// A path as `#include` takes it, if it leads to a file that can be read.
fn include_name(path: &Path) -> Result<&str> {
    let metadata = fs::metadata(path).map_err(|cause| Error::io("read", path, &cause))?;
    let problem = match path.to_str().filter(|name| !name.contains(['"', '\n', '\r'])) {
        None => "has a name that `#include` cannot take".to_owned(),
        Some(_) if !metadata.is_file() => "is not a file".to_owned(),
        Some(_) if metadata.len() > MAX_INPUT_BYTES => {
            format!("is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)
        }
        Some(name) => return Ok(name),
    };
    Err(Error::new(format!("{} {problem}", path.display())))
}
