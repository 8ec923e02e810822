//! Leaves out what needs the size of a type that nothing defines.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Note, NoteKind};
use crate::ir::{Api, Item, Reference, Type, TypeKind};

/// Removes each item that uses an undefined type by value, and then each that uses such an item.
pub fn prune(api: &mut Api, notes: &mut Vec<Note>) {
    let mut pending: Vec<(Item<'_>, String)> = (api.items())
        .filter_map(|item| {
            let unsized_type = unsized_by_value(api, item)?;
            Some((item, format!("it needs the size of `{unsized_type}`, which nothing defines")))
        })
        .collect();
    if pending.is_empty() {
        return;
    }
    let mut users = HashMap::<_, Vec<_>>::new();
    for item in api.items() {
        item.for_each_reference(&mut |used| users.entry(used).or_default().push(item));
    }
    let mut removed = HashSet::new();
    while let Some((item, reason)) = pending.pop() {
        let name = item.name();
        if removed.insert(name.to_owned()) {
            notes.push(Note::new(
                NoteKind::LeftOut,
                &item.about().origin,
                format!("`{name}` is left out: {reason}"),
            ));
            let users = users.remove(&Reference::Type(name)).unwrap_or_default();
            pending.extend(users.into_iter().map(|user| (user, format!("it uses `{name}`"))));
        }
    }

    api.types.retain(|item| !removed.contains(&item.name));
    api.commands.retain(|item| !removed.contains(&item.name));
    api.variables.retain(|item| !removed.contains(&item.name));
    api.macros.retain(|item| !removed.contains(&item.name));
    let provisions = (api.versions.iter_mut().flat_map(|version| &mut version.provides))
        .chain(api.extensions.iter_mut().flat_map(|extension| &mut extension.provides));
    for provision in provisions {
        provision.items.retain(|name| !removed.contains(name));
    }
}

fn unsized_by_value<'a>(api: &'a Api, item: Item<'a>) -> Option<&'a str> {
    // A typedef may name an incomplete type, and a variable may have one.
    let mut by_value = match item {
        Item::Type(definition) if matches!(definition.kind, TypeKind::Alias(_)) => Vec::new(),
        Item::Variable(_) => Vec::new(),
        _ => item.types(),
    };
    for ty in item.types() {
        ty.walk(&mut |ty| match ty {
            Type::Array { of, .. } => by_value.push(of),
            Type::Function(signature) => by_value.extend(signature.types()),
            Type::Record(record) => by_value.extend(record.fields.iter().map(|field| &field.ty)),
            _ => {}
        });
    }
    let mut resolved = by_value.into_iter().map(|ty| api.resolve(ty));
    resolved
        .find(|ty| matches!(api.definition(ty), Some(TypeKind::External | TypeKind::Opaque)))?
        .name()
}
