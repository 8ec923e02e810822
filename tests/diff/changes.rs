//! The changes that `diff` reports, in a form that is easy to compare.

use std::ffi::OsStr;

use clbind_tests::{Run, clbind};
use serde_json::Value;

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
