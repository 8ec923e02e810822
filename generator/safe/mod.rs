//! The safe style. Shapes propose a role for each parameter, annotations approve, and the code that
//! is emitted calls the mechanisms in `templates/safe`.

mod coverage;
mod emit;
mod plan;
mod review;
mod rules;
mod runtime;
pub mod schema;

pub use plan::{Plan, Verdict};
pub use review::fingerprint;
pub use runtime::{required_items, runtime_items};
