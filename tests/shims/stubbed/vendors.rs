//! The extensions of Apple, Arm, Imagination, Intel and Qualcomm that need no `unsafe`.

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{Platform, Reply};

use super::{arguments, on_stub, with_extension, word};
use crate::rig::{RGBA8, Rig, decoded, signal};

#[test]
fn apples_destructor_and_loggers_are_called() -> Result<()> {
    let platform = with_extension("cl_APPLE_SetMemObjectDestructor")
        .extension("cl_APPLE_ContextLoggingFunctions");
    on_stub(platform, |stub, Rig { platform, context, .. }| {
        let (callback, called) = signal();
        context.buffer_from(&[0u8])?.set_destructor_apple(callback)?;
        assert!(called.try_recv().is_ok());
        platform.log_to_system_log_apple("a", &[7])?;
        platform.log_to_stdout_apple("ab", &[0, 8])?;
        platform.log_to_stderr_apple("abc", &[9])?;
        assert_eq!(arguments(stub, "clLogMessagesToSystemLogAPPLE"), [1, 7, 0]);
        assert_eq!(arguments(stub, "clLogMessagesToStdoutAPPLE"), [2, 8, 0]);
        assert_eq!(arguments(stub, "clLogMessagesToStderrAPPLE"), [3, 9, 0]);
        Ok(())
    })
}

#[test]
fn arms_shared_memory_works_on_opencl_1_2() -> Result<()> {
    let platform = Platform::new(1, 2).extension("cl_arm_shared_virtual_memory");
    on_stub(platform, |stub, rig @ Rig { context, queue, .. }| {
        let flags = SvmMemFlagsArm::empty();
        let svm = context.alloc_svm_arm(flags, 4, 0)?.copy_from(queue, &[1u32, 2, 3, 4])?;
        queue.fill_svm_arm(&svm, 9, ..1, &[])?;
        queue.copy_svm_arm_async(svm.part(1..2), svm.part(3..), &[])?;
        assert_eq!(*queue.map_svm_arm(&svm, .., &[])?, [9, 4, 3, 4]);

        queue.map_svm_arm_mut(&svm, ..1, &[])?[0] += 1;
        queue.map_svm_arm_mut_async(&svm, 1..2, &[])?.wait()?[0] += 1;
        queue.map_svm_arm_invalidate(&svm, 2..3, &[])?.copy_from(&[6])?.unmap()?;
        queue.map_svm_arm_invalidate_async(&svm, 3.., &[])?.wait()?.zeroed();
        assert_eq!(*queue.map_svm_arm_async(&svm, .., &[])?.wait()?, [10, 5, 6, 0]);

        let (mut front, mut back) = ([0; 2], [0; 2]);
        queue.copy_svm_arm(&mut front, svm.part(..2), &[])?;
        // SAFETY: `back` is left alone until the copy has finished.
        unsafe { queue.copy_svm_arm_borrowed(&mut back, svm.part(2..), &[])?.wait()? };
        assert_eq!([front, back], [[10, 5], [6, 0]]);

        rig.kernel("kernel void k(global uint *p) {}")?.set_arg(0, &svm)?;
        assert_eq!(stub.count("clSetKernelArgSVMPointerARM"), 1);
        let raw = context.svm_alloc_arm(flags, 8, 0)?;
        // SAFETY: nothing uses the allocation.
        unsafe { context.svm_free_arm(raw) }
    })
}

#[test]
fn mipmaps_are_not_generated_into_a_mapped_image() -> Result<()> {
    on_stub(with_extension("cl_img_generate_mipmap"), |stub, Rig { context, queue, .. }| {
        let image = &context.zeroed_image(RGBA8, ImageDesc::new_2d(4, 4))?;
        let filter = MipmapFilterModeImg::from_raw(sys::CL_MIPMAP_FILTER_BOX_IMG);
        let generate =
            || queue.generate_mipmap_levels_img(image, image, filter, None, Some(&[0, 2]), &[]);
        generate()?;
        let expected = [word(image.as_raw()), sys::CL_MIPMAP_FILTER_BOX_IMG.into(), 0, 2];
        assert_eq!(arguments(stub, "clEnqueueGenerateMipmapIMG")[2..6], expected);
        let _mapping = queue.map_image::<u32>(image, [0; 3], [1; 3], &[])?;
        assert_eq!(generate().unwrap_err().kind(), ErrorKind::InUse);
        Ok(())
    })
}

