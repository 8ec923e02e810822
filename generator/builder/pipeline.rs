//! Runs the passes: read, annotate, select, contract, styles and render.

use super::{Bindings, Builder, Destination, Style, files};
use crate::annotate::tailoring::tailor;
use crate::annotate::{Annotated, SpecFacts, annotate};
use crate::contract::Contracts;
use crate::diagnostic::{Error, Note, NoteKind, Result};
use crate::ir::{Api, Excerpts, Item, TypeDef, TypeKind};
use crate::read::Reading;
use crate::rust::{Context, Options, names};
use crate::select::{Selection, select};
use crate::styles::safe::runtime::Runtime;
use crate::styles::{Definition, Input, STYLES};
use crate::{library, opencl};

impl Builder {
    /// As [`Self::generate`], with `reading` in place of the registry. The layers are added to it.
    /// Only the safe style calls `spec_facts`.
    #[doc(hidden)]
    pub fn generate_from(
        &self,
        reading: Reading,
        spec_facts: impl FnOnce() -> Result<SpecFacts>,
    ) -> Result<Bindings> {
        self.run_passes(self.add_layers(reading)?, spec_facts)
    }

    pub(super) fn run_passes(
        &self,
        reading: Reading,
        spec_facts: impl FnOnce() -> Result<SpecFacts>,
    ) -> Result<Bindings> {
        if self.styles.is_empty() {
            return Err(Error::new("no style is chosen")
                .with_help("add --style static, --style loader or --style safe"));
        }
        let Reading { api, mut notes } = reading;
        let harness = self.harness(&api)?;
        let annotated = self.annotate(api, &mut notes)?;
        let api = &annotated.api;
        let contracts = match self.has(Style::Safe) {
            true => Contracts::new(&annotated, opencl::conventions_for(api), &mut notes)?,
            false => Contracts::default(),
        };
        let is_safe_opencl = self.has(Style::Safe) && api.import.is_none();
        let runtime = if is_safe_opencl { opencl::runtime()? } else { Runtime::default() };
        let needed =
            if is_safe_opencl { runtime.items() } else { library::helpers(api, &contracts) };
        let selection = select(&annotated, &self.request, &needed)?;
        names::check_collisions(&selection)?;
        note_undefined_types(&selection, &mut notes);

        let options = Options {
            has_features: matches!(self.destination, Destination::Crate(_)),
            has_linked: self.has(Style::Static),
            has_loader: self.has(Style::Loader),
            has_testing: self.has(Style::Testing),
            trace: self.trace,
            is_compact: !self.request.commands.is_empty(),
        };
        let SpecFacts { queries, errors } =
            if is_safe_opencl { spec_facts()? } else { SpecFacts::default() };
        let mut context = Context::new(&annotated, &selection, options);
        context.command_errors = errors;
        context.doctest_crate = self.doctest_crate.clone();
        context.excerpts = self.excerpts(&context, &mut notes)?;
        let input = Input {
            annotated: &annotated,
            selection: &selection,
            contracts: &contracts,
            queries: &queries,
            runtime: &runtime,
            harness: &harness,
        };
        let plans =
            self.present_styles().map(|style| (style.for_api(api).plan)(&input, &mut notes));
        let plans = plans.collect::<Result<Vec<_>>>()?;
        let modules = plans.iter().map(|plan| context.credit_spec(plan.module(&context))).collect();
        let output = files::lay_out(self, &context, modules)?;
        let coverage = plans.iter().find_map(|plan| plan.coverage(&context));
        Bindings::new(self, output, notes, coverage)
    }

    /// The styles that have a module in the output: those chosen, and what they build on.
    pub(super) fn present_styles(&self) -> impl Iterator<Item = &'static Definition> {
        let mut names: Vec<_> = self.styles.iter().map(|style| style.name()).collect();
        names.push("sys");
        names.extend(self.trace.then_some("trace"));
        for style in STYLES.into_iter().rev() {
            names.extend(style.builds_on.filter(|_| names.contains(&style.name)));
        }
        STYLES.into_iter().filter(move |style| names.contains(&style.name))
    }

    pub(super) fn has(&self, style: Style) -> bool {
        self.present_styles().any(|present| present.name == style.name())
    }

    #[cfg(feature = "spec")]
    fn excerpts(&self, context: &Context<'_>, notes: &mut Vec<Note>) -> Result<Excerpts> {
        let Some(checkout) = &self.spec else { return Ok(Excerpts::new()) };
        super::spec::excerpts(&checkout.path, context.api, context.selection, notes)
    }

    #[cfg(not(feature = "spec"))]
    fn excerpts(&self, _: &Context<'_>, _: &mut Vec<Note>) -> Result<Excerpts> {
        let Some(checkout) = &self.spec else { return Ok(Excerpts::new()) };
        Err(Error::new(format!("this clbind cannot read the spec in {}", checkout.path.display()))
            .with_help("add `features = [\"spec\"]` to the dependency on clbind"))
    }

    fn harness(&self, api: &Api) -> Result<Runtime> {
        match (self.has(Style::Testing), &api.import) {
            (false, _) => Ok(Runtime::default()),
            (true, None) => opencl::harness(),
            (true, Some(_)) => {
                Err(Error::new("there is no testing harness for an imported header")
                    .with_help("leave the style `testing` out"))
            }
        }
    }

    pub(super) fn annotate(&self, api: Api, notes: &mut Vec<Note>) -> Result<Annotated> {
        let files = self.annotation_files(&api, self.has(Style::Safe))?;
        let mut annotated = annotate(api, files, notes)?;
        tailor(&mut annotated, &self.wishes, notes)?;
        Ok(annotated)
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
