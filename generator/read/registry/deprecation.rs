//! What is deprecated, which a registry says in a command's suffix or only in comments.

use super::commands::command_name;
use super::providers::{Listing, mentions};
use super::text::marked_name;
use super::{Reader, children, constants, entries};
use crate::diagnostic::NoteKind;
use crate::ir::{About, Deprecation, VersionNumber};
use crate::read::xml::Element;

impl<'a> Reader<'a> {
    pub(super) fn add_deprecations(
        &mut self,
        root: &'a Element<'a>,
        constants: &[constants::Entry<'a>],
        providers: &[Listing<'a>],
    ) {
        for element in entries(root, "commands", "command") {
            let Some(name) = command_name(element) else { continue };
            let deprecation = self.by_suffix(name, element).or_else(|| stated(element));
            self.deprecate(name, deprecation);
        }
        for element in entries(root, "types", "type") {
            let Some(name) = marked_name(element).or(element.value("name")) else { continue };
            self.deprecate(name, stated(element));
        }
        for entry in constants {
            self.deprecate(entry.name, stated(entry.element));
        }
        for listing in providers {
            for block in &listing.blocks {
                let of_block = stated(block.element);
                for mention in mentions(block.element) {
                    self.deprecate(
                        mention.value("name").unwrap_or_default(),
                        stated(mention).or(of_block),
                    );
                }
            }
            self.note_removals(listing);
        }
    }

    /// `…_1_1_DEPRECATED` names the last version that does not deprecate the command.
    fn by_suffix(&mut self, name: &str, command: &Element<'_>) -> Option<Deprecation> {
        let (_, version) =
            command.value("suffix")?.strip_suffix("_DEPRECATED")?.split_once("VERSION_")?;
        let last_good: VersionNumber = version.replace('_', ".").parse().ok()?;
        let next = self
            .api
            .versions
            .iter()
            .map(|version| version.number)
            .find(|&number| number > last_good);
        if next.is_none() {
            let message = format!(
                "`{name}` is taken as current: the registry has no version after {last_good} to deprecate it"
            );
            self.note(NoteKind::Assumed, &self.origin(command), message);
        }
        next.map(Deprecation::Since)
    }

    /// In the IR a version only adds, so what one removes stays, deprecated.
    fn note_removals(&mut self, listing: &Listing<'a>) {
        let since =
            self.api.versions.get(listing.name).map(|version| Deprecation::Since(version.number));
        for mention in children(listing.element, "remove").flat_map(mentions) {
            let name = mention.value("name").unwrap_or_default();
            let kept = if since.is_some() { "kept, as deprecated" } else { "kept" };
            let message = format!("`{}` removes `{name}`, which is {kept}", listing.name);
            self.note(NoteKind::Assumed, &self.origin(mention), message);
            self.deprecate(name, since);
        }
    }

    /// The first statement stands, unless a later one is the first to name a version.
    fn deprecate(&mut self, name: &str, deprecation: Option<Deprecation>) {
        if deprecation.is_some()
            && let Some(about) = self.about_mut(name)
            && !matches!(about.deprecated, Some(Deprecation::Since(_)))
        {
            about.deprecated = deprecation;
        }
    }

    pub(super) fn about_mut(&mut self, name: &str) -> Option<&mut About> {
        let api = &mut self.api;
        (api.constants.get_mut(name).map(|item| &mut item.about))
            .or(api.commands.get_mut(name).map(|item| &mut item.about))
            .or(api.types.get_mut(name).map(|item| &mut item.about))
            .or(api.macros.get_mut(name).map(|item| &mut item.about))
    }
}

/// What an element's `comment` or `deprecated` attribute says.
fn stated(element: &Element<'_>) -> Option<Deprecation> {
    let is_marked = element.value("deprecated").is_some_and(|value| value != "false");
    element.value("comment").and_then(in_comment).or(is_marked.then_some(Deprecation::Always))
}

/// Finds "deprecated in OpenCL 2.0" anywhere in a comment, or "deprecated" at its start.
fn in_comment(comment: &str) -> Option<Deprecation> {
    let comment = comment.to_ascii_lowercase();
    let (before, after) = comment.split_once("deprecated")?;
    if matches!(before.split_whitespace().next_back(), Some("not" | "never" | "longer")) {
        return None;
    }
    let is_filler =
        |word: &&str| matches!(*word, "in" | "by" | "since" | "as" | "of" | "version" | super::API);
    let version = after.split_whitespace().find(|word| !is_filler(word));
    match version.and_then(|word| word.trim_end_matches(|c: char| !c.is_ascii_digit()).parse().ok())
    {
        Some(version) => Some(Deprecation::Since(version)),
        None => before.is_empty().then_some(Deprecation::Always),
    }
}
