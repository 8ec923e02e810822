//! What planning works from, and the questions that it asks of it.

use super::foundation::is_changed_struct;
use super::names::Names;
use super::value::TypeName;
use crate::annotate::Facts;
use crate::ir::{Api, Command, DataModel, Length, Reference};
use crate::select::{Section, Selection};

use crate::contract::rules::Rules;
use crate::contract::{Contracts, Conventions, Review};
use crate::styles::safe::runtime::Runtime;

pub struct Inputs<'a> {
    pub api: &'a Api,
    pub facts: &'a Facts,
    pub selection: &'a Selection<'a>,
    pub runtime: &'a Runtime,
    pub contracts: &'a Contracts<'a>,
    pub conventions: &'a dyn Conventions,
    pub rules: &'a Rules<'a>,
}

impl Inputs<'_> {
    pub fn review(&self, command: &str) -> Review {
        self.contracts.get(command).map_or(Review::None, |entry| entry.review)
    }

    /// Whether the command is selected, and is as it was reviewed.
    pub fn is_selected_and_reviewed(&self, name: &str) -> bool {
        self.has_value(name) && self.review(name) == Review::Valid
    }

    pub fn has_value(&self, name: &str) -> bool {
        self.selection.contains(Reference::Value(name))
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.selection.contains(Reference::Type(name))
    }

    /// Whether the type is selected, and is as the runtime knows it.
    pub fn has_known_type(&self, name: &str) -> bool {
        self.has_type(name) && !is_changed_struct(self.api, self.runtime, name)
    }

    pub fn is_experimental(&self, item: Reference<'_>) -> bool {
        self.selection.section(item).is_some_and(Section::is_experimental)
    }

    /// Whether the code for `user`, a command or a constant, can name the type with any cargo features.
    pub fn can_name_type(&self, user: &str, name: &str) -> bool {
        self.has_type(name)
            && (!self.is_experimental(Reference::Type(name))
                || self.is_experimental(Reference::Value(user)))
    }

    pub fn returns_status(&self, command: &Command) -> bool {
        self.facts.errors.as_ref().is_some_and(|errors| errors.ty == command.signature.returns)
    }

    pub fn length(&self, length: &Length) -> Option<u64> {
        match length {
            Length::Fixed(count) => Some(*count),
            Length::Constant(name) => {
                self.api.constants.get(name)?.value.integer(DataModel::Lp64)?.try_into().ok()
            }
            Length::Unspecified => None,
        }
    }

    /// Takes the Rust name of a C type.
    pub fn claim_type_name(&self, names: &mut Names, c_name: &str) -> TypeName {
        TypeName::new(names.claim_type(self.rules.names.get(c_name).copied(), c_name))
    }
}
