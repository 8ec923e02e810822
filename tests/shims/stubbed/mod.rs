//! The shims that PoCL does not offer, on the stub driver.

// The deprecated commands have shims too.
#![allow(deprecated)]

mod command_buffers;
mod extensions;
mod sharing;
mod support;
mod usm;
mod vendors;
mod versions;

use clbind_opencl::safe::Result;
use clbind_tests::stub::{Platform, Stub};

use crate::coverage::CALLED;
use crate::rig::{Rig, open_path};

/// Runs `test`, which must leave nothing alive and not misuse the driver.
fn on_stub(platform: Platform, test: impl FnOnce(&Stub, &Rig) -> Result<()>) -> Result<()> {
    let stub = Stub::with_platforms([platform]);
    test(&stub, &Rig::on(open_path(stub.path()).find_platform("")?)?)?;
    stub.complete();
    stub.assert_balanced();
    for call in stub.calls() {
        println!("{CALLED}{}", call.command.as_str());
    }
    Ok(())
}

fn with_extension(name: &str) -> Platform {
    Platform::new(3, 0).extension(name)
}

/// The arguments of the latest call of `command`.
#[track_caller]
fn arguments(stub: &Stub, command: &str) -> Vec<u64> {
    stub.calls_of(command).last().expect("it was called").arguments().to_vec()
}

fn word<T>(handle: *mut T) -> u64 {
    handle.addr() as u64
}
