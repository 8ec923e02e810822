//! A tour of the safe style. `CLBIND_PLATFORM` chooses the platform by a part of its name.

use clbind_opencl::safe::*;

const SOURCE: &str = "
    kernel void saxpy(global float *y, global const float *x, float a) {
        y[get_global_id(0)] += a * x[get_global_id(0)];
    }
    kernel void paint(write_only image2d_t image) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        write_imageui(image, at, (uint4)(at.x, at.y, 0, 255));
    }
    kernel void increment(global int *counts) { counts[get_global_id(0)] += 1; }";

fn main() -> Result<()> {
    let wanted = std::env::var("CLBIND_PLATFORM").unwrap_or_default();
    let device = OpenCl::open()?.find_platform(&wanted)?.default_device()?;
    println!("{}: {} units", device.name()?, device.max_compute_units()?);
    let context = Context::new(&device)?;
    let queue = context.create_profiling_queue(&device)?;

    let error = context.build_source("kernel void broken() { undeclared = 1; }", "").unwrap_err();
    assert!(error.build_log().is_some_and(|log| log.contains("undeclared")));
    println!("as expected, {error}");
    let program = context.build_source(SOURCE, "")?;

    let xs: Vec<f32> = (0..1024u16).map(f32::from).collect();
    let (x, y) = (context.buffer_from(&xs)?, context.buffer_from(&[1.0f32; 1024])?);
    let mut saxpy = program.create_kernel("saxpy")?;
    // SAFETY: saxpy takes these types, and stays inside both buffers.
    let done = unsafe { queue.launch(&mut saxpy, (&y, &x, 2.0f32), [xs.len()])? };
    let (sender, receiver) = std::sync::mpsc::channel();
    let callback = done.on_complete(move |outcome| sender.send(outcome).unwrap());
    let ys = queue.map_buffer(&y, .., &[&done])?;
    assert!(ys.iter().zip(&xs).all(|(y, x)| *y == 2.0 * x + 1.0));
    match callback {
        Ok(()) => receiver.recv().expect("the callback runs")?,
        Err(error) => println!("this system, like Wine, has no callbacks: {error}"),
    }
    println!("saxpy took {:?}", done.duration()?);

    if device.image_support()? {
        let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
        let image = context.zeroed_image(format, ImageDesc::new_2d(8, 4))?;
        // SAFETY: paint takes a 2D image, and the range is its size.
        unsafe { queue.launch_detached(&mut program.create_kernel("paint")?, (&image,), [8, 4])? };
        let pixels: Vec<[u8; 4]> = queue.read_image_to_vec(&image, &[])?;
        assert!((0..32).eq(pixels.iter().map(|[x, y, ..]| y * 8 + x)));
        println!("painted {} pixels", pixels.len());
    }

    // Wine has only the commands of OpenCL 1.2, whatever its device reports.
    let has_svm = device.svm_capabilities().is_ok_and(|capabilities| !capabilities.is_empty());
    if has_svm && device.api().has("clSVMAlloc") {
        let counts = queue.svm_from(&[1, 2, 3i32])?;
        // SAFETY: increment stays inside `counts`, which is mapped behind it on the same queue.
        unsafe { queue.launch(&mut program.create_kernel("increment")?, (&counts,), [3])? };
        assert_eq!(*queue.svm_map(&counts, .., &[])?, [2, 3, 4]);
        println!("incremented shared virtual memory");
    }
    queue.finish()
}
