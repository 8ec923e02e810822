//! Chooses what to generate: a version, extensions and commands, with all that they need.

mod closure;
mod commands;
mod providers;

use foldhash::HashMap;

use closure::Closure;
use providers::Providers;

use crate::annotate::Annotated;
use crate::diagnostic::{Origin, Result};
use crate::ir::{Api, Command, Item, Provider, Reference, Version};

/// What the user asked for. The default is all that is not experimental.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub version: Option<String>,
    /// Names, globs or `none`.
    pub extensions: Vec<String>,
    pub experimental: bool,
    /// Names or globs. With any, the version limits the selection and adds nothing to it.
    pub commands: Vec<String>,
    /// Where a config file has the version, names and globs above, by their text.
    pub origins: HashMap<String, Origin>,
}

impl Request {
    fn origin(&self, text: &str) -> Origin {
        self.origins.get(text).cloned().unwrap_or_default()
    }
}

pub struct Selection<'a> {
    /// `None` for an API without versions.
    pub version: Option<&'a Version>,
    /// The command that finds the commands of extensions, if any is selected.
    pub lookup: Option<&'a Command>,
    /// In the registry's order. None is empty, and each item is in one.
    pub sections: Vec<Section<'a>>,
    index: ProviderIndex<'a>,
    section_numbers: HashMap<Reference<'a>, usize>,
}

/// The items that are filed under one version or extension.
pub struct Section<'a> {
    /// `None` for items that no provider lists, such as all of a header's.
    pub provider: Option<Provider<'a>>,
    /// Types, constants, macros, commands, variables; each kind in its order of declaration.
    pub items: Vec<Item<'a>>,
}

impl<'a> Section<'a> {
    /// No item outside such sections refers to one within.
    pub fn is_experimental(&self) -> bool {
        self.provider.is_some_and(Provider::is_experimental)
    }

    pub fn commands(&self) -> impl Iterator<Item = &'a Command> {
        self.items.iter().filter_map(|item| match item {
            Item::Command(command) => Some(*command),
            _ => None,
        })
    }
}

impl<'a> Selection<'a> {
    pub fn items(&self) -> impl Iterator<Item = Item<'a>> {
        self.sections.iter().flat_map(|section| section.items.iter().copied())
    }

    pub fn commands(&self) -> impl Iterator<Item = &'a Command> {
        self.sections.iter().flat_map(Section::commands)
    }

    pub fn contains(&self, item: Reference<'_>) -> bool {
        self.section_numbers.contains_key(&item)
    }

    pub fn section(&self, item: Reference<'_>) -> Option<&Section<'a>> {
        self.section_numbers.get(&item).map(|number| &self.sections[*number])
    }

    /// Every version and extension that provides the item, selected or not; versions first.
    pub fn providers(&self, name: &str) -> &[Provider<'a>] {
        self.index.of(name)
    }

    pub fn has_experimental(&self) -> bool {
        self.sections.iter().any(Section::is_experimental)
    }
}

/// For each item, what provides it.
struct ProviderIndex<'a>(HashMap<&'a str, Vec<Provider<'a>>>);

impl<'a> ProviderIndex<'a> {
    fn new(api: &'a Api) -> Self {
        let mut index = HashMap::<_, Vec<Provider<'a>>>::default();
        for provider in api.providers() {
            for name in provider.items() {
                let known = index.entry(name).or_default();
                if known.last().is_none_or(|last| last.name() != provider.name()) {
                    known.push(provider);
                }
            }
        }
        Self(index)
    }

    fn of(&self, name: &str) -> &[Provider<'a>] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

/// `runtime` names items that a style's own code uses. Each is added if the version has it.
pub fn select<'a>(
    annotated: &'a Annotated,
    request: &Request,
    runtime: &[&str],
) -> Result<Selection<'a>> {
    let Annotated { api, facts, .. } = annotated;
    let index = ProviderIndex::new(api);
    let providers = Providers::choose(api, request)?;
    let mut roots = requested_items(annotated, request, &providers, &index)?;

