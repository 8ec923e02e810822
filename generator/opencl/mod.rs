//! All that the generator knows of OpenCL in particular, besides the annotations.

mod runtime;

pub use runtime::runtime;
