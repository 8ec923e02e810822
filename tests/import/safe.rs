//! Programs on the safe style of an imported header, and the misuses that must not compile.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use clbind_tests::{MOJOSHADER_HEADER, Project, Run, ZLIB_HEADER, clbind, fixture, repository};

const LIBLOADING: &str = "libloading = \"0.8\"";

/// Builds the project's program `name`, and gives what it prints. Any fault or leak fails the test.
fn run_under_valgrind(project: &Project, name: &str) -> String {
    project.cargo("build").succeeds();
    Command::new("valgrind")
        .args(["--quiet", "--error-exitcode=9", "--leak-check=full"])
        .arg("--errors-for-leak-kinds=definite,indirect")
        .arg(Project::target_folder().join("debug").join(name))
        .env("LD_LIBRARY_PATH", project.path())
        .env("RUST_BACKTRACE", "0")
        .succeeds()
        .stdout
}

fn run_example(name: &str) -> String {
    let (project, folder) = (Project::empty(), repository().join("examples").join(name));
    for file in ["Cargo.toml", "clbind.toml", &format!("{name}.toml"), "src/main.rs"] {
        project.write(file, fs::read(folder.join(file)).unwrap());
    }
    clbind!("generate").current_dir(project.path()).succeeds();
    let source = fs::read_to_string(project.path().join("src/lib.rs")).unwrap();
    let safe = source.split_once("pub mod safe").unwrap().1.to_lowercase();
    assert!(!safe.contains("opencl") && !source.contains("bytemuck"));
    run_under_valgrind(&project, &format!("safe-{name}"))
}

#[test]
fn zlib_compresses_into_memory_and_into_a_file() {
    assert_eq!(
        run_example("zlib"),
        "1200 bytes came back from memory\n\
         uncompress failed with Z_BUF_ERROR (-5): buffer error\n\
         1200 bytes came back from a file\n"
    );
}

#[test]
fn mojoshader_assembles_and_translates() {
    let printed = run_example("mojoshader");
    for line in ["attribute \"vs_v1\"", "uniform \"vs_c4\"", "error in \"bad.vsa\", line 2"] {
        assert!(printed.lines().any(|own| own == line), "{printed}");
    }
}

/// The invented library's bindings as the crate `name`, with one of the programs on them.
fn shelf(name: &str, program: &str) -> Project {
    let project = Project::new(name, "2021", LIBLOADING);
    let program = fs::read_to_string(fixture(&format!("import/programs/{program}.rs"))).unwrap();
    project.write("src/main.rs", program.replace("use shelf::", &format!("use {name}::")));
    clbind!("import", fixture("import/shelf.h"), "--library", "shelf", "--out", "api.json")
        .current_dir(project.path())
        .succeeds();
    clbind!("generate", "--registry", "api.json", "--style", "safe", "--out", "src/lib.rs")
        .args(["--deny-warnings", "--annotations"])
        .arg(fixture("import/shelf.toml"))
        .current_dir(project.path())
        .succeeds();
    project
}

#[test]
fn each_kind_of_contract_works_and_frees_what_it_should() {
    let project = shelf("shelf_used", "shelf");
    Command::new("gcc")
        .args(["-shared", "-fPIC", "-w", "-pthread", "-o", "libshelf.so"])
        .arg(fixture("import/shelf.c"))
        .current_dir(project.path())
        .succeeds();
    assert_eq!(run_under_valgrind(&project, "shelf_used"), "done\n");
    project.cargo("clippy").succeeds();
    project.cargo("doc").args(["--no-deps", "--lib"]).succeeds();
}

#[test]
fn misuses_do_not_compile() {
    let project = shelf("shelf_misused", "shelf_misuses");
    let program = fs::read_to_string(project.path().join("src/main.rs")).unwrap();
    let expected: BTreeSet<_> = (1..)
        .zip(program.lines())
        .filter_map(|(number, line)| Some((number, line.split_once("// E")?.1)))
        .collect();
    let messages = project.cargo("check").arg("--message-format=short").exits(101).stderr;
    let found = messages.lines().filter_map(|line| {
        let number = line.strip_prefix("src/main.rs:")?.split(':').next()?.parse().ok()?;
        Some((number, line.split_once("error[E")?.1.get(..4)?))
    });
    assert!(expected.len() > 10);
    assert_eq!(found.collect::<BTreeSet<_>>(), expected, "{messages}");
}

mod exhaustive {
    use super::*;

    #[test]
    fn every_guess_can_be_approved_as_it_is_and_compiles() {
        let project = Project::new("imported_guesses", "2024", LIBLOADING);
        let mut modules = String::new();
        for (name, header) in [
            ("zlib", ZLIB_HEADER.into()),
            ("mojoshader", MOJOSHADER_HEADER.into()),
            ("forms", fixture("import/forms.h")),
            ("shelf", fixture("import/shelf.h")),
        ] {
            let snapshot = project.path().join(format!("{name}.json"));
            clbind!("import", header, "--library", name, "--out", &snapshot).succeeds();
            let draft = clbind!("annotate", "--registry", &snapshot).succeeds().stdout;
            let approved = project.write("approved.toml", draft.replace("\n# ", "\n"));
            let generated = clbind!("generate", "--registry", snapshot, "--style", "safe")
                .arg("--annotations")
                .arg(approved)
                .succeeds();
            let is_expected = |line: &str| line.contains("is reviewed, but cannot be made safe");
            assert!(generated.stderr.lines().all(is_expected), "{}", generated.stderr);
            assert!(generated.stdout.contains("the contract that was reviewed"));
            project.write(&format!("src/{name}.rs"), generated.stdout);
            modules += &format!("pub mod {name};\n");
        }
        project.write("src/lib.rs", modules);
        project.cargo("clippy").succeeds();
    }
}
