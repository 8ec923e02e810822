//! Holds the generated crate to the API of its last release.

use std::collections::BTreeSet;
use std::fs::File;

use clbind_tests::{Run, clbind, fixture, repository};
use flate2::read::GzDecoder;
use serde_json::Value;

/// The manifest and sources of the release, unchanged. They are not taken from git, since the check
/// must also run in a shallow clone. `docs/updating.md` says how to verify and replace the archive.
const RELEASE: &str = "released/clbind-opencl-0.1.0.tar.gz";

/// Names the items that have become more generic, which `diff` cannot judge. Each comes with code
/// that uses its released signature, so this file compiles only as long as such code does.
macro_rules! proven_by_the_compiler {
    ($($path:literal => $proof:item)*) => {
        const PROVEN: &[&str] = &[$($path),*];
        $(const _: () = {
            use clbind_opencl::safe::*;
            #[allow(dead_code)]
            $proof
        };)*
    };
}

proven_by_the_compiler! {}

#[test]
fn the_generated_crate_breaks_nothing_that_was_released() {
    let released = tempfile::tempdir().unwrap();
    let archive = GzDecoder::new(File::open(fixture(RELEASE)).unwrap());
    tar::Archive::new(archive).unpack(&released).unwrap();
    let generated = repository().join("generated");
    let finished = clbind!("diff", released.path(), generated, "--format", "json").succeeds();
    assert_eq!(finished.stderr, "", "a part of the API was not compared");

    let report: Value = serde_json::from_str(&finished.stdout).unwrap();
    let changes = report["changes"].as_array().unwrap();
    let breaks = changes.iter().filter(|change| change["impact"] != "compatible");
    let (unsure, certain): (Vec<_>, Vec<_>) =
        breaks.partition(|change| change["needs_compiler"] == true);
    assert!(certain.is_empty(), "{:#}", serde_json::json!(certain));
    let unsure: BTreeSet<_> =
        unsure.iter().map(|change| change["name"].as_str().unwrap()).collect();
    assert_eq!(
        unsure,
        PROVEN.iter().copied().collect(),
        "each of these needs a proof in this file"
    );
}
