//! Other projects' kernels, which the exhaustive tests make bindings for. None is committed.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::Run;
use crate::repository;

const PACKAGES: [&str; 2] = ["darktable", "hashcat-data"];

/// Unpacks each Debian package into `.cache/corpora/NAME`, unless it is there already.
pub fn download_missing() -> Result<()> {
    let corpora = repository().join(".cache/corpora");
    fs::create_dir_all(&corpora)?;
    for package in PACKAGES.into_iter().filter(|package| !corpora.join(package).exists()) {
        let scratch = tempfile::tempdir_in(&corpora)?;
        Command::new("apt-get").args(["download", package]).current_dir(&scratch).run()?;
        let archive = fs::read_dir(&scratch)?.next().context("apt-get downloaded nothing")??;
        let unpacked = scratch.path().join("unpacked");
        Command::new("dpkg-deb").arg("--extract").arg(archive.path()).arg(&unpacked).run()?;
        fs::rename(unpacked, corpora.join(package))?;
    }
    Ok(())
}
