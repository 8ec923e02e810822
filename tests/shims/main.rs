//! Each safe shim works.

mod coverage;
mod libraries;
mod real;
mod rig;
mod stubbed;
mod values;
