//! Names that a registry uses and never defines.
//!
//! An annotation or a later layer may supply such a name. Otherwise it is a slip, and what needs it
//! is left out, so that a fault in one extension does not block the users of all others.

use std::collections::{HashMap, HashSet};
use std::fmt;

use indexmap::IndexSet;

use super::Reader;
use crate::diagnostic::{Error, NoteKind, Origin};
use crate::ir::*;
use crate::read::limits::MAX_NOTES;

/// A name that is used and not defined.
#[derive(Clone)]
pub struct Missing {
    pub kind: MissingKind,
    pub name: String,
    /// Where it is used.
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MissingKind {
    Type,
    Constant,
    Command,
    Provider,
}

impl MissingKind {
    fn noun(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Constant => "constant",
            Self::Command => "command",
            Self::Provider => "version or extension",
        }
    }
}

impl Missing {
    pub fn is_defined_by(&self, api: &Api) -> bool {
        let name = self.name.as_str();
        match self.kind {
            MissingKind::Type => api.types.contains(name),
            MissingKind::Constant => api.constants.contains(name) || api.macros.contains(name),
            MissingKind::Command => api.commands.contains(name),
            MissingKind::Provider => api.versions.contains(name) || api.extensions.contains(name),
        }
    }

    /// The error for it, which suggests a name of `api`.
    pub fn error(&self, api: &Api) -> Error {
        let known: Vec<_> = match self.kind {
            MissingKind::Type => api.types.names().collect(),
            MissingKind::Constant => api.constants.names().chain(api.macros.names()).collect(),
            MissingKind::Command => api.commands.names().collect(),
            MissingKind::Provider => api.providers().map(Provider::name).collect(),
        };
        Error::unknown(&self.origin, self.kind.noun(), &self.name, known)
    }
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no {} `{}`", self.kind.noun(), self.name)
    }
}

/// A missing name that nothing supplied.
pub struct Slip {
    pub missing: Missing,
    /// The items that are left out for it, and the versions and extensions that lose something.
    pub affected: HashSet<String>,
}

/// What can stand in for a missing name.
#[derive(Clone, Copy)]
pub struct Supplies<'a> {
    /// Whether an annotation defines the type of this name.
    pub is_annotated_type: &'a dyn Fn(&str) -> bool,
    /// The API with all its layers, as an earlier reading found it.
    pub layered: Option<&'a Api>,
}

/// The slips of one file.
#[derive(Default)]
pub struct Slips {
    pub all: Vec<Slip>,
    /// For each name that is left out for a slip, the slip's place in `all`.
    causes: HashMap<String, usize>,
    /// The items that a version or extension listed in a block that is left out.
    unlisted: IndexSet<String>,
}

impl Slips {
    /// Records a slip for which `affected` is left out, or loses something.
    pub fn add(&mut self, missing: Missing, affected: Option<&str>) {
        let affected = affected.map(str::to_owned).into_iter().collect();
        self.all.push(Slip { missing, affected });
    }

    /// Records a slip for which `name` is left out.
    pub fn add_cause_of(&mut self, missing: Missing, name: &str) {
        self.causes.insert(name.to_owned(), self.all.len());
        self.add(missing, Some(name));
    }

    /// If `lost` is left out for a slip, records that `user` is affected by the same one.
    pub fn affect(&mut self, lost: &str, user: &str) -> Option<usize> {
        let slip = *self.causes.get(lost)?;
        self.all[slip].affected.insert(user.to_owned());
        Some(slip)
    }

    /// As [`Self::affect`], for a `user` that is itself left out.
    pub fn spread(&mut self, lost: &str, user: &str) {
        if let Some(slip) = self.affect(lost, user) {
            self.causes.entry(user.to_owned()).or_insert(slip);
        }
    }
}

