//! Launches per second and transfer bandwidth on a real device. `c/throughput.c` is the same
//! program in C. Prints the device's name, then the three rates.

use std::time::Instant;

use clbind_opencl::safe::{Context, OpenCl, Queue, Result};

const ELEMENTS: usize = 16 << 20;
const LAUNCHES: u32 = 50_000;
const TRANSFERS: u32 = 20;
const SOURCE: &str =
    "kernel void bump(global uint *values, uint step) { values[get_global_id(0)] += step; }";

/// A tenth as many repetitions come first, untimed.
fn rate(queue: &Queue, repetitions: u32, mut operation: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut seconds_for = |repetitions| {
        let start = Instant::now();
        (0..repetitions).try_for_each(|_| operation())?;
        queue.finish().map(|()| start.elapsed().as_secs_f64())
    };
    seconds_for(repetitions / 10)?;
    Ok(f64::from(repetitions) / seconds_for(repetitions)?)
}

fn main() -> Result<()> {
    let wanted = std::env::var("CLBIND_PLATFORM").unwrap_or_default();
    let device = OpenCl::open()?.find_platform(&wanted)?.default_device()?;
    let context = Context::new(&device)?;
    let queue = context.create_queue(&device)?;
    let mut kernel = context.build_source(SOURCE, "")?.create_kernel("bump")?;
    let mut host = vec![1u32; ELEMENTS];
    let buffer = context.buffer_from(&host)?;

    let bytes = size_of_val(&host[..]) as f64;
    // SAFETY: these are the kernel's parameters, and the buffer has more than 64 elements.
    let launches = rate(&queue, LAUNCHES, || unsafe {
        queue.launch_detached(&mut kernel, (&buffer, 1u32), [64])
    })?;
    let reads = rate(&queue, TRANSFERS, || queue.read_buffer(&buffer, 0, &mut host, &[]))?;
    let writes = rate(&queue, TRANSFERS, || queue.write_buffer(&buffer, 0, &host, &[]))?;
    assert_eq!(host[0], 1 + LAUNCHES + LAUNCHES / 10, "some launches did not run");
    println!("{}\n{launches} {} {}", device.name()?, reads * bytes, writes * bytes);
    Ok(())
}
