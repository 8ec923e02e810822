//! One launch in three forms: with a tuple, through a signature, and through generated bindings.

use clbind_opencl::safe::{Context, GlobalPtr, OpenCl};
use harness::repeat;

include!("../../add.rs");

const SOURCE: &str = include_str!("../../add.cl");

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
        "generated" => {
            let mut kernel = add::Program::build(&context, "").unwrap().add().unwrap();
            repeat(repetitions, |amount| {
                let args = add::AddArgs { amount, sum: &sum };
                // SAFETY: one work-item writes one element.
                unsafe { kernel.launch_detached(&queue, args, [1]) }.unwrap();
            });
        }
        other => panic!("no operation {other}"),
    }
}
