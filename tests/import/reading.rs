//! What each form of C becomes in the IR.

use std::fs;

use clbind::internals::ir::{Api, Convention, DataModel, Deprecation, TypeKind};
use clbind_tests::{Run, fixture, import};

use crate::Headers;

fn declaration(api: &Api, name: &str) -> String {
    let item = api.item(name).unwrap_or_else(|| panic!("there is no `{name}`"));
    api.c_declaration(item).replace("\n    ", " ")
}

#[test]
fn declarations_keep_their_meaning_and_portable_types() {
    let api = import(fixture("import/forms.h"), "forms").api;
    for (name, expected) in [
        ("total_length", "size_t total_length(size_t count, const char *const *texts);"),
        ("trace", "float trace(const float (*values)[2]);"),
        ("apply", "int apply(binary *operation, int left, int right);"),
        ("multiply", "int multiply(int, int);"),
        ("sum_list", "int sum_list(int count, va_list arguments);"),
        (
            "swap_handler",
            "void (*swap_handler(int signal, void (*handler)(int code)))(int old_code);",
        ),
        ("version_text", "extern const char version_text[];"),
        ("session", "typedef struct session_data *session;"),
        ("clash", "typedef int clash;"),
        ("struct_clash", "struct clash { int as_struct;\n};"),
        ("REDEFINED", "#define REDEFINED 2"),
        ("AFTER_BEGIN", "#define AFTER_BEGIN 3"),
        ("LAST", "#define LAST 10"),
        ("MASK", "#define MASK 0xFF00U"),
        ("WIDE", "#define WIDE 0x123456789LL"),
        ("FROM_QUOTED", "#define FROM_QUOTED 7"),
    ] {
        assert_eq!(declaration(&api, name), expected);
    }
    for (name, ty) in [
        ("GREEN", "color"),
        ("FAVOURITE", "color"),
        ("TYPED", "flags64"),
        ("STATIC_FLAG", "flags64"),
    ] {
        assert_eq!(api.constants.get(name).unwrap().types, [ty]);
    }
    assert_eq!(api.symbol("renamed"), "renamed_v2");
    assert_eq!(api.item("obsolete").unwrap().about().deprecated, Some(Deprecation::Always));
    assert!(api.item("WITHDRAWN").is_none() && api.item("printf").is_none());
}

#[test]
fn comments_become_docs() {
    let api = import(fixture("import/forms.h"), "forms").api;
    let doc = |name| api.item(name).unwrap().about().doc.as_deref();
    assert_eq!(doc("ANSWER"), Some("The answer."));
    assert_eq!(doc("MASK"), Some("Two nibbles."));
    assert_eq!(doc("SIGN_BIT"), None);
    assert_eq!(doc("timespec"), None, "the system's prose is not copied");
    assert!(doc("point").unwrap().starts_with("A point.\n\n    panic!"));
    let TypeKind::Record(point) = &api.types.get("point").unwrap().kind else { panic!() };
    let docs: Vec<_> = point.fields.iter().map(|field| field.doc.as_deref()).collect();
    assert_eq!(docs, [Some("Across."), Some("Down.")]);
}

#[test]
fn what_cannot_be_bound_is_listed_with_the_reason() {
    let imported = import(fixture("import/forms.h"), "forms");
    let expected: [(&str, &[&str]); 10] = [
        ("static variable", &["static_counter"]),
        ("its name", &["costs$"]),
        ("thread-local", &["per_thread"]),
        ("inline", &["inlined"]),
        (
            "passes",
            &["precise", "rotate", "widen", "splat", "take_exotic", "take_spaced", "take_hidden"],
        ),
        ("never defined", &["take_hidden"]),
        ("padding", &["take_spaced"]),
        ("not a constant", &["OPEN_BLOCK", "BEGIN", "LIST", "TYPE_ALIAS", "BUILT_ON", "BY_ZERO"]),
        ("wide string", &["WIDE_TEXT"]),
        ("long double", &["precise", "LONG_PI"]),
    ];
    for (words, names) in expected {
        let found = imported.left_out.iter().filter(|item| item.reason.contains(words));
        assert_eq!(found.map(|item| &item.name).collect::<Vec<_>>(), names, "{words}");
    }
    assert_eq!(imported.left_out.len(), 19);
    assert_eq!(imported.markers, ["FORMS_H"]);
    assert_eq!(imported.notes.len(), 3, "{:?}", imported.notes);
}

#[test]
fn another_target_gives_its_own_layouts_and_conventions() {
    let headers = Headers::one(
        "struct mixed { char a : 2; int b : 2; long c; };\n\
         int __stdcall windows_call(long);\nint __fastcall quick(int);\nint __vectorcall odd(int);",
    );
    let api = headers.import(&["--", "--target=i686-pc-windows-msvc"]);
    let import = api.import.as_ref().unwrap();
    assert!(import.target.starts_with("i686-pc-windows-msvc") && import.model == DataModel::Ilp32);
    let convention = |name| Some(api.commands.get(name)?.signature.convention);
    let expected = [Some(Convention::System), Some(Convention::Fastcall), None];
    assert_eq!(["windows_call", "quick", "odd"].map(convention), expected);

    // Microsoft's compiler starts a new unit when the type changes; on Linux the size is 8.
    let code = headers.generate("static").stdout;
    assert!(code.contains("size_of::<Record>() == 12"), "{code}");
    assert!(code.contains(r#"target_arch = "x86", target_os = "windows""#), "{code}");
}

#[test]
fn a_header_as_editors_save_it_gives_the_same_snapshot() {
    let text = "/** One.\n * Two. */\n#define A \\\n 1\n/// Three.\nint f(void); \n";
    let (clean, saved) = (
        Headers::one(text),
        Headers::one(&format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"))),
    );
    assert_eq!(clean.import(&[]).item("A").unwrap().about().doc.as_deref(), Some("One.\nTwo."));
    saved.command(&[]).succeeds();
    assert_eq!(fs::read(clean.snapshot()).unwrap(), fs::read(saved.snapshot()).unwrap());

    fs::write(saved.path().join("api.h"), b"/* Latin-1: \xe9 */\nint f();\n").unwrap();
    assert!(saved.command(&[]).succeeds().stderr.contains("api.h:2:5: `f` has no prototype"));
}

#[test]
fn a_long_chain_of_structs_is_no_trouble() {
    let links: String =
        (0..3000).map(|n| format!("struct s{n} {{ struct s{} *next; }};\n", n + 1)).collect();
    assert_eq!(Headers::one(&links).import(&["--only", "s0"]).types.len(), 3001);
}
