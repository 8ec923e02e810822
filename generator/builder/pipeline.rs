//! Runs the passes: read, annotate, select, plan, emit and render.

use super::{Bindings, Builder, Destination, Style, files};
use crate::annotate::queries::QueryTypes;
use crate::annotate::{Annotated, AnnotationFile, annotate};
use crate::diagnostic::{Error, Note, NoteKind, Result, Source};
use crate::emit::{self, Context, Options};
use crate::ir::{Api, Item, TypeDef, TypeKind};
use crate::plan::names;
use crate::read::{self, Reading};
use crate::render::Module;
use crate::safe;
use crate::select::{Selection, select};

impl Builder {
    pub(super) fn read_registry(&self) -> Result<Reading> {
        let mut reading = match &self.registry {
            Some(input) => read::file(&input.path)?,
            None => Reading { api: read::embedded()?, notes: Vec::new() },
        };
        for input in &self.layers {
            let layered = read::layer(reading.api, &Source::read(&input.path)?)?;
            reading.api = layered.api;
            reading.notes.extend(layered.notes);
        }
        Ok(reading)
    }

    /// Generates from an API that is not on disk. Only the safe style calls `queries`.
    #[doc(hidden)]
    pub fn generate_from(
        &self,
        reading: Reading,
        queries: impl FnOnce() -> Result<QueryTypes>,
    ) -> Result<Bindings> {
        if self.styles.is_empty() {
            return Err(Error::new("no style is chosen")
                .with_help("add --style static, --style loader or --style safe"));
        }
        let Reading { api, mut notes } = reading;
        let annotated = self.annotate(api, &mut notes)?;
        let runtime = if self.has(Style::Safe) { safe::runtime_items() } else { Vec::new() };
        let selection = select(&annotated, &self.request, &runtime)?;
        names::check_collisions(&selection)?;
        note_undefined_types(&selection, &mut notes);

        let options = Options {
            has_features: matches!(self.destination, Destination::Crate(_)),
            has_linked: self.has(Style::Static),
            trace: self.trace,
            is_compact: !self.request.commands.is_empty(),
        };
        let context = Context::new(&annotated, &selection, options);
        let plan = match self.has(Style::Safe) {
            true => Some(safe::Plan::new(&annotated, &selection, &queries()?, &mut notes)?),
            false => None,
        };
        let output = files::lay_out(self, &context, self.emit(&context, plan.as_ref()))?;
        Ok(Bindings::new(self, output, notes, plan.map(|plan| plan.coverage(&context))))
    }

    /// Whether the output has the style's module. The safe style stands on the loader.
    pub(super) fn has(&self, style: Style) -> bool {
        self.styles.contains(&style)
            || (style == Style::Loader && self.styles.contains(&Style::Safe))
    }

    fn annotate(&self, api: Api, notes: &mut Vec<Note>) -> Result<Annotated> {
        let mut files = AnnotationFile::built_in(&api, self.has(Style::Safe))?;
        for input in &self.annotations {
            files.push(AnnotationFile::parse(Source::read(&input.path)?)?);
        }
        annotate(api, files, notes)
    }

    fn emit<'a>(&self, context: &Context<'a>, plan: Option<&safe::Plan<'a>>) -> Vec<Module> {
        let mut modules = vec![emit::sys::module(context)];
        if self.has(Style::Static) {
            modules.push(emit::linked::module(context));
        }
        if self.has(Style::Loader) {
            modules.push(emit::loader::module(context));
        }
        modules.extend(plan.map(|plan| plan.module(context)));
        if self.trace {
            modules.push(emit::trace::module(context));
        }
        modules
    }
}

/// Notes the types that are opaque only for want of an annotation.
fn note_undefined_types(selection: &Selection<'_>, notes: &mut Vec<Note>) {
    for item in selection.items() {
        if let Item::Type(TypeDef { name, kind: TypeKind::External, about, .. }) = item {
            let message = format!("nothing defines the type `{name}`, so it is opaque");
            notes.push(Note::new(NoteKind::Assumed, &about.origin, message));
        }
    }
}