    let in_version = |name: &&str| {
        let own = index.of(name);
        own.is_empty()
            || own.iter().any(|p| matches!(p, Provider::Version(_)) && providers.allows(*p))
    };
    roots.extend(runtime.iter().copied().filter(in_version).filter_map(|name| api.item(name)));
    roots.extend(facts.errors.iter().filter_map(|errors| api.item(&errors.missing_command)));

    // An extension may offer a command that a later version took over under the same name.
    let is_extension_command =
        |item: &Item<'_>| matches!(item, Item::Command(_)) && !in_version(&item.name());
    let lookups = facts.extension_lookup.iter().map(String::as_str);
    let lookup = (lookups.filter(in_version).find_map(|name| api.commands.get(name)))
        .filter(|_| roots.iter().any(is_extension_command));
    roots.extend(lookup.map(Item::Command));

    let sections = file_items(annotated, roots, &providers, &index);
    let numbered = sections.iter().enumerate();
    let section_numbers = numbered
        .flat_map(|(number, section)| {
            section.items.iter().map(move |item| (item.reference(), number))
        })
        .collect();
    Ok(Selection { version: providers.version, lookup, sections, index, section_numbers })
}

fn requested_items<'a>(
    annotated: &'a Annotated,
    request: &Request,
    providers: &Providers<'a>,
    index: &ProviderIndex<'a>,
) -> Result<Vec<Item<'a>>> {
    let api = &annotated.api;
    let by_command = !request.commands.is_empty();
    let whole = api.providers().filter(|provider| {
        providers.contains(*provider) && !(by_command && matches!(provider, Provider::Version(_)))
    });
    let mut items: Vec<_> =
        whole.flat_map(|p| providers.items(p)).filter_map(|name| api.item(name)).collect();
    if by_command {
        let commands = commands::named(api, request, providers, index)?;
        items.extend(commands::followers(annotated, &commands, providers, index));
        items.extend(commands.into_iter().map(Item::Command));
    } else if api.versions.is_empty()
        || (request.extensions.is_empty() && providers.version == api.versions.iter().next_back())
    {
        items.extend(api.items().filter(|item| index.of(item.name()).is_empty()));
    }
    Ok(items)
}

/// Closes `roots` over what they need, and files each item under a provider.
fn file_items<'a>(
    annotated: &'a Annotated,
    roots: Vec<Item<'a>>,
    providers: &Providers<'a>,
    index: &ProviderIndex<'a>,
) -> Vec<Section<'a>> {
    let api = &annotated.api;
    // The first provider that is selected, else the first that could be, else the first of all.
    let best = |item: Item<'_>, admits: &dyn Fn(&Provider<'a>) -> bool| {
        let candidates = index.of(item.name()).iter().copied().filter(admits);
        candidates
            .min_by_key(|p| (!providers.contains(*p), !providers.allows(*p), p.is_experimental()))
    };
    let mut experimental_roots = Vec::new();
    let mut stable_roots = Vec::new();
    for root in roots {
        match best(root, &|_| true).filter(|provider| provider.is_experimental()) {
            Some(provider) => experimental_roots.push((root, provider)),
            None => stable_roots.push(root),
        }
    }

    let mut closure = Closure::new(annotated);
    let mut homes = HashMap::default();
    for item in closure.add(stable_roots) {
        homes.insert(item.reference(), best(item, &|p| !p.is_experimental()).map(Provider::name));
    }
    for (root, user) in experimental_roots {
        for item in closure.add([root]) {
            homes.insert(
                item.reference(),
                Some(best(item, &|p| p.is_experimental()).unwrap_or(user).name()),
            );
        }
    }

    let mut filed = HashMap::<_, Vec<_>>::default();
    for item in api.items() {
        if let Some(home) = homes.get(&item.reference()) {
            filed.entry(*home).or_default().push(item);
        }
    }
    (api.providers().map(Some).chain([None]))
        .filter_map(|provider| {
            Some(Section { provider, items: filed.remove(&provider.map(Provider::name))? })
        })
        .collect()
}
