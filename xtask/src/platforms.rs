//! `cargo xtask platforms`: type-checks the generated crate, layout assertions included, for
//! targets that we cannot run, and with the oldest Rust that it supports.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clbind::internals::cli::Outcome;
use walkdir::WalkDir;

use crate::process::{Run, is_installed};
use crate::repository;

const TARGETS: [&str; 6] = [
    "i686-unknown-linux-gnu",
    "aarch64-unknown-linux-gnu",
    "i686-pc-windows-msvc",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "armv7-linux-androideabi",
];

/// Builds the standard library of each target from source, so no cross toolchain is needed.
const CROSS_RUST: &str = "1.95";

#[derive(clap::Args)]
pub struct Arguments {
    /// Check only this target (repeatable) [default: six of them, and the oldest Rust]
    #[arg(long = "target", value_name = "TRIPLE")]
    targets: Vec<String>,

    /// Check only with the oldest supported Rust
    #[arg(long, conflicts_with = "targets")]
    oldest_rust: bool,
}

pub fn run(arguments: Arguments) -> Result<Outcome> {
    let checks_all = arguments.targets.is_empty() && !arguments.oldest_rust;
    let targets = if checks_all { TARGETS.map(String::from).into() } else { arguments.targets };
    let package = copy_generated_crate()?;
    let mut verdicts = Vec::new();

    if checks_all || arguments.oldest_rust {
        let version = oldest_rust(&package)?;
        let mut check = Toolchain::install(&version, &["rust"])?.check(&package);
        verdicts.push((format!("Rust {version}"), check.arg("--examples").status()?.success()));
    }
    for target in targets {
        let mut check = Toolchain::install(CROSS_RUST, &["rust", "rust-src"])?.check(&package);
        check.args(["-Zbuild-std=std", "--target", &target]).env("RUSTC_BOOTSTRAP", "1");
        verdicts.push((target, check.status()?.success()));
    }

    for (subject, passed) in &verdicts {
        println!("{subject}: {}", if *passed { "ok" } else { "FAILED" });
    }
    let all_passed = verdicts.iter().all(|(_, passed)| *passed);
    Ok(if all_passed { Outcome::Success } else { Outcome::Difference })
}

fn cache() -> PathBuf {
    repository().join(".cache/platforms")
}

/// The crate as a workspace of its own, because an old cargo cannot read ours.
fn copy_generated_crate() -> Result<PathBuf> {
    let (original, copy) = (repository().join("generated"), cache().join("generated"));
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    for entry in WalkDir::new(&original).into_iter().filter_entry(|it| it.file_name() != "target") {
        let entry = entry?;
        let path = copy.join(entry.path().strip_prefix(&original)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(path)?;
        } else {
            fs::copy(entry.path(), path)?;
        }
    }
    let manifest = copy.join("Cargo.toml");
    fs::write(&manifest, fs::read_to_string(&manifest)? + "\n[workspace]\n")?;
    fs::copy(repository().join("Cargo.lock"), copy.join("Cargo.lock"))?;
    Ok(copy)
}

fn oldest_rust(package: &Path) -> Result<String> {
    let manifest: toml::Table = fs::read_to_string(package.join("Cargo.toml"))?.parse()?;
    let version = manifest.get("package").and_then(|table| table.get("rust-version")?.as_str());
    Ok(version.context("generated/Cargo.toml states no rust-version")?.to_owned())
}

/// A Rust from conda-forge.
struct Toolchain {
    prefix: PathBuf,
}

impl Toolchain {
    fn install(version: &str, packages: &[&str]) -> Result<Self> {
        let prefix = cache().join(format!("{}-{version}", packages.join("+")));
        // Written last, so that an interrupted installation is made again.
        let stamp = prefix.join("installed");
        if !stamp.exists() {
            ensure!(
                is_installed("micromamba"),
                "micromamba is needed to install Rust {version} from conda-forge; \
                 see https://mamba.readthedocs.io"
            );
            eprintln!("Installing Rust {version} into {}", prefix.display());
            if prefix.exists() {
                fs::remove_dir_all(&prefix)?;
            }
            Command::new("micromamba")
                .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
                .arg(&prefix)
                .args(packages.iter().map(|package| format!("{package}={version}")))
                .run()?;
            fs::write(stamp, "")?;
        }
        Ok(Self { prefix })
    }

    fn check(&self, package: &Path) -> Command {
        let mut command = Command::new(self.prefix.join("bin/cargo"));
        command
            .args(["check", "--quiet", "--lib", "--all-features"])
            .current_dir(package)
            .env("RUSTC", self.prefix.join("bin/rustc"))
            // Through this, rustc would load the libraries of the toolchain that runs xtask.
            .env_remove("LD_LIBRARY_PATH")
            .env("RUSTFLAGS", "-D warnings -C linker=cc")
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TARGET_DIR", cache().join("target"));
        command
    }
}
