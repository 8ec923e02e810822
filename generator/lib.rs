//! Generates Rust bindings from the OpenCL registry, or from a snapshot of any C library.
//!
//! [`Builder`] does all that `clbind generate` does. In a `build.rs`:
//!
//! ```no_run
//! use clbind::{Builder, Style};
//!
//! Builder::new().style(Style::Loader).api("1.2").extension("none").build_script("opencl.rs")?;
//! # Ok::<(), clbind::Error>(())
//! ```
//!
//! In an xtask, for bindings that are checked in:
//!
//! ```no_run
//! let bindings = clbind::Builder::from_config("clbind.toml")?.generate()?;
//! for note in bindings.notes() {
//!     eprintln!("warning: {note}");
//! }
//! bindings.write()?;
//! # Ok::<(), clbind::Error>(())
//! ```
//!
//! `Kernels` does the same for `clbind kernels`. It needs the feature `libclang`.
//!
//! With default features off, the command line and its dependencies are not built.

mod annotate;
mod builder;
#[cfg(feature = "cli")]
mod cli;
mod contract;
mod diagnostic;
#[cfg(feature = "cli")]
mod diff;
mod ir;
mod layout;
mod library;
mod opencl;
mod parallel;
mod pattern;
mod read;
#[cfg(feature = "cli")]
mod report;
mod rust;
mod select;
#[cfg(feature = "cli")]
mod show;
mod stored;
mod styles;
mod write;

#[cfg(feature = "libclang")]
pub use builder::Kernels;
pub use builder::{Bindings, Builder, Import, Style};
pub use diagnostic::{Error, Note};
pub use write::Change;

/// The passes, for the binary, xtask and the tests. Not part of the API: any release may change it.
#[doc(hidden)]
pub mod internals {
    macro_rules! expose {
        ($($module:ident),* $(,)?) => {
            $(pub mod $module { pub use crate::$module::*; })*
        };
    }

    #[cfg(feature = "cli")]
    expose!(cli, diff, report);
    expose!(
        annotate, contract, diagnostic, ir, layout, opencl, read, rust, select, stored, styles,
        write
    );
}
