//! What every style shares: Rust names, types, records and docs, and how code becomes files.

mod context;
mod docs;
mod excerpts;
pub mod expressions;
pub mod names;
pub mod placement;
pub mod records;
pub mod render;
mod route;
mod systems;
mod types;
mod values;

pub use context::{C_LINTS, Context, EXPERIMENTAL_FEATURE, Options, c_string};
pub use route::Route;
pub use systems::{SYSTEMS, System};
pub use types::{abi, primitive_name};
pub use values::float_literal;
