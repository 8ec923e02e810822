//! Building the generated crate with compilers from conda-forge.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::cache;
use crate::process::with_time_limit;
use crate::repository;

/// The one target whose standard library is downloaded. The others' are built from source.
pub const WINDOWS_TARGET: &str = "x86_64-pc-windows-msvc";

/// The generated crate as a workspace of its own, because an old cargo cannot read ours.
pub struct Package {
    folder: PathBuf,
}

impl Package {
    pub fn copy_generated_crate() -> Result<Self> {
        let original = repository().join("generated");
        let folder = cache::path("generated");
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        let entries = WalkDir::new(&original).into_iter();
        for entry in entries.filter_entry(|entry| entry.file_name() != "target") {
            let entry = entry?;
            let path = folder.join(entry.path().strip_prefix(&original)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(path)?;
            } else {
                fs::copy(entry.path(), path)?;
            }
        }
        let manifest = folder.join("Cargo.toml");
        fs::write(&manifest, fs::read_to_string(&manifest)? + "\n[workspace]\n")?;
        fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(Self { folder })
    }

    fn rust_version(&self) -> Result<String> {
        let manifest: toml::Table = fs::read_to_string(self.folder.join("Cargo.toml"))?.parse()?;
        let version = manifest.get("package").and_then(|table| table.get("rust-version")?.as_str());
        Ok(version.context("generated/Cargo.toml states no rust-version")?.to_owned())
    }
}

pub struct Toolchain {
    prefix: PathBuf,
}

impl Toolchain {
    pub fn oldest(package: &Package) -> Result<Self> {
        Ok(Self { prefix: cache::conda_prefix(&["rust"], &package.rust_version()?)? })
    }

    /// A compiler for every target.
    pub fn cross() -> Result<Self> {
        let packages = ["rust", "rust-src", &format!("rust-std-{WINDOWS_TARGET}")];
        Ok(Self { prefix: cache::conda_prefix(&packages, "1.95")? })
    }

    /// The LLVM linker that comes with Rust, which links for every target.
    pub fn linker(&self) -> PathBuf {
        self.prefix.join("lib/rustlib/x86_64-unknown-linux-gnu/bin/rust-lld")
    }

    pub fn cargo(&self, subcommand: &str, package: &Package) -> Command {
        let mut command = with_time_limit(self.prefix.join("bin/cargo"));
        command
            .args([subcommand, "--quiet", "--all-features"])
            .current_dir(&package.folder)
            .env("RUSTC", self.prefix.join("bin/rustc"))
            // Through this, rustc would load the libraries of the toolchain that runs xtask.
            .env_remove("LD_LIBRARY_PATH")
            .env("RUSTFLAGS", "-D warnings -C linker=cc")
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_TARGET_DIR", cache::path("target"));
        command
    }

    pub fn cargo_for(&self, target: &str, subcommand: &str, package: &Package) -> Command {
        let mut command = self.cargo(subcommand, package);
        command.args(["--target", target]);
        // Build scripts are for this machine, and `RUSTFLAGS` does not apply to them.
        command.env("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER", "cc");
        if target != WINDOWS_TARGET {
            command.arg("-Zbuild-std=std").env("RUSTC_BOOTSTRAP", "1");
        }
        command
    }

    /// Where [`Self::cargo_for`] puts the examples.
    pub fn examples_folder(target: &str) -> PathBuf {
        cache::path("target").join(target).join("debug/examples")
    }
}
