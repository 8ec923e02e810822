//! Each harness sees its own calls, wherever they are made, and no others.

use std::sync::{Barrier, mpsc};
use std::thread;
use std::time::Duration;

use clbind_opencl::safe::*;
use clbind_opencl::testing::Harness;
use clbind_tests::stub::{self, Stub};

use crate::{NO_MEMORY, around, context_and_queue, real_device};

#[test]
fn harnesses_on_one_driver_do_not_disturb_each_other() {
    const TESTS: usize = 8;
    let all_ready = Barrier::new(TESTS);
    let test = |number: usize| -> Result<()> {
        let harness = Harness::open()?;
        let device = real_device(&harness)?;
        let (context, queue) = context_and_queue(&device)?;
        harness.fail_nth("clCreateBuffer", number, NO_MEMORY);
        harness.fail_nth("clGetDeviceInfo", 1, ErrorCode::from_raw(-1000 - number as i32));
        all_ready.wait();

        // All harnesses share the device's handle, and this thread has made no other call.
        let refusal = thread::scope(|scope| scope.spawn(|| device.name()).join().unwrap());
        assert_eq!(refusal.unwrap_err().code().as_raw(), -1000 - number as i32);

        let (sender, outcomes) = mpsc::channel();
        for _ in 0..TESTS {
            let (gate, own_context) = (context.create_user_event()?, context.clone());
            let sender = sender.clone();
            let create = move |_| sender.send(own_context.buffer_from(&[0u8]).is_ok()).unwrap();
            queue.marker(&[&gate])?.on_complete(create)?;
            gate.set_user_status(ExecutionStatus::COMPLETE)?;
            queue.finish()?;
            let was_created = outcomes.recv_timeout(Duration::from_secs(60)).unwrap();
            assert_eq!(was_created, harness.count("clCreateBuffer") != number);
        }
        assert_eq!(harness.count("clCreateBuffer"), TESTS);
        drop((context, queue));
        harness.assert_nothing_alive();
        Ok(())
    };
    thread::scope(|scope| {
        for number in 1..=TESTS {
            scope.spawn(move || test(number).unwrap());
        }
    });
}

/// Platforms before OpenCL 1.2 find extensions in another way.
#[test]
fn commands_of_extensions_reach_their_own_platform_and_their_own_harness() -> Result<()> {
    let platform = |minor| stub::Platform::new(1, minor).extension("cl_khr_create_command_queue");
    let stub = Stub::with_platforms([platform(2), platform(2), platform(1)]);
    let (failing, working) = (around(&stub), around(&stub));
    failing.fail("clCreateCommandQueueWithPropertiesKHR", NO_MEMORY);
    for (harness, expected) in [(&failing, Some(NO_MEMORY)), (&working, None)] {
        for platform in harness.opencl().platforms()? {
            let device = platform.default_device()?;
            let context = Context::new(&device)?;
            let queue =
                context.create_command_queue_with_properties_khr(&device, &Default::default());
            assert_eq!(queue.err().map(|error| error.code()), expected);
        }
        assert_eq!(harness.count("clCreateCommandQueueWithPropertiesKHR"), 3);
    }
    stub.assert_balanced();
    Ok(())
}

#[test]
fn objects_outlive_their_harness_and_never_reach_a_later_one() -> Result<()> {
    let stub = Stub::new();
    let first = around(&stub);
    let (context, queue) = context_and_queue(&first.opencl().default_device()?)?;
    first.fail("clFlush", NO_MEMORY);
    drop(first);
    let later: Vec<_> = (0..300).map(|_| around(&stub)).collect();
    queue.flush()?;
    drop((context, queue));
    assert!(later.iter().all(|harness| harness.calls().is_empty()));
    stub.assert_balanced();
    Ok(())
}

#[test]
fn a_harness_can_wrap_another() -> Result<()> {
    let inner = around(&Stub::new()).hide_versions_after(1, 2);
    let outer = Harness::wrap(inner.opencl());
    let device = outer.opencl().default_device()?;
    assert_eq!(device.platform()?.api_version(), Version::new(1, 2, 0));
    let (_, queue) = context_and_queue(&device)?;
    outer.fail_nth("clFlush", 1, NO_MEMORY);
    inner.fail_nth("clFlush", 1, NO_MEMORY);
    assert_eq!([(); 3].map(|()| queue.flush().is_ok()), [false, false, true]);
    assert_eq!((outer.count("clFlush"), inner.count("clFlush")), (3, 2));
    Ok(())
}
