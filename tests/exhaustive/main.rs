//! The tests that take minutes. `cargo xtask test --exhaustive` runs them, as CI does.

mod build_scripts;
mod checkers;
mod corpora;
mod install;
mod rehearsal;
mod rustdoc;
mod selections;
mod warnings;