impl Reader<'_> {
    /// Takes a missing item from the supplies into the API, if they have it.
    pub(super) fn supply(&mut self, missing: &Missing) -> bool {
        let Missing { kind, name, origin } = missing;
        // The layer or the annotation replaces this with its definition.
        let declaration = || TypeDef::new(name, TypeKind::External, origin.clone());
        let Some(layered) = self.supplies.layered.filter(|api| missing.is_defined_by(api)) else {
            let is_annotated =
                *kind == MissingKind::Type && (self.supplies.is_annotated_type)(name);
            self.api.types.extend(is_annotated.then(declaration));
            return is_annotated;
        };
        match kind {
            MissingKind::Type => self.api.types.extend([declaration()]),
            MissingKind::Constant => {
                let constant = layered.constants.get(name);
                let group = constant.and_then(|own| layered.groups.get(own.group.as_ref()?));
                self.api.groups.extend(group.cloned());
                self.api.constants.extend(constant.cloned());
                self.api.macros.extend(layered.macros.get(name).cloned());
            }
            MissingKind::Command => self.api.commands.extend(layered.commands.get(name).cloned()),
            MissingKind::Provider => {}
        }
        true
    }

    /// Leaves out each extension and block whose dependencies cannot be met, because of the
    /// `absent` versions and extensions, and the items that only these provided.
    pub(super) fn leave_out_unmet_dependencies(&mut self, absent: Vec<Missing>) {
        if absent.is_empty() {
            return;
        }
        let mut gone = HashSet::new();
        for missing in absent {
            if gone.insert(missing.name.clone()) {
                self.slips.causes.insert(missing.name.clone(), self.slips.all.len());
                self.slips.add(missing, None);
            }
        }
        while self.notes.len() <= MAX_NOTES && self.leave_out_extensions(&mut gone) {}
        self.api.extensions.retain(|extension| !gone.contains(&extension.name));

        for version in &self.api.versions {
            let conditions = version.provides.iter().filter_map(|block| block.when.as_ref());
            for lost in conditions.filter_map(|when| first_gone(when, &gone)) {
                self.slips.affect(lost, &version.name);
            }
        }
        let mut extensions = std::mem::take(&mut self.api.extensions);
        extensions.iter_mut().for_each(|extension| self.forget_gone(extension, &gone));
        self.api.extensions = extensions;
        self.leave_out_unlisted();
    }

    /// Whether it found any more extensions to leave out.
    fn leave_out_extensions(&mut self, gone: &mut HashSet<String>) -> bool {
        let count = gone.len();
        let extensions = std::mem::take(&mut self.api.extensions);
        for extension in &extensions {
            let Extension { name, depends: Some(depends), origin, .. } = extension else {
                continue;
            };
            let Some(lost) = first_gone(depends, gone) else { continue };
            if without(depends, gone).is_none() && gone.insert(name.clone()) {
                let reason = self.absence_of(lost);
                self.leave_out(name, origin, &reason);
                self.slips.spread(lost, name);
                self.unlist(lost, Provider::Extension(extension).items());
            }
        }
        self.api.extensions = extensions;
        gone.len() > count
    }

    /// Takes what is `gone` out of the facts of an extension that stays.
    fn forget_gone(&mut self, extension: &mut Extension, gone: &HashSet<String>) {
        let Extension { name, origin, depends, provides, promoted_to, obsoleted_by, .. } =
            extension;
        let mut ignored = IndexSet::new();
        for successor in [promoted_to, obsoleted_by] {
            ignored.extend(successor.take_if(|successor| gone.contains(successor)));
        }
        if let Some(condition) = depends {
            ignored.extend(first_gone(condition, gone).map(str::to_owned));
            *depends = without(condition, gone);
        }
        provides.retain_mut(|Provision { when, items }| {
            let Some(condition) = when.take() else { return true };
            *when = without(&condition, gone);
            let Some(lost) = first_gone(&condition, gone) else { return true };
            if when.is_some() {
                ignored.insert(lost.to_owned());
                return true;
            }
            let reason = self.absence_of(lost);
            let message = format!("a block of `{name}` is left out: {reason}");
            self.note(NoteKind::LeftOut, origin, message);
            self.slips.affect(lost, name);
            self.unlist(lost, items.iter().map(String::as_str));
            false
        });
        for lost in ignored {
            let message = format!("`{name}` refers to `{lost}`, which is missing; that is ignored");
            self.note(NoteKind::Assumed, origin, message);
        }
    }

    fn absence_of(&self, provider: &str) -> String {
        match self.left_out.contains(provider) {
            true => format!("it depends on `{provider}`, which is left out"),
            false => format!("there is no version or extension `{provider}`"),
        }
    }

    fn unlist<'n>(&mut self, lost: &str, items: impl Iterator<Item = &'n str>) {
        let Some(&slip) = self.slips.causes.get(lost) else { return };
        for item in items {
            self.slips.causes.entry(item.to_owned()).or_insert(slip);
            self.slips.unlisted.insert(item.to_owned());
        }
    }

    /// Without this they would count as items of no extension, which every full selection has.
    fn leave_out_unlisted(&mut self) {
        let api = std::mem::take(&mut self.api);
        let unlisted = std::mem::take(&mut self.slips.unlisted);
        let mut needed: HashSet<&str> = api.providers().flat_map(Provider::items).collect();
        let stays =
            |item: &Item<'_>| !unlisted.contains(item.name()) || needed.contains(item.name());
        let mut pending: Vec<_> = api.items().filter(stays).collect();
        while let Some(item) = pending.pop() {
            item.for_each_reference(&mut |(Reference::Type(name) | Reference::Value(name))| {
                if needed.insert(name) {
                    pending.extend(api.item(name));
                }
            });
        }
        let lost = unlisted.iter().filter(|name| !needed.contains(name.as_str()));
        for item in lost.filter_map(|name| api.item(name)) {
            self.leave_out(item.name(), &item.about().origin, "what provides it is left out");
            self.slips.affect(item.name(), item.name());
        }
        self.api = api;
        self.remove_left_out();
    }
}

fn first_gone<'c>(condition: &'c Condition, gone: &HashSet<String>) -> Option<&'c str> {
    match condition {
        Condition::Has(name) => gone.contains(name).then_some(name),
        Condition::Not(_) => None,
        Condition::All(terms) | Condition::Any(terms) => {
            terms.iter().find_map(|term| first_gone(term, gone))
        }
    }
}

/// The condition without the alternatives that need what is `gone`; `None` if none remains.
fn without(condition: &Condition, gone: &HashSet<String>) -> Option<Condition> {
    match condition {
        Condition::Has(name) if gone.contains(name) => None,
        Condition::Has(_) | Condition::Not(_) => Some(condition.clone()),
        Condition::All(terms) => {
            terms.iter().map(|term| without(term, gone)).collect::<Option<_>>().map(Condition::All)
        }
        Condition::Any(terms) => {
            let mut rest: Vec<_> = terms.iter().filter_map(|term| without(term, gone)).collect();
            if rest.len() > 1 { Some(Condition::Any(rest)) } else { rest.pop() }
        }
    }
}
