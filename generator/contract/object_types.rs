//! Which types of an imported library are objects: things with an identity, reached by a pointer.

use std::collections::HashMap;

use heck::ToSnakeCase;
use indexmap::IndexMap;

use crate::annotate::contract_schema::Threads;
use crate::annotate::safe_schema::ObjectRule;
use crate::ir::{Api, Command, Type, TypeKind};

/// Words in the name of a function that destroys an object, the most telling first.
const DESTROYING_WORDS: [&str; 8] =
    ["free", "destroy", "close", "delete", "finalize", "release", "unref", "cleanup"];

pub struct ObjectType<'a> {
    /// The name by which annotations and functions know it, such as `gzFile` for `gzFile_s`.
    pub name: &'a str,
    /// The struct that it points to, or else the typedef that is its only name.
    pub identity: &'a str,
    pub rule: Option<&'a ObjectRule>,
    /// The function that destroys it, stated or inferred.
    pub freed_by: Option<&'a str>,
}

impl ObjectType<'_> {
    pub fn threads(&self) -> Threads {
        self.rule.map_or(Threads::Local, |rule| rule.threads)
    }

    /// Whether another thread may change it at any time, under a lock that only C takes.
    pub fn changes_concurrently(&self) -> bool {
        self.rule.is_some_and(|rule| rule.shared && rule.threads == Threads::Sync)
    }
}

/// By identity, in the order in which the header first uses them.
#[derive(Default)]
pub struct ObjectTypes<'a>(IndexMap<&'a str, ObjectType<'a>>);

impl<'a> ObjectTypes<'a> {
    /// The annotated types, the undefined structs, and the structs that are returned and destroyed.
    pub fn new(api: &'a Api, rules: &HashMap<&'a str, &'a ObjectRule>) -> Self {
        let mut objects = IndexMap::new();
        for name in api.types.names() {
            if let (Some(&rule), Some(identity)) = (rules.get(name), identity_of_name(api, name)) {
                let freed_by = rule.freed_by.as_ref().map(|word| word.get_ref().as_str());
                objects.insert(identity, ObjectType { name, identity, rule: Some(rule), freed_by });
            }
        }
        let mut destructors = HashMap::<&str, Vec<&Command>>::new();
        for command in api.commands.iter().filter(|command| destroying_rank(command).is_some()) {
            if let [only] = &command.signature.parameters[..]
                && takes_one_pointer(api, command)
                && let Some(identity) = identity(api, &only.ty)
            {
                destructors.entry(identity).or_default().push(command);
            }
        }
        let mut add = |ty: &'a Type, is_given: bool| {
            let Some(identity) = identity(api, ty) else { return };
            let definition = api.types.get(identity);
            let is_object = match definition.map(|own| &own.kind) {
                // The import makes a handle of it only because it is passed as one pointer.
                _ if definition.is_some_and(|own| own.spelling.as_deref() == Some("va_list")) => {
                    false
                }
                Some(TypeKind::Opaque | TypeKind::Handle { .. }) => true,
                Some(TypeKind::Record(_)) => is_given && destructors.contains_key(identity),
                _ => false,
            };
            if is_object {
                let name = spelled_name(ty).unwrap_or(identity);
                let inferred = ObjectType { name, identity, rule: None, freed_by: None };
                objects.entry(identity).or_insert(inferred);
            }
        };
        for command in api.commands.iter() {
            add(&command.signature.returns, true);
            for parameter in &command.signature.parameters {
                add(&parameter.ty, false);
                if let Type::Pointer { to, is_const: false } = api.resolve(&parameter.ty) {
                    add(to, true);
                }
            }
        }
        for object in objects.values_mut().filter(|object| object.rule.is_none()) {
            let candidates = destructors.get(object.identity).into_iter().flatten();
            let best = candidates.min_by_key(|own| (destroying_rank(own), own.name.len()));
            object.freed_by = best.map(|command| command.name.as_str());
        }
        Self(objects)
    }

    pub fn iter(&self) -> impl Iterator<Item = &ObjectType<'a>> {
        self.0.values()
    }

    pub fn get(&self, identity: &str) -> Option<&ObjectType<'a>> {
        self.0.get(identity)
    }

    /// The object that a value of type `ty` points to.
    pub fn pointed_to(&self, api: &Api, ty: &Type) -> Option<&ObjectType<'a>> {
        self.0.get(identity(api, ty)?)
    }
}

