//! The `[safe]` tables of an imported library, checked against its header.

use std::collections::HashMap;

use indexmap::IndexMap;
use toml::Spanned;

use super::object_types::{identity, identity_of_name};
use super::parameters::{Parameters, fields_as_command};
use super::stated::TERMINATED;
use crate::annotate::Matcher;
use crate::annotate::contract_schema::{Literal, StatedFacts, StatedLength};
use crate::annotate::library_schema::{Chain, StatusRule, StructRule};
use crate::annotate::safe_schema::{CommandRule, ObjectRule, Safe};
use crate::annotate::schema::Word;
use crate::diagnostic::{Error, Origin, Result};
use crate::ir::{Api, Command, DataModel, Primitive, RecordKind, Type, TypeKind};
use crate::read;

/// As a `freed_by`, the C library's own function.
pub const C_FREE: &str = "free";
/// In a status's `failure`, every value below zero.
const NEGATIVE: &str = "negative";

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
    pub struct_origins: HashMap<&'a str, Origin>,
}

pub struct Status<'a> {
    pub test: Test<'a>,
    pub ty: Option<Type>,
    /// Each value with the first constant that has it.
    pub names: IndexMap<i64, &'a str>,
    pub message: Vec<Step<'a>>,
}

/// How failure is told from success.
pub enum Test<'a> {
    Success(Vec<i64>),
    Failure { codes: Vec<i64>, negative: bool },
    FailedIf(&'a Command),
}

/// One step on the way to an error's text.
pub enum Step<'a> {
    /// It takes what the step before gave, and null or zero for any further parameter.
    Call(&'a Command),
    Field { name: &'a str, ty: &'a Type },
}

/// What the first step of a chain is given.
#[derive(Clone, Copy, PartialEq)]
enum Argument<'a> {
    Nothing,
    Integer,
    PointerTo(&'a str),
    Text,
    Other,
}

impl<'a> LibraryRules<'a> {
    pub(super) fn learn(
        &mut self,
        api: &'a Api,
        safe: &'a Safe,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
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
                self.check_command(Parameters { api, command }, name, rule, matcher)?;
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
                self.struct_origins.insert(own_name, matcher.file.origin(name));
            }
            _ => matcher.stale(name, "struct with fields", api.types.names()),
        }
        Ok(())
    }

    fn check_command(
        &self,
        parameters: Parameters<'_>,
        name: &Word,
        rule: &CommandRule,
        matcher: &mut Matcher<'_>,
    ) -> Result<()> {
        let Parameters { api, .. } = parameters;
        let foreign_keys = [
            ("memory", rule.memory.is_some()),
            ("creates", rule.creates.is_some()),
            ("empty", rule.empty.is_some()),
            ("runtime", rule.runtime.is_some()),
            ("blocks", rule.blocks),
            ("builds", rule.builds),
        ];
        if let Some((key, _)) = foreign_keys.iter().find(|(_, is_stated)| *is_stated) {
            return Err(matcher.error(name, format!("`{key}` means nothing for an imported header")));
        }
        if let Some(name) = rule.name.as_ref().filter(|name| !is_method_name(name.get_ref())) {
            return Err(matcher.error(name, format!("`{}` is not a name in snake case", name.get_ref())));
        }
        if let Some(status) = &rule.status
            && !self.statuses.contains_key(status.get_ref().as_str())
        {
            return Err(unknown(matcher, status, "status", self.statuses.keys().copied()));
        }
        check_members(parameters, &rule.parameters, Some(&rule.result), "parameter", matcher)?;
        for word in rule.raw.iter().chain(&rule.unused).chain(&rule.optional).chain(rule.types.keys()) {
            member(parameters, word, "parameter", matcher)?;
        }
        rule.types.values().try_for_each(|word| check_type(api, word, matcher))?;
        for (word, callback) in &rule.callbacks {
            let Some(command) = &parameters.callback(member(parameters, word, "parameter", matcher)?)
            else {
                return Err(matcher.error(word, format!("`{}` points to no function", word.get_ref())));
            };
            let own = Parameters { api, command };
            check_members(own, &callback.parameters, Some(&callback.result), "parameter", matcher)?;
            if let Some(literal) = &callback.on_panic {
                integer(api, literal, matcher)?;
            }
            if let Some(word) = &callback.user_data_from {
                let getter = &function(api, word, matcher)?.signature;
                let first = command.signature.parameters.first().and_then(|own| identity(api, &own.ty));
                let takes_first = matches!(&getter.parameters[..], [only] if identity(api, &only.ty) == first);
                if !(first.is_some() && takes_first && is_address(api, &getter.returns)) {
                    let cause = "this function must take the callback's first argument, and give a `void *`";
                    return Err(matcher.error(word, cause));
                }
            }
        }
        Ok(())
    }
}

