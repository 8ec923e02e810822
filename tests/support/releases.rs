//! On its own, because the build script and `cargo xtask fetch` include it too.

/// The releases of the registry that the tests read, oldest first. The last is the pinned one.
pub const RELEASES: [&str; 9] = [
    "V2.2-11", "v3.0.5", "v3.0.14", "v3.0.15", "v3.0.16", "v3.0.17", "v3.0.19", "v3.1.0", "v3.1.1",
];
