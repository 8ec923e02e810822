//! The system packages that the tests and benchmarks need.

use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{Run, is_installed};

struct Package {
    debian_name: &'static str,
    provides: &'static str,
}

const fn package(debian_name: &'static str, provides: &'static str) -> Package {
    Package { debian_name, provides }
}

const NEEDED: &[Package] = &[
    package("gcc", "a C compiler"),
    package("libc6-dev", "the C library's headers"),
    package("binutils", "a linker and readelf"),
    package("git", "git"),
    package("curl", "curl"),
    package("clang", "clang"),
    package("libclang-dev", "libclang"),
    package("opencl-c-headers", "Khronos' OpenCL headers"),
    package("ocl-icd-opencl-dev", "an OpenCL ICD loader"),
    package("pocl-opencl-icd", "PoCL, an OpenCL driver for CPUs"),
    package("clinfo", "clinfo"),
    package("oclgrind", "Oclgrind"),
    package("valgrind", "valgrind"),
    package("time", "GNU time"),
    package("libmojoshader-dev", "MojoShader and its header"),
    package("libclblast-dev", "CLBlast and its header"),
    package("zlib1g-dev", "zlib and its header"),
];

/// What `cargo xtask platforms` needs to link and run programs for other systems.
const NEEDED_FOR_PLATFORMS: &[Package] = &[
    package("clang", "clang"),
    package("llvm", "llvm-dlltool"),
    package("mingw-w64-x86-64-dev", "MinGW's import libraries"),
    package("ocl-icd-libopencl1", "an OpenCL ICD loader"),
    package("pocl-opencl-icd", "PoCL, an OpenCL driver for CPUs"),
    package("qemu-user", "QEMU for single programs"),
    package("wine", "Wine's commands"),
    package("wine64", "Wine for 64-bit programs"),
];

pub fn install_missing() -> Result<()> {
    install_missing_of(NEEDED, "--install-recommends")
}

pub fn install_missing_for_platforms() -> Result<()> {
    // Wine recommends a whole desktop.
    install_missing_of(NEEDED_FOR_PLATFORMS, "--no-install-recommends")
}

/// Installs what is missing where there is apt, and elsewhere says what is needed.
fn install_missing_of(needed: &[Package], apt_option: &str) -> Result<()> {
    if !is_installed("dpkg-query") || !is_installed("apt-get") {
        eprintln!("This system has no apt. Install whichever of these it lacks:");
        for Package { debian_name, provides } in needed {
            eprintln!("  {provides} (Debian: {debian_name})");
        }
        return Ok(());
    }
    let statuses =
        Command::new("dpkg-query").args(["-W", "-f", "${Package} ${db:Status-Status}\n"]).read()?;
    let missing = missing_from(needed, &statuses);
    if missing.is_empty() {
        return Ok(());
    }
    let names = missing.join(" ");
    eprintln!("Installing {names}");
    install(&missing, apt_option).with_context(|| format!("as root, run `apt-get install {names}`"))
}

fn missing_from(needed: &[Package], statuses: &str) -> Vec<&'static str> {
    let installed: Vec<_> =
        statuses.lines().filter_map(|line| line.strip_suffix(" installed")).collect();
    let needed = needed.iter().map(|package| package.debian_name);
    needed.filter(|name| !installed.contains(name)).collect()
}

fn install(names: &[&str], option: &str) -> Result<()> {
    let is_root = Command::new("id").arg("-u").read()?.trim() == "0";
    let apt_get = || {
        let mut command = Command::new(if is_root { "env" } else { "sudo" });
        // sudo may refuse to set a variable itself.
        command.args(["env", "DEBIAN_FRONTEND=noninteractive"]);
        command.args(["timeout", "--foreground", "15m", "apt-get", "--quiet", "--yes"]);
        command
    };
    // One broken source fails the update, while the lists that matter may be fine.
    if let Err(error) = apt_get().arg("update").run() {
        eprintln!("warning: {error}");
    }
    apt_get().args(["install", "--no-remove", option]).args(names).run()
}

#[cfg(test)]
mod tests {
    use super::{NEEDED, missing_from};

    #[test]
    fn only_a_fully_installed_package_counts() {
        let missing =
            missing_from(NEEDED, "gcc installed\nclang config-files\nclinfo not-installed\n");
        assert!(!missing.contains(&"gcc"));
        assert!(["clang", "clinfo", "valgrind"].iter().all(|name| missing.contains(name)));
    }
}
