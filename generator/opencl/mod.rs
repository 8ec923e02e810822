//! All that the generator knows of OpenCL in particular, besides the annotations.

mod infer;
mod runtime;

pub use infer::Conventions;
pub use runtime::{harness, runtime};
