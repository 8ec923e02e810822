//! A kernel's arguments live as long as the driver's kernel, through each way to a raw handle.

use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::fixture::*;

/// A kernel that is the only owner of its buffer.
fn loaded_kernel(f: &Fixture) -> Result<Kernel> {
    let mut kernel = f.kernel("scale")?;
    kernel.set_arg(0, &f.context.zeroed_buffer::<f32>(1)?)?;
    kernel.set_arg(1, 1f32)?;
    Ok(kernel)
}

/// Launches as C would. The stub records a fault if an argument has been freed.
fn launch_raw(f: &Fixture, kernel: sys::cl_kernel) -> Result<()> {
    let (api, queue) = (f.queue.api(), f.queue.as_raw());
    let code = unsafe {
        api.clEnqueueNDRangeKernel(queue, kernel, 1, null(), &1, null(), 0, null(), null_mut())
    };
    assert_eq!(code, 0);
    f.queue.finish()
}

/// Releases as C would.
fn release_raw(f: &Fixture, kernel: sys::cl_kernel, live_before: usize) -> Result<()> {
    assert_eq!(unsafe { f.queue.api().clReleaseKernel(kernel) }, 0);
    wait_until_freed(f, live_before)
}

/// Makes kernels until the runtime has freed those that nobody has. Another test's thread may be the
/// one that checks them, and then holds them for a moment.
fn wait_until_freed(f: &Fixture, live_before: usize) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(20);
    while f.stub.live().len() > live_before {
        assert!(Instant::now() < deadline, "still alive: {:?}", f.stub.live());
        f.kernel("scale")?;
    }
    Ok(())
}

#[test]
fn into_raw_keeps_the_arguments_until_raw_code_releases_the_kernel() {
    on_stub(|f| {
        let live_before = f.stub.live().len();
        let with_buffer = loaded_kernel(f)?.into_raw();
        let mut with_svm = loaded_kernel(f)?;
        with_svm.set_arg(0, &f.queue.svm_from(&[0f32])?)?;
        let with_svm = with_svm.into_raw();
        // Other kernels come and go meanwhile.
        (0..4).try_for_each(|_| f.kernel("scale").map(drop))?;
        launch_raw(f, with_buffer)?;
        launch_raw(f, with_svm)?;
        unsafe { f.queue.api().clReleaseKernel(with_buffer) };
        release_raw(f, with_svm, live_before)
    });
}

#[test]
fn into_raw_keeps_nothing_for_a_kernel_with_no_objects() {
    on_stub(|f| {
        let raw = f.kernel("scale")?.into_raw();
        assert_eq!(f.stub.references(raw), 1);
        unsafe { f.queue.api().clReleaseKernel(raw) };
        Ok(())
    });
}

#[test]
fn from_raw_takes_the_arguments_back() {
    on_stub(|f| {
        let live_before = f.stub.live().len();
        let (mut kernel, buffer) = (loaded_kernel(f)?, f.context.zeroed_buffer::<f32>(1)?);
        kernel.set_arg(0, &buffer)?;
        let mut kernel = unsafe { Kernel::from_raw(&f.platform, kernel.into_raw())? };
        assert_eq!(f.stub.references(buffer.as_raw()), 2);
        kernel.set_arg(0, Null)?;
        assert_eq!(f.stub.references(buffer.as_raw()), 1);
        drop((kernel, buffer));
        wait_until_freed(f, live_before)
    });
}

#[test]
fn what_is_set_through_a_borrowed_handle_stays_for_its_owner() {
    on_stub(|f| {
        let live_before = f.stub.live().len();
        let raw = f.kernel("scale")?.into_raw();
        let mut live_after_first = None;
        for _ in 0..5 {
            let mut borrowed = unsafe { Kernel::from_raw_retained(&f.platform, raw)? };
            borrowed.set_arg(0, &f.context.zeroed_buffer::<f32>(1)?)?;
            borrowed.set_arg(1, 1f32)?;
            drop(borrowed);
            launch_raw(f, raw)?;
            assert_eq!(*live_after_first.get_or_insert(f.stub.live().len()), f.stub.live().len());
        }
        release_raw(f, raw, live_before)
    });
}

#[test]
fn two_wrappers_of_one_handle_share_its_arguments() {
    on_stub(|f| {
        let first = loaded_kernel(f)?;
        let mut second = unsafe { Kernel::from_raw_retained(&f.platform, first.as_raw())? };
        drop(first);
        launch_raw(f, second.as_raw())?;
        let mut copy = second.try_clone()?;
        drop(second);
        launch_raw(f, copy.as_raw())?;

        let mut alias = unsafe { Kernel::from_raw_retained(&f.platform, copy.as_raw())? };
        alias.set_arg(0, &f.context.zeroed_buffer::<f32>(1)?)?;
        drop(alias);
        unsafe { f.queue.launch(&mut copy, (), [1])? }.wait()
    });
}
