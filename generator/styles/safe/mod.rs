//! The safe style. It turns each contract into a shim, whose code calls the runtime in `templates/`.

mod coverage;
mod emit;
mod plan;

pub mod runtime;

pub use plan::{Plan, Verdict};

use super::{Definition, Dependency, Remark};
use crate::ir::Item;
use crate::rust::Context;
use crate::rust::render::{Code, Module};

pub const STYLE: Definition = Definition {
    name: "safe",
    title: "Safe style (safe)",
    builds_on: Some("loader"),
    dependency: Some(Dependency { name: "bytemuck", version: "1.14" }),
    plan: |input, notes| Ok(Box::new(Plan::new(input, notes)?)),
};

impl<'a> super::Plan<'a> for Plan<'a> {
    fn module(&self, context: &Context<'a>) -> Module {
        emit::module(context, self)
    }

    fn item(&self, context: &Context<'a>, item: Item<'a>) -> Code {
        emit::item(context, self, item)
    }

    fn remarks(&self, item: Item<'a>) -> Vec<Remark> {
        let remark = |verdict: &Verdict| Remark {
            heading: format!("Verdict: {}", verdict.label()),
            text: verdict.explanation(),
        };
        self.verdict(item.name()).map(remark).into_iter().collect()
    }

    fn coverage(&self, context: &Context<'a>) -> Option<String> {
        Some(self.coverage_page(context))
    }
}
