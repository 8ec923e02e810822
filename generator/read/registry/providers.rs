//! Versions and extensions, and the items that their `<require>` blocks list.

use std::str::FromStr;

use indexmap::{IndexMap, IndexSet};

use super::condition::all_of;
use super::slips::{Missing, MissingKind};
use super::types::is_basic_type;
use super::{Reader, children, conflict, entries, names_api};
use crate::diagnostic::{Error, NoteKind, Result};
use crate::ir::*;
use crate::read::is_identifier;
use crate::read::xml::Element;

/// A `<feature>` or `<extension>`.
pub struct Listing<'a> {
    pub element: &'a Element<'a>,
    pub name: &'a str,
    pub blocks: Vec<Block<'a>>,
}

/// A `<require>`.
pub struct Block<'a> {
    pub element: &'a Element<'a>,
    /// The blocks around it, outermost first.
    outer: Vec<&'a Element<'a>>,
}

/// The `<type>`, `<enum>` and `<command>` elements of a block.
pub fn mentions<'a>(block: &'a Element<'a>) -> impl Iterator<Item = &'a Element<'a>> {
    let is_mention = |child: &&Element<'_>| matches!(child.name, "type" | "enum" | "command");
    block.elements().filter(is_mention).filter(|child| names_api(child.value("api")))
}

fn collect_blocks<'a>(
    parent: &'a Element<'a>,
    outer: &[&'a Element<'a>],
    blocks: &mut Vec<Block<'a>>,
) {
    for element in children(parent, "require") {
        blocks.push(Block { element, outer: outer.to_vec() });
        if element.child("require").is_some() {
            collect_blocks(element, &[outer, &[element]].concat(), blocks);
        }
    }
}

