//! What is taken from one release of the spec: the committed one, or the one to update to.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use clbind::internals::annotate::queries::QueryTypes;
use clbind::internals::annotate::{CommandErrors, SpecFacts};
use clbind::internals::cli::print_status;
use clbind::internals::diagnostic::Survey;
use clbind::internals::ir::Api;
use clbind::internals::read::{self, Reading, spec};
use clbind::{Bindings, Builder, Note};

use crate::fetch::{Cache, REGISTRY};
use crate::pin::Pin;
use crate::tag::Tag;

pub const SNAPSHOT: &str = "registry/snapshot.json";
pub const QUERIES: &str = "registry/queries.json";
pub const ERRORS: &str = "registry/errors.json";

pub struct Spec {
    pub pin: Pin,
    pub api: Api,
    pub queries: QueryTypes,
    pub errors: CommandErrors,
    /// On what could not be read.
    pub notes: Vec<Note>,
}

impl Spec {
    /// From the files on disk, which may be newer than those embedded in this program.
    pub fn committed(root: &Path) -> Result<Self> {
        let Reading { api, notes } = read::file(&root.join(SNAPSHOT))?;
        Ok(Self {
            pin: Pin::read(root)?,
            api,
            queries: QueryTypes::read(&root.join(QUERIES))?,
            errors: CommandErrors::read(&root.join(ERRORS))?,
            notes,
        })
    }

    /// The release that `from` names. Without its chapters, what was taken from them stays as it is.
    pub fn update(&self, from: &str, cache: &Cache, builder: &Builder) -> Result<Self> {
        let path = self.locate(from, cache)?;
        let (registry, chapters) = match path.is_dir() {
            true => (path.join(REGISTRY), spec::chapter_paths(&path)?),
            false => (path, Vec::new()),
        };
        let Reading { api, mut notes } = builder.read_without_layers(&registry)?;
        ensure!(
            api.import.is_none() && api.name == self.api.name,
            "{} is not a registry of `{}`",
            registry.display(),
            self.api.name
        );
        let extensions: Vec<_> = api.extensions.names().collect();
        let chapters = spec::read(&chapters, &extensions, |_| true, &mut notes)?;
        let mut queries = QueryTypes(spec::query_types(&chapters, &api, &mut notes));
        if queries.0.is_empty() {
            print_status(format_args!(
                "{from} has no tables of queries, so {QUERIES} stays as it is"
            ));
            queries = self.queries.clone();
        }
        let mut errors = CommandErrors(spec::error_codes(&chapters, &api));
        if errors.0.is_empty() {
            print_status(format_args!("{from} has no lists of errors, so {ERRORS} stays as it is"));
            errors = self.errors.clone();
        }
        Ok(Self { pin: self.pin_for(&registry, &api)?, api, queries, errors, notes })
    }

    fn locate(&self, from: &str, cache: &Cache) -> Result<PathBuf> {
        if Path::new(from).exists() {
            return Ok(from.into());
        }
        let tag = from
            .parse()
            .map_err(|_| anyhow!("`{from}` is no file, no folder, and no tag such as v3.1.1"))?;
        cache.checkout(&tag, &self.pin)
    }

    /// A registry has a tag if it lies in a checkout that is named after one, as in the cache.
    fn pin_for(&self, registry: &Path, api: &Api) -> Result<Pin> {
        let whole = registry.canonicalize()?;
        let checkout = whole.ancestors().nth(2).filter(|_| whole.ends_with(REGISTRY));
        let tag = checkout.and_then(|folder| folder.file_name()?.to_str()?.parse::<Tag>().ok());
        // With other contents, a folder of the pinned name is an edited copy and not that release.
        let pin = Pin::of(registry, tag.filter(|tag| Some(tag) != self.pin.tag.as_ref()))?;
        Ok(if pin.tag.is_none() && *api == self.api { self.pin.clone() } else { pin })
    }

    pub fn generate(&self, builder: &Builder) -> Result<Bindings> {
        Ok(builder.generate_from(self.reading(), || {
            Ok(SpecFacts { queries: self.queries.clone(), errors: self.errors.clone() })
        })?)
    }

    /// What is left to annotate, when this release follows `earlier`.
    pub fn survey(&self, builder: &Builder, earlier: &Self) -> Result<Survey> {
        Ok(builder.survey(self.reading(), &self.queries, &earlier.queries)?)
    }

    fn reading(&self) -> Reading {
        Reading { api: self.api.clone(), notes: self.notes.clone() }
    }
}
