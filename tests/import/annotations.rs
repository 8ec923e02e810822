//! Writing and reviewing the annotations of an imported header.

use std::fs;
use std::process::Command;

use clbind_tests::{Run, clbind};

use crate::Headers;

const HEADER: &str = "\
typedef struct pen pen;
typedef struct ink ink;
typedef struct span_s { const char *start; int length; } span;
pen *pen_new(void);
void pen_free(pen *self);
int pen_write(pen *self, const char *text, int length);
const char *pen_last(pen *self);
pen *pen_again(pen *self);
ink *pen_dip(pen *self);
void ink_free(ink *self);
void pen_mark(pen *self, const span *where, void *mystery);
unsigned pen_flush(pen *self);
";

pub fn imported(header: &str) -> Headers {
    let headers = Headers::one(header);
    headers.import(&[]);
    headers
}

fn with_annotations(headers: &Headers, subcommand: &[&str], annotations: &str) -> Command {
    fs::write(headers.path().join("api.toml"), format!("format = 1\n{annotations}\n")).unwrap();
    let mut command = clbind!();
    command.args(subcommand).args(["--registry", "api.json", "--annotations", "api.toml"]);
    command.current_dir(headers.path());
    command
}

pub fn generate(headers: &Headers, annotations: &str) -> Command {
    with_annotations(headers, &["generate", "--style", "safe"], annotations)
}

/// `annotations`, whose last entry gets the fingerprint that the warning about it gives.
fn approved(headers: &Headers, annotations: &str) -> String {
    let warning = generate(headers, annotations).succeeds().stderr;
    let review = warning.split('`').find(|part| part.starts_with("reviewed = ")).expect(&warning);
    format!("{annotations}\n{review}")
}

#[test]
fn only_a_review_makes_a_method_safe_and_any_change_revokes_it() {
    let headers = imported(HEADER);
    let signature = "fn pen_new(&self) -> Result<Pen>";
    let unreviewed = headers.generate("safe");
    assert!(unreviewed.stdout.contains(&format!("pub unsafe {signature}")));
    assert_eq!(unreviewed.stderr, "");

    let reviewed = approved(&headers, "[safe.commands.pen_write]");
    let safe = generate(&headers, &reviewed).arg("--deny-warnings").succeeds().stdout;
    assert!(safe.contains("pub fn write(&mut self, text: &[u8]) -> Result<c_int>"));

    let changed_fact = format!("{reviewed}\nparameters.text = {{ nullable = true }}");
    let newer = imported(&HEADER.replace("text, int length", "text, long length"));
    for mut command in [generate(&headers, &changed_fact), generate(&newer, &reviewed)] {
        let revoked = command.succeeds();
        assert!(
            revoked.stderr.contains("api.toml:2:16: `pen_write` has changed since"),
            "{revoked:?}"
        );
        assert!(revoked.stdout.contains("pub unsafe fn write("));
    }
}

#[test]
fn a_review_cannot_approve_what_no_type_enforces() {
    let headers = imported(HEADER);
    for (function, tables, facts, cause) in [
        ("mark", "", "", "`mystery` has no role"),
        ("again", "", "result = { ownership = \"retained\" }", "the result cannot be `retained`"),
        ("free", "", "parameters.self = { ownership = \"borrowed\" }", "must be `released`"),
        ("write", "", "parameters.text = { ownership = \"released\" }", "is Rust's memory"),
        ("write", "", "parameters.text = { kept = \"by_result\" }", "which is no owned object"),
        ("write", "", "parameters.text = { direction = \"out\" }", "is written, but `const`"),
        (
            "dip",
            "[safe.objects.ink]\nfreed_by = \"ink_free\"\nthreads = \"send\"",
            "",
            "may not cross threads",
        ),
        (
            "flush",
            "[safe.statuses.count]\nfailure = [\"negative\"]",
            "status = \"count\"",
            "is never negative",
        ),
    ] {
        let entry =
            approved(&headers, &format!("{tables}\n[safe.commands.pen_{function}]\n{facts}"));
        let output = generate(&headers, &entry).succeeds();
        assert!(
            output.stderr.contains("cannot be made safe") && output.stderr.contains(cause),
            "{}",
            output.stderr
        );
        assert!(output.stdout.contains(&format!("pub unsafe fn {function}")), "{function}");
    }
}