/// Fails for a key that only the emitter for imported headers acts on.
pub(super) fn refuse_for_registry(safe: &Safe, matcher: &Matcher<'_>) -> Result<()> {
    let is_library_fact = |facts: &StatedFacts| {
        facts.always.is_some() || facts.min.or(facts.max).is_some() || facts.given_on_failure.is_some()
    };
    let is_library_command = |rule: &CommandRule| {
        rule.status.is_some()
            || !rule.callbacks.is_empty()
            || rule.parameters.values().chain([&rule.result]).any(is_library_fact)
    };
    let is_library_object = |rule: &ObjectRule| {
        rule.shared
            || rule.threads != Default::default()
            || rule.message.is_some()
            || rule.freed_by.as_ref().or(rule.user_data_setter.as_ref()).is_some()
    };
    let commands = safe.commands.iter().filter(|(_, rule)| {
        is_library_command(rule) || rule.also.as_deref().is_some_and(is_library_command)
    });
    let objects = safe.objects.iter().filter(|(_, rule)| is_library_object(rule));
    let mut entries = (commands.map(|(name, _)| name).chain(objects.map(|(name, _)| name)))
        .chain(safe.structs.keys().chain(safe.statuses.keys()));
    let cause = "this entry says what only the annotations of an imported header can say";
    match (entries.next(), &safe.message) {
        (Some(name), _) => Err(matcher.error(name, cause)),
        (None, Some(message)) => Err(matcher.error(message, cause)),
        (None, None) => Ok(()),
    }
}

pub(super) fn is_method_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}

/// Checks each name within the facts. `what` is "parameter" or "field".
fn check_members(
    parameters: Parameters<'_>,
    members: &IndexMap<Word, StatedFacts>,
    result: Option<&StatedFacts>,
    what: &str,
    matcher: &Matcher<'_>,
) -> Result<()> {
    let api = parameters.api;
    for word in members.keys() {
        member(parameters, word, what, matcher)?;
    }
    for facts in members.values().chain(result) {
        for word in facts.of.iter().chain(facts.bytes.iter().filter(|own| !api.commands.contains(own.get_ref()))) {
            member(parameters, word, what, matcher)?;
        }
        if let (Some(_), Some(bytes)) = (&facts.length, &facts.bytes) {
            return Err(matcher.error(bytes, "`length` and `bytes` cannot both be stated"));
        }
        if let Some(length) = &facts.length
            && let StatedLength::Word(word) = length.get_ref()
            && !(word == TERMINATED || api.constants.contains(word) || api.commands.contains(word))
        {
            member(parameters, &Word::new(length.span(), word.clone()), what, matcher)?;
        }
        facts.freed_by.iter().try_for_each(|word| check_destructor(api, word, matcher))?;
        facts.ty.iter().try_for_each(|word| check_type(api, word, matcher))?;
        if let Some(always) = &facts.always
            && let Literal::Constant(name) = always.get_ref()
            && !api.constants.contains(name)
        {
            let word = Word::new(always.span(), name.clone());
            return Err(unknown(matcher, &word, "constant", api.constants.names()));
        }
    }
    Ok(())
}

fn member(
    parameters: Parameters<'_>,
    word: &Word,
    what: &str,
    matcher: &Matcher<'_>,
) -> Result<usize> {
    parameters.labelled(word.get_ref()).ok_or_else(|| {
        let labels: Vec<_> = parameters.positions().map(|at| parameters.label(at)).collect();
        let owner = &parameters.command.name;
        matcher
            .error(word, format!("`{owner}` has no {what} `{}`", word.get_ref()))
            .with_help(format!("it has: {}", labels.join(", ")))
    })
}

fn check_type(api: &Api, word: &Word, matcher: &Matcher<'_>) -> Result<()> {
    match read::c::type_name(word.get_ref()) {
        Ok(Type::Primitive(_)) => Ok(()),
        _ if word.get_ref() == "bool" || api.types.contains(word.get_ref()) => Ok(()),
        _ => Err(unknown(matcher, word, "type", api.types.names())),
    }
}

fn check_destructor(api: &Api, word: &Word, matcher: &Matcher<'_>) -> Result<()> {
    if word.get_ref() == C_FREE || function(api, word, matcher)?.signature.parameters.len() == 1 {
        return Ok(());
    }
    Err(matcher.error(word, format!("`{}` must take one pointer and nothing else", word.get_ref())))
}

fn function<'a>(api: &'a Api, word: &Word, matcher: &Matcher<'_>) -> Result<&'a Command> {
    let command = api.commands.get(word.get_ref()).filter(|own| !own.signature.variadic);
    command.ok_or_else(|| unknown(matcher, word, "function", api.commands.names()))
}

fn unknown<'k>(
    matcher: &Matcher<'_>,
    word: &Word,
    what: &str,
    known: impl IntoIterator<Item = &'k str>,
) -> Error {
    Error::unknown(&matcher.file.origin(word), what, word.get_ref(), known)
}

fn is_address(api: &Api, ty: &Type) -> bool {
    matches!(api.resolve(ty), Type::Pointer { to, .. } if **to == Type::Void)
}

/// The value of an integer constant. One of 64 bits without a sign wraps, as a status does.
pub fn constant_value(api: &Api, name: &str) -> Option<i64> {
    let model = api.import.as_ref().map_or(DataModel::Lp64, |import| import.model);
    api.constants.get(name)?.value.integer(model).map(|value| value as i64)
}

