//! The examples that are run on other systems.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::toolchain::{Package, Toolchain};
use crate::process::Run;

struct Example {
    name: &'static str,
    /// A part of its output that it prints only if its work has been done.
    proof: &'static str,
}

const EXAMPLES: [Example; 5] = [
    Example { name: "clinfo", proof: "CL_DEVICE_MAX_COMPUTE_UNITS" },
    Example { name: "image", proof: "........\n..#####.\n..#####.\n........" },
    Example { name: "saxpy_static", proof: "[1.0, 3.0, 5.0] ... 2047" },
    Example { name: "saxpy_loader", proof: "[1.0, 3.0, 5.0] ... 2047" },
    Example { name: "tour", proof: "painted 32 pixels" },
];

/// Builds the examples with these flags for rustc, and gives their folder.
pub fn build(target: &str, package: &Package, flags: &[String]) -> Result<PathBuf> {
    Toolchain::cross()?
        .cargo_for(target, "build", package)
        .args(EXAMPLES.iter().flat_map(|example| ["--example", example.name]))
        // Unlike `RUSTFLAGS`, this allows spaces in paths.
        .env("CARGO_ENCODED_RUSTFLAGS", format!("-Dwarnings\x1f{}", flags.join("\x1f")))
        .run()?;
    Ok(Toolchain::examples_folder(target))
}

/// Runs each example in `folder` by the command that `command_for` makes for its path.
pub fn run(folder: &Path, command_for: impl Fn(PathBuf) -> Command) -> Result<()> {
    for Example { name, proof } in EXAMPLES {
        eprintln!("Running {name}");
        let output = command_for(folder.join(name)).env("CLBIND_PLATFORM", "Portable").read()?;
        ensure!(output.contains(proof), "{name} did not print {proof:?}, but:\n{output}");
    }
    Ok(())
}
