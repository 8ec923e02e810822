//! Defines the types that a registry leaves to headers.

use super::Matcher;
use super::schema::{Types, Vectors, Word};
use crate::diagnostic::{Origin, Result};
use crate::ir::{Api, Provision, Type, TypeDef, TypeKind};
use crate::pattern::Pattern;
use crate::read;

pub fn apply(api: &mut Api, types: &Types, matcher: &mut Matcher<'_>) -> Result<()> {
    // Vectors first: they follow typedefs, which the definitions below could turn into a cycle.
    types.vectors.iter().try_for_each(|vectors| add_vectors(api, vectors, matcher))?;
    for (name, c_text) in &types.external {
        let ty = read::c::type_name(c_text.get_ref()).map_err(|_| {
            matcher.error(c_text, format!("`{}` is not a C type", c_text.get_ref()))
        })?;
        for name in matcher.names([name], &api.types, "type")? {
            define_external(api, &name, TypeKind::Alias(ty.clone()));
        }
    }
    for name in matcher.names(&types.opaque, &api.types, "type")? {
        define_external(api, &name, TypeKind::Opaque);
    }
    Ok(())
}

/// A registry's own definition always stands.
fn define_external(api: &mut Api, name: &str, kind: TypeKind) {
    if let Some(definition) = api.types.get_mut(name)
        && definition.kind == TypeKind::External
    {
        definition.kind = kind;
    }
}

fn is_external(api: &Api, name: &str) -> bool {
    api.types.get(name).is_some_and(|definition| definition.kind == TypeKind::External)
}

/// Whether `kind` names a type that the registry defines itself, and so might lead back to its user.
fn names_own_type(api: &Api, kind: &TypeKind) -> bool {
    let TypeKind::Alias(Type::Named(target)) = kind else { return false };
    let kind = api.types.get(target).map(|definition| &definition.kind);
    matches!(kind, Some(TypeKind::Alias(_) | TypeKind::Record(_)))
}

fn add_vectors(api: &mut Api, vectors: &Vectors, matcher: &mut Matcher<'_>) -> Result<()> {
    let mut added = Vec::new();
    for element in matcher.names(&vectors.elements, &api.types, "type")? {
        for count in &vectors.lanes {
            let lanes = u64::from(*count.get_ref());
            let name = format!("{element}{lanes}");
            if api.primitive(&Type::named(&element)).is_none() {
                continue;
            }
            // As in C, a 3-vector is the 4-vector under another name.
            let kind = match lanes.next_power_of_two() {
                padded if padded == lanes => {
                    TypeKind::Vector { element: Type::named(&element), lanes }
                }
                padded => TypeKind::Alias(Type::named(format!("{element}{padded}"))),
            };
            if api.item(&name).is_none() {
                api.types.insert(TypeDef::new(&name, kind, matcher.file.origin(count)));
            } else if is_external(api, &name) && !names_own_type(api, &kind) {
                // A registry that uses a vector declares it as one of a header's types.
                define_external(api, &name, kind);
            } else {
                continue;
            }
            added.push(name);
        }
    }
    if let Some(first_version) = api.versions.iter_mut().next() {
        first_version.provides.push(Provision { when: None, items: added });
    }
    Ok(())
}

impl Types {
    /// Whether these annotations would define a type of this name, if a registry declared it.
    pub fn define(&self, name: &str) -> bool {
        let matches = |word: &Word, name: &str| {
            Pattern::new(word.get_ref(), &Origin::default()).is_ok_and(|own| own.matches(name))
        };
        let is_vector = |vectors: &Vectors| {
            let lanes = vectors.lanes.iter().map(|count| count.get_ref().to_string());
            let mut elements = lanes.filter_map(|lanes| name.strip_suffix(&lanes));
            elements.any(|element| vectors.elements.iter().any(|word| matches(word, element)))
        };
        self.external.keys().chain(&self.opaque).any(|word| matches(word, name))
            || self.vectors.as_ref().is_some_and(is_vector)
    }
}
