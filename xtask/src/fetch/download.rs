//! Downloads the archive of a release, and keeps the files that clbind reads.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use tempfile::NamedTempFile;

use super::REGISTRY;
use clbind::internals::read::spec::{CHAPTER_FOLDERS, is_chapter};

/// Far more than a release takes, packed or unpacked.
const MAX_BYTES: u64 = 1 << 30;
const PATIENCE_IN_SECONDS: &str = "60";

pub fn unpack(url: &str, folder: &Path) -> Result<()> {
    let packed = NamedTempFile::new()?;
    download(url, packed.path())?;
    let mut archive = GzDecoder::new(packed).take(MAX_BYTES);
    let kept = keep_files(&mut archive, folder);
    ensure!(archive.limit() > 0, "the archive is larger than the limit of {} MiB", MAX_BYTES >> 20);
    kept.context("cannot unpack the archive, which may be cut off")
}

/// Uses curl, because a library for HTTPS would add twenty seconds to the first `cargo xtask`.
fn download(url: &str, file: &Path) -> Result<()> {
    let curl = Command::new("curl")
        .args(["--silent", "--show-error", "--location", "--globoff"])
        .args(["--connect-timeout", PATIENCE_IN_SECONDS, "--speed-time", PATIENCE_IN_SECONDS])
        .args(["--max-filesize", &MAX_BYTES.to_string()])
        .args(["--write-out", "%{http_code}", "--url", url, "--output"])
        .arg(file)
        .output()
        .context("cannot run curl")?;
    ensure!(curl.status.success(), "{}", String::from_utf8_lossy(&curl.stderr).trim_end());
    match &*String::from_utf8_lossy(&curl.stdout) {
        "200" => Ok(()),
        "404" => bail!("there is no such release (HTTP 404)"),
        status => bail!("the server answered with HTTP {status}"),
    }
}

fn keep_files(archive: &mut impl Read, folder: &Path) -> io::Result<()> {
    for entry in tar::Archive::new(&mut *archive).entries()? {
        let mut entry = entry?;
        if let Some(path) = wanted(&entry.path()?).filter(|_| entry.header().entry_type().is_file())
        {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            io::copy(&mut entry, &mut File::create(path)?)?;
        }
    }
    // The checksum of a gzip stream is at its very end.
    io::copy(archive, &mut io::sink()).map(drop)
}

/// The path within the checkout, which is the archive's one top folder.
fn wanted(entry: &Path) -> Option<PathBuf> {
    let stays_inside = entry.components().all(|part| matches!(part, Component::Normal(_)));
    let path: PathBuf = entry.components().skip(1).collect();
    let in_chapters = CHAPTER_FOLDERS.iter().any(|folder| path.starts_with(folder));
    (stays_inside && (path == Path::new(REGISTRY) || (in_chapters && is_chapter(&path))))
        .then_some(path)
}
