//! Streams frames through a device at the speed of its bus, and prints that speed.
//!
//! Three queues take turns, so that one uploads while another computes and the third downloads.
//! The arguments are the number of frames and their size in KiB: try `300 32768` on a GPU.
//! `CLBIND_PLATFORM` chooses the platform by a part of its name.

use std::collections::VecDeque;
use std::time::Instant;

use clbind_opencl::safe::*;

const SOURCE: &str =
    "kernel void double_each(global uint *frame) { frame[get_global_id(0)] *= 2; }";
const LANES: usize = 3;

/// A queue with the memory for one frame.
struct Lane {
    queue: Queue,
    on_device: Buffer<u32>,
    input: Pinned<u32>,
    output: Pinned<u32>,
}

/// A lane whose pinned memory belongs to its transfers for now.
struct BusyLane {
    frame: u32,
    queue: Queue,
    on_device: Buffer<u32>,
    upload: Transfer<Pinned<u32>>,
    download: Transfer<Pinned<u32>>,
}

impl Lane {
    fn new(context: &Context, device: &Device, frame_len: usize) -> Result<Self> {
        let queue = context.create_queue(device)?;
        let input = queue.zeroed_pinned(frame_len)?;
        let output = queue.zeroed_pinned(frame_len)?;
        Ok(Self { queue, on_device: context.zeroed_buffer(frame_len)?, input, output })
    }

    /// Enqueues the work on a frame. Nothing here waits.
    fn start(self, kernel: &mut Kernel, frame: u32) -> Result<BusyLane> {
        let Self { queue, on_device, mut input, output } = self;
        let frame_len = input.len();
        // A real program would decode or receive the whole frame into `input`.
        input[0] = frame;
        input[frame_len - 1] = frame + 1;
        let upload = queue.write_buffer_owned(&on_device, 0, input, &[]);
        // SAFETY: the kernel takes a buffer of `uint`, and stays inside it.
        unsafe { queue.launch_after(kernel, (&on_device,), [frame_len], &[upload.event()?])? };
        let download = queue.read_buffer_owned(&on_device, 0, output, &[]);
        queue.flush()?;
        Ok(BusyLane { frame, queue, on_device, upload, download })
    }
}

impl BusyLane {
    /// Waits for the frame, checks it, and takes the memory back.
    fn finish(self) -> Result<Lane> {
        let Self { frame, queue, on_device, upload, download } = self;
        let output = download.wait()?;
        assert_eq!([output[0], output[output.len() - 1]], [2 * frame, 2 * frame + 2]);
        Ok(Lane { queue, on_device, input: upload.wait()?, output })
    }
}

fn main() -> Result<()> {
    let argument = |place| std::env::args().nth(place).map(|text| text.parse().expect("a number"));
    let frames: u32 = argument(1).unwrap_or(8);
    let frame_len = argument(2).unwrap_or(4) as usize * 1024 / size_of::<u32>();
    let wanted = std::env::var("CLBIND_PLATFORM").unwrap_or_default();
    let device = OpenCl::open()?.find_platform(&wanted)?.default_device()?;
    let context = Context::new(&device)?;
    let mut kernel = context.build_source(SOURCE, "")?.create_kernel("double_each")?;
    let mut idle =
        (0..LANES).map(|_| Lane::new(&context, &device, frame_len)).collect::<Result<Vec<_>>>()?;
    let mut busy = VecDeque::<BusyLane>::new();

    let start = Instant::now();
    for frame in 0..frames {
        let lane = match idle.pop() {
            Some(lane) => lane,
            None => busy.pop_front().expect("a lane is idle or busy").finish()?,
        };
        busy.push_back(lane.start(&mut kernel, frame)?);
    }
    for lane in busy {
        idle.push(lane.finish()?);
    }

    let bytes = f64::from(frames) * (2 * frame_len * size_of::<u32>()) as f64;
    let speed = bytes / start.elapsed().as_secs_f64() / 1e9;
    println!("{}: {frames} frames, {speed:.1} GB/s up and down together", device.name()?);
    Ok(())
}
