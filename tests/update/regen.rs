//! `cargo xtask regen`, in a scratch copy of the repository.

use std::fs;

use clbind_tests::{RELEASES, Run, khronos_checkout, khronos_registry};

use crate::repository::Scratch;
use clbind_tests::edited::{Edit, apply};

const SNAPSHOT: &str = "registry/snapshot.json";

/// Writes an edited copy of the snapshot, to update to.
fn next_release(scratch: &Scratch, edits: &[Edit]) -> std::path::PathBuf {
    scratch.project.write("next.json", apply(scratch.read(SNAPSHOT), edits))
}

#[test]
fn check_names_stale_missing_and_orphaned_files_and_regen_mends_them() {
    let scratch = Scratch::new();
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
    let scratch = Scratch::new();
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
    let scratch = Scratch::new();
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

/// The pinned cl.xml with a new extension and one parameter more for `command`.
fn with_another_parameter(scratch: &Scratch, command: &str) -> std::path::PathBuf {
    let pinned = fs::read_to_string(khronos_registry(RELEASES[RELEASES.len() - 1])).unwrap();
    let name = format!("<name>{command}</name></proto>");
    let edits = [
        (&*name, &*format!("{name}<param><type>size_t</type> <name>extra</name></param>")),
        (
            "</commands>",
            "<command><proto><type>cl_int</type> <name>clWarmDeviceACME</name></proto>\
            <param><type>cl_device_id</type> <name>device</name></param></command></commands>",
        ),
        (
            "<commands>",
            r#"<enums name="enums.7000" start="0x7000" end="0x700F">
            <enum value="0x7000" name="CL_DEVICE_HEAT_ACME"/><enum value="0x7001" name="CL_WARM_ACME"/>
            </enums><commands>"#,
        ),
        (
            "</extensions>",
            r#"<extension name="cl_acme_heat" revision="1.0.0" supported="opencl">
            <require comment="cl_device_info"><enum name="CL_DEVICE_HEAT_ACME"/></require>
            <require><enum name="CL_WARM_ACME"/><command name="clWarmDeviceACME"/></require>
            </extension></extensions>"#,
        ),
    ];
    scratch.project.write("cl.xml", apply(pinned, &edits))
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn an_update_lists_what_needs_a_person() {
    let scratch = Scratch::new();
    let next = with_another_parameter(&scratch, "clGetSupportedImageFormats");
    let report =
        scratch.xtask("regen").args(["--format", "json", "--from"]).arg(next).succeeds().stdout;
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let lists = report["checklists"].as_array().unwrap();
    for (title, name) in [
        ("New commands that are not yet reviewed", "clWarmDeviceACME"),
        ("Reviews revoked by a changed signature", "clGetSupportedImageFormats"),
        ("Constants with no type", "CL_WARM_ACME"),
        ("Queries with no result type", "CL_DEVICE_HEAT_ACME"),
    ] {
        let entries = &lists.iter().find(|list| list["title"] == title).expect(title)["entries"];
        assert!(entries[0].as_str().unwrap().contains(name) && entries[1].is_null(), "{entries}");
    }
    let textless = lists.iter().find(|list| list["title"] == "New items with no text yet").unwrap();
    let names = ["`CL_DEVICE_HEAT_ACME`", "`CL_WARM_ACME`", "`clWarmDeviceACME`"];
    assert_eq!(textless["entries"], serde_json::json!(names));
    assert!(scratch.read("docs/coverage.md").contains("clWarmDeviceACME"));
    scratch.xtask("regen").arg("--check").succeeds();
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn an_update_that_cannot_be_generated_still_shows_its_changes() {
    let scratch = Scratch::new();
    let next = with_another_parameter(&scratch, "clGetPlatformIDs");
    let before = scratch.state();
    let finished = scratch.xtask("regen").arg("--from").arg(next).exits(2);
    assert!(finished.stdout.contains("changed command clGetPlatformIDs"), "{}", finished.stdout);
    assert!(finished.stderr.contains("clGetPlatformIDs"), "{}", finished.stderr);
    assert_eq!(scratch.changed_since(&before), [""; 0]);
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn the_committed_files_are_those_of_the_pinned_release() {
    let scratch = Scratch::new();
    let pinned = RELEASES[RELEASES.len() - 1];
    assert!(scratch.read("registry/pin.toml").contains(&format!("tag = \"{pinned}\"")));
    scratch.xtask("regen").args(["--check", "--from"]).arg(khronos_checkout(pinned)).succeeds();
}
