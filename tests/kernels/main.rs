//! `clbind kernels`: what it generates, and that code on a real driver.

mod checks;
mod command_line;
mod golden;
mod half;
#[path = "../safety/heap.rs"]
#[allow(dead_code)]
mod heap;
mod includes;
mod launches;
mod projects;
mod refusals;
mod rig;

use clbind_tests::{Finished, Project, Run, clbind};
use rig::Rig;

// `golden` keeps this file current.
include!("../fixtures/kernels/basics.rs.golden");

/// A folder with these files, by name and text.
fn folder_with(files: &[(&str, &str)]) -> Project {
    let folder = Project::empty();
    for (name, text) in files {
        folder.write(name, text);
    }
    folder
}

/// Runs `clbind kernels` in `folder`, and expects the exit status `code`.
#[track_caller]
fn run_in(folder: &Project, arguments: &[&str], code: i32) -> Finished {
    clbind!("kernels").args(arguments).current_dir(folder.path()).exits(code)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
