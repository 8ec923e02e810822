//! What a program that uses each style asks of the linker.

use std::fs;
use std::path::Path;
use std::process::Command;

use clbind_tests::stub::Stub;
use clbind_tests::{Finished, Run, clbind, example};

fn links_opencl(binary: &Path) -> bool {
    Command::new("readelf").arg("--dynamic").arg(binary).succeeds().stdout.contains("libOpenCL")
}

#[test]
fn only_the_static_style_links_opencl() {
    assert!(links_opencl(&example("saxpy_static", "static")));
    assert!(!links_opencl(&example("saxpy_loader", "loader")));
}

/// Links a program that refers to every declaration of the static style, and runs it if that works.
fn link_every_declaration(version: &str, library: &Stub) -> Finished {
    let folder = tempfile::tempdir().unwrap();
    let bindings = clbind!("generate", "--style", "static", "--api", version).succeeds().stdout;
    let declared =
        bindings.lines().filter_map(|line| line.trim().strip_prefix("pub fn cl")?.split_once('('));
    let addresses: String =
        declared.map(|(name, _)| format!("bindings::linked::cl{name} as *const (),")).collect();
    let main = format!(
        "mod bindings; fn main() {{ print!(\"{{}}\", std::hint::black_box([{addresses}]).len()); }}"
    );
    fs::write(folder.path().join("bindings.rs"), bindings).unwrap();
    fs::write(folder.path().join("main.rs"), main).unwrap();
    // Whoever asks for the development package's name finds this first, and fails.
    fs::write(folder.path().join("libOpenCL.so"), "broken").unwrap();

    let linked = Command::new("rustc")
        .args(["--edition", "2021", "--cap-lints", "allow", "main.rs", "-L", ".", "-L"])
        .arg(library.folder())
        .current_dir(folder.path())
        .finish();
    if linked.code != Some(0) {
        return linked;
    }
    Command::new(folder.path().join("main"))
        .env("LD_LIBRARY_PATH", library.folder())
        .env("LD_BIND_NOW", "1")
        .finish()
}

#[test]
fn everything_links_without_the_development_package() {
    let run = link_every_declaration("3.1", &Stub::new());
    assert_eq!(run.stdout, "124", "115 core commands and 9 for GL: {run:?}");
}

#[test]
fn an_old_version_links_against_a_library_of_that_version() {
    let library = Stub::builder().exporting(1, 2).build();
    let run = link_every_declaration("1.2", &library);
    assert_eq!(run.stdout, "98", "89 core commands and 9 for GL: {run:?}");

    let too_new = link_every_declaration("2.0", &library);
    assert!(too_new.code != Some(0) && too_new.stderr.contains("clSVMAlloc"), "{too_new:?}");
}