#[test]
fn a_struct_that_is_kept_opaque_is_not_taken_for_plain_data() {
    let headers = Headers::one(HEADER);
    headers.import(&["--opaque", "span_s"]);
    assert!(headers.generate("safe").stdout.contains("* `where` has no role."));
}

#[test]
fn a_shared_object_lends_only_through_a_mutable_borrow() {
    let headers = imported(HEADER);
    let entry =
        "[safe.objects.pen]\nshared = true\n[safe.commands.pen_last]\nresult = { of = \"self\" }";
    let source = generate(&headers, &approved(&headers, entry)).succeeds().stdout;
    assert!(source.contains("pub fn last(&mut self) -> Option<&CStr>"));
    assert!(source.contains("pub unsafe fn write(&self, "));
}

#[test]
fn a_wrong_annotation_is_an_error_that_names_its_line() {
    let headers = imported(HEADER);
    for (annotations, expected) in [
        (
            "[safe.commands.pen_write]\nparameters.txt = {}",
            "3:12: `pen_write` has no parameter `txt`",
        ),
        ("[safe.commands.pen_write]\nstatus = \"code\"", "3:10: there is no status `code`"),
        (
            "[safe.commands.pen_write]\nblocks = true",
            "2:16: `blocks` means nothing for an imported",
        ),
        ("[safe.commands.pen_write]\nname = \"as_raw\"", "2:16: another method has the name"),
        ("[safe.objects.pen]\nfreed_by = \"ink_free\"", "3:12: `ink_free` takes another type"),
        ("[safe.objects.pen]\nmessage = \"pen_flush\"", "3:11: a `message` must end in a string"),
        ("[safe.statuses.code]\nnames = []", "2:16: a status needs exactly one of"),
        (
            "[safe.structs.span]\nfields.start = { length = \"n\" }",
            "3:27: `span_s` has no field `n`",
        ),
        ("[safe.names]\npen = \"Error\"", "3:1: another type has the name `Error`"),
    ] {
        let message = generate(&headers, annotations).exits(2).stderr;
        assert!(message.contains(&format!("api.toml:{expected}")), "{message}");
    }
}

#[test]
fn a_draft_approves_nothing_overwrites_nothing_and_repeats_nothing() {
    let headers = imported(HEADER);
    let annotate = || {
        let mut command = clbind!("annotate", "--registry", "api.json", "--out", "draft.toml");
        command.current_dir(headers.path());
        command
    };
    annotate().succeeds();
    assert!(annotate().exits(2).stderr.contains("cannot create draft.toml"));
    let draft = fs::read_to_string(headers.path().join("draft.toml")).unwrap();
    assert!(draft.contains("# [safe.structs.span]\n# reviewed = ["), "{draft}");
    let source = generate(&headers, &draft.replace("format = 1", "")).succeeds().stdout;
    assert!(!source.contains("the contract that was reviewed"));

    let only = ["annotate", "--only", "pen_f*"];
    let rest = with_annotations(&headers, &only, "[safe.commands.pen_free]").succeeds().stdout;
    let headings: Vec<_> = rest.lines().filter(|line| line.starts_with("# [")).collect();
    assert_eq!(headings, ["# [safe.commands.pen_flush]"]);
}

#[test]
fn show_gives_the_contract_the_method_and_the_verdict() {
    let headers = imported(HEADER);
    let show = |name| with_annotations(&headers, &["show", name], "").succeeds().stdout;
    let function = show("pen_mark");
    for part in
        ["role = \"raw\"", "pub unsafe fn mark(", "Verdict: unsafe", "`mystery` has no role"]
    {
        assert!(function.contains(part), "{function}");
    }
    assert!(show("span").contains("pub unsafe fn start(&self) -> &[u8];"));
}

#[test]
fn a_selection_brings_the_functions_that_its_methods_call() {
    let source = generate(&imported(HEADER), "").args(["--command", "pen_new"]).succeeds().stdout;
    assert!(source.contains("pub pen_free: Option<") && !source.contains("pen_write"));
}
