//! Leaving out what cannot be represented, and all that needs it, each with a note.

use std::collections::HashMap;

use super::Reader;
use crate::diagnostic::{NoteKind, Origin};
use crate::ir::{Item, Reference};
use crate::read::is_identifier;
use crate::read::xml::Element;

impl Reader<'_> {
    pub(super) fn leave_out(&mut self, name: &str, origin: &Origin, reason: &str) {
        if self.left_out.insert(name.to_owned()) {
            self.note(NoteKind::LeftOut, origin, format!("`{name}` is left out: {reason}"));
        }
    }

    /// Whether C could spell `name`. If not, it is left out: registries reserve values that way.
    pub(super) fn check_name(&mut self, name: &str, element: &Element<'_>) -> bool {
        let is_plain = is_identifier(name);
        if !is_plain {
            self.leave_out(name, &self.origin(element), "its name is not a C identifier");
        }
        is_plain
    }

    pub(super) fn leave_out_dependents(&mut self) {
        if self.left_out.is_empty() {
            return;
        }
        let mut users: HashMap<&str, Vec<Item<'_>>> = HashMap::new();
        let api = std::mem::take(&mut self.api);
        for item in api.items() {
            item.for_each_reference(&mut |(Reference::Type(name) | Reference::Value(name))| {
                users.entry(name).or_default().push(item);
            });
        }
        let mut missing: Vec<&str> =
            users.keys().copied().filter(|&name| self.left_out.contains(name)).collect();
        missing.sort_unstable();
        while let Some(name) = missing.pop() {
            for user in users.remove(name).unwrap_or_default() {
                let reason = format!("it needs `{name}`, which is left out");
                self.leave_out(user.name(), &user.about().origin, &reason);
                self.slips.spread(name, user.name());
                missing.push(user.name());
            }
        }
        self.api = api;
        self.remove_left_out();
    }

    pub(super) fn remove_left_out(&mut self) {
        let is_kept = |name: &String| !self.left_out.contains(name);
        self.api.types.retain(|item| is_kept(&item.name));
        self.api.constants.retain(|item| is_kept(&item.name));
        self.api.macros.retain(|item| is_kept(&item.name));
        self.api.commands.retain(|item| is_kept(&item.name));
    }
}
