//! Files that users stored in a released format open whole in this release.

use std::fs;

use clbind::internals::read;
use clbind::{Builder, Style};
use clbind_tests::fixture;
use serde_json::Value;

use crate::{assert_contains, source};

#[test]
fn a_snapshot_of_format_1_loses_nothing() {
    for name in ["format-1/registry.json", "format-1/header.json"] {
        let api = read::file(&fixture(name)).unwrap().api;
        let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        let stored = parse(&fs::read_to_string(fixture(name)).unwrap());
        assert!(parse(&read::snapshot::write(&api)) == stored, "{name}");
    }
}

#[test]
fn a_config_and_annotations_of_format_1_take_effect() {
    let code = source(Builder::from_config(fixture("format-1/clbind.toml")).unwrap());
    let effects = [
        "make bindings",
        "pub mod trace",
        "libstored.so.7",
        "cl_uint32",
        "https://example.org/",
        "Stored 1.0",
    ];
    for effect in effects {
        assert_contains(&code, effect);
    }
}

#[test]
fn a_review_of_format_1_still_makes_its_shims_safe() {
    let layered =
        Builder::new().style(Style::Safe).layer(fixture("format-1/loom.xml")).extension("*loom*");
    let count_unsafe = |builder| source(builder).matches("pub unsafe fn ").count();
    assert!(
        count_unsafe(layered.clone().annotations(fixture("format-1/loom.toml")))
            < count_unsafe(layered)
    );
}
