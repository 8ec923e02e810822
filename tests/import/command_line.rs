//! What is taken, what goes wrong, and the other commands on an imported snapshot.

use std::fs;

use clbind::internals::ir::Item;
use clbind_tests::{Run, clbind};

use crate::Headers;

fn layered() -> Headers {
    Headers::new(&[
        (
            "api.h",
            "#include <other/base.h>\n#include \"part.h\"\nint lib_open(level);\nint lib_close(void);\n#define LIMIT 1\n",
        ),
        (
            "part.h",
            "#include <other/base.h>\nstruct extra { int x; };\nint lib_part(struct extra *);\n",
        ),
        (
            "include/other/base.h",
            "#pragma once\ntypedef enum { LOW } level;\ntypedef int unused;\nint base(void);\n",
        ),
    ])
}

fn names(arguments: &[&str]) -> String {
    let api = layered().import(&[arguments, &["--", "-Iinclude"]].concat());
    let mut names: Vec<_> = api.items().map(Item::name).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn quoted_includes_and_needed_types_are_taken() {
    assert_eq!(names(&[]), "LIMIT LOW extra level lib_close lib_open lib_part");
}

#[test]
fn globs_narrow_and_widen() {
    assert_eq!(names(&["--only", "lib_p*", "--only", "LIMIT"]), "LIMIT extra lib_part");
    assert_eq!(
        names(&["--only", "lib_*", "--exclude", "*open", "--exclude", "extra"]),
        "extra lib_close lib_part"
    );
    assert_eq!(
        names(&["--follow", "other/*", "--exclude", "lib_*"]),
        "LIMIT LOW base extra level unused"
    );
}

/// The message of an import that fails, and leaves an earlier snapshot as it was.
#[track_caller]
fn failure(headers: &Headers, arguments: &[&str]) -> String {
    fs::write(headers.snapshot(), "earlier").unwrap();
    let message = headers.command(arguments).exits(2).stderr;
    assert_eq!(fs::read_to_string(headers.snapshot()).unwrap(), "earlier");
    message
}

#[test]
fn a_glob_that_matches_nothing_is_an_error() {
    for (flag, glob, expected) in [
        ("--only", "lib_opne", "did you mean `lib_open`?"),
        ("--only", "base", "add `--follow 'other/*'`"),
        ("--exclude", "[", "`[` is not a valid glob"),
        ("--follow", "elsewhere/*", "no included header matches `elsewhere/*`"),
    ] {
        let message = failure(&layered(), &[flag, glob, "--", "-Iinclude"]);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_bad_header_gets_its_place_and_cause() {
    let deep = format!("int {}p;", "*".repeat(100));
    for (text, expected) in [
        (
            "int ok(void);\nsize f(void);",
            "api.h:2:1: clang: unknown type name 'size'\n 2 | size f(void);",
        ),
        ("#include \"gone.h\"", "api.h:1:10: clang: 'gone.h' file not found"),
        ("struct cut { int a;\n", "api.h:1:20: the header ends in the middle of a declaration"),
        ("int ok(void);\nextern\n", "api.h:2:7: the header ends in the middle of a declaration"),
        ("namespace n { class c {}; }", "must compile as C"),
        ("", "api.h declares nothing to bind"),
        ("#include <stdio.h>", "add `--follow 'stdio.h'`"),
        ("static inline void f(void) {}", "has no symbol): f"),
        (&deep, "nested more than 16 deep"),
    ] {
        let message = failure(&Headers::one(text), &[]);
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn bad_arguments_are_explained() {
    let headers = Headers::one("int f(void);");
    assert!(failure(&headers, &["--", "--no-such-option"]).contains("--no-such-option"));
    assert!(
        failure(&headers, &["--", "--target=nonsense"]).contains("does not accept its arguments")
    );
    for (header, library, out, expected) in [
        ("gone.h", "api", "api.json", "cannot read gone.h"),
        (".", "api", "api.json", ". is not a file"),
        ("api.h", "../api", "api.json", "cannot be the name of a library"),
        ("api.h", "api", "./api.h", "would overwrite the header"),
    ] {
        let message = clbind!("import", header, "--library", library, "--out", out)
            .current_dir(headers.path())
            .exits(2)
            .stderr;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn only_import_needs_libclang() {
    let headers = Headers::one("int f(void);");
    headers.import(&[]);
    let message = headers.command(&[]).env("LIBCLANG_PATH", headers.path()).exits(2).stderr;
    assert!(message.contains("apt install libclang-dev"), "{message}");
    clbind!("generate", "--registry", headers.snapshot(), "--style", "static")
        .env("LIBCLANG_PATH", headers.path())
        .succeeds();
}

#[test]
fn the_other_commands_take_the_snapshot() {
    let old = Headers::one(
        "struct s { int a : 3; };\nint kept(struct s *);\nint changed(int);\nint inlined(void);",
    );
    let new = Headers::one(
        "struct s { int a : 4; };\nint kept(struct s *);\nint changed(long);\nstatic inline int inlined(void) { return 0; }",
    );
    old.import(&[]);
    let message = new.command(&[]).succeeds().stderr;
    assert!(message.contains("left out (an inline or static function has no symbol): inlined"));

    let report =
        clbind!("diff", old.snapshot(), new.snapshot(), "--deny-breaking", "--format", "json")
            .exits(1);
    let report: serde_json::Value = serde_json::from_str(&report.stdout).unwrap();
    let mut breaks: Vec<_> = (report["changes"].as_array().unwrap().iter())
        .filter(|change| change["impact"] == "abi")
        .map(|change| change["name"].as_str().unwrap())
        .collect();
    breaks.sort();
    assert_eq!(breaks, ["changed", "inlined", "s"]);
    clbind!("diff", old.snapshot(), old.snapshot(), "--deny-breaking").succeeds();

    let shown = clbind!("show", "changed", "--registry", new.snapshot()).succeeds().stdout;
    assert!(shown.contains("int changed(long);") && shown.contains("c_long"), "{shown}");
    assert_eq!(
        clbind!("list", "commands", "--registry", new.snapshot()).succeeds().stdout,
        "changed\nkept\n"
    );

    let safe = new.generate("safe");
    assert!(safe.stdout.contains("pub unsafe fn changed(&self, arg1: c_long)"), "{safe:?}");
}
