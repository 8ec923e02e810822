//! The report for a terminal.

use anstyle::{AnsiColor, Style};
use similar::ChangeTag;

use super::{
    C_TITLE, CHECKLISTS, NO_CHECKLISTS, NO_PROVIDER, Report, experimental_mark, headline, inline,
    listing, rust,
};
use crate::diff::rust::ApiDiff;
use crate::diff::{Change, Impact};

const BOLD: Style = Style::new().bold();
const PART: Style = BOLD.underline();
const PROVIDER: Style = AnsiColor::Cyan.on_default().bold();

pub fn render(report: &Report) -> String {
    let (old, new) = (inline(&report.old), inline(&report.new));
    let mut lines = vec![format!("{BOLD}{old} -> {new}{BOLD:#}")];
    let has_both = report.rust.is_some() && report.changes.is_some();
    if let Some(diff) = &report.rust {
        lines.extend(has_both.then(|| format!("\n{PART}{}{PART:#}", rust::TITLE)));
        lines.extend(rust_lines(diff));
    }
    lines.extend(has_both.then(|| format!("\n{PART}{C_TITLE}{PART:#}")));
    lines.extend(report.changes.is_some().then(|| report.summary()));
    let has_providers = report.has_providers();
    for section in report.sections() {
        let colour = match section.impact {
            Impact::Abi => AnsiColor::Red,
            Impact::Source => AnsiColor::Yellow,
            Impact::Compatible => AnsiColor::Green,
        };
        let style = colour.on_default().bold();
        lines.push(format!("\n{style}{}{style:#}", section.title()));
        for group in section.groups() {
            if has_providers {
                let provider = inline(group.provider.map_or(NO_PROVIDER, |name| name));
                lines.push(format!("\n  {PROVIDER}{provider}{PROVIDER:#}"));
            }
            lines.extend(group.changes.iter().flat_map(entry));
        }
    }
    if report.checklists.is_some() {
        lines.push(format!("\n{BOLD}{CHECKLISTS}{BOLD:#}"));
        lines.extend(
            report.open_checklists().next().is_none().then(|| format!("  {NO_CHECKLISTS}")),
        );
    }
    for list in report.open_checklists() {
        lines.push(format!("\n  {BOLD}{} ({}){BOLD:#}", list.title, list.entries.len()));
        lines.extend(list.entries.iter().map(|entry| format!("    {}", inline(entry))));
    }
    lines.join("\n") + "\n"
}

fn rust_lines(diff: &ApiDiff) -> Vec<String> {
    let mut lines = vec![rust::summary(diff)];
    for group in rust::groups(diff) {
        let colour = if group.is_breaking { AnsiColor::Red } else { AnsiColor::Green };
        let style = colour.on_default().bold();
        lines.push(format!("\n{style}{}{style:#}", group.title));
        lines.extend(group.changes.iter().flat_map(entry));
    }
    lines.push(format!("\n{BOLD}{}{BOLD:#}", rust::verdict(diff)));
    lines
}

fn entry(change: &Change) -> Vec<String> {
    let old_name = change.old_name.as_ref().map_or(String::new(), |name| inline(name) + " -> ");
    let name = inline(&change.name);
    let mark = experimental_mark(change);
    let mut lines = vec![format!("    {} {BOLD}{old_name}{name}{BOLD:#}{mark}", headline(change))];
    lines.extend(change.details.iter().map(|detail| format!("      {}", inline(detail))));
    for (tag, line) in listing(change) {
        let style = match tag {
            ChangeTag::Delete => AnsiColor::Red.on_default(),
            ChangeTag::Insert => AnsiColor::Green.on_default(),
            ChangeTag::Equal => Style::new(),
        };
        lines.push(format!("      {style}{line}{style:#}"));
    }
    lines
}
