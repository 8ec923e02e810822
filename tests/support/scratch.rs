//! A scratch copy of what the xtasks read and write.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use walkdir::WalkDir;

use crate::server::Server;
use crate::{Project, Run, repository};

/// Built once, with the features of a test run, so that cargo reuses the library that it has.
static XTASK: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--offline", "--workspace", "--all-features", "--bin", "xtask"]);
    let messages = build.arg("--message-format=json").current_dir(repository()).succeeds().stdout;
    let executable = |line| {
        let message: serde_json::Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    };
    messages.lines().find_map(executable).unwrap()
});

pub struct Scratch {
    pub project: Project,
    /// Stands in for Khronos in every command.
    pub upstream: Server,
}

impl Scratch {
    /// All of it, as it is committed.
    pub fn whole() -> Self {
        Self::with_copies_of(&["registry", "generated", "docs/coverage.md"])
    }

    /// With these options in place of the crate's, and no sources yet. Far less is then generated
    /// and compared.
    pub fn with_options(options: &str) -> Self {
        let scratch = Self::with_copies_of(&["registry", "generated/Cargo.toml"]);
        let config = format!("format = 1\ncrate = '.'\nmanifest = false\n{options}\n");
        scratch.project.write("generated/clbind.toml", config);
        scratch
    }

    fn with_copies_of(paths: &[&str]) -> Self {
        let project = Project::empty();
        for (path, contents) in paths.iter().flat_map(|top| files(repository(), top)) {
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
        let mut command = Command::new(&*XTASK);
        command.args([subcommand, "--upstream", &self.upstream.url, "--root"]);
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
