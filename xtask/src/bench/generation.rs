//! How long generation takes, and how that grows with the registry.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::report::{Row, Target, Unit};
use super::timing::{medians, peak_memory, seconds};
use super::{programs, scaled_registry};
use crate::fetch::REGISTRY;
use crate::pin::Pin;
use crate::process::Run;
use crate::repository;

const ALL_STYLES: &[&str] = &["static", "loader", "safe"];
const HEADER: &str = "/usr/include/CL/opencl.h";

/// The pinned cl.xml, from where the tests take it.
fn pinned_registry() -> Result<PathBuf> {
    let tag = Pin::read(repository())?.tag.context("no release is pinned")?;
    let releases = env::var_os("CLBIND_KHRONOS").unwrap_or(".cache/khronos".into());
    let registry = repository().join(releases).join(tag.to_string()).join(REGISTRY);
    ensure!(
        registry.is_file(),
        "{} is missing: run `cargo xtask fetch`, or set CLBIND_KHRONOS",
        registry.display()
    );
    Ok(registry)
}

struct Generator {
    binary: PathBuf,
    output: PathBuf,
}

impl Generator {
    fn build() -> Result<Self> {
        Ok(Self {
            binary: programs::clbind()?,
            output: programs::scratch("output")?.join("bindings.rs"),
        })
    }

    /// Generates the whole of `registry` into a file that does not exist yet.
    fn command(&self, registry: &Path, styles: &[&str]) -> Result<Command> {
        if self.output.exists() {
            fs::remove_file(&self.output)?;
        }
        let mut command = Command::new(&self.binary);
        command.args(["generate", "--experimental", "--registry"]).arg(registry);
        command
            .arg("--out")
            .arg(&self.output)
            .args(styles.iter().flat_map(|style| ["--style", style]));
        Ok(command)
    }

    fn seconds(&self, registry: &Path, styles: &[&str]) -> Result<f64> {
        seconds(&mut self.command(registry, styles)?)
    }
}

/// bindgen would pair the newest libclang with the headers of `clang`, which may be older.
fn libclang_folder() -> Result<PathBuf> {
    let resources = Command::new("clang").arg("-print-resource-dir").read()?;
    Ok(Path::new(resources.trim()).join("../..").canonicalize()?)
}

pub fn beside_bindgen() -> Result<Vec<Row>> {
    let registry = pinned_registry()?;
    let clbind = Generator::build()?;
    let mut bindgen = Command::new(programs::rust("peers", "bindgen")?);
    bindgen.env("LIBCLANG_PATH", libclang_folder()?);
    bindgen.arg(HEADER).arg(clbind.output.with_file_name("bindgen.rs"));
    let [one_style, all_styles, bindgen] = medians(21, || {
        Ok([
            clbind.seconds(&registry, &["static"])?,
            clbind.seconds(&registry, ALL_STYLES)?,
            seconds(&mut bindgen)?,
        ])
    })?;
    let row = |subject, ours, factor| {
        Row::new(subject, Unit::Seconds, ours, Target::TimesFaster(factor))
            .beside("bindgen", bindgen)
    };
    Ok(vec![
        row("Generate the static style", one_style, 10.0),
        row("Generate all three styles", all_styles, 3.0),
    ])
}

pub fn scaling() -> Result<Vec<Row>> {
    let real = pinned_registry()?;
    let clbind = Generator::build()?;
    let scaled = clbind.output.with_file_name("tenfold.xml");
    fs::write(&scaled, scaled_registry::repeat(&fs::read_to_string(&real)?, 10)?)?;
    let [real_time, time, real_memory, memory] = medians(7, || {
        Ok([
            clbind.seconds(&real, ALL_STYLES)?,
            clbind.seconds(&scaled, ALL_STYLES)?,
            peak_memory(&clbind.command(&real, ALL_STYLES)?)?,
            peak_memory(&clbind.command(&scaled, ALL_STYLES)?)?,
        ])
    })?;
    Ok(vec![
        Row::new("A tenfold registry: time", Unit::Seconds, time, Target::RatioAtMost(12.0))
            .beside("the real one", real_time),
        Row::new("A tenfold registry: memory", Unit::Bytes, memory, Target::RatioAtMost(10.0))
            .beside("the real one", real_memory),
        Row::new("The real registry: memory", Unit::Bytes, real_memory, Target::AtMost(100e6)),
    ])
}
