//! From a header to a program that calls the library through each style.

use std::fs;
use std::path::Path;
use std::process::Command;

use clbind_tests::{MOJOSHADER_HEADER, Project, Run, ZLIB_HEADER, clbind, fixture};

/// A project with bindings for `header` in `src/bindings.rs`, and the program `name` on them.
fn project(name: &str, header: &Path, library: &str) -> Project {
    project_with(name, header, library, &[], &[])
}

fn project_with(
    name: &str,
    header: &Path,
    library: &str,
    import_flags: &[&str],
    generate_flags: &[&str],
) -> Project {
    let project = Project::new(&format!("imported_{name}"), "2024", "libloading = \"0.8\"");
    let read = |name| fs::read_to_string(fixture(&format!("import/programs/{name}.rs"))).unwrap();
    project.write(
        "src/main.rs",
        format!("include!(\"bindings.rs\");\n{}{}", read("styles"), read(name)),
    );
    let (snapshot, bindings) =
        (project.path().join("api.json"), project.path().join("src/bindings.rs"));
    clbind!("import", header, "--library", library, "--out", &snapshot)
        .args(import_flags)
        .current_dir(project.path())
        .succeeds();
    clbind!(
        "generate",
        "--registry",
        snapshot,
        "--style",
        "static",
        "--style",
        "loader",
        "--out",
        bindings
    )
    .args(generate_flags)
    .succeeds();
    project
}

fn runs_in_both_styles(project: &Project) {
    let finished = project.cargo("run").env("LD_LIBRARY_PATH", project.path()).succeeds();
    assert_eq!(finished.stdout, "static\nloader\n");
}

#[test]
fn mojoshader_translates_a_shader_and_frees_all_that_it_allocates() {
    runs_in_both_styles(&project("mojoshader", Path::new(MOJOSHADER_HEADER), "mojoshader"));
}

#[test]
fn zlib_round_trips_data() {
    runs_in_both_styles(&project("zlib", Path::new(ZLIB_HEADER), "z"));
}

/// Builds `libNAME.so` in the project from the fixture `NAME.c` and `more`, for it to link against.
fn build_library(project: &Project, name: &str, more: &[&str]) {
    Command::new("gcc")
        .args(["-shared", "-fPIC", "-w", "-o", &format!("lib{name}.so")])
        .arg(fixture(&format!("import/{name}.c")))
        .args(more)
        .current_dir(project.path())
        .succeeds();
    let search = r#"println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));"#;
    project.write("build.rs", format!("fn main() {{ {search} }}"));
}

#[test]
fn every_form_arrives_intact() {
    let project = project("forms", &fixture("import/forms.h"), "forms");
    build_library(&project, "forms", &[]);
    runs_in_both_styles(&project);
}

#[test]
fn macros_and_inline_functions_do_what_they_do_in_c() {
    let generate_flags = ["--newtype", "speed", "--derive", "*=PartialEq,Eq", "--trace"];
    let header = fixture("import/macros.h");
    let project =
        project_with("macros", &header, "macros", &["--wrap-inline", "inline.c"], &generate_flags);
    build_library(&project, "macros", &["inline.c"]);
    runs_in_both_styles(&project);

    let imported = clbind_tests::import(header, "macros");
    let left_out: Vec<_> = imported.left_out.iter().map(|item| item.name.as_str()).collect();
    assert_eq!(
        left_out,
        ["doubled", "inverted", "machine_twice", "machine_field", "STRAY_INIT", "quadrupled_half"]
    );
    assert_eq!(imported.markers, ["MACROS_H", "API", "UNUSED"]);
    assert!(!imported.api.commands.get("machine_on_abort").unwrap().signature.never_returns);
}

#[test]
fn all_of_clblast_is_bound() {
    let imported = clbind_tests::import("/usr/include/clblast_c.h", "clblast");
    assert_eq!(imported.left_out, []);
    assert!(imported.api.commands.contains("CLBlastZgemm"));
}

mod exhaustive {
    use super::*;

    #[test]
    fn bindings_pass_clippy_and_rustdoc_and_have_no_doctest() {
        let project = Project::new("imported_lints", "2021", "libloading = \"0.8\"");
        let mut modules = String::new();
        let forms = fixture("import/forms.h");
        let macros = fixture("import/macros.h");
        for (name, header) in [
            ("macros", macros.as_path()),
            ("forms", forms.as_path()),
            ("zlib", Path::new(ZLIB_HEADER)),
            ("mojoshader", Path::new(MOJOSHADER_HEADER)),
        ] {
            let api = clbind_tests::import(header, "c").api;
            project.write(&format!("src/{name}.rs"), clbind_tests::raw_bindings(&api));
            modules += &format!("pub mod {name};\n");
        }
        project.write("src/lib.rs", modules);
        project.cargo("clippy").succeeds();
        project.cargo("doc").arg("--no-deps").succeeds();
        let doctests = project.cargo("test").arg("--doc").succeeds().stdout;
        assert!(doctests.contains("running 0 tests"), "{doctests}");
    }
}
