//! The command and its configuration work as those of `clbind generate` do.

use std::fs;

use clbind_tests::{Run, clbind};

use crate::{assert_has, folder_with, run_in};

const FILES: [(&str, &str); 3] = [
    ("project/cl/2d-blur.cl", "#include <types.h>\nkernel void blur(global T *p) {}\n"),
    ("project/include/types.h", "typedef ELEMENT T;\n"),
    (
        "project/clbind.toml",
        "format = 1\nstyles = [\"safe\"]\ncommands = [\"clFinish\"]\n\n[kernels]\n\
         files = [\"cl/2d-blur.cl\"]\nclang-args = [\"-Iinclude\"]\nruntime = \"super::opencl\"\n\
         out = \"src/kernels.rs\"\nvariants = { narrow = \"'-DELEMENT=unsigned char'\" }\n",
    ),
];

#[test]
fn a_config_gives_the_same_bytes_from_any_folder_as_the_command_in_the_header() {
    let folder = folder_with(&FILES);
    run_in(&folder, &["--config", "project/clbind.toml"], 0);
    let project = folder.path().join("project");
    let written = fs::read_to_string(project.join("src/kernels.rs")).unwrap();
    for part in ["pub mod _2d_blur", "use super::super::super::opencl::", "PointerArg<u8>"] {
        assert_has(&written, part);
    }
    clbind!("kernels", "--check").current_dir(&project).succeeds();

    let command = written.lines().nth(1).unwrap().trim_start_matches("//     clbind");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("\"$0\"{command}"), env!("CARGO_BIN_EXE_clbind-under-test")]);
    assert_eq!(shell.current_dir(&project).succeeds().stdout, written);
}

#[test]
fn generate_passes_over_the_table_of_kernels() {
    let folder = folder_with(&FILES);
    clbind!("generate", "--config", "project/clbind.toml", "--style=loader")
        .current_dir(folder.path())
        .succeeds();
}

#[test]
fn check_finds_a_change_in_an_included_file_and_writes_nothing() {
    let folder = folder_with(&FILES);
    run_in(&folder, &["--config", "project/clbind.toml"], 0);
    folder.write("project/include/types.h", "typedef float T;\n");
    for _ in 0..2 {
        let report = run_in(&folder, &["--config", "project/clbind.toml", "--check"], 1).stdout;
        assert_has(&report, "PointerArg<f32>");
    }
}

#[test]
fn an_unknown_key_is_an_error_with_its_place() {
    let folder = folder_with(&[("clbind.toml", "format = 1\n[kernels]\nfile = [\"a.cl\"]\n")]);
    assert_has(&run_in(&folder, &[], 2).stderr, "clbind.toml:3:1: unknown field `file`");
    folder.write("clbind.toml", "format = 1\n");
    assert_has(&run_in(&folder, &[], 2).stderr, "no table `[kernels]`");
}
