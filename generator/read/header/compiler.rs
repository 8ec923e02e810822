//! Running clang on the header.

use std::fs;

use super::Options;
use crate::diagnostic::{Error, MAX_INPUT_BYTES, Result};
use crate::read::clang::{Diagnostic, File, Files, Place, Unit};

/// Follows the header, so that clang reveals the target's data model.
pub const MODEL_PROBE: &str = "__clbind_model";

/// After the user's arguments, so that these win. A builtin such as `strlen` would lose the
/// typedefs in its declaration, and the probes for macros need every error and no warning.
const FIXED_ARGUMENTS: [&str; 5] =
    ["-xc", "-fno-builtin", "-w", "-ferror-limit=0", "-fno-spell-checking"];

pub struct Compiler {
    header: String,
    arguments: Vec<String>,
}

impl Compiler {
    pub fn new(options: &Options) -> Result<Self> {
        let path = &options.header;
        let metadata = fs::metadata(path).map_err(|cause| Error::io("read", path, &cause))?;
        let problem = match path.to_str() {
            None => "has a name that is not UTF-8".to_owned(),
            Some(_) if !metadata.is_file() => "is not a file".to_owned(),
            Some(_) if metadata.len() > MAX_INPUT_BYTES => {
                format!("is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)
            }
            Some(header) => {
                // Past the driver, which would look for a precompiled header first.
                let include = ["-Xclang", "-include", "-Xclang", header];
                let ours = FIXED_ARGUMENTS.into_iter().chain(include).map(str::to_owned);
                let arguments = options.clang_arguments.iter().cloned().chain(ours).collect();
                return Ok(Self { header: header.to_owned(), arguments });
            }
        };
        Err(Error::new(format!("{} {problem}", path.display())))
    }

    /// Parses the header, followed by `source`.
    pub fn parse_with(&self, source: &str) -> Result<Unit> {
        Unit::parse(source, &self.arguments)
    }

    pub fn parse_header(&self) -> Result<Unit> {
        // The assertion cannot continue a declaration that the header leaves unfinished.
        let unit = self.parse_with(&format!(
            "_Static_assert(1, \"\");\nextern char {MODEL_PROBE}[sizeof(long)][_Alignof(double)];"
        ))?;
        let errors = unit.errors();
        match errors.first() {
            Some(first) => Err(self.does_not_compile(&unit, first, errors.len())),
            None => Ok(unit),
        }
    }

    pub fn header_in<'u>(&self, unit: &'u Unit) -> Result<File<'u>> {
        unit.file(&self.header).ok_or_else(|| Error::new(format!("cannot read {}", self.header)))
    }

    fn does_not_compile<'u>(&self, unit: &'u Unit, first: &Diagnostic<'u>, count: usize) -> Error {
        let mut cause = format!("clang: {}", first.message);
        let mut place = first.place;
        if place.is_some_and(|place| Some(place.file.id()) == unit.main_file().map(File::id)) {
            cause = format!("the header ends in the middle of a declaration ({cause})");
            place = unit.file(&self.header).map(|file| Place {
                file,
                line: 0,
                offset: unit.contents(file).trim_ascii_end().len(),
            });
        } else if count > 1 {
            cause += &format!(" (the first of {count} errors)");
        }
        let lacks = |header| first.message == format!("'{header}' file not found");
        let help = if ["stddef.h", "stdarg.h", "stdbool.h"].into_iter().any(lacks) {
            "this libclang lacks clang's own headers; install the clang of the same version, or \
             set LIBCLANG_PATH to the folder of another libclang"
        } else {
            "the header must compile as C on its own; give clang what it needs after `--`, \
             as in `-- -I include -D NAME -include stdio.h`"
        };
        Error::at(&Files::new(unit).origin(place), cause).with_help(help)
    }
}
