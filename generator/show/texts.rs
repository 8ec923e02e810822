//! What the docs of generated code say of an item, as text for a terminal.

use crate::annotate::{CommandErrors, Facts};
use crate::diagnostic::Result;
use crate::ir::{Api, Item};
use crate::rust::render::Docs;

/// The item's own text, and then that of each field or parameter.
pub fn documentation(facts: &Facts, item: Item<'_>) -> String {
    let own = match facts.docs.get(item.name()) {
        Some(text) => text.split("\n\n").fold(Docs::none(), Docs::paragraph),
        None => Docs::none().lines(item.about().doc.as_deref().unwrap_or_default()),
    };
    let members = item.member_names().into_iter().filter_map(|member| {
        Some(format!("{member}: {}", facts.docs.member(item.name(), member)?))
    });
    own.bullets(members).as_str().to_owned()
}

/// The codes that the spec lets a command return, one on each line.
pub fn errors(api: &Api, item: Item<'_>) -> Result<String> {
    let errors = CommandErrors::embedded()?;
    let codes = errors.of(item.name()).iter().filter(|code| api.constants.contains(code));
    Ok(codes.map(|code| format!("{code}\n")).collect())
}