#[test]
fn an_accelerator_describes_itself() -> Result<()> {
    on_stub(with_extension("cl_intel_accelerator"), |_, Rig { context, .. }| {
        let kind = AcceleratorTypeIntel::from_raw(0);
        let accelerator = context.create_accelerator_intel(kind, &[1, 2, 3])?;
        assert_eq!(accelerator.info_bytes(sys::CL_ACCELERATOR_DESCRIPTOR_INTEL)?, [1, 2, 3]);
        assert_eq!(accelerator.clone().reference_count()?, 2);
        assert_eq!(&accelerator.context()?, context);
        Ok(())
    })
}

#[test]
fn a_buffer_with_intels_properties_takes_no_harmful_flag() -> Result<()> {
    on_stub(with_extension("cl_intel_create_buffer_with_properties"), |_, rig| {
        let create = |flags| rig.context.create_buffer_intel(&Default::default(), flags, &[1u8, 2]);
        assert_eq!(rig.read(&create(MemFlags::READ_ONLY)?)?, [1, 2]);
        assert_eq!(create(MemFlags::USE_HOST_PTR).unwrap_err().kind(), ErrorKind::Refused);
        Ok(())
    })
}

#[test]
fn packets_pass_through_a_host_pipe() -> Result<()> {
    on_stub(with_extension("cl_intel_program_scope_host_pipe"), |_, Rig { context, queue, .. }| {
        let program = &context.build_source("kernel void k() {}", "")?;
        let mut packet = [0u32; 2];
        queue.write_to_host_pipe_intel(program, "p", &[1u32, 2], &[])?;
        queue.read_from_host_pipe_intel(program, "p", &mut packet, &[])?;
        assert_eq!(packet, [1, 2]);

        drop(queue.write_to_host_pipe_intel_async(program, "p", vec![3u32, 4], &[])?);
        let read = queue.read_from_host_pipe_intel_async(program, "p", vec![0u32; 2], &[])?;
        assert_eq!(read.wait()?, [3, 4]);

        drop(queue.write_to_host_pipe_intel_owned(program, "p", [5u32, 6], &[]));
        assert_eq!(
            queue.read_from_host_pipe_intel_owned::<u32, _>(program, "p", packet, &[]).wait()?,
            [5, 6]
        );

        // SAFETY: both slices are left alone until the commands have finished.
        unsafe {
            queue.write_to_host_pipe_intel_borrowed(program, "p", &[7u32, 8], &[])?;
            queue.read_from_host_pipe_intel_borrowed(program, "p", &mut packet, &[])?.wait()?;
        }
        assert_eq!(packet, [7, 8]);
        Ok(())
    })
}

#[test]
fn the_formats_that_can_be_shared_are_listed() -> Result<()> {
    let apis = ["gl", "dx9", "d3d10", "d3d11", "va_api"];
    let platform = apis.iter().fold(Platform::new(3, 0), |platform, api| {
        platform.extension(&format!("cl_intel_sharing_format_query_{api}"))
    });
    on_stub(platform, |_, Rig { context, .. }| {
        let (flags, kind) = (MemFlags::READ_ONLY, MemObjectType::IMAGE2D);
        assert_eq!(context.supported_gl_texture_formats_intel(flags, kind)?, [0, 1]);
        assert_eq!(context.supported_d3d10_texture_formats_intel(flags, kind)?, [0, 1]);
        assert_eq!(context.supported_dx9_media_surface_formats_intel(flags, kind, 2)?, [2, 3]);
        assert_eq!(context.supported_d3d11_texture_formats_intel(flags, kind, 4)?, [4, 5]);
        let formats = context.supported_va_api_media_surface_formats_intel(flags, kind, 0)?;
        assert_eq!(formats.concat(), Vec::from_iter(0..24));
        Ok(())
    })
}

#[test]
fn qualcomms_devices_are_asked_and_hinted() -> Result<()> {
    let platform = with_extension("cl_qcom_ext_host_ptr").extension("cl_qcom_perf_hint");
    on_stub(platform, |stub, Rig { device, context, .. }| {
        let (command, query) = ("clGetDeviceImageInfoQCOM", sys::CL_IMAGE_ROW_ALIGNMENT_QCOM);
        stub.reply(command, query, Reply::bytes(64u32.to_ne_bytes()));
        assert_eq!(device.image_row_alignment_qcom(6, 4, RGBA8)?, 64);
        assert_eq!(decoded::<u32>(device.image_info_qcom_bytes(6, 4, RGBA8, query)?), 64);
        assert_eq!(arguments(stub, command)[1..4], [6, 4, sys::CL_RGBA.into()]);
        context.set_perf_hint_qcom(PerfHintQcom::from_raw(sys::CL_PERF_HINT_LOW_QCOM))?;
        assert_eq!(arguments(stub, "clSetPerfHintQCOM")[1], u64::from(sys::CL_PERF_HINT_LOW_QCOM));
        Ok(())
    })
}
