//! Failing calls, and the record of them.

use std::ptr;

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_opencl::testing::Harness;
use clbind_tests::stub::Stub;

use crate::{NO_MEMORY, around, context_and_queue, panic_message, real_device};

#[test]
fn the_nth_call_counts_from_now_and_does_not_reach_the_driver() -> Result<()> {
    let stub = Stub::new();
    let harness = around(&stub);
    let (_, queue) = context_and_queue(&harness.opencl().default_device()?)?;
    queue.flush()?;
    harness.fail_nth("clFlush", 2, NO_MEMORY);
    harness.fail_nth("clFlush", 3, ErrorCode::from_raw(-9999));
    let codes = [(); 4].map(|()| queue.flush().err().map(|error| error.code().as_raw()));
    assert_eq!(codes, [None, Some(sys::CL_OUT_OF_HOST_MEMORY), Some(-9999), None]);
    assert_eq!((harness.count("clFlush"), stub.count("clFlush")), (5, 3));

    harness.fail("clFlush", NO_MEMORY);
    assert!(queue.flush().is_err() && queue.flush().is_err());
    harness.recover();
    queue.flush()
}

#[test]
fn each_way_to_report_a_failure_is_used() -> Result<()> {
    let harness = around(&Stub::new());
    let (context, queue) = context_and_queue(&harness.opencl().default_device()?)?;
    harness.fail("clCreateBuffer", NO_MEMORY);
    harness.fail("clSVMAlloc", NO_MEMORY);
    assert_eq!(context.buffer_from(&[1u8]).unwrap_err().code(), NO_MEMORY);
    assert_eq!(queue.svm_from(&[1u8]).unwrap_err().command(), "clSVMAlloc");
    // SAFETY: the context is live, and a caller need not ask for the code.
    let raw = unsafe {
        context.api().clCreateBuffer(context.as_raw(), 0, 1, ptr::null_mut(), ptr::null_mut())
    };
    assert!(raw.is_null());
    Ok(())
}

#[test]
fn a_wait_that_is_failed_has_waited() -> Result<()> {
    let stub = Stub::new();
    let harness = around(&stub);
    let (context, queue) = context_and_queue(&harness.opencl().default_device()?)?;
    let buffer = context.buffer_from(&[1u8; 4])?;
    // This code says that the command has ended, so its vector may be freed.
    harness.fail("clWaitForEvents", ErrorCode::EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    let read = queue.read_buffer_async(&buffer, 0, vec![0; 4], &[])?;
    assert_eq!(stub.pending(), 1);
    assert!(read.event().wait().is_err());
    assert_eq!(stub.pending(), 0);
    Ok(())
}

/// The safe style learns a parameter's kind from the driver's errors, which a harness could forge.
#[test]
fn no_failure_lets_a_number_pass_for_an_image() -> Result<()> {
    let harness = Harness::open()?;
    let context = Context::new(&real_device(&harness)?)?;
    let program =
        context.build_source("kernel void k(read_only image2d_t i, sampler_t s) {}", "")?;
    harness.fail("clGetKernelArgInfo", NO_MEMORY);
    for n in 1..=3 {
        let mut kernel = program.create_kernel("k")?;
        harness.fail_nth("clSetKernelArg", n, ErrorCode::INVALID_ARG_SIZE);
        for index in [0, 1] {
            assert_eq!(kernel.set_arg(index, 0x1234usize).unwrap_err().kind(), ErrorKind::Refused);
        }
    }
    Ok(())
}

#[test]
fn a_call_shows_its_arguments_and_whose_error_it_had() -> Result<()> {
    let stub = Stub::new();
    let harness = around(&stub);
    let (_, queue) = context_and_queue(&harness.opencl().default_device()?)?;
    harness.clear_calls();
    harness.fail_nth("clFlush", 2, NO_MEMORY);
    stub.fail_once_after(1, "clFlush", sys::CL_OUT_OF_RESOURCES);
    let _ = [(); 3].map(|()| queue.flush());

    let calls = harness.calls();
    let call = format!("clFlush(command_queue: {:?})", queue.as_raw());
    let ends = ["", " was made to fail with OUT_OF_HOST_MEMORY", " failed with OUT_OF_RESOURCES"];
    let shown: Vec<_> = calls.iter().map(ToString::to_string).collect();
    assert_eq!(shown, ends.map(|end| format!("{call}{end}")));
    assert_eq!(calls[0].argument("command_queue"), queue.as_raw().addr() as u64);
    assert_eq!(calls[2].error(), Some(ErrorCode::OUT_OF_RESOURCES));
    assert!(calls[1].is_injected_failure() && !calls[2].is_injected_failure());
    Ok(())
}

#[test]
fn an_order_that_makes_no_sense_panics_with_the_reason() {
    let harness = around(&Stub::new());
    let success = ErrorCode::from_raw(0);
    for (message, reason) in [
        (panic_message(|| harness.fail("clFlsuh", NO_MEMORY)), "no command `clFlsuh`"),
        (panic_message(|| harness.count("flush")), "no command `flush`"),
        (panic_message(|| harness.fail("clSVMFree", NO_MEMORY)), "no way to report a failure"),
        (panic_message(|| harness.fail("clFlush", success)), "an error code is negative"),
        (panic_message(|| harness.fail_nth("clFlush", 0, NO_MEMORY)), "number 1, not 0"),
        (
            panic_message(|| harness.fail_when("clFlush", "queue", .., NO_MEMORY)),
            "no parameter `queue`: it has command_queue",
        ),
    ] {
        assert!(message.contains(reason), "{message}");
    }
    assert!(harness.opencl().default_device().is_ok());
}
