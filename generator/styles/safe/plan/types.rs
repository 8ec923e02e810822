//! What each C type becomes: an object, flags, an enumeration, a property list or a plain value.

use std::collections::HashMap;

use heck::ToSnakeCase;
use indexmap::IndexMap;

use super::Inputs;
use super::foundation::is_changed_struct;
use super::names::{Affix, Names};
use super::typedef::Typedefs;
use super::value::{Class, RuntimeStruct, TypeName, Value};
use crate::annotate::safe_schema::AllocatorRule;
use crate::contract::{Facts, Ownership, Review};
use crate::ir::{
    Command, Constant, Item, Length, Primitive, Reference, Type, TypeDef, TypeKind, Value as Number,
};

#[derive(Default)]
pub struct Types<'a> {
    /// By C name.
    pub objects: IndexMap<&'a str, Object<'a>>,
    /// By C name, or by Rust name if there is no typedef.
    pub sets: IndexMap<&'a str, Set<'a>>,
    /// For a constant, the position of each set that it is in, and its name there.
    pub memberships: HashMap<&'a str, Vec<(usize, String)>>,
    /// By C name.
    pub lists: IndexMap<&'a str, List<'a>>,
    /// By Rust name: those whose commands are all selected and reviewed.
    pub allocators: IndexMap<&'a str, &'a AllocatorRule>,
}

/// A handle that is owned.
pub struct Object<'a> {
    pub class: Class,
    pub definition: &'a TypeDef,
    pub tag: &'a str,
    pub noun: Vec<String>,
    /// A template defines the type.
    pub is_runtime: bool,
    pub is_exclusive: bool,
    pub is_permanent: bool,
    /// It records commands, and remembers the memory that they use.
    pub records: bool,
    /// Best first.
    pub counters: Vec<Counter<'a>>,
}

/// The commands that count the references to an object.
pub struct Counter<'a> {
    pub retain: &'a Command,
    pub release: &'a Command,
}

impl Object<'_> {
    /// Whether dropping it frees what `facts` describe in the way that they ask for.
    pub fn is_freed_by(&self, facts: &Facts) -> bool {
        let releases =
            |name: &String| self.counters.iter().any(|counter| counter.release.name == *name);
        facts.freed_by.source == crate::contract::Source::Inferred
            || facts.freed_by.value.as_ref().is_none_or(releases)
    }

    /// Whether a second owner can be made from a handle that the driver lends.
    pub fn can_be_shared(&self) -> bool {
        !self.is_exclusive && !self.class.is_memory()
    }
}

/// Flags or an enumeration.
pub struct Set<'a> {
    pub name: TypeName,
    /// The typedef that it wraps.
    pub raw: &'a str,
    /// Set if the typedef is not the set's own.
    pub summary: Option<&'a str>,
    pub is_flags: bool,
    /// The selected constants, each with its Rust name.
    pub members: Vec<(&'a Constant, String)>,
}

pub struct List<'a> {
    pub name: TypeName,
    pub word: &'a str,
    pub platform_key: Option<&'a str>,
    pub keys: Vec<Key<'a>>,
}

pub struct Key<'a> {
    pub constant: &'a Constant,
    pub method: String,
    pub value: Value,
    /// What the caller must hold to, if the value is a handle that nothing can check.
    pub condition: Option<&'a str>,
}

impl<'a> Types<'a> {
    pub fn new(inputs: &Inputs<'a>, names: &mut Names) -> Self {
        let mut types = Self::default();
        let mut constants = HashMap::<_, Vec<_>>::new();
        for constant in &inputs.api.constants {
            constant
                .types
                .iter()
                .for_each(|ty| constants.entry(ty.as_str()).or_default().push(constant));
        }
        let typedefs = Typedefs::new(inputs);
        for item in inputs.selection.items() {
            let Item::Type(definition) = item else { continue };
            let name = definition.name.as_str();
            if let TypeKind::Handle { tag } = &definition.kind {
                types
                    .objects
                    .extend(object(inputs, names, definition, tag).map(|object| (name, object)));
            } else if inputs.rules.is_property_list(inputs.api, name) {
                let list = List {
                    name: inputs.claim_type_name(names, name),
                    word: name,
                    platform_key: None,
                    keys: Vec::new(),
                };
                types.lists.insert(name, list);
            } else if typedefs.can_become_flags_or_enum(name) {
                let is_flags = inputs.rules.is_flags(inputs.api, name);
                let members = constants.get(name).map_or(&[][..], Vec::as_slice);
                if is_flags || typedefs.is_enumeration(name, members) {
                    let rust_name = inputs.claim_type_name(names, name);
                    let members = name_members(
                        inputs,
                        names,
                        rust_name.as_str(),
                        name,
                        members.iter().copied(),
                    );
                    types.sets.insert(
                        name,
                        Set { name: rust_name, raw: name, summary: None, is_flags, members },
                    );
                }
            }
        }
        types.add_sets_without_typedef(inputs, names);
        for (position, set) in types.sets.values().enumerate() {
            for (constant, name) in &set.members {
                types.memberships.entry(&constant.name).or_default().push((position, name.clone()));
            }
        }
        types.add_keys(inputs, names);
        for (name, rule) in &inputs.rules.allocators {
            let commands = [&rule.free, &rule.copy, &rule.set_argument];
            if commands.iter().all(|command| inputs.is_selected_and_reviewed(command.get_ref())) {
                names.claim_type(Some(name), name);
                types.allocators.insert(name, rule);
            }
        }
        types
    }

