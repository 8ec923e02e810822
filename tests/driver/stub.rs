//! The stub notices each misuse and misbehaves as told, or the tests that rest on it prove nothing.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use clbind_opencl::sys::*;
use clbind_tests::stub::{Kind, Misuse, POISON, Platform, Reply, Stub, Timing};

use crate::raw::{check, create};
use crate::session::{Session, platforms};

#[track_caller]
fn assert_faults(stub: &Stub, expected: &[(&str, Misuse)]) {
    let faults: Vec<_> = stub.faults().iter().map(|it| (it.command.as_str(), it.misuse)).collect();
    assert_eq!(faults, expected);
}

unsafe fn map(session: &Session, buffer: cl_mem, flags: cl_map_flags) -> *mut c_void {
    unsafe {
        session.api.clEnqueueMapBuffer(
            session.queue,
            buffer,
            CL_TRUE,
            flags,
            0,
            4,
            0,
            null(),
            null_mut(),
            null_mut(),
        )
    }
}

#[test]
fn the_ledger_sees_leaks_and_stale_handles() {
    let (stub, bystander) = (Stub::new(), Stub::new());
    let session = Session::on_stub(&stub);
    unsafe {
        let (api, leaked, released) = (&session.api, session.buffer(4), session.buffer(4));
        api.clRetainMemObject(leaked);
        api.clReleaseMemObject(released);
        api.clReleaseMemObject(released);
        api.clRetainMemObject(released);
        api.clRetainEvent(leaked.cast());
    }
    drop(session);
    assert_eq!(
        stub.live().iter().map(|it| (it.kind, it.references)).collect::<Vec<_>>(),
        [(Kind::Memory, 2)]
    );
    assert_faults(
        &stub,
        &[
            ("clReleaseMemObject", Misuse::OverRelease),
            ("clRetainMemObject", Misuse::UseAfterRelease),
            ("clRetainEvent", Misuse::InvalidHandle),
        ],
    );
    assert!(bystander.calls().is_empty());
}

#[test]
fn a_kernel_does_not_retain_its_arguments() {
    let stub = Stub::new();
    let session = Session::on_stub(&stub);
    unsafe {
        let (kernel, buffer) =
            (session.kernel(c"kernel void f(global int *a, int b) {}"), session.buffer(4));
        session.set(kernel, 0, 42usize);
        check(session.set(kernel, 0, buffer)).unwrap();
        assert_eq!(session.launch_once(kernel), CL_INVALID_KERNEL_ARGS);
        check(session.set(kernel, 1, 7i32)).unwrap();
        check(session.launch_once(kernel)).unwrap();
        stub.complete();
        session.api.clReleaseMemObject(buffer);
        session.launch_once(kernel);
    }
    assert_eq!(stub.launches()[0].arguments()[1], 7i32.to_ne_bytes());
    assert_faults(
        &stub,
        &[
            ("clSetKernelArg", Misuse::InvalidHandle),
            ("clEnqueueNDRangeKernel", Misuse::UseAfterRelease),
        ],
    );
}

#[test]
fn calls_that_a_platform_does_not_offer_are_faults() {
    let stub =
        Stub::with_platforms(
            [Platform::new(1, 2).extension_at("cl_khr_command_buffer", [0, 9, 0])],
        );
    let Session { ref api, context, queue, .. } = Session::on_stub(&stub);
    unsafe {
        api.clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
        api.clMemFreeINTEL(context, null_mut());
        api.clCreateCommandBufferKHR(1, &queue, null(), null_mut());
    }
    assert_faults(
        &stub,
        &["clSVMAlloc", "clMemFreeINTEL", "clCreateCommandBufferKHR"]
            .map(|name| (name, Misuse::Unsupported)),
    );
}

#[test]
fn a_transfer_happens_only_when_it_is_completed() {
    let stub = Stub::new();
    let (session, mut target) = (Session::on_stub(&stub), [0u8; 4]);
    let target = &raw mut target;
    unsafe {
        session.read(session.buffer(4), CL_FALSE, target);
        session.api.clFlush(session.queue);
        assert_eq!((*target, stub.pending()), ([0; 4], 1));
        stub.complete();
        assert_eq!((*target, stub.pending()), ([POISON; 4], 0));
    }
}

