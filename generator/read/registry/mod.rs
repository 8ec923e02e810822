//! Turns a Khronos XML registry into the IR.

mod commands;
mod comments;
mod condition;
mod constants;
mod deprecation;
mod hints;
mod left_out;
mod providers;
mod schema;
mod slips;
mod tags;
mod text;
mod types;

use std::collections::HashSet;
use std::sync::Arc;

pub use slips::{Slip, Supplies};

use super::Reading;
use super::c::{Names, Scope};
use super::limits::MAX_NOTES;
use super::xml::{self, Element};
use crate::diagnostic::{Error, Note, NoteKind, Origin, Result, Source};
use crate::ir::Api;

/// What the `api` and `supported` attributes call the API that is read.
pub const API: &str = "opencl";

/// What was read, and the missing names for which some of it was left out.
pub struct Outcome {
    pub reading: Reading,
    pub slips: Vec<Slip>,
}

/// Reads a whole registry or, over `base`, a part of one. The result is still to be validated.
pub fn read(base: Option<Api>, source: &Arc<Source>, supplies: Supplies<'_>) -> Result<Outcome> {
    let root = xml::parse(source)?;
    check_api(&root, source, base.is_some())?;
    let is_layer = base.is_some();
    let mut reader = Reader {
        source,
        api: base.unwrap_or_else(|| Api { name: API.to_owned(), ..Api::default() }),
        names: Names::default(),
        headers: HashSet::new(),
        tags: tags::Tags::default(),
        left_out: HashSet::new(),
        supplies,
        slips: slips::Slips::default(),
        notes: Vec::new(),
    };
    reader.note_unknown_markup(&root);
    let providers = reader.providers(&root)?;
    let types = reader.declare_types(&root)?;
    let constants = reader.declare_constants(&root, &providers)?;

    // Constants cast to typedefs, and arrays take their lengths from constants.
    reader.read_types(&types, types::Stage::BeforeConstants)?;
    reader.read_values(&types, &constants)?;
    reader.read_types(&types, types::Stage::AfterConstants)?;
    reader.restore_type_order(&types);
    reader.read_commands(&root)?;
    reader.leave_out_dependents();

    reader.read_providers(&providers)?;
    reader.add_type_hints(&constants, &providers);
    reader.add_deprecations(&root, &constants, &providers);
    if is_layer {
        reader.keep_comments(&root, &constants);
    }
    reader.finish()
}

/// The state of reading one file. Each module beside this one adds a step.
struct Reader<'a> {
    source: &'a Arc<Source>,
    api: Api,
    names: Names<'a>,
    /// What is listed among the types but is a header.
    headers: HashSet<&'a str>,
    tags: tags::Tags,
    /// The items and extensions that a note has said to be left out.
    left_out: HashSet<String>,
    supplies: Supplies<'a>,
    slips: slips::Slips,
    notes: Vec<Note>,
}

impl Reader<'_> {
    fn scope(&self) -> Scope<'_> {
        Scope { api: &self.api, names: Some(&self.names) }
    }

    fn origin(&self, element: &Element<'_>) -> Origin {
        self.source.at(element.offset)
    }

    fn note(&mut self, kind: NoteKind, origin: &Origin, message: String) {
        self.notes.push(Note::new(kind, origin, message));
    }

    fn required<'e>(&self, element: &'e Element<'_>, attribute: &str) -> Result<&'e str> {
        element.value(attribute).ok_or_else(|| {
            Error::at(&self.origin(element), format!("<{}> has no `{attribute}`", element.name))
        })
    }

    fn finish(self) -> Result<Outcome> {
        if self.notes.len() > MAX_NOTES {
            let cause = format!("the file gives more than the limit of {MAX_NOTES} warnings");
            return Err(Error::at(&self.source.at(0), cause)
                .with_help(format!("the first is: {}", self.notes[0])));
        }
        Ok(Outcome { reading: Reading { api: self.api, notes: self.notes }, slips: self.slips.all })
    }
}

fn check_api(root: &Element<'_>, source: &Arc<Source>, is_layer: bool) -> Result<()> {
    if children(root, "feature").next().is_some() {
        return Ok(());
    }
    match root.child("feature").and_then(|feature| feature.attribute("api")) {
        Some(other) => {
            let cause = format!("this is the registry of `{}`, not of `{API}`", other.text);
            Err(Error::at(&source.at(other.offset), cause))
        }
        None if is_layer => Ok(()),
        None => {
            let cause = format!("the registry defines no version of `{API}`: it has no <feature>");
            Err(Error::at(&source.at(root.offset), cause))
        }
    }
}

/// Whether a list such as `opencl,vulkan` has the API. With no list, every API is meant.
fn names_api(list: Option<&str>) -> bool {
    list.is_none_or(|list| list.split([',', '|']).any(|api| api.trim() == API))
}

/// The children called `name`, but for those that are meant for another API.
fn children<'a>(parent: &'a Element<'a>, name: &'a str) -> impl Iterator<Item = &'a Element<'a>> {
    parent.elements().filter(move |child| child.name == name && names_api(child.value("api")))
}

/// The entries of all lists of one kind, such as each `<type>` of each `<types>`.
fn entries<'a>(
    root: &'a Element<'a>,
    list: &'a str,
    entry: &'a str,
) -> impl Iterator<Item = &'a Element<'a>> {
    children(root, list).flat_map(move |list| children(list, entry))
}

/// The error for a second definition that does not agree with the first.
fn conflict(name: &str, second: &Origin, first: &Origin) -> Error {
    let error =
        Error::at(second, format!("`{name}` is defined twice, and the definitions conflict"));
    match first.location() {
        Some(location) => error.with_help(format!("the first is at {location}")),
        None => error,
    }
}
