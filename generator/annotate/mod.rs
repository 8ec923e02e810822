//! Applies what a registry does not say. The facts are data, under `registry/annotations`.

mod constants;
pub mod contract_schema;
mod extensions;
mod facts;
mod files;
pub mod library_schema;
mod macros;
mod matcher;
mod prune;
pub mod queries;
pub mod safe_schema;
pub mod schema;
mod spec_facts;
pub mod tailoring;
mod texts;
mod topics;
mod types;
mod word;

pub use facts::{ErrorConvention, Facts};
pub use files::{AnnotationFile, summarize_stale};
pub use matcher::Matcher;
pub use spec_facts::{CommandErrors, SpecFacts};
pub use texts::Texts;
pub use topics::{Topic, Topics};

use crate::diagnostic::{Note, Result};
use crate::ir::Api;

/// An API with its annotations applied.
pub struct Annotated {
    pub api: Api,
    pub facts: Facts,
    /// In the order of application: a later file overrides an earlier one.
    pub files: Vec<AnnotationFile>,
}

pub fn annotate(
    mut api: Api,
    files: Vec<AnnotationFile>,
    notes: &mut Vec<Note>,
) -> Result<Annotated> {
    for file in &files {
        types::apply(&mut api, &file.tables.types, &mut Matcher { file, notes })?;
        if !file.is_built_in {
            crate::read::validate(&api)?;
        }
    }
    prune::prune(&mut api, notes);

    let mut typing = constants::Typing::default();
    let mut facts = Facts::conventional(&api);
    for file in &files {
        let matcher = &mut Matcher { file, notes };
        typing.apply(&mut api, &file.tables.constants, matcher)?;
        facts.learn(&api, &file.tables, matcher)?;
    }
    typing.finish(&mut api, notes);
    macros::type_the_rest(&api, &mut facts, notes);
    facts.error_codes = typing.error_codes;
    Ok(Annotated { api, facts, files })
}
