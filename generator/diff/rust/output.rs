//! The files of a generated output: as they are on disk, or as they would be after some changes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::diagnostic::{Error, Result, Source};
use crate::write::{Change, Place};

/// What each cargo feature turns on.
pub type Features = BTreeMap<String, Vec<String>>;

pub struct Output {
    /// No file outside this folder is read.
    folder: PathBuf,
    /// The root module's file, from the folder.
    pub root: PathBuf,
    pub is_crate: bool,
    /// By absolute path. `None` is a file that is removed.
    pending: HashMap<PathBuf, Option<String>>,
}

impl Output {
    pub fn on_disk(place: Place<'_>) -> Self {
        let (folder, root) = match place {
            Place::Crate(folder) => (folder, Path::new("src/lib.rs")),
            Place::File(file) => {
                (file.parent().unwrap_or(file), Path::new(file.file_name().unwrap_or_default()))
            }
        };
        Self {
            folder: folder.to_owned(),
            root: root.to_owned(),
            is_crate: matches!(place, Place::Crate(_)),
            pending: HashMap::new(),
        }
    }

    /// The output that `changes` would leave.
    pub fn after(place: Place<'_>, changes: &[Change]) -> Self {
        let pending = changes.iter().map(|change| (absolute(&change.path), change.new.clone()));
        Self { pending: pending.collect(), ..Self::on_disk(place) }
    }

    /// A crate that is not on disk. `label` stands for its folder in messages.
    pub fn in_memory(label: &Path, files: &BTreeMap<PathBuf, String>) -> Self {
        let pending =
            files.iter().map(|(path, text)| (absolute(&label.join(path)), Some(text.clone())));
        Self { pending: pending.collect(), ..Self::on_disk(Place::Crate(label)) }
    }

    pub fn exists(&self) -> bool {
        self.has(&self.root)
    }

    pub(super) fn has(&self, relative: &Path) -> bool {
        let path = self.folder.join(relative);
        self.pending.get(&absolute(&path)).map_or_else(|| path.is_file(), Option::is_some)
    }

    pub(super) fn read(&self, relative: &Path) -> Result<Arc<Source>> {
        let path = self.folder.join(relative);
        match self.pending.get(&absolute(&path)) {
            Some(Some(text)) => Ok(Source::new(path.display().to_string(), text)),
            Some(None) => Err(Error::new(format!("{} is about to be removed", path.display()))),
            None => Source::read(&path),
        }
    }

    /// `None` without a manifest.
    pub(super) fn features(&self) -> Result<Option<Features>> {
        #[derive(Deserialize)]
        struct Manifest {
            #[serde(default)]
            features: Features,
        }

        let path = Path::new("Cargo.toml");
        if !self.is_crate || !self.has(path) {
            return Ok(None);
        }
        let source = self.read(path)?;
        let manifest: Manifest = toml::from_str(&source.text).map_err(|cause| {
            Error::at(&source.at(cause.span().unwrap_or_default().start), cause.message())
        })?;
        Ok(Some(manifest.features))
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Where `written` leads from `folder`; `None` if that is outside the output.
pub(super) fn within_output(folder: &Path, written: &str) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for component in Path::new(written).components() {
        match component {
            Component::Normal(name) => path.push(name),
            Component::CurDir => {}
            Component::ParentDir if path.pop() => {}
            _ => return None,
        }
    }
    Some(path)
}
