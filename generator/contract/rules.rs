//! The `[safe]` tables of all annotation files, checked and merged. A later entry replaces an earlier.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::library_rules::{self, LibraryRules, is_method_name};
use super::object_types::ObjectTypes;
use super::parameters::Parameters;
use super::stated::TERMINATED;
use crate::annotate::contract_schema::StatedLength;
use crate::annotate::safe_schema::{
    AllocatorRule, CommandRule, EnumerationRule, ObjectRule, Pixels, Queries, Safe, Typedefs,
};
use crate::annotate::schema::Word;
use crate::annotate::{Annotated, Matcher};
use crate::diagnostic::{Note, Result};
use crate::ir::{Api, Command, Named, Table, Type};
use crate::read;

/// Each C name in here is an item of the API.
#[derive(Default)]
pub struct Rules<'a> {
    pub introduction: &'a str,
    pub prefix: &'a str,
    pub vendors: HashSet<&'a str>,
    pub typedefs: TypedefRules<'a>,
    pub unlisted_extensions: HashSet<String>,
    pub names: HashMap<&'a str, &'a str>,
    pub objects: HashMap<&'a str, &'a ObjectRule>,
    pub enumerations: IndexMap<&'a str, &'a EnumerationRule>,
    pub harmless_flags: HashMap<&'a str, Vec<String>>,
    pub properties: HashMap<&'a str, PropertyKeys<'a>>,
    pub allocators: IndexMap<&'a str, &'a AllocatorRule>,
    pub pixels: PixelSizes<'a>,
    pub queries: QueryRules<'a>,
    pub commands: HashMap<&'a str, &'a CommandRule>,
    /// These two are empty unless the API is an imported header.
    pub library: LibraryRules<'a>,
    pub object_types: ObjectTypes<'a>,
}

#[derive(Default)]
pub struct TypedefRules<'a> {
    pub flags: Option<&'a str>,
    pub properties: Option<&'a str>,
    pub queue_flags: Option<&'a str>,
    pub numbers: HashSet<String>,
    pub enumerations: HashSet<String>,
}

#[derive(Default)]
pub struct PropertyKeys<'a> {
    pub platform_key: Option<&'a str>,
    pub keys: IndexMap<&'a str, Type>,
    pub handles: IndexMap<&'a str, HandleKey<'a>>,
}

/// A key whose value is a handle, and whose setter is therefore unsafe.
pub struct HandleKey<'a> {
    pub method: &'a str,
    pub ty: Type,
    pub condition: &'a str,
}

#[derive(Default)]
pub struct PixelSizes<'a> {
    pub channels: IndexMap<&'a str, u8>,
    pub channel_size: IndexMap<&'a str, u8>,
    pub packed_size: IndexMap<&'a str, u8>,
}

#[derive(Default)]
pub struct QueryRules<'a> {
    pub types: HashMap<String, Type>,
    pub optional: HashSet<String>,
    pub weak: HashSet<String>,
    pub runtime: IndexMap<&'a str, &'a str>,
    pub untyped: HashSet<String>,
}

impl<'a> Rules<'a> {
    pub fn new(annotated: &'a Annotated, notes: &mut Vec<Note>) -> Result<Self> {
        let mut rules = Self::default();
        for file in &annotated.files {
            if let Some(safe) = &file.tables.safe {
                let matcher = &mut Matcher { file, notes };
                match annotated.api.import {
                    Some(_) => rules.library.learn(&annotated.api, safe, matcher)?,
                    None => library_rules::refuse_for_registry(safe, matcher)?,
                }
                rules.learn(&annotated.api, safe, matcher)?;
            }
        }
        if annotated.api.import.is_some() {
            rules.object_types = ObjectTypes::new(&annotated.api, &rules.objects);
        }
        Ok(rules)
    }

    pub fn is_flags(&self, api: &Api, typedef: &str) -> bool {
        self.typedefs.flags.is_some_and(|base| api.is_alias_of(typedef, base))
    }

    pub fn is_property_list(&self, api: &Api, typedef: &str) -> bool {
        self.properties.contains_key(typedef)
            || self.typedefs.properties.is_some_and(|base| api.is_alias_of(typedef, base))
    }

    pub fn is_queue_flags(&self, ty: &Type) -> bool {
        ty.name().is_some_and(|name| self.typedefs.queue_flags == Some(name))
    }

    /// Whether a list of `word` has a key for the flags of a queue.
    pub fn lists_queue_flags(&self, word: &Type) -> bool {
        let list = word.name().and_then(|name| self.properties.get(name));
        list.is_some_and(|list| list.keys.values().any(|ty| self.is_queue_flags(ty)))
    }

