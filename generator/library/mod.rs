//! What most C libraries have in common, from which the contracts of an imported header are inferred.

#[cfg(feature = "cli")]
pub mod draft;
mod helpers;
mod infer;
mod kinds;
mod structs;

pub use helpers::helpers;
pub use infer::Conventions;
pub use kinds::{Kind, Kinds};
pub use structs::{StructEntry, Structs};
