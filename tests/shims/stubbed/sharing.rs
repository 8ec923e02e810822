//! Sharing with graphics APIs, and with a host application.

use std::ffi::c_void;
use std::ptr;

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{Platform, Stub};

use super::{arguments, on_stub, with_extension, word};
use crate::rig::{RGBA8, Rig, open_path};

const ACQUIRE: &str = "clEnqueueAcquireExternalMemObjectsKHR";
const RELEASE: &str = "clEnqueueReleaseExternalMemObjectsKHR";

fn with_imports(test: impl FnOnce(&Stub, &Rig) -> Result<()>) -> Result<()> {
    on_stub(with_extension("cl_khr_external_memory"), test)
}

/// The stub follows none of the handles that these tests give it.
fn handle(address: usize) -> *mut c_void {
    ptr::without_provenance_mut(address)
}

fn dma_buf() -> MemProperties {
    // SAFETY: the stub does not use the descriptor.
    unsafe { MemProperties::new().import_dma_buf(5) }
}

fn import_buffer(context: &Context) -> Result<Buffer<u32>> {
    context.create_buffer_with_properties(&dma_buf(), MemFlags::empty(), Contents::imported(4))
}

#[test]
fn a_context_gets_the_handles_of_a_graphics_api() -> Result<()> {
    on_stub(Platform::new(3, 0), |_, Rig { platform, device, .. }| {
        let new = ContextProperties::new;
        // SAFETY: see `handle`.
        let cases: [(_, &[isize]); 6] = unsafe {
            [
                (new().gl_context(handle(1)).glx_display(handle(2)), &[0x2008, 1, 0x200A, 2]),
                (new().egl_display(handle(3)), &[sys::CL_EGL_DISPLAY_KHR, 3]),
                (new().wgl_device_context(handle(4)), &[sys::CL_WGL_HDC_KHR, 4]),
                (new().cgl_share_group_apple(handle(5)), &[0x1000_0000, 5]),
                (new().d3d10_device(handle(6)), &[sys::CL_CONTEXT_D3D10_DEVICE_KHR, 6]),
                (new().d3d11_device(handle(7)), &[sys::CL_CONTEXT_D3D11_DEVICE_KHR, 7]),
            ]
        };
        let own = [sys::CL_CONTEXT_PLATFORM, platform.as_raw().addr() as isize];
        for (properties, expected) in cases {
            let context = platform.create_context(&properties, &[device], None)?;
            assert_eq!(context.properties()?, [&own, expected, &[0]].concat());
        }
        Ok(())
    })
}

#[test]
fn macos_shares_with_opengl_under_its_own_name() -> Result<()> {
    on_stub(Platform::new(1, 2).extension("cl_APPLE_gl_sharing"), |stub, rig| {
        // SAFETY: to the stub, 64 is the name of a buffer of OpenGL's, which nothing else uses.
        let shared = unsafe { rig.context.create_from_gl_buffer(MemFlags::READ_WRITE, 64)? };
        let buffer = Buffer::<u32>::try_from(shared)?;
        // SAFETY: as above.
        let acquired = unsafe { rig.queue.acquire_from(SharingApi::OPENGL, &[&buffer], &[])? };
        rig.queue.fill_buffer(&buffer, 7, .., &[])?;
        drop(acquired);
        assert_eq!((stub.count("clEnqueueReleaseGLObjects"), stub.pending()), (1, 0));
        Ok(())
    })
}

#[test]
fn imported_memory_is_given_no_contents() -> Result<()> {
    with_imports(|stub, Rig { context, .. }| {
        let key = u64::from(sys::CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
        let buffer = import_buffer(context)?;
        assert_eq!((buffer.len(), buffer.properties()?), (4, vec![key, 5, 0]));
        assert_eq!(arguments(stub, "clCreateBufferWithProperties")[2..5], [0, 16, 0]);

        // SAFETY: the stub does not use the descriptor.
        let by_number = unsafe { MemProperties::new().with_raw(key, &[5]) };
        // A large image would otherwise be filled with zeros by a command.
        for (properties, side) in [(dma_buf(), 2), (by_number, 1024)] {
            let desc = ImageDesc::new_2d(side, side);
            context.create_image_with_properties(
                &properties,
                MemFlags::empty(),
                RGBA8,
                desc,
                None,
            )?;
            let passed = arguments(stub, "clCreateImageWithProperties");
            assert_eq!([passed[2], passed[5]], [0, 0], "the flags and the host's pointer");
        }
        assert_eq!(stub.count("clEnqueueFillImage"), 0);
        Ok(())
    })
}

#[test]
fn contents_and_an_import_exclude_each_other() -> Result<()> {
    with_imports(|stub, Rig { context, .. }| {
        let flags = MemFlags::empty();
        for (properties, contents) in [
            (MemProperties::new(), Contents::<u8>::imported(4)),
            (dma_buf(), Contents::zeroed(4)),
            (dma_buf(), Contents::from(&[1, 2])),
        ] {
            let result = context.create_buffer_with_properties(&properties, flags, contents);
            assert_eq!(result.unwrap_err().kind(), ErrorKind::Refused);
        }
        let result = context.create_buffer(flags, Contents::<u8>::imported(4));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Refused);
        assert_eq!(stub.count("clCreateBufferWithProperties") + stub.count("clCreateBuffer"), 0);
        Ok(())
    })
}

