//! What every item's docs say: its C declaration, what provides it, and its reference page.

use foldhash::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::Context;
use crate::annotate::Facts;
use crate::ir::{Api, Deprecation, Item, Provider, Type};
use crate::rust::render::Docs;

/// For a typedef that only one command takes, that command, whose page lists the values.
pub struct PagesByType<'a>(HashMap<&'a str, Option<&'a str>>);

impl<'a> PagesByType<'a> {
    pub fn new(api: &'a Api, facts: &Facts) -> Self {
        let mut takers = HashMap::default();
        let core = api.versions.iter().flat_map(|version| Provider::Version(version).items());
        for command in core.filter_map(|name| api.commands.get(name)) {
            for parameter in &command.signature.parameters {
                let ty =
                    if let Type::Pointer { to, .. } = &parameter.ty { to } else { &parameter.ty };
                if let Some(name) = ty.name().filter(|name| !facts.general_types.contains(*name)) {
                    takers
                        .entry(name)
                        .and_modify(|only| *only = None)
                        .or_insert(Some(command.name.as_str()));
                }
            }
        }
        Self(takers)
    }
}

impl Context<'_> {
    pub fn docs(&self, item: Item<'_>) -> Docs {
        let docs = Docs::none().text(item.about().doc.as_deref().unwrap_or(""));
        let mut declaration = self.api.c_declaration(item);
        let is_function = matches!(item, Item::Command(_) | Item::Macro(_));
        if is_function && self.options.is_compact {
            declaration = declaration.replace(",\n    ", ", ").replace("\n    ", "");
        }
        let source = self.provenance(item);
        if declaration.contains(['\n', '`']) || (is_function && !self.options.is_compact) {
            let docs =
                if source.is_empty() { docs } else { docs.paragraph(format!("From {source}")) };
            docs.code("c", &declaration)
        } else if source.is_empty() {
            docs.lines(format!("`{declaration}`"))
        } else {
            docs.lines(format!("`{declaration}` from {source}"))
        }
    }

    /// What provides the item and where to read of it, to follow "from". Empty if nothing does.
    pub fn provenance(&self, item: Item<'_>) -> String {
        let providers = self.selection.providers(item.name());
        // An extension's list repeats the core types and error codes that it uses.
        let providers = match providers {
            [first @ Provider::Version(_), ..] => std::slice::from_ref(first),
            _ => providers,
        };
        let title = |provider: &Provider<'_>| match provider {
            Provider::Version(_) => self.provider_title(*provider),
            _ if provider.is_experimental() => format!("`{}` (experimental)", provider.name()),
            _ => format!("`{}`", provider.name()),
        };
        let mut text = providers.iter().map(title).collect::<Vec<_>>().join(" or ");
        if text.is_empty() && self.api.versions.is_empty() {
            return text;
        }
        text += if text.is_empty() { "no version or extension." } else { "." };
        match self.reference_page(item, providers) {
            Some(url) if self.options.is_compact => format!("{text} [Reference]({url})"),
            Some(url) => format!("{text}\n[Reference]({url})"),
            None => text,
        }
    }

    fn reference_page(&self, item: Item<'_>, providers: &[Provider<'_>]) -> Option<String> {
        let page = |name: &str| self.facts.reference_page(name);
        let ty = match item {
            Item::Constant(constant) => constant.types.first().map(String::as_str),
            Item::Type(definition) => Some(definition.name.as_str()),
            _ => None,
        };
        page(item.name()).or_else(|| match providers.first()? {
            Provider::Extension(extension) => page(&extension.name),
            Provider::Version(_) => page((*self.pages_by_type.0.get(ty?)?)?),
        })
    }

    /// The note for `#[deprecated]`, if the selected version deprecates the item.
    pub fn deprecation_note(&self, item: Item<'_>) -> Option<String> {
        let title = &self.facts.title;
        match item.about().deprecated? {
            Deprecation::Always => Some(format!("deprecated by {title}")),
            Deprecation::Since(number) => (self.selection.version?.number >= number)
                .then(|| format!("since {title} {number}")),
        }
    }

    /// `#[deprecated]`, if the selected version deprecates the item.
    pub fn deprecation(&self, item: Item<'_>) -> TokenStream {
        self.deprecation_note(item).map(|note| quote!(#[deprecated = #note])).unwrap_or_default()
    }
}
