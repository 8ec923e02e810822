//! How included files get into the embedded source.

use crate::{assert_has, folder_with, run_in};

const KERNEL: &str = "kernel void k(int a) {}\n";

fn output(files: &[(&str, &str)], options: &[&str]) -> String {
    run_in(&folder_with(files), &[&["a.cl", "--"], options].concat(), 0).stdout
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_output() {
    let main = "#include \"a.h\"\n// One.\n// Two.\nkernel void k(S s, \\\n int b) {}\n";
    let header = "#pragma once\n/* A\n * struct. */\ntypedef struct {\n int a; // An a.\n} S;\n";
    let saved = |text: &str| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let clean = output(&[("a.cl", main), ("a.h", header)], &[]);
    assert_has(&clean, "/// An a.");
    assert_eq!(output(&[("a.cl", &saved(main)), ("a.h", &saved(header))], &[]), clean);
}

#[test]
fn a_comment_need_not_be_utf8() {
    let folder = folder_with(&[]);
    folder.write("a.cl", b"// Caf\xe9 \xe2\x80\xae.\nkernel void k(int a) {}");
    let output = run_in(&folder, &["a.cl"], 0).stdout;
    assert_has(&output, "pub struct KArgs");
    // rustc refuses a literal or a comment that reorders its line.
    assert!(!output.contains('\u{202e}'));
}

#[test]
fn a_guarded_header_is_embedded_once_however_it_is_reached() {
    let header = |level: usize| {
        let next = format!("#include \"{}.h\"\n", (level + 1) % 40);
        format!("#ifndef H{level}\n#define H{level}\n{next}{next}typedef int t{level};\n#endif\n")
    };
    let folder = folder_with(&[("a.cl", "#include \"0.h\"\nkernel void k(t39 a) {}")]);
    for level in 0..40 {
        folder.write(&format!("{level}.h"), header(level));
    }
    assert_eq!(run_in(&folder, &["a.cl"], 0).stdout.matches("typedef int t39;").count(), 1);
}

#[test]
fn a_header_is_embedded_again_if_its_first_copy_may_be_left_out() {
    let main = "#ifdef EARLY\n#include \"a.h\"\n#endif\n#include \"a.h\"\nkernel void k(S s) {}";
    let output =
        output(&[("a.cl", main), ("a.h", "#pragma once\ntypedef struct { int a; } S;")], &[]);
    assert_eq!(output.matches("typedef struct { int a; } S;").count(), 2);
}

#[test]
fn a_file_may_include_itself_once_for_each_type() {
    let source = "#ifndef T\n#define T int\n#define NAME of_int\n#include \"a.cl\"\n#undef T\n#undef NAME\n\
                  #define T float\n#define NAME of_float\n#include __FILE__\n\
                  #else\nkernel void NAME(T value) {}\n#endif\n";
    let output = output(&[("a.cl", source)], &[]);
    assert_has(&output, "pub struct OfIntArgs");
    assert_has(&output, "pub value: f32");
}

#[test]
fn an_include_may_come_from_a_macro_or_an_option() {
    let files = [
        ("a.cl", "#include CHOSEN\nkernel void k(A a, B b) {}"),
        ("in/a.h", "typedef short A;"),
        ("b.h", "typedef long B;"),
    ];
    let output = output(&files, &["-DCHOSEN=<a.h>", "-Iin", "-include", "b.h"]);
    for part in ["pub a: i16", "pub b: i64", "#line 1 \\\"in/a.h\\\"", "#line 1 \\\"b.h\\\""] {
        assert_has(&output, part);
    }
}

#[test]
fn an_include_in_a_comment_is_left_alone() {
    let main = format!("/*\n#include \"a.h\"\n*/\n{KERNEL}");
    assert!(!output(&[("a.cl", &main), ("a.h", "int secret;")], &[]).contains("secret"));
}

#[test]
fn a_source_that_needs_a_vendors_extension_gets_it() {
    let source = "kernel void k(global uint *p) { *p = amd_bitalign(p[0], p[1], p[2]); }";
    assert_has(&output(&[("a.cl", source)], &[]), "pub struct KArgs");
}
