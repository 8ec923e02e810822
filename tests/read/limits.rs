//! Inputs at and past each limit. A test's thread has a small stack, which none may overflow.

use clbind::internals::diagnostic::MAX_INPUT_BYTES;
use clbind::internals::ir::Value;
use clbind::internals::read::limits::*;
use clbind::internals::read::{self, snapshot};

use crate::{
    assert_refused, c_type, command, constant, read_body, registry, structure, try_read, value,
};

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), inner, &close.repeat(depth)].concat()
}

/// `link(n)` for each `n` from 1 to `length`.
fn chain(length: usize, link: impl Fn(usize) -> String) -> String {
    (1..=length).map(link).collect()
}

fn typedefs(length: usize) -> String {
    c_type("t0", "typedef int t0;")
        + &chain(length - 1, |n| c_type(&format!("t{n}"), &format!("typedef t{} t{n};", n - 1)))
}

fn macros(length: usize, body: fn(&str) -> String) -> String {
    let link = |n: usize| {
        c_type(&format!("M{n}"), &format!("#define M{n}(x) {}", body(&format!("M{}(x)", n - 1))))
    };
    c_type("M0", "#define M0(x) x") + &chain(length, link)
}

#[test]
fn past_a_limit_an_input_is_refused() {
    let many = |count| chain(count, |n| format!(" a{n}=''"));
    let unions = |n: usize| {
        c_type(&format!("u{n}"), &format!("typedef union {{ u{0} a, b; }} u{n};", n - 1))
    };
    for body in [
        nest("<a>", "", "</a>", MAX_ELEMENT_DEPTH),
        format!("<enums{}/>", many(MAX_ATTRIBUTES + 1)),
        chain(MAX_NOTES + 1, |n| format!("<a{n}/>")),
        command(&"f".repeat(MAX_NAME_LENGTH + 1), &[]),
        command("f", &["int"; MAX_PARAMETERS + 1]),
        constant("A", &"(".repeat(MAX_TOKENS + 1)),
        constant("A", &format!("\"{}\"", "a".repeat(MAX_STRING_LENGTH + 1))),
        constant("A", &nest("(", "1", ")", MAX_BRACKET_DEPTH + 1)),
        constant("A", &nest("- ", "1", "", 4000)),
        constant("A", &nest("1 ? 1 : ", "1", "", 2000)),
        constant("A", &nest("1 + ", "1", "", MAX_OPERATORS + 1)),
        c_type("t", &format!("typedef int {}t;", "*".repeat(MAX_NESTING))),
        command("f", &[&nest("void (*)(", "", ")", 1000)]),
        structure("s", &nest("struct { ", "int x;", " };", 1000)),
        c_type("M", &format!("#define M(x) {}", nest("x + ", "x", "", MAX_NESTING))),
        typedefs(MAX_EXPANDED_DEPTH + 1),
        c_type("u0", "typedef int u0;") + &chain(40, unions),
        macros(40, |call| format!("{call} + {call}")) + &constant("A", "M40(0)"),
        macros(1000, str::to_owned) + &constant("A", "M1000(0)"),
        format!(
            "<extensions><extension name='e' depends='{}'/></extensions>",
            nest("(", "V1", ")", 1000)
        ),
        format!(
            "<extensions><extension name='e' depends='{}'/></extensions>",
            nest("V1+V1,", "V1", "", 100)
        ),
    ] {
        assert_refused(&registry(&body), "the limit");
    }
    let deep = nest(r#"{"pointer":{"to":"#, r#""void""#, "}}", 10_000);
    let text =
        format!(r#"{{"format":1,"name":"a","types":[{{"name":"t","kind":{{"alias":{deep}}}}}]}}"#);
    assert_refused(&text, "recursion limit");
}

#[test]
fn at_a_limit_an_input_is_read_and_survives_a_snapshot() {
    for body in [
        command(&"f".repeat(MAX_NAME_LENGTH), &["int"; MAX_PARAMETERS]),
        constant("A", &nest("1 + (", "1", ")", MAX_BRACKET_DEPTH)),
        constant("A", &nest("1 + ", "1", "", MAX_OPERATORS)),
        structure("s", &nest("struct { ", "int x;", " };", MAX_NESTING - 1)),
        macros(1, |_| nest("M0(", "x", ")", MAX_NESTING - 1)),
        typedefs(MAX_EXPANDED_DEPTH),
    ] {
        let api = read_body(&body).api;
        assert_eq!(try_read(&snapshot::write(&api)).unwrap().api, api);
    }
}

#[test]
fn a_chain_of_constants_has_no_limit() {
    let links = chain(10_000, |n| constant(&format!("C{}", n - 1), &format!("C{n} + 1")));
    let api = read_body(&(links + &constant("C10000", "0"))).api;
    assert_eq!(value(&api, "C0"), &Value::Integer(10_000));
}

#[test]
fn a_file_past_the_limit_of_size_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_INPUT_BYTES + 1).unwrap();
    assert!(read::file(file.path()).unwrap_err().to_string().contains("larger than the limit"));
}

#[test]
fn a_snapshot_is_refused_for_its_entries_before_any_is_parsed() {
    // Parsed, the first entry would give another error.
    let entries = "0,".repeat(MAX_ELEMENTS);
    let text = format!(r#"{{"format":1,"name":"a","types":[{{"name":[{entries}0]}}]}}"#);
    assert_refused(&text, "the limit of 2000000 entries");
}

#[test]
fn the_limit_on_warnings_holds_for_those_of_later_passes_too() {
    let untyped = chain(MAX_NOTES + 100, |n| constant(&format!("C{n}"), "1"));
    let builder = clbind::Builder::new().style(clbind::Style::Static);
    let bindings = builder.generate_from(read_body(&untyped), || unreachable!()).unwrap();
    assert_eq!(bindings.notes().len(), MAX_NOTES);
    assert!(
        bindings.notes()[MAX_NOTES - 1].to_string().contains("more warnings are past the limit")
    );
}
