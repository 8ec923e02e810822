//! A context and a queue on any driver, for tests that are about something else.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use clbind_opencl::loader::Api;
use clbind_opencl::sys::*;
use clbind_tests::stub::Stub;

use crate::raw::{check, create};

pub fn open(stub: &Stub) -> Api {
    // SAFETY: the stub is an OpenCL library.
    unsafe { Api::open_path(stub.path()) }.unwrap()
}

pub fn platforms(api: &Api) -> Vec<cl_platform_id> {
    let (mut platforms, mut count) = ([null_mut(); 4], 0);
    // SAFETY: there is room for four.
    check(unsafe { api.clGetPlatformIDs(4, platforms.as_mut_ptr(), &mut count) }).unwrap();
    platforms[..count as usize].to_vec()
}

/// Its methods pass valid arguments of their own, and trust the handles that they are given.
pub struct Session {
    pub api: Api,
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
}

impl Session {
    pub fn on_stub(stub: &Stub) -> Self {
        let api = open(stub);
        // SAFETY: the platform is this library's.
        unsafe { Self::new(&api, platforms(&api)[0]) }
    }

    #[allow(deprecated, reason = "the stub's platform may be older than 2.0")]
    pub unsafe fn new(api: &Api, platform: cl_platform_id) -> Self {
        unsafe {
            let (api, mut device) = (api.for_platform(platform), null_mut());
            check(api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()))
                .unwrap();
            let context =
                create(|status| api.clCreateContext(null(), 1, &device, None, null_mut(), status))
                    .unwrap();
            let queue =
                create(|status| api.clCreateCommandQueue(context, device, 0, status)).unwrap();
            Self { api, device, context, queue }
        }
    }

    pub unsafe fn buffer(&self, size: usize) -> cl_mem {
        create(|status| unsafe {
            self.api.clCreateBuffer(self.context, CL_MEM_READ_WRITE, size, null_mut(), status)
        })
        .unwrap()
    }

    pub unsafe fn read<T>(&self, buffer: cl_mem, blocking: cl_bool, target: *mut T) {
        let (size, target) = (size_of::<T>(), target.cast());
        check(unsafe {
            self.api.clEnqueueReadBuffer(
                self.queue,
                buffer,
                blocking,
                0,
                size,
                target,
                0,
                null(),
                null_mut(),
            )
        })
        .unwrap();
    }

    /// The one kernel of `source`.
    pub unsafe fn kernel(&self, source: &CStr) -> cl_kernel {
        let (api, sources, mut kernel) = (&self.api, &mut source.as_ptr(), null_mut());
        unsafe {
            let program = create(|status| {
                api.clCreateProgramWithSource(self.context, 1, sources, null(), status)
            })
            .unwrap();
            check(api.clBuildProgram(program, 0, null(), null(), None, null_mut())).unwrap();
            check(api.clCreateKernelsInProgram(program, 1, &mut kernel, null_mut())).unwrap();
            check(api.clReleaseProgram(program)).unwrap();
        }
        kernel
    }

    pub unsafe fn set<T>(&self, kernel: cl_kernel, index: cl_uint, value: T) -> cl_int {
        unsafe { self.api.clSetKernelArg(kernel, index, size_of::<T>(), (&raw const value).cast()) }
    }

    pub unsafe fn launch_once(&self, kernel: cl_kernel) -> cl_int {
        unsafe {
            self.api.clEnqueueNDRangeKernel(
                self.queue,
                kernel,
                1,
                null(),
                &1,
                null(),
                0,
                null(),
                null_mut(),
            )
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // SAFETY: the session owns both.
        unsafe {
            self.api.clReleaseCommandQueue(self.queue);
            self.api.clReleaseContext(self.context);
        }
    }
}
