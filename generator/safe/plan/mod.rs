//! Decides all that the safe module will hold, before any code is made.

pub mod getter;
mod inputs;
mod memory;
pub mod names;
pub mod role;
pub mod shape;
pub mod shim;
pub mod types;

use std::collections::HashMap;
use std::sync::LazyLock;

use getter::{Getter, Getters};
pub use inputs::{Inputs, Review};
use names::Names;
use shim::Shim;
pub use shim::Verdict;
use types::Types;

use super::rules::Rules;
use super::schema::CommandRule;
use super::{fingerprint, runtime};
use crate::annotate::Annotated;
use crate::annotate::queries::QueryTypes;
use crate::diagnostic::{Error, Note, NoteKind, Result};
use crate::ir::{Command, Item};
use crate::select::Selection;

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
    pub fn new(
        annotated: &'a Annotated,
        selection: &'a Selection<'a>,
        results: &QueryTypes,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let Annotated { api, facts, .. } = annotated;
        let inputs = Inputs { api, facts, selection, rules: Rules::new(annotated, notes)? };
        check_runtime(&inputs)?;
        let mut names = Names::new(api);
        let types = Types::new(&inputs, &mut names);

        let (mut verdicts, mut shims) = (HashMap::new(), HashMap::new());
        for command in selection.commands() {
            let rule = inputs.rules.commands.get(command.name.as_str()).copied();
            let (verdict, shim) =
                shim::plan(&inputs, &types, &mut names, command, rule.unwrap_or(&NO_RULE));
            notes.extend(review_note(&inputs, command, rule));
            verdicts.insert(command.name.as_str(), verdict);
            shims.extend(shim.map(|shim| (command.name.as_str(), shim)));
        }

        let query = |command: &'a Command| {
            let shim = shims.get(command.name.as_str())?;
            Some((command.signature.parameters[shim.selector()?].ty.name()?, shim))
        };
        let planner = Getters {
            inputs: &inputs,
            types: &types,
            results,
            queries: selection.commands().filter_map(query).collect(),
        };
        let getter = |item| match item {
            Item::Constant(constant) => {
                Some((constant.name.as_str(), planner.plan(constant, &mut names, notes)?))
            }
            _ => None,
        };
        let getters = selection.items().filter_map(getter).collect();
        Ok(Self { inputs, types, verdicts, shims, getters })
    }

    /// What became of a selected command.
    pub fn verdict(&self, command: &str) -> Option<&Verdict> {
        self.verdicts.get(command)
    }
}

fn check_runtime(inputs: &Inputs<'_>) -> Result<()> {
    for name in runtime::required_items() {
        match inputs.api.item(name).filter(|item| inputs.selection.contains(item.reference())) {
            None => {
                return Err(Error::new(format!(
                    "the safe style is built on `{name}`, which the registry lacks"
                ))
                .with_help(
                    "give a registry that has OpenCL 1.0, and add this one to it with --layer",
                ));
            }
            Some(Item::Command(command)) if inputs.review(command) != Review::Valid => {
                let cause = format!(
                    "the safe style is built on `{name}`, whose signature has changed since it was reviewed"
                );
                return Err(Error::at(&command.about.origin, cause)
                    .with_help(how_to_review(inputs, command)));
            }
            Some(_) => {}
        }
    }
    Ok(())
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
