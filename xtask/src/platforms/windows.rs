//! Links the examples for Windows with no SDK, and runs them under Wine.
//!
//! Wine's `OpenCL.dll` has the commands of OpenCL 1.2, and passes them on to this machine's PoCL.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use super::toolchain::{Package, Toolchain, WINDOWS_TARGET};
use super::{cache, examples};
use crate::packages;
use crate::process::{Run, with_time_limit};

/// The system's libraries that the standard library links. MinGW has import libraries for them.
const SYSTEM_LIBRARIES: [&str; 5] = ["kernel32", "ntdll", "userenv", "ws2_32", "dbghelp"];

/// An import library that we make ourselves.
struct Imports {
    name: &'static str,
    dll: &'static str,
    functions: &'static str,
}

const OWN_LIBRARIES: [Imports; 2] = [
    Imports {
        name: "msvcrt",
        dll: "ucrtbase.dll",
        functions: "exit memcpy memmove memset memcmp strlen wcslen \
                    __CxxFrameHandler3 _CxxThrowException",
    },
    Imports { name: "stack_probe", dll: "ntdll.dll", functions: "__chkstk" },
];

pub fn run_examples(package: &Package) -> Result<()> {
    packages::install_missing_for_platforms()?;
    let libraries = cache::path("windows-libraries");
    make_libraries(&libraries)?;
    let flags = [
        format!("-Clinker={}", Toolchain::cross()?.linker().display()),
        "-Clinker-flavor=lld-link".to_owned(),
        format!("-Lnative={}", libraries.display()),
        format!("-Clink-arg={}", libraries.join("start.obj").display()),
        "-Clink-arg=stack_probe.lib".to_owned(),
        "-Clink-arg=/subsystem:console".to_owned(),
    ];
    let folder = examples::build(WINDOWS_TARGET, package, &flags)?;

    let wine = Wine::start()?;
    wine.add_random_numbers(&libraries)?;
    examples::run(&folder, |program| {
        let mut command = wine.command("wine");
        command.arg(program.with_extension("exe"));
        command
    })?;
    check_reasons_for_not_opening(&wine, &folder.join("saxpy_loader.exe"))
}

/// The error of `Api::open` must tell a missing DLL from a corrupt one.
fn check_reasons_for_not_opening(wine: &Wine, program: &Path) -> Result<()> {
    const MODULE_NOT_FOUND: &str = "(os error 126)";
    const BAD_FORMAT: &str = "(os error 193)";
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("program.exe");
    fs::copy(program, &copy)?;
    let fails_with = |reason: &str| {
        // This passes over Wine's own DLL.
        let output =
            wine.command("wine").arg(&copy).env("WINEDLLOVERRIDES", "opencl=n").output()?;
        let message = String::from_utf8_lossy(&output.stderr);
        let is_explained = message.contains(reason) && message.contains("System32");
        ensure!(is_explained, "{reason} and the search order were expected in:\n{message}");
        Ok(())
    };
    fails_with(MODULE_NOT_FOUND)?;
    fs::write(folder.path().join("OpenCL.dll"), "This is not a DLL.".repeat(100))?;
    fails_with(BAD_FORMAT)
}

fn make_libraries(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for name in SYSTEM_LIBRARIES {
        let original = format!("/usr/x86_64-w64-mingw32/lib/lib{name}.a");
        fs::copy(original, folder.join(format!("{name}.lib")))?;
    }
    for Imports { name, dll, functions } in OWN_LIBRARIES {
        let definition = folder.join(format!("{name}.def"));
        fs::write(
            &definition,
            format!("LIBRARY {dll}\nEXPORTS\n{}\n", functions.replace(' ', "\n")),
        )?;
        Command::new("llvm-dlltool")
            .args(["-m", "i386:x86-64", "-d"])
            .arg(&definition)
            .arg("-l")
            .arg(definition.with_extension("lib"))
            .run()?;
    }
    Command::new("clang")
        .args(["--target=x86_64-pc-windows-msvc", "-c", "-o"])
        .arg(folder.join("start.obj"))
        .arg(crate::repository().join("xtask/src/platforms/windows_start.c"))
        .run()
}

/// The server and the services of a Wine prefix of our own. Dropping this stops them.
struct Wine {
    /// This is outside the checkout, because it has a link to `/` that `cargo doc` would follow.
    prefix: TempDir,
}

impl Wine {
    /// Services that a program started would keep its output open, and reading it would not end.
    /// So they are started here, with no output, and stay until the drop.
    fn start() -> Result<Self> {
        let wine = Self { prefix: tempfile::tempdir()? };
        for [program, argument] in [["wineserver", "--persistent=600"], ["wineboot", "--init"]] {
            let mut command = wine.command(program);
            command.arg(argument).stdout(Stdio::null()).stderr(Stdio::null()).read()?;
        }
        Ok(wine)
    }

    /// The standard library gets random numbers from a DLL that Wine 8 lacks, so this makes one that
    /// forwards to the older function.
    fn add_random_numbers(&self, scratch: &Path) -> Result<()> {
        let library = self.prefix.path().join("drive_c/windows/system32/bcryptprimitives.dll");
        // A later Wine has put its own there.
        if library.exists() {
            return Ok(());
        }
        let nothing = scratch.join("empty.obj");
        Command::new("clang")
            .args(["--target=x86_64-pc-windows-msvc", "-c", "-xc", "/dev/null", "-o"])
            .arg(&nothing)
            .run()?;
        Command::new(Toolchain::cross()?.linker())
            .args(["-flavor", "link", "/dll", "/noentry"])
            .arg("/export:ProcessPrng=advapi32.SystemFunction036")
            .arg(format!("/out:{}", library.display()))
            .arg(nothing)
            .env_remove("LD_LIBRARY_PATH")
            .run()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = with_time_limit(program);
        command
            .env("WINEPREFIX", self.prefix.path())
            // Otherwise Wine offers to download .NET and a browser engine, and writes menu entries.
            .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")
            .env_remove("DISPLAY");
        command
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        if let Err(error) = self.command("wineserver").arg("--kill").read() {
            eprintln!("warning: {error}");
        }
    }
}
