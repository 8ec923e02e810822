//! One launch in two forms: with a tuple, and through a signature.

use clbind_opencl::safe::{Context, GlobalPtr, OpenCl};
use harness::repeat;

const SOURCE: &str = "kernel void add(uint amount, global uint *sum) { *sum += amount; }";

fn main() {
    let (operation, repetitions) = harness::arguments();
    let device = OpenCl::open().unwrap().default_device().unwrap();
    let context = Context::new(&device).unwrap();
    let queue = context.create_queue(&device).unwrap();
    let mut kernel = context.build_source(SOURCE, "").unwrap().create_kernel("add").unwrap();
    let sum = context.buffer_from(&[0u32]).unwrap();

    match operation.as_str() {
        "tuple" => repeat(repetitions, |amount| {
            // SAFETY: these are the kernel's types, and one work-item writes one element.
            unsafe { queue.launch_detached(&mut kernel, (amount, &sum), [1]) }.unwrap();
        }),
        "typed" => {
            let mut kernel = kernel.typed::<(u32, GlobalPtr<u32>)>().unwrap();
            repeat(repetitions, |amount| {
                // SAFETY: one work-item writes one element.
                unsafe { kernel.launch_detached(&queue, (amount, &sum), [1]) }.unwrap();
            });
        }
        other => panic!("no operation {other}"),
    }
}
