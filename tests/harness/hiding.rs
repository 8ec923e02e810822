//! Hiding versions and extensions.

use std::ptr;

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_opencl::testing::Harness;
use clbind_tests::stub::Stub;

use crate::{around, context_and_queue, real_device};

const USM: &str = "cl_intel_unified_shared_memory";

#[test]
fn a_real_driver_looks_like_its_older_version() -> Result<()> {
    let plain = real_device(&Harness::open()?)?;
    let harness = Harness::open()?.hide_versions_after(1, 1);
    let device = real_device(&harness)?;
    assert_eq!(device.platform()?.api_version(), Version::new(1, 1, 0));
    // The vendor's own words stay.
    assert_eq!(device.version()?, format!("OpenCL 1.1{}", &plain.version()?["OpenCL 1.1".len()..]));
    assert!(device.opencl_c_version()?.starts_with("OpenCL C 1.1 "));

    assert_eq!(device.max_compute_units()?, plain.max_compute_units()?);
    assert!(plain.printf_buffer_size().is_ok());
    assert_eq!(device.printf_buffer_size().unwrap_err().code(), ErrorCode::INVALID_VALUE);

    let (context, queue) = context_and_queue(&device)?;
    let buffer = context.zeroed_buffer::<u8>(4)?;
    assert_eq!(queue.fill_buffer(&buffer, 1, .., &[]).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(queue.read_to_vec(&buffer, &[])?, [0; 4]);
    assert_eq!(harness.count("clEnqueueReadBuffer"), 1);
    let api = harness.opencl().api();
    assert!(api.has("clCreateSubBuffer") && !api.has("clEnqueueFillBuffer"));
    Ok(())
}

#[test]
fn a_version_is_lowered_and_never_raised() -> Result<()> {
    for (newest, expected) in [((2, 1), Version::new(2, 1, 0)), ((3, 1), Version::new(3, 0, 0))] {
        let harness = around(&Stub::new()).hide_versions_after(newest.0, newest.1);
        let platform = harness.opencl().platforms()?.remove(0);
        assert_eq!((platform.api_version(), platform.numeric_version()?), (expected, expected));
    }
    Ok(())
}

#[test]
fn an_extension_goes_from_both_lists_and_the_others_stay() -> Result<()> {
    let plain = real_device(&Harness::open()?)?;
    let mut expected = plain.extensions_with_version()?;
    let hidden = expected.remove(1).name;
    let device = real_device(&Harness::open()?.hide_extension(&hidden))?;
    assert_eq!(device.extensions_with_version()?, expected);
    let (all, shown) = (plain.extensions()?, device.extensions()?);
    assert!(all.split_whitespace().filter(|name| *name != hidden).eq(shown.split_whitespace()));
    assert!(plain.has_extension(&hidden)? && !device.has_extension(&hidden)?);
    Ok(())
}

#[test]
fn the_commands_of_a_hidden_extension_cannot_be_found() -> Result<()> {
    let harness = around(&Stub::new()).hide_extension(USM);
    let device = harness.opencl().default_device()?;
    let memory = Context::new(&device)?.host_mem_alloc_intel::<u8>(&Default::default(), 1, 0);
    assert_eq!(memory.unwrap_err().kind(), ErrorKind::Unsupported);
    // SAFETY: the platform is one of this library's.
    let api = unsafe { harness.opencl().api().for_platform(device.platform()?.as_raw()) };
    assert!(api.has("clCreateCommandBufferKHR") && !api.has("clHostMemAllocINTEL"));
    Ok(())
}

#[test]
fn an_edited_reply_keeps_to_the_room_that_it_is_given() -> Result<()> {
    let harness = around(&Stub::new()).hide_extension(USM);
    let device = harness.opencl().default_device()?;
    let len = device.extensions()?.len() + 1;
    for (room, expected) in [(len - 1, sys::CL_INVALID_VALUE), (len, sys::CL_SUCCESS)] {
        let mut reply = vec![0xFFu8; len + 1];
        let (query, start) = (sys::CL_DEVICE_EXTENSIONS, reply.as_mut_ptr().cast());
        // SAFETY: the reply has more than that room.
        let code = unsafe {
            device.api().clGetDeviceInfo(device.as_raw(), query, room, start, ptr::null_mut())
        };
        assert_eq!((code, reply[room]), (expected, 0xFF));
    }
    Ok(())
}
