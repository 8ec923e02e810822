//! The docs of the module, its types and its methods.

use super::Emitter;
use super::inputs::label;
use crate::contract::Threads;
use crate::ir::{Item, Type};
use crate::rust::render::Docs;
use crate::styles::library::plan::{Check, Fields, Hazard, Object, Shim, Taken};

/// Adds a section that gives each reason for which a method is unsafe, if there is any.
pub fn with_safety(docs: Docs, hazards: &[Hazard]) -> Docs {
    if hazards.is_empty() {
        return docs;
    }
    let (stated, found): (Vec<_>, Vec<_>) =
        hazards.iter().partition(|own| matches!(own, Hazard::Stated(_)));
    let docs = docs.lines("# Safety");
    let docs = stated.iter().fold(docs, |docs, own| docs.annotation(own.cause(), &|_| None));
    match stated.is_empty() {
        true => docs
            .paragraph("The caller must hold to all that C asks, because:")
            .bullets(found.iter().map(|own| format!("{}.", own.cause()))),
        false => docs,
    }
}

impl Emitter<'_, '_> {
    pub(super) fn module_docs(&self) -> Docs {
        Docs::new(format!("{} with owned objects, slices and `Result`.", self.context.facts.title))
            .annotation(self.plan.rules.introduction, &|_| None)
            .paragraph("Start at `Library::load`. A method is `unsafe` until its contract has been reviewed.")
    }

    /// The annotation's summary, or else what the header says.
    fn summary(&self, stated: Option<&str>, item: Option<Item<'_>>) -> Docs {
        match (stated, item) {
            (Some(text), _) => Docs::none().annotation(text, &|_| None),
            (None, Some(item)) => self.context.description(item, &|_| None),
            (None, None) => Docs::none(),
        }
    }

    pub(super) fn shim_docs(&self, shim: &Shim<'_>) -> Docs {
        let stated = shim.entry.rule.summary.as_ref().map(|text| text.get_ref().as_str());
        let mut docs = self
            .summary(stated, Some(Item::Command(shim.command)))
            .paragraph(format!("Calls `{}`.", shim.command.name));
        let is_returned = |taken: &Taken<'_>| {
            matches!(
                taken,
                Taken::Slot(_) | Taken::NewObject { .. } | Taken::Count { is_returned: true, .. }
            )
        };
        let outputs = shim.inputs.iter().filter(|input| is_returned(&input.taken));
        let outputs: Vec<_> = outputs.map(|input| format!("`{}`", label(input))).collect();
        if !outputs.is_empty() {
            let first = if shim.result.is_some() { "C's result, and then " } else { "" };
            docs =
                docs.paragraph(format!("Returns {first}what C writes to {}.", outputs.join(", ")));
        }
        match shim.check {
            Check::None => {}
            Check::Null => docs = docs.lines("# Errors").paragraph("If C returns null."),
            Check::Status { .. } => {
                docs = docs.lines("# Errors").paragraph("If C's status is one of failure.")
            }
        }
        with_safety(docs, &shim.hazards)
    }

    pub(super) fn object_docs(&self, object: &Object<'_>) -> Docs {
        let ty = object.ty;
        let stated = ty.rule.and_then(|rule| rule.summary.as_deref());
        let freeing =
            ty.freed_by.map_or(String::new(), |name| format!(" Dropping it calls `{name}`."));
        let threads = match ty.threads() {
            Threads::Local => "It stays on the thread that made it.",
            Threads::Send => "It may move to another thread.",
            Threads::Sync => "Several threads may use it at once.",
        };
        let docs = self.summary(stated, self.plan.api.types.get(ty.name).map(Item::Type));
        docs.paragraph(format!("C's `{}`.{freeing} {threads}", ty.name))
    }

    pub(super) fn view_docs(&self, fields: &Fields<'_>) -> Docs {
        let name = &fields.wrapper.identity;
        let docs = self.summary(
            fields.entry.rule.summary.as_deref(),
            self.plan.api.types.get(name).map(Item::Type),
        );
        docs.paragraph(format!("C's `{name}`, with a getter for each field."))
    }

    pub(super) fn getter_docs(&self, owner: &str, field: &str) -> Docs {
        let ty = Type::named(owner);
        let declared = self.plan.api.record(&ty).and_then(|record| record.member(field));
        let docs = declared.map_or(Docs::none(), |own| self.context.field_description(owner, own));
        docs.paragraph(format!("The field `{field}`."))
    }
}
