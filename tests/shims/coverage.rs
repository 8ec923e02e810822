//! No shim that `docs/coverage.md` lists is left untested or undocumented.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use clbind_tests::{Run, fixture, repository, safe_methods};

use crate::rig::LIBRARY_VARIABLE;

/// Starts a line of output that names a command which has reached a driver.
pub const CALLED: &str = "called ";

struct Shim {
    command: String,
    /// Such as `Queue::flush`, but not those that all handles have.
    methods: Vec<String>,
    is_core: bool,
    is_safe: bool,
}

fn shims() -> Vec<Shim> {
    let page = fs::read_to_string(repository().join("docs/coverage.md")).unwrap();
    let mut shims = Vec::new();
    for section in page.split("\n## ").skip(1) {
        for row in section.lines().filter(|line| line.starts_with("| `")) {
            let cells: Vec<_> = row.split('|').map(|cell| cell.trim().replace('`', "")).collect();
            let is_named = |path: &&str| {
                path.split_once("::")
                    .is_some_and(|(_, name)| !matches!(name, "clone" | "drop" | "into_raw"))
            };
            shims.push(Shim {
                command: cells[1].clone(),
                methods: cells[2].split(", ").filter(is_named).map(str::to_owned).collect(),
                is_core: section.starts_with("OpenCL "),
                is_safe: cells[3] == "safe",
            });
        }
    }
    shims
}

fn safe_core_commands() -> Vec<String> {
    let safe = shims().into_iter().filter(|shim| shim.is_core && shim.is_safe);
    let commands: Vec<_> = safe.map(|shim| shim.command).collect();
    assert!(commands.len() >= 90, "only {} core commands are safe", commands.len());
    commands
}

/// A library that reports each of `commands` on its way to the system's.
fn build_recorder(folder: &Path, commands: &[String]) -> PathBuf {
    let list: String = commands.iter().map(|name| format!("RECORD({name}) ")).collect();
    let library = folder.join("recorder.so");
    Command::new("cc")
        .args(["-shared", "-fPIC", "-o"])
        .args([&library, &fixture("shims/recorder.c")])
        .args([format!("-DCOMMANDS={list}"), format!("-DCALLED={CALLED:?}")])
        .args(["-Wl,--no-as-needed", "-lOpenCL", "-ldl"])
        .succeeds();
    library
}

/// Runs the tests that match `filters` again, and gives the safe core commands that none called.
fn uncalled_by(filters: &[&str]) -> Vec<String> {
    let (folder, mut commands) = (tempfile::tempdir().unwrap(), safe_core_commands());
    let run = Command::new(env::current_exe().unwrap())
        .args(filters)
        .args(["--show-output", "--skip", "real::examples::"])
        .env(LIBRARY_VARIABLE, build_recorder(folder.path(), &commands))
        .succeeds();
    let called = |output: &str| -> HashSet<String> {
        output.lines().filter_map(|line| Some(line.split_once(CALLED)?.1.to_owned())).collect()
    };
    let (on_real, on_stub) = (called(&run.stderr), called(&run.stdout));
    commands.retain(|command| !on_real.contains(command));
    println!("not called on the real driver: {commands:?}");
    commands.retain(|command| !on_stub.contains(command));
    commands
}

#[test]
fn a_command_that_no_test_calls_is_noticed() {
    let uncalled = uncalled_by(&["real::buffers::a_rectangle_is_read"]);
    assert!(uncalled.iter().any(|command| command == "clEnqueueWriteBufferRect"));
    assert!(uncalled.iter().all(|command| command != "clEnqueueReadBufferRect"));
}

/// A command may have several methods, and the runtime calls some commands itself. The linker keeps
/// only the methods that something uses.
#[test]
#[cfg_attr(not(debug_assertions), ignore = "an optimised build inlines the methods")]
fn every_safe_method_is_used_by_a_test() {
    let symbols = Command::new("nm").arg("--demangle").arg(env::current_exe().unwrap()).succeeds();
    let path = |line: &str| {
        // Such as `clbind_opencl::safe::<impl clbind_opencl::safe::runtime_queue::Queue>::flush`.
        let (owner, name) = line.rsplit_once("clbind_opencl::safe::")?.1.rsplit_once("::")?;
        let owner = owner.split(['<', '>']).next()?.rsplit("::").next()?;
        Some(format!("{owner}::{name}"))
    };
    let linked: HashSet<_> = symbols.stdout.lines().filter_map(path).collect();
    let unused = |is_safe: bool| -> Vec<_> {
        let chosen = shims().into_iter().filter(|shim| shim.is_safe == is_safe);
        chosen.flat_map(|shim| shim.methods).filter(|method| !linked.contains(method)).collect()
    };
    assert_eq!(unused(true), [""; 0]);
    assert!(!unused(false).is_empty(), "the linker has kept methods that nothing uses");
}

#[test]
fn every_shim_has_a_summary_and_is_found_by_its_c_name() {
    let methods = safe_methods(&repository().join("generated/src/safe"));
    let mut faults = Vec::new();
    for Shim { command, methods: paths, .. } in shims() {
        for path in paths {
            let found = methods.iter().find(|it| format!("{}::{}", it.owner, it.name) == path);
            let Some(method) = found else {
                faults.push(format!("{path} does not exist"));
                continue;
            };
            if !method.aliases.contains(&command) {
                faults.push(format!("{path} is not found as {command}"));
            }
            let summary: Vec<_> = method.doc.iter().take_while(|line| !line.is_empty()).collect();
            if !matches!(summary[..], [line] if line.ends_with('.') && !line.contains(&command)) {
                faults.push(format!("{path} has the summary {summary:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

mod exhaustive {
    use super::*;

    #[test]
    fn every_safe_core_command_reaches_a_driver() {
        assert_eq!(uncalled_by(&["real::", "stubbed::"]), [""; 0]);
    }
}
