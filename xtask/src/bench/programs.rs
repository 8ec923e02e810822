//! Building the programs that are measured.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::process::{Run, cargo};
use crate::repository;

/// A folder under `target/bench`, created if need be.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = repository().join("target/bench").join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// `cargo <subcommand>` in the workspace under `xtask/bench/`.
pub fn bench_cargo(subcommand: &str) -> Command {
    let mut command = cargo(subcommand);
    command.arg("--quiet").current_dir(repository().join("xtask/bench"));
    command
}

fn release_build(mut build: Command, package: &str, binary: &str) -> Result<PathBuf> {
    eprintln!("Building {binary}");
    let target = scratch("cargo")?;
    build
        .args(["--release", "--package", package, "--bin", binary])
        .arg("--target-dir")
        .arg(&target)
        .run()?;
    Ok(target.join("release").join(binary))
}

pub fn clbind() -> Result<PathBuf> {
    release_build(cargo("build"), "clbind", "clbind")
}

/// A binary of the workspace under `xtask/bench/`, with cargo's default release profile.
pub fn rust(package: &str, binary: &str) -> Result<PathBuf> {
    release_build(bench_cargo("build"), package, binary)
}

/// Compiles files of `xtask/bench/c`; `arguments` are those files and any further flags.
pub fn c(output: PathBuf, arguments: &[&str]) -> Result<PathBuf> {
    let sources = repository().join("xtask/bench/c");
    Command::new("cc")
        .args(["-O2", "-o"])
        .arg(&output)
        .args(arguments)
        .current_dir(sources)
        .run()?;
    Ok(output)
}
