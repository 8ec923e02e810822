//! The safe style of an imported header. Its code calls the runtime in `templates/core/library`.

mod emit;
mod plan;

use plan::Plan;

use super::{Definition, Remark};
use crate::ir::Item;
use crate::rust::Context;
use crate::rust::render::{Code, Module};

pub const STYLE: Definition = Definition {
    name: "safe",
    title: "Safe style (safe)",
    builds_on: Some("loader"),
    dependency: None,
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
        self.verdicts(item)
    }
}
