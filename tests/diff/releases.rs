//! `diff` on Khronos' own releases.

use std::fs;

use clbind::internals::{diff, read};
use clbind_tests::{RELEASES, Run, clbind, khronos_registry};

use crate::changes::{brief, briefs, changes};
use clbind_tests::edited::Edited;

fn between(old: &str, new: &str) -> Vec<serde_json::Value> {
    changes(khronos_registry(old), khronos_registry(new))
}

#[track_caller]
fn find<'a>(changes: &'a [serde_json::Value], wanted: &str) -> &'a serde_json::Value {
    let found = changes.iter().find(|change| brief(change) == wanted);
    found.unwrap_or_else(|| {
        panic!("no `{wanted}` among {:#?}", Vec::from_iter(changes.iter().map(brief)))
    })
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn a_corrected_value_is_an_abi_break() {
    let changes = between("v3.0.14", "v3.0.15");
    let change = find(&changes, "abi changed CL_ME_SKIP_BLOCK_TYPE_8x8_INTEL");
    assert_eq!(change["details"][0], "its value changes from `0x1` to `0x4`");
    find(&changes, "source renamed CL_DEVICE_HANDLE_LIST_KHR -> CL_MEM_DEVICE_HANDLE_LIST_KHR");
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn ten_commands_gain_a_parameter_and_a_struct_loses_two_fields() {
    let changes = between("v3.0.16", "v3.0.17");
    let commands =
        changes.iter().filter(|change| change["name"].as_str().unwrap().starts_with("clCommand"));
    let commands: Vec<_> = commands.collect();
    assert_eq!(commands.len(), 10);
    for command in commands {
        assert_eq!(
            brief(command),
            format!("abi changed {} (experimental)", command["name"].as_str().unwrap())
        );
        assert_eq!(
            command["details"],
            serde_json::json!(["gains parameter 3, `const cl_command_properties_khr *properties`"])
        );
    }
    let record = find(&changes, "abi changed cl_mutable_dispatch_config_khr (experimental)");
    assert_eq!(record["details"].to_string().matches("loses field").count(), 2);
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn a_version_arrives_and_a_value_is_reused() {
    let changes = between("v3.0.19", "v3.1.0");
    find(&changes, "compatible added CL_VERSION_3_1");
    assert_eq!(
        find(&changes, "compatible added clGetKernelSuggestedLocalWorkSize")["providers"][0],
        "CL_VERSION_3_1"
    );
    let removal = find(&changes, "abi removed CL_COMMAND_BUFFER_STATE_PENDING_KHR (experimental)");
    assert_eq!(
        removal["details"][0],
        "its value is reused by `CL_COMMAND_BUFFER_STATE_FINALIZED_KHR`"
    );
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn a_release_without_its_comments_has_not_changed() {
    let registry = khronos_registry("v3.1.1");
    let text = fs::read_to_string(&registry).unwrap();
    let mut pieces = text.split(" comment=\"");
    let mut stripped = pieces.next().unwrap().to_owned();
    stripped.extend(pieces.map(|piece| piece.split_once('"').unwrap().1));
    assert_eq!(briefs(&registry, &Edited::holding(&stripped).path), [""; 0]);
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn the_report_on_a_new_version_fits_into_a_pull_request() {
    let (old, new) = (khronos_registry("v3.0.19"), khronos_registry("v3.1.1"));
    let report = clbind!("diff", old, new, "--format", "markdown").succeeds().stdout;
    assert!(report.contains("### `CL_VERSION_3_1`"));
    assert!(report.len() < 65_536, "{} bytes", report.len());
}

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn the_order_of_declarations_does_not_reach_the_report() {
    let api = |release| read::file(&khronos_registry(release)).unwrap().api;
    let (mut old, mut new) = (api("v3.0.16"), api("v3.1.1"));
    let expected = diff::compare(&old, &new).unwrap();
    fastrand::seed(7);
    for api in [&mut old, &mut new] {
        api.types.sort_by_key(|_| fastrand::u32(..));
        api.constants.sort_by_key(|_| fastrand::u32(..));
        api.commands.sort_by_key(|_| fastrand::u32(..));
        api.extensions.sort_by_key(|_| fastrand::u32(..));
    }
    assert!(diff::compare(&old, &new).unwrap() == expected);
}

mod exhaustive {
    use super::*;

    #[test]
    #[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
    fn no_release_differs_from_itself_or_its_snapshot() {
        for release in RELEASES {
            let registry = khronos_registry(release);
            let snapshot =
                Edited::holding(&read::snapshot::write(&read::file(&registry).unwrap().api));
            for other in [&registry, &snapshot.path] {
                assert_eq!(briefs(&registry, other), [""; 0], "{release}");
            }
        }
    }
}
