//! What annotations say of an API that has no place in the IR.

use foldhash::{HashMap, HashSet};

use super::Matcher;
use super::extensions::{self, Equivalents};
use super::schema::{Companion, Errors, Gateway, Library, Link, PerSystem, ReferencePages, Tables};
use super::tailoring::Tailoring;
use super::texts::Texts;
use super::topics::Topics;
use crate::diagnostic::Result;
use crate::ir::{Api, Command, Primitive, Signature, Type};

/// Every name in here is an item of the API.
pub struct Facts {
    /// The library's name in prose, such as `OpenCL`.
    pub title: String,
    pub open: PerSystem<Vec<String>>,
    pub link: PerSystem<Link>,
    pub gateway: Option<Gateway>,
    pub errors: Option<ErrorConvention>,
    pub error_codes: HashSet<String>,
    /// Best first.
    pub extension_lookup: Vec<String>,
    pub exported_commands: HashSet<String>,
    pub recent_commands: HashSet<String>,
    /// The major and minor number of the latest version whose commands every library exports.
    pub baseline: Option<[u32; 2]>,
    /// For an extension, what else drivers list that has its commands.
    pub equivalents: HashMap<String, Equivalents>,
    pub general_types: HashSet<String>,
    /// For every macro, the type of its parameters and result.
    pub macro_types: HashMap<String, Type>,
    /// For a command, the items that it needs although its signature does not show it.
    pub companions: HashMap<String, Vec<String>>,
    /// What each item, field and parameter means.
    pub docs: Texts,
    /// For a deprecated item, what to use in its place.
    pub instead: Texts,
    pub topics: Topics,
    pub tailoring: Tailoring,
    reference_url: String,
    reference_pages: HashSet<String>,
}

pub struct ErrorConvention {
    pub ty: Type,
    pub out_parameter: String,
    pub missing_command: String,
}

impl ErrorConvention {
    /// The position of the parameter through which a command gives its error code.
    pub fn out_position(&self, signature: &Signature) -> Option<usize> {
        let ty = Type::pointer(self.ty.clone(), false);
        let is_named = |name: &Option<String>| name.as_ref() == Some(&self.out_parameter);
        signature.parameters.iter().position(|own| is_named(&own.name) && own.ty == ty)
    }
}

impl Facts {
    /// What can be assumed of any C library.
    pub fn conventional(api: &Api) -> Self {
        let name = &api.name;
        let link = || Link::Library(name.clone());
        let mut open = PerSystem {
            windows: vec![format!("{name}.dll"), format!("lib{name}.dll")],
            apple: vec![format!("lib{name}.dylib")],
            android: vec![format!("lib{name}.so")],
            unix: vec![format!("lib{name}.so")],
        };
        if let Some(soname) = api.import.as_ref().and_then(|import| import.soname.as_ref()) {
            let files = match soname.rsplit('.').next() {
                Some("dll") => &mut open.windows,
                Some("dylib") => &mut open.apple,
                _ => &mut open.unix,
            };
            files.retain(|file| file != soname);
            files.insert(0, soname.clone());
        }
        Self {
            title: name.clone(),
            open,
            link: PerSystem { windows: link(), apple: link(), android: link(), unix: link() },
            gateway: None,
            errors: None,
            error_codes: HashSet::default(),
            extension_lookup: Vec::new(),
            exported_commands: HashSet::default(),
            recent_commands: HashSet::default(),
            baseline: None,
            equivalents: HashMap::default(),
            general_types: HashSet::default(),
            macro_types: HashMap::default(),
            companions: HashMap::default(),
            docs: Texts::default(),
            instead: Texts::default(),
            topics: Topics::default(),
            tailoring: Tailoring::default(),
            reference_url: String::new(),
            reference_pages: HashSet::default(),
        }
    }

    /// The address of the reference page of a command, type or extension, if it has one.
    pub fn reference_page(&self, name: &str) -> Option<String> {
        self.reference_pages.contains(name).then(|| format!("{}{name}.html", self.reference_url))
    }

