//! The shims on the driver that `CLBIND_PLATFORM` names. These tests need no cargo and no checkout.

// The deprecated commands have shims too.
#![allow(deprecated)]

mod arguments;
mod buffers;
mod cache;
mod devices;
mod events;
mod examples;
mod extensions;
mod getters;
mod handles;
mod images;
mod kernels;
mod mappings;
mod programs;
mod sharing;
mod signatures;
mod streaming;
mod svm;
mod workloads;
