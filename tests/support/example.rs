//! The examples of the generated crate, as programs.

use std::env;
use std::path::PathBuf;

use crate::{Project, Run, repository};

/// Builds `generated/examples/<name>.rs` with only these features (comma-separated), and gives the
/// binary. On a machine with no cargo, `CLBIND_EXAMPLES` names a folder of built ones.
pub fn example(name: &str, features: &str) -> PathBuf {
    if let Some(folder) = env::var_os("CLBIND_EXAMPLES") {
        return PathBuf::from(folder).join(name);
    }
    Project::empty()
        .cargo("build")
        .args(["--package", "clbind-opencl", "--no-default-features", "--features", features])
        .args(["--example", name])
        .current_dir(repository())
        .succeeds();
    Project::target_folder().join("debug/examples").join(name)
}
