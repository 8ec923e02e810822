//! `diff` on what clbind generates, and on the Rust that two registries give.

use std::fs;
use std::path::{Path, PathBuf};

use clbind_tests::edited::{Edit, Edited, apply, base};
use clbind_tests::{Run, assert_golden, clbind, repository};
use serde_json::Value;

/// A break, an addition, and a break in an experimental extension.
const UPDATE: &[Edit] = &[
    (">hours<", ">duration<"),
    (
        r#"<enum value="16" name="CL_LABEL_SIZE"/>"#,
        r#"<enum value="16" name="CL_LABEL_SIZE"/><enum value="4" name="CL_LEGS"/>"#,
    ),
    EXPERIMENTAL_BREAK,
];
const EXPERIMENTAL_BREAK: Edit = (
    "<name>glaze</name></param>",
    "<name>glaze</name></param><param><type>size_t</type> <name>layers</name></param>",
);

/// The loader style at `folder/name`, as one file if the name ends in `.rs`.
fn generate(registry: &Path, folder: &Path, name: &str) -> PathBuf {
    let path = folder.join(name);
    let flag = if name.ends_with(".rs") { "--out" } else { "--crate" };
    clbind!("generate", "--style", "loader", "--experimental", "--registry", registry, flag, &path)
        .succeeds();
    path
}

fn json(command: &mut std::process::Command) -> Value {
    serde_json::from_str(&command.args(["--format", "json"]).succeeds().stdout).unwrap()
}

#[track_caller]
fn find<'a>(changes: &'a Value, name: &str) -> &'a Value {
    let found = changes.as_array().unwrap().iter().find(|change| change["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {changes:#}"))
}

#[test]
fn each_format_is_as_reviewed() {
    let new = Edited::new(UPDATE);
    let folder = new.path.parent().unwrap();
    generate(&base(), folder, "old");
    generate(&new.path, folder, "new");
    for (format, file) in [("text", "rust.txt"), ("markdown", "rust.md"), ("json", "rust.json")] {
        let mut diff = clbind!("diff", "old", "new", "--deny-breaking", "--format", format);
        let report = diff.current_dir(folder).env_remove("CLICOLOR_FORCE").exits(1).stdout;
        assert_golden(&format!("diff/{file}"), &report);
    }
}

#[test]
fn a_crate_and_a_file_are_judged_alike_and_experimental_items_stand_apart() {
    let new = Edited::new(&[EXPERIMENTAL_BREAK]);
    let folder = new.path.parent().unwrap();
    let old = ["old", "old.rs"].map(|name| generate(&base(), folder, name));
    let new = ["new", "new.rs"].map(|name| generate(&new.path, folder, name));
    let reports = [0, 1].map(|form| json(&mut clbind!("diff", &old[form], &new[form])));
    assert_eq!(reports[0]["changes"], reports[1]["changes"]);
    assert_eq!(reports[1]["semver"], "minor");
    assert_eq!(reports[1]["semver_with_experimental"], "major");
    assert_eq!(json(&mut clbind!("diff", &old[0], &old[1]))["changes"], serde_json::json!([]));
    assert_eq!(json(&mut clbind!("diff", &old[0], &old[0], "--deny-breaking"))["semver"], "none");
}

#[test]
fn an_item_that_moves_behind_a_feature_is_a_break_of_the_stable_api() {
    let new = Edited::new(&[(
        r#"name="cl_acme_shelves" revision"#,
        r#"name="cl_acme_shelves" experimental="true" revision"#,
    )]);
    let report = json(&mut clbind!("diff", base(), &new.path, "--style", "static"));
    let moved = find(&report["rust_changes"], "sys::CL_KILN_SHELF_WIDTH");
    assert_eq!(moved["details"][0], "moves behind `cfg(feature = \"experimental\")`");
    assert_eq!(report["semver"], "major");
}

