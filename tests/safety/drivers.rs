//! A call reaches only a driver that has said that it supports it.

use std::fs;
use std::process::Command;

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{Platform as StubPlatform, Reply, Stub};
use clbind_tests::{Run, example};

use crate::balance::exercise;
use crate::fixture::*;

const USM: &str = "cl_intel_unified_shared_memory";

fn assert_no_usm(f: &Fixture) -> Result<()> {
    f.stops(ErrorKind::Unsupported, "clHostMemAllocINTEL", || f.host_usm(&[0]));
    Ok(())
}

fn assert_no_svm(f: &Fixture) -> Result<()> {
    f.stops(ErrorKind::Unsupported, "clSVMAlloc", || f.queue.svm_from(&[0u8]));
    Ok(())
}

#[test]
fn no_library() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["libOpenCL.so.1", "libOpenCL.so"] {
        fs::write(folder.path().join(name), "not a library").unwrap();
    }
    let mut clinfo = Command::new(example("clinfo", "safe"));
    let stderr = clinfo.env("LD_LIBRARY_PATH", folder.path()).exits(1).stderr;
    assert!(stderr.contains("libOpenCL.so.1") && !stderr.contains("panicked"), "{stderr}");
}

#[test]
fn no_driver() {
    let stub = Stub::with_platforms([]);
    assert_eq!(open(&stub).platforms().unwrap(), []);
    let error = open(&stub).default_device().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert_eq!(error.to_string(), "no OpenCL driver is installed");
}

#[test]
fn no_device() {
    let stub = Stub::with_platforms([StubPlatform::new(3, 0).devices(0)]);
    assert_eq!(open(&stub).platforms().unwrap()[0].devices(DeviceType::ALL).unwrap(), []);
    assert_eq!(kind_of(open(&stub).default_device()), ErrorKind::NotFound);
}

#[test]
fn a_2_0_call_on_a_1_2_driver() {
    on(Stub::with_platforms([StubPlatform::new(1, 2)]), assert_no_svm);
}

#[test]
fn a_version_that_makes_no_sense_counts_as_the_oldest() {
    let stub = Stub::new();
    stub.reply("clGetPlatformInfo", sys::CL_PLATFORM_VERSION, Reply::bytes(b"OpenCL \xff.0"));
    on(stub, assert_no_svm);
}

#[test]
fn a_command_that_the_library_lacks() {
    on(Stub::builder().without("clSVMAlloc").build(), assert_no_svm);
}

#[test]
fn an_extension_that_resolves_but_is_not_listed() {
    on(Stub::with_platforms([StubPlatform::new(3, 0).extension(&format!("{USM}_preview"))]), |f| {
        assert!(!f.platform.extension_function_address("clHostMemAllocINTEL")?.is_null());
        assert_no_usm(f)
    });
}

#[test]
fn an_extension_that_is_listed_but_does_not_resolve() {
    let stub = Stub::new();
    stub.unresolve("clHostMemAllocINTEL");
    on(stub, assert_no_usm);
}

#[test]
fn an_experimental_extension_of_another_revision() {
    let create =
        |f: &Fixture| f.platform.create_command_buffer_khr(&[&f.queue], &Default::default());
    let stub = |major, minor, revision| {
        let platform = StubPlatform::new(major, minor);
        Stub::with_platforms([platform.extension_at("cl_khr_command_buffer", revision)])
    };
    on(stub(3, 0, [0, 9, 8]), |f| create(f).map(drop));
    // Before 3.0 a driver does not tell the revision.
    for other in [stub(3, 0, [0, 9, 0]), stub(3, 0, [0, 9, 9]), stub(2, 0, [0, 9, 8])] {
        on(other, |f| {
            f.stops(ErrorKind::Unsupported, "clCreateCommandBufferKHR", || create(f));
            Ok(())
        });
    }
}

#[test]
fn what_a_platform_supports_is_asked_once() {
    on_stub(|f| {
        let queries = || f.stub.count("clGetPlatformInfo") + f.stub.count("clGetDeviceInfo");
        let before = queries();
        f.host_usm(&[0])?;
        f.queue.svm_from(&[0u8])?;
        assert_eq!(queries(), before);
        Ok(())
    });
}

#[test]
fn objects_from_two_platforms_in_one_call() {
    let stub = Stub::with_platforms([StubPlatform::new(3, 0), StubPlatform::new(3, 0)]);
    let mix = || -> Result<()> {
        let mut platforms = open(&stub).platforms()?;
        let f = Fixture::new(&stub, platforms.remove(0))?;
        let other = Fixture::new(&stub, platforms.remove(0))?;
        let (buffer, event) = (other.context.zeroed_buffer::<u8>(1)?, other.queue.marker(&[])?);
        let (mut kernel, mut foreign) = (f.kernel("scale")?, other.kernel("scale")?);
        f.refuses("clCreateCommandQueue", || f.context.create_queue(&other.device));
        f.refuses("clEnqueueReadBuffer", || f.queue.read_to_vec(&buffer, &[]));
        f.refuses("clEnqueueMarkerWithWaitList", || f.queue.marker(&[&event]));
        f.refuses("clCreateImage", || {
            let pixel = other.context.zeroed_buffer::<u32>(1)?;
            f.context.zeroed_image(RGBA8, ImageDesc::new_1d(1).over(&pixel))
        });
        f.refuses("clSetKernelArg", || kernel.set_arg(0, &buffer));
        f.refuses("clEnqueueNDRangeKernel", || unsafe { f.queue.launch(&mut foreign, (), [1]) });
        Ok(())
    };
    mix().unwrap();
    stub.assert_balanced();
}

