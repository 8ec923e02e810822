//! The report for a pull request. Text from an input is always inside code, or escaped.

use super::{
    C_TITLE, CHECKLISTS, NO_CHECKLISTS, NO_PROVIDER, Report, experimental_mark, headline, inline,
    listing, rust,
};
use crate::diff::{Action, Change, code};

/// GitHub takes 65,536 characters. The rest is room for a few words of the author's.
pub const MAX_DESCRIPTION: usize = 60_000;

/// The report, with ever shorter lists until it has at most `limit` bytes or they are empty.
pub fn render_within(report: &Report, limit: usize) -> String {
    let mut text = render(report, usize::MAX);
    let mut longest_list = 512;
    while text.len() > limit && longest_list > 0 {
        longest_list /= 2;
        text = render(report, longest_list);
    }
    text
}

/// No list of changes gets more than `longest_list` entries.
pub fn render(report: &Report, longest_list: usize) -> String {
    let list = |changes: &[Change]| {
        let mut entries: Vec<_> = changes.iter().take(longest_list).map(entry).collect();
        let omitted = changes.len() - entries.len();
        entries
            .extend((omitted > 0).then(|| format!("- and {omitted} more, which do not fit here")));
        entries.join("\n")
    };
    let mut blocks = vec![format!("# Changes from {} to {}", code(&report.old), code(&report.new))];
    // With both parts, each has a heading, and theirs are a level lower.
    let has_both = report.rust.is_some() && report.changes.is_some();
    let level = if has_both { "###" } else { "##" };
    if let Some(diff) = &report.rust {
        blocks.extend(has_both.then(|| format!("## {}", rust::TITLE)));
        blocks.push(rust::summary(diff));
        for group in rust::groups(diff) {
            blocks.extend([format!("{level} {}", group.title), list(group.changes)]);
        }
        blocks.push(format!("**{}**", rust::verdict(diff)));
    }
    blocks.extend(has_both.then(|| format!("## {C_TITLE}")));
    blocks.extend(report.changes.is_some().then(|| report.summary()));
    let has_providers = report.has_providers();
    for section in report.sections() {
        blocks.push(format!("{level} {}", section.title()));
        for group in section.groups() {
            if has_providers {
                let provider = group.provider.map_or(NO_PROVIDER.to_owned(), code);
                blocks.push(format!("{level}# {provider}"));
            }
            blocks.push(list(group.changes));
        }
    }
    if report.checklists.is_some() {
        blocks.push(format!("## {CHECKLISTS}"));
        blocks.extend(report.open_checklists().next().is_none().then(|| NO_CHECKLISTS.to_owned()));
    }
    for list in report.open_checklists() {
        let entries = list.entries.iter().map(|entry| format!("- [ ] {}", prose(entry)));
        blocks.extend([format!("### {}", list.title), entries.collect::<Vec<_>>().join("\n")]);
    }
    blocks.join("\n\n") + "\n"
}

fn entry(change: &Change) -> String {
    let old_name = change.old_name.as_ref().map_or(String::new(), |name| code(name) + " to ");
    let name = code(&change.name);
    let mark = experimental_mark(change);
    let head = format!("- {} {old_name}{name}{mark}", headline(change));
    // Additions are the bulk of a release, and a description has a limit on its length.
    if let (Action::Added, Some(after), []) = (change.action, &change.after, &change.details[..]) {
        let separator = if change.subject.is_provider() { "; " } else { " " };
        let one_line = after.replace("(\n    ", "(").replace(",\n)", ")").replace('\n', separator);
        return format!("{head}: {}", code(one_line));
    }
    let listing: Vec<_> = listing(change).into_iter().map(|(_, line)| line).collect();
    let runs = listing.iter().flat_map(|line| line.split(|c| c != '`'));
    let fence = "`".repeat(runs.map(str::len).fold(2, usize::max) + 1);
    let mut lines = vec![head];
    lines.extend(change.details.iter().map(|detail| format!("- {}", prose(detail))));
    lines.extend([format!("{fence}diff")].into_iter().chain(listing).chain([fence]));
    lines.join("\n  ")
}

/// A phrase whose code spans stay, and in which nothing else is markup.
fn prose(phrase: &str) -> String {
    let escape = |c: char| {
        let is_markup = c.is_ascii_punctuation() && !",;'\"/?%().-".contains(c);
        is_markup.then_some('\\').into_iter().chain([c])
    };
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 if part.is_empty() => " ".to_owned(),
        0 => part.chars().flat_map(escape).collect(),
        _ => code(part),
    };
    inline(phrase).split('`').enumerate().map(part).collect::<String>().trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::prose;

    #[test]
    fn only_code_spans_survive_as_markup() {
        assert_eq!(prose("gains `int *x`"), "gains `int *x`");
        assert_eq!(prose("<b>[a](b) `c``d"), r"\<b\>\[a\](b) `c` `d`");
        assert_eq!(prose("a\n# b"), r"a \# b");
    }
}
