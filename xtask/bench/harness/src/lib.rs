//! The command line that every program of the `calls` benchmark has: `OPERATION REPETITIONS`.

use std::env;

/// The kernel that the programs set up. The null driver does not read it.
pub const SOURCE: &str = "kernel void scale(uint factor) {}";

pub fn arguments() -> (String, u32) {
    let mut arguments = env::args().skip(1);
    let mut next = || arguments.next().expect("usage: OPERATION REPETITIONS");
    (next(), next().parse().expect("a number of repetitions"))
}

/// One loop in a function of its own, as in the C program.
#[inline(never)]
pub fn repeat(repetitions: u32, operation: impl FnMut(u32)) {
    (0..repetitions).for_each(operation);
}