impl<'a> Reader<'a> {
    /// The versions, then the extensions that support the API.
    pub(super) fn providers(&mut self, root: &'a Element<'a>) -> Result<Vec<Listing<'a>>> {
        let mut listings = Vec::new();
        for element in children(root, "feature").chain(entries(root, "extensions", "extension")) {
            let name = self.required(element, "name")?;
            if !names_api(element.value("supported")) {
                let reason = format!(
                    "it is marked `supported=\"{}\"`",
                    element.value("supported").unwrap_or_default()
                );
                self.leave_out(name, &self.origin(element), &reason);
                continue;
            }
            let mut blocks = Vec::new();
            collect_blocks(element, &[], &mut blocks);
            listings.push(Listing { element, name, blocks });
        }
        Ok(listings)
    }

    pub(super) fn read_providers(&mut self, listings: &[Listing<'a>]) -> Result<()> {
        let mut by_name: IndexMap<&str, Vec<&Listing<'a>>> = IndexMap::new();
        for listing in listings {
            by_name.entry(listing.name).or_default().push(listing);
        }
        // A provider may be mentioned before it is defined, so the missing ones show only at the end.
        let mut mentioned = Vec::new();
        for parts in by_name.values() {
            self.check_repeats(parts)?;
            let provides = self.provisions(parts, &mut mentioned)?;
            match parts[0].element.name {
                "feature" => self.add_version(parts[0], provides)?,
                _ => self.add_extension(parts[0], provides, &mut mentioned)?,
            }
        }
        self.api.versions.sort_by_key(|version| version.number);
        mentioned.retain(|provider| {
            !provider.is_defined_by(&self.api)
                && !self.left_out.contains(&provider.name)
                && !self.supply(provider)
        });
        self.leave_out_unmet_dependencies(mentioned);
        Ok(())
    }

    /// A provider may be listed in parts, if they say the same of it.
    fn check_repeats(&mut self, parts: &[&Listing<'a>]) -> Result<()> {
        let Listing { element: first, name, .. } = *parts[0];
        for repeat in parts[1..].iter().map(|part| part.element) {
            let keys = first.attributes.iter().chain(&repeat.attributes).map(|given| given.name);
            let mut facts = keys.filter(|&key| key != "comment");
            if first.name != repeat.name || facts.any(|key| first.value(key) != repeat.value(key)) {
                return Err(conflict(name, &self.origin(repeat), &self.origin(first)));
            }
            let message = format!("`{name}` is listed twice, and is taken to provide both lists");
            self.note(NoteKind::Assumed, &self.origin(repeat), message);
        }
        Ok(())
    }

    fn add_version(&mut self, listing: &Listing<'a>, provides: Vec<Provision>) -> Result<()> {
        let Listing { element, name, .. } = *listing;
        let origin = self.origin(element);
        let number = VersionNumber::from_str(self.required(element, "number")?)
            .map_err(|cause| Error::at(&origin, cause))?;
        if let Some(first) = self.api.versions.get(name) {
            return Err(conflict(name, &origin, &first.origin));
        }
        self.api.versions.insert(Version { name: name.to_owned(), number, provides, origin });
        Ok(())
    }

    fn add_extension(
        &mut self,
        listing: &Listing<'a>,
        provides: Vec<Provision>,
        mentioned: &mut Vec<Missing>,
    ) -> Result<()> {
        let Listing { element, name, .. } = *listing;
        let origin = self.origin(element);
        let successor = |key| {
            let name = element
                .value(key)
                .filter(|name| !name.is_empty() && !self.left_out.contains(*name));
            name.map(str::to_owned)
        };
        let extension = Extension {
            name: name.to_owned(),
            promoted_to: successor("promotedto"),
            obsoleted_by: successor("obsoletedby").or_else(|| successor("deprecatedby")),
            revision: self.revision(listing),
            experimental: ["experimental", "provisional"]
                .iter()
                .any(|key| element.value(key) == Some("true")),
            depends: all_of(self.conditions(element, mentioned)?),
            provides,
            origin,
        };
        for successor in extension.promoted_to.iter().chain(&extension.obsoleted_by) {
            let origin = extension.origin.clone();
            mentioned.push(Missing {
                kind: MissingKind::Provider,
                name: successor.clone(),
                origin,
            });
        }
        match self.api.extensions.get(name) {
            None => drop(self.api.extensions.insert(extension)),
            Some(first) if *first == extension => {}
            Some(first) => return Err(conflict(name, &extension.origin, &first.origin)),
        }
        Ok(())
    }

    /// A revision may leave off its trailing zeros.
    fn revision(&mut self, listing: &Listing<'a>) -> Option<Revision> {
        let text = listing.element.value("revision")?;
        let revision =
            ["", ".0", ".0.0"].iter().find_map(|zeros| format!("{text}{zeros}").parse().ok());
        if revision.is_none() {
            let message = format!(
                "`{}` is taken to have no revision: `{text}` is not one such as 1.0.0",
                listing.name
            );
            self.note(NoteKind::Assumed, &self.origin(listing.element), message);
        }
        revision
    }

    /// One provision for each condition, so that how a list is split into blocks is no matter.
    fn provisions(
        &mut self,
        parts: &[&Listing<'a>],
        mentioned: &mut Vec<Missing>,
    ) -> Result<Vec<Provision>> {
        let mut lists: IndexMap<Option<Condition>, IndexSet<&str>> = IndexMap::new();
        for block in parts.iter().flat_map(|part| &part.blocks) {
            let mut shared = Vec::new();
            for element in block.outer.iter().chain([&block.element]) {
                shared.extend(self.conditions(element, mentioned)?);
            }
            for mention in mentions(block.element) {
                let Some(name) = self.provided_name(parts[0].name, mention)? else { continue };
                let when = all_of([shared.clone(), self.conditions(mention, mentioned)?].concat());
                lists.entry(when).or_default().insert(name);
            }
        }
        let provision = |(when, items): (_, IndexSet<&str>)| Provision {
            when,
            items: items.into_iter().map(str::to_owned).collect(),
        };
        Ok(lists.into_iter().map(provision).collect())
    }

    /// The item that a block mentions; `None` for what is no item, or is left out.
    fn provided_name(
        &mut self,
        provider: &str,
        mention: &'a Element<'a>,
    ) -> Result<Option<&'a str>> {
        let name = self.required(mention, "name")?;
        let api = &self.api;
        let is_value = || api.constants.contains(name) || api.macros.contains(name);
        let is_item = match mention.name {
            "command" => api.commands.contains(name),
            "type" => api.types.contains(name) || is_value(),
            _ => is_value(),
        };
        if is_item {
            return Ok(Some(name));
        }
        if self.left_out.contains(name) {
            self.slips.affect(name, provider);
            return Ok(None);
        }
        let is_header =
            self.headers.contains(name) || (name.ends_with(".h") && !is_identifier(name));
        let kind = match mention.name {
            "type" if is_header || is_basic_type(name) => return Ok(None),
            "type" => MissingKind::Type,
            "command" => MissingKind::Command,
            _ => MissingKind::Constant,
        };
        let missing = Missing { kind, name: name.to_owned(), origin: self.origin(mention) };
        if self.supply(&missing) {
            return Ok(Some(name));
        }
        let message = format!("`{name}` is left out of `{provider}`: {missing}");
        self.note(NoteKind::LeftOut, &missing.origin, message);
        self.slips.add(missing, Some(provider));
        Ok(None)
    }
}