    fn add_sets_without_typedef(&mut self, inputs: &Inputs<'a>, names: &mut Names) {
        let mut add = |name: &'a str, raw, summary, constants: Vec<&'a Constant>| {
            let members = name_members(inputs, names, name, raw, constants.into_iter());
            let set = Set {
                name: TypeName::new(name),
                raw,
                summary: Some(summary),
                is_flags: false,
                members,
            };
            self.sets.insert(name, set);
        };
        if let Some(raw) = inputs.facts.errors.as_ref().and_then(|errors| errors.ty.name()) {
            let codes =
                inputs.api.constants.iter().filter(|c| inputs.facts.error_codes.contains(&c.name));
            add(TypeName::ERROR_CODE, raw, "What a command reports.", codes.collect());
        }
        for (name, rule) in &inputs.rules.enumerations {
            let constants =
                rule.constants.iter().filter_map(|c| inputs.api.constants.get(c.get_ref()));
            if inputs.has_type(rule.ty.get_ref()) {
                add(name, rule.ty.get_ref(), &rule.summary, constants.collect());
            }
        }
    }

    fn add_keys(&mut self, inputs: &Inputs<'a>, names: &mut Names) {
        for index in 0..self.lists.len() {
            let list = &self.lists[index];
            let Some(rule) = inputs.rules.properties.get(list.word) else { continue };
            let mut keys = Vec::new();
            for (key, ty) in rule.keys.iter().filter(|(key, _)| inputs.has_value(key)) {
                let value = self.reply(inputs, ty, key).filter(|value| match value {
                    Value::List(element) => element.is_scalar(),
                    value => value.is_scalar(),
                });
                if let (Some(constant), Some(value)) = (inputs.api.constants.get(key), value) {
                    let speller = names.speller(key);
                    let mut candidates = speller.getter(key, &list.name.as_str().to_snake_case());
                    candidates.splice(0..0, speller.value(key, list.word));
                    let candidates = speller.within(list.name.as_str(), candidates);
                    let method =
                        names.claim_member(list.name.as_str(), &candidates, &[Affix::None]);
                    keys.push(Key { constant, method, value, condition: None });
                }
            }
            for (key, handle) in rule.handles.iter().filter(|(key, _)| inputs.has_value(key)) {
                let value = self.reply(inputs, &handle.ty, key).filter(|value| match value {
                    Value::List(element) => matches!(**element, Value::Object(_)),
                    value => matches!(value, Value::Number(_) | Value::Raw(Type::Pointer { .. })),
                });
                if let (Some(constant), Some(value)) = (inputs.api.constants.get(key), value) {
                    let name = [handle.method.to_owned()];
                    let method = names.claim_member(list.name.as_str(), &name, &[Affix::None]);
                    keys.push(Key { constant, method, value, condition: Some(handle.condition) });
                }
            }
            self.lists[index].keys = keys;
            self.lists[index].platform_key = rule.platform_key.filter(|key| inputs.has_value(key));
        }
    }

    pub fn records(&self, class: &Class) -> bool {
        self.objects.values().any(|object| object.records && object.class == *class)
    }

