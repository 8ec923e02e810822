//! Call tracing.

use clbind::{Builder, Style};
use clbind_tests::{Project, Run};

use crate::{assert_contains, source};

/// Stands in for the library in both styles: the linker finds this definition first.
const PROGRAM: &str = r#"
include!("cl.rs");
use std::ptr::null_mut;
use sys::*;

#[unsafe(no_mangle)]
extern "system" fn clGetDeviceIDs(_: cl_platform_id, _: u64, _: u32, _: *mut cl_device_id, _: *mut u32) -> i32 {
    CL_DEVICE_NOT_FOUND
}

fn main() {
    let api = unsafe { loader::Api::from_resolver(|_| null_mut()) };
    let mut code = 0;
    unsafe {
        api.clCreateBuffer(null_mut(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 1 << 50, 64, null_mut(), &mut code);
        trace::set_hook(|call| println!("{} {:?} {:?}", call.name, call.arguments[1].value, call.result));
        api.clGetDeviceInfo(null_mut(), CL_DEVICE_NAME, 0, null_mut(), null_mut());
        api.clSVMFree(null_mut(), null_mut());
        linked::clGetDeviceIDs(null_mut(), CL_DEVICE_TYPE_ALL, 0, null_mut(), null_mut());
        loader::Api::linked().clGetDeviceIDs(null_mut(), CL_DEVICE_TYPE_GPU, 0, null_mut(), null_mut());
    }
}
"#;

fn builder() -> Builder {
    let commands = ["clCreateBuffer", "clGetDevice[I]*", "clSVMFree"];
    commands
        .into_iter()
        .fold(Builder::new().style(Style::Static).style(Style::Loader), Builder::command)
}

#[test]
fn each_call_is_logged_or_handed_to_the_hook_once() {
    let project = Project::new("traced", "2024", "libloading = \"0.8\"");
    project.write("src/cl.rs", source(builder().trace(true)));
    project.write("src/main.rs", PROGRAM);
    let run = project.cargo("run").succeeds();
    assert_eq!(
        run.stderr,
        "clCreateBuffer(context: 0x0, flags: CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 0x4000000000000, \
         size: 64, host_ptr: 0x0, errcode_ret: &CL_INVALID_OPERATION) -> 0x0\n"
    );
    assert_eq!(
        run.stdout,
        "clGetDeviceInfo CL_DEVICE_NAME Some(CL_INVALID_OPERATION)\n\
         clSVMFree 0x0 None\n\
         clGetDeviceIDs CL_DEVICE_TYPE_ALL Some(CL_DEVICE_NOT_FOUND)\n\
         clGetDeviceIDs CL_DEVICE_TYPE_GPU Some(CL_DEVICE_NOT_FOUND)\n"
    );
}

#[test]
fn without_the_option_no_trace_of_it_is_generated() {
    assert_contains(&source(builder().trace(true)), "trace::report(");
    assert!(!source(builder()).contains("trace"));
}
