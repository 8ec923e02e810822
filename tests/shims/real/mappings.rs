//! Mappings that only write, that invalidate, and that do not wait.

use std::sync::mpsc::channel;

use clbind_opencl::safe::*;

use crate::rig::{RGBA8, Rig, receive, without_hanging};

#[test]
fn a_buffer_that_the_host_may_only_write_is_mapped() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let flags = MemFlags::ALLOC_HOST_PTR | MemFlags::HOST_WRITE_ONLY;
    let upload = context.create_buffer(flags, &[1u32; 4])?;
    queue.map_buffer_mut(&upload, ..2, &[])?[0] = 7;
    let part = upload.create_sub_buffer(MemFlags::empty(), ..3)?;
    queue.map_buffer_mut(&part, 2.., &[])?[0] = 8;
    queue.map_buffer_invalidate(&upload, 3.., &[])?.copy_from(&[9])?;
    let copy = context.zeroed_buffer::<u32>(4)?;
    queue.copy_buffer(&upload, &copy, 0, 0, 4, &[])?;
    assert_eq!(rig.read(&copy)?, [7, 1, 8, 9]);
    Ok(())
}

#[test]
fn an_invalidated_range_is_written_whole_or_becomes_zeros() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let buffer = context.buffer_from(&[9u32; 8])?;
    queue.map_buffer_invalidate(&buffer, 1..4, &[])?.fill_with(|index| index as u32 + 1);
    queue.map_buffer_invalidate(&buffer, 4..6, &[])?.zeroed()[1] = 5;
    drop(queue.map_buffer_invalidate(&buffer, 6..7, &[])?);
    assert_eq!(rig.read(&buffer)?, [9, 1, 2, 3, 0, 5, 0, 9]);

    let image = context.image_from(RGBA8, ImageDesc::new_2d(3, 2), &[9u32; 6])?;
    queue.map_image_invalidate(&image, [1, 0, 0], [2, 2, 1], &[])?.copy_from(&[1u32, 2, 3, 4])?;
    assert_eq!(queue.read_image_to_vec::<u32>(&image, &[])?, [9, 1, 2, 9, 3, 4]);
    Ok(())
}

#[test]
fn a_mapping_that_does_not_wait_follows_the_transfers_of_other_queues() -> Result<()> {
    without_hanging(|rig @ Rig { context, queue, device, .. }| {
        let other = context.create_queue(device)?;
        let buffer = context.zeroed_buffer::<u32>(3)?;
        let gate = context.create_user_event()?;
        other.fill_buffer(&buffer, 7, .., &[&gate])?;
        let reading = queue.map_buffer_async(&buffer, ..1, &[])?;
        let writing = queue.map_buffer_mut_async(&buffer, 1..2, &[])?;
        let replacing = queue.map_buffer_invalidate_async(&buffer, 2.., &[])?;
        assert!(!reading.is_finished()?);
        assert_eq!(other.fill_buffer(&buffer, 0, ..1, &[]).unwrap_err().kind(), ErrorKind::InUse);

        gate.set_user_status(ExecutionStatus::COMPLETE)?;
        assert_eq!(*reading.wait()?, [7]);
        writing.wait()?[0] += 1;
        let (sender, receiver) = channel();
        replacing.on_complete(move |mapped| {
            sender.send(mapped.and_then(|mapped| mapped.copy_from(&[9])?.unmap())).unwrap();
        })?;
        receive(&receiver)?;
        assert_eq!(rig.read(&buffer)?, [7, 8, 9]);
        Ok(())
    })
}

#[test]
fn a_mapping_that_is_dropped_or_fails_before_it_is_ready_frees_its_memory() -> Result<()> {
    without_hanging(|Rig { context, queue, device, .. }| {
        let buffer = context.buffer_from(&[3u32; 4])?;
        let gate = context.create_user_event()?;
        drop(queue.map_buffer_mut_async(&buffer, .., &[&gate])?);
        gate.set_user_status(ExecutionStatus::COMPLETE)?;
        assert_eq!(context.create_queue(device)?.read_to_vec(&buffer, &[])?, [3; 4]);

        let gate = context.create_user_event()?;
        let doomed = queue.map_buffer_async(&buffer, .., &[&gate])?;
        drop(gate);
        assert_eq!(doomed.wait().unwrap_err().kind(), ErrorKind::Driver);
        let other = context.create_queue(device)?;
        other.fill_buffer(&buffer, 4, .., &[])?;
        assert_eq!(other.read_to_vec(&buffer, &[])?, [4; 4]);
        Ok(())
    })
}

#[test]
fn a_writable_mapping_that_fails_leaves_the_contents_alone() -> Result<()> {
    without_hanging(|Rig { context, queue, device, .. }| {
        let buffer = context.buffer_from(&[3u32; 1024])?;
        let gate = context.create_user_event()?;
        let doomed = queue.map_buffer_mut_async(&buffer, .., &[&gate])?;
        drop(gate);
        assert_eq!(doomed.wait().unwrap_err().kind(), ErrorKind::Driver);
        assert_eq!(context.create_queue(device)?.read_to_vec(&buffer, &[])?, [3; 1024]);
        Ok(())
    })
}

#[test]
fn a_range_is_mapped_again_before_its_unmap_has_run() -> Result<()> {
    without_hanging(|Rig { context, queue, device, .. }| {
        let other = context.create_queue(device)?;
        let buffer = context.zeroed_buffer::<u32>(2)?;
        let mut mapping = queue.map_buffer_mut(&buffer, .., &[])?;
        for (round, mapper) in [(1, queue), (2, &other), (3, queue)] {
            mapping[0] += 10;
            let gate = context.create_user_event()?;
            queue.barrier(&[&gate])?;
            drop(mapping);
            queue.fill_buffer(&buffer, round, 1.., &[])?;
            let (sender, receiver) = channel();
            let again = mapper.map_buffer_mut_async(&buffer, .., &[])?;
            again.on_complete(move |mapped| sender.send(mapped).unwrap())?;
            gate.set_user_status(ExecutionStatus::COMPLETE)?;
            mapping = receive(&receiver)?;
            assert_eq!(*mapping, [10 * round, round]);
        }
        Ok(())
    })
}

#[test]
fn an_image_is_mapped_without_waiting() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::real()?;
    let image = context.image_from(RGBA8, ImageDesc::new_2d(2, 2), &[1u32, 2, 3, 4])?;
    let row = [2, 1, 1];
    let mut top = queue.map_image_mut_async::<u32>(&image, [0; 3], row, &[])?.wait()?;
    top.row_mut(0, 0).unwrap()[0] = 5;
    drop(top);
    queue.map_image_invalidate_async(&image, [0, 1, 0], row, &[])?.wait()?.fill_with(|_| 6u32);
    let all = queue.map_image_async::<u32>(&image, [0; 3], image.extent(), &[])?.wait()?;
    assert_eq!(all.rows().collect::<Vec<_>>(), [[5, 2], [6, 6]]);
    Ok(())
}
