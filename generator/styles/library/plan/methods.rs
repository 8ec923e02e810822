//! Gives each shim and getter a name that no other method of its type has.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

use super::fields::Fields;
use super::names::{claim, starting_with_letter, without_start, without_word};
use super::shim::Shim;
use super::wrappers::Wrappers;
use crate::contract::Review;
use crate::contract::rules::Rules;
use crate::diagnostic::{Error, Result};
use crate::rust::names::member;

const LIBRARY_METHODS: [&str; 4] = ["load", "from_api", "api", "has"];
const WRAPPER_METHODS: [&str; 5] = ["as_raw", "into_raw", "from_raw", "new", "c_message"];

/// Stated names come first, and reviewed shims next, so that a new C function renames no safe method.
pub fn name(
    rules: &Rules<'_>,
    wrappers: &Wrappers<'_>,
    shims: &mut [Shim<'_>],
    fields: &mut [Fields<'_>],
) -> Result<()> {
    let mut scopes = Scopes::default();
    for shim in shims.iter_mut() {
        let Some(name) = shim.entry.rule.name.as_ref().map(|name| name.get_ref()) else { continue };
        if !scopes.of(shim.owner()).insert(name.clone()) {
            let origin = &rules.library.command_origins[shim.command.name.as_str()];
            return Err(Error::at(origin, format!("another method has the name `{name}`")));
        }
        shim.name = member(name);
    }
    for Fields { wrapper, getters, .. } in fields {
        for getter in getters {
            let name = starting_with_letter(getter.field.to_snake_case());
            getter.name = claim(scopes.of(Some(&wrapper.identity)), name.clone(), name);
        }
    }
    let prefix = rules.prefix.to_snake_case();
    let mut unnamed: Vec<_> =
        shims.iter_mut().filter(|own| own.entry.rule.name.is_none()).collect();
    unnamed.sort_by_key(|shim| shim.entry.review != Review::Valid);
    for shim in unnamed {
        let whole = starting_with_letter(shim.command.name.to_snake_case());
        let mut short = without_word(&whole, &prefix);
        if let Some(object) = shim.owner().map(|owner| &wrappers.objects[owner]) {
            short = match object.ty.rule.and_then(|rule| rule.noun.as_ref()) {
                Some(noun) => without_start(short, &noun.to_snake_case()),
                None => without_word(short, without_word(&object.ty.name.to_snake_case(), &prefix)),
            };
        }
        shim.name = claim(scopes.of(shim.owner()), short.to_owned(), whole.clone());
    }
    Ok(())
}

/// The names of the methods of each type, by its identity. `None` is the library.
#[derive(Default)]
struct Scopes(HashMap<Option<String>, HashSet<String>>);

impl Scopes {
    fn of(&mut self, owner: Option<&str>) -> &mut HashSet<String> {
        let own: &[&str] = if owner.is_some() { &WRAPPER_METHODS } else { &LIBRARY_METHODS };
        let scope = self.0.entry(owner.map(str::to_owned));
        scope.or_insert_with(|| own.iter().map(|&name| name.to_owned()).collect())
    }
}
