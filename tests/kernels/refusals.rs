//! Sources and options that cannot be bound.

use std::fs;

use crate::{assert_has, folder_with, run_in};

const GOOD: &str = "kernel void k(int a) {}\n";

fn refusal(source: &str) -> String {
    run_in(&folder_with(&[("a.cl", source)]), &["a.cl"], 2).stderr
}

#[test]
fn a_member_whose_layout_depends_on_the_device_is_refused_with_its_place() {
    for (member, what) in [
        ("size_t m", "a `size_t`"),
        ("index m[2]", "a `ptrdiff_t`"),
        ("global int *m", "a pointer"),
    ] {
        let source = format!(
            "typedef ptrdiff_t index;\nstruct Inner {{\n  {member};\n}};\n\
             struct Outer {{ struct Inner inner; }};\nkernel void k(global struct Outer *p) {{}}"
        );
        let message = refusal(&source);
        assert_has(&message, "a.cl:3:");
        assert_has(&message, &format!("the member `m` of `Inner` is {what}"));
    }
}

#[test]
fn a_struct_that_no_kernel_takes_may_hold_anything() {
    let source = format!("struct Private {{ size_t size; global int *p; }};\n{GOOD}");
    let output = run_in(&folder_with(&[("a.cl", &source)]), &["a.cl"], 0).stdout;
    assert!(!output.contains("pub struct Private"));
}

#[test]
fn source_that_does_not_compile_shows_the_diagnostic_and_leaves_the_output() {
    let folder = folder_with(&[("a.cl", GOOD)]);
    run_in(&folder, &["a.cl", "--out", "out.rs"], 0);
    let before = fs::read(folder.path().join("out.rs")).unwrap();
    for (source, complaint) in [
        ("\nkernel void k(flaot a) {}", "a.cl:2:15: clang: unknown type name 'flaot'"),
        ("kernel void k(int a) { b = 1; }", "a.cl:1:24: clang: use of undeclared identifier 'b'"),
        ("#include \"gone.h\"", "a.cl:1:10: clang: 'gone.h' file not found"),
        ("kernel void k(int a) {", "a.cl, or at its end"),
    ] {
        folder.write("a.cl", source);
        assert_has(&run_in(&folder, &["a.cl", "--out", "out.rs"], 2).stderr, complaint);
        assert_eq!(fs::read(folder.path().join("out.rs")).unwrap(), before);
    }
}

#[test]
fn bad_options_are_explained() {
    let folder = folder_with(&[
        ("a.cl", "#include \"a.h\"\nkernel void k(T a) {}"),
        ("a.h", "#ifndef T\n#define T int\n#endif"),
        ("other/a.cl", GOOD),
    ]);
    for (arguments, complaint) in [
        (&["missing.cl"][..], "cannot read missing.cl"),
        (&["other"], "other is not a file"),
        (&["a.cl", "other/a.cl"], "would both be the module `a`"),
        (&["a.cl", "--out", "a.h"], "both an input and the output"),
        (&["a.cl", "--runtime", "a b"], "`a b` is not a path"),
        (&["a.cl", "--variant", "a-b="], "`a-b` is no name for a variant"),
        (&["a.cl", "--variant", "v=", "--variant", "v="], "given twice"),
        (&["a.cl", "--variant", "v=-DT=flaot"], "in the variant `v`: clang: unknown type"),
        (&["a.cl", "--", "-D"], "`-D` needs a value"),
        (&["a.cl", "--", "--nonsense"], "clang"),
        (&[], "no file is given"),
    ] {
        assert_has(&run_in(&folder, arguments, 2).stderr, complaint);
    }
}

#[test]
fn what_is_left_out_is_said() {
    let folder = folder_with(&[("a.cl", "kernel void k(queue_t queue) {}")]);
    let warnings = run_in(&folder, &["a.cl", "--", "-cl-std=CL2.0"], 0).stderr;
    assert_has(&warnings, "a.cl:1:13: the kernel `k` is left out");
    assert_has(&warnings, "a.cl defines no kernel");
    run_in(&folder, &["a.cl", "--deny-warnings", "--", "-cl-std=CL2.0"], 2);
}

#[test]
fn nesting_and_expansion_have_limits() {
    let mut source = "struct S0 { int a; };\n#define M0 1\n".to_owned();
    for level in 1..200 {
        let below = level - 1;
        source += &format!(
            "struct S{level} {{ struct S{below} a; }};\n#define M{level} (M{below} + M{below})\n"
        );
    }
    assert_has(
        &refusal(&format!("{source}kernel void k(global struct S199 *p) {{}}")),
        "too deeply nested",
    );
    let output = run_in(&folder_with(&[("a.cl", &(source + GOOD))]), &["a.cl"], 0).stdout;
    assert!(output.contains("pub const M10: i32 = 1024;") && !output.contains("pub const M199"));
}
