//! The two ways in must meet: OpenCL's headers, imported, against its registry.

use clbind::internals::read;
use clbind_tests::{Run, clbind, is_older_revision, opencl_headers, repository};
use serde_json::Value;

/// libva's struct, for which the registry's annotations have an array of the same layout.
const USES_LIBVA: [&str; 2] = ["VAImageFormat", "clGetSupportedVA_APIMediaSurfaceFormatsINTEL"];

#[test]
fn the_headers_agree_with_the_registry_on_the_abi_of_all_they_share() {
    let folder = tempfile::tempdir().unwrap();
    let snapshot = folder.path().join("cl.json");
    let (header, arguments) = opencl_headers();
    clbind!("import", header, "--follow", "CL/*", "--library", "OpenCL", "--out", &snapshot, "--")
        .args(arguments)
        .succeeds();
    let (headers, registry) = (read::file(&snapshot).unwrap().api, read::embedded().unwrap());
    let is_in_headers = |name: &str| headers.item(name).is_some();
    let shared = registry.items().filter(|item| is_in_headers(item.name())).count();
    assert!(shared > 1500, "only {shared} items are shared");

    let pinned = repository().join("registry/snapshot.json");
    let report = clbind!("diff", pinned, snapshot, "--format", "json").succeeds().stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    let breaks: Vec<&str> = (report["changes"].as_array().unwrap().iter())
        .filter(|change| change["impact"] == "abi" && change["action"] != "removed")
        .map(|change| change["name"].as_str().unwrap())
        .collect();
    println!("{shared} items are shared; these differ in their ABI: {breaks:?}");
    let is_explained =
        |name: &&str| USES_LIBVA.contains(name) || is_older_revision(name, is_in_headers);
    assert!(breaks.iter().all(is_explained), "{breaks:?}");
}
