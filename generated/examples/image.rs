//! Describes a 2D image with `cl_image_desc`, paints a rectangle in it, and reads it back.

mod raw;

use std::ptr::{null, null_mut};

use clbind_opencl::linked::*;
use clbind_opencl::sys::*;
use raw::{check, choose_platform, create, Result};

const WIDTH: usize = 8;
const HEIGHT: usize = 4;

fn main() -> Result<()> {
    let format =
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNSIGNED_INT8 };
    let description = cl_image_desc::default()
        .with_image_type(CL_MEM_OBJECT_IMAGE2D)
        .with_image_width(WIDTH)
        .with_image_height(HEIGHT);
    let mut pixels = [[[0u8; 4]; WIDTH]; HEIGHT];
    let red: [cl_uint; 4] = [255, 0, 0, 255];

    // SAFETY: `pixels` has the size and the format of the image, and each corner has three parts.
    unsafe {
        let platform = choose_platform(clGetPlatformIDs, clGetPlatformInfo)?;
        let mut device = null_mut();
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()))?;
        let context =
            create(|status| clCreateContext(null(), 1, &device, None, null_mut(), status))?;
        // macOS and Wine have OpenCL 1.2, which lacks the command that replaces this one.
        #[allow(deprecated)]
        let queue = create(|status| clCreateCommandQueue(context, device, 0, status))?;

        let (flags, host) = (CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, pixels.as_mut_ptr().cast());
        let image =
            create(|status| clCreateImage(context, flags, &format, &description, host, status))?;

        let (origin, region) = ([2, 1, 0], [5, 2, 1]);
        check(clEnqueueFillImage(
            queue,
            image,
            red.as_ptr().cast(),
            origin.as_ptr(),
            region.as_ptr(),
            0,
            null(),
            null_mut(),
        ))?;
        let (origin, region) = ([0; 3], [WIDTH, HEIGHT, 1]);
        check(clEnqueueReadImage(
            queue,
            image,
            CL_TRUE,
            origin.as_ptr(),
            region.as_ptr(),
            0,
            0,
            host,
            0,
            null(),
            null_mut(),
        ))?;

        check(clReleaseMemObject(image))?;
        check(clReleaseCommandQueue(queue))?;
        check(clReleaseContext(context))?;
    }

    for row in pixels {
        println!(
            "{}",
            String::from_iter(row.map(|pixel| if pixel == [255, 0, 0, 255] { '#' } else { '.' }))
        );
    }
    Ok(())
}
