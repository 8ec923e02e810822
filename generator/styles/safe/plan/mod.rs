//! Decides all that the safe module will hold, before any code is made.

mod foundation;
mod gaps;
pub mod getter;
pub mod group;
mod inputs;

pub mod names;
pub mod shape;
pub mod shim;
mod speller;
mod typedef;
pub mod types;
pub mod value;
mod warning;

use std::collections::{HashMap, HashSet};

use getter::{Getter, Getters};
pub use inputs::Inputs;
use names::Names;
use shim::Shim;
pub use shim::Verdict;
use types::Types;
use warning::Place;

use crate::annotate::Annotated;
use crate::annotate::queries::QueryTypes;

use crate::diagnostic::{Error, Note, Result};
use crate::ir::{Command, Constant, Item};
use crate::styles::Input;

pub struct Plan<'a> {
    pub(super) inputs: Inputs<'a>,
    pub(super) types: Types<'a>,
    /// These are all by C name.
    pub(super) verdicts: HashMap<&'a str, Verdict>,
    pub(super) shims: HashMap<&'a str, Shim<'a>>,
    /// The shims that `also` tables describe.
    pub(super) second_shims: HashMap<&'a str, Shim<'a>>,
    pub(super) getters: HashMap<&'a str, Getter<'a>>,
    /// The constants that a query takes, whether or not they have a getter.
    queries: HashSet<&'a str>,
}

impl<'a> Plan<'a> {
    pub fn new(input: &Input<'a>, notes: &mut Vec<Note>) -> Result<Self> {
        let Input { annotated, selection, contracts, queries: results, runtime, .. } = *input;
        let Annotated { api, facts, .. } = annotated;
        let conventions = contracts.conventions().ok_or_else(|| {
            Error::new(format!("the safe style needs annotations, and `{}` has none", api.name))
                .with_help("use --style static or --style loader")
        })?;
        let rules = &contracts.rules;
        let inputs = Inputs { api, facts, selection, runtime, contracts, conventions, rules };
        foundation::check_items(&inputs)?;
        foundation::check_marks(&inputs)?;
        let mut names = Names::new(api, rules, runtime);
        let types = Types::new(&inputs, &mut names);

        foundation::check_handles(&inputs, &types)?;
        let (verdicts, shims, second_shims, getters, queries) = Default::default();
        let mut plan = Self { inputs, types, verdicts, shims, second_shims, getters, queries };

        // What the annotations know is named first, so that a new command takes no name that the
        // runtime or a user's code already calls.
        let (known, new): (Vec<_>, Vec<_>) = (selection.commands())
            .partition(|command| plan.inputs.rules.commands.contains_key(command.name.as_str()));
        let mut constants: Vec<_> = selection.items().filter_map(as_constant).collect();
        for commands in [known, new] {
            commands.into_iter().for_each(|command| plan.add_shim(command, &mut names, notes));
            constants = plan.add_getters(constants, results, &mut names, notes);
        }
        selection.commands().for_each(|command| plan.add_second_shim(command, &mut names, notes));
        foundation::check_constants(&plan, &constants)?;
        Ok(plan)
    }

    fn add_shim(&mut self, command: &'a Command, names: &mut Names<'_>, notes: &mut Vec<Note>) {
        let name = command.name.as_str();
        let Some(entry) = self.inputs.contracts.get(name) else { return };
        let (verdict, shim) = shim::plan(&self.inputs, &self.types, names, command, entry);
        let place = if self.inputs.rules.commands.contains_key(name) {
            Place::Command
        } else {
            Place::Nowhere
        };
        notes.extend(self.warning(command, entry, place, &verdict));
        self.verdicts.insert(name, verdict);
        self.shims.extend(shim.map(|shim| (name, shim)));
    }

    /// A command counts as safe if either of its shims is.
    fn add_second_shim(
        &mut self,
        command: &'a Command,
        names: &mut Names<'_>,
        notes: &mut Vec<Note>,
    ) {
        let name = command.name.as_str();
        let Some(entry) = self.inputs.contracts.get(name).and_then(|entry| entry.also.as_deref())
        else {
            return;
        };
        let (verdict, shim) = shim::plan(&self.inputs, &self.types, names, command, entry);
        notes.extend(self.warning(command, entry, Place::Also, &verdict));
        if verdict.is_safe() {
            self.verdicts.insert(name, verdict);
        }
        self.second_shims.extend(shim.map(|shim| (name, shim)));
    }

    /// The shims of a selected command: none, one or two.
    pub(super) fn shims_of(&self, command: &str) -> impl Iterator<Item = &Shim<'a>> {
        self.shims.get(command).into_iter().chain(self.second_shims.get(command))
    }

    /// Returns the constants that no query takes yet.
    fn add_getters(
        &mut self,
        constants: Vec<&'a Constant>,
        results: &QueryTypes,
        names: &mut Names<'_>,
        notes: &mut Vec<Note>,
    ) -> Vec<&'a Constant> {
        let query = |command: &'a Command| {
            let shim = self.shims.get(command.name.as_str())?;
            Some((command.signature.parameters[shim.selector()?].ty.name()?, shim))
        };
        let queries = self.inputs.selection.commands().filter_map(query).collect();
        let planner = Getters { inputs: &self.inputs, types: &self.types, results, queries };
        let (taken, rest): (Vec<_>, _) =
            constants.into_iter().partition(|constant| planner.query(constant).is_some());
        for constant in taken {
            self.queries.insert(&constant.name);
            let getter = planner.plan(constant, names, notes);
            self.getters.extend(getter.map(|getter| (constant.name.as_str(), getter)));
        }
        rest
    }

    /// Whether the constant has become a getter, a flag or a value, or is the runtime's own query.
    pub(super) fn has_rust_form(&self, constant: &str) -> bool {
        self.getters.contains_key(constant)
            || self.types.memberships.contains_key(constant)
            || (self.inputs.has_value(constant)
                && self.inputs.rules.queries.runtime.contains_key(constant))
    }

    /// What became of a selected command.
    pub fn verdict(&self, command: &str) -> Option<&Verdict> {
        self.verdicts.get(command)
    }
}

fn as_constant(item: Item<'_>) -> Option<&Constant> {
    if let Item::Constant(constant) = item { Some(constant) } else { None }
}
