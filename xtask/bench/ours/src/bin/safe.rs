//! The measured operations through the safe style.

use std::hint::black_box;

use clbind_opencl::safe::{Context, Event, OpenCl};
use harness::{SOURCE, repeat};

fn main() {
    let (operation, repetitions) = harness::arguments();
    let device = OpenCl::open().unwrap().default_device().unwrap();
    let context = Context::new(&device).unwrap();
    let queue = context.create_queue(&device).unwrap();
    let mut kernel = context.build_source(SOURCE, "").unwrap().create_kernel("scale").unwrap();
    let event = Event::clone(&context.create_user_event().unwrap());

    match operation.as_str() {
        "set-argument" => repeat(repetitions, |value| kernel.set_arg(0, value).unwrap()),
        "query" => repeat(repetitions, |_| {
            black_box(device.max_compute_units().unwrap());
        }),
        "clone-event" => repeat(repetitions, |_| drop(event.clone())),
        "launch" => repeat(repetitions, |value| {
            // SAFETY: the kernel takes one `uint` and touches no memory.
            unsafe { queue.launch_detached(&mut kernel, (value,), [64]) }.unwrap();
        }),
        other => panic!("no operation {other}"),
    }
}
