//! Recognises `typedef struct tag *name` as a handle, which is how a registry describes it.

use std::collections::{HashMap, HashSet};

use crate::ir::{Api, Reference, Tag, Type, TypeDef, TypeKind};

/// A handle's struct is no item of its own, so only one that nothing else mentions qualifies.
pub fn recognise(api: &mut Api) {
    let mut mentions = HashMap::<Reference<'_>, usize>::new();
    for item in api.items() {
        item.for_each_reference(&mut |reference| *mentions.entry(reference).or_default() += 1);
    }
    let is_private = |target: &&TypeDef| {
        matches!(
            target,
            TypeDef { kind: TypeKind::Opaque, tag: Some(Tag::Struct), spelling: None, .. }
        ) && mentions.get(&Reference::Type(&target.name)) == Some(&1)
    };
    let tag_of = |definition: &TypeDef| {
        let TypeKind::Alias(Type::Pointer { to, is_const: false }) = &definition.kind else {
            return None;
        };
        let target = api.types.get(to.name()?).filter(is_private)?;
        Some((definition.name.clone(), target.name.clone()))
    };
    let tags: HashMap<String, String> = api.types.iter().filter_map(tag_of).collect();

    let absorbed: HashSet<&String> = tags.values().collect();
    api.types.retain(|definition| !absorbed.contains(&definition.name));
    for definition in api.types.iter_mut() {
        if let Some(tag) = tags.get(&definition.name) {
            definition.kind = TypeKind::Handle { tag: tag.clone() };
        }
    }
}
