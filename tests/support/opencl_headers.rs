//! Khronos' C headers, and where they are known to differ from the pinned registry.

use std::env;
use std::path::{Path, PathBuf};

use crate::fixture;

/// A header that includes all of OpenCL's, and the options that a compiler needs for it. They are
/// the system's, unless `CLBIND_OPENCL_HEADERS` names a folder with a `CL` in it.
pub fn opencl_headers() -> (PathBuf, Vec<String>) {
    let folder = env::var_os("CLBIND_OPENCL_HEADERS").map_or("/usr/include".into(), PathBuf::from);
    assert!(folder.join("CL/cl.h").exists(), "{} has no CL/cl.h", folder.display());
    // Searched late, so that a cross compiler takes its own <stdint.h> before the system's.
    let search = if folder == Path::new("/usr/include") { "-idirafter" } else { "-I" };
    let arguments = vec![
        format!("-I{}", fixture("abi/stand_ins").display()),
        format!("{search}{}", folder.display()),
    ];
    (fixture("abi/opencl.h"), arguments)
}

/// Items of the experimental command-buffer extensions whose ABI changed in 2024.
const REVISED: [&str; 13] = [
    "CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR",
    "clCommandBarrierWithWaitListKHR",
    "clCommandCopyBufferKHR",
    "clCommandCopyBufferRectKHR",
    "clCommandCopyBufferToImageKHR",
    "clCommandCopyImageKHR",
    "clCommandCopyImageToBufferKHR",
    "clCommandFillBufferKHR",
    "clCommandFillImageKHR",
    "clCommandSVMMemFillKHR",
    "clCommandSVMMemcpyKHR",
    "clUpdateMutableCommandsKHR",
    "cl_mutable_dispatch_config_khr",
];

/// Whether the headers have an earlier revision of `item`. Newer headers get no such allowance.
pub fn is_older_revision(item: &str, headers_declare: impl Fn(&str) -> bool) -> bool {
    REVISED.contains(&item) && !headers_declare("cl_command_properties_khr")
}
