//! `clbind import`. The suite `abi` compares the layouts and constants of the same headers with C's.

mod command_line;
mod libraries;
mod opencl;
mod output;
mod reading;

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

    fn generate(&self, style: &str) -> clbind_tests::Finished {
        clbind!("generate", "--registry", self.snapshot(), "--style", style).finish()
    }
}
