//! What the test suites share.

mod batch;
pub mod edited;
mod example;
mod golden;
mod import;
mod opencl_headers;
mod process;
mod project;
pub mod recipes;
mod releases;
mod safe_methods;
pub mod scratch;
pub mod server;
pub mod stub;

use std::path::{Path, PathBuf};

pub use batch::Batch;
pub use example::example;
pub use golden::assert_golden;
pub use import::{MOJOSHADER_HEADER, ZLIB_HEADER, import, raw_bindings};
pub use opencl_headers::{is_older_revision, opencl_headers};
pub use process::{Finished, Run};
pub use project::Project;
pub use releases::RELEASES;
pub use safe_methods::{SafeMethod, safe_methods};

/// The `clbind` binary, as a [`std::process::Command`] with these arguments.
#[macro_export]
macro_rules! clbind {
    ($($argument:expr),* $(,)?) => {{
        #[allow(unused_mut)]
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_clbind-under-test"));
        $(command.arg($argument);)*
        command
    }};
}

/// The root of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A file under `tests/fixtures`.
pub fn fixture(name: &str) -> PathBuf {
    repository().join("tests/fixtures").join(name)
}

/// The checkout of a release of the spec. A test that calls this carries
/// `#[cfg_attr(not(khronos), ignore = "needs Khronos' files")]`.
pub fn khronos_checkout(tag: &str) -> PathBuf {
    repository().join(env!("KHRONOS_FOLDER")).join(tag)
}

/// The `cl.xml` of a release; see [`khronos_checkout`].
pub fn khronos_registry(tag: &str) -> PathBuf {
    khronos_checkout(tag).join("xml/cl.xml")
}

/// The examples of the guides run on a real driver.
#[cfg(doctest)]
#[doc = include_str!("../../docs/safe.md")]
struct SafeGuide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/memory.md")]
struct MemoryGuide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/launching.md")]
struct LaunchingGuide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/sharing.md")]
struct SharingGuide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/harness.md")]
struct HarnessGuide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/bindings.md")]
struct RawStyles;
