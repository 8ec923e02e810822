//! All that the generator knows of OpenCL in particular, besides the annotations.

mod infer;
mod runtime;

pub use infer::Conventions;
pub use runtime::{harness, runtime};

use crate::ir::Api;
use crate::{contract, library};

/// A registry follows OpenCL's conventions, and an imported header those of plain C.
pub fn conventions_for(api: &Api) -> &'static dyn contract::Conventions {
    if api.import.is_some() { &library::Conventions } else { &Conventions }
}
