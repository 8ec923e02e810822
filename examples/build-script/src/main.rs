//! Prints the name of each OpenCL platform, through bindings that `build.rs` generates.

include!(concat!(env!("OUT_DIR"), "/opencl.rs"));

use std::error::Error;
use std::ffi::CStr;
use std::ptr::null_mut;

fn main() -> Result<(), Box<dyn Error>> {
    let cl = loader::Api::open()?;
    let mut platforms = [null_mut(); 16];
    let mut count = 0;
    // SAFETY: there is room for as many platforms as the call is told.
    check(unsafe { cl.clGetPlatformIDs(16, platforms.as_mut_ptr(), &mut count) })?;

    for &platform in platforms.iter().take(count as usize) {
        let mut name = [0u8; 256];
        let (query, room) = (sys::CL_PLATFORM_NAME, name.as_mut_ptr().cast());
        // SAFETY: the platform is the library's own, and the size is that of the array.
        check(unsafe { cl.clGetPlatformInfo(platform, query, name.len(), room, null_mut()) })?;
        println!("{}", CStr::from_bytes_until_nul(&name)?.to_string_lossy());
    }
    Ok(())
}

fn check(code: sys::cl_int) -> Result<(), String> {
    match code {
        sys::CL_SUCCESS => Ok(()),
        _ => Err(sys::error_name(code).map_or_else(|| code.to_string(), str::to_owned)),
    }
}
