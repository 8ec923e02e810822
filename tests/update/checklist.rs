//! What an update says needs a person.

use std::fs;
use std::path::PathBuf;

use clbind_tests::edited::apply;
use clbind_tests::scratch::Scratch;
use clbind_tests::{RELEASES, Run, khronos_registry};
use serde_json::Value;

/// The constants of an invented extension, each with the type that its `<require>` gives it.
const CONSTANTS: [(&str, &str); 6] = [
    ("CL_DEVICE_HEAT_ACME", "cl_device_info"),
    ("CL_WARM_ACME", ""),
    ("CL_MEM_WARM_ACME", "cl_mem_flags"),
    ("CL_INFRARED_ACME", "cl_channel_order"),
    ("CL_QUEUE_HEAT_ACME", "cl_queue_properties"),
    ("CL_MAX_HEAT_ACME", "cl_uint"),
];

/// The pinned cl.xml with that extension, and one parameter more for `command`.
fn next_release(scratch: &Scratch, command: &str) -> PathBuf {
    let pinned = fs::read_to_string(khronos_registry(RELEASES[RELEASES.len() - 1])).unwrap();
    let name = format!("<name>{command}</name></proto>");
    let (mut definitions, mut requirements) = (String::new(), String::new());
    for (value, (constant, ty)) in (0x7000..).zip(CONSTANTS) {
        definitions += &format!("<enum value='{value}' name='{constant}'/>");
        requirements += &format!("<require comment='{ty}'><enum name='{constant}'/></require>");
    }
    let edits = [
        (&*name, &*format!("{name}<param><type>size_t</type> <name>extra</name></param>")),
        (
            "</types>",
            "<type category='define'>typedef struct _cl_stove_acme *<name>cl_stove_acme</name>;\
            </type></types>",
        ),
        (
            "</commands>",
            "<command suffix='CL_API_SUFFIX__VERSION_1_1_DEPRECATED'>\
            <proto><type>cl_int</type> <name>clWarmDeviceACME</name></proto>\
            <param><type>cl_device_id</type> <name>device</name></param></command></commands>",
        ),
        (
            "<commands>",
            &format!(
                "<enums name='enums.7000' start='0x7000' end='0x700F'>{definitions}</enums><commands>"
            ),
        ),
        (
            "</extensions>",
            &format!(
                "<extension name='cl_acme_heat' revision='1.0.0' supported='opencl'>{requirements}\
                <require><type name='cl_stove_acme'/><command name='clWarmDeviceACME'/></require>\
                </extension></extensions>"
            ),
        ),
    ];
    scratch.project.write("cl.xml", apply(pinned, &edits))
}

/// Each list's title, with the name that each entry is about.
fn checklists(report: &str) -> Vec<String> {
    let report: Value = serde_json::from_str(report).unwrap();
    let line = |list: &Value| {
        let entries = list["entries"].as_array().unwrap().iter();
        let names = entries.map(|entry| entry.as_str().unwrap().split('`').nth(1).unwrap());
        format!("{}: {}", list["title"].as_str().unwrap(), Vec::from_iter(names).join(" "))
    };
    report["checklists"].as_array().unwrap().iter().map(line).collect()
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn an_update_lists_all_that_it_brings_for_a_person_and_nothing_older() {
    let scratch = Scratch::with_options(crate::SAFE);
    let next = next_release(&scratch, "clGetSupportedImageFormats");
    let report = scratch.xtask("regen").args(["--format", "json", "--from"]).arg(&next).succeeds();
    let constants = CONSTANTS.map(|(name, _)| name).join(" ");
    assert_eq!(
        checklists(&report.stdout),
        [
            "New commands that are not yet reviewed: clWarmDeviceACME",
            "Reviews revoked by a changed signature: clGetSupportedImageFormats",
            "Constants with no type: CL_WARM_ACME",
            "Queries with no result type: CL_DEVICE_HEAT_ACME",
            "Flags that safe code refuses: CL_MEM_WARM_ACME",
            "Image formats with no pixel size: CL_INFRARED_ACME",
            "Property keys with no setter: CL_QUEUE_HEAT_ACME",
            "Handles that no Rust type owns: cl_stove_acme",
            "Constants that the safe style does not have: CL_MAX_HEAT_ACME",
            "Methods with no topic: clWarmDeviceACME",
            "Deprecations that name no replacement: clWarmDeviceACME",
            &format!("New items with no text yet: {constants} clWarmDeviceACME"),
        ]
    );
    assert!(scratch.read("docs/coverage.md").contains("clWarmDeviceACME"));
    scratch.xtask("regen").args(["--check", "--from"]).arg(next).succeeds();
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn an_update_that_cannot_be_generated_still_shows_its_changes() {
    let scratch = Scratch::with_options(crate::SAFE);
    let next = next_release(&scratch, "clGetPlatformIDs");
    let before = scratch.state();
    let finished = scratch.xtask("regen").arg("--from").arg(next).exits(2);
    assert!(finished.stdout.contains("changed command clGetPlatformIDs"), "{}", finished.stdout);
    assert!(finished.stderr.contains("clGetPlatformIDs"), "{}", finished.stderr);
    assert_eq!(scratch.changed_since(&before), [""; 0]);
}