#[test]
fn a_mapping_is_exclusive_and_is_written_back() {
    let stub = Stub::new();
    let (session, mut contents) = (Session::on_stub(&stub), [0u8; 4]);
    stub.misalign_mappings(true);
    unsafe {
        let buffer = session.buffer(4);
        let mapped = map(&session, buffer, CL_MAP_WRITE);
        assert_eq!(mapped.addr() % 2, 1);
        assert!(map(&session, buffer, CL_MAP_READ).is_null());
        mapped.cast::<u8>().write(1);
        session.api.clEnqueueUnmapMemObject(session.queue, buffer, mapped, 0, null(), null_mut());
        session.read(buffer, CL_TRUE, &mut contents);
    }
    assert_eq!(contents, [1, POISON, POISON, POISON]);
    assert_faults(&stub, &[("clEnqueueMapBuffer", Misuse::UseWhileMapped)]);
}

#[test]
fn svm_has_bounds_and_must_outlive_its_work() {
    let stub = Stub::new();
    let Session { ref api, context, queue, .. } = Session::on_stub(&stub);
    unsafe {
        let svm = api.clSVMAlloc(context, CL_MEM_READ_WRITE, 8, 0);
        let fill = |size| {
            api.clEnqueueSVMMemFill(
                queue,
                svm,
                c"x".as_ptr().cast(),
                1,
                size,
                0,
                null(),
                null_mut(),
            )
        };
        assert_eq!([fill(9), fill(8)], [CL_INVALID_VALUE, CL_SUCCESS]);
        api.clSVMFree(context, svm);
    }
    assert_faults(
        &stub,
        &[("clEnqueueSVMMemFill", Misuse::OutOfBounds), ("clSVMFree", Misuse::UseAfterRelease)],
    );
}

#[test]
fn callbacks_run_when_the_test_says() {
    unsafe extern "system" fn count(_: cl_mem, runs: *mut c_void) {
        unsafe { *runs.cast::<u32>() += 1 };
    }
    for (timing, expected) in [
        (Timing::Inline, [1, 1]),
        (Timing::Late, [0, 1]),
        (Timing::Repeated, [1, 2]),
        (Timing::Never, [0, 0]),
    ] {
        let stub = Stub::new();
        let (session, mut runs) = (Session::on_stub(&stub), 0u32);
        let runs = &raw mut runs;
        stub.time_callbacks(timing);
        unsafe {
            let buffer = session.buffer(4);
            session.api.clSetMemObjectDestructorCallback(buffer, Some(count), runs.cast());
            session.api.clReleaseMemObject(buffer);
            let at_once = *runs;
            stub.run_callbacks();
            assert_eq!([at_once, *runs], expected, "{timing:?}");
        }
    }
}

#[test]
fn replies_and_failures_follow_the_script() {
    let stub = Stub::new();
    let Session { ref api, device, queue, .. } = Session::on_stub(&stub);
    stub.reply("clGetDeviceInfo", CL_DEVICE_NAME, Reply::bytes(b"\xff!").announcing(3));
    let (mut name, mut size) = ([7u8; 3], 0);
    check(unsafe {
        api.clGetDeviceInfo(device, CL_DEVICE_NAME, 3, name.as_mut_ptr().cast(), &mut size)
    })
    .unwrap();
    assert_eq!((name, size), ([0xff, b'!', 7], 3));

    stub.overcount("clGetPlatformIDs", 1);
    assert!(platforms(api)[1].is_null());
    stub.fail_any_once_after(1, CL_OUT_OF_RESOURCES);
    assert_eq!(
        [(); 3].map(|()| unsafe { api.clFlush(queue) }),
        [CL_SUCCESS, CL_OUT_OF_RESOURCES, CL_SUCCESS]
    );
}

#[test]
fn a_failed_link_returns_a_program() {
    let stub = Stub::new();
    let Session { ref api, context, .. } = Session::on_stub(&stub);
    stub.fail_links(true);
    let (sources, mut status) = (&mut c"void f() {}".as_ptr(), CL_SUCCESS);
    let linked = unsafe {
        let part =
            create(|status| api.clCreateProgramWithSource(context, 1, sources, null(), status))
                .unwrap();
        api.clLinkProgram(context, 0, null(), null(), 1, &part, None, null_mut(), &mut status)
    };
    assert_eq!((status, stub.references(linked)), (CL_LINK_PROGRAM_FAILURE, 1));
}