    fn learn(&mut self, api: &Api, safe: &'a Safe, matcher: &mut Matcher<'_>) -> Result<()> {
        self.introduction = safe.introduction.as_deref().unwrap_or(self.introduction);
        self.prefix = safe.prefix.as_deref().unwrap_or(self.prefix);
        self.vendors.extend(safe.vendors.iter().map(String::as_str));
        self.typedefs.learn(api, &safe.typedefs, matcher)?;
        let unlisted = matcher.names(&safe.unlisted_extensions, &api.extensions, "extension")?;
        self.unlisted_extensions.extend(unlisted);
        for (c_name, name) in &safe.names {
            if api.constants.contains(c_name.get_ref())
                || is_known(c_name, &api.types, "type or constant", matcher)
            {
                self.names.insert(c_name.get_ref(), type_name(name, matcher)?);
            }
        }
        self.objects.extend(known(&safe.objects, &api.types, "type", matcher));
        for (name, rule) in &safe.enumerations {
            matcher.names(&rule.constants, &api.constants, "constant")?;
            if is_known(&rule.ty, &api.types, "type", matcher) {
                self.enumerations.insert(type_name(name, matcher)?, rule);
            }
        }
        for (ty, flags) in known(&safe.harmless_flags, &api.types, "type", matcher) {
            let flags = matcher.names(flags, &api.constants, "constant")?;
            self.harmless_flags.entry(ty).or_default().extend(flags);
        }
        for (name, rule) in &safe.allocators {
            matcher.names(
                [&rule.free, &rule.copy, &rule.set_argument].into_iter().chain(&rule.unmap),
                &api.commands,
                "command",
            )?;
            self.allocators.insert(type_name(name, matcher)?, rule);
        }
        self.learn_properties(api, safe, matcher)?;
        self.pixels.learn(api, &safe.pixels, matcher);
        self.queries.learn(api, &safe.queries, matcher)?;
        for (name, rule) in &safe.commands {
            if rule.also.as_ref().is_some_and(|also| also.name.is_none() || also.also.is_some()) {
                return Err(matcher.error(
                    name,
                    "an `also` table needs a `name`, and cannot have an `also` of its own",
                ));
            }
        }
        for (name, rule) in known(&safe.commands, &api.commands, "command", matcher) {
            if let Some(command) = api.commands.get(name).filter(|_| api.import.is_none()) {
                self.check_command(api, command, rule, matcher)?;
            }
            self.commands.insert(name, rule);
        }
        Ok(())
    }

    fn learn_properties(
        &mut self,
        api: &Api,
        safe: &'a Safe,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        for (ty, rule) in known(&safe.properties, &api.types, "type", matcher) {
            let list = self.properties.entry(ty).or_default();
            if let Some(key) = &rule.platform_key
                && is_known(key, &api.constants, "constant", matcher)
            {
                list.platform_key = Some(key.get_ref());
            }
            for (key, value) in known(&rule.keys, &api.constants, "constant", matcher) {
                list.keys.insert(key, c_type(value, matcher)?);
            }
            for group in &rule.handles {
                for (key, method) in known(&group.setters, &api.constants, "constant", matcher) {
                    let method = method_name(method, matcher)?;
                    let ty = c_type(&group.ty, matcher)?;
                    list.handles.insert(key, HandleKey { method, ty, condition: &group.condition });
                }
            }
        }
        Ok(())
    }

    fn check_command(
        &self,
        api: &Api,
        command: &Command,
        rule: &CommandRule,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let parameters = Parameters { api, command };
        let labels: Vec<_> = parameters.positions().map(|at| parameters.label(at)).collect();
        let parameters = || labels.iter().map(String::as_str);
        let stated = || rule.parameters.values().chain([&rule.result]);
        let words =
            rule.raw.iter().chain(&rule.unused).chain(&rule.optional).chain(rule.types.keys());
        let words = words
            .chain(rule.parameters.keys())
            .chain(stated().flat_map(|facts| facts.of.iter().chain(&facts.bytes)));
        for word in words.filter(|word| !parameters().any(|name| name == word.get_ref())) {
            matcher.stale(word, &format!("parameter of `{}`", command.name), parameters());
        }
        for length in stated().filter_map(|facts| facts.length.as_ref()) {
            if let StatedLength::Word(word) = length.get_ref()
                && !(word == TERMINATED || labels.contains(word) || api.constants.contains(word))
            {
                let word = Word::new(length.span(), word.clone());
                matcher.stale(&word, &format!("parameter of `{}`", command.name), parameters());
            }
        }
        if let Some((name, _)) = rule
            .parameters
            .iter()
            .find(|(_, facts)| facts.length.is_some() && facts.bytes.is_some())
        {
            return Err(
                matcher.error(name, format!("`{}` has both `length` and `bytes`", name.get_ref()))
            );
        }
        matcher.names(
            stated().filter_map(|facts| facts.freed_by.as_ref()),
            &api.commands,
            "command",
        )?;
        if let Some(also) = &rule.also {
            self.check_command(api, command, also, matcher)?;
        }
        for ty in rule.types.values().chain(stated().filter_map(|facts| facts.ty.as_ref())) {
            c_type(ty, matcher)?;
        }
        matcher.names(&rule.empty, &api.constants, "constant")?;
        if let Some(memory) = &rule.memory
            && !self.allocators.contains_key(memory.get_ref().as_str())
        {
            matcher.stale(memory, "allocator", self.allocators.keys().copied());
        }
        for name in rule.name.iter().chain(&rule.fallback).chain(&rule.check) {
            method_name(name, matcher)?;
        }
        Ok(())
    }
}

