//! Installing the command and using the packages, outside the checkout.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use clbind_tests::{Project, Run, clbind, repository};

/// A git repository that holds the working tree, changes not yet committed too.
fn copy_of_the_repository() -> Project {
    let copy = Project::empty();
    let git = |folder: &Path, arguments: &[&str]| {
        let identity = [
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "commit.gpgsign=false",
        ];
        Command::new("git").args(identity).args(arguments).current_dir(folder).succeeds().stdout
    };
    let files =
        git(repository(), &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    for file in files.split_terminator('\0').filter(|file| repository().join(file).is_file()) {
        copy.write(file, fs::read(repository().join(file)).unwrap());
    }
    git(copy.path(), &["init", "--quiet"]);
    git(copy.path(), &["add", "--all"]);
    git(copy.path(), &["commit", "--quiet", "--message", "Copy"]);
    copy
}

/// Packages a crate of the workspace, and unpacks the `.crate` in `into`.
fn unpacked(package: &str, into: &Project) -> PathBuf {
    let copy = copy_of_the_repository();
    let mut cargo = copy.cargo("package");
    cargo.args(["--no-verify", "--package", package, "--target-dir"]).arg(into.path()).succeeds();
    let name = format!("{package}-0.1.0");
    let archive = into.path().join(format!("package/{name}.crate"));
    Command::new("tar").arg("-xzf").arg(archive).current_dir(into.path()).succeeds();
    into.path().join(name)
}

/// Installs with `source` as cargo's arguments, and sees the command work in an empty folder.
fn assert_installs(source: &[&str]) {
    let home = Project::empty();
    home.cargo("install")
        .args(["--debug", "--locked", "--root"])
        .arg(home.path())
        .args(source)
        .succeeds();
    let arguments = ["generate", "--style", "static", "--style", "loader", "--api", "1.2"];
    let elsewhere = tempfile::tempdir().unwrap();
    let installed = Command::new(home.path().join("bin/clbind"))
        .args(arguments)
        .current_dir(&elsewhere)
        .succeeds();
    assert!(installed.stdout == clbind!().args(arguments).succeeds().stdout);
}

/// One test, since both installs build the same binary in the shared target folder.
#[test]
fn the_command_installs_from_git_and_from_its_package() {
    let copy = copy_of_the_repository();
    // Cargo keeps a clone for each URL, so the URL is the same on every run.
    let origin = Path::new(env!("CARGO_TARGET_TMPDIR")).join("origin.git");
    if origin.exists() {
        fs::remove_dir_all(&origin).unwrap();
    }
    Command::new("git")
        .args(["clone", "--quiet", "--bare"])
        .arg(copy.path())
        .arg(&origin)
        .succeeds();
    let url = format!("file://{}", origin.display());
    // Offline, cargo refuses to clone even a local repository. Asking it for a package that is not
    // there makes it clone, and stop before it would need the network.
    let primed = Command::new(env!("CARGO")).args(["install", "--git", &url, "absent"]).exits(101);
    assert!(primed.stderr.contains("could not find `absent`"), "{}", primed.stderr);
    assert_installs(&["--git", &url, "clbind"]);

    let folder = Project::empty();
    assert_installs(&["--path", unpacked("clbind", &folder).to_str().unwrap()]);
}

#[test]
fn the_bindings_crate_builds_from_its_package_alone() {
    let folder = Project::empty();
    let package = unpacked("clbind-opencl", &folder);
    assert!(package.join("LICENSE-MIT").is_file() && package.join("NOTICE").is_file());
    folder.cargo("check").args(["--all-features", "--all-targets"]).current_dir(package).succeeds();
}
