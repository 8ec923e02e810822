//! The recipes and examples with a build script. Each compiles clbind itself, which takes a minute.

use std::fs;

use clbind_tests::Run;
use clbind_tests::recipes::{copy_of, project};

#[test]
fn the_build_script_lists_the_platforms() {
    let project = project("scripted", "your-project.md", "From a build script");
    let printed = project.cargo("run").succeeds().stdout;
    assert!(printed.contains("Portable Computing Language"), "{printed}");

    // Without clbind's feature for it, asking for the spec's prose names that feature.
    let script = fs::read_to_string(project.path().join("build.rs")).unwrap();
    project.write(
        "build.rs",
        script.replace(".build_script(", ".spec(\"OpenCL-Docs\").build_script("),
    );
    assert!(project.cargo("check").exits(101).stderr.contains(r#"add `features = ["spec"]`"#));
}

#[test]
fn the_build_script_binds_a_kernel_and_follows_its_changes() {
    let project = project("typed-kernels", "kernels.md", "From a build script");
    assert_eq!(project.cargo("run").succeeds().stdout, "[3.0, 5.0, 7.0]\n");

    let source = fs::read_to_string(project.path().join("kernels/blas.cl")).unwrap();
    project.write("kernels/blas.cl", source.replace("float a", "int a"));
    assert!(project.cargo("check").exits(101).stderr.contains("expected `i32`"));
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
fn clblast_multiplies_on_our_buffers() {
    let printed = copy_of("clblast").cargo("run").succeeds().stdout;
    assert_eq!(printed, "multiplied two complex matrices of 4 by 4\n");
}
