//! The report for programs; `docs/inspecting.md` describes it.

use serde::Serialize;

use super::{Checklist, Report};
use crate::diff::rust::{ApiDiff, Bump};
use crate::diff::{Change, Impact};

/// Keys and values may be added within a format, but none is removed or changes its meaning.
const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: u32,
    old: &'a str,
    new: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    semver: Option<Bump>,
    #[serde(skip_serializing_if = "Option::is_none")]
    semver_with_experimental: Option<Bump>,
    /// Only beside the changes to a C API. Between two outputs, they are `changes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    rust_changes: Option<&'a [Change]>,
    summary: Summary,
    changes: &'a [Change],
    #[serde(skip_serializing_if = "Option::is_none")]
    checklists: Option<&'a [Checklist]>,
}

#[derive(Serialize)]
struct Summary {
    abi: usize,
    source: usize,
    compatible: usize,
}

pub fn render(report: &Report) -> String {
    let Report { old, new, rust, changes, checklists } = report;
    let mut rust_changes = rust.as_ref().map(|rust| &rust.changes[..]);
    let changes = changes.as_deref().or_else(|| rust_changes.take()).unwrap_or_default();
    let count = |impact| changes.iter().filter(|change| change.impact == impact).count();
    let summary = Summary {
        abi: count(Impact::Abi),
        source: count(Impact::Source),
        compatible: count(Impact::Compatible),
    };
    let checklists = checklists.as_deref();
    let document = Document {
        format: FORMAT,
        old,
        new,
        semver: rust.as_ref().map(ApiDiff::bump),
        semver_with_experimental: rust.as_ref().map(ApiDiff::bump_with_experimental),
        rust_changes,
        summary,
        changes,
        checklists,
    };
    serde_json::to_string_pretty(&document).expect("a report has no map with odd keys") + "\n"
}
