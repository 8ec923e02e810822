//! The options that say which API `show` and `list` look at.

use std::path::PathBuf;

use super::print_notes;
use crate::Builder;
use crate::annotate::{Annotated, annotate, summarize_stale};
use crate::contract::Contracts;
use crate::diagnostic::{Note, NoteKind, Result};
use crate::opencl;

#[derive(clap::Args)]
pub struct RegistryArguments {
    /// A cl.xml or a snapshot [default: the embedded snapshot]
    #[arg(long, value_name = "FILE")]
    registry: Option<PathBuf>,
    /// A second XML file whose extensions are added to the registry
    #[arg(long = "layer", value_name = "FILE")]
    layers: Vec<PathBuf>,
    /// Annotations that add to the built-in ones
    #[arg(long, value_name = "FILE")]
    annotations: Vec<PathBuf>,
}

impl RegistryArguments {
    /// The annotated API, with the notes on what annotating left out of it.
    pub fn read(self) -> Result<(Annotated, Vec<Note>)> {
        let has_own_annotations = !self.annotations.is_empty();
        let mut builder = self.registry.into_iter().fold(Builder::new(), Builder::registry);
        builder = self.layers.into_iter().fold(builder, Builder::layer);
        builder = self.annotations.into_iter().fold(builder, Builder::annotations);
        let reading = builder.read_registry()?;
        print_notes(&reading.notes);

        let files = builder.annotation_files(&reading.api, true)?;
        let mut notes = Vec::new();
        let annotated = annotate(reading.api, files, &mut notes)?;
        if has_own_annotations {
            Contracts::new(&annotated, opencl::conventions_for(&annotated.api), &mut notes)?;
            let notes = summarize_stale(&notes);
            print_notes(notes.iter().filter(|note| note.kind == NoteKind::StaleAnnotation));
        }
        Ok((annotated, notes))
    }
}
