//! Compares generated Rust, compiled, with a C compiler's view of the headers.
//!
//! The IR only says what to ask. Each answer comes from rustc on one side and gcc on the other.
//! `--nocapture` shows the counts, and lists what the headers lack.

mod c_probe;
mod comparison;
mod facts;
mod imported;
mod opencl;
mod sensitivity;
mod spelling;
mod targets;
