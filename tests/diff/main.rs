//! `clbind diff`.

mod changes;
mod edits;
mod headers;
mod releases;
mod reports;
