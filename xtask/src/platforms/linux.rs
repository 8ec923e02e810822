//! Runs the examples for other architectures of Linux, on Debian's PoCL for each.
//!
//! The foreign packages are unpacked into a folder, so the system's own packages stay as they are.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use walkdir::WalkDir;

use super::toolchain::{Package, Toolchain};
use super::{cache, examples};
use crate::packages;
use crate::process::{Run, with_time_limit};

/// PoCL depends on gcc, but uses only its libraries. Not unpacking the rest saves much time.
const UNUSED_PACKAGES: [&str; 5] = ["binutils", "cpp", "gcc-12_", "libasan", "libtsan"];

pub struct Architecture {
    target: &'static str,
    debian_name: &'static str,
    /// The name of its folders in `/lib` and `/usr/lib`.
    multiarch: &'static str,
    dynamic_loader: &'static str,
    /// The emulator with its arguments, unless this machine runs such programs itself.
    emulator: &'static [&'static str],
}

impl Architecture {
    pub const AARCH64: Self = Self {
        target: "aarch64-unknown-linux-gnu",
        debian_name: "arm64",
        multiarch: "aarch64-linux-gnu",
        dynamic_loader: "ld-linux-aarch64.so.1",
        // The default processor has pointer authentication, which is very slow to emulate.
        emulator: &["qemu-aarch64", "-cpu", "cortex-a53"],
    };

    pub const I686: Self = Self {
        target: "i686-unknown-linux-gnu",
        debian_name: "i386",
        multiarch: "i386-linux-gnu",
        dynamic_loader: "ld-linux.so.2",
        emulator: &[],
    };

    pub fn run_examples(&self, package: &Package) -> Result<()> {
        packages::install_missing_for_platforms()?;
        let name = format!("debian-{}", self.debian_name);
        let root = cache::installed(&name, |root| self.unpack_pocl(root))?;
        let linker = self.write_linker(&root)?;
        let flags = [
            "-Clinker=clang".to_owned(),
            format!("-Clink-arg=--target={}", self.multiarch),
            format!("-Clink-arg=--sysroot={}", root.display()),
            format!("-Clink-arg=--ld-path={}", linker.display()),
        ];
        let folder = examples::build(self.target, package, &flags)?;
        examples::run(&folder, |program| self.command(&root, &program))
    }

    fn unpack_pocl(&self, root: &Path) -> Result<()> {
        let apt = tempfile::tempdir()?;
        let archives = apt.path().join("archives");
        fs::create_dir_all(apt.path().join("lists/partial"))?;
        fs::create_dir_all(archives.join("partial"))?;
        fs::write(apt.path().join("status"), "")?;
        let options = [
            format!("APT::Architecture={}", self.debian_name),
            format!("APT::Architectures={}", self.debian_name),
            format!("Dir::State={}", apt.path().display()),
            format!("Dir::State::status={}/status", apt.path().display()),
            format!("Dir::Cache={}", apt.path().display()),
            format!("Dir::Cache::archives={}", archives.display()),
        ];
        let apt_get = || {
            let mut command = with_time_limit("apt-get");
            command.args(["-qq", "--yes"]).args(options.iter().flat_map(|option| ["-o", option]));
            command
        };
        // One broken source fails the update, while the lists that matter may be fine.
        if let Err(error) = apt_get().arg("update").read() {
            eprintln!("warning: {error}");
        }
        apt_get()
            .args(["--download-only", "--no-install-recommends", "install"])
            .args(["pocl-opencl-icd", "ocl-icd-libopencl1", "libc6-dev"])
            .read()?;

        fs::create_dir_all(root)?;
        for entry in fs::read_dir(archives)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_used = !UNUSED_PACKAGES.iter().any(|unused| name.starts_with(unused));
            if name.ends_with(".deb") && is_used {
                Command::new("dpkg-deb").arg("--extract").arg(entry.path()).arg(root).run()?;
            }
        }
        keep_links_inside(root)
    }

    /// Writes a linker for the target. PoCL uses it too, since it links each kernel by running one.
    fn write_linker(&self, root: &Path) -> Result<PathBuf> {
        let folder = root.join("linker");
        fs::create_dir_all(&folder)?;
        let script = format!(
            "#!/bin/sh\nroot='{}'\nexec '{}' -flavor gnu --sysroot=\"$root\" \
             -L\"$(echo \"$root\"/usr/lib/gcc/*/*)\" -L\"$root/usr/lib/{2}\" \
             -L\"$root/lib/{2}\" \"$@\"\n",
            root.display(),
            Toolchain::cross()?.linker().display(),
            self.multiarch,
        );
        let path = folder.join("ld");
        fs::write(&path, script)?;
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755))?;
        Ok(path)
    }

    fn command(&self, root: &Path, program: &Path) -> Command {
        let libraries = root.join("lib").join(self.multiarch);
        let more_libraries = root.join("usr/lib").join(self.multiarch);
        let mut command = with_time_limit("env");
        command
            .args(self.emulator)
            .arg(libraries.join(self.dynamic_loader))
            .arg("--library-path")
            .arg(format!("{}:{}", libraries.display(), more_libraries.display()))
            .arg(program)
            .env("QEMU_LD_PREFIX", root)
            .env("COMPILER_PATH", root.join("linker"))
            .env("OCL_ICD_VENDORS", root.join("etc/OpenCL/vendors"))
            .env("POCL_CACHE_DIR", root.join("pocl-cache"));
        command
    }
}

/// A symbolic link to an absolute path would lead to this machine's own files.
fn keep_links_inside(root: &Path) -> Result<()> {
    for entry in WalkDir::new(root) {
        let entry = entry?;
        if entry.path_is_symlink()
            && let Ok(inside) = fs::read_link(entry.path())?.strip_prefix("/")
        {
            fs::remove_file(entry.path())?;
            symlink(root.join(inside), entry.path())?;
        }
    }
    Ok(())
}
