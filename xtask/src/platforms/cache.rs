//! `.cache/platforms`, which holds all that the jobs download and build.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::process::{Run, is_installed, with_time_limit};
use crate::repository;

pub fn path(name: &str) -> PathBuf {
    repository().join(".cache/platforms").join(name)
}

/// The folder `name`. Unless an earlier run has done so, `install` first creates and fills it.
pub fn installed(name: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = path(name);
    // This is written last, so that an interrupted installation is made again.
    let stamp = folder.join("installed");
    if !stamp.exists() {
        eprintln!("Installing {}", folder.display());
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        install(&folder)?;
        fs::write(stamp, "")?;
    }
    Ok(folder)
}

/// A prefix with these packages of conda-forge, all at one version.
pub fn conda_prefix(packages: &[&str], version: &str) -> Result<PathBuf> {
    installed(&format!("{}-{version}", packages.join("+")), |prefix| {
        ensure!(
            is_installed("micromamba"),
            "micromamba is needed to install {} from conda-forge; see https://mamba.readthedocs.io",
            packages.join(" and ")
        );
        with_time_limit("micromamba")
            .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
            .arg(prefix)
            .args(packages.iter().map(|package| format!("{package}={version}")))
            .run()
    })
}
