//! Forms that no release has yet: each is read, or reported by name.

use clbind::internals::diagnostic::NoteKind;
use clbind::internals::ir::*;
use clbind::internals::read::c;

use crate::{c_type, command, constant, declaration, notes, read_body, structure, value};

#[test]
fn unknown_markup_is_noted_once_and_changes_nothing() {
    let plain = read_body(&command("f", &["int x", "int y"]));
    let marked =
        command("f", &["int <unit>mm</unit> x", "int y"]).replace("<param>", "<param role='in'>");
    let reading = read_body(&format!("<formats><format/></formats>{marked} oops"));
    assert_eq!(reading.api, plain.api);
    assert!(reading.notes.iter().all(|note| note.kind == NoteKind::UnknownMarkup));
    assert_eq!(
        notes(&reading),
        [
            "stray text in <registry> is ignored",
            "the unknown element <formats> in <registry> is ignored",
            "the unknown attribute `role` of <param> is ignored",
            "the unknown element <unit> in <param> is ignored",
        ]
    );
}

#[test]
fn what_cannot_be_represented_is_left_out_by_name() {
    for (body, reason) in [
        (c_type("x", "typedef long double x;"), "`long double`"),
        (c_type("x", "typedef enum { A } x;"), "it uses `enum`"),
        (c_type("x", "typedef int x __attribute__((vector_size(16)));"), "attribute"),
        (c_type("x", "typedef int x, *y;"), "more than one name"),
        (c_type("x", "#ifdef _WIN32\ntypedef int x;\n#else\ntypedef long x;\n#endif"), "differs"),
        (c_type("x", "#define x"), "no expression"),
        (c_type("x", "#define x(a) a ## _t"), "no expression"),
        (c_type("x", "#define x(a) ((void *)a)"), "casts to `void *`"),
        (structure("x", "int a __attribute__((aligned(16)))"), "attribute"),
        (
            structure("x", "int a;\n#if defined(A) &amp;&amp; !defined(B)\nint b;\n#endif"),
            "differs",
        ),
        (structure("x", "int a : 3"), "bit-field"),
        (constant("x", "sizeof(int)"), "only a C compiler knows `sizeof`"),
        (constant("x", "~0UL"), "not the same where `long`"),
    ] {
        let reading = read_body(&body);
        assert!(reading.api.item("x").is_none(), "{body}");
        let [note] = notes(&reading)[..] else { panic!("{body}: {:?}", reading.notes) };
        assert!(note.starts_with("`x` is left out: ") && note.contains(reason), "{note}");
    }
}

#[test]
fn all_that_needs_what_is_left_out_goes_with_it() {
    let reading = read_body(
        &[
            c_type("real", "typedef long double real;"),
            structure("pair", "real *first"),
            command("f", &["void (*visit)(pair *)"]),
            command("g", &["cl_int x"]),
            constant("A", "(real)1"),
            constant("B", "A + 1"),
            "<extensions><extension name='e'><require>\
             <command name='f'/><command name='g'/><enum name='B'/></require></extension></extensions>"
                .to_owned(),
        ]
        .concat(),
    );
    let left_out: Vec<_> =
        notes(&reading).iter().map(|note| note.split('`').nth(1).unwrap()).collect();
    assert_eq!(left_out, ["real", "A", "B", "pair", "f"]);
    assert_eq!(reading.api.items().map(Item::name).collect::<Vec<_>>(), ["cl_int", "g"]);
    assert_eq!(reading.api.extensions.get("e").unwrap().provides[0].items, ["g"]);
}

#[test]
fn a_name_that_is_no_identifier_never_reaches_the_ir() {
    let reading = read_body(
        "<enums name='](x)'><enum name='A: u8 = 0; fn f' value='1'/><enum name='B' value='1'/></enums>",
    );
    assert_eq!(reading.api.constants.names().collect::<Vec<_>>(), ["B"]);
    assert!(reading.api.groups.is_empty());
    assert_eq!(reading.notes.len(), 2);
}

#[test]
fn tags_resolve_to_the_typedefs_that_stand_for_them() {
    let api = read_body(
        &[
            c_type("handle", "typedef struct _handle *handle;"),
            c_type("same", "typedef struct _handle *same;"),
            c_type("node", "typedef struct node node;"),
            structure("node", "struct node *next; const struct stranger *other"),
            c_type("link", "typedef struct _node *link;"),
            c_type("point", "typedef struct _point { int x, *y; struct _point *next; } point;"),
            c_type("tree", "typedef struct tree_s { struct tree_s *left; } tree;"),
            command("f", &["struct _handle **handles"]),
        ]
        .concat(),
    )
    .api;
    for (name, expected) in [
        ("same", "typedef handle same;"),
        ("node", "typedef struct { node *next; const struct stranger *other; } node;"),
        ("stranger", "struct stranger;"),
        ("link", "typedef node *link;"),
        ("point", "typedef struct { int x; int *y; point *next; } point;"),
        ("tree", "typedef struct { tree *left; } tree;"),
        ("f", "void f(handle *handles);"),
    ] {
        assert_eq!(declaration(&api, name), expected);
    }
}

