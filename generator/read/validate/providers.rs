//! Checks versions and extensions.

use super::{Check, check_depth, check_identifier, ensure, within};
use crate::diagnostic::{Error, Origin, Result};
use crate::ir::{Api, Condition, Extension, Provider};

pub fn check(api: &Api) -> Result<()> {
    for (earlier, later) in api.versions.iter().zip(api.versions.iter().skip(1)) {
        let ascends = ensure(earlier.number < later.number, || {
            format!(
                "its number {} does not come after the {} of `{}`",
                later.number, earlier.number, earlier.name
            )
        });
        within(&later.name, &later.origin, ascends)?;
    }
    for version in &api.versions {
        check_provider(api, Provider::Version(version), &version.origin)?;
    }
    for extension in &api.extensions {
        check_provider(api, Provider::Extension(extension), &extension.origin)?;
        check_extension(api, extension)?;
    }
    Ok(())
}

fn check_provider(api: &Api, provider: Provider<'_>, origin: &Origin) -> Result<()> {
    let name = provider.name();
    within(name, origin, check_identifier(name))?;
    for when in provider.provisions().iter().filter_map(|provision| provision.when.as_ref()) {
        within(name, origin, check_condition(when, 1))?;
    }
    match provider.items().find(|item| api.item(item).is_none()) {
        Some(missing) => {
            Err(Error::unknown(origin, "item", missing, api.items().map(|item| item.name())))
        }
        None => Ok(()),
    }
}

fn check_extension(api: &Api, extension: &Extension) -> Result<()> {
    let Extension { name, origin, .. } = extension;
    within(
        name,
        origin,
        ensure(!api.versions.contains(name), || "it is also a version".to_owned()),
    )?;
    within(
        name,
        origin,
        extension.depends.iter().try_for_each(|depends| check_condition(depends, 1)),
    )?;
    let mut successors = extension.promoted_to.iter().chain(&extension.obsoleted_by);
    match successors.find(|name| !api.versions.contains(name) && !api.extensions.contains(name)) {
        Some(missing) => Err(Error::unknown(
            origin,
            "version or extension",
            missing,
            api.providers().map(Provider::name),
        )),
        None => Ok(()),
    }
}

fn check_condition(condition: &Condition, depth: usize) -> Check {
    check_depth(depth)?;
    match condition {
        Condition::Has(name) => check_identifier(name),
        Condition::Not(inner) => check_condition(inner, depth + 1),
        Condition::All(terms) | Condition::Any(terms) => {
            ensure(!terms.is_empty(), || "a condition is empty".to_owned())?;
            terms.iter().try_for_each(|term| check_condition(term, depth + 1))
        }
    }
}