#[test]
fn shared_memory_of_another_context() {
    on_stub(|f| {
        let other = Fixture::new(f.stub, f.platform.clone())?;
        let (svm, mut kernel) = (other.queue.svm_from(&[0f32])?, f.kernel("scale")?);
        f.refuses("clEnqueueSVMMap", || f.queue.svm_map(&svm, .., &[]));
        f.refuses("clSetKernelArgSVMPointer", || kernel.set_arg(0, &svm));
        Ok(())
    });
}

#[test]
fn shared_memory_of_another_device() {
    on(Stub::with_platforms([StubPlatform::new(3, 0).devices(2).extension(USM)]), |f| {
        let context =
            f.platform.create_context_from_type(&Default::default(), DeviceType::ALL, None)?;
        let devices = context.devices()?;
        let (own, other) = (context.create_queue(&devices[0])?, context.create_queue(&devices[1])?);
        let fresh = context.device_mem_alloc_intel::<u8>(&devices[0], &Default::default(), 4, 0)?;
        let usm = fresh.zeroed(&own)?;
        f.refuses("clEnqueueMemFillINTEL", || other.mem_fill_intel(&usm, 1, .., &[]));
        assert_eq!(kind_of(usm.view()), ErrorKind::Refused);
        Ok(())
    });
}

#[test]
fn text_that_is_empty_unterminated_or_not_utf_8() {
    on_stub(|f| {
        let texts: [(&[u8], &str); 5] = [
            (b"", ""),
            (b"\0", ""),
            (b"no end", "no end"),
            (b"a\xffb\0", "a\u{fffd}b"),
            (b"a\0b\0", "a"),
        ];
        for (bytes, text) in texts {
            f.stub.reply("clGetDeviceInfo", sys::CL_DEVICE_NAME, Reply::bytes(bytes));
            assert_eq!(f.device.name()?, text);
        }
        Ok(())
    });
}

#[test]
fn text_for_the_driver_that_is_empty_or_has_a_nul() {
    on_stub(|f| {
        // A length of zero makes the driver look for a terminator, past the end of the piece.
        let program = f.context.create_program_with_source(&[&"not this"[..0], "this"])?;
        assert_eq!(program.source()?, "this");
        f.refuses("clBuildProgram", || program.build(&[], "-D\0"));
        Ok(())
    });
}

#[test]
fn null_in_place_of_a_handle() {
    on_stub(|f| {
        f.stub.reply(
            "clGetCommandQueueInfo",
            sys::CL_QUEUE_CONTEXT,
            Reply::bytes(0usize.to_ne_bytes()),
        );
        assert_eq!(kind_of(f.queue.context()), ErrorKind::MalformedReply);
        Ok(())
    });
}

/// NVIDIA's driver gives four bytes of zero where a device has no default queue.
#[test]
fn half_a_handle_is_accepted_only_as_null() {
    on_stub(|f| {
        let default_queue = |bytes| {
            f.stub.reply(
                "clGetCommandQueueInfo",
                sys::CL_QUEUE_DEVICE_DEFAULT,
                Reply::bytes(bytes),
            );
            f.queue.device_default()
        };
        assert_eq!(default_queue([0; 4])?, None);
        assert_eq!(kind_of(default_queue([1; 4])), ErrorKind::MalformedReply);

        f.stub.reply("clGetDeviceInfo", sys::CL_DEVICE_PARENT_DEVICE, Reply::bytes([0; 4]));
        assert_eq!(f.device.parent_device()?, None);
        Ok(())
    });
}

#[test]
fn the_same_code_runs_over_the_loader_and_over_static_linking() {
    Stub::builder().as_system_library(|stub| {
        let mut commands = Vec::new();
        for library in [OpenCl::open(), OpenCl::linked()] {
            let before = stub.calls().len();
            exercise(stub, library.unwrap().platforms().unwrap().remove(0), &mut || ()).unwrap();
            stub.complete();
            commands
                .push(Vec::from_iter(stub.calls()[before..].iter().map(|it| it.command.as_str())));
        }
        assert_eq!(commands[0], commands[1]);
        stub.assert_balanced();
    });
}

/// The stub's log is the source from its `#error` on, so a test can put any words there.
#[test]
fn a_build_that_nvidias_assembler_rejects_is_tried_without_argument_info() {
    on_stub(|f| {
        f.context.build_source("#error in the user's code", "").unwrap_err();
        assert_eq!(f.stub.count("clBuildProgram"), 1);
        f.context.build_source("#error ptxas application ptx input, line 38", "").unwrap_err();
        assert_eq!(f.stub.count("clBuildProgram"), 3);
        Ok(())
    });
}

#[test]
fn a_log_that_ignores_line_directives_is_given_the_users_lines() {
    const TEXT: &str = "#line 20 \"own.cl\"\nint a;\n#error\n<kernel>:3:5: error: oops\n";
    on_stub(|f| {
        let error = EmbeddedSource::new(&[TEXT], "", "", &[]).build(&f.context, "").unwrap_err();
        assert!(error.build_log().unwrap().ends_with("\nown.cl:21:5: error: oops"), "{error}");
        Ok(())
    });
}
