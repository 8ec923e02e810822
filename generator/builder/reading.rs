//! Reads the registry, its layers and the annotations that the options name.

use std::cell::LazyCell;
use std::path::Path;

use super::Builder;
use crate::annotate::AnnotationFile;
use crate::diagnostic::{Result, Source};
use crate::ir::Api;
use crate::read::{self, Base, Leniency, Reading};

impl Builder {
    /// The registry with its layers.
    pub(crate) fn read_registry(&self) -> Result<Reading> {
        if let Some(import) = self.direct_import() {
            return Ok(import.read()?.0);
        }
        let Some(input) = &self.registry else {
            return self.add_layers(Reading { api: read::embedded()?, notes: Vec::new() });
        };
        self.read_with(Base::File(&Source::read(&input.path)?), &self.layers)
    }

    pub(super) fn add_layers(&self, reading: Reading) -> Result<Reading> {
        match self.layers.is_empty() {
            true => Ok(reading),
            false => self.read_with(Base::Read(&reading), &self.layers),
        }
    }

    /// Reads a registry as [`Self::generate`] would, but without the layers.
    #[doc(hidden)]
    pub fn read_without_layers(&self, path: &Path) -> Result<Reading> {
        self.read_with(Base::File(&Source::read(path)?), &[])
    }

    fn read_with(&self, base: Base<'_>, layers: &[super::Input]) -> Result<Reading> {
        let layers = layers.iter().map(|input| Source::read(&input.path));
        let layers = layers.collect::<Result<Vec<_>>>()?;
        // Few registries lack a type, and a fault in these files is reported when they are applied.
        let annotations = LazyCell::new(|| {
            let api = Api { name: read::XML_API.to_owned(), ..Api::default() };
            self.annotation_files(&api, false).unwrap_or_default()
        });
        let is_annotated_type =
            |name: &str| annotations.iter().any(|file| file.tables.types.define(name));
        let named = self.request.extensions.iter().chain(&self.request.commands);
        let named: Vec<_> = named.map(String::as_str).collect();
        read::layered(
            base,
            &layers,
            Leniency { is_annotated_type: &is_annotated_type, named: &named },
        )
    }

    /// The built-in annotations for `api`, and then the user's.
    pub(crate) fn annotation_files(
        &self,
        api: &Api,
        with_safe_style: bool,
    ) -> Result<Vec<AnnotationFile>> {
        let mut files = AnnotationFile::built_in(api, with_safe_style)?;
        for input in &self.annotations {
            files.push(AnnotationFile::parse(Source::read(&input.path)?)?);
        }
        Ok(files)
    }
}
