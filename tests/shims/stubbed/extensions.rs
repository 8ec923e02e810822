//! The smaller extensions.

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{Platform, Reply};

use super::{arguments, on_stub, with_extension, word};
use crate::rig::{RGBA8, Rig, decoded};

#[test]
fn a_queue_is_made_with_properties_on_opencl_1_2() -> Result<()> {
    let platform = Platform::new(1, 2).extension("cl_khr_create_command_queue");
    on_stub(platform, |_, Rig { device, context, .. }| {
        let flags = CommandQueueProperties::PROFILING_ENABLE;
        let properties = QueuePropertiesKhr::new().properties(flags);
        let queue = context.create_command_queue_with_properties_khr(device, &properties)?;
        assert_eq!(queue.properties()?, flags);
        Ok(())
    })
}

#[test]
fn a_device_is_split() -> Result<()> {
    on_stub(with_extension("cl_ext_device_fission"), |stub, rig| {
        let parts = rig.device.create_sub_devices_ext(&PartitionExt::new().equally(2))?;
        assert_eq!(
            parts[1].partition_type()?,
            [sys::CL_DEVICE_PARTITION_EQUALLY_EXT as isize, 2, 0]
        );
        assert_eq!(stub.references(parts[0].clone().as_raw()), 2);
        Ok(())
    })
}

#[test]
fn memory_is_migrated() -> Result<()> {
    on_stub(with_extension("cl_ext_migrate_memobject"), |stub, rig| {
        let buffer = rig.context.zeroed_buffer::<u8>(1)?;
        let flags = MemMigrationFlagsExt::HOST;
        let event = rig.queue.migrate_mem_object_ext(&[&buffer], flags, &[])?;
        assert_eq!(event.command_type()?, CommandType::MIGRATE_MEM_OBJECT_EXT);
        assert_eq!(arguments(stub, "clEnqueueMigrateMemObjectEXT")[3], flags.as_raw());
        Ok(())
    })
}

#[test]
fn a_kernel_is_asked_about_a_range() -> Result<()> {
    let platform = with_extension("cl_khr_subgroups").extension("cl_khr_suggested_local_work_size");
    on_stub(platform, |stub, rig @ Rig { device, queue, .. }| {
        let kernel = rig.kernel("kernel void idle() {}")?;
        assert_eq!(queue.kernel_suggested_local_work_size_khr(&kernel, [8, 4, 2])?, [1; 3]);

        let query = sys::CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR;
        stub.reply("clGetKernelSubGroupInfoKHR", query, Reply::bytes(3usize.to_ne_bytes()));
        assert_eq!(kernel.sub_group_count_for_ndrange_khr(device, &[8])?, 3);
        assert_eq!(decoded::<usize>(kernel.sub_group_info_khr_bytes(device, &[8], query)?), 3);
        Ok(())
    })
}

#[test]
fn the_requirements_of_an_image_are_asked_for() -> Result<()> {
    on_stub(with_extension("cl_ext_image_requirements_info"), |stub, Rig { context, .. }| {
        let (command, query) =
            ("clGetImageRequirementsInfoEXT", sys::CL_IMAGE_REQUIREMENTS_SIZE_EXT);
        stub.reply(command, query, Reply::bytes(96usize.to_ne_bytes()));
        let (none, flags, desc) =
            (&MemProperties::new(), MemFlags::READ_ONLY, ImageDesc::new_2d(6, 4));
        assert_eq!(context.image_requirements_size_ext(none, flags, RGBA8, desc)?, 96);
        assert_eq!(arguments(stub, command)[2..5], [flags.as_raw(), sys::CL_RGBA.into(), 6]);
        let bytes = context.image_requirements_info_ext_bytes(none, flags, RGBA8, desc, query)?;
        assert_eq!(decoded::<usize>(bytes), 96);
        Ok(())
    })
}

