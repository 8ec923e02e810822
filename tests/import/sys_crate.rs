//! What a -sys crate asks for: other crates' types, the library's file, and a repeatable import.

use std::fs;
use std::process::Command;

use clbind::{Builder, Import, Style};
use clbind_tests::{Run, ZLIB_HEADER, clbind};

use crate::Headers;

const FOREIGN: &str = "#include <stdio.h>\n\
    typedef struct { float re, im; } ext_pair;\ntypedef struct ext_data *ext_handle;\n\
    ext_pair use_them(ext_handle, FILE *);";

fn with_module(module: &str) -> String {
    format!(
        "include!(\"bindings.rs\");\n\
         #[allow(non_camel_case_types, dead_code)] mod other {{ pub enum File {{}} pub type ext_handle = *mut u8; {module} }}\n\
         const _: Option<sys::PFN_use_them> = None::<unsafe extern \"C\" fn(*mut u8, *mut other::File) -> other::ext_pair>;\n\
         fn main() {{}}"
    )
}

#[test]
fn extern_types_are_the_other_crates_and_their_layouts_are_asserted() {
    let headers = Headers::one(FOREIGN);
    headers.import(&[]);
    let flags =
        ["--no-link", "--extern", "ext_*=crate::other", "--extern", "FILE=crate::other::File"];
    let compile = |pair: &str| {
        headers
            .compile(&flags, &with_module(&format!("#[repr(C)] pub struct ext_pair({pair});")))
            .arg("-Awarnings")
            .finish()
    };
    let fitting = compile("f32, f32");
    assert_eq!(fitting.code, Some(0), "{fitting:?}");
    let code = fs::read_to_string(headers.path().join("bindings.rs")).unwrap();
    assert!(
        !code.contains("_IO_") && !code.contains("pub struct ext_data") && !code.contains("#[link"),
        "{code}"
    );
    for wrong in ["f64, f64", ""] {
        assert!(compile(wrong).stderr.contains("`crate::other::ext_pair` does not have the size"));
    }
}

#[test]
fn a_bad_option_is_explained() {
    let headers =
        Headers::one("enum value { A };\nenum fine { B };\nint f(enum value, enum fine);");
    headers.import(&[]);
    for (flag, value, expected) in [
        ("--extern", "fine", "has no `=`"),
        ("--extern", "fien=a::b", "did you mean `fine`?"),
        ("--extern", "fine=a; b", "is not a Rust path"),
        ("--newtype", "other*", "there is no enum matching"),
        ("--newtype", "value", "its constructor's name is taken"),
        ("--derive", "fine=Hash", "no struct, union or newtype matching"),
    ] {
        let mut generate =
            clbind!("generate", "--registry", headers.snapshot(), "--style", "static", flag, value);
        let message = generate.exits(2).stderr;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_loader_opens_the_soname() {
    let headers = Headers::one("int f(void);");
    let names_for = |header: &str, flags: &[&str]| {
        clbind!("import", header, "--out", "api.json")
            .args(flags)
            .current_dir(headers.path())
            .succeeds();
        headers.generate("loader").stdout + &headers.generate("static").stdout
    };
    assert!(names_for(ZLIB_HEADER, &["--library", "z"]).contains(r#"&["libz.so.1", "libz.so"]"#));
    let given = names_for("api.h", &["--library", "api", "--soname", "libapi.so.4"]);
    assert!(given.contains(r#"&["libapi.so.4", "libapi.so"]"#));
    let by_file = names_for("api.h", &["--library", "libapi.so.2"]);
    assert!(
        by_file.contains(r#"&["libapi.so.2", "libapi.so"]"#)
            && by_file.contains(r#"#[link(name = "api")]"#)
    );
}

#[test]
fn check_finds_a_stale_snapshot_by_what_it_records() {
    let headers =
        Headers::new(&[("api.h", "int f(WIDTH);\nint skipped(void);"), ("more.h", "int g(void);")]);
    let api = headers.import(&["more.h", "--exclude", "skipped", "--", "-DWIDTH=int"]);
    assert_eq!(api.commands.names().collect::<Vec<_>>(), ["f", "g"]);
    let again = |flags: &[&str], status| {
        clbind!("import", "--out", "api.json").args(flags).current_dir(headers.path()).exits(status)
    };
    again(&["--check"], 0);
    fs::write(headers.path().join("more.h"), "long g(void);").unwrap();
    let stored = fs::read(headers.snapshot()).unwrap();
    assert!(again(&["--check"], 1).stdout.contains(r#"+    {"name":"g""#));
    assert_eq!(fs::read(headers.snapshot()).unwrap(), stored);
    again(&[], 0);
    again(&["--check"], 0);
}

#[test]
fn a_config_imports_from_its_own_folder() {
    let table = "[import]\nheaders = [\"api.h\"]\nlibrary = \"api\"\nclang-args = [\"-Iinclude\"]\nwrap-inline = \"c/inline.c\"\n";
    let headers = Headers::new(&[
        ("api.h", "#include <base.h>\nstatic inline size f(void) { return 1; }"),
        ("include/base.h", "typedef long size;"),
        ("stored.toml", &format!("format = 1\nregistry = \"api.json\"\n{table}")),
        ("direct.toml", &format!("format = 1\nstyles = [\"static\"]\nout = \"api.rs\"\n{table}")),
    ]);
    let stored = headers.path().join("stored.toml");
    clbind!("import", "--config", &stored, "--check").exits(1);
    clbind!("import", "--config", &stored).succeeds();
    clbind!("import", "--config", &stored, "--check").succeeds();

    let wrappers = headers.path().join("c/inline.c");
    fs::remove_file(&wrappers).unwrap();
    Builder::from_config(headers.path().join("direct.toml"))
        .unwrap()
        .generate()
        .unwrap()
        .write()
        .unwrap();
    assert!(
        fs::read_to_string(headers.path().join("api.rs")).unwrap().contains("pub fn f() -> size;")
    );
    Command::new("gcc")
        .args(["-fsyntax-only", "-Iinclude"])
        .arg(wrappers)
        .current_dir(headers.path())
        .succeeds();
}

#[test]
fn the_library_imports_and_reports_what_it_leaves_out() {
    let zlib = Import::new("z").header(ZLIB_HEADER).opaque("z_stream");
    let bindings = Builder::new().import(zlib).style(Style::Static).generate().unwrap();
    let code = bindings.source().unwrap();
    assert!(code.contains("pub unsafe fn deflateInit(") && !code.contains("pub avail_in"));
    let notes = format!("{:?}", bindings.notes());
    assert!(
        notes.contains("zlib_version") && !notes.contains("ZLIB_H") && !notes.contains("ZEXTERN"),
        "{notes}"
    );
}

#[test]
fn bindings_for_another_target_can_refuse_to_compile() {
    let headers = Headers::one("long f(void);");
    let compile =
        |flags: &[&str]| headers.compile(flags, "include!(\"bindings.rs\");\nfn main() {}");
    headers.import(&[]);
    compile(&["--no-link", "--require-target"]).succeeds();
    headers.import(&["--", "--target=s390x-linux-gnu"]);
    assert!(compile(&["--no-link", "--require-target"]).exits(1).stderr.contains("are for s390x"));
}
