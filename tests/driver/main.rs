//! The static and loader styles at run time: on a real driver, and on the stub.

mod linking;
mod loader;
#[path = "../../generated/examples/raw/mod.rs"]
mod raw;
mod real;
mod session;
mod stub;
mod styles;
