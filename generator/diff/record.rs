//! Compares structs and unions, by where their fields lie.

use super::align::align;
use super::change::{Findings, Impact, code};
use super::types::Comparer;
use crate::ir::{Api, DataModel, Field, Measured, Record, RecordKind, Type};
use crate::layout::{Layouts, RecordLayout};

/// A named field, which may be inside anonymous structs and unions.
struct Member<'a> {
    name: &'a str,
    field: &'a Field,
    /// In bits, on each data model. Empty if the layout is unknown.
    offsets: Vec<u64>,
    /// How many anonymous records it is inside.
    depth: usize,
    in_union: bool,
}

impl<'a> Comparer<'a> {
    pub fn records(&self, old: &'a Record, new: &'a Record) -> Findings {
        let mut findings = Findings::default();
        if old.kind != new.kind {
            findings.add(Impact::Source, format!("becomes a {:?}", new.kind).to_lowercase());
        }
        self.note_members(
            &mut findings,
            &self.members(self.old, old),
            &self.members(self.new, new),
        );
        self.note_extent(&mut findings, old, new);
        if old.pack != new.pack {
            // Rust takes no reference to a field of a packed struct.
            let impact = if new.pack.is_some() { Impact::Source } else { Impact::Compatible };
            findings.add(impact, "its packing changes");
        }
        findings
    }

    fn note_members(&self, findings: &mut Findings, old: &[Member<'a>], new: &[Member<'a>]) {
        let same_place = |from: usize, to: usize| {
            let (old, new) = (&old[from].offsets, &new[to].offsets);
            if old.is_empty() || new.is_empty() { from == to } else { old == new }
        };
        let is_renamed = |from: usize, to: usize| {
            same_place(from, to)
                && self.types(&old[from].field.ty, &new[to].field.ty) < Some(Impact::Abi)
        };
        let names = |list: &[Member<'a>]| Vec::from_iter(list.iter().map(|own| Some(own.name)));
        let alignment = align(&names(old), &names(new), is_renamed);
        // The members of a union share their room; if that changes, the size tells.
        for lost in alignment.lost.iter().map(|&at| &old[at]) {
            let impact = if lost.in_union { Impact::Source } else { Impact::Abi };
            findings.add(impact, format!("loses field {}", lost.declared(self.old)));
        }
        for gained in alignment.gained.iter().map(|&at| &new[at]) {
            let impact = if gained.in_union { Impact::Compatible } else { Impact::Abi };
            findings.add(impact, format!("gains field {}", gained.declared(self.new)));
        }
        let mut moved = Vec::new();
        for (from, to) in alignment.pairs {
            self.note_member(findings, &old[from], &new[to]);
            moved.extend((!same_place(from, to)).then(|| code(new[to].name)));
        }
        if !moved.is_empty() {
            findings.add(Impact::Abi, format!("the offset changes of {}", moved.join(", ")));
        }
    }

    fn note_member(&self, findings: &mut Findings, old: &Member<'a>, new: &Member<'a>) {
        let field = format!("field {}", code(new.name));
        if old.name != new.name {
            findings
                .add(Impact::Source, format!("field {} is now {}", code(old.name), code(new.name)));
        }
        self.note_type(findings, &field, &old.field.ty, &new.field.ty);
        if old.field.bits != new.field.bits {
            findings.add(Impact::Abi, format!("{field} changes its width in bits"));
        }
        if old.depth != new.depth {
            let way = if new.depth > old.depth { "into" } else { "out of" };
            findings
                .add(Impact::Source, format!("{field} moves {way} an anonymous struct or union"));
        }
    }

    /// Notes the first data model on which the size differs, and likewise the alignment.
    fn note_extent(&self, findings: &mut Findings, old: &Record, new: &Record) {
        let layouts = |&model: &DataModel| {
            Some((model, layout(self.old, old, model)?, layout(self.new, new, model)?))
        };
        let layouts: Vec<_> = self.models.iter().filter_map(layouts).collect();
        let mut note = |what: &str, measure: fn(&Measured) -> u64| {
            if let Some((model, old, new)) =
                layouts.iter().find(|(_, a, b)| measure(a) != measure(b))
            {
                let (old, new, bits) = (measure(old), measure(new), 8 * model.pointer_size());
                let detail =
                    format!("its {what} goes from {old} to {new} bytes on a {bits}-bit target");
                findings.add(Impact::Abi, detail);
            }
        };
        note("size", |layout| layout.size);
        note("alignment", |layout| layout.align);
    }

    /// A header spells a vector as a union of its views.
    pub fn vector_as_record(&self, vector: (&Api, &Type, u64), record: (&Api, &Record)) -> Impact {
        let ((vector_api, element, lanes), (record_api, record)) = (vector, record);
        let agree = |&model: &DataModel| {
            let size = vector_api.primitive(element).map(|element| element.size(model) * lanes);
            layout(record_api, record, model)
                .is_some_and(|own| size == Some(own.size) && own.align == own.size)
        };
        if self.models.iter().all(agree) { Impact::Source } else { Impact::Abi }
    }

    fn members(&self, api: &'a Api, record: &'a Record) -> Vec<Member<'a>> {
        let layouts: Option<Vec<_>> =
            self.models.iter().map(|&model| layout(api, record, model)).collect();
        let mut members = Vec::new();
        for (at, field) in record.fields.iter().enumerate() {
            let offsets =
                layouts.iter().flatten().filter_map(|own| own.bit_offsets.get(at).copied());
            let in_union = record.kind == RecordKind::Union;
            match (&field.name, &field.ty) {
                (Some(name), _) => {
                    members.push(Member {
                        name,
                        field,
                        offsets: offsets.collect(),
                        depth: 0,
                        in_union,
                    });
                }
                (None, Type::Record(inner)) => {
                    members.extend(self.members(api, inner).into_iter().map(|member| {
                        Member {
                            offsets: offsets
                                .clone()
                                .zip(&member.offsets)
                                .map(|(a, b)| a.saturating_add(*b))
                                .collect(),
                            depth: member.depth + 1,
                            in_union: member.in_union || in_union,
                            ..member
                        }
                    }));
                }
                // Padding shows in the offsets of the others.
                (None, _) => {}
            }
        }
        members
    }
}

impl Member<'_> {
    fn declared(&self, api: &Api) -> String {
        code(api.c_declarator(&self.field.ty, self.name))
    }
}

fn layout(api: &Api, record: &Record, model: DataModel) -> Option<Measured> {
    record.measured.clone().or_else(|| {
        let RecordLayout { layout, offsets } = Layouts::new(api, model).of_record(record)?;
        let bit_offsets =
            offsets.iter().map(|offset| offset.checked_mul(8)).collect::<Option<_>>()?;
        Some(Measured { size: layout.size, align: layout.align, bit_offsets })
    })
}
