//! `cargo xtask fetch`, and the cache of Khronos' files that it fills.

mod download;
#[path = "../../../tests/support/releases.rs"]
mod releases;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clbind::internals::cli::{Outcome, print_status};

use crate::pin::Pin;
use crate::tag::Tag;

/// Where a checkout of the spec has the registry.
pub const REGISTRY: &str = "xml/cl.xml";

/// Download the releases of the spec that the tests read, into .cache/khronos
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    cache: Cache,
}

pub fn run(Arguments { cache }: Arguments) -> Result<Outcome> {
    let pin = Pin::read(&cache.root)?;
    let releases = releases::RELEASES.iter().map(|tag| tag.parse().map_err(anyhow::Error::msg));
    let pinned = pin.tag.iter().cloned().map(Ok);
    for tag in pinned.chain(releases) {
        cache.checkout(&tag?, &pin)?;
    }
    print_status(format_args!("Khronos' files are in {}", cache.folder().display()));
    Ok(Outcome::Success)
}

#[derive(clap::Args)]
pub struct Cache {
    /// The copy of this repository to work on
    #[arg(long, value_name = "DIR", default_value = crate::repository().as_os_str(), hide_default_value = true)]
    pub root: PathBuf,
    /// The spec's repository, or a mirror; a release is URL/archive/refs/tags/TAG.tar.gz
    #[arg(long, value_name = "URL", default_value = "https://github.com/KhronosGroup/OpenCL-Docs")]
    upstream: String,
}

impl Cache {
    fn folder(&self) -> PathBuf {
        self.root.join(".cache/khronos")
    }

    /// The folder of a release, which is downloaded unless it is there and intact.
    pub fn checkout(&self, tag: &Tag, pin: &Pin) -> Result<PathBuf> {
        let checkout = self.folder().join(tag.to_string());
        let pin = Some(pin).filter(|pin| pin.tag.as_ref() == Some(tag));
        if verify(&checkout, pin).is_err() {
            let url =
                format!("{}/archive/refs/tags/{tag}.tar.gz", self.upstream.trim_end_matches('/'));
            print_status(format_args!("downloading {url}"));
            self.replace(&checkout, &url, pin)
                .with_context(|| format!("cannot fetch {tag} from {url}"))?;
        }
        Ok(checkout)
    }

    /// Only a whole and verified release ever appears under its tag.
    fn replace(&self, checkout: &Path, url: &str, pin: Option<&Pin>) -> Result<()> {
        fs::create_dir_all(self.folder())?;
        let staging = tempfile::tempdir_in(self.folder())?;
        let unpacked = staging.path().join("new");
        download::unpack(url, &unpacked)?;
        verify(&unpacked, pin)?;
        if checkout.exists() {
            fs::rename(checkout, staging.path().join("old"))?;
        }
        Ok(fs::rename(unpacked, checkout)?)
    }
}

fn verify(checkout: &Path, pin: Option<&Pin>) -> Result<()> {
    let registry = checkout.join(REGISTRY);
    ensure!(registry.is_file(), "the release has no {REGISTRY}");
    if let Some(Pin { sha256: pinned, .. }) = pin {
        let found = Pin::of(&registry, None)?.sha256;
        ensure!(
            found == *pinned,
            "its {REGISTRY} has the SHA-256 {found}, but {} says {pinned}",
            Pin::PATH
        );
    }
    Ok(())
}
