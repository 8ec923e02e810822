//! `clbind import`. The suite `abi` compares the layouts and constants of the same headers with C's.

mod annotations;
mod attributes;
mod by_value;
mod command_line;
mod libraries;
mod opencl;
mod output;
mod reading;
mod safe;
mod soundness;
mod sys_crate;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clbind::internals::ir::Api;
use clbind::internals::read;
use clbind_tests::{Run, clbind};

/// Headers in a folder of their own. The first is the one to import.
struct Headers {
    folder: tempfile::TempDir,
    first: &'static str,
}

impl Headers {
    fn new(files: &[(&'static str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self { folder, first: files[0].0 }
    }

    fn one(text: &str) -> Self {
        Self::new(&[("api.h", text)])
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn snapshot(&self) -> PathBuf {
        self.path().join("api.json")
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clbind-under-test"));
        command.args(["import", self.first, "--library", "api", "--out", "api.json"]);
        command.args(arguments).current_dir(self.path());
        command
    }

    fn import(&self, arguments: &[&str]) -> Api {
        self.command(arguments).succeeds();
        read::file(&self.snapshot()).unwrap().api
    }

    /// Builds `libapi.so` from these sources.
    fn build_library(&self, compiler: &str, sources: &[&str]) {
        let flags = ["-shared", "-fPIC", "-w", "-O1", "-o", "libapi.so"];
        Command::new(compiler).args(flags).args(sources).current_dir(self.path()).succeeds();
    }

    /// Writes the static style to `bindings.rs`, and gives the rustc that builds `program` as `main`.
    fn compile(&self, flags: &[&str], program: &str) -> Command {
        clbind!("generate", "--registry", "api.json", "--style", "static", "--out", "bindings.rs")
            .args(flags)
            .current_dir(self.path())
            .succeeds();
        fs::write(self.path().join("main.rs"), program).unwrap();
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--edition=2024", "-L.", "-Clink-arg=-Wl,-rpath,$ORIGIN", "main.rs"])
            .current_dir(self.path());
        rustc
    }

    fn generate(&self, style: &str) -> clbind_tests::Finished {
        clbind!("generate", "--registry", self.snapshot(), "--style", style).finish()
    }
}