#[test]
fn a_semaphore_describes_itself() -> Result<()> {
    on_stub(with_extension("cl_khr_semaphore"), |_, Rig { context, .. }| {
        let properties = SemaphorePropertiesKhr::new().semaphore_type(SemaphoreTypeKhr::BINARY);
        let semaphore = context.create_semaphore_with_properties_khr(&properties)?;
        let (key, value) = (sys::CL_SEMAPHORE_TYPE_KHR, sys::CL_SEMAPHORE_TYPE_BINARY_KHR);
        assert_eq!(semaphore.properties()?, [key.into(), value.into(), 0u64]);
        assert_eq!(&semaphore.context()?, context);
        let count = semaphore.clone().info_bytes(sys::CL_SEMAPHORE_REFERENCE_COUNT_KHR)?;
        assert_eq!(decoded::<u32>(count), 2);
        Ok(())
    })
}

#[test]
fn the_signals_and_waits_of_a_binary_semaphore_take_turns() -> Result<()> {
    on_stub(with_extension("cl_khr_semaphore"), |_, Rig { context, queue, device, .. }| {
        let other = context.create_queue(device)?;
        let mut semaphore = context.create_binary_semaphore()?;
        let too_early = other.wait_binary_semaphores(&mut [&mut semaphore], &[]);
        assert_eq!(too_early.unwrap_err().kind(), ErrorKind::Refused);
        let signal = queue.signal_binary_semaphores(&mut [&mut semaphore], &[])?;
        let twice = queue.signal_binary_semaphores(&mut [&mut semaphore], &[]);
        assert_eq!(twice.unwrap_err().kind(), ErrorKind::Refused);
        other.wait_binary_semaphores(&mut [&mut semaphore], &[])?.wait()?;
        assert!(signal.is_finished()? && !semaphore.is_signalled());
        Ok(())
    })
}

#[test]
fn opengl_is_asked_about() -> Result<()> {
    on_stub(with_extension("cl_khr_gl_sharing"), |stub, Rig { platform, device, context, .. }| {
        let (none, query) = (&ContextProperties::new(), sys::CL_DEVICES_FOR_GL_CONTEXT_KHR);
        let handle = device.as_raw().addr().to_ne_bytes();
        stub.reply("clGetGLContextInfoKHR", query, Reply::bytes(handle));
        assert_eq!(platform.devices_for_gl_context_khr(none)?, std::slice::from_ref(device));
        assert_eq!(platform.gl_context_info_khr_bytes(none, query)?, handle);

        let buffer = context.zeroed_buffer::<u8>(1)?;
        assert_eq!(buffer.gl_object_info().unwrap_err().code(), ErrorCode::INVALID_GL_OBJECT);
        let error = buffer.gl_texture_info_bytes(sys::CL_GL_MIPMAP_LEVEL).unwrap_err();
        assert_eq!(error.code(), ErrorCode::INVALID_GL_OBJECT);
        Ok(())
    })
}

#[test]
fn unified_svm_is_allocated_by_a_suggested_type() -> Result<()> {
    let platform = Platform::new(3, 0).extension_at("cl_khr_unified_svm", [0, 9, 0]);
    on_stub(platform, |stub, Rig { context, .. }| {
        let required = SvmCapabilitiesKhr::CAPABILITY_DEVICE_READ;
        let desired = required | SvmCapabilitiesKhr::CAPABILITY_HOST_READ;
        let properties = &SvmAllocPropertiesKhr::new().alignment(128);
        let index = context.svm_suggested_type_index_khr(required, desired, properties, 10)?;
        let start = context.svm_alloc_with_properties_khr(properties, index, 10)?;
        assert_eq!(arguments(stub, "clSVMAllocWithPropertiesKHR")[2..4], [2, 10]);
        assert_eq!(word(start) % 128, 0);
        let (properties, flags) = (&SvmFreePropertiesKhr::new(), SvmFreeFlagsKhr::empty());
        // SAFETY: nothing uses the allocation.
        unsafe { context.svm_free_with_properties_khr(properties, flags, start) }
    })
}