impl<'a> TypedefRules<'a> {
    fn learn(
        &mut self,
        api: &Api,
        typedefs: &'a Typedefs,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        for (merged, base) in [
            (&mut self.flags, &typedefs.flags),
            (&mut self.properties, &typedefs.properties),
            (&mut self.queue_flags, &typedefs.queue_flags),
        ] {
            if let Some(base) =
                base.as_ref().filter(|base| is_known(base, &api.types, "type", matcher))
            {
                *merged = Some(base.get_ref());
            }
        }
        for name in matcher.names(&typedefs.numbers, &api.types, "type")? {
            self.enumerations.remove(&name);
            self.numbers.insert(name);
        }
        for name in matcher.names(&typedefs.enumerations, &api.types, "type")? {
            self.numbers.remove(&name);
            self.enumerations.insert(name);
        }
        Ok(())
    }
}

impl<'a> PixelSizes<'a> {
    fn learn(&mut self, api: &Api, pixels: &'a Pixels, matcher: &mut Matcher<'_>) {
        for (merged, table) in [
            (&mut self.channels, &pixels.channels),
            (&mut self.channel_size, &pixels.channel_size),
            (&mut self.packed_size, &pixels.packed_size),
        ] {
            let sizes = known(table, &api.constants, "constant", matcher);
            merged.extend(sizes.into_iter().map(|(name, size)| (name, *size)));
        }
    }
}

impl<'a> QueryRules<'a> {
    fn learn(&mut self, api: &Api, queries: &'a Queries, matcher: &mut Matcher<'_>) -> Result<()> {
        for (ty, words) in &queries.types {
            let ty = c_type(ty, matcher)?;
            let names = matcher.names(words, &api.constants, "constant")?;
            self.types.extend(names.into_iter().map(|name| (name, ty.clone())));
        }
        self.optional.extend(matcher.names(&queries.optional, &api.constants, "constant")?);
        self.weak.extend(matcher.names(&queries.weak, &api.constants, "constant")?);
        self.untyped.extend(matcher.names(&queries.untyped, &api.constants, "constant")?);
        let runtime = known(&queries.runtime, &api.constants, "constant", matcher);
        self.runtime.extend(runtime.into_iter().map(|(name, method)| (name, method.as_str())));
        Ok(())
    }
}

/// The entries whose keys are in `table`. The others are noted as stale.
fn known<'a, V, T: Named>(
    entries: &'a IndexMap<Word, V>,
    table: &Table<T>,
    what: &str,
    matcher: &mut Matcher<'_>,
) -> Vec<(&'a str, &'a V)> {
    let entries = entries.iter().filter(|(key, _)| is_known(key, table, what, matcher));
    entries.map(|(key, value)| (key.get_ref().as_str(), value)).collect()
}

fn is_known<T: Named>(
    word: &Word,
    table: &Table<T>,
    what: &str,
    matcher: &mut Matcher<'_>,
) -> bool {
    let is_known = table.contains(word.get_ref());
    if !is_known {
        matcher.stale(word, what, table.names());
    }
    is_known
}

fn c_type(word: &Word, matcher: &Matcher<'_>) -> Result<Type> {
    let not_a_type = |_| matcher.error(word, format!("`{}` is not a C type", word.get_ref()));
    read::c::type_name(word.get_ref()).map_err(not_a_type)
}

fn type_name<'a>(word: &'a Word, matcher: &Matcher<'_>) -> Result<&'a str> {
    let name = word.get_ref();
    let is_camel_case = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    match is_camel_case && name != "Self" {
        true => Ok(name),
        false => Err(matcher.error(word, format!("`{name}` is not a name in camel case"))),
    }
}

fn method_name<'a>(word: &'a Word, matcher: &Matcher<'_>) -> Result<&'a str> {
    let name = word.get_ref();
    match is_method_name(name) {
        true => Ok(name),
        false => Err(matcher.error(word, format!("`{name}` is not a name in snake case"))),
    }
}
