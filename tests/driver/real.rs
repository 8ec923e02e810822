//! On the real driver that `CLBIND_PLATFORM` names.

use std::ffi::{CStr, c_void};
use std::process::Command;
use std::ptr::{null, null_mut};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use clbind_opencl::linked;
use clbind_opencl::loader::Api;
use clbind_opencl::sys::*;
use clbind_tests::{Run, example};

use crate::raw::{check, choose_platform, create};
use crate::session::Session;

const SAXPY: &str = "saxpy: [1.0, 3.0, 5.0] ... 2047\n";

fn session() -> (Session, cl_platform_id) {
    // PoCL's first `clGetDeviceIDs` fails if another thread makes one too.
    static SETTING_UP: Mutex<()> = Mutex::new(());
    let _turn = SETTING_UP.lock();
    // SAFETY: these are the system's commands, and its platform.
    unsafe {
        let platform =
            choose_platform(linked::clGetPlatformIDs, linked::clGetPlatformInfo).unwrap();
        (Session::new(&Api::open().unwrap(), platform), platform)
    }
}

#[test]
fn saxpy_runs_through_the_static_style() {
    let output = Command::new(example("saxpy_static", "static")).succeeds().stdout;
    assert!(output.ends_with(SAXPY), "{output}");
}

#[test]
fn saxpy_runs_through_the_loader_style() {
    let output = Command::new(example("saxpy_loader", "loader")).succeeds().stdout;
    assert!(output.ends_with(SAXPY), "{output}");
}

#[test]
fn an_image_has_the_shape_that_was_described() {
    let output = Command::new(example("image", "static")).succeeds().stdout;
    assert!(output.ends_with("\n........\n..#####.\n..#####.\n........\n"), "{output}");
}

#[test]
fn an_example_says_when_no_platform_has_the_name() {
    let mut saxpy = Command::new(example("saxpy_loader", "loader"));
    let failed = saxpy.env("CLBIND_PLATFORM", "Abacus").exits(1);
    assert!(
        failed.stderr.contains("no platform has") && failed.stderr.contains("abacus"),
        "{failed:?}"
    );
}

#[test]
fn the_lack_of_any_driver_is_reported_by_name() {
    let no_drivers = tempfile::tempdir().unwrap();
    let mut saxpy = Command::new(example("saxpy_loader", "loader"));
    let failed =
        saxpy.env("OCL_ICD_VENDORS", no_drivers.path()).env_remove("OCL_ICD_FILENAMES").exits(1);
    assert!(failed.stderr.contains("CL_PLATFORM_NOT_FOUND_KHR"), "{failed:?}");
}

#[test]
fn vectors_reach_a_kernel_by_value() {
    let (session, _) = session();
    let mut seen = [0.0f32; 4];
    unsafe {
        let kernel = session.kernel(
            c"kernel void last_lanes(global float *out, char3 a, float4 b, short16 c, long2 d) {
                vstore4((float4)(a.z, b.w, c.sf, d.y), 0, out);
            }",
        );
        let out = session.buffer(size_of_val(&seen));
        check(session.set(kernel, 0, out)).unwrap();
        check(session.set(kernel, 1, cl_char3::from([1, 2, 3, 0]))).unwrap();
        check(session.set(kernel, 2, cl_float4::from([1.0, 2.0, 3.0, 4.5]))).unwrap();
        check(session.set(kernel, 3, cl_short16::from(std::array::from_fn(|lane| -(lane as i16)))))
            .unwrap();
        check(session.set(kernel, 4, cl_long2::from([1, 1 << 40]))).unwrap();
        check(session.launch_once(kernel)).unwrap();
        session.read(out, CL_TRUE, &mut seen);
    }
    assert_eq!(seen, [3.0, 4.5, -15.0, 2f32.powi(40)]);
}

