//! What `struct x` means: a handle, an opaque type, or a struct that the registry defines.

use std::collections::HashMap;

use super::Reader;
use crate::diagnostic::Origin;
use crate::ir::*;

#[derive(Default)]
pub struct Tags {
    /// The tags in the item that is being read.
    mentioned: HashMap<String, Tag>,
    /// The typedef of each tag's struct.
    structs: HashMap<String, String>,
    /// The typedef of a pointer to each tag's struct.
    handles: HashMap<String, String>,
}

impl Tags {
    /// Takes in the tags of an API that is being added to.
    pub fn learn(&mut self, api: &Api) {
        for TypeDef { name, kind, .. } in &api.types {
            match kind {
                TypeKind::Handle { tag } => drop(self.handles.insert(tag.clone(), name.clone())),
                TypeKind::Record(_) | TypeKind::Opaque => self.define(name),
                _ => {}
            }
        }
    }

    /// Khronos' headers give the struct `name` the tag `_name`.
    pub fn define(&mut self, name: &str) {
        for tag in [name.to_owned(), format!("_{name}")] {
            self.define_tag(tag, name);
        }
    }

    pub fn define_tag(&mut self, tag: String, name: &str) {
        self.structs.insert(tag, name.to_owned());
    }

    pub fn mention(&mut self, tags: Vec<(Tag, String)>) {
        self.mentioned.extend(tags.into_iter().map(|(keyword, tag)| (tag, keyword)));
    }

    pub fn end_item(&mut self) {
        self.mentioned.clear();
    }

    /// The tag that `ty` is, unless another typedef than `name` stands for it.
    fn claim<'t>(&self, ty: &'t Type, name: &str) -> Option<&'t str> {
        let is_free = |owners: &HashMap<String, String>, tag| {
            owners.get(tag).is_none_or(|owner| owner == name)
        };
        ty.name().filter(|&tag| {
            self.mentioned.contains_key(tag)
                && is_free(&self.structs, tag)
                && is_free(&self.handles, tag)
        })
    }
}

impl Reader<'_> {
    pub(super) fn resolve_tags_of_type(&mut self, definition: &mut TypeDef) {
        let TypeDef { name, kind, about, .. } = definition;
        match kind {
            TypeKind::Alias(Type::Pointer { to, is_const: false })
                if self.tags.claim(to, name).is_some() =>
            {
                let tag = to.name().unwrap_or_default().to_owned();
                self.tags.handles.insert(tag.clone(), name.clone());
                *kind = TypeKind::Handle { tag };
            }
            TypeKind::Alias(ty) => match self.tags.claim(ty, name) {
                Some(tag) => {
                    self.tags.define_tag(tag.to_owned(), name);
                    *kind = TypeKind::Opaque;
                }
                None => self.resolve_tags(ty, &about.origin),
            },
            TypeKind::Record(record) => self.resolve_tags_of_record(record, &about.origin),
            _ => {}
        }
        self.tags.end_item();
    }

    pub(super) fn resolve_tags_of_command(&mut self, command: &mut Command) {
        self.resolve_tags_of_signature(&mut command.signature, &command.about.origin);
        self.tags.end_item();
    }

    fn resolve_tags_of_record(&mut self, record: &mut Record, origin: &Origin) {
        record.fields.iter_mut().for_each(|field| self.resolve_tags(&mut field.ty, origin));
    }

    fn resolve_tags_of_signature(&mut self, signature: &mut Signature, origin: &Origin) {
        self.resolve_tags(&mut signature.returns, origin);
        signature.parameters.iter_mut().for_each(|p| self.resolve_tags(&mut p.ty, origin));
    }

    /// Replaces each tag by its typedef. A tag that has none becomes an opaque type of its own.
    fn resolve_tags(&mut self, ty: &mut Type, origin: &Origin) {
        if self.tags.mentioned.is_empty() {
            return;
        }
        match ty {
            Type::Void | Type::Primitive(_) => {}
            Type::Named(tag) => {
                let Some(&keyword) = self.tags.mentioned.get(tag) else { return };
                if let Some(name) = self.tags.structs.get(tag) {
                    tag.clone_from(name);
                } else if !self.scope().has_type(tag) {
                    let opaque = TypeDef::new(tag.clone(), TypeKind::Opaque, origin.clone());
                    self.api.types.insert(TypeDef { tag: Some(keyword), ..opaque });
                    self.tags.define_tag(tag.clone(), tag);
                }
            }
            Type::Pointer { to, .. } => {
                let tag = to.name().filter(|&tag| self.tags.mentioned.contains_key(tag));
                match tag.and_then(|tag| self.tags.handles.get(tag)) {
                    Some(handle) => *ty = Type::named(handle),
                    None => self.resolve_tags(to, origin),
                }
            }
            Type::Array { of, .. } => self.resolve_tags(of, origin),
            Type::Function(signature) => self.resolve_tags_of_signature(signature, origin),
            Type::Record(record) => self.resolve_tags_of_record(record, origin),
        }
    }
}
