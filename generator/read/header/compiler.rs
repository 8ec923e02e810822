//! Running clang on the header.

use std::fs;
use std::path::Path;

use crate::diagnostic::{Error, MAX_INPUT_BYTES, Result};
use crate::ir::Recipe;
use crate::read::clang::{Diagnostic, File, Files, Place, Unit};

/// Follows the header, so that clang reveals the target's data model.
pub const MODEL_PROBE: &str = "__clbind_model";

/// After the user's arguments, so that these win. A builtin such as `strlen` would lose the
/// typedefs in its declaration, and the probes for macros need every error.
const FIXED_ARGUMENTS: [&str; 4] =
    ["-xc", "-fno-builtin", "-ferror-limit=0", "-fno-spell-checking"];

/// clang drops an attribute or a pragma that it does not know, and only a warning tells of it.
const REPORT_WHAT_IS_DROPPED: [&str; 5] = [
    "-Wno-everything",
    "-Wno-error",
    "-Wsystem-headers",
    "-Wunknown-attributes",
    "-Wunknown-pragmas",
];

pub struct Compiler {
    headers: Vec<String>,
    arguments: Vec<String>,
}

impl Compiler {
    /// Paths in the recipe are relative to `folder`.
    pub fn new(recipe: &Recipe, folder: &Path) -> Result<Self> {
        if recipe.headers.is_empty() {
            return Err(Error::new("there is no header to import"));
        }
        let mut arguments = recipe.clang_args.clone();
        arguments.retain(|argument| argument != "-w");
        arguments.extend(FIXED_ARGUMENTS.map(str::to_owned));
        // These go past the driver, which would look for a precompiled header first, and would
        // change the folder of the whole process.
        let mut pass = |option: &str, value: &str| {
            arguments.extend(["-Xclang", option, "-Xclang", value].map(str::to_owned));
        };
        if folder != Path::new("") {
            let whole =
                std::path::absolute(folder).map_err(|cause| Error::io("read", folder, &cause))?;
            pass("-working-directory", &whole.to_string_lossy());
        }
        for header in &recipe.headers {
            check_header(&folder.join(header))?;
            pass("-include", header);
        }
        Ok(Self { headers: recipe.headers.clone(), arguments })
    }

    /// Parses the headers, followed by `source`.
    pub fn parse_with(&self, source: &str) -> Result<Unit> {
        self.parse(source, &["-w"])
    }

    fn parse(&self, source: &str, warnings: &[&str]) -> Result<Unit> {
        let warnings = warnings.iter().map(|&option| option.to_owned());
        Unit::parse(source, &self.arguments.iter().cloned().chain(warnings).collect::<Vec<_>>())
    }

    pub fn parse_headers(&self) -> Result<Unit> {
        // The assertion cannot continue a declaration that the header leaves unfinished.
        let source = format!(
            "_Static_assert(1, \"\");\nextern char {MODEL_PROBE}[sizeof(long)][_Alignof(double)];"
        );
        let unit = self.parse(&source, &REPORT_WHAT_IS_DROPPED)?;
        let errors = unit.errors();
        if let Some(first) = errors.first() {
            return Err(self.does_not_compile(&unit, first, errors.len()));
        }
        refuse_storage_order(&unit)?;
        Ok(unit)
    }

    pub fn headers_in<'u>(&self, unit: &'u Unit) -> Result<Vec<File<'u>>> {
        let find = |header: &String| {
            unit.file(header).ok_or_else(|| Error::new(format!("cannot read {header}")))
        };
        self.headers.iter().map(find).collect()
    }

    fn does_not_compile<'u>(&self, unit: &'u Unit, first: &Diagnostic<'u>, count: usize) -> Error {
        let mut cause = format!("clang: {}", first.message);
        let mut place = first.place;
        if place.is_some_and(|place| Some(place.file.id()) == unit.main_file().map(File::id)) {
            cause = format!("the header ends in the middle of a declaration ({cause})");
            place = self.headers.last().and_then(|header| unit.file(header)).map(|file| Place {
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

fn check_header(path: &Path) -> Result<()> {
    let metadata = fs::metadata(path).map_err(|cause| Error::io("read", path, &cause))?;
    let problem = if !metadata.is_file() {
        "is not a file".to_owned()
    } else if metadata.len() > MAX_INPUT_BYTES {
        format!("is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20)
    } else {
        return Ok(());
    };
    Err(Error::new(format!("{} {problem}", path.display())))
}

/// gcc's pragma reverses the bytes of the fields that follow it, and clang passes over it.
fn refuse_storage_order(unit: &Unit) -> Result<()> {
    let is_storage_order = |place: &Place<'_>| {
        let rest = unit.contents(place.file).get(place.offset..).unwrap_or_default();
        rest.starts_with(b"scalar_storage_order ")
    };
    let pragmas = unit.warnings().into_iter().filter(|warning| warning.message.contains("pragma"));
    match pragmas.filter_map(|warning| warning.place).find(is_storage_order) {
        Some(place) => Err(Error::at(
            &Files::new(unit).origin(Some(place)),
            "`#pragma scalar_storage_order` changes layouts in a way that Rust cannot follow",
        )),
        None => Ok(()),
    }
}