#[test]
fn the_driver_fills_an_array_of_structs() {
    let (session, _) = session();
    let (mut extensions, mut text, mut size) = ([cl_name_version::default(); 256], [0u8; 16384], 0);
    unsafe {
        let ask = |name, capacity, value, size| {
            check(session.api.clGetDeviceInfo(session.device, name, capacity, value, size))
        };
        ask(
            CL_DEVICE_EXTENSIONS_WITH_VERSION,
            size_of_val(&extensions),
            extensions.as_mut_ptr().cast(),
            &raw mut size,
        )
        .unwrap();
        ask(CL_DEVICE_EXTENSIONS, text.len(), text.as_mut_ptr().cast(), null_mut()).unwrap();
    }
    let listed: Vec<_> =
        CStr::from_bytes_until_nul(&text).unwrap().to_str().unwrap().split_whitespace().collect();
    let extensions = &extensions[..size / size_of::<cl_name_version>()];
    assert!(extensions.len() > 1);
    for extension in extensions {
        let name = unsafe { CStr::from_ptr(extension.name.as_ptr()) }.to_str().unwrap();
        assert!(listed.contains(&name), "{extension:?} is not among {listed:?}");
        assert!(CL_VERSION_MAJOR(extension.version) < 10, "{extension:?}");
    }
}

#[test]
fn an_image_is_made_from_the_buffer_in_the_union() {
    let (session, _) = session();
    let format =
        cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_FLOAT };
    let mut backing: cl_mem = null_mut();
    unsafe {
        let (api, buffer) = (&session.api, session.buffer(16 * 64));
        let description = cl_image_desc::default()
            .with_image_type(CL_MEM_OBJECT_IMAGE1D_BUFFER)
            .with_image_width(64)
            .with_buffer(buffer);
        let image = create(|status| {
            api.clCreateImage(
                session.context,
                CL_MEM_READ_WRITE,
                &format,
                &description,
                null_mut(),
                status,
            )
        })
        .unwrap();
        check(api.clGetMemObjectInfo(
            image,
            CL_MEM_ASSOCIATED_MEMOBJECT,
            size_of_val(&backing),
            (&raw mut backing).cast(),
            null_mut(),
        ))
        .unwrap();
        assert_eq!((backing, description.mem_object()), (buffer, buffer));
    }
}

#[test]
fn the_driver_calls_back_into_rust() {
    unsafe extern "system" fn send(_: cl_event, status: cl_int, sender: *mut c_void) {
        unsafe { Box::from_raw(sender.cast::<mpsc::Sender<cl_int>>()) }.send(status).unwrap();
    }
    let ((session, _), (sender, receiver)) = (session(), mpsc::channel::<cl_int>());
    unsafe {
        let (api, mut event) = (&session.api, null_mut());
        check(api.clEnqueueMarkerWithWaitList(session.queue, 0, null(), &mut event)).unwrap();
        check(api.clSetEventCallback(
            event,
            CL_COMPLETE,
            Some(send),
            Box::into_raw(Box::new(sender)).cast(),
        ))
        .unwrap();
        check(api.clFinish(session.queue)).unwrap();
    }
    assert_eq!(receiver.recv_timeout(Duration::from_secs(60)), Ok(CL_COMPLETE));
}

#[test]
fn both_styles_have_the_extension_commands_that_the_platform_gives() {
    let (session, platform) = session();
    let extensions = unsafe { linked::Extensions::for_platform(platform) };
    let mut found = 0;
    for name in [
        c"clIcdGetPlatformIDsKHR",
        c"clCreateCommandBufferKHR",
        c"clSetContentSizeBufferPoCL",
        c"clCreateSemaphoreWithPropertiesKHR",
        c"clEnqueueAcquireD3D11ObjectsKHR",
    ] {
        let given =
            unsafe { linked::clGetExtensionFunctionAddressForPlatform(platform, name.as_ptr()) };
        let name = name.to_str().unwrap();
        assert_eq!((session.api.address(name), extensions.address(name)), (given, given), "{name}");
        found += usize::from(!given.is_null());
    }
    assert!(found > 0);
    assert!(
        session.api.has("clCreateFromGLBuffer"),
        "it is exported, though it may look up as null"
    );
}