/// Whether the command has the signature of a destructor.
pub fn takes_one_pointer(api: &Api, command: &Command) -> bool {
    let [only] = &command.signature.parameters[..] else { return false };
    let is_pointer = matches!(api.resolve(&only.ty), Type::Pointer { .. });
    !command.signature.variadic
        && !command.signature.never_returns
        && (identity(api, &only.ty).is_some() || (is_pointer && api.callback(&only.ty).is_none()))
}

/// Lower for a name that more surely says that the command destroys something.
pub fn destroying_rank(command: &Command) -> Option<usize> {
    let name = command.name.to_snake_case();
    DESTROYING_WORDS.iter().position(|word| name.split('_').any(|own| own.ends_with(word)))
}

/// The identity of the object that an annotation calls `name`, which may name the pointer too.
pub fn identity_of_name<'a>(api: &'a Api, name: &'a str) -> Option<&'a str> {
    let last = last_name(api, name);
    match &api.types.get(last)?.kind {
        TypeKind::Alias(Type::Pointer { to, .. }) if **to == Type::Void => Some(last),
        TypeKind::Alias(Type::Pointer { to, .. }) => pointee_identity(api, to),
        TypeKind::Alias(Type::Void) | TypeKind::Handle { .. } => Some(last),
        TypeKind::Record(_) | TypeKind::Opaque | TypeKind::External => Some(last),
        TypeKind::Alias(_) | TypeKind::Vector { .. } => None,
    }
}

/// The name by which people know a struct: its first typedef, such as `point` for `point_s`.
pub fn usual_name<'a>(api: &'a Api, identity: &'a str) -> &'a str {
    let is_typedef =
        |kind: &TypeKind| matches!(kind, TypeKind::Alias(Type::Named(to)) if to == identity);
    let has_only_tag = api.types.get(identity).is_some_and(|own| own.tag.is_some());
    let typedef = api.types.iter().find(|own| has_only_tag && is_typedef(&own.kind));
    typedef.map_or(identity, |own| &own.name)
}

/// The identity of what the pointer `ty` points to, if that could be an object.
pub fn identity<'a>(api: &'a Api, ty: &'a Type) -> Option<&'a str> {
    match (ty, api.resolve(ty), api.definition(api.resolve(ty))) {
        (Type::Pointer { to, .. }, ..) => pointee_identity(api, to),
        (Type::Named(name), Type::Pointer { .. }, _)
        | (Type::Named(name), _, Some(TypeKind::Handle { .. })) => identity_of_name(api, name),
        _ => None,
    }
}

fn pointee_identity<'a>(api: &'a Api, pointee: &'a Type) -> Option<&'a str> {
    let last = last_name(api, pointee.name()?);
    match api.types.get(last)?.kind {
        TypeKind::Alias(Type::Void) | TypeKind::Record(_) => Some(last),
        TypeKind::Opaque | TypeKind::External => Some(last),
        _ => None,
    }
}

/// Follows typedefs for as long as they lead to another name.
fn last_name<'a>(api: &'a Api, mut name: &'a str) -> &'a str {
    while let Some(TypeKind::Alias(Type::Named(next))) = api.types.get(name).map(|own| &own.kind) {
        name = next;
    }
    name
}

fn spelled_name(ty: &Type) -> Option<&str> {
    if let Type::Pointer { to, .. } = ty { to.name() } else { ty.name() }
}
