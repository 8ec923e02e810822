//! The generated files that are checked in.

use clbind_tests::{Run, assert_golden, clbind, fixture, repository};

#[test]
fn the_golden_file_is_current() {
    let mut command = clbind!("kernels", "basics.cl", "--", "-Iinclude");
    let output = command.current_dir(fixture("kernels")).succeeds();
    assert_eq!(output.stderr, "");
    assert_golden("kernels/basics.rs.golden", &output.stdout);
}

#[test]
fn the_example_is_current() {
    clbind!("kernels", "--check").current_dir(repository().join("examples/nbody")).succeeds();
}

#[test]
fn the_benchmark_is_current() {
    let folder = repository().join("xtask/bench/ours");
    clbind!("kernels", "add.cl", "--out", "add.rs", "--check").current_dir(folder).succeeds();
}
