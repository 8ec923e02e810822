//! Faults in a registry: each is refused with its place and its cause.

use std::fs;

use clbind_tests::{Finished, Run, clbind, fixture};

use crate::{assert_refused, c_type, command, constant, registry, structure, try_read};

/// A registry with `body`, in which a version requires `mention`. Only there is a missing name fatal.
fn in_core(body: &str, mention: &str) -> String {
    registry(&format!(
        "{body}<feature name='V2' number='2.0'><require><{mention}/></require></feature>"
    ))
}

/// One input for each kind of fault, with the line, column and cause that are reported.
fn kinds_of_fault() -> Vec<(String, &'static str)> {
    let both = |first: String, second: String| registry(&format!("{first}\n{second}"));
    vec![
        (String::new(), "1:1: the file is empty"),
        ("<registry>\n<types>".into(), "2:8: the file ends before <types> is closed"),
        ("<!DOCTYPE html>\n<html><meta><body></html>".into(), "2:1: this is a web page"),
        ("404: Not Found".into(), "1:1: this is neither an XML registry nor a JSON snapshot"),
        (registry("<<<<<<< HEAD\n=======\n>>>>>>> theirs"), "2:1: the file has a merge-conflict"),
        (registry("").replace("opencl", "vulkan"), "4:15: this is the registry of `vulkan`"),
        (
            in_core(&command("f", &["cl_itn x"]), "command name='f'"),
            "2:61: there is no type `cl_itn`",
        ),
        (in_core(&constant("A", "1 + B"), "enum name='A'"), "2:34: there is no constant `B`"),
        (both(constant("A", "B"), constant("B", "A")), "2:8: `A` is defined by itself"),
        (
            both(c_type("a", "typedef b *a;"), c_type("b", "typedef a b;")),
            "2:8: `a` is defined by itself",
        ),
        (both(structure("a", "b x"), structure("b", "a x[2]")), "2:8: `a` is defined by itself"),
        (registry(&constant("A", "2147483647 + 1")), "2:8: in `A`: overflow"),
        (registry(&constant("A", "1 / (2 - 2)")), "2:8: in `A`: division by zero"),
        (both(constant("A", "1"), constant("A", "2")), "3:8: `A` is defined twice"),
        (
            "{\n\"format\": 9, \"items\": {}}".into(),
            "2:11: the snapshot has format 9, which is newer",
        ),
    ]
}

