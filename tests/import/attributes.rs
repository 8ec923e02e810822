//! C whose types do not tell how it is called or laid out.

use clbind::internals::ir::{Primitive, Type};
use clbind_tests::Run;

use crate::Headers;

/// The line of the import's report that names `item` as left out.
fn loss_of(report: &str, item: &str) -> String {
    let lists =
        |line: &&str| line.rsplit("): ").next().unwrap().split(", ").any(|name| name == item);
    let line = report.lines().filter(|line| line.starts_with("left out")).find(lists);
    line.unwrap_or_else(|| panic!("`{item}` is not left out: {report}")).to_owned()
}

#[test]
fn a_transparent_union_is_passed_as_its_first_member() {
    let api = Headers::one(
        "typedef union { short level; short alias; } gain __attribute__((transparent_union));\ngain widen(gain g);",
    )
    .import(&[]);
    let signature = &api.commands.get("widen").unwrap().signature;
    assert_eq!(signature.parameters[0].ty, Type::Primitive(Primitive::Short));
    assert_eq!(signature.returns, Type::named("gain"));
}

#[test]
fn what_would_be_called_wrongly_is_left_out() {
    let headers = Headers::one(
        "int scale(int) __attribute__((overloadable));\nint scale(double) __attribute__((overloadable));\n\
         int plain(long) __attribute__((overloadable));\nint plain(char);\n\
         typedef struct { float a; char z[0]; float b; } gap;\nfloat gap_sum(gap);\n\
         typedef struct { double d; char tail[]; } open_ended;\ndouble open_sum(open_ended);\n\
         #define IN_SSE __attribute__((sseregparm))\nIN_SSE float unknown_to_clang(float);\n\
         float after(float) __attribute__((__future_abi__(1)));\n\
         int sized(char *const p __attribute__((pass_object_size(0))));\n\
         struct __attribute__((scalar_storage_order(\"big-endian\"))) swapped { int n; };\n\
         int take_swapped(struct swapped);\nint point_at_swapped(struct swapped *);\n\
         __attribute__((nonnull, warn_unused_result, access(read_only, 1))) int harmless(const char *);",
    );
    let report = headers.command(&[]).succeeds().stderr;
    for (item, reason) in [
        ("scale", "overloadable"),
        ("plain", "overloadable"),
        ("gap_sum", "empty array"),
        ("open_sum", "empty array"),
        ("unknown_to_clang", "`sseregparm`"),
        ("after", "`future_abi`"),
        ("sized", "`pass_object_size`"),
        ("take_swapped", "`scalar_storage_order`"),
    ] {
        assert!(loss_of(&report, item).contains(reason), "{item}: {report}");
    }
    assert!(report.contains("its fields are hidden"), "{report}");

    let api = headers.import(&["--allow-attribute", "future_abi"]);
    assert_eq!(
        api.commands.names().collect::<Vec<_>>(),
        ["plain", "after", "point_at_swapped", "harmless"]
    );
    assert_eq!(
        api.commands.get("plain").unwrap().signature.parameters[0].ty,
        Type::Primitive(Primitive::Char)
    );
    assert!(api.record(&Type::named("swapped")).unwrap().member("n").is_none());

    let registers = Headers::one("int quick(int) __attribute__((regparm(1)));\nint other(void);");
    let report = registers.command(&["--", "--target=i686-linux-gnu"]).succeeds().stderr;
    assert!(loss_of(&report, "quick").contains("`regparm`"));
    let pragma = Headers::one("#pragma scalar_storage_order big-endian\nstruct s { int n; };");
    assert!(
        pragma.command(&[]).exits(2).stderr.contains("api.h:1:9: `#pragma scalar_storage_order`")
    );
}

#[test]
fn a_pointer_of_another_size_keeps_its_layout() {
    let headers = Headers::one(
        "struct compat { int *__ptr32 p; int n; };\nint narrow(int *__ptr32 p);\n\
         int segment(int __attribute__((address_space(256))) *p);",
    );
    let report = headers.command(&["--", "-fms-extensions"]).succeeds().stderr;
    assert!(
        loss_of(&report, "narrow").contains("by value")
            && loss_of(&report, "segment").contains("by value")
    );
    let program = "include!(\"bindings.rs\");\nconst _: () = assert!(size_of::<sys::compat>() == 8);\nfn main() {}";
    headers.compile(&["--no-link"], program).succeeds();
}

#[test]
fn a_vector_passes_where_its_union_makes_it_an_array() {
    let headers = Headers::one(
        "typedef double v2 __attribute__((vector_size(16)));\n\
         typedef union { double s[2]; v2 v; } pair;\npair mixed(pair);\n\
         typedef struct { v2 v; } whole;\nvoid alone(whole);\nint other(void);",
    );
    let bound = |target| {
        headers.import(&["--", "-target", target]).commands.names().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(bound("x86_64-linux-gnu"), "mixed other");
    assert_eq!(bound("x86_64-pc-windows-msvc"), "mixed alone other");
    assert_eq!(bound("aarch64-linux-gnu"), "other");
}
