//! `--spec`: the spec's own prose, in the docs.

use clbind::{Builder, Style};
use clbind_tests::{Project, Run, clbind, fixture, khronos_checkout};

use crate::assert_says;

fn from_fixture(extension: &str) -> String {
    let builder = Builder::new().style(Style::Static).api("1.2").extension(extension);
    builder.spec(fixture("spec")).generate().unwrap().source().unwrap().to_owned()
}

#[test]
fn a_command_gets_its_page_as_markdown() {
    let source = from_fixture("none");
    for expected in [
        "# From the specification To nudge or drain a queue, call [`clFlush`](https://",
        "* `command_queue` is any [`cl_command_queue`] listed in \"Fans and other queries\", with ≤ 4 fans.",
        r"Note: Mind \<b>this\</b>, \[that\] and `https://example.org/x.`",
        "````text ``` panic!(\"a listing is no doctest\"); ````",
        "* [`CL_INVALID_COMMAND_QUEUE`] * if the queue is out of fans",
        "© The Khronos Group Inc., [CC BY 4.0](https://creativecommons.org/licenses/by/4.0/).",
    ] {
        assert_says(&source, "pub fn clFinish(", expected);
    }
    assert!(source.contains("copyright The Khronos Group Inc."));
}

#[test]
fn queries_flags_and_fields_get_their_own_part() {
    let source = from_fixture("none");
    assert_says(&source, "pub const CL_DEVICE_NAME:", "specification What friends call it. ©");
    assert_says(&source, "pub const CL_FP_FMA:", "specification [`CL_FP_FMA`] - two for one ©");
    assert_says(&source, "pub origin:", "specification `origin` is where the knife goes in. ©");
}

#[test]
fn conditionals_follow_the_selected_extensions() {
    let (with, without) = (from_fixture("cl_khr_fp16"), from_fixture("none"));
    assert!(with.contains("welcome.") && !with.contains("Halves are unknown"));
    assert!(!without.contains("welcome."));
    assert_says(&without, "pub fn clFlush(", "Halves are unknown.");
}

#[test]
fn a_chapter_without_the_licence_gives_no_prose() {
    assert!(!from_fixture("none").contains("trade secret"));
}

#[test]
fn the_flag_and_the_config_key_agree_and_report_what_has_no_prose() {
    let project = Project::empty();
    let chapter = std::fs::read_to_string(fixture("spec/api/runtime.asciidoc")).unwrap();
    project
        .write("spec/api/runtime.asciidoc", format!("\u{feff}{}", chapter.replace('\n', "\r\n")));
    let config =
        "format = 1\nstyles = ['static']\ncommands = ['clFlush', 'clRetainEvent']\nspec = 'spec'";
    let configured =
        clbind!("generate", "--config", project.write("clbind.toml", config)).succeeds();
    let flagged = clbind!(
        "generate",
        "--style",
        "static",
        "--command",
        "clFlush",
        "--command",
        "clRetainEvent",
        "--spec",
        "spec"
    )
    .current_dir(project.path())
    .succeeds();
    assert_eq!(configured.stdout, flagged.stdout);
    assert_says(&flagged.stdout, "pub fn clFlush(", "if the attic is full.");
    assert!(flagged.stderr.contains("the spec has no prose for `clRetainEvent`"), "{flagged:?}");
}

#[test]
fn a_folder_that_is_no_checkout_is_refused() {
    let builder = Builder::new().style(Style::Static).spec(fixture("abi"));
    let error = builder.generate().err().unwrap().to_string();
    assert!(error.contains("abi has no chapter that describes this API"), "{error}");
}

#[test]
fn nesting_without_end_is_reported_with_its_place() {
    let project = Project::empty();
    let chapter = std::fs::read_to_string(fixture("spec/api/runtime.asciidoc")).unwrap();
    let blocks: String = (4..500).map(|length| format!("{}\n", "=".repeat(length))).collect();
    project.write("api/deep.asciidoc", format!("{chapter}\n{blocks}"));
    let bindings =
        Builder::new().style(Style::Static).command("clFlush").spec(project.path()).generate();
    let notes: String = bindings.unwrap().notes().iter().map(ToString::to_string).collect();
    assert!(notes.contains("deep.asciidoc:") && notes.contains("nesting"), "{notes}");
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn the_pinned_release_describes_every_core_command_query_and_field() {
    let builder = Builder::new().style(Style::Static).spec(khronos_checkout("v3.1.1"));
    let bindings = builder.generate().unwrap();
    let notes: Vec<_> = bindings.notes().iter().map(ToString::to_string).collect();
    assert_eq!(notes, [""; 0]);
    let source = bindings.source().unwrap();
    assert!(source.matches("# From the specification").count() > 700);
    for markup in ["{CL_", "{cl", "_anchor", "ifdef::", "footnote:", "include::", r"\<\<", "&#"] {
        assert!(!source.contains(markup), "{markup}");
    }
}
