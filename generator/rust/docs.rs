//! What every item's docs say: what it means, its C declaration, what provides it, and its reference page.

use foldhash::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::context::{Context, EXPERIMENTAL_FEATURE};
use super::names;
use super::render::{Docs, Link, Links, Target, markdown};
use crate::annotate::Facts;
use crate::ir::{Api, Command, Deprecation, Field, Item, Phrase, Provider, Span, Type};
use crate::select::Section;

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
    /// The docs of an item under its C name, in a module that sees the names of `sys`.
    pub fn docs(&self, item: Item<'_>) -> Docs {
        let links = &|name: &str| self.link(name);
        let docs = self.declaration(self.description(item, links), item);
        let docs = match item {
            Item::Command(command) => self.parameter_docs(docs, command, links, |_| true),
            _ => docs,
        };
        self.excerpt(docs, item.name(), links).behind(self.feature(item))
    }

    /// What the item means: an annotation's text, or else the comment in its source. It may be empty.
    pub fn description(&self, item: Item<'_>, links: Links<'_>) -> Docs {
        match self.facts.docs.get(item.name()) {
            Some(text) => Docs::none().annotation(text, links),
            None => Docs::none().text(item.about().doc.as_deref().unwrap_or("")),
        }
    }

    /// What a field of the struct `owner` means. It may be empty.
    pub fn field_description(&self, owner: &str, field: &Field) -> Docs {
        match field.name.as_ref().and_then(|name| self.facts.docs.member(owner, name)) {
            Some(text) => Docs::none().annotation(text, &|name| self.link(name)),
            None => Docs::none().text(field.doc.as_deref().unwrap_or("")),
        }
    }

    fn declaration(&self, description: Docs, item: Item<'_>) -> Docs {
        let is_compact = self.options.is_compact;
        let mut declaration = self.api.c_declaration(item);
        let is_function = matches!(item, Item::Command(_) | Item::Macro(_));
        if is_function && is_compact {
            declaration = declaration.replace(",\n    ", ", ").replace("\n    ", "");
        }
        let source = self.provenance(item);
        if declaration.contains(['\n', '`']) || (is_function && !is_compact) {
            let source = if source.is_empty() { source } else { format!("From {source}") };
            return description.paragraph(source).code("c", &declaration);
        }
        let line = match source.is_empty() {
            true => format!("`{declaration}`"),
            false => format!("`{declaration}` from {source}"),
        };
        match self.facts.docs.get(item.name()) {
            Some(text) if is_compact && !text.contains('\n') => {
                Docs::none().lines(format!("{} {line}", description.as_str().replace('\n', " ")))
            }
            _ => description.lines(line),
        }
    }

    /// Adds a list of the parameters that have a text and that `is_shown` accepts by name.
    pub fn parameter_docs(
        &self,
        docs: Docs,
        command: &Command,
        links: Links<'_>,
        is_shown: impl Fn(&str) -> bool,
    ) -> Docs {
        let names = command.signature.parameters.iter().filter_map(|own| own.name.as_deref());
        let entry = |name| {
            let text = Phrase::from_backticks(self.facts.docs.member(&command.name, name)?);
            Some(format!("`{name}`: {}", markdown(&text, links)))
        };
        let entries: Vec<_> = names.filter(|name| is_shown(name)).filter_map(entry).collect();
        if entries.is_empty() { docs } else { docs.lines("# Parameters").bullets(entries) }
    }

    /// The link for a C name, in a module that sees the names of `sys`.
    pub fn link(&self, name: &str) -> Option<Link> {
        let target = match self.api.item(name) {
            // Which module has a command depends on the features, so its reference page stands in.
            Some(Item::Command(_)) | None => Target::Address(self.facts.reference_page(name)?),
            Some(item) => self.is_in_sys(item).then_some(Target::Label)?,
        };
        Some(Link { label: name.to_owned(), target })
    }

    /// Whether `sys` has the item under its C name, whichever features are on.
    pub fn is_in_sys(&self, item: Item<'_>) -> bool {
        let keeps_name = match item {
            Item::Type(definition) => names::type_name(&definition.name) == definition.name,
            Item::Constant(_) | Item::Macro(_) => {
                names::value(item.name()) == item.name() && !self.api.types.contains(item.name())
            }
            Item::Command(_) | Item::Variable(_) => false,
        };
        keeps_name && self.selection.contains(item.reference()) && self.feature(item).is_none()
    }

    /// The cargo feature that the item needs, besides that of its module.
    pub fn feature(&self, item: Item<'_>) -> Option<&'static str> {
        let section = self.selection.section(item.reference());
        (self.options.has_features && section.is_some_and(Section::is_experimental))
            .then_some(EXPERIMENTAL_FEATURE)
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

    /// `#[deprecated]`, if the selected version deprecates the item.
    pub fn deprecation(&self, item: Item<'_>) -> TokenStream {
        self.deprecation_naming(item, &|_| None)
    }

    /// Like [`Self::deprecation`], but the note calls the replacement by the label of its link.
    pub fn deprecation_naming(&self, item: Item<'_>, links: Links<'_>) -> TokenStream {
        let Some(mut note) = self.deprecated_since(item) else { return quote!() };
        if let Some(advice) = self.facts.instead.get(item.name()) {
            let mut renamed = Phrase::default();
            for span in Phrase::from_backticks(advice).spans() {
                match span {
                    Span::Text(text) => renamed.push_text(text),
                    Span::Code(name) => {
                        renamed.push_code(&links(name).map_or(name.clone(), |link| link.label));
                    }
                }
            }
            note += &format!(". {}", markdown(&renamed, &|_| None));
        }
        quote!(#[deprecated = #note])
    }

    fn deprecated_since(&self, item: Item<'_>) -> Option<String> {
        let title = &self.facts.title;
        match item.about().deprecated? {
            Deprecation::Always => Some(format!("deprecated by {title}")),
            Deprecation::Since(number) => (self.selection.version?.number >= number)
                .then(|| format!("since {title} {number}")),
        }
    }
}
