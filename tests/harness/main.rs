//! The testing harness, on a real driver and on the stub.

#![allow(deprecated)]

mod batches;
mod failures;
mod hiding;
mod isolation;
mod objects;

use std::panic::{AssertUnwindSafe, catch_unwind};

use clbind_opencl::loader::Api;
use clbind_opencl::safe::*;
use clbind_opencl::testing::Harness;
use clbind_tests::stub::Stub;

const NO_MEMORY: ErrorCode = ErrorCode::OUT_OF_HOST_MEMORY;

fn real_device(harness: &Harness) -> Result<Device> {
    let wanted = std::env::var("CLBIND_PLATFORM").unwrap_or_default();
    harness.opencl().find_platform(&wanted)?.default_device()
}

fn around(stub: &Stub) -> Harness {
    // SAFETY: the stub exports OpenCL's commands.
    Harness::wrap(unsafe { OpenCl::from_api(Api::open_path(stub.path()).unwrap()) })
}

fn context_and_queue(device: &Device) -> Result<(Context, Queue)> {
    let context = Context::new(device)?;
    let queue = context.create_queue(device)?;
    Ok((context, queue))
}

#[track_caller]
fn panic_message<T>(attempt: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(attempt)).err().expect("it panics");
    let literal = payload.downcast_ref::<&str>().map(|text| text.to_string());
    literal.unwrap_or_else(|| *payload.downcast().unwrap())
}
