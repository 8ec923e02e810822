//! The `[safe]` tables of an imported library, checked against its header.

mod chains;
mod foreign;
mod lookup;
mod members;
mod statuses;

use std::collections::HashMap;

use indexmap::IndexMap;

pub use chains::Step;
use chains::{Argument, steps};
pub(super) use foreign::refuse_for_registry;
pub(super) use lookup::is_method_name;
pub use lookup::{C_FREE, constant_value};
use lookup::{function, integer, is_address, unknown};
use members::{check_destructor, check_members, member};
use statuses::status;
pub use statuses::{Status, Test};

use super::object_types::{identity, identity_of_name};
use super::parameters::{Parameters, fields_as_command};
use crate::annotate::Matcher;
use crate::annotate::library_schema::StructRule;
use crate::annotate::safe_schema::{CommandRule, ObjectRule, Safe};
use crate::annotate::schema::Word;
use crate::diagnostic::{Origin, Result};
use crate::ir::{Api, RecordKind, TypeKind};

#[derive(Default)]
pub struct LibraryRules<'a> {
    /// By the name of the struct itself, whichever typedef the annotation used.
    pub structs: HashMap<&'a str, &'a StructRule>,
    pub statuses: IndexMap<&'a str, Status<'a>>,
    /// The ways to an error's text: from nothing, and from each object by its identity.
    pub message: Vec<Step<'a>>,
    pub object_messages: HashMap<&'a str, Vec<Step<'a>>>,
    /// Where the entry of each command stands, and that of each struct.
    pub command_origins: HashMap<&'a str, Origin>,
    pub struct_origins: IndexMap<&'a str, Heading<'a>>,
    /// Where each entry of `[safe.names]` stands.
    pub name_origins: IndexMap<&'a str, Origin>,
}

/// The start of an entry, with the name as the annotation spells it.
pub struct Heading<'a> {
    pub name: &'a str,
    pub origin: Origin,
}

impl<'a> LibraryRules<'a> {
    pub(super) fn learn(
        &mut self,
        api: &'a Api,
        safe: &'a Safe,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        foreign::refuse_for_header(safe, matcher)?;
        for name in safe.names.keys() {
            self.name_origins.insert(name.get_ref(), matcher.file.origin(name));
        }
        if let Some(chain) = &safe.message {
            self.message = steps(api, chain, Argument::Nothing, matcher)?;
        }
        for (name, rule) in &safe.statuses {
            self.statuses.insert(name.get_ref(), status(api, name, rule, matcher)?);
        }
        for (name, rule) in safe.objects.iter().filter(|own| api.types.contains(own.0.get_ref())) {
            self.learn_object(api, name, rule, matcher)?;
        }
        for (name, rule) in &safe.structs {
            self.learn_struct(api, name, rule, matcher)?;
        }
        for (name, rule) in &safe.commands {
            let Some(command) = api.commands.get(name.get_ref()) else { continue };
            self.command_origins.insert(name.get_ref(), matcher.file.origin(name));
            for rule in std::iter::once(rule).chain(rule.also.as_deref()) {
                self.check_command(Parameters { api, command }, rule, matcher)?;
            }
        }
        Ok(())
    }

    fn learn_object(
        &mut self,
        api: &'a Api,
        name: &'a Word,
        rule: &'a ObjectRule,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let Some(object) = identity_of_name(api, name.get_ref()) else {
            let cause = format!("`{}` is neither a struct nor a pointer to one", name.get_ref());
            return Err(matcher.error(name, cause));
        };
        if let Some(chain) = &rule.message {
            let steps = steps(api, chain, Argument::PointerTo(object), matcher)?;
            self.object_messages.insert(object, steps);
        }
        if let Some(word) = &rule.freed_by {
            check_destructor(api, word, matcher)?;
            let taken = api
                .commands
                .get(word.get_ref())
                .and_then(|own| identity(api, &own.signature.parameters.first()?.ty));
            if taken.is_some_and(|taken| taken != object) {
                return Err(matcher.error(word, format!("`{}` takes another type", word.get_ref())));
            }
        }
        if let Some(word) = &rule.user_data_setter {
            let fits = match &function(api, word, matcher)?.signature.parameters[..] {
                [first, second] => {
                    identity(api, &first.ty) == Some(object) && is_address(api, &second.ty)
                }
                _ => false,
            };
            if !fits {
                let cause = format!("`{}` must take the object and a `void *`", word.get_ref());
                return Err(matcher.error(word, cause));
            }
        }
        Ok(())
    }

    fn learn_struct(
        &mut self,
        api: &'a Api,
        name: &'a Word,
        rule: &'a StructRule,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let definition = identity_of_name(api, name.get_ref()).and_then(|own| api.types.get(own));
        match definition.map(|definition| (definition.name.as_str(), &definition.kind)) {
            Some((own_name, TypeKind::Record(record))) if record.kind == RecordKind::Struct => {
                let command = &fields_as_command(own_name, record);
                check_members(Parameters { api, command }, &rule.fields, None, "field", matcher)?;
                self.structs.insert(own_name, rule);
                let heading = Heading { name: name.get_ref(), origin: matcher.file.origin(name) };
                self.struct_origins.insert(own_name, heading);
            }
            _ => matcher.stale(name, "struct with fields", api.types.names()),
        }
        Ok(())
    }

    fn check_command(
        &self,
        parameters: Parameters<'_>,
        rule: &CommandRule,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let Parameters { api, .. } = parameters;
        if let Some(name) = rule.name.as_ref().filter(|name| !is_method_name(name.get_ref())) {
            return Err(
                matcher.error(name, format!("`{}` is not a name in snake case", name.get_ref()))
            );
        }
        if let Some(status) = &rule.status
            && !self.statuses.contains_key(status.get_ref().as_str())
        {
            return Err(unknown(matcher, status, "status", self.statuses.keys().copied()));
        }
        check_members(parameters, &rule.parameters, Some(&rule.result), "parameter", matcher)?;
        for word in rule.raw.iter().chain(&rule.unused).chain(&rule.optional) {
            member(parameters, word, "parameter", matcher)?;
        }
        for (word, callback) in &rule.callbacks {
            let Some(command) =
                &parameters.callback(member(parameters, word, "parameter", matcher)?)
            else {
                return Err(
                    matcher.error(word, format!("`{}` points to no function", word.get_ref()))
                );
            };
            let own = Parameters { api, command };
            check_members(own, &callback.parameters, Some(&callback.result), "parameter", matcher)?;
            if let Some(literal) = &callback.on_panic {
                integer(api, literal, matcher)?;
            }
            if let Some(word) = &callback.user_data_from {
                let getter = &function(api, word, matcher)?.signature;
                let first =
                    command.signature.parameters.first().and_then(|own| identity(api, &own.ty));
                let takes_first =
                    matches!(&getter.parameters[..], [only] if identity(api, &only.ty) == first);
                if !(first.is_some() && takes_first && is_address(api, &getter.returns)) {
                    let cause = "this function must take the callback's first argument, and give a `void *`";
                    return Err(matcher.error(word, cause));
                }
            }
        }
        Ok(())
    }
}
