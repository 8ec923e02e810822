//! Opening a library, and what the table does about commands that are not there.

use std::fs;
use std::process::Command;
use std::ptr::{null, null_mut};

use clbind_opencl::loader::Api;
use clbind_opencl::sys::*;
use clbind_tests::stub::{Platform, Stub};
use clbind_tests::{Run, example};

use crate::session::{Session, open, platforms};

#[test]
fn a_missing_command_reports_an_invalid_operation() {
    let missing = ["clFlush", "clCreateUserEvent", "clSVMAlloc", "clSVMFree"];
    let stub = missing.iter().fold(Stub::builder(), |stub, name| stub.without(name)).build();
    let Session { ref api, context, queue, .. } = Session::on_stub(&stub);
    assert!(missing.iter().all(|name| !api.has(name)) && api.clFlush.is_none());
    assert!(api.has("clFinish") && api.clFinish.is_some() && !api.has("clNoSuchCommand"));

    let (calls_before, mut status) = (stub.calls().len(), CL_SUCCESS);
    unsafe {
        assert_eq!(api.clFlush(queue), CL_INVALID_OPERATION);
        assert!(api.clCreateUserEvent(context, &mut status).is_null());
        assert!(api.clCreateUserEvent(context, null_mut()).is_null());
        assert!(api.clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0).is_null());
        api.clSVMFree(context, null_mut());
    }
    assert_eq!((status, stub.calls().len()), (CL_INVALID_OPERATION, calls_before));
}

#[test]
fn a_library_of_an_old_version_loads() {
    let stub = Stub::builder().exporting(1, 2).platforms([Platform::new(1, 2)]).build();
    let api = open(&stub);
    assert!(api.has("clCreateImage") && !api.has("clCreateCommandQueueWithProperties"));
    drop(Session::on_stub(&stub));
    stub.assert_balanced();
}

#[test]
fn a_library_that_cannot_look_up_extensions_has_none() {
    let stub = Stub::builder().without("clGetExtensionFunctionAddressForPlatform").build();
    let Session { ref api, context, .. } = Session::on_stub(&stub);
    assert_eq!(unsafe { api.clMemFreeINTEL(context, null_mut()) }, CL_INVALID_OPERATION);
}

#[test]
fn exported_extension_commands_survive_a_lookup_that_gives_null() {
    let Session { ref api, context, .. } = Session::on_stub(&Stub::new());
    let mut status = CL_SUCCESS;
    unsafe { api.clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, 1, &mut status) };
    assert_eq!(status, CL_INVALID_GL_OBJECT);
}

#[test]
fn a_table_for_one_platform_keeps_nothing_of_another() {
    let stub = Stub::with_platforms([Platform::new(3, 0), Platform::new(3, 0)]);
    let api = open(&stub);
    let [first, second] = platforms(&api)[..] else { panic!("two platforms") };
    let first = unsafe { api.for_platform(first) };
    stub.unresolve("clMemFreeINTEL");
    assert!(
        first.has("clMemFreeINTEL") && !unsafe { first.for_platform(second) }.has("clMemFreeINTEL")
    );
}

#[test]
fn the_callers_resolver_fills_the_table() {
    let stub = Stub::new();
    let opened = open(&stub);
    let only_one = |name: &std::ffi::CStr| {
        if name == c"clGetPlatformIDs" { opened.address("clGetPlatformIDs") } else { null_mut() }
    };
    let api = unsafe { Api::from_resolver(only_one) };
    assert_eq!(platforms(&api), platforms(&opened));
    assert_eq!(unsafe { api.clWaitForEvents(0, null()) }, CL_INVALID_OPERATION);
}

#[test]
fn threads_share_a_table_and_a_copy_outlives_it() {
    let stub = Stub::new();
    let api = open(&stub);
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| platforms(&api).len()))));
    let copy = api.clone();
    std::thread::spawn(move || platforms(&api).len()).join().unwrap();
    platforms(&copy);
    assert_eq!(stub.count("clGetPlatformIDs"), 6);
}

#[test]
fn the_system_library_is_found_by_its_name() {
    Stub::builder().as_system_library(|stub| {
        platforms(&Api::open().unwrap());
        assert_eq!(stub.count("clGetPlatformIDs"), 1);
    });
}

#[test]
fn a_failure_to_open_a_path_names_it() {
    let error = unsafe { Api::open_path("/nowhere/libOpenCL.so") }.unwrap_err();
    assert!(error.to_string().contains("tried /nowhere/libOpenCL.so: "), "{error}");
}

#[test]
fn each_name_is_tried_and_a_failure_lists_them() {
    let (stub, folder) = (Stub::new(), tempfile::tempdir().unwrap());
    let mut saxpy = Command::new(example("saxpy_loader", "loader"));
    saxpy.env("LD_LIBRARY_PATH", folder.path()).env_remove("CLBIND_PLATFORM");

    // The dynamic linker gives up at a broken file, so these hide the system's library.
    let names = ["libOpenCL.so.1", "libOpenCL.so"];
    names.iter().for_each(|name| fs::write(folder.path().join(name), "broken").unwrap());
    let message = saxpy.exits(1).stderr;
    assert!(names.iter().all(|name| message.contains(&format!("tried {name}: "))), "{message}");

    fs::copy(stub.path(), folder.path().join("libOpenCL.so")).unwrap();
    assert!(saxpy.finish().stdout.starts_with("platform: Stub\n"));
}
