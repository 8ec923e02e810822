//! The whole output for the small registry that holds every irregular form.

use clbind::{Builder, Style};
use clbind_tests::{Project, Run, assert_golden, clbind, fixture};

#[test]
fn the_fixture_gives_the_golden_output_and_that_compiles() {
    let mut generate =
        clbind!("generate", "--style", "static", "--style", "loader", "--experimental");
    let output = generate.args(["--registry", "registry.xml"]).current_dir(fixture("")).succeeds();
    assert_golden("registry.rs.golden", &output.stdout);

    let project = Project::new("golden", "2024", "libloading = \"0.8\"");
    project.write("src/lib.rs", output.stdout);
    project.cargo("clippy").succeeds();
}

#[test]
fn a_generated_crate_builds_with_each_set_of_its_features() {
    let project = Project::empty();
    let styles = Builder::new().style(Style::Static).style(Style::Loader).experimental(true);
    let bindings =
        styles.registry(fixture("registry.xml")).out_crate(project.path().join("cl")).generate();
    bindings.unwrap().write().unwrap();
    project.write("Cargo.toml", "[workspace]\nmembers = [\"cl\"]\nresolver = \"2\"\n");
    for features in ["", "static", "loader", "static,experimental", "static,loader,experimental"] {
        project.cargo("check").args(["--no-default-features", "--features", features]).succeeds();
    }
}