#[test]
fn the_safe_style_shows_what_the_report_on_c_cannot() {
    let old = repository().join("registry/snapshot.json");
    let snapshot = fs::read_to_string(&old).unwrap();
    let query = snapshot
        .lines()
        .find(|line| line.contains(r#"{"name":"CL_DEVICE_PCI_BUS_INFO_KHR""#))
        .unwrap();
    let moved = query.replace(r#""types":["cl_device_info"]"#, r#""types":["cl_platform_info"]"#);
    let revised =
        (r#""cl_khr_command_buffer","revision":"0."#, r#""cl_khr_command_buffer","revision":"1."#);
    let new = Edited::holding(&apply(snapshot.clone(), &[(query, &moved), revised]));

    let report = json(&mut clbind!("diff", old, &new.path, "--style", "safe"));
    let getter = find(&report["rust_changes"], "safe::Device::pci_bus_info_khr");
    assert_eq!(getter["action"], "removed");
    assert!(
        getter["before"].as_str().unwrap().starts_with("pub fn pci_bus_info_khr(&self) -> Result<")
    );
    let revision = find(&report["changes"], "cl_khr_command_buffer");
    assert!(revision["impact"] == "abi" && revision["experimental"] == true, "{revision}");
    let refused = find(&report["rust_changes"], "cl_khr_command_buffer 0.9.8");
    assert!(refused["action"] == "removed" && refused["experimental"] == true, "{refused}");
    assert_eq!(report["semver"], "major");
}

#[test]
fn check_leads_with_the_rust_api_and_is_not_stopped_by_a_damaged_output() {
    let new = Edited::new(UPDATE);
    let file = generate(&base(), new.path.parent().unwrap(), "cl.rs");
    let check = || {
        clbind!("generate", "--style", "loader", "--registry", &new.path, "--out", &file, "--check")
            .exits(1)
    };
    let report = check().stdout;
    assert!(report.find("Version bump: major").unwrap() < report.find("\n@@").unwrap(), "{report}");

    fs::write(&file, "<<<<<<< (").unwrap();
    let finished = check();
    assert!(
        finished.stderr.contains("the Rust API is not compared") && finished.stdout.contains("@@")
    );
}

#[test]
fn layers_and_annotations_apply_to_both_registries() {
    let new = Edited::new(&[(
        r#"value="16" name="CL_LABEL_SIZE""#,
        r#"value="32" name="CL_LABEL_SIZE""#,
    )]);
    let layer = Edited::holding(
        "<registry><enums><enum name='CL_TWO_LABELS' value='2 * CL_LABEL_SIZE'/></enums></registry>",
    );
    let annotations =
        Edited::holding("format = 1\n[[constants]]\ntype = 'cl_uint'\nnames = ['CL_TWO_LABELS']");
    let mut diff = clbind!("diff", base(), &new.path, "--style", "static", "--layer", &layer.path);
    let report = json(diff.arg("--annotations").arg(&annotations.path));
    find(&report["changes"], "CL_TWO_LABELS");
    let constant = find(&report["rust_changes"], "sys::CL_TWO_LABELS");
    assert_eq!(constant["after"], "pub const CL_TWO_LABELS: cl_uint = 64");
}

#[test]
fn sides_that_do_not_fit_are_refused() {
    let generated = repository().join("generated");
    for (other, wanted) in
        [(base(), "one side is generated Rust"), (repository().join("docs"), "no src/lib.rs")]
    {
        let error = clbind!("diff", &generated, other).exits(2).stderr;
        assert!(error.contains(wanted), "{error}");
    }
}

#[test]
fn kernels_break_by_their_parameters_and_not_by_their_bodies_or_number() {
    let folder = tempfile::tempdir().unwrap();
    let bindings = |name: &str, source: &str| {
        fs::write(folder.path().join("fill.cl"), source).unwrap();
        clbind!("kernels", "fill.cl", "--out", name).current_dir(&folder).succeeds();
        folder.path().join(name)
    };
    let fill = "kernel void fill(global float *p, float a) { *p = a; }\n";
    let old = bindings("old.rs", fill);
    let diff = |source: &str| json(&mut clbind!("diff", &old, bindings("new.rs", source)));
    assert_eq!(diff(&fill.replace("= a", "= -a"))["semver"], "patch");
    assert_eq!(diff(&format!("{fill}kernel void idle(int n) {{}}\n"))["semver"], "minor");
    let retyped = diff(&fill.replace("float a", "int a"));
    assert_eq!(retyped["semver"], "major");
    assert_eq!(find(&retyped["changes"], "fill::FillArgs::a")["after"], "pub a: i32");
}
