//! The projects under `examples/`, built and run on PoCL.

use std::fs;

use clbind_tests::{Project, Run, clbind, repository};

/// A copy of an example outside the checkout, which finds clbind by its full path.
fn copy_of(example: &str) -> Project {
    let (project, folder) = (Project::empty(), repository().join("examples").join(example));
    let files = walkdir::WalkDir::new(&folder)
        .into_iter()
        .filter_entry(|entry| entry.file_name() != "target");
    for entry in files
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file() && entry.file_name() != "Cargo.lock")
    {
        let text = fs::read_to_string(entry.path()).unwrap();
        let relative = entry.path().strip_prefix(&folder).unwrap().to_str().unwrap();
        project.write(
            relative,
            text.replace("path = \"../..", &format!("path = \"{}", repository().display())),
        );
    }
    project
}

#[test]
fn the_build_script_route() {
    let project = copy_of("build-script");
    let listed = project.cargo("run").succeeds().stdout;
    assert!(listed.contains("Portable Computing Language"), "{listed}");

    let tree = project.cargo("tree").args(["--edges", "all"]).succeeds().stdout;
    assert!(tree.contains("prettyplease") && !tree.contains("clap"), "{tree}");

    // Cargo reruns the script for a change to its config, and for nothing else.
    let reruns = || {
        let mut build = project.cargo("build");
        let messages = build.arg("--message-format=json").finish().stdout;
        let ours = messages.lines().filter(|line| line.contains(r#""name":"list-platforms""#));
        ours.into_iter().any(|line| !line.contains(r#""fresh":true"#))
    };
    project.write("notes.txt", "");
    assert!(!reruns());
    let config = fs::read_to_string(project.path().join("clbind.toml")).unwrap();
    project.write("clbind.toml", config.replace("commands = [", "commands = [\"clFinish\", "));
    assert!(reruns());
}

#[test]
fn the_checked_in_route() {
    let project = copy_of("checked-in");
    clbind!("generate", "--check").current_dir(project.path()).succeeds();
    let counted = project.cargo("run").succeeds().stdout;
    let platforms: u32 = counted.split(' ').next().unwrap().parse().unwrap();
    assert!(platforms >= 1, "{counted}");
}

#[test]
fn clblast_multiplies_on_our_buffers() {
    let printed = copy_of("clblast").cargo("run").succeeds().stdout;
    assert_eq!(printed, "multiplied two complex matrices of 4 by 4\n");
}

#[test]
fn the_bodies_keep_their_energy_and_the_readmes_sample_runs() {
    let project = copy_of("nbody");
    let printed = project.cargo("run").succeeds().stdout;
    assert!(printed.ends_with("256 bodies kept their energy over 200 steps\n"), "{printed}");

    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let sample = readme.split_once("```rust\n").unwrap().1.split_once("```").unwrap().0;
    project.write("src/main.rs", sample);
    project.cargo("run").succeeds();
}
