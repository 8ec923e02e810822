//! `clbind diff`.

mod changes;
mod edits;
mod headers;
mod released;
mod releases;
mod reports;
mod rust_items;
mod rust_outputs;
#[cfg(unix)]
mod workflow;
