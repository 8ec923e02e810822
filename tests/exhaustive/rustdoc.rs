//! Rustdoc has nothing to warn of: no broken link, no stray HTML, no block that looks like a doctest.

use clbind::{Builder, Style};
use clbind_tests::{Project, Run, khronos_checkout};

fn generate(name: &str, builder: Builder) -> (Project, std::path::PathBuf) {
    let project = Project::empty();
    let folder = project.path().join(name);
    let builder = builder.style(Style::Static).style(Style::Safe).out_crate(&folder);
    builder.generate().unwrap().write().unwrap();
    std::fs::copy(project.path().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    (project, folder)
}

/// With `experimental` off, so that a link from a stable item to an experimental one would break.
fn document(name: &str, builder: Builder) {
    let (project, folder) = generate(name, builder.experimental(true));
    let mut command = project.cargo("doc");
    command.args(["--no-deps", "--no-default-features", "--features", "static,safe"]);
    command.current_dir(folder).succeeds();
}

#[test]
fn an_old_version_links_to_nothing_that_it_lacks() {
    document("docs-of-1-1", Builder::new().api("1.1").extension("cl_khr_gl_sharing"));
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn the_prose_of_the_spec_gives_no_warning_and_no_doctest() {
    document("docs-with-spec", Builder::new().spec(khronos_checkout("v3.1.1")));
}

/// As docs.rs builds it. `RUSTC_BOOTSTRAP` stands in for the nightly compiler there.
#[test]
fn docs_rs_shows_the_feature_that_an_item_needs() {
    let (project, folder) = generate("docs-rs", Builder::new().experimental(true));
    let mut command = project.cargo("rustdoc");
    command.args(["--", "--cfg", "docsrs"]).env("RUSTC_BOOTSTRAP", "docs_rs");
    command.current_dir(folder).succeeds();
    let page = |path| {
        std::fs::read_to_string(Project::target_folder().join("doc/docs_rs").join(path)).unwrap()
    };
    let badge = |feature| format!("<code>{feature}</code></strong> only");
    assert!(page("sys/type.cl_command_buffer_khr.html").contains(&badge("experimental")));
    assert!(page("linked/fn.clFinish.html").contains(&badge("static")));
    assert!(!page("sys/type.cl_mem.html").contains("</strong> only"));
}