    pub(super) fn learn(
        &mut self,
        api: &Api,
        tables: &Tables,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        if let Some(library) = &tables.library {
            self.learn_library(library, matcher)?;
        }
        if let Some(reference) = &tables.reference {
            self.learn_reference(api, reference, matcher)?;
        }
        if let Some(errors) = &tables.errors {
            self.errors = error_convention(api, errors, matcher)?;
        }
        self.docs.learn(api, &tables.docs, matcher)?;
        self.instead.learn(api, &tables.instead, matcher)?;
        tables.topics.iter().try_for_each(|rule| self.topics.learn(api, rule, matcher))?;
        let mut commands = |words| matcher.names(words, &api.commands, "command");
        let mut lookups = commands(&tables.commands.extension_lookup)?;
        lookups.retain(|name| api.commands.get(name).is_some_and(is_lookup));
        self.extension_lookup.splice(..0, lookups);
        self.exported_commands.extend(commands(&tables.commands.exported)?);
        self.recent_commands.extend(commands(&tables.commands.recent)?);
        self.baseline = tables.commands.baseline.or(self.baseline);
        extensions::learn(&mut self.equivalents, api, &tables.extensions, matcher)?;
        self.general_types.extend(matcher.names(&tables.types.general, &api.types, "type")?);
        for rule in &tables.macros {
            let ty = Type::named(rule.ty.get_ref());
            if api.primitive(&ty).is_none_or(Primitive::is_float) {
                matcher.stale(&rule.ty, "integer type", api.types.names());
                continue;
            }
            let names = matcher.names(&rule.names, &api.macros, "macro")?;
            self.macro_types.extend(names.into_iter().map(|name| (name, ty.clone())));
        }
        tables
            .companions
            .iter()
            .try_for_each(|companion| self.learn_companion(api, companion, matcher))
    }

    fn learn_library(&mut self, library: &Library, matcher: &Matcher<'_>) -> Result<()> {
        let title = library.title.get_ref();
        if !title.chars().all(|c| c.is_ascii_alphanumeric() || " _.+-".contains(c)) {
            return Err(
                matcher.error(&library.title, "a title holds letters, digits, spaces and `_.+-`")
            );
        }
        for name in library.gateway.iter().flat_map(|gateway| [&gateway.start, &gateway.lookup]) {
            if !name.get_ref().chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                return Err(matcher.error(name, "this is not the name of a C function"));
            }
        }
        self.gateway = library.gateway.clone();
        self.title = title.clone();
        self.open = library.open.clone();
        self.link = library.link.clone();
        Ok(())
    }

    fn learn_reference(
        &mut self,
        api: &Api,
        pages: &ReferencePages,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let url = pages.url.get_ref();
        if !url.chars().all(|c| c.is_ascii_alphanumeric() || ":/_.~%#?=&-".contains(c)) {
            return Err(matcher.error(&pages.url, "this is not a plain URL"));
        }
        self.reference_url = url.clone();
        self.reference_pages =
            matcher.names(&pages.types, &api.types, "type")?.into_iter().collect();
        self.reference_pages.extend(matcher.names(&pages.commands, &api.commands, "command")?);
        for word in &pages.providers {
            let pattern = matcher.pattern(word)?;
            let mut providers = api.providers().filter(|p| pattern.matches(p.name())).peekable();
            if providers.peek().is_none() {
                matcher.stale(word, "version or extension", api.extensions.names());
            }
            for provider in providers {
                let commands = provider.items().filter(|name| api.commands.contains(name));
                let own_page = Some(provider.name()).filter(|name| api.extensions.contains(name));
                self.reference_pages.extend(commands.chain(own_page).map(str::to_owned));
            }
        }
        for name in matcher.names(&pages.except, &api.commands, "command")? {
            self.reference_pages.remove(&name);
        }
        Ok(())
    }

    fn learn_companion(
        &mut self,
        api: &Api,
        companion: &Companion,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let mut items = Vec::new();
        for word in &companion.items {
            match api.item(word.get_ref()) {
                Some(item) => items.push(item.name().to_owned()),
                None => matcher.stale(word, "item", api.items().map(|item| item.name())),
            }
        }
        for command in matcher.names(&companion.commands, &api.commands, "command")? {
            self.companions.entry(command).or_default().extend(items.iter().cloned());
        }
        Ok(())
    }
}

fn error_convention(
    api: &Api,
    errors: &Errors,
    matcher: &mut Matcher<'_>,
) -> Result<Option<ErrorConvention>> {
    let ty = Type::named(errors.ty.get_ref());
    let ty = match api.primitive(&ty) {
        Some(_) => ty,
        // A plain C library returns `int`, which is no item.
        None => match crate::read::c::type_name(errors.ty.get_ref()) {
            Ok(primitive @ Type::Primitive(_)) => primitive,
            _ => {
                matcher.stale(&errors.ty, "integer type", api.types.names());
                return Ok(None);
            }
        },
    };
    let missing_command =
        matcher.names([&errors.missing_command], &api.constants, "constant")?.pop();
    let out_parameter = errors.out_parameter.clone();
    Ok(missing_command.map(|missing_command| ErrorConvention {
        ty,
        out_parameter,
        missing_command,
    }))
}

/// Whether the command has the shape `void *f(…, const char *name)`.
fn is_lookup(command: &Command) -> bool {
    let text = Type::pointer(Type::Primitive(Primitive::Char), true);
    command.signature.returns == Type::pointer(Type::Void, false)
        && command.signature.parameters.last().is_some_and(|parameter| parameter.ty == text)
}
