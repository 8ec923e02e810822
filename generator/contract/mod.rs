//! Contracts: what a command means, beyond what its C signature can say.
//!
//! A library's [`Conventions`] infer a contract. The registry's attributes override that, and an
//! annotation overrides both. A review then approves the result, by its fingerprint.

mod describe;
mod facts;
pub mod library_rules;
pub mod object_types;
mod parameters;
mod review;
pub mod rules;
mod stated;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use describe::{Statement, Subject};
pub use facts::{CallbackContract, Contract, Fact, Facts, Length, Position, Source};
pub use parameters::{Form, Parameters, Unassigned, fields_as_command};
pub use review::{Review, fingerprint, signature_fingerprint};
use rules::Rules;
pub use stated::only as stated_only;

use crate::annotate::Annotated;
pub use crate::annotate::contract_schema::{
    Access, Direction, Failure, Kept, Literal, Ownership, Role, Threads,
};
use crate::annotate::safe_schema::CommandRule;
use crate::diagnostic::{Note, Result};
use crate::ir::Command;

/// The habits of one library, from which a contract is inferred.
pub trait Conventions: Sync {
    /// A contract that follows from the declaration and from the short keys of `rule`.
    fn infer(
        &self,
        annotated: &Annotated,
        rules: &Rules<'_>,
        command: &Command,
        rule: &CommandRule,
    ) -> Contract;

    /// Whether [`Self::infer`] starts from all that `rule` states, so that nothing is left to add.
    fn starts_from_stated_facts(&self) -> bool {
        false
    }

    /// The contract that a fingerprint of the signature alone approves, given the `inferred` one.
    /// Those fingerprints are older than contracts, so this is what clbind assumed at that time.
    fn approved_by_signature(&self, _command: &Command, _inferred: &Contract) -> Option<Contract> {
        None
    }

    /// Whether a parameter of this name says what to ask or set, so that its values are no enumeration.
    fn is_selector(&self, _parameter: &str) -> bool {
        false
    }

    /// The types and constants without which a shim cannot serve this role.
    fn items_for(&self, _role: Role) -> &'static [&'static str] {
        &[]
    }
}

/// A command's contract, with the annotation that it was made from and the state of its review.
pub struct Entry<'a> {
    pub contract: Contract,
    /// An empty one, if the command has no annotation.
    pub rule: &'a CommandRule,
    pub review: Review,
    /// What the annotation's `also` table makes of the same command.
    pub also: Option<Box<Entry<'a>>>,
}

#[derive(Default)]
pub struct Contracts<'a> {
    pub rules: Rules<'a>,
    conventions: Option<&'a dyn Conventions>,
    entries: HashMap<&'a str, Entry<'a>>,
}

impl<'a> Contracts<'a> {
    pub fn new(
        annotated: &'a Annotated,
        conventions: &'a dyn Conventions,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        static NO_RULE: LazyLock<CommandRule> = LazyLock::new(CommandRule::default);
        let is_header = annotated.api.import.is_some();
        if !is_header && annotated.files.iter().all(|file| file.tables.safe.is_none()) {
            return Ok(Self::default());
        }
        let rules = Rules::new(annotated, notes)?;
        let maker = Maker { annotated, rules: &rules, conventions };
        let entry = |command: &'a Command| {
            let rule = rules.commands.get(command.name.as_str()).copied();
            (command.name.as_str(), maker.entry(command, rule.unwrap_or(&NO_RULE)))
        };
        let entries = annotated.api.commands.iter().map(entry).collect();
        Ok(Self { rules, conventions: Some(conventions), entries })
    }

    /// `None` if no contracts were asked for, or if a registry has no annotations with a `[safe]` table.
    pub fn conventions(&self) -> Option<&'a dyn Conventions> {
        self.conventions
    }

    pub fn get(&self, command: &str) -> Option<&Entry<'a>> {
        self.entries.get(command)
    }
}

struct Maker<'m, 'a> {
    annotated: &'a Annotated,
    rules: &'m Rules<'a>,
    conventions: &'a dyn Conventions,
}

impl<'a> Maker<'_, 'a> {
    fn entry(&self, command: &Command, rule: &'a CommandRule) -> Entry<'a> {
        let api = &self.annotated.api;
        let inferred =
            self.conventions.infer(self.annotated, self.rules, command, rule).with_counts();
        let mut contract = match self.conventions.starts_from_stated_facts() {
            true => inferred.clone(),
            false => stated::apply(api, command, rule, inferred.clone()),
        };
        let former = self.conventions.approved_by_signature(command, &inferred);
        let review = review::check(api, command, &rule.reviewed, &mut contract, former);
        let also = rule.also.as_deref().map(|rule| Box::new(self.entry(command, rule)));
        Entry { contract, rule, review, also }
    }
}
