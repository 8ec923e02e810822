//! The page that says of each command whether it is safe, and why not.

use super::{Plan, Verdict};
use crate::diagnostic::printable;
use crate::ir::{Command, Provider};
use crate::rust::Context;
use crate::select::Section;

impl Plan<'_> {
    /// The page, as Markdown.
    pub fn coverage_page(&self, context: &Context<'_>) -> String {
        let sections = &self.inputs.selection.sections;
        let is_core =
            |section: &&Section<'_>| matches!(section.provider, Some(Provider::Version(_)));
        let mut page = String::from(
            "# Coverage of the safe style\n\n\
             `cargo xtask regen` writes this page. The reviews are model-labelled, and are kept in \
             `registry/annotations/safe`.\n\n\
             | Commands | Safe | Unsafe | No shim |\n|---|---|---|---|\n",
        );
        page += &self.totals("Core", sections.iter().filter(is_core).flat_map(Section::commands));
        page += &self.totals(
            "Extensions",
            sections.iter().filter(|s| !is_core(s)).flat_map(Section::commands),
        );
        page += &format!("\nThere are typed getters for {} queries.\n", self.getters.len());
        for section in sections.iter().filter(|section| section.commands().next().is_some()) {
            let title = section
                .provider
                .map_or("Others".to_owned(), |provider| context.provider_title(provider));
            page += &format!(
                "\n## {title}\n\n| Command | In Rust | Verdict | Why |\n|---|---|---|---|\n"
            );
            page.extend(section.commands().map(|command| self.row(&command.name)));
        }
        page
    }

    fn totals<'c>(&self, title: &str, commands: impl Iterator<Item = &'c Command>) -> String {
        let verdicts: Vec<_> = commands
            .filter_map(|command| self.verdict(&command.name))
            .map(Verdict::label)
            .collect();
        let [safe, not_safe, none] = ["safe", "unsafe", "no shim"]
            .map(|label| verdicts.iter().filter(|own| **own == label).count());
        format!("| {title}: {} | {safe} | {not_safe} | {none} |\n", verdicts.len())
    }

    fn row(&self, command: &str) -> String {
        let Some(verdict) = self.verdict(command) else { return String::new() };
        let (shown, others): (Vec<_>, Vec<_>) =
            self.shims_of(command).partition(|shim| shim.is_safe == verdict.is_safe());
        let mut paths: Vec<_> = shown.iter().flat_map(|shim| shim.paths()).collect();
        let mut why = match verdict {
            Verdict::Runtime(path) => {
                paths.push(path.clone());
                "The runtime calls it.".to_owned()
            }
            Verdict::Safe => "Reviewed.".to_owned(),
            _ => verdict.to_string(),
        };
        for path in others.iter().flat_map(|shim| shim.paths()) {
            why += &format!(" The unsafe form is `{path}`.");
        }
        let paths: Vec<_> = paths.iter().map(|path| format!("`{path}`")).collect();
        format!(
            "| `{command}` | {} | {} | {} |\n",
            cell(&paths.join(", ")),
            verdict.label(),
            cell(&why)
        )
    }
}

fn cell(text: &str) -> String {
    printable(text)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace('|', "\\|")
        .replace('<', "&lt;")
}
