//! Follows the recipes of the manual, with the very files and commands that its pages show.

use std::fs;

use clbind_tests::recipes::{blocks, project};
use clbind_tests::{Project, Run, clbind, fixture};

#[test]
fn the_first_page_runs_a_kernel() {
    let printed =
        project("hello", "getting-started.md", "Run a kernel").cargo("run").succeeds().stdout;
    assert!(
        printed.starts_with("Running on ") && printed.ends_with("\n[10.0, 20.0, 30.0]\n"),
        "{printed}"
    );
}

#[test]
fn the_sample_review_makes_its_command_safe() {
    let project = Project::empty();
    let review = project.write("acme.toml", &blocks("contracts.md", "Reviewing a command")[1]);
    let mut show = clbind!("show", "clSetKilnScheduleACME", "--annotations", review);
    let shown = show.arg("--layer").arg(fixture("contracts/kiln.xml")).succeeds().stdout;
    assert!(shown.contains("pub fn set_schedule("), "{shown}");
}

#[test]
fn checked_in_bindings_count_the_platforms() {
    let project = project("committed", "your-project.md", "Checked in");
    clbind!("generate").current_dir(project.path()).succeeds();
    clbind!("generate", "--check").current_dir(project.path()).succeeds();
    let printed = project.cargo("run").succeeds().stdout;
    assert!(printed.strip_prefix("Platforms: ").unwrap().trim().parse::<u32>().unwrap() > 0);
}

#[test]
fn the_command_for_the_spec_writes_a_crate_with_its_prose() {
    let project = Project::empty();
    let chapter = fs::read(fixture("spec/api/runtime.asciidoc")).unwrap();
    project.write("OpenCL-Docs/api/runtime.asciidoc", chapter);
    let line = &blocks("your-project.md", "The spec's own prose")[0];
    clbind!().args(line.split_whitespace().skip(1)).current_dir(project.path()).succeeds();
    let source =
        fs::read_to_string(project.path().join("opencl/src/sys/cl_version_1_0.rs")).unwrap();
    assert!(source.contains("What friends call it."));
}

#[test]
fn the_layer_and_the_annotations_give_a_documented_constant() {
    let project = Project::empty();
    let layer =
        project.write("acme.xml", &blocks("your-project.md", "A vendor's own extension")[0]);
    let annotations = project.write("acme.toml", &blocks("annotations.md", "Annotations")[0]);
    let generate =
        || clbind!("generate", "--style", "static", "--deny-warnings", "--layer", &layer);
    let declaration = "pub const CL_DEVICE_FANS_ACME: cl_device_info = 0x7F00;";
    let docs = |source: String| crate::docs_of(&source, declaration);
    assert!(docs(generate().succeeds().stdout).starts_with("How many fans the device has."));
    let annotated = generate().arg("--annotations").arg(annotations).succeeds().stdout;
    assert!(
        docs(annotated).starts_with("How many fans spin while [`CL_DEVICE_AVAILABLE`] is true.")
    );
}

#[test]
fn the_sample_snapshot_is_one() {
    let project = Project::empty();
    let snapshot = project.write("sample.json", &blocks("snapshot.md", "The snapshot format")[0]);
    let source = clbind!("generate", "--style", "static", "--registry", snapshot).succeeds().stdout;
    assert!(source.contains("pub fn clRetainContext(context: cl_context) -> cl_int;"));
}
