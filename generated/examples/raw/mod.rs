//! What the examples of the raw styles share.

use std::ffi::CStr;
use std::fmt;
use std::ptr::null_mut;

use clbind_opencl::sys::*;

pub type Result<T> = std::result::Result<T, Message>;

/// Any error, in the words that `main` should print for it.
pub struct Message(String);

impl<E: fmt::Display> From<E> for Message {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Turns a status into a `Result` that names the code and the caller's line.
#[track_caller]
pub fn check(status: cl_int) -> Result<()> {
    if status == CL_SUCCESS {
        return Ok(());
    }
    let name = error_name(status).unwrap_or("an unknown error");
    Err(format!("{name} ({status}) at {}", std::panic::Location::caller()).into())
}

/// Calls a command that gives its status through `errcode_ret`.
#[track_caller]
pub fn create<T>(command: impl FnOnce(*mut cl_int) -> T) -> Result<T> {
    let mut status = CL_SUCCESS;
    let object = command(&mut status);
    check(status).map(|()| object)
}

/// The first platform whose name contains `CLBIND_PLATFORM`, in any case.
///
/// # Safety
///
/// The arguments are the commands that their types are named after.
pub unsafe fn choose_platform(
    get_ids: PFN_clGetPlatformIDs,
    get_info: PFN_clGetPlatformInfo,
) -> Result<cl_platform_id> {
    let wanted = std::env::var("CLBIND_PLATFORM").unwrap_or_default().to_lowercase();
    let (mut platforms, mut count) = ([null_mut(); 16], 0);
    check(unsafe { get_ids(platforms.len() as cl_uint, platforms.as_mut_ptr(), &mut count) })?;

    for platform in platforms.into_iter().take(count as usize) {
        let mut name = [0u8; 256];
        let text = name.as_mut_ptr().cast();
        check(unsafe { get_info(platform, CL_PLATFORM_NAME, name.len(), text, null_mut()) })?;
        let name = CStr::from_bytes_until_nul(&name)?.to_string_lossy();
        if name.to_lowercase().contains(&wanted) {
            println!("platform: {name}");
            return Ok(platform);
        }
    }
    Err(format!("no platform has {wanted:?} in its name").into())
}
