//! `diff`, `show`, `list`, and the xtasks that update the spec.

mod edits;
mod fetch;
mod inspect;
mod regen;
mod releases;
mod reports;
mod repository;
mod server;
mod support;
