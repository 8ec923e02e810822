//! Core commands that are optional, or that have no effect to see on a real driver.

use std::sync::mpsc::channel;

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{Platform, Reply};

use super::{arguments, on_stub, with_extension, word};
use crate::rig::{Rig, decoded, signal};

const IDLE: &str = "kernel void idle() {}";

fn newest() -> Platform {
    Platform::new(3, 1)
}

#[test]
fn a_pipe_has_its_sizes() -> Result<()> {
    on_stub(newest(), |_, Rig { context, .. }| {
        let pipe = context.create_pipe(MemFlags::empty(), 4, 16, &PipeProperties::new())?;
        assert_eq!((pipe.mem_type()?, pipe.packet_size()?), (MemObjectType::PIPE, 4));
        assert_eq!(decoded::<u32>(pipe.pipe_info_bytes(sys::CL_PIPE_MAX_PACKETS)?), 16);
        Ok(())
    })
}

#[test]
fn the_clocks_come_in_order() -> Result<()> {
    on_stub(newest(), |_, Rig { device, .. }| {
        assert_eq!((device.device_and_host_timer()?, device.host_timer()?), ((1000, 2000), 2000));
        Ok(())
    })
}

#[test]
fn a_property_list_has_each_key_once_and_a_terminator() -> Result<()> {
    on_stub(newest(), |stub, Rig { device, context, .. }| {
        let properties =
            QueueProperties::new().size(1).priority_khr(QueuePriorityKhr::LOW).size(64);
        let queue = context.create_command_queue_with_properties(device, &properties)?;
        let (priority, low) = (sys::CL_QUEUE_PRIORITY_KHR, sys::CL_QUEUE_PRIORITY_LOW_KHR);
        let expected = [priority, low as u64, sys::CL_QUEUE_SIZE as u64, 64, 0];
        assert_eq!(queue.properties_array()?, expected);

        context.create_command_queue_with_properties(device, &QueueProperties::new())?;
        assert_eq!(arguments(stub, "clCreateCommandQueueWithProperties")[2], 0);
        Ok(())
    })
}

#[test]
fn a_default_queue_is_chosen_for_the_device() -> Result<()> {
    on_stub(newest(), |stub, Rig { device, context, queue, .. }| {
        context.set_default_device_queue(device, queue)?;
        let expected = [word(context.as_raw()), word(device.as_raw()), word(queue.as_raw())];
        assert_eq!(arguments(stub, "clSetDefaultDeviceCommandQueue"), expected);
        Ok(())
    })
}

/// PoCL ends the process on `clEnqueueWaitForEvents`.
#[test]
fn the_barrier_of_opencl_1_0_holds_later_commands_back() -> Result<()> {
    on_stub(newest(), |stub, Rig { context, queue, .. }| {
        let gate = context.create_user_event()?;
        queue.legacy_barrier_after(&[&gate])?;
        let later = queue.marker(&[])?;
        stub.complete();
        assert!(!later.is_finished()?);
        gate.set_user_status(ExecutionStatus::COMPLETE)?;
        later.wait()
    })
}

#[test]
fn the_hints_to_unload_compilers_arrive() -> Result<()> {
    on_stub(newest(), |stub, Rig { platform, .. }| {
        platform.unload_compiler()?;
        assert_eq!(arguments(stub, "clUnloadPlatformCompiler"), [word(platform.as_raw())]);
        platform.unload_all_compilers()?;
        assert_eq!(stub.count("clUnloadCompiler"), 1);
        Ok(())
    })
}

#[test]
fn a_command_is_looked_up_with_or_without_a_platform() -> Result<()> {
    on_stub(with_extension("cl_khr_il_program"), |_, Rig { platform, .. }| {
        let name = "clCreateProgramWithILKHR";
        let address = platform.any_extension_function_address(name)?;
        assert!(!address.is_null());
        assert_eq!(platform.extension_function_address(name)?, address);
        Ok(())
    })
}

