//! What a person is told about the plan: warnings, and the verdicts of `clbind show`.

use super::Plan;
use super::fields::Fields;
use super::hazard::Hazard;
use super::shim::Shim;
use crate::contract::library_rules::Heading;
use crate::contract::object_types::identity_of_name;
use crate::contract::{Parameters, Review, fingerprint};
use crate::diagnostic::{Note, NoteKind, Origin};
use crate::ir::{Command, Item};
use crate::styles::Remark;

pub fn why_no_shim(command: &Command) -> Option<&'static str> {
    match &command.signature {
        signature if signature.variadic => Some("it is variadic"),
        signature if signature.never_returns => Some("it never returns"),
        _ => None,
    }
}

/// An entry of an annotation file.
struct Reviewed<'r> {
    name: &'r str,
    origin: &'r Origin,
    table: String,
    review: Review,
    fingerprint: &'r str,
}

impl Reviewed<'_> {
    fn warning(&self, shortfalls: &[&str]) -> Option<Note> {
        let Self { name, table, fingerprint, .. } = self;
        let also = shortfalls.iter().map(|cause| format!("; also, {cause}")).collect::<String>();
        let unapproved = |problem| {
            format!(
                "`{name}` {problem}, so it is unsafe; check its contract with `clbind show`, and \
                 put `reviewed = [\"{fingerprint}\"]` under [safe.{table}]{also}"
            )
        };
        let (kind, message) = match self.review {
            Review::Revoked => {
                (NoteKind::RevokedReview, unapproved("has changed since it was reviewed"))
            }
            Review::None => (NoteKind::UnreviewedCommand, unapproved("has not been reviewed")),
            Review::Valid if shortfalls.is_empty() => return None,
            Review::Valid => (
                NoteKind::StillUnsafe,
                format!("`{name}` is reviewed, but cannot be made safe: {}", shortfalls.join("; ")),
            ),
        };
        Some(Note::new(kind, self.origin, message))
    }
}

impl Plan<'_> {
    /// What has no entry, or an entry with an `unsafe` text, is unsafe on purpose.
    pub(super) fn warnings(&self) -> Vec<Note> {
        let library = &self.rules.library;
        let mut notes: Vec<_> =
            self.shims.iter().filter_map(|shim| self.shim_warning(shim)).collect();
        notes.extend(self.fields.iter().filter_map(|fields| self.struct_warning(fields)));
        for command in self.api.commands.iter() {
            let origin = library.command_origins.get(command.name.as_str());
            if let (Some(origin), Some(cause)) = (origin, why_no_shim(command)) {
                let message = format!("`{}` gets no method, because {cause}", command.name);
                notes.push(Note::new(NoteKind::LeftOut, origin, message));
            }
        }
        for (identity, Heading { name, origin }) in &library.struct_origins {
            if !self.fields.iter().any(|fields| fields.wrapper.identity == *identity) {
                let message = format!(
                    "`{name}` gets no getters: it is packed, of another crate, or not selected"
                );
                notes.push(Note::new(NoteKind::LeftOut, origin, message));
            }
        }
        notes
    }

    fn shim_warning(&self, shim: &Shim<'_>) -> Option<Note> {
        let name = &shim.command.name;
        let entry = shim.entry;
        if entry.rule.condition.is_some() && entry.review != Review::Revoked {
            return None;
        }
        let reviewed = Reviewed {
            name,
            origin: self.rules.library.command_origins.get(name.as_str())?,
            table: format!("commands.{name}{}", if shim.is_second { ".also" } else { "" }),
            review: entry.review,
            fingerprint: &fingerprint(self.api, shim.command, &entry.contract),
        };
        reviewed.warning(&shortfalls(&shim.hazards).collect::<Vec<_>>())
    }

    fn struct_warning(&self, fields: &Fields<'_>) -> Option<Note> {
        let Heading { name, origin } =
            self.rules.library.struct_origins.get(fields.wrapper.identity.as_str())?;
        let reviewed = Reviewed {
            name,
            origin,
            table: format!("structs.{name}"),
            review: fields.entry.review,
            fingerprint: &fields.entry.fingerprint,
        };
        let obstacles = fields.obstacles.iter().map(String::as_str);
        reviewed.warning(&shortfalls(&fields.hazards).chain(obstacles).collect::<Vec<_>>())
    }

    pub fn verdicts(&self, item: Item<'_>) -> Vec<Remark> {
        let Item::Command(command) = item else {
            let Some(fields) = self.fields_of(item) else { return Vec::new() };
            let entry = &fields.entry;
            let contract = Remark {
                heading: format!("Contract (fingerprint {})", entry.fingerprint),
                text: entry
                    .contract
                    .member_table(Parameters { api: self.api, command: &entry.fields }),
            };
            return vec![contract, verdict(&fields.hazards)];
        };
        let stated = self.rules.commands.get(item.name()).and_then(|rule| rule.no_shim.as_deref());
        let absent = why_no_shim(command).or(stated);
        let absent = absent
            .map(|cause| Remark { heading: "Verdict: no shim".to_owned(), text: cause.to_owned() });
        let shims = self.shims.iter().filter(|shim| shim.command.name == command.name);
        absent.into_iter().chain(shims.map(|shim| verdict(&shim.hazards))).collect()
    }

    pub fn fields_of(&self, item: Item<'_>) -> Option<&Fields<'_>> {
        let Item::Type(definition) = item else { return None };
        let identity = identity_of_name(self.api, &definition.name)?;
        self.fields.iter().find(|fields| fields.wrapper.identity == identity)
    }
}

fn shortfalls(hazards: &[Hazard]) -> impl Iterator<Item = &str> {
    hazards.iter().filter(|own| matches!(own, Hazard::Member(_))).map(Hazard::cause)
}

fn verdict(hazards: &[Hazard]) -> Remark {
    let causes: Vec<_> = hazards.iter().map(Hazard::cause).collect();
    match causes.is_empty() {
        true => Remark { heading: "Verdict: safe".to_owned(), text: "It is reviewed.".to_owned() },
        false => Remark { heading: "Verdict: unsafe".to_owned(), text: causes.join("\n") },
    }
}