    pub fn object(&self, ty: &Type) -> Option<&Object<'a>> {
        self.objects.get(ty.name()?)
    }

    /// The form of a value of fixed size. `user` is the item whose code would name its type.
    pub fn value(&self, inputs: &Inputs<'a>, ty: &Type, user: &str) -> Option<Value> {
        let name = match ty {
            Type::Primitive(primitive) => return Some(Value::Number(*primitive)),
            Type::Named(name) => name.as_str(),
            Type::Pointer { to, .. } => {
                let is_nameable = to.name().is_some_and(|name| inputs.can_name_type(user, name));
                let to = if is_nameable { (**to).clone() } else { Type::Void };
                return Some(Value::Raw(Type::pointer(to, false)));
            }
            Type::Array { of, length } => {
                let element =
                    self.value(inputs, of, user).filter(|e| matches!(e, Value::Number(_)))?;
                return Some(Value::Array(Box::new(element), inputs.length(length)?));
            }
            Type::Void | Type::Function(_) | Type::Record(_) => return None,
        };
        let is_visible = inputs.can_name_type(user, name);
        if let Some(set) = self.sets.get(name).filter(|set| is_visible || set.summary.is_some()) {
            return Some(Value::Wrapped(set.name.clone()));
        }
        // A struct that is not as the runtime mirrors it stays a C struct.
        let rust_name = inputs
            .rules
            .names
            .get(name)
            .copied()
            .filter(|_| !is_changed_struct(inputs.api, inputs.runtime, name));
        match (rust_name, inputs.api.definition(ty)?) {
            (Some(TypeName::BOOL), _) => Some(Value::Bool),
            (Some(TypeName::VERSION), _) => Some(Value::Wrapped(TypeName::new(TypeName::VERSION))),
            (Some(name), TypeKind::Record(_)) if RuntimeStruct::named(name).is_some() => {
                RuntimeStruct::named(name).map(Value::Runtime)
            }
            (_, TypeKind::Alias(target)) => self.value(inputs, target, user),
            (_, TypeKind::Handle { .. }) if is_visible => Some(match self.objects.get(name) {
                Some(object) if !object.is_exclusive => Value::Object(object.class.clone()),
                _ => Value::Raw(ty.clone()),
            }),
            (_, TypeKind::Record(_)) if is_visible => Some(Value::Raw(ty.clone())),
            _ => None,
        }
    }

    /// The form of a query's whole result.
    pub fn reply(&self, inputs: &Inputs<'a>, ty: &Type, user: &str) -> Option<Value> {
        let is_char = |ty: &Type| *ty == Type::Primitive(Primitive::Char);
        match ty {
            Type::Array { of, length: Length::Unspecified } => Some(match &**of {
                of if is_char(of) => Value::Text,
                Type::Pointer { to, is_const: true } if is_char(to) => {
                    Value::List(Box::new(Value::Text))
                }
                // The driver may write through these, not to them.
                Type::Pointer { .. } => return None,
                of => Value::List(Box::new(self.value(inputs, of, user)?)),
            }),
            _ => self.value(inputs, ty, user),
        }
    }
}

fn object<'a>(
    inputs: &Inputs<'a>,
    names: &mut Names,
    definition: &'a TypeDef,
    tag: &'a str,
) -> Option<Object<'a>> {
    let c_name = definition.name.as_str();
    let rule = inputs.rules.objects.get(c_name);
    let counters: Vec<_> = inputs
        .selection
        .commands()
        .filter_map(|command| counter(inputs, c_name, command))
        .collect();
    let is_permanent = rule.is_some_and(|rule| rule.permanent);
    if counters.is_empty() && !is_permanent {
        return None;
    }
    let runtime_name = inputs.rules.names.get(c_name).filter(|name| names.is_runtime_type(name));
    let noun = rule.and_then(|rule| rule.noun.as_deref()).map(str::to_snake_case);
    Some(Object {
        class: Class::named(
            runtime_name
                .map_or_else(|| inputs.claim_type_name(names, c_name), |name| TypeName::new(*name)),
        ),
        definition,
        tag,
        noun: names.speller(c_name).noun(noun.as_deref().unwrap_or(c_name)),
        is_runtime: runtime_name.is_some(),
        is_exclusive: rule.is_some_and(|rule| rule.exclusive),
        is_permanent,
        records: rule.is_some_and(|rule| rule.records) && runtime_name.is_none(),
        counters,
    })
}

/// `retain` with the command that undoes it, if its contract says that it retains this type.
fn counter<'a>(inputs: &Inputs<'a>, c_name: &str, retain: &'a Command) -> Option<Counter<'a>> {
    let only_parameter = |command: &'a Command, ownership| {
        let [parameter] = &command.signature.parameters[..] else { return None };
        (parameter.ty.name() == Some(c_name) && inputs.returns_status(command)).then_some(())?;
        // A stable object cannot count through commands that a cargo feature may take away.
        let is_there = inputs.has_value(&command.name)
            && (!inputs.is_experimental(Reference::Value(&command.name))
                || inputs.is_experimental(Reference::Type(c_name)));
        let entry = inputs
            .contracts
            .get(&command.name)
            .filter(|entry| is_there && entry.review != Review::Revoked)?;
        entry.contract.parameters.first().filter(|facts| facts.ownership.value == ownership)
    };
    let freed_by = only_parameter(retain, Ownership::Retained)?.freed_by.value.as_ref()?;
    let release = inputs.api.commands.get(freed_by)?;
    only_parameter(release, Ownership::Released).map(|_| Counter { retain, release })
}

fn name_members<'a>(
    inputs: &Inputs<'a>,
    names: &mut Names,
    owner: &str,
    ty: &str,
    constants: impl Iterator<Item = &'a Constant>,
) -> Vec<(&'a Constant, String)> {
    let is_member = |constant: &&Constant| {
        inputs.has_value(&constant.name) && matches!(constant.value, Number::Integer(_))
    };
    let name = |constant: &'a Constant| {
        let speller = names.speller(&constant.name);
        let mut candidates = speller.within(owner, speller.value(&constant.name, ty));
        candidates.splice(
            0..0,
            inputs.rules.names.get(constant.name.as_str()).map(|name| (*name).to_owned()),
        );
        candidates.iter_mut().for_each(|name| name.make_ascii_uppercase());
        if candidates.is_empty() {
            candidates.push(constant.name.to_uppercase());
        }
        (constant, names.claim_member(owner, &candidates, &[Affix::None]))
    };
    constants.filter(is_member).map(name).collect()
}
