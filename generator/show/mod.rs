//! Answers questions about one API, as text for a terminal.

pub mod list;
mod number;
mod outline;
mod texts;

use anstyle::Style;

use crate::annotate::Annotated;
use crate::annotate::queries::QueryTypes;
use crate::contract::{Contracts, Parameters, fingerprint};
use crate::diagnostic::{Error, Note, NoteKind, Origin, Result, printable};
use crate::diff::{Side, Subject, deprecation_text, facts};
use crate::ir::{Api, Item, Provider, Type};
use crate::rust::render::Code;
use crate::rust::{Context, Options, primitive_name};
use crate::select::{Request, select};
use crate::styles::{Input, STYLES};

/// What `name` is: an item, a version, an extension, or the value of some constants.
pub fn describe(annotated: &Annotated, notes: &[Note], name: &str) -> Result<String> {
    let api = &annotated.api;
    if number::is_number(name) {
        return number::constants(api, &annotated.facts, name);
    }

    let name = c_name(api, name).filter(|_| api.item(name).is_none()).unwrap_or(name);
    let mut pages = Vec::new();
    // A header may have both `struct stat` and `stat()`.
    for item in api.items().filter(|item| item.name() == name) {
        pages.push(item_page(annotated, item)?.0);
    }
    pages.extend(
        api.providers().filter(|own| own.name() == name).map(|own| provider_page(annotated, own).0),
    );
    if !pages.is_empty() {
        return Ok(pages.join("\n"));
    }
    let subject = format!("`{name}` ");
    match notes
        .iter()
        .find(|note| note.kind == NoteKind::LeftOut && note.message.starts_with(&subject))
    {
        Some(note) => Err(Error::new(&note.message)),
        None => {
            let known = api.items().map(Item::name).chain(api.providers().map(Provider::name));
            Err(Error::unknown(&Origin::default(), "item, version or extension", name, known))
        }
    }
}

/// The item behind a name that only `sys` has: `PFN_clFinish`, or `CL_QUEUE_SIZE_U64`.
fn c_name<'n>(api: &Api, name: &'n str) -> Option<&'n str> {
    if let Some(command) = name.strip_prefix("PFN_") {
        return api.commands.contains(command).then_some(command);
    }
    let (constant, suffix) = name.rsplit_once('_')?;
    let other_types = api.constants.get(constant)?.types.iter().skip(1);
    let mut primitives = other_types.filter_map(|ty| api.primitive(&Type::named(ty)));
    primitives.any(|own| primitive_name(own).to_uppercase() == suffix).then_some(constant)
}

/// Indented blocks under headings.
#[derive(Default)]
struct Page(String);

impl Page {
    /// An empty block is left out.
    fn add(&mut self, heading: &str, block: &str) {
        const BOLD: Style = Style::new().bold();
        if block.trim().is_empty() {
            return;
        }
        let gap = if self.0.is_empty() { "" } else { "\n" };
        self.0 += &format!("{gap}{BOLD}{heading}{BOLD:#}\n");
        for line in printable(block.trim()).lines() {
            self.0 += format!("    {line}").trim_end();
            self.0.push('\n');
        }
    }

    fn add_rust(&mut self, heading: &str, code: Code) -> Result<()> {
        self.add(heading, &outline::outline(&code.finish()?)?);
        Ok(())
    }
}

fn item_page(annotated: &Annotated, item: Item<'_>) -> Result<Page> {
    let api = &annotated.api;
    let selection = select(annotated, &Request { experimental: true, ..Request::default() }, &[])?;
    let options = Options { has_linked: true, ..Options::default() };
    let context = Context::new(annotated, &selection, options);

    let mut page = Page::default();
    page.add("C", &api.c_declaration(item));
    page.add("Documentation", &texts::documentation(&annotated.facts, item));
    page.add("Errors", &texts::errors(api, item)?);
    let side = Side::new(api);
    let heading = if side.listed_by(item.name()).is_empty() { "Needed by" } else { "Provided by" };
    let providers: Vec<_> =
        side.owners(item.name()).iter().map(|&own| provider_line(own)).collect();
    page.add(heading, &providers.join("\n"));
    if let deprecation @ Some(_) = item.about().deprecated {
        page.add("Status", &deprecation_text(deprecation));
    }
    page.add("Instead", annotated.facts.instead.get(item.name()).unwrap_or_default());
    page.add("Reference", &annotated.facts.reference_page(item.name()).unwrap_or_default());
    if !selection.contains(item.reference()) {
        page.add("Rust", "None: no selection meets the conditions under which it is provided.");
        return Ok(page);
    }
    let queries = QueryTypes::embedded()?;
    let contracts =
        Contracts::new(annotated, crate::opencl::conventions_for(api), &mut Vec::new())?;
    let runtime = crate::opencl::runtime()?;
    let input = Input {
        annotated,
        selection: &selection,
        contracts: &contracts,
        queries: &queries,
        runtime: &runtime,
        harness: &Default::default(),
    };
    if let Item::Command(command) = item {
        add_contracts(&mut page, &contracts, Parameters { api, command });
    }
    for style in STYLES {
        match (style.for_api(api).plan)(&input, &mut Vec::new()) {
            Ok(plan) => {
                page.add_rust(style.title, plan.item(&context, item))?;
                plan.remarks(item)
                    .iter()
                    .for_each(|remark| page.add(&remark.heading, &remark.text));
            }
            Err(_) if contracts.conventions().is_none() => {}
            Err(cause) => page.add(style.title, &format!("Not for this registry: {cause}")),
        }
    }
    Ok(page)
}

fn add_contracts(page: &mut Page, contracts: &Contracts<'_>, parameters: Parameters<'_>) {
    let first = contracts.get(&parameters.command.name);
    let second = first.and_then(|entry| entry.also.as_deref());
    for (heading, entry) in [("Contract", first), ("Contract of its second shim", second)] {
        let Some(entry) = entry else { continue };
        let fingerprint = fingerprint(parameters.api, parameters.command, &entry.contract);
        page.add(
            &format!("{heading} (fingerprint {fingerprint})"),
            &entry.contract.table(parameters),
        );
    }
}

fn provider_line(provider: Provider<'_>) -> String {
    let mark = if provider.is_experimental() { " (experimental)" } else { "" };
    format!("{}{mark}", provider.name())
}

fn provider_page(annotated: &Annotated, provider: Provider<'_>) -> Page {
    let mut page = Page::default();
    page.add(provider.name(), &facts(provider));
    page.add("Reference", &annotated.facts.reference_page(provider.name()).unwrap_or_default());
    for subject in [Subject::Command, Subject::Type, Subject::Macro, Subject::Constant] {
        let is_subject = |name: &&str| annotated.api.item(name).map(Subject::of) == Some(subject);
        let names: Vec<_> = provider.items().filter(is_subject).collect();
        page.add(&format!("{subject:?}s"), &names.join("\n"));
    }
    page
}