#[test]
fn a_context_reports_its_errors_to_a_closure() -> Result<()> {
    on_stub(newest(), |stub, Rig { platform, device, .. }| {
        let (sender, messages) = channel();
        let handler = Box::new(move |text: &str| sender.send(text.to_owned()).unwrap());
        let context =
            platform.create_context(&ContextProperties::new(), &[device], Some(handler))?;
        stub.report_error("first", &[]);
        stub.report_error("second", &[]);
        drop(context);
        assert_eq!(messages.try_iter().collect::<Vec<_>>(), ["first", "second"]);
        Ok(())
    })
}

/// PoCL 3.1 ends the process on `clSetProgramSpecializationConstant`.
#[test]
fn a_program_takes_constants_and_a_closure_for_its_end() -> Result<()> {
    on_stub(newest(), |stub, Rig { context, .. }| {
        // SAFETY: to the stub, an intermediate language is any text.
        let program = unsafe { context.create_program_with_il(IDLE.as_bytes())? };
        assert_eq!(program.il()?, IDLE.as_bytes());
        let value = 1.5f32.to_ne_bytes();
        program.set_specialization_constant(7, &value)?;
        let passed = arguments(stub, "clSetProgramSpecializationConstant");
        assert_eq!(passed[1..], [7, 4, word(value.as_ptr().cast_mut())]);

        let (callback, called) = signal();
        program.set_release_callback(callback)?;
        assert!(called.try_recv().is_err());
        drop(program);
        assert!(called.try_recv().is_ok());
        Ok(())
    })
}

#[test]
fn a_failed_link_shows_its_log() -> Result<()> {
    on_stub(newest(), |stub, Rig { context, .. }| {
        let object = context.create_program_with_source(&[IDLE])?;
        object.compile(&[], "", &[], &[])?;
        stub.fail_links(true);
        let error = context.link_program(&[], "", &[&object]).unwrap_err();
        assert_eq!(error.code(), ErrorCode::LINK_PROGRAM_FAILURE);
        assert_eq!(error.build_log(), Some("undefined reference"));
        Ok(())
    })
}

#[test]
fn a_kernel_is_asked_about_a_range() -> Result<()> {
    on_stub(newest(), |stub, rig @ Rig { device, queue, .. }| {
        let kernel = rig.kernel(IDLE)?;
        assert_eq!(queue.kernel_suggested_local_work_size(&kernel, [8, 4])?, [1, 1]);

        let (command, query) =
            ("clGetKernelSubGroupInfo", sys::CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE);
        stub.reply(command, query, Reply::bytes(3usize.to_ne_bytes()));
        assert_eq!(kernel.sub_group_count_for_ndrange(device, &[8, 4])?, 3);
        assert_eq!(arguments(stub, command)[3], size_of::<[usize; 2]>() as u64);
        assert_eq!(decoded::<usize>(kernel.sub_group_info_bytes(device, &[8], query)?), 3);
        Ok(())
    })
}

#[test]
fn values_that_have_no_name_come_through_getters_and_errors() -> Result<()> {
    on_stub(newest(), |stub, Rig { device, queue, .. }| {
        let kind = sys::CL_DEVICE_TYPE_GPU | 1 << 40;
        stub.reply("clGetDeviceInfo", sys::CL_DEVICE_TYPE, Reply::bytes(kind.to_ne_bytes()));
        assert_eq!(device.device_type()?.to_string(), "GPU | 0x10000000000");
        stub.reply("clGetDeviceInfo", 0x7fff_0000, Reply::bytes([1, 2, 3]));
        assert_eq!(device.info_bytes(0x7fff_0000)?, [1, 2, 3]);

        stub.fail_once_after(0, "clFlush", -9999);
        let error = queue.flush().unwrap_err();
        assert_eq!(error.to_string(), "clFlush failed with an unknown error (-9999)");
        Ok(())
    })
}

#[test]
fn a_platform_before_1_2_finds_the_extensions_that_it_lists() -> Result<()> {
    on_stub(Platform::new(1, 1).extension("cl_khr_create_command_queue"), |_, rig| {
        let properties = QueuePropertiesKhr::new();
        let queue =
            rig.context.create_command_queue_with_properties_khr(&rig.device, &properties)?;
        assert_eq!(queue.context()?, rig.context);
        assert!(queue.api().clCreateProgramWithILKHR.is_none());
        Ok(())
    })
}
