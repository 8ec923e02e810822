//! Sets `cfg(khronos)` when Khronos' files are at hand, so that without them the tests that need
//! them are reported as ignored, not as passed.

#[path = "support/releases.rs"]
mod releases;

use std::env;
use std::path::{Path, PathBuf};

fn main() {
    // One test is a tool for a header of the user's choice, and exists only if there is one.
    println!("cargo::rustc-check-cfg=cfg(chosen_header)");
    println!("cargo::rerun-if-env-changed=CLBIND_HEADER");
    if env::var_os("CLBIND_HEADER").is_some() {
        println!("cargo::rustc-cfg=chosen_header");
    }

    println!("cargo::rustc-check-cfg=cfg(khronos)");
    println!("cargo::rerun-if-env-changed=CLBIND_KHRONOS");
    let cache = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.cache/khronos");
    // Cargo reruns on every build while a watched path is missing.
    std::fs::create_dir_all(&cache).expect("the cache folder can be created");
    println!("cargo::rerun-if-changed={}", cache.display());

    // A folder named outright is never skipped: if it lacks a file, the test fails.
    let named = env::var_os("CLBIND_KHRONOS").map(PathBuf::from);
    let cache_is_filled = releases::RELEASES.iter().all(|tag| cache.join(tag).is_dir());
    if named.is_some() || cache_is_filled {
        println!("cargo::rustc-cfg=khronos");
    }
    let folder = named.unwrap_or(cache);
    println!("cargo::rustc-env=KHRONOS_FOLDER={}", folder.display());
}
