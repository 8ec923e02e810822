//! Throwaway cargo projects, for compiling generated code as a user would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A cargo project outside the checkout. All share one target folder, so dependencies build once.
pub struct Project {
    folder: TempDir,
}

impl Project {
    /// An empty folder that starts from the workspace's lock file, so cargo needs no network.
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let lock_file = crate::repository().join("Cargo.lock");
        fs::copy(lock_file, folder.path().join("Cargo.lock")).unwrap();
        Self { folder }
    }

    /// A package with no sources yet. `name` must be unique among the tests, because it names the
    /// binary in the shared target folder; `dependencies` are lines of TOML.
    pub fn new(name: &str, edition: &str, dependencies: &str) -> Self {
        let project = Self::empty();
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"{edition}\"\n\n\
             [dependencies]\n{dependencies}\n\n[workspace]\n"
        );
        project.write("Cargo.toml", manifest);
        project
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Where every project's build products go.
    pub fn target_folder() -> PathBuf {
        crate::repository().join("target/projects")
    }

    /// `cargo <subcommand>` in this project: offline, and with warnings as errors.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command
            .args([subcommand, "--offline", "--quiet"])
            .current_dir(self.path())
            .env("CARGO_TARGET_DIR", Self::target_folder())
            .env("CARGO_INCREMENTAL", "0")
            .env("RUSTFLAGS", "-D warnings")
            .env("RUSTDOCFLAGS", "-D warnings");
        command
    }
}
