//! Generated code, and what can be done with it.

use std::path::PathBuf;

use super::files::Output;
use super::import::ImportFiles;
use super::{Builder, Destination};
use crate::annotate::summarize_stale;
use crate::diagnostic::{Error, Note, NoteKind, Origin, Result};
use crate::read::limits::MAX_NOTES;
use crate::write::{self, Change, Place};

/// The result of [`Builder::generate`].
#[must_use = "nothing is written until `write` is called"]
pub struct Bindings {
    output: Output,
    destination: Destination,
    notes: Vec<Note>,
    all_notes: Vec<Note>,
    coverage: Option<String>,
    import_files: ImportFiles,
}

impl Bindings {
    pub(super) fn new(
        builder: &Builder,
        output: Output,
        all_notes: Vec<Note>,
        coverage: Option<String>,
    ) -> Result<Self> {
        let notes = within_limit(summarize_stale(&all_notes));
        if builder.denies_warnings && !notes.is_empty() {
            let listed: String = notes.iter().map(|note| format!("\nwarning: {note}")).collect();
            return Err(Error::new(format!(
                "warnings are denied, and the inputs give these:{listed}"
            )));
        }
        Ok(Self {
            output,
            destination: builder.destination.clone(),
            notes,
            all_notes,
            coverage,
            import_files: ImportFiles::default(),
        })
    }

    pub(super) fn with_import_files(self, import_files: ImportFiles) -> Self {
        Self { import_files, ..self }
    }

    /// The code, unless it is a crate.
    pub fn source(&self) -> Option<&str> {
        match &self.output {
            Output::File(text) => Some(text),
            Output::Crate(_) => None,
        }
    }

    /// What in the inputs was left out, assumed or not understood. Show these to a person.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The notes, with one for each built-in annotation that is stale.
    #[doc(hidden)]
    pub fn all_notes(&self) -> &[Note] {
        &self.all_notes
    }

    /// With the safe style, the page that says which commands are safe, as Markdown.
    #[doc(hidden)]
    pub fn coverage(&self) -> Option<&str> {
        self.coverage.as_deref()
    }

    /// What [`Self::write`] would change. Empty if the output on disk is current.
    pub fn check(&self) -> Result<Vec<Change>> {
        let mut changes = self.changes_to_rust()?;
        if let Some((path, text)) = &self.import_files.wrappers {
            changes.extend(Change::to_output(path, text, write::is_ours)?);
        }
        Ok(changes)
    }

    fn changes_to_rust(&self) -> Result<Vec<Change>> {
        match (&self.output, &self.destination) {
            (Output::File(text), Destination::File(path)) => {
                Change::to_output(path, text, write::is_ours)
            }
            (Output::Crate(files), Destination::Crate(folder)) => {
                write::crate_changes(folder, files)
            }
            _ => Err(no_place()),
        }
    }

    /// Brings the output on disk up to date, all or nothing, and returns what changed.
    ///
    /// Files that are current are not touched. In a crate's folder, files that clbind wrote earlier
    /// and no longer needs are removed, and nobody else's is removed or overwritten. A single
    /// file that clbind did not write is replaced, and kept as [`Change::backup`].
    pub fn write(&self) -> Result<Vec<Change>> {
        write::update(self.place()?, || self.check())
    }

    pub(crate) fn place(&self) -> Result<Place<'_>> {
        match &self.destination {
            Destination::File(path) => Ok(Place::File(path)),
            Destination::Crate(folder) => Ok(Place::Crate(folder)),
            Destination::Memory => Err(no_place()),
        }
    }

    /// A crate's files, by their paths within its folder.
    #[doc(hidden)]
    pub fn crate_files(&self) -> Option<&std::collections::BTreeMap<PathBuf, String>> {
        match &self.output {
            Output::File(_) => None,
            Output::Crate(files) => Some(files),
        }
    }

    /// Whether the bindings have a place on disk.
    #[cfg(feature = "cli")]
    pub(crate) fn has_destination(&self) -> bool {
        !matches!(self.destination, Destination::Memory)
    }
}

fn no_place() -> Error {
    Error::new("the bindings have no place on disk").with_help("name one with --out or --crate")
}

/// The reader refuses a file with too many notes, but later passes add more.
fn within_limit(mut notes: Vec<Note>) -> Vec<Note> {
    if notes.len() > MAX_NOTES {
        let message = format!(
            "{} more warnings are past the limit of {MAX_NOTES}, and are not shown",
            notes.len() - MAX_NOTES + 1
        );
        notes.truncate(MAX_NOTES - 1);
        notes.push(Note::new(NoteKind::LeftOut, &Origin::default(), message));
    }
    notes
}

impl std::fmt::Debug for Bindings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bindings")
            .field("destination", &self.destination)
            .field("notes", &self.notes)
            .finish_non_exhaustive()
    }
}

impl Builder {
    /// For a `build.rs`: writes the bindings to `file_name` in `OUT_DIR`, tells cargo to run the
    /// script again when an input changes, and shows each note as a warning.
    ///
    /// ```no_run
    /// clbind::Builder::new().style(clbind::Style::Loader).api("1.2").build_script("opencl.rs")?;
    /// # Ok::<(), clbind::Error>(())
    /// ```
    ///
    /// The crate then has `include!(concat!(env!("OUT_DIR"), "/opencl.rs"));`.
    pub fn build_script(mut self, file_name: impl AsRef<std::path::Path>) -> Result<()> {
        let folder = out_folder()?;
        // Without any such line, cargo would run the script after every change to the package.
        println!("cargo:rerun-if-env-changed=OUT_DIR");
        for path in self.input_paths() {
            println!("cargo:rerun-if-changed={}", path.display());
        }
        self.import.iter_mut().for_each(super::Import::use_cargos_target);
        let bindings = self.out_file(folder.join(file_name)).generate()?;
        for header in &bindings.import_files.headers {
            println!("cargo:rerun-if-changed={}", header.display());
        }
        bindings.write_for_cargo()
    }
}

/// Where a build script writes.
pub(super) fn out_folder() -> Result<PathBuf> {
    let folder = std::env::var_os("OUT_DIR").map(PathBuf::from);
    folder.ok_or_else(|| Error::new("OUT_DIR is not set, so this is not a build script"))
}

impl Bindings {
    /// Writes the bindings, and has cargo show each note as a warning.
    pub(super) fn write_for_cargo(&self) -> Result<()> {
        for note in self.notes() {
            println!("cargo:warning={note}");
        }
        for notice in self.write()?.iter().filter_map(Change::notice) {
            println!("cargo:warning={notice}");
        }
        Ok(())
    }
}
