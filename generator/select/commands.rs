//! Selection by single commands: finds them, and the constants that go with them.

use foldhash::HashSet;

use super::closure::Closure;
use super::providers::Providers;
use super::{ProviderIndex, Request};
use crate::annotate::Annotated;
use crate::diagnostic::{Error, Result};
use crate::ir::{Api, Command, Constant, Item, Provider, Reference};
use crate::pattern::Pattern;

/// The commands that the request names. As with extensions, a glob passes over experimental ones.
pub fn named<'a>(
    api: &'a Api,
    request: &Request,
    providers: &Providers<'a>,
    index: &ProviderIndex<'a>,
) -> Result<Vec<&'a Command>> {
    let mut commands = Vec::new();
    for text in &request.commands {
        let pattern = Pattern::new(text, &request.origin(text))?;
        let is_name = matches!(pattern, Pattern::Name(_));
        let mut matches = pattern.find(&api.commands);
        let Some(&first) = matches.first() else {
            let what = if is_name { "command" } else { "command that matches" };
            return Err(Error::unknown(&request.origin(text), what, text, api.commands.names()));
        };
        let usable = |provider: &Provider<'_>| {
            let is_wanted = is_name || request.experimental || !provider.is_experimental();
            providers.contains(*provider) || (providers.allows(*provider) && is_wanted)
        };
        matches.retain(|command| {
            let own = index.of(&command.name);
            own.is_empty() || own.iter().any(usable)
        });
        if matches.is_empty() {
            let own = index.of(&first.name);
            return Err(match own.iter().any(|provider| providers.allows(*provider)) {
                true => Error::new(format!("`{text}` matches only experimental commands"))
                    .with_help("add --experimental, or name them in full"),
                false => providers.too_new(&first.name, own),
            });
        }
        commands.extend(matches);
    }
    // The order of the flags must not decide under which extension a shared type is filed.
    commands.sort_by_key(|command| &command.name);
    Ok(commands)
}

/// What a user of `commands` needs besides their types: the values of those types, and error codes.
/// They come from the selected providers and from the commands' own.
pub fn followers<'a>(
    annotated: &'a Annotated,
    commands: &[&'a Command],
    providers: &Providers<'a>,
    index: &ProviderIndex<'a>,
) -> Vec<Item<'a>> {
    let Annotated { api, facts, .. } = annotated;
    let own_extensions: HashSet<_> = (commands.iter())
        .filter_map(|command| index.of(&command.name).iter().find(|p| providers.allows(**p)))
        .map(|provider| provider.name())
        .collect();
    let in_scope = |item: &Item<'_>| {
        let own = index.of(item.name());
        api.versions.is_empty()
            || own.iter().any(|p| providers.contains(*p) || own_extensions.contains(p.name()))
    };

    let companions = commands.iter().filter_map(|command| facts.companions.get(&command.name));
    let mut items: Vec<_> =
        companions.flatten().filter_map(|name| api.item(name)).filter(in_scope).collect();
    let mut used = Closure::new(annotated);
    used.add(commands.iter().copied().map(Item::Command).chain(items.iter().copied()));

    let is_used =
        |ty: &String| used.contains(Reference::Type(ty)) && !facts.general_types.contains(ty);
    let follows = |constant: &&Constant| {
        facts.error_codes.contains(&constant.name)
            || constant.types.iter().any(is_used)
            // Nothing tells which function takes a header's macro.
            || (api.import.is_some() && constant.types.is_empty())
    };
    items.extend(api.constants.iter().filter(follows).map(Item::Constant).filter(in_scope));
    items
}
