//! Shows that the comparison can fail, from either side.

use std::fs;

use clbind_tests::import;

use crate::c_probe::CProbe;
use crate::comparison::{Comparison, Subject};
use crate::facts::Aspect::*;

const HEADER: &str = r#"
#define LIMIT 10
#define RATIO 0.5
#define NAME "one"
#define SPARE 1
typedef unsigned short port;
struct pair { int first; int second; };
struct tail { char last[3]; };
struct strict { char bytes[4]; };
struct flags { unsigned low : 3; unsigned high : 5; };
int send_to(const char *text, int length);
int stop(void);
extern int total;
"#;

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "there is no `{old}` in\n{text}");
        text.replace(old, new)
    })
}

/// Generates from [`HEADER`], then edits each side before they are compared.
fn compare(name: &'static str, in_c: &[(&str, &str)], in_rust: &[(&str, &str)]) -> Comparison {
    let folder = tempfile::tempdir().unwrap();
    let header = folder.path().join("small.h");
    fs::write(&header, HEADER).unwrap();
    let mut subject = Subject::imported(name, import(&header, "c").api);
    subject.bindings = edited(&subject.bindings, in_rust);
    fs::write(&header, edited(HEADER, in_c)).unwrap();
    subject.compare_with(&CProbe::gcc(header, Vec::new()))
}

#[test]
fn each_change_to_the_header_is_found() {
    let edits = [
        ("LIMIT 10", "LIMIT 11"),
        ("0.5", "0.5000001"),
        ("\"one\"", "\"once\""),
        ("#define SPARE 1", ""),
        ("unsigned short port", "short port"),
        ("int first; int second;", "int second; int first;"),
        ("last[3]", "renamed[4]"),
        ("struct strict", "struct __attribute__((aligned(4))) strict"),
        ("high : 5", "high : 6"),
        ("const char *text", "char *text"),
        ("int stop", "long stop"),
        ("extern int", "extern float"),
    ];
    let comparison = compare("changed_header", &edits, &[]);
    assert_eq!(Vec::from_iter(&comparison.absent), ["SPARE"]);
    assert_eq!(
        comparison.differing(),
        [
            ("port", Type),
            ("pair.first", Offset),
            ("pair.second", Offset),
            ("tail.last", Offset),
            ("tail.last", Type),
            ("tail", Size),
            ("strict", Alignment),
            ("flags.high", BitField),
            ("LIMIT", Value),
            ("RATIO", Value),
            ("NAME", Value),
            ("send_to", Signature),
            ("stop", Signature),
            ("total", Type),
        ]
    );
}

#[test]
fn each_fault_in_the_generated_code_is_found() {
    let edits = [
        ("c_int = 10;", "c_int = -10;"),
        ("port = c_ushort", "port = c_uint"),
        ("get(3, 5)", "get(2, 5)"),
        ("length: c_int", "length: c_uint"),
        ("total: c_int", "total: f32"),
        ("NonNull<c_int>", "NonNull<f32>"),
    ];
    assert_eq!(
        compare("changed_bindings", &[], &edits).differing(),
        [
            ("port", Type),
            ("port", Size),
            ("port", Alignment),
            ("flags.high", BitField),
            ("LIMIT", Value),
            ("send_to", Signature),
            ("total", Type),
        ]
    );
}
