//! Decides all that the safe module will hold, before any code is made.

mod foundation;
pub mod getter;
pub mod group;
mod inputs;
mod lists;
mod memory;
pub mod names;
pub mod shape;
pub mod shim;
pub mod types;
pub mod value;

use std::collections::HashMap;
use std::sync::LazyLock;

use getter::{Getter, Getters};
pub use inputs::{Inputs, Review};
use names::Names;
use shim::Shim;
pub use shim::Verdict;
use types::Types;

use super::fingerprint;
use super::rules::Rules;
use crate::annotate::Annotated;
use crate::annotate::queries::QueryTypes;
use crate::annotate::safe_schema::CommandRule;
use crate::diagnostic::{Note, NoteKind, Result};
use crate::ir::{Command, Constant, Item};
use crate::styles::Input;

static NO_RULE: LazyLock<CommandRule> = LazyLock::new(CommandRule::default);

pub struct Plan<'a> {
    pub(super) inputs: Inputs<'a>,
    pub(super) types: Types<'a>,
    /// These three are by C name.
    pub(super) verdicts: HashMap<&'a str, Verdict>,
    pub(super) shims: HashMap<&'a str, Shim<'a>>,
    pub(super) getters: HashMap<&'a str, Getter<'a>>,
}

impl<'a> Plan<'a> {
    pub fn new(input: &Input<'a>, notes: &mut Vec<Note>) -> Result<Self> {
        let Input { annotated, selection, queries: results, runtime } = *input;
        let Annotated { api, facts, .. } = annotated;
        let mut rules = Rules::new(annotated, notes)?;
        // Such a struct is then taken raw, which makes the shims that read it unsafe.
        rules.names.retain(|name, _| !foundation::is_changed_struct(api, runtime, name));
        let inputs = Inputs { api, facts, selection, runtime, rules };
        foundation::check_items(&inputs)?;
        foundation::check_marks(&inputs)?;
        let mut names = Names::new(api, runtime);
        let types = Types::new(&inputs, &mut names);

        foundation::check_handles(&inputs, &types)?;
        let (verdicts, shims, getters) = Default::default();
        let mut plan = Self { inputs, types, verdicts, shims, getters };

        // What the annotations know is named first, so that a new command takes no name that the
        // runtime or a user's code already calls.
        let (known, new): (Vec<_>, Vec<_>) = (selection.commands())
            .partition(|command| plan.inputs.rules.commands.contains_key(command.name.as_str()));
        let mut constants: Vec<_> = selection.items().filter_map(as_constant).collect();
        for commands in [known, new] {
            commands.into_iter().for_each(|command| plan.add_shim(command, &mut names, notes));
            constants = plan.add_getters(constants, results, &mut names, notes);
        }
        foundation::check_constants(&plan, &constants)?;
        Ok(plan)
    }

    fn add_shim(&mut self, command: &'a Command, names: &mut Names<'_>, notes: &mut Vec<Note>) {
        let (inputs, name) = (&self.inputs, command.name.as_str());
        let rule = inputs.rules.commands.get(name).copied();
        let (verdict, shim) =
            shim::plan(inputs, &self.types, names, command, rule.unwrap_or(&NO_RULE));
        notes.extend(review_note(inputs, command, rule));
        self.verdicts.insert(name, verdict);
        self.shims.extend(shim.map(|shim| (name, shim)));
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

/// A command that has an entry with no review was left unsafe on purpose, and gets no note.
fn review_note(inputs: &Inputs<'_>, command: &Command, rule: Option<&CommandRule>) -> Option<Note> {
    let (kind, problem) = match inputs.review(command) {
        Review::Revoked => (NoteKind::RevokedReview, "has changed since it was reviewed"),
        Review::None if rule.is_none() => (NoteKind::UnreviewedCommand, "has not been reviewed"),
        Review::None | Review::Valid => return None,
    };
    let message = format!(
        "`{}` {problem}, so its shim is unsafe; {}",
        command.name,
        how_to_review(inputs, command)
    );
    Some(Note::new(kind, &command.about.origin, message))
}

fn how_to_review(inputs: &Inputs<'_>, command: &Command) -> String {
    let fingerprint = fingerprint(inputs.api, command);
    format!(
        "to approve it, put `reviewed = [\"{fingerprint}\"]` under [safe.commands.{}]",
        command.name
    )
}
