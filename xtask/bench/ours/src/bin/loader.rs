//! The measured operations through the loader style.

use std::hint::black_box;
use std::ptr::null_mut;

use clbind_opencl::loader::Api;
use clbind_opencl::sys::CL_SUCCESS;
use harness::repeat;

fn main() {
    let (operation, repetitions) = harness::arguments();
    match operation.as_str() {
        "open" => repeat(repetitions, |_| {
            black_box(&Api::open().unwrap());
        }),
        "set-argument" => {
            let api = Api::open().unwrap();
            // SAFETY: the null driver looks at none of the arguments.
            let kernel = unsafe { api.clCreateKernel(null_mut(), c"scale".as_ptr(), &mut 0) };
            repeat(repetitions, |value| {
                // SAFETY: as above.
                let status = unsafe { api.clSetKernelArg(kernel, 0, 4, (&raw const value).cast()) };
                assert!(status == CL_SUCCESS);
            });
        }
        other => panic!("no operation {other}"),
    }
}
