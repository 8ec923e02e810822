//! What the modules of this suite share.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;

use clbind_tests::{Run, clbind, fixture};
use serde_json::Value;
use tempfile::TempDir;

/// Each occurrence of the first text becomes the second.
pub type Edit<'a> = (&'a str, &'a str);

pub fn base() -> PathBuf {
    fixture("review/base.xml")
}

#[track_caller]
pub fn apply(mut text: String, edits: &[Edit]) -> String {
    for (from, to) in edits {
        assert!(text.contains(from), "there is no `{from}` to replace");
        text = text.replace(from, to);
    }
    text
}

/// An edited copy of the base registry.
pub struct Edited {
    pub path: PathBuf,
    _folder: TempDir,
}

impl Edited {
    #[track_caller]
    pub fn new(edits: &[Edit]) -> Self {
        Self::holding(&apply(fs::read_to_string(base()).unwrap(), edits))
    }

    pub fn holding(registry: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("cl.xml");
        fs::write(&path, registry).unwrap();
        Self { path, _folder: folder }
    }
}

/// The changes in the JSON report.
#[track_caller]
pub fn changes(old: impl AsRef<OsStr>, new: impl AsRef<OsStr>) -> Vec<Value> {
    let report = clbind!("diff", old, new, "--format", "json").succeeds().stdout;
    serde_json::from_str::<Value>(&report).unwrap()["changes"].as_array().unwrap().clone()
}

/// Such as `abi renamed clA -> clB (experimental)`.
pub fn brief(change: &Value) -> String {
    let text = |key: &str| change[key].as_str().unwrap();
    let old_name = change["old_name"].as_str().map_or(String::new(), |name| format!("{name} -> "));
    let mark = if change["experimental"] == true { " (experimental)" } else { "" };
    format!("{} {} {old_name}{}{mark}", text("impact"), text("action"), text("name"))
}

#[track_caller]
pub fn briefs(old: impl AsRef<OsStr>, new: impl AsRef<OsStr>) -> Vec<String> {
    changes(old, new).iter().map(brief).collect()
}
