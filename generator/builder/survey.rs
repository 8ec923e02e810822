//! Finds what is left to annotate for a registry. It runs the passes up to the plan, and no further.

use super::{Builder, Style};
use crate::annotate::Annotated;
use crate::annotate::queries::QueryTypes;
use crate::contract::Contracts;
use crate::diagnostic::{Gap, GapKind, Result, Survey};
use crate::opencl;
use crate::read::Reading;
use crate::select::select;
use crate::styles::{Input, safe};

impl Builder {
    /// The layers are added to `reading`. `earlier` holds the queries of the release before it.
    #[doc(hidden)]
    pub fn survey(
        &self,
        reading: Reading,
        queries: &QueryTypes,
        earlier: &QueryTypes,
    ) -> Result<Survey> {
        let mut notes = Vec::new();
        let annotated = &self.annotate(self.add_layers(reading)?.api, &mut notes)?;
        let mut gaps = gaps_in_docs(annotated);
        if self.has(Style::Safe) {
            let runtime = &opencl::runtime()?;
            let selection = &select(annotated, &self.request, &runtime.items())?;
            let contracts = &Contracts::new(annotated, &opencl::Conventions, &mut notes)?;
            let harness = &Default::default();
            let input = Input { annotated, selection, contracts, queries, runtime, harness };
            let plan = safe::Plan::new(&input, &mut notes)?;
            gaps.extend(plan.changed_queries(earlier, queries));
            gaps.extend(plan.gaps());
        }
        Ok(Survey { notes, gaps })
    }
}

fn gaps_in_docs(Annotated { api, facts, .. }: &Annotated) -> Vec<Gap> {
    let deprecated = api.items().filter(|item| item.about().deprecated.is_some());
    let unreplaced = deprecated.filter(|item| facts.instead.get(item.name()).is_none());
    let mut gaps: Vec<_> =
        unreplaced.map(|item| Gap::named(GapKind::NoReplacement, item.name())).collect();
    gaps.extend(facts.docs.lacking(api).iter().map(|key| Gap::named(GapKind::NoText, key)));
    gaps
}
