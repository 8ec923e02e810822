//! A scratch copy of what the xtasks read and write.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clbind_tests::{Project, repository};
use walkdir::WalkDir;

use crate::server::Server;

pub struct Scratch {
    pub project: Project,
    /// Stands in for Khronos in every command.
    pub upstream: Server,
}

impl Scratch {
    pub fn new() -> Self {
        let project = Project::empty();
        for (path, contents) in
            ["registry", "generated", "docs"].iter().flat_map(|top| files(repository(), top))
        {
            project.write(&path, contents);
        }
        Self { project, upstream: Server::start() }
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.project.path().join(relative)
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// `cargo xtask <subcommand>` for this copy.
    pub fn xtask(&self, subcommand: &str) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args([
            "--offline",
            "xtask",
            subcommand,
            "--upstream",
            &self.upstream.url,
            "--root",
        ]);
        command.arg(self.project.path()).current_dir(repository()).env("NO_PROXY", "127.0.0.1");
        command
    }

    /// Every file, to see afterwards what has changed.
    pub fn state(&self) -> State {
        files(self.project.path(), "")
    }

    /// The files that were written, added or removed since `before`.
    pub fn changed_since(&self, before: &State) -> Vec<String> {
        let after = self.state();
        let paths: std::collections::BTreeSet<_> = before.keys().chain(after.keys()).collect();
        paths.into_iter().filter(|&path| before.get(path) != after.get(path)).cloned().collect()
    }
}

pub type State = BTreeMap<String, Vec<u8>>;

/// The files under `root/top`, by their paths from `root`.
pub fn files(root: &Path, top: &str) -> State {
    let entries =
        WalkDir::new(root.join(top)).into_iter().filter_entry(|own| own.file_name() != "target");
    let files = entries.filter_map(Result::ok).filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
}