#[test]
fn generate_reports_the_place_exits_with_2_and_leaves_its_output() {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("input"), folder.path().join("out.rs"));
    let generate = |registry| {
        clbind!("generate", "--style", "static", "--registry", registry, "--out", &output).finish()
    };
    assert_eq!(generate(fixture("registry.xml")).code, Some(0));
    let before = fs::read(&output).unwrap();
    for (text, report) in kinds_of_fault() {
        fs::write(&input, &text).unwrap();
        let Finished { code, stderr, .. } = generate(input.clone());
        assert_eq!(code, Some(2), "{stderr}");
        assert!(
            stderr.contains(&format!("{}:{report}", input.display())),
            "no {report} in {stderr}"
        );
        let line: usize = report.split(':').next().unwrap().parse().unwrap();
        assert!(stderr.contains(text.lines().nth(line - 1).unwrap_or("")), "{stderr}");
        assert_eq!(fs::read(&output).unwrap(), before);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn an_error_points_past_markup_and_entities_and_suggests_a_name() {
    let text = in_core(
        "<types><type>#define <name>M</name>(x) (x &lt;&lt; WIDHT)</type></types>\n<enums><enum name='WIDTH' value='1'/></enums>",
        "type name='M'",
    );
    let message = try_read(&text).unwrap_err().to_string();
    assert!(message.starts_with("input:2:52: there is no constant `WIDHT`"), "{message}");
    assert!(message.ends_with("help: did you mean `WIDTH`?"), "{message}");
}

#[test]
fn bad_markup() {
    assert_refused("<project/>", "its root is <project>");
    assert_refused("<registry/>", "it has no <feature>");
    assert_refused(&registry("").repeat(2), "after the end of the registry");
    assert_refused(&(registry("") + "and more"), "text stands outside");
    for (body, cause) in [
        ("<types></enums>", "bad XML"),
        ("<enums name=a/>", "not in quotes"),
        ("<enums name='a' name='b'/>", "given twice"),
        ("<comment>&nbsp;</comment>", "`&nbsp;` is no entity"),
        ("<enums><enum value='1'/></enums>", "<enum> has no `name`"),
        ("<enums><enum name='A'/></enums>", "exactly one of"),
        ("<enums><enum name='A' value='1' bitpos='0'/></enums>", "exactly one of"),
        ("<enums><enum name='A' bitpos='64'/></enums>", "bit 64 does not fit"),
        ("<enums><enum name='A' bitpos='-1'/></enums>", "must be a small whole number"),
        ("<commands><command/></commands>", "no <proto>"),
        ("<commands><command name='f' alias='g'/></commands>", "there is no command `g`"),
    ] {
        assert_refused(&in_core(body, "command name='f'"), cause);
    }
}

#[test]
fn bad_values() {
    for (value, cause) in [
        ("", "expected a value"),
        ("(1", "expected `)`"),
        ("1; fn main() {}", "expected nothing more"),
        ("08", "not a number"),
        ("1uu", "not a number"),
        ("0x10000000000000000", "does not fit 64 bits"),
        ("1 << 32", "a shift by 32"),
        ("1 >> -1", "a shift by -1"),
        ("3 << 31", "overflow"),
        ("-(-2147483647 - 1)", "overflow"),
        ("(-2147483647 - 1) % -1", "overflow"),
        ("0x7FFFFFFFFFFFFFFF * 2", "overflow"),
        ("(int)1e10", "overflow"),
        ("1 % 0", "division by zero"),
        ("1.0 / 0", "division by zero"),
        ("1.5 | 1", "`|` needs integers"),
        ("(cl_itn)1", "there is no type `cl_itn`"),
        ("A", "in a cycle: A -> A"),
        ("1 /* 2", "a comment is not closed"),
        ("1 \u{2212} 2", "no meaning in C"),
    ] {
        assert_refused(&in_core(&constant("A", value), "enum name='A'"), cause);
    }
}

#[test]
fn bad_declarations() {
    let opaque = c_type("hidden", "typedef struct _hidden hidden;");
    for (body, cause) in [
        (c_type("a", "typedef int b;"), "the C text of `a` declares `b`"),
        (c_type("a", "typedef long char a;"), "`long char` is not a type"),
        (c_type("a", "typedef void (*a)(a);"), "in a cycle: a -> a"),
        (c_type("a", "typedef int a[-1];"), "a size cannot be -1"),
        (c_type("a", "typedef int a[65536][65536];"), "larger than the limit"),
        (c_type("a", "typedef int a[N];") + &constant("N", "1.5"), "cannot be the length"),
        (c_type("a", "typedef int a[2][];"), "have no length"),
        (c_type("a", "#if 1\ntypedef int a;"), "`#if` and `#endif` do not match"),
        (c_type("M", "#define M(x) M(x)"), "in a cycle: M -> M"),
        (c_type("M", "#define M(x, x) (x)"), "two parameters are called `x`"),
        (c_type("M", "#define M(x) (x / N)") + &constant("N", "0"), "division by zero"),
        (c_type("M", "#define M(x) (x | 1 << 40)"), "a shift by 40"),
        (c_type("M", "#define M(x) x") + &constant("A", "M(1, 2)"), "takes 1 arguments, not 2"),
        (structure("s", "int x; union { int x; }"), "two fields are called `x`"),
        (structure("s", "int"), "a field has no name"),
        (structure("s", "void x"), "`void` has no size"),
        (structure("s", "int x[]; int y"), "only the last field"),
        (command("f", &["int x", "int x"]), "two parameters are called `x`"),
        (command("f", &["...", "int x"]), "`...` is not the last"),
        (command("f", &["int x) {} fn g("]), "expected nothing more"),
        (command("f", &["hidden x"]) + &opaque, "`hidden` has no size"),
    ] {
        assert_refused(&registry(&body), cause);
    }
}

#[test]
fn conflicting_duplicates() {
    for body in [
        c_type("cl_int", "typedef int64_t cl_int;"),
        structure("s", "int x") + &structure("s", "int y"),
        command("f", &["int x"]) + &command("f", &["long x"]),
        c_type("M", "#define M(x) x") + &c_type("M", "#define M(x) -x"),
        constant("A", "1") + &c_type("A", "#define A 2"),
        constant("f", "1") + &command("f", &[]),
        constant("cl_int", "1"),
        "<feature api='opencl' name='V1' number='2.0'/>".to_owned(),
        "<extensions><extension name='e' revision='1.0.0'/><extension name='e'/></extensions>"
            .to_owned(),
    ] {
        assert_refused(&registry(&body), "is defined twice");
    }
}

#[test]
fn bad_versions_and_extensions() {
    assert_refused(&registry("<feature name='V2' number='two'/>"), "`two` is not a version");
    assert_refused(&registry("<feature name='V2' number='1.0'/>"), "does not come after");
    for (extension, cause) in [
        ("name='../../e'>", "`../../e` is not a C identifier"),
        ("name='e' depends='(V1'>", "expected `)`"),
        ("name='e' depends='V1+'>", "expected a version or an extension"),
        ("name='e' condition='defined('>", "bad condition"),
        ("name='e' protect='a b'>", "`a b` is not a C identifier"),
    ] {
        assert_refused(
            &registry(&format!("<extensions><extension {extension}</extension></extensions>")),
            cause,
        );
    }
}
