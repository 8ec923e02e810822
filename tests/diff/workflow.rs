//! Runs the scripts of the workflow that maintainers copy, with a stand-in for GitHub's `gh`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use clbind_tests::{Project, Run, repository};

/// The text of each `run: |` block.
fn scripts() -> Vec<String> {
    let path = repository().join("examples/workflows/api-report.yml");
    let workflow = fs::read_to_string(path).unwrap();
    let script = |rest: &str| {
        let lines = rest.lines().map_while(|line| line.strip_prefix("          "));
        lines.collect::<Vec<_>>().join("\n")
    };
    workflow.split("run: |\n").skip(1).map(script).collect()
}

/// The comment that a pull request gets for adding `code` to the bindings.
fn comment_on(code: &str) -> String {
    let runner = Project::empty();
    runner.write("base/my bindings.rs", "");
    runner.write("proposed/my bindings.rs", code);
    let gh = "#!/bin/sh\nwhile [ \"$1\" != --body-file ]; do shift; done\ncat \"$2\"\n";
    fs::set_permissions(runner.write("bin/gh", gh), fs::Permissions::from_mode(0o755)).unwrap();
    symlink(env!("CARGO_BIN_EXE_clbind-under-test"), runner.path().join("bin/clbind")).unwrap();

    let [_install, compare, comment] = &scripts()[..] else { panic!("{:?}", scripts()) };
    let mut shell = Command::new("bash");
    shell.args(["-e", "-c", &format!("{compare}\n{comment}")]).current_dir(runner.path());
    shell.env("PATH", format!("{}:/usr/bin:/bin", runner.path().join("bin").display()));
    shell.envs([("BINDINGS", "my bindings.rs"), ("GITHUB_STEP_SUMMARY", "summary.md")]);
    let comment = shell.succeeds().stdout;
    assert_eq!(fs::read_to_string(runner.path().join("summary.md")).unwrap(), comment);
    comment
}

#[test]
fn text_from_a_pull_request_stays_text() {
    assert!(scripts().iter().all(|script| !script.contains("${{")));
    let comment = comment_on(r#"pub const A: &str = "$(echo run) `<b>` @someone";"#);
    assert!(comment.contains(r#"`pub const A: &str = "$(echo run) '<b>' @someone"`"#), "{comment}");
}

#[test]
fn a_report_that_is_too_long_gives_only_its_verdict() {
    let comment = comment_on(&format!("pub const A: &str = \"{}\";", "long ".repeat(13_000)));
    assert!(comment.len() < 200 && comment.ends_with("**Version bump: minor**\n"), "{comment}");
}
