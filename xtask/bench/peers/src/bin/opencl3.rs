//! The measured operations through opencl3, and through cl3 where opencl3 has no way.

use std::hint::black_box;

use harness::{SOURCE, repeat};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::event::{Event, create_user_event, retain_event};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::program::Program;

fn main() {
    let (operation, repetitions) = harness::arguments();
    if operation == "open" {
        return repeat(repetitions, |_| assert!(cl3::is_opencl_runtime_available()));
    }
    let device = Device::new(get_all_devices(CL_DEVICE_TYPE_ALL).unwrap()[0]);
    let context = Context::from_device(&device).unwrap();
    let queue = CommandQueue::create_default(&context, 0).unwrap();
    let program = Program::create_and_build_from_source(&context, SOURCE, "").unwrap();
    let kernel = Kernel::create(&program, "scale").unwrap();
    let event = Event::new(create_user_event(context.get()).unwrap());

    // SAFETY: the kernel takes one `uint` and touches no memory, and the event is alive.
    unsafe {
        match operation.as_str() {
            "set-argument" => repeat(repetitions, |value| kernel.set_arg(0, &value).unwrap()),
            "query" => repeat(repetitions, |_| {
                black_box(device.max_compute_units().unwrap());
            }),
            "clone-event" => repeat(repetitions, |_| {
                retain_event(event.get()).unwrap();
                drop(Event::new(event.get()));
            }),
            "launch" => repeat(repetitions, |value| {
                let mut launch = ExecuteKernel::new(&kernel);
                launch.set_arg(&value).set_global_work_size(64).enqueue_nd_range(&queue).unwrap();
            }),
            other => panic!("no operation {other}"),
        }
    }
}
