//! Sets `cfg(khronos)` when Khronos' files are at hand, so that without them the tests that need
//! them are reported as ignored, not as passed. Lists the safe style's getters, for a test to call.

#[path = "support/releases.rs"]
mod releases;
#[path = "support/safe_methods.rs"]
#[allow(dead_code)]
mod safe_methods;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

fn main() {
    find_khronos();
    list_getters();
}

/// Writes a macro that gives, for a type, each getter with no arguments and the name of its query.
fn list_getters() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../generated/src/safe");
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut calls = BTreeMap::<String, String>::new();
    for method in safe_methods::safe_methods(&folder) {
        if let Some(query) = method.query().filter(|_| method.takes_only_self) {
            let call = format!("(\"{query}\", $object.{}().map(drop)),\n", method.name);
            calls.entry(method.owner).or_default().push_str(&call);
        }
    }
    let arm = |(owner, calls)| format!("({owner}, $object:expr) => {{ [\n{calls}] }};\n");
    let arms: String = calls.into_iter().map(arm).collect();
    let path = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("getters.rs");
    std::fs::write(path, format!("macro_rules! call_getters {{\n{arms}}}\n")).unwrap();
}

fn find_khronos() {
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
