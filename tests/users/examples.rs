//! The projects under `examples/`, built and run on PoCL.

use std::fs;

use clbind_tests::recipes::copy_of;
use clbind_tests::{Run, clbind, repository};

#[test]
fn the_checked_in_route() {
    let project = copy_of("checked-in");
    clbind!("generate", "--check").current_dir(project.path()).succeeds();
    let counted = project.cargo("run").succeeds().stdout;
    let platforms: u32 = counted.split(' ').next().unwrap().parse().unwrap();
    assert!(platforms >= 1, "{counted}");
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
