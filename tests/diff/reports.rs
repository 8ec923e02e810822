//! The three forms of the report, and how the command ends.

use std::fs;
use std::process::{Command, Stdio};

use clbind_tests::{Run, assert_golden, clbind};

use clbind_tests::edited::{Edit, Edited, base};

/// One change of each impact and action.
const UPDATE: &[Edit] = &[
    (
        "<name>glaze</name></param>",
        "<name>glaze</name></param><param><type>size_t</type> <name>layers</name></param>",
    ),
    ("STATE_SHUT", "STATE_JAMMED"),
    (">hours<", ">duration<"),
    ("CL_KILN_MAX_SHELF_COUNT", "CL_KILN_MAX_RACK_COUNT"),
    ("SUFFIX__VERSION_1_1", "SUFFIX__VERSION_1_0_DEPRECATED"),
    (
        r#"<command name="clMovePot"/>"#,
        r#"<command name="clMovePot"/><enum name="CL_KILN_SHELF_WIDTH"/>"#,
    ),
    (
        "</extensions>",
        r#"<extension name="cl_acme_fan" revision="1.0.0" supported="opencl"/></extensions>"#,
    ),
];

/// `clbind diff` from the base registry to `new`, under names that are the same in every run.
fn diff(new: &Edited) -> Command {
    let folder = new.path.parent().unwrap();
    fs::copy(base(), folder.join("old.xml")).unwrap();
    let mut command = Command::new(clbind!().get_program());
    command.args(["diff", "old.xml", "cl.xml"]).current_dir(folder);
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

#[test]
fn each_format_is_as_reviewed() {
    let new = Edited::new(UPDATE);
    for (format, file) in
        [("text", "report.txt"), ("markdown", "report.md"), ("json", "report.json")]
    {
        let report = diff(&new).args(["--format", format]).succeeds().stdout;
        assert_golden(&format!("diff/{file}"), &report);
    }
}

#[test]
fn deny_breaking_exits_with_1_on_any_break() {
    let exits = |edits: &[Edit], code| diff(&Edited::new(edits)).arg("--deny-breaking").exits(code);
    assert_eq!(exits(&[], 0).stdout, "old.xml -> cl.xml\nNo changes.\n");
    exits(&[(">from<", ">origin<")], 0);
    exits(&[(">hours<", ">duration<")], 1);
    let experimental = exits(&[("0x1003", "0x1004")], 1).stdout;
    assert!(experimental.contains("1 ABI break (1 in experimental extensions)."), "{experimental}");
}

#[test]
fn bad_input_exits_with_2_and_prints_no_report() {
    let finished = diff(&Edited::new(&[("</commands>", "")])).arg("--deny-breaking").exits(2);
    assert!(finished.stderr.starts_with("error: cl.xml:"), "{}", finished.stderr);
    assert_eq!(finished.stdout, "");
}

#[test]
fn colour_is_for_terminals_and_yields_to_no_color() {
    let new = Edited::new(UPDATE);
    let is_coloured = |command: &mut Command| command.succeeds().stdout.contains('\u{1b}');
    assert!(!is_coloured(&mut diff(&new)));
    assert!(is_coloured(diff(&new).env("CLICOLOR_FORCE", "1")));
    assert!(!is_coloured(diff(&new).env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")));
    assert!(!is_coloured(diff(&new).env("CLICOLOR_FORCE", "1").args(["--format", "markdown"])));
}

#[test]
fn a_string_in_a_registry_does_not_become_markup() {
    let constant = r#"<enum value="16" name="CL_LABEL_SIZE"/>"#;
    let with = |text: &str| {
        Edited::new(&[(constant, &format!("{constant}<enum name='CL_MOTTO' value='\"{text}\"'/>"))])
    };
    let (old, new) = (with("a"), with("``` &lt;img src=x&gt; `[b](c)"));
    let report = clbind!("diff", &old.path, &new.path, "--format", "markdown").succeeds().stdout;
    let expected = "- changed constant `CL_MOTTO`\n  \
        - its value changes from `\"a\"` to `\"''' <img src=x> '[b](c)\"`\n  \
        ````diff\n  \
        - #define CL_MOTTO \"a\"\n  \
        + #define CL_MOTTO \"``` <img src=x> `[b](c)\"\n  \
        ````\n";
    assert!(report.ends_with(expected), "{report}");
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    for arguments in [["list", "commands"], ["show", "clFinish"], ["completions", "zsh"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let finished = clbind!().args(arguments).stdout(Stdio::from(writer)).succeeds();
        assert_eq!(finished.stderr, "", "{arguments:?}");
    }
}