#[test]
fn parameters_decay_and_lengths_are_evaluated() {
    let api = read_body(
        &[
            c_type("id", "typedef char id[N * 2];"),
            c_type("visitor", "typedef int CL_API_CALL visitor(int);"),
            command("f", &["const id a", "visitor b", "int c[static 2][3]", "..."]),
            structure("s", "unsigned flags[N]; int rest[]"),
            constant("N", "4"),
        ]
        .concat(),
    )
    .api;
    assert_eq!(declaration(&api, "id"), "typedef char id[8];");
    assert_eq!(declaration(&api, "f"), "void f(const char *a, visitor *b, int (*c)[3], ...);");
    assert_eq!(declaration(&api, "s"), "typedef struct { unsigned int flags[N]; int rest[]; } s;");
}

#[test]
fn the_schemas_other_ways_to_give_a_value() {
    let api = read_body(
        "<extensions><extension name='e' number='3'><require>\
         <enum name='A' offset='7' extends='cl_int'/>\
         <enum name='B' offset='1' extnumber='1' dir='-' extends='cl_int'/>\
         <enum name='C' value='1' type='ull'/>\
         <enum name='D' value='\"a\\x41\\n\"'/>\
         <enum name='E' alias='D'/>\
         <enum name='F' value='1' api='vulkan'/>\
         </require></extension></extensions>",
    )
    .api;
    assert_eq!(value(&api, "A"), &Value::Integer(1_000_002_007));
    assert_eq!(value(&api, "B"), &Value::Integer(-1_000_000_001));
    assert_eq!(api.constants.get("C").unwrap().c_type, Primitive::UnsignedLongLong);
    assert_eq!(value(&api, "E"), &Value::Bytes(b"aA\n".to_vec()));
    assert!(!api.constants.contains("F"));
}

#[test]
fn disabled_extensions_and_removals_are_noted() {
    let reading = read_body(&format!(
        "{}<feature api='opencl' name='V2' number='2.0'><remove><command name='f'/></remove></feature>\
         <extensions><extension name='e' supported='disabled'>\
         <require><command name='never_written'/></require></extension></extensions>",
        command("f", &[])
    ));
    assert_eq!(
        notes(&reading),
        [
            "`e` is left out: it is marked `supported=\"disabled\"`",
            "`V2` removes `f`, which is kept, as deprecated"
        ]
    );
    assert!(reading.api.extensions.is_empty());
    assert_eq!(reading.api.versions.names().collect::<Vec<_>>(), ["V1", "V2"]);
    let deprecated = reading.api.commands.get("f").unwrap().about.deprecated;
    assert_eq!(deprecated, Some(Deprecation::Since("2.0".parse().unwrap())));
}

#[test]
fn only_a_comment_that_says_so_deprecates() {
    let since_two = Some(Deprecation::Since("2.0".parse().unwrap()));
    for (comment, expected) in [
        ("Deprecated; use B", Some(Deprecation::Always)),
        ("Deprecated by version 2.0.", since_two),
        ("Not deprecated in OpenCL 2.0", None),
        ("Replaces the deprecated B", None),
    ] {
        let api =
            read_body(&format!("<enums><enum name='A' value='1' comment='{comment}'/></enums>"))
                .api;
        assert_eq!(api.constants.get("A").unwrap().about.deprecated, expected, "{comment}");
    }
}

#[test]
fn a_type_name_stands_alone() {
    let primitive = Type::Primitive;
    assert_eq!(c::type_name("long unsigned int").unwrap(), primitive(Primitive::UnsignedLong));
    assert_eq!(
        c::type_name("const struct foo *").unwrap(),
        Type::pointer(Type::named("foo"), true)
    );
    assert_eq!(
        c::type_name("size_t[]").unwrap(),
        Type::Array { of: Box::new(primitive(Primitive::Size)), length: Length::Unspecified }
    );
    for text in ["", "int x", "int[", "*"] {
        assert!(c::type_name(text).unwrap_err().to_string().contains("is not a C type"), "{text}");
    }
}
