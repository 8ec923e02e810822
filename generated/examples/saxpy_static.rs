//! `y = a * x + y` through the static style. The program is linked against OpenCL.

mod raw;

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use clbind_opencl::linked::*;
use clbind_opencl::sys::*;
use raw::{check, choose_platform, create, Result};

const SOURCE: &CStr = c"
    kernel void saxpy(global float *y, global const float *x, float a) {
        size_t i = get_global_id(0);
        y[i] += a * x[i];
    }";

fn main() -> Result<()> {
    let mut xs: Vec<f32> = (0..1024u16).map(f32::from).collect();
    let mut ys = vec![1.0f32; xs.len()];
    let (a, bytes) = (2.0f32, size_of_val(&xs[..]));

    // SAFETY: every pointer is valid for the size passed with it, the arguments are those that
    // saxpy takes, and it runs once for each element.
    unsafe {
        let platform = choose_platform(clGetPlatformIDs, clGetPlatformInfo)?;
        let mut device = null_mut();
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()))?;
        let context =
            create(|status| clCreateContext(null(), 1, &device, None, null_mut(), status))?;
        // macOS and Wine have OpenCL 1.2, which lacks the command that replaces this one.
        #[allow(deprecated)]
        let queue = create(|status| clCreateCommandQueue(context, device, 0, status))?;

        let sources = &mut SOURCE.as_ptr();
        let program =
            create(|status| clCreateProgramWithSource(context, 1, sources, null(), status))?;
        check(clBuildProgram(program, 1, &device, null(), None, null_mut()))?;
        let kernel = create(|status| clCreateKernel(program, c"saxpy".as_ptr(), status))?;

        let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        let (x_host, y_host) = (xs.as_mut_ptr().cast(), ys.as_mut_ptr().cast());
        let x = create(|status| clCreateBuffer(context, flags, bytes, x_host, status))?;
        let y = create(|status| clCreateBuffer(context, flags, bytes, y_host, status))?;

        check(clSetKernelArg(kernel, 0, size_of_val(&y), (&raw const y).cast()))?;
        check(clSetKernelArg(kernel, 1, size_of_val(&x), (&raw const x).cast()))?;
        check(clSetKernelArg(kernel, 2, size_of_val(&a), (&raw const a).cast()))?;
        check(clEnqueueNDRangeKernel(
            queue,
            kernel,
            1,
            null(),
            &xs.len(),
            null(),
            0,
            null(),
            null_mut(),
        ))?;
        check(clEnqueueReadBuffer(queue, y, CL_TRUE, 0, bytes, y_host, 0, null(), null_mut()))?;

        check(clReleaseMemObject(x))?;
        check(clReleaseMemObject(y))?;
        check(clReleaseKernel(kernel))?;
        check(clReleaseProgram(program))?;
        check(clReleaseCommandQueue(queue))?;
        check(clReleaseContext(context))?;
    }

    assert!(xs.iter().zip(&ys).all(|(x, y)| *y == a * x + 1.0), "the result is wrong");
    println!("saxpy: {:?} ... {}", &ys[..3], ys[ys.len() - 1]);
    Ok(())
}
