//! Counts the OpenCL platforms, through bindings that are checked in. It has no dependencies.

mod opencl;

use std::process::ExitCode;
use std::ptr::null_mut;

use opencl::{linked, sys};

fn main() -> ExitCode {
    let mut count = 0;
    // SAFETY: no platforms are asked for, and `count` can be written.
    let code = unsafe { linked::clGetPlatformIDs(0, null_mut(), &mut count) };
    if code != sys::CL_SUCCESS {
        eprintln!("clGetPlatformIDs gave {code} ({})", sys::error_name(code).unwrap_or("no name"));
        return ExitCode::FAILURE;
    }
    println!("{count} OpenCL platform(s)");
    ExitCode::SUCCESS
}
