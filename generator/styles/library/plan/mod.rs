//! Decides what each function, object and struct becomes. What cannot be served keeps its C type.

mod argument;
mod borrows;
mod callback;
mod destructors;
mod fields;
mod given;
mod hazard;
mod members;
mod methods;
mod names;
mod shim;
mod taken;
mod verdict;
mod wrappers;

pub use argument::Argument;
pub use callback::{Callback, Reply, Route};
pub use fields::{FieldValue, Fields, Getter};
pub use given::{Given, Hold, Pointer, Target};
pub use hazard::Hazard;
pub use members::{Bounds, Element, Extent, newtype};
pub use shim::{Check, Shim};
pub use taken::{Input, Passing, Taken, Tie};
pub use wrappers::{Object, Wrapper, Wrappers};

use crate::contract::Kept;
use crate::contract::rules::Rules;
use crate::diagnostic::{Note, Result};
use crate::ir::Api;
use crate::library::{Kinds, Structs};
use crate::styles;

pub struct Plan<'a> {
    pub api: &'a Api,
    pub rules: &'a Rules<'a>,
    pub wrappers: Wrappers<'a>,
    pub shims: Vec<Shim<'a>>,
    pub fields: Vec<Fields<'a>>,
    /// C keeps some closure after a call, so any later call may run it.
    pub keeps_closures: bool,
}

impl<'a> Plan<'a> {
    pub fn new(input: &styles::Input<'a>, notes: &mut Vec<Note>) -> Result<Self> {
        let api = &input.annotated.api;
        let rules = &input.contracts.rules;
        let kinds = Kinds { api, rules };
        let structs = Structs::new(kinds, &input.annotated.facts.tailoring, input.contracts);
        let mut wrappers = Wrappers::new(input, &structs)?;

        // Which objects need a lifetime is known only once each shim has been planned without.
        for shim in shims(input, &wrappers) {
            shim.borrowers.iter().for_each(|object| wrappers.give_lifetime(object));
        }
        let mut shims = shims(input, &wrappers);
        destructors::check(&mut shims);
        let fields = structs.0.into_iter();
        let mut fields: Vec<_> = fields
            .filter_map(|(name, entry)| Fields::new(kinds, &wrappers, &name, entry))
            .collect();
        methods::name(rules, &wrappers, &mut shims, &mut fields)?;

        let keeps_closures =
            shims.iter().flat_map(Shim::callbacks).any(|callback| callback.kept != Kept::Call);
        let plan = Self { api, rules, wrappers, shims, fields, keeps_closures };
        notes.extend(plan.warnings());
        Ok(plan)
    }
}

fn shims<'a>(input: &styles::Input<'a>, wrappers: &Wrappers<'a>) -> Vec<Shim<'a>> {
    let kinds = Kinds { api: &input.annotated.api, rules: &input.contracts.rules };
    let mut shims = Vec::new();
    for command in input.selection.commands().filter(|own| verdict::why_no_shim(own).is_none()) {
        let first = input.contracts.get(&command.name);
        let entries = [(first, false), (first.and_then(|entry| entry.also.as_deref()), true)];
        for (entry, is_second) in entries {
            if let Some(entry) = entry.filter(|entry| entry.rule.no_shim.is_none()) {
                shims.push(Shim::new(kinds, wrappers, command, entry, is_second));
            }
        }
    }
    shims
}