#[test]
fn a_semaphore_is_imported() -> Result<()> {
    on_stub(Platform::new(3, 0).extension_at("cl_khr_semaphore", [0, 9, 0]), |_, rig| {
        // SAFETY: the stub does not use the descriptor.
        let properties = unsafe { SemaphorePropertiesKhr::new().import_opaque_fd(9) };
        let semaphore = rig.context.create_semaphore_with_properties_khr(&properties)?;
        assert_eq!(
            semaphore.properties()?,
            [sys::CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR.into(), 9, 0u64]
        );
        Ok(())
    })
}

#[test]
fn a_list_of_devices_is_terminated() -> Result<()> {
    with_imports(|_, Rig { context, device, .. }| {
        // SAFETY: the device is the context's.
        let properties = unsafe { MemProperties::new().devices(&[device]) };
        let buffer =
            context.create_buffer_with_properties(&properties, MemFlags::empty(), &[1u8])?;
        let expected = [sys::CL_MEM_DEVICE_HANDLE_LIST_KHR, word(device.as_raw()), 0];
        assert!(buffer.properties()?.starts_with(&expected));
        Ok(())
    })
}

#[test]
fn the_guard_releases_once_and_waits_only_when_dropped() -> Result<()> {
    with_imports(|stub, Rig { context, queue, .. }| {
        let buffer = import_buffer(context)?;
        // SAFETY: no other API has the memory.
        let acquire =
            || unsafe { queue.acquire_from(SharingApi::EXTERNAL_MEMORY, &[&buffer], &[]) };
        let counts = || [stub.count(ACQUIRE), stub.count(RELEASE), stub.pending()];

        let acquired = acquire()?;
        assert_eq!(acquired.event().command_type()?, CommandType::ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR);
        let released = acquired.release(&[])?;
        assert_eq!(counts(), [1, 1, 2]);
        released.wait()?;

        stub.fail_once_after(0, "clEnqueueFillBuffer", sys::CL_OUT_OF_RESOURCES);
        let fail_halfway = || {
            let acquired = acquire()?;
            queue.fill_buffer(&buffer, 1, .., &[])?;
            acquired.release(&[])
        };
        assert_eq!(fail_halfway().unwrap_err().code(), ErrorCode::OUT_OF_RESOURCES);
        assert_eq!(counts(), [2, 2, 0]);

        stub.fail_once_after(0, ACQUIRE, sys::CL_OUT_OF_RESOURCES);
        assert!(acquire().is_err());
        assert_eq!(counts(), [3, 2, 0]);
        Ok(())
    })
}

#[test]
fn a_hosts_objects_are_adopted_on_whichever_platform_they_are_of() -> Result<()> {
    let stub = Stub::with_platforms([Platform::new(3, 0), Platform::new(1, 2).named("Second")]);
    // The host and the plug-in each open the library for themselves.
    let host = Rig::on(open_path(stub.path()).find_platform("second")?)?;
    let library = open_path(stub.path());

    // SAFETY: the host keeps its objects alive.
    let (queue, context, device) = unsafe {
        assert_eq!(library.adopt_queue(ptr::null_mut()).unwrap_err().kind(), ErrorKind::Refused);
        (
            library.adopt_queue(host.queue.as_raw())?,
            library.adopt_context(host.context.as_raw())?,
            library.adopt_device(host.device.as_raw())?,
        )
    };
    assert_eq!(stub.references(host.queue.as_raw()), 2);
    drop(host);
    assert_eq!(context.platform().api_version(), Version::new(1, 2, 0));
    assert_eq!(queue.device()?, device);
    assert_eq!(queue.read_to_vec(&context.buffer_from(&[3u8])?, &[])?, [3]);
    drop((queue, context));
    stub.assert_balanced();
    Ok(())
}
