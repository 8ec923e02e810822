//! Launches per second and transfer bandwidth on a real device. `c/throughput.c` is the same
//! program in C. Prints the device's name, then the four rates.

use std::collections::VecDeque;
use std::time::Instant;

use clbind_opencl::safe::{Context, Device, Kernel, OpenCl, Queue, Result};

const ELEMENTS: usize = 16 << 20;
const LAUNCHES: u32 = 50_000;
const TRANSFERS: u32 = 20;
const LANES: usize = 3;
const FRAME: usize = 8 << 20;
const FRAMES: usize = 120;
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

/// Bytes per second, up and down together, while each lane uploads, runs the kernel and downloads.
fn streaming(context: &Context, device: &Device, kernel: &mut Kernel) -> Result<f64> {
    let mut lanes = Vec::new();
    let mut idle = VecDeque::new();
    for _ in 0..LANES {
        let queue = context.create_queue(device)?;
        idle.push_back((queue.pinned_from(&vec![1u32; FRAME])?, queue.zeroed_pinned(FRAME)?));
        lanes.push((queue, context.zeroed_buffer::<u32>(FRAME)?));
    }
    let mut seconds_for = |frames: usize| -> Result<f64> {
        let start = Instant::now();
        let mut busy = VecDeque::new();
        for frame in 0..frames + LANES {
            if frame < frames {
                let (queue, buffer) = &lanes[frame % LANES];
                let (input, output) = idle.pop_front().expect("the lane is idle");
                let upload = queue.write_buffer_owned(buffer, 0, input, &[]);
                // SAFETY: these are the kernel's parameters, and it stays inside the buffer.
                unsafe { queue.launch_detached(kernel, (buffer, 1u32), [FRAME])? };
                busy.push_back((upload, queue.read_buffer_owned(buffer, 0, output, &[])));
                queue.flush()?;
            }
            if frame + 1 >= LANES
                && let Some((upload, download)) = busy.pop_front()
            {
                let output = download.wait()?;
                assert_eq!(output[FRAME - 1], 2, "the frame did not come back");
                idle.push_back((upload.wait()?, output));
            }
        }
        Ok(start.elapsed().as_secs_f64())
    };
    seconds_for(FRAMES / 10)?;
    Ok((2 * FRAMES * FRAME * size_of::<u32>()) as f64 / seconds_for(FRAMES)?)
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
    let streamed = streaming(&context, &device, &mut kernel)?;
    println!("{}\n{launches} {} {} {streamed}", device.name()?, reads * bytes, writes * bytes);
    Ok(())
}
