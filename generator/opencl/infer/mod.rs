//! Infers a contract from the names and the types that OpenCL's commands share.
//!
//! The fingerprints of format 1 approve whatever this infers, so it must not change for any
//! declaration. A correction goes here with its undoing in `approved_by_signature`.

mod draft;
mod lists;
mod memory;
mod singles;

use draft::Draft;

use crate::annotate::Annotated;
use crate::annotate::safe_schema::CommandRule;
use crate::contract::rules::Rules;
use crate::contract::{self, Contract, Direction, Fact, Ownership, Role};
use crate::ir::Command;

pub struct Conventions;

impl contract::Conventions for Conventions {
    fn infer(
        &self,
        annotated: &Annotated,
        rules: &Rules<'_>,
        command: &Command,
        rule: &CommandRule,
    ) -> Contract {
        let mut draft = Draft::new(annotated, rules, command, rule);
        draft.listed_in_annotation();
        // The more particular a pattern is, the earlier it is tried.
        draft.enqueue_and_query();
        draft.memory();
        draft.lists();
        draft.singles();
        draft.sources();
        draft.finish()
    }

    /// Such a review takes a list of objects for the caller's if `Create` stands anywhere in the
    /// command's name, and takes each command to write its memory.
    fn approved_by_signature(&self, command: &Command, inferred: &Contract) -> Option<Contract> {
        let mut former = inferred.clone();
        for facts in &mut former.parameters {
            facts.access = Fact::default();
            let is_list_of_objects =
                facts.role.value == Role::Handle && facts.direction.value == Direction::Out;
            if is_list_of_objects && command.name.contains("Create") && !creates(command) {
                facts.ownership = Fact::inferred(Ownership::Owned);
            }
        }
        Some(former)
    }

    fn is_selector(&self, parameter: &str) -> bool {
        parameter == "param_name"
    }

    fn items_for(&self, role: Role) -> &'static [&'static str] {
        match role {
            Role::Part => &["cl_buffer_region", "CL_BUFFER_CREATE_TYPE_REGION"],
            _ => &[],
        }
    }
}

/// Whether `Create` is the verb that the command's name starts with.
fn creates(command: &Command) -> bool {
    let rest = command.name.trim_start_matches(char::is_lowercase).strip_prefix("Create");
    rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}
