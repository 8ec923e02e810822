//! Reads a file of OpenCL C. `docs/kernels.md` says what is taken from it.
//!
//! clang reads each file twice. The first time it reads the user's own files, which gives the
//! interface and any error in its place. The second time it reads the text that will be embedded,
//! which evaluates the macros and shows that this text passes its own checks.

// libclang's constants keep their C names, and are matched against.
#![allow(non_upper_case_globals)]

mod arguments;
mod checks;
mod compiler;
mod directives;
mod inline;
mod macros;
mod own_files;
mod probes;
mod signatures;
mod types;

use std::path::{Path, PathBuf};

pub use arguments::Arguments;
pub use compiler::Compiler;
use macros::Macros;
use own_files::OwnFiles;
use probes::Probes;
use types::Types;

use crate::diagnostic::{Note, NoteKind, Origin, Result};
use crate::ir::kernel::{Constant, Program};

pub struct Reading {
    pub program: Program,
    pub notes: Vec<Note>,
    /// The file and all that it may include.
    pub inputs: Vec<PathBuf>,
}

pub fn read(compiler: &Compiler, path: &Path) -> Result<Reading> {
    let arguments = compiler.arguments();
    let parsed = compiler.parse_file(path)?;
    let top_level = parsed.unit.top_level();
    let inlined = inline::inline(path, arguments, &compiler.inclusions(&parsed, &top_level))?;
    let mut notes = inlined.notes;

    let mut files = OwnFiles::new(&parsed.unit, &inlined.inputs);
    let own: Vec<_> = top_level.into_iter().filter(|&cursor| files.holds(cursor)).collect();
    let macros = Macros::new(&own, &mut files);
    let mut types = Types::new(&own, files);
    let signatures = signatures::read(&own, &mut types, &mut notes)?;
    if signatures.is_empty() {
        let message = format!("{} defines no kernel", path.display());
        notes.push(Note::new(NoteKind::Assumed, &Origin::default(), message));
    }
    let types = types.finish(&own)?;

    let mut probes = Probes::default();
    let macro_probes: Vec<_> =
        macros.candidates().map(|found| (found, probes.add_macro(&found.name))).collect();
    let mut kernels = Vec::new();
    let mut work_groups = Vec::new();
    for signature in signatures {
        work_groups.push(signature.work_group.map(|sizes| sizes.map(|size| probes.add(&size))));
        kernels.push(signature.kernel);
    }
    let defaults = arguments.defaults();
    let checks = checks::write(&kernels, &types.definitions, types.used_count, &macros);
    let source = format!("{defaults}{}", inlined.text);
    let results = probes.run(compiler, parsed.dialect, &source, &checks, path)?;

    for (kernel, sizes) in kernels.iter_mut().zip(work_groups) {
        kernel.work_group = sizes.and_then(|sizes| results.sizes(sizes));
    }
    let mut constants = types.constants;
    for (found, probe) in macro_probes {
        if let Some(number) = results.number(probe) {
            // A macro hides an enumerator of its name.
            constants.shift_remove(&found.name);
            let name = found.name.clone();
            let doc = found.doc.clone();
            constants
                .insert(name.clone(), Constant { name, doc, ty: number.ty, value: number.value });
        }
    }
    let program = Program {
        defaults,
        source: inlined.text,
        checks,
        build_options: arguments.build_options.clone(),
        kernels,
        definitions: types.definitions,
        aliases: types.aliases,
        constants: constants.into_values().collect(),
    };
    Ok(Reading { program, notes, inputs: inlined.inputs })
}