fn integer(api: &Api, literal: &Spanned<Literal>, matcher: &Matcher<'_>) -> Result<i64> {
    match literal.get_ref() {
        Literal::Number(number) => Ok(*number),
        Literal::Constant(name) => constant_value(api, name).ok_or_else(|| {
            let word = Word::new(literal.span(), name.clone());
            unknown(matcher, &word, "integer constant", api.constants.names())
        }),
    }
}

fn status<'a>(
    api: &'a Api,
    name: &Word,
    rule: &'a StatusRule,
    matcher: &mut Matcher<'_>,
) -> Result<Status<'a>> {
    if !is_method_name(name.get_ref()) {
        return Err(matcher.error(name, format!("`{}` is not a name in snake case", name.get_ref())));
    }
    let is_negative =
        |own: &&Spanned<Literal>| matches!(own.get_ref(), Literal::Constant(name) if name == NEGATIVE);
    let test = match (&rule.success[..], &rule.failure[..], &rule.failed_if) {
        (success @ [_, ..], [], None) => {
            Test::Success(success.iter().map(|own| integer(api, own, matcher)).collect::<Result<_>>()?)
        }
        ([], failure @ [_, ..], None) => {
            let codes = failure.iter().filter(|own| !is_negative(own));
            Test::Failure {
                codes: codes.map(|own| integer(api, own, matcher)).collect::<Result<_>>()?,
                negative: failure.iter().any(|own| is_negative(&own)),
            }
        }
        ([], [], Some(word)) => {
            let command = function(api, word, matcher)?;
            let types: Vec<_> = command.signature.types().map(|ty| argument(api, ty)).collect();
            if types != [Argument::Integer; 2] {
                let cause = format!("`{}` must take one integer, and give one", command.name);
                return Err(matcher.error(word, cause));
            }
            Test::FailedIf(command)
        }
        _ => {
            let cause = "a status needs exactly one of `success`, `failure` and `failed_if`";
            return Err(matcher.error(name, cause));
        }
    };
    let mut names = IndexMap::new();
    for name in matcher.names(&rule.names, &api.constants, "constant")? {
        if let (Some(value), Some(constant)) = (constant_value(api, &name), api.constants.get(&name)) {
            names.entry(value).or_insert(constant.name.as_str());
        }
    }
    rule.ty.iter().try_for_each(|word| check_type(api, word, matcher))?;
    let ty = rule.ty.as_ref().and_then(|word| read::c::type_name(word.get_ref()).ok());
    let message = rule.message.as_ref().map(|chain| steps(api, chain, Argument::Integer, matcher));
    Ok(Status { test, ty, names, message: message.transpose()?.unwrap_or_default() })
}

fn argument<'a>(api: &'a Api, ty: &'a Type) -> Argument<'a> {
    let is_char = |ty| matches!(api.primitive(ty), Some(Primitive::Char | Primitive::UnsignedChar));
    match (api.resolve(ty), identity(api, ty)) {
        (_, Some(identity)) => Argument::PointerTo(identity),
        (Type::Primitive(primitive), _) if !primitive.is_float() => Argument::Integer,
        (Type::Pointer { to, .. }, _) if is_char(to) => Argument::Text,
        _ => Argument::Other,
    }
}

/// The steps of a chain that starts from `first` and ends in a string.
fn steps<'a>(
    api: &'a Api,
    chain: &'a Spanned<Chain>,
    first: Argument<'a>,
    matcher: &Matcher<'_>,
) -> Result<Vec<Step<'a>>> {
    let mut steps = Vec::new();
    let mut current = first;
    for name in chain.get_ref().steps() {
        let record = match current {
            Argument::PointerTo(identity) => api.types.get(identity).map(|own| &own.kind),
            _ => None,
        };
        if let Some(TypeKind::Record(record)) = record
            && let Some(field) = record.fields.iter().find(|own| own.name.as_ref() == Some(name) && own.bits.is_none())
        {
            steps.push(Step::Field { name, ty: &field.ty });
            current = argument(api, &field.ty);
            continue;
        }
        let command = function(api, &Word::new(chain.span(), name.clone()), matcher)?;
        let taken = command.signature.parameters.first().map(|own| argument(api, &own.ty));
        if taken.unwrap_or(Argument::Nothing) != current || current == Argument::Other {
            let given = match current {
                Argument::Nothing => "no argument".to_owned(),
                Argument::Integer => "an integer".to_owned(),
                Argument::PointerTo(identity) => format!("a pointer to `{identity}`"),
                Argument::Text | Argument::Other => "neither an integer nor an object".to_owned(),
            };
            return Err(matcher.error(chain, format!("`{name}` cannot be called with {given}")));
        }
        steps.push(Step::Call(command));
        current = argument(api, &command.signature.returns);
    }
    match current {
        Argument::Text => Ok(steps),
        _ => Err(matcher.error(chain, "a `message` must end in a string")),
    }
}
