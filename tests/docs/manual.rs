//! Follows the recipes of the manual, with the very files and commands that its pages show.

use std::fs;

use clbind_tests::{Project, Run, clbind, fixture, repository};

/// The contents of the code blocks between `heading` and the next one.
fn blocks(page: &str, heading: &str) -> Vec<String> {
    let text = fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let section = text.split_once(&format!("# {heading}\n")).expect(heading).1;
    let pieces = section.split("\n## ").next().unwrap().split("```");
    pieces.skip(1).step_by(2).map(|block| block.split_once('\n').unwrap().1.to_owned()).collect()
}

/// A project with the files of a section. Each block starts with a comment that names its file.
fn project(name: &str, page: &str, heading: &str) -> Project {
    let project = Project::empty();
    for block in blocks(page, heading) {
        let (comment, contents) = block.split_once('\n').unwrap();
        match comment.trim_start_matches(['#', '/', ' ']) {
            "Cargo.toml" => project.write("Cargo.toml", manifest(name, contents)),
            path => project.write(path, contents),
        };
    }
    project
}

/// What `cargo new` writes, and the page's dependencies with this checkout in place of a clone.
fn manifest(name: &str, dependencies: &str) -> String {
    let local =
        [("clbind-opencl", repository().join("generated")), ("clbind", repository().into())];
    let dependencies = local.iter().fold(dependencies.to_owned(), |text, (package, folder)| {
        let remote = format!("{package} = {{ git = \"<this repository>\"");
        text.replace(&remote, &format!("{package} = {{ path = {folder:?}"))
    });
    format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n\n{dependencies}")
}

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
