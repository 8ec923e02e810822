//! The measured operations through ocl.

use std::hint::black_box;

use harness::{SOURCE, repeat};
use ocl::enums::{DeviceInfo, DeviceInfoResult};
use ocl::{Event, ProQue};

fn main() {
    let (operation, repetitions) = harness::arguments();
    let setup = ProQue::builder().src(SOURCE).dims(64).build().unwrap();
    let device = setup.device();
    let kernel = setup.kernel_builder("scale").arg(0u32).build().unwrap();
    let event = Event::user(setup.context()).unwrap();

    match operation.as_str() {
        "set-argument" => repeat(repetitions, |value| kernel.set_arg(0, value).unwrap()),
        "query" => repeat(repetitions, |_| {
            let Ok(DeviceInfoResult::MaxComputeUnits(units)) =
                device.info(DeviceInfo::MaxComputeUnits)
            else {
                panic!("the query failed");
            };
            black_box(units);
        }),
        "clone-event" => repeat(repetitions, |_| drop(event.clone())),
        "launch" => repeat(repetitions, |value| {
            kernel.set_arg(0, value).unwrap();
            // SAFETY: the kernel touches no memory.
            unsafe { kernel.enq() }.unwrap();
        }),
        other => panic!("no operation {other}"),
    }
}
