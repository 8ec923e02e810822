//! `cl_khr_command_buffer`, at the registry's revision.

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::Platform;

use super::on_stub;
use crate::rig::{RGBA8, Rig, decoded};

fn platform() -> Platform {
    Platform::new(3, 0).extension_at("cl_khr_command_buffer", [0, 9, 8])
}

fn record(rig: &Rig) -> Result<CommandBufferKhr> {
    rig.platform.create_command_buffer_khr(&[&rig.queue], &CommandBufferPropertiesKhr::new())
}

fn replay(commands: &CommandBufferKhr) -> Result<()> {
    commands.finalize()?;
    commands.submit(&[], &[])?.wait()
}

#[test]
fn it_describes_itself() -> Result<()> {
    on_stub(platform(), |_, rig| {
        let commands = record(rig)?;
        assert_eq!(commands.queues()?, std::slice::from_ref(&rig.queue));
        assert_eq!(commands.clone().reference_count()?, 2);
        assert_eq!(commands.state()?, CommandBufferStateKhr::RECORDING);
        commands.finalize()?;
        let state = commands.info_bytes(sys::CL_COMMAND_BUFFER_STATE_KHR)?;
        assert_eq!(decoded::<u32>(state), sys::CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR);
        Ok(())
    })
}

#[test]
fn commands_on_buffers_run_when_it_is_enqueued() -> Result<()> {
    on_stub(platform(), |_, rig @ Rig { context, .. }| {
        let (commands, none) = (record(rig)?, &CommandPropertiesKhr::new());
        let (from, to) = (&context.buffer_from(&[1u32, 2, 3, 4])?, &context.zeroed_buffer(6)?);
        let fill = commands.command_fill_buffer(None, none, to, 9, 1..2, &[])?;
        let copy = commands.command_copy_buffer(None, none, from, to, 2, 0, 1, &[fill])?;
        let barrier = commands.command_barrier_with_wait_list(None, none, &[fill, copy])?;
        let (column, target) = (Rect::at(1, 0, 2), Rect::at(2, 0, 3));
        commands.command_copy_buffer_rect(
            None,
            none,
            from,
            to,
            column,
            target,
            [1, 2, 1],
            &[barrier],
        )?;
        assert_eq!(([fill, copy, barrier], rig.read(to)?), ([1, 2, 3], vec![0; 6]));
        replay(&commands)?;
        assert_eq!(rig.read(to)?, [3, 9, 2, 0, 0, 4]);
        Ok(())
    })
}

#[test]
fn commands_on_images_run_when_it_is_enqueued() -> Result<()> {
    on_stub(platform(), |_, rig @ Rig { context, .. }| {
        let (commands, none) = (record(rig)?, &CommandPropertiesKhr::new());
        let desc = ImageDesc::new_2d(4, 1);
        let from = &context.image_from(RGBA8, desc, &[1u32, 2, 3, 4])?;
        let image = &context.zeroed_image(RGBA8, desc)?;
        let buffer = &context.buffer_from(&[5u32, 6, 7, 8, 9])?;
        let at = |x| [x, 0, 0];
        commands.command_fill_image(None, none, image, [u32::MAX; 4], at(1), [1; 3], &[])?;
        commands.command_copy_image(None, none, from, image, at(3), at(2), [1; 3], &[])?;
        commands.command_copy_buffer_to_image(None, none, buffer, image, 2, at(3), [1; 3], &[])?;
        commands.command_copy_image_to_buffer(
            None,
            none,
            image,
            buffer,
            at(0),
            [4, 1, 1],
            1,
            &[],
        )?;
        replay(&commands)?;
        assert_eq!(rig.read(buffer)?, [5, 0, u32::MAX, 4, 7]);
        Ok(())
    })
}

#[test]
fn it_is_not_submitted_while_a_mapping_conflicts_and_a_mapping_waits_for_it() -> Result<()> {
    on_stub(platform(), |_, rig @ Rig { context, queue, device, .. }| {
        let (commands, none) = (record(rig)?, &CommandPropertiesKhr::new());
        let buffer = context.buffer_from(&[1u32, 2, 3])?;
        commands.command_copy_buffer(None, none, &buffer, &buffer, 0, 1, 1, &[])?;
        commands.finalize()?;
        let destination = queue.map_buffer(&buffer, 1..2, &[])?;
        assert_eq!(commands.submit(&[], &[]).unwrap_err().kind(), ErrorKind::InUse);
        drop(destination);
        let _source = queue.map_buffer(&buffer, ..1, &[])?;
        let _untouched = queue.map_buffer_mut(&buffer, 2.., &[])?;
        commands.submit(&[], &[])?;
        assert_eq!(*context.create_queue(device)?.map_buffer(&buffer, 1..2, &[])?, [1]);
        Ok(())
    })
}

#[test]
fn it_and_its_copy_keep_the_shared_memory_of_their_commands() -> Result<()> {
    let platform = platform().extension_at("cl_khr_command_buffer_multi_device", [0, 9, 2]);
    on_stub(platform, |_, rig @ Rig { context, queue, device, .. }| {
        let (commands, none) = (record(rig)?, &CommandPropertiesKhr::new());
        let (from, to) = (queue.svm_from(&[1u32, 2])?, queue.svm_from(&[0u32; 3])?);
        commands.command_fill_svm(None, none, &to, 9, ..1, &[])?;
        commands.command_copy_svm(None, none, to.part(1..), from.part(..), &[])?;
        commands.finalize()?;
        let copy = commands.copy_for_queues(true, &[&context.create_queue(device)?])?;
        drop((from, commands));
        copy.submit(&[], &[])?;
        assert_eq!(*queue.svm_map(&to, .., &[])?, [9, 1, 2]);
        Ok(())
    })
}

#[test]
fn one_from_a_raw_handle_is_only_enqueued_unsafely() -> Result<()> {
    on_stub(platform(), |_, rig| {
        // SAFETY: the reference is ours, and the command buffer has no commands.
        let commands =
            unsafe { CommandBufferKhr::from_raw(&rig.platform, record(rig)?.into_raw())? };
        assert_eq!(replay(&commands).unwrap_err().kind(), ErrorKind::Refused);
        // SAFETY: it uses no memory.
        unsafe { commands.enqueue(&[], &[])?.wait() }
    })
}

#[test]
fn it_keeps_the_arguments_of_a_recorded_launch() -> Result<()> {
    on_stub(platform(), |stub, rig| {
        let (commands, none) = (record(rig)?, &CommandPropertiesKhr::new());
        let mut kernel = rig.kernel("kernel void k(global int *p) {}")?;
        let buffer = rig.context.buffer_from(&[0])?;
        let raw = buffer.as_raw();
        kernel.set_arg(0, &buffer)?;
        let no_handle = std::ptr::null_mut();
        // SAFETY: the kernel does nothing.
        unsafe { commands.command_nd_range_kernel(None, none, &mut kernel, [1], &[], no_handle)? };
        drop((kernel, buffer));
        assert_eq!(stub.references(raw), 1);
        replay(&commands)
    })
}
