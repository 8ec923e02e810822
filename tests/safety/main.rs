//! Misuses of the safe style. Each does not compile, or is an error, or is harmless.
//!
//! A module is a kind of misuse. Those that must not compile are in `rejected`, with the kind at
//! the start of their names. The rest run on the stub driver, whose books must then balance.

// Deprecated methods are safe too, so they must be as sound.
#![allow(deprecated)]

mod balance;
mod binary_cache;
mod bounds;
mod callbacks;
mod compiler;
mod drivers;
mod element_types;
mod events;
mod exclusion;
mod fixture;
mod heap;
mod kernels;
mod lifetimes;
mod model;
mod ownership;
mod raw_kernels;
mod real_driver;
mod rejected;
mod transfers;
mod uninitialised;
