//! What the plan could not give a full safe form.
//!
//! It starts from the selected items and asks what became of each. An item of a kind that nobody
//! foresaw is therefore listed too.

use super::Plan;
use super::types::{List, Set};
use crate::annotate::queries::QueryTypes;
use crate::diagnostic::{Gap, GapKind};
use crate::ir::{Constant, Item, Reference, TypeDef, TypeKind};

impl Plan<'_> {
    pub fn gaps(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for item in self.inputs.selection.items() {
            match item {
                Item::Constant(constant) => gaps.extend(self.constant_gaps(constant)),
                Item::Type(TypeDef { name, kind: TypeKind::Handle { .. }, .. })
                    if !self.types.objects.contains_key(name.as_str()) =>
                {
                    gaps.push(Gap::named(GapKind::UnownedHandle, name));
                }
                // A command has a verdict, and a warning unless it is reviewed.
                Item::Command(_) | Item::Type(_) | Item::Macro(_) | Item::Variable(_) => {}
            }
            gaps.extend(self.topic_gap(item));
        }
        gaps
    }

    /// The queries that return something else than `earlier` says. Another spelling does not count.
    pub fn changed_queries(&self, earlier: &QueryTypes, now: &QueryTypes) -> Vec<Gap> {
        let api = self.inputs.api;
        let gap = |(query, before)| {
            let after = now.get(query).filter(|&after| after != before)?;
            let form = |ty| self.types.reply(&self.inputs, ty, query);
            let is_same = match (form(before), form(after)) {
                (None, None) => api.resolve(before) == api.resolve(after),
                (before, after) => before == after,
            };
            let (before, after) = (api.c_declarator(before, ""), api.c_declarator(after, ""));
            let message = format!("`{query}` returned `{before}`, and now returns `{after}`");
            (!is_same).then(|| Gap::new(GapKind::ChangedQuery, message))
        };
        earlier.iter().filter_map(gap).collect()
    }

    /// A constant may have several types, and so be a query and a property key at once.
    fn constant_gaps(&self, constant: &Constant) -> Vec<Gap> {
        let name = constant.name.as_str();
        let mut gaps = Vec::new();
        let mut is_key = false;
        for ty in &constant.types {
            let gap = |kind| Gap::new(kind, format!("`{name}` of `{ty}`"));
            if let Some(list) = self.types.lists.get(ty.as_str()) {
                is_key = true;
                gaps.extend((!sets_key(list, name)).then(|| gap(GapKind::KeyWithoutSetter)));
            } else if let Some(set) = self.types.sets.get(ty.as_str()) {
                gaps.extend(self.refuses(set, constant).then(|| gap(GapKind::RefusedFlag)));
                gaps.extend(self.lacks_size(ty, name).then(|| gap(GapKind::UnknownPixelSize)));
            }
        }
        // A query with no getter, and a constant with no type, have their warnings.
        let is_elsewhere = is_key || self.queries.contains(name) || constant.types.is_empty();
        if !is_elsewhere && !self.has_rust_form(name) {
            gaps.push(Gap::new(GapKind::OnlyInSys, format!("`{name}` of `{}`", constant.types[0])));
        }
        gaps
    }

    /// Whether a safe shim refuses the flag. It refuses every experimental one.
    fn refuses(&self, set: &Set<'_>, Constant { name, .. }: &Constant) -> bool {
        self.inputs.rules.harmless_flags.get(set.raw).is_some_and(|harmless| {
            !harmless.contains(name) || self.inputs.is_experimental(Reference::Value(name))
        })
    }

    /// Whether other constants of this type give the size of a pixel, and this one does not.
    fn lacks_size(&self, ty: &String, name: &str) -> bool {
        let pixels = &self.inputs.rules.pixels;
        let tables = [&pixels.channels, &pixels.channel_size, &pixels.packed_size];
        let sized = tables.iter().flat_map(|table| table.keys());
        let mut sized = sized.filter_map(|other| self.inputs.api.constants.get(other));
        !tables.iter().any(|table| table.contains_key(name))
            && sized.any(|other| other.types.contains(ty))
    }

    /// Experimental methods stand with their extension, whatever their topic.
    fn topic_gap(&self, item: Item<'_>) -> Option<Gap> {
        let name = item.name();
        let is_method = self.shims.contains_key(name) || self.getters.contains_key(name);
        let needs_topic = is_method && !self.inputs.is_experimental(item.reference());
        (needs_topic && !self.inputs.facts.topics.has(name))
            .then(|| Gap::named(GapKind::NoTopic, name))
    }
}

fn sets_key(list: &List<'_>, name: &str) -> bool {
    list.platform_key == Some(name) || list.keys.iter().any(|key| key.constant.name == name)
}
