//! Downloads the archive of a release, and keeps the files that clbind reads.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;

use super::REGISTRY;
use clbind::internals::read::spec::{CHAPTER_FOLDERS, is_chapter};

/// Far more than a release takes, packed or unpacked.
const MAX_BYTES: u64 = 1 << 30;
const PATIENCE_IN_SECONDS: &str = "60";

pub fn unpack(url: &str, folder: &Path) -> Result<()> {
    let mut packed = tempfile::tempfile()?;
    download(url, &mut packed, MAX_BYTES)?;
    packed.rewind()?;
    let mut archive = GzDecoder::new(packed).take(MAX_BYTES);
    let kept = keep_files(&mut archive, folder);
    ensure!(archive.limit() > 0, too_large(MAX_BYTES));
    kept.context("cannot unpack the archive, which may be cut off")
}

/// Uses curl, because a library for HTTPS is slow to build, and every `cargo xtask` would need it.
fn download(url: &str, destination: &mut impl Write, max_bytes: u64) -> Result<()> {
    let mut curl = Command::new("curl")
        .args(["--fail", "--silent", "--show-error", "--location", "--globoff", "--url", url])
        .args(["--connect-timeout", PATIENCE_IN_SECONDS, "--speed-time", PATIENCE_IN_SECONDS])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run curl")?;
    // We count the bytes ourselves: before 8.4, curl limits only a length that is announced.
    let mut body = curl.stdout.take().context("curl has no output")?.take(max_bytes);
    let copied = io::copy(&mut body, destination);
    // Closing the pipe ends curl, if it has more to write.
    drop(body);
    let ended = curl.wait_with_output()?;
    ensure!(copied? < max_bytes, too_large(max_bytes));
    let reason = String::from_utf8_lossy(&ended.stderr);
    ensure!(!reason.contains("error: 404"), "there is no such release (HTTP 404)");
    ensure!(ended.status.success(), "{}", reason.trim_end());
    Ok(())
}

fn too_large(max_bytes: u64) -> String {
    format!("the archive is larger than the limit of {} MiB", max_bytes >> 20)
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

#[cfg(test)]
mod tests {
    use std::io::{self, Read, Write};
    use std::net::TcpListener;
    use std::thread;

    use super::download;

    #[test]
    fn a_download_of_no_announced_length_stops_at_the_limit() {
        const LIMIT: u64 = 1 << 20;
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            let (mut stream, _) = listener.accept()?;
            stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")?;
            io::copy(&mut io::repeat(0).take(64 * LIMIT), &mut stream)
        });
        let mut received = Vec::new();
        let error = download(&url, &mut received, LIMIT).unwrap_err();
        assert_eq!(error.to_string(), "the archive is larger than the limit of 1 MiB");
        assert_eq!(received.len() as u64, LIMIT);
    }
}
