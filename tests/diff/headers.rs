//! What `diff` makes of two versions of a C header.

use std::fs;
use std::path::{Path, PathBuf};

use clbind_tests::{Run, clbind};

use crate::changes::briefs;

fn import(folder: &Path, name: &str, text: &str, target: &str) -> PathBuf {
    let (header, snapshot) =
        (folder.join(format!("{name}.h")), folder.join(format!("{name}.json")));
    fs::write(&header, text).unwrap();
    clbind!("import", header, "--library", "kiln", "--out", &snapshot, "--", "-target", target)
        .succeeds();
    snapshot
}

/// Each case is a declaration, what it becomes, and the changes. All go into one pair of headers.
#[track_caller]
fn check(target: &str, cases: &[(&str, &str, &[&str])]) {
    let folder = tempfile::tempdir().unwrap();
    let (old, new): (Vec<_>, Vec<_>) = cases.iter().map(|&(old, new, _)| (old, new)).unzip();
    let old = import(folder.path(), "old", &old.join("\n"), target);
    let new = import(folder.path(), "new", &new.join("\n"), target);
    let mut found = briefs(old, new);
    let mut expected: Vec<_> = cases.iter().flat_map(|(_, _, changes)| *changes).copied().collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

const LINUX: &str = "x86_64-unknown-linux-gnu";

#[test]
fn functions_and_variables() {
    check(
        LINUX,
        &[
            (
                "/** Old words. */ int a(int x[4]);",
                "/** New words. */ extern signed a(int *const x);",
                &[],
            ),
            ("void b(int);", "void b(long);", &["abi changed b"]),
            ("void c(long);", "void c(long long);", &["source changed c"]),
            ("void d(int);", "void d(int, ...);", &["abi changed d"]),
            ("void e(int);", "__attribute__((ms_abi)) void e(int);", &["abi changed e"]),
            ("void f(void);", "void f(void) __asm__(\"f2\");", &["abi changed f"]),
            ("void g(float);", "void g(int);", &["abi changed g"]),
            (
                "void h(void);",
                "__attribute__((deprecated)) void h(void);",
                &["compatible deprecated h"],
            ),
            ("extern int i[2];", "extern int i[3];", &["abi changed i"]),
            ("extern int j;", "extern const int j;", &["abi changed j"]),
            ("extern double k;", "", &["abi removed k"]),
        ],
    );
    check(
        "i686-pc-windows-msvc",
        &[
            ("void a(int);", "void __stdcall a(int);", &["abi changed a"]),
            ("void b(int);", "void b(long);", &["source changed b"]),
        ],
    );
}

#[test]
fn records() {
    check(
        LINUX,
        &[
            (
                "struct a { unsigned x : 3, y : 4; };",
                "struct a { unsigned x : 3, y : 5; };",
                &["abi changed a"],
            ),
            (
                "struct b { unsigned : 1, x : 3; };",
                "struct b { unsigned : 2, x : 3; };",
                &["abi changed b"],
            ),
            (
                "struct c { char x; int y; };",
                "struct __attribute__((packed)) c { char x; int y; };",
                &["abi changed c"],
            ),
            (
                "struct d { int x; };",
                "struct __attribute__((aligned(16))) d { int x; };",
                &["abi changed d"],
            ),
            (
                "union e { int x; char y; };",
                "union e { char y; int x; short z; };",
                &["compatible changed e"],
            ),
            ("union f { int x; };", "union f { int x; double y; };", &["abi changed f"]),
            ("union g { int x; char y; };", "union g { int x; };", &["source changed g"]),
            (
                "struct h; void use_h(struct h *);",
                "struct h { int x; }; void use_h(struct h *);",
                &["compatible changed h"],
            ),
            (
                "struct i { struct i *next; int x; };",
                "struct i { struct i *next; long x; };",
                &["abi changed i"],
            ),
            (
                "struct j { struct { int x; } in; };",
                "struct j { struct { int y; } in; };",
                &["source changed j"],
            ),
        ],
    );
}

#[test]
fn enums_and_macros() {
    check(
        LINUX,
        &[
            (
                "enum a { A_RED, A_BLUE };",
                "enum a { A_RED, A_BLUE, A_GOLD };",
                &["compatible added A_GOLD"],
            ),
            (
                "enum b { B_UP, B_DOWN };",
                "enum b { B_UP, B_LEFT, B_DOWN };",
                &["abi changed B_DOWN", "compatible added B_LEFT"],
            ),
            (
                "enum c { C_ON, C_IDLE };",
                "enum c { C_ON, C_BROKEN };",
                &["abi removed C_IDLE", "compatible added C_BROKEN"],
            ),
            ("#define D 16", "#define D (1 << 4)", &[]),
            ("#define E 77", "#define E 77ULL", &["source changed E"]),
            ("#define F \"1.0\"", "#define F \"1.1\"", &["abi changed F"]),
            ("#define G 0.5", "#define G 0.5f", &["source changed G"]),
        ],
    );
}
