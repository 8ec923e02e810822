//! Generates Rust bindings from the OpenCL registry.

#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod ir;
mod read;

pub use diagnostic::{Error, Note};

/// The passes, for the binary, xtask and the tests. Not part of the API: any release may change it.
#[doc(hidden)]
pub mod internals {
    #[cfg(feature = "cli")]
    pub mod cli {
        pub use crate::cli::*;
    }
    pub mod diagnostic {
        pub use crate::diagnostic::*;
    }
    pub mod ir {
        pub use crate::ir::*;
    }
    pub mod read {
        pub use crate::read::*;
    }
}
