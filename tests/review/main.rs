//! `diff`, `show`, `list`, and the xtasks that update the spec.

mod edits;
mod fetch;
mod headers;
mod inspect;
mod queries;
mod regen;
mod rehearsal;
mod releases;
mod reports;
mod repository;
mod server;
mod support;
