//! The xtasks that update the spec.

mod checklist;
mod fetch;
mod queries;
mod regen;
mod rust_api;

/// The options that are quickest to generate.
const STATIC: &str = "styles = ['static']";
/// The least that a test of the safe style needs.
const SAFE: &str = "styles = ['safe']\nexperimental = true";
