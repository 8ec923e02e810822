//! The checks that later passes rely on. `docs/input.md` lists them.

mod expansion;
mod imported;
mod providers;
mod types;
mod values;

use super::limits::{MAX_NAME_LENGTH, MAX_NESTING};
use crate::diagnostic::{Error, Origin, Result};
use crate::ir::{Api, Import, Item, Reference};

/// Fails unless `api` is sound: its names are plain, its references resolve, and recursion over
/// it ends soon.
pub fn validate(api: &Api) -> Result<()> {
    let nowhere = Origin::default();
    check_label(&api.name, &nowhere)?;
    api.groups.names().try_for_each(|name| check_label(name, &nowhere))?;
    api.import.iter().try_for_each(|import| check_import(import, &nowhere))?;
    for item in api.items() {
        in_item(item, check_identifier(item.name()).and_then(|()| check_nesting(item)))?;
        check_unique(api, item)?;
        check_references(api, item)?;
    }
    let sizes = expansion::check(api)?;
    for item in api.items() {
        in_item(item, values::check(api, item).and_then(|()| types::check(api, &sizes, item)))?;
    }

    providers::check(api)
}

/// Whether `name` is a C identifier in ASCII, within the limit of length.
pub fn is_identifier(name: &str) -> bool {
    is_made_of(name, b"_") && !name.starts_with(|first: char| first.is_ascii_digit())
}

/// Whether `name` is harmless in a path, a string or a document, as `ErrorCodes.0` and `stdc++` are.
pub(super) fn is_label(name: &str) -> bool {
    is_made_of(name, b"_.+-") && !name.starts_with(['.', '-'])
}

fn is_made_of(name: &str, marks: &[u8]) -> bool {
    (1..=MAX_NAME_LENGTH).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
}

pub(super) fn check_import(import: &Import, origin: &Origin) -> Result<()> {
    check_label(&import.target, origin)?;
    import.soname.iter().try_for_each(|soname| check_label(soname, origin))?;
    match import.symbols.values().find(|symbol| !is_made_of(symbol, b"_.$@?")) {
        Some(symbol) => {
            Err(Error::at(origin, format!("`{symbol}` cannot be the name of a symbol")))
        }
        None => Ok(()),
    }
}

pub(super) fn check_label(name: &str, origin: &Origin) -> Result<()> {
    if is_label(name) {
        return Ok(());
    }
    Err(Error::at(origin, format!("`{name}` cannot be the name of a library, target or group"))
        .with_help("it may have letters, digits and `_.+-`, and does not start with `.` or `-`"))
}

/// The cause of a fault, which the caller places.
type Check<T = ()> = Result<T, String>;

fn ensure(holds: bool, cause: impl FnOnce() -> String) -> Check {
    if holds { Ok(()) } else { Err(cause()) }
}

fn within<T>(name: &str, origin: &Origin, check: Check<T>) -> Result<T> {
    check.map_err(|cause| Error::at(origin, format!("in `{name}`: {cause}")))
}

fn in_item<T>(item: Item<'_>, check: Check<T>) -> Result<T> {
    within(item.name(), &item.about().origin, check)
}

fn check_identifier(name: &str) -> Check {
    ensure(name.len() <= MAX_NAME_LENGTH, || {
        format!("a name is longer than the limit of {MAX_NAME_LENGTH}")
    })?;
    ensure(is_identifier(name), || format!("`{name}` is not a C identifier"))
}

/// Checks that each of the names of fields or parameters is plain, and stands once.
fn check_distinct(what: &str, mut names: Vec<&str>) -> Check {
    names.iter().try_for_each(|name| check_identifier(name))?;
    names.sort_unstable();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(format!("two {what} are called `{}`", pair[0])),
        None => Ok(()),
    }
}

fn check_depth(depth: usize) -> Check {
    ensure(depth <= MAX_NESTING, || format!("it nests deeper than the limit of {MAX_NESTING}"))
}

fn check_nesting(item: Item<'_>) -> Check {
    check_depth(expansion::Extent::of(item).depth)
}

/// C has one namespace for values, and a registry puts its types there too.
fn check_unique(api: &Api, item: Item<'_>) -> Result<()> {
    let name = item.name();
    let command = || api.commands.get(name).map(Item::Command);
    let constant = || api.constants.get(name).map(Item::Constant);
    let macro_ = || api.macros.get(name).map(Item::Macro);
    let variable = || api.variables.get(name).map(Item::Variable);
    let other = match item {
        Item::Type(_) if api.import.is_none() => {
            constant().or_else(command).or_else(macro_).or_else(variable)
        }
        Item::Type(_) | Item::Constant(_) => None,
        Item::Macro(_) => constant(),
        Item::Command(_) => constant().or_else(macro_),
        Item::Variable(_) => constant().or_else(macro_).or_else(command),
    };
    let Some(other) = other else { return Ok(()) };
    let error = Error::at(
        &item.about().origin,
        format!("`{name}` is defined twice, as items of different kinds"),
    );
    Err(match other.about().origin.location() {
        Some(location) => error.with_help(format!("the other is at {location}")),
        None => error,
    })
}

fn check_references(api: &Api, item: Item<'_>) -> Result<()> {
    let mut missing = None;
    item.for_each_reference(&mut |reference| {
        let exists = match reference {
            Reference::Type(name) => api.types.contains(name),
            Reference::Value(name) => {
                let is_callee = matches!(item, Item::Command(_)) && api.commands.contains(name);
                is_callee || api.constants.contains(name) || api.macros.contains(name)
            }
        };
        missing = missing.or((!exists).then_some(reference));
    });
    let origin = &item.about().origin;
    match missing {
        Some(Reference::Type(name)) => Err(Error::unknown(origin, "type", name, api.types.names())),
        Some(Reference::Value(name)) => {
            Err(Error::unknown(origin, "constant", name, api.constants.names()))
        }
        None => Ok(()),
    }
}
