//! A real update of the spec, from the download to code that compiles.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use clbind_tests::scratch::{Scratch, files};
use clbind_tests::server::archive;
use clbind_tests::{Project, Run, khronos_checkout};
use serde_json::Value;

/// Files that gather from every version and extension, and so differ whenever any does.
const INDEXES: &[&str] = &[
    "linked/mod.rs",
    "linked/table.rs",
    "loader/mod.rs",
    "loader/table.rs",
    "safe/mod.rs",
    "safe/tables.rs",
    "safe/unassigned.rs",
    "sys/mod.rs",
    "sys/unassigned.rs",
    "testing/tables.rs",
];

#[test]
#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]
fn an_update_compiles_and_touches_only_what_changed() {
    let scratch = Scratch::whole();
    scratch.xtask("regen").arg("--from").arg(khronos_checkout("v3.0.19")).succeeds();
    assert!(scratch.read("registry/pin.toml").contains("tag = \"v3.0.19\""));
    let before = scratch.state();

    scratch.upstream.publish("v3.1.1", &archive(files(&khronos_checkout("v3.1.1"), "")));
    let report =
        scratch.xtask("regen").args(["--from", "v3.1.1", "--format", "json"]).succeeds().stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!([&report["old"], &report["new"]], ["v3.0.19", "v3.1.1"]);
    assert!(scratch.read("registry/pin.toml").contains("tag = \"v3.1.1\""));
    assert!(
        scratch.read(".cache/pull-request.md").starts_with("# Changes from `v3.0.19` to `v3.1.1`")
    );

    let reported = reported_providers(&report);
    let touched = scratch.changed_since(&before);
    let touched: Vec<_> =
        touched.iter().filter_map(|path| path.strip_prefix("generated/src/")).collect();
    let items = report["changes"].as_array().unwrap().iter();
    let items: Vec<_> = items.map(|change| change["name"].as_str().unwrap()).collect();
    // A topic gathers the methods of many extensions, and its docs name their commands and queries.
    let is_reported_topic = |path: &str| {
        let text = || scratch.read(&format!("generated/src/{path}"));
        path.starts_with("safe/topic_") && items.iter().any(|item| text().contains(item))
    };
    let is_expected = |path: &str| {
        INDEXES.contains(&path)
            || is_reported_topic(path)
            || reported.contains(Path::new(path).file_stem().unwrap().to_str().unwrap())
    };
    assert_eq!(Vec::from_iter(touched.iter().filter(|path| !is_expected(path))), [&""; 0]);
    assert!(
        touched.contains(&"sys/cl_version_3_1.rs")
            && touched.contains(&"sys/cl_khr_command_buffer.rs")
    );
    assert!(!reported.contains("cl_khr_semaphore") && !reported.contains("cl_version_2_0"));

    compile(&scratch);
}

/// The versions and extensions that the report names, as the stems of their files.
fn reported_providers(report: &Value) -> BTreeSet<String> {
    let names = report["changes"].as_array().unwrap().iter().flat_map(|change| {
        change["providers"].as_array().unwrap().iter().chain([&change["old_name"]])
    });
    names.filter_map(Value::as_str).map(str::to_lowercase).collect()
}

fn compile(scratch: &Scratch) {
    let features = r#"["static", "loader", "safe", "experimental"]"#;
    let dependency = format!("clbind-opencl = {{ path = \"generated\", features = {features} }}");
    let user = Project::new("rehearsal", "2024", &dependency);
    fs::rename(scratch.path("generated"), user.path().join("generated")).unwrap();
    user.write(
        "src/lib.rs",
        "pub use clbind_opencl::sys::PFN_clGetKernelSuggestedLocalWorkSize;\n",
    );
    user.cargo("check").succeeds();
}
