//! The tables of `[safe]` that only an imported library has; `docs/safe-libraries.md` describes them.

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use super::contract_schema::{Literal, StatedFacts, Threads};
use super::word::Word;

/// What the pointers in a struct mean.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StructRule {
    /// The fingerprints of the contracts that were reviewed.
    pub reviewed: Vec<String>,
    pub summary: Option<String>,
    /// The caller fills it in, so it gets a constructor.
    pub made_by_caller: bool,
    pub fields: IndexMap<Word, StatedFacts>,
}

/// Which values of a status mean failure. Exactly one of the first three keys says so.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StatusRule {
    pub success: Vec<Spanned<Literal>>,
    pub failure: Vec<Spanned<Literal>>,
    /// A command that takes the status, and gives zero unless it is an error.
    pub failed_if: Option<Word>,
    /// Commands whose result has this type are inferred to return the status.
    #[serde(rename = "type")]
    pub ty: Option<Word>,
    /// The constants that name its values.
    pub names: Vec<Word>,
    /// How to get a text from its value.
    pub message: Option<Spanned<Chain>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CallbackRule {
    pub parameters: IndexMap<Word, StatedFacts>,
    pub result: StatedFacts,
    pub threads: Option<Threads>,
    /// The command that finds the user data from the callback's first argument.
    pub user_data_from: Option<Word>,
    /// What C is given if the closure panics, if not zero.
    pub on_panic: Option<Spanned<Literal>>,
}

/// Commands and fields, each of which is applied to what the one before gave.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a function's name, or a list of functions and fields")]
pub enum Chain {
    One(String),
    Several(Vec<String>),
}

impl Chain {
    pub fn steps(&self) -> &[String] {
        match self {
            Self::One(step) => std::slice::from_ref(step),
            Self::Several(steps) => steps,
        }
    }
}
