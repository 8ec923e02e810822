//! `--spec`: takes the prose for the selected items from a checkout of the spec.

use std::path::Path;

use crate::annotate::queries::QueryTypes;
use crate::diagnostic::{Error, Note, NoteKind, Origin, Result};
use crate::ir::{Api, Excerpts, Item, Provider, TypeDef, TypeKind};
use crate::read::spec;
use crate::select::Selection;

pub fn excerpts(
    checkout: &Path,
    api: &Api,
    selection: &Selection<'_>,
    notes: &mut Vec<Note>,
) -> Result<Excerpts> {
    let paths = spec::chapter_paths(checkout)?;
    let chapters = spec::read(&paths, &extensions(api, selection), spec::is_licensed, notes)?;
    let excerpts = spec::excerpts(&chapters, api);
    if excerpts.is_empty() {
        let folder = checkout.display();
        return Err(Error::new(format!(
            "{folder} has no chapter that describes this API under CC BY 4.0"
        ))
        .with_help("name the root of a checkout of OpenCL-Docs, which has the folder `api`"));
    }
    let mut lacking = core_subjects(selection, &QueryTypes::embedded()?);
    lacking.retain(|key| !excerpts.contains_key(key));
    if !lacking.is_empty() {
        let message = format!("the spec has no prose for `{}`", lacking.join("`, `"));
        notes.push(Note::new(NoteKind::LeftOut, &Origin::default(), message));
    }
    Ok(excerpts)
}

/// The extensions that the prose should speak of: those that the output has, in part or whole.
fn extensions<'a>(api: &'a Api, selection: &Selection<'a>) -> Vec<&'a str> {
    let has_section = |name: &str| {
        let mut providers = selection.sections.iter().filter_map(|section| section.provider);
        providers.any(|provider| provider.name() == name)
    };
    let is_selected =
        |name| api.item(name).is_some_and(|item| selection.contains(item.reference()));
    let extensions = api.extensions.iter().map(Provider::Extension);
    let present = extensions.filter(|own| has_section(own.name()) || own.items().all(is_selected));
    present.map(Provider::name).collect()
}

/// The selected commands, queries and fields of the core, all of which the spec should describe.
fn core_subjects(selection: &Selection<'_>, queries: &QueryTypes) -> Vec<String> {
    let core =
        selection.sections.iter().filter(|own| matches!(own.provider, Some(Provider::Version(_))));
    let keys = core.flat_map(|section| &section.items).flat_map(|item| match item {
        Item::Type(TypeDef { name, kind: TypeKind::Record(record), .. }) => {
            record.field_names().iter().map(|field| format!("{name}.{field}")).collect()
        }
        Item::Command(command) => vec![command.name.clone()],
        Item::Constant(constant) if queries.get(&constant.name).is_some() => {
            vec![constant.name.clone()]
        }
        _ => Vec::new(),
    });
    keys.collect()
}
