//! The xtasks that update the spec.

mod fetch;
mod queries;
mod regen;
mod rehearsal;
mod repository;
mod rust_api;
mod server;
