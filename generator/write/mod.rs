//! The only code that changes files. It compares first, and changes all or nothing.

mod change;
mod crate_folder;
mod lock;
mod staging;

use std::fs;
use std::path::{Path, PathBuf};

pub use change::{Change, MARKER, is_ours};
pub use crate_folder::{crate_changes, module_header};
use lock::FolderLock;
use staging::Staging;

use crate::diagnostic::{Error, Result};

/// Where an output lies.
#[derive(Clone, Copy)]
pub enum Place<'a> {
    File(&'a Path),
    Crate(&'a Path),
}

/// Finds the changes to an output and makes them, while other runs on it wait their turn.
///
/// Changes that were found before the lock is held could be outdated, hence the closure.
pub fn update<E: From<Error>>(
    place: Place<'_>,
    find_changes: impl FnOnce() -> Result<Vec<Change>, E>,
) -> Result<Vec<Change>, E> {
    let mut staging = Staging::new(match place {
        Place::File(_) => ".clbind-file-",
        Place::Crate(_) => ".clbind-crate-",
    });
    let failed = |path, cause| Error::io("write", path, &cause);
    let folder = match place {
        Place::File(path) => {
            let mut folder = staging::target_of(path).map_err(|cause| failed(path, cause))?;
            folder.pop();
            folder
        }
        Place::Crate(folder) => {
            std::path::absolute(folder.join(".")).map_err(|cause| failed(folder, cause))?
        }
    };
    let (Place::File(path) | Place::Crate(path)) = place;
    staging.create_folder(&folder).map_err(|cause| failed(path, cause))?;
    let _lock = FolderLock::wait_for(&folder);

    let changes = find_changes()?;
    let mut files = files_in(&folder);
    if let Place::Crate(_) = place {
        files.extend(crate_folder::source_files(&folder)?);
    }
    staging.remove_leftovers(&files);
    staging.apply(&changes)?;
    Ok(changes)
}

/// A folder that can be written and not listed counts as empty.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// Makes all the changes, or none, with no regard to other runs. Prefer [`update`].
pub fn apply(changes: &[Change]) -> Result<()> {
    Staging::new(".clbind-file-").apply(changes)
}
