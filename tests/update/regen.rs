//! `cargo xtask regen`, in a scratch copy of the repository.

use std::fs;

use clbind_tests::edited::{Edit, apply};
use clbind_tests::scratch::Scratch;
use clbind_tests::{RELEASES, Run, khronos_checkout};

const SNAPSHOT: &str = "registry/snapshot.json";

/// Writes an edited copy of the snapshot, to update to.
fn next_release(scratch: &Scratch, edits: &[Edit]) -> std::path::PathBuf {
    scratch.project.write("next.json", apply(scratch.read(SNAPSHOT), edits))
}

#[test]
fn check_names_stale_missing_and_orphaned_files_and_regen_mends_them() {
    let scratch = Scratch::with_options(crate::STATIC);
    scratch.xtask("regen").succeeds();
    let current = scratch.state();
    scratch.project.write("generated/src/lib.rs", "// Edited by hand.\n");
    scratch.project.write("generated/src/sys/old/notes.txt", "Left over.\n");
    fs::remove_file(scratch.path("generated/src/sys/cl_khr_icd.rs")).unwrap();

    let damaged = scratch.state();
    let error = scratch.xtask("regen").arg("--check").exits(1).stderr;
    for (state, file) in
        [("stale", "lib.rs"), ("orphaned", "notes.txt"), ("missing", "cl_khr_icd.rs")]
    {
        assert!(
            error.lines().any(|line| line.starts_with(state) && line.ends_with(file)),
            "{error}"
        );
    }
    assert!(error.ends_with("run `cargo xtask regen`\n"), "{error}");
    assert_eq!(scratch.changed_since(&damaged), [""; 0]);

    assert!(scratch.xtask("regen").succeeds().stderr.contains("notes.txt"));
    assert_eq!(scratch.changed_since(&current), [""; 0]);
    assert_eq!(scratch.upstream.requests(), 0);
}

#[test]
fn an_update_that_fails_changes_nothing() {
    let scratch = Scratch::with_options(crate::STATIC);
    let next = next_release(&scratch, &[("cl_khr_icd\"", "cl_khr_driver_loading\"")]);
    let cut_off = scratch.project.write("cut.json", &scratch.read(SNAPSHOT)[..5000]);
    // The last file to be written cannot be.
    scratch.project.write(".cache", "not a folder");
    let before = scratch.state();
    for from in [cut_off, next] {
        scratch.xtask("regen").arg("--from").arg(from).exits(2);
        assert_eq!(scratch.changed_since(&before), [""; 0]);
    }
}

#[test]
fn stale_annotations_are_notes_on_an_update_and_errors_once_it_is_pinned() {
    let scratch = Scratch::with_options(crate::STATIC);
    let next = next_release(&scratch, &[("\"clGetGLObjectInfo\"", "\"clGetGLThingInfo\"")]);
    let report = scratch.xtask("regen").arg("--from").arg(next).succeeds().stdout;
    let (changes, for_a_person) = report.split_once("What needs a person").unwrap();
    assert!(changes.contains("renamed command clGetGLObjectInfo -> clGetGLThingInfo"), "{report}");
    assert!(for_a_person.split_once("Stale annotations").unwrap().1.contains("clGetGLObjectInfo"));
    assert!(scratch.read(".cache/pull-request.md").contains("### Stale annotations\n\n- [ ] "));
    assert!(!scratch.read("registry/pin.toml").contains("tag ="));

    let error = scratch.xtask("regen").exits(2).stderr;
    assert!(
        error.contains("registry/annotations/sys.toml:") && error.contains("clGetGLObjectInfo"),
        "{error}"
    );
}

mod exhaustive {
    use super::*;

    #[test]
    #[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
    fn the_pinned_release_gives_the_committed_files_and_leaves_nothing_for_a_person() {
        let scratch = Scratch::whole();
        let pinned = RELEASES[RELEASES.len() - 1];
        assert!(scratch.read("registry/pin.toml").contains(&format!("tag = \"{pinned}\"")));
        let before = scratch.state();
        let report = scratch.xtask("regen").arg("--from").arg(khronos_checkout(pinned)).succeeds();
        assert!(report.stdout.contains("What needs a person\n  Nothing."), "{}", report.stdout);
        assert_eq!(scratch.changed_since(&before), [".cache/pull-request.md"]);
    }
}
