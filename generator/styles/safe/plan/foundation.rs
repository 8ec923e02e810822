//! Checks that a registry still has what the hand-written runtime takes for granted.

use std::cell::LazyCell;

use super::types::Types;
use super::warning::how_to_review;
use super::{Inputs, Plan};
use crate::contract::Review;
use crate::diagnostic::{Error, Result};
use crate::ir::{Api, Constant, DataModel, Item, Type, TypeKind};
use crate::layout::Layouts;
use crate::read;
use crate::rust::names::handle_target;
use crate::styles::safe::runtime::{Need, Question, Runtime, Template};

/// Whether `name` is a struct that the runtime knows, and no longer as it knows it.
pub fn is_changed_struct(api: &Api, runtime: &Runtime, name: &str) -> bool {
    let Some(known) = runtime.mirrored_struct(name) else {
        return false;
    };
    let ty = Type::named(name);
    let Some(TypeKind::Record(record)) = api.definition(api.resolve(&ty)) else {
        return api.types.contains(name);
    };
    let size = Layouts::new(api, DataModel::Lp64).of(&ty).map(|layout| layout.size);
    let mut fields = record.fields.iter().map(|field| field.name.as_deref());
    size != Some(known.size) || known.fields.iter().any(|field| fields.next() != Some(Some(field)))
}

pub fn check_items(inputs: &Inputs<'_>) -> Result<()> {
    for name in inputs.runtime.required().map(Need::name) {
        match inputs.api.item(name).filter(|item| inputs.selection.contains(item.reference())) {
            None => {
                return Err(Error::new(format!(
                    "the safe style is built on `{name}`, which the registry lacks"
                ))
                .with_help(
                    "give a registry that has the core of the API, and add this one to it with --layer",
                ));
            }
            Some(Item::Command(command)) if inputs.review(name) != Review::Valid => {
                let cause = format!(
                    "the safe style is built on `{name}`, whose signature or contract has changed since it was reviewed"
                );
                return Err(Error::at(&command.about.origin, cause).with_help(
                    inputs
                        .contracts
                        .get(name)
                        .map(|entry| how_to_review(inputs.api, command, entry, ""))
                        .unwrap_or_default(),
                ));
            }
            Some(item) if is_changed_struct(inputs.api, inputs.runtime, name) => {
                let cause =
                    format!("the safe style is built on `{name}`, whose fields have changed");
                return Err(Error::at(&item.about().origin, cause));
            }
            Some(_) => {}
        }
    }
    Ok(())
}

/// Refuses a mark that names nothing, which would otherwise leave its code out in silence.
pub fn check_marks(inputs: &Inputs<'_>) -> Result<()> {
    // Another registry may lack an item for good reason, so the embedded one has the last word.
    let embedded = LazyCell::new(read::embedded);
    for (question, origin) in inputs.runtime.templates().iter().flat_map(Template::questions) {
        match &question {
            Question::Selected(name) if inputs.api.item(name).is_none() => {
                if let Ok(api) = &*embedded
                    && api.item(name).is_none()
                {
                    return Err(Error::unknown(&origin, "item", name, api.items().map(Item::name)));
                }
            }
            Question::Allocator(name) if !inputs.rules.allocators.contains_key(name.as_str()) => {
                return Err(Error::unknown(
                    &origin,
                    "allocator",
                    name,
                    inputs.rules.allocators.keys().copied(),
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn check_handles(inputs: &Inputs<'_>, types: &Types<'_>) -> Result<()> {
    let api = inputs.api;
    let handles = inputs.runtime.required().filter(|need| matches!(need, Need::Handle(_)));
    let is_usual = |name: &&str| {
        let object = types.objects.get(name);
        object.is_some_and(|object| handle_target(api, object.tag) == format!("_{name}"))
    };
    let Some(name) = handles.map(Need::name).find(|name| !is_usual(name)) else {
        return Ok(());
    };
    let origin = api.types.get(name).map(|ty| ty.about.origin.clone()).unwrap_or_default();
    let cause = format!("the safe style needs `{name}` to point to an opaque `struct _{name}`");
    Err(Error::at(&origin, cause))
}

/// `non_queries` are the selected constants that no query takes.
pub fn check_constants(plan: &Plan<'_>, non_queries: &[&Constant]) -> Result<()> {
    let needs = plan.inputs.runtime.required().filter(|need| matches!(need, Need::Generated(_)));
    let mut constants = needs.filter_map(|need| plan.inputs.api.constants.get(need.name()));
    let Some(Constant { name, about, .. }) = constants.find(|c| !plan.has_rust_form(&c.name))
    else {
        return Ok(());
    };
    let (lost, help) = match non_queries.iter().any(|constant| constant.name == *name) {
        true => ("type", "give it the type of the parameter that takes it, under [[constants]]"),
        false => ("result type", "give it the type that it returns, under [safe.queries.types]"),
    };
    let cause = format!("the safe style is built on `{name}`, which has lost its {lost}");
    Err(Error::at(&about.origin, cause).with_help(help))
}
