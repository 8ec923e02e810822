//! Typed buffers: transfers, rectangles and mappings.

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::rig::{Rig, decoded, optional, receive, signal};

/// Four rows of four.
fn matrix() -> Vec<u32> {
    (0..16).collect()
}

#[test]
fn a_buffer_starts_with_its_contents() -> Result<()> {
    let rig = Rig::real()?;
    let buffer = rig.context.create_buffer(MemFlags::READ_ONLY, &[1.5f32, 2.5, 3.5])?;
    assert_eq!(rig.read(&buffer)?, [1.5, 2.5, 3.5]);
    assert_eq!((buffer.len(), buffer.size()?, buffer.mem_type()?), (3, 12, MemObjectType::BUFFER));
    assert_eq!(decoded::<usize>(buffer.info_bytes(sys::CL_MEM_SIZE)?), 12);
    assert!(buffer.flags()?.contains(MemFlags::READ_ONLY));
    assert_eq!(buffer.context()?, rig.context);
    assert_eq!(rig.read(&rig.context.zeroed_buffer::<u64>(5)?)?, [0; 5]);
    Ok(())
}

#[test]
fn a_buffer_can_be_made_with_properties() -> Result<()> {
    let rig = Rig::real()?;
    let (properties, flags) = (MemProperties::new(), MemFlags::WRITE_ONLY);
    let buffer = rig.context.create_buffer_with_properties(&properties, flags, &[7u8, 8]);
    if let Some(buffer) = rig.since(3, 0, buffer) {
        assert_eq!(rig.read(&buffer)?, [7, 8]);
        assert!(buffer.flags()?.contains(flags));
    }
    Ok(())
}

#[test]
fn a_buffer_can_use_the_memory_of_the_host() -> Result<()> {
    let rig = Rig::real()?;
    let elements = Box::leak(Box::new([1u32, 2, 3, 4])).as_mut_ptr();
    // SAFETY: the elements are never freed, and nothing else uses them.
    let contents = unsafe { Contents::in_place(elements, 4) };
    let buffer = rig.context.create_buffer(MemFlags::empty(), contents)?;
    assert_eq!(buffer.host_ptr()?, elements.cast());
    assert_eq!(rig.read(&buffer)?, [1, 2, 3, 4]);
    Ok(())
}

#[test]
fn offsets_and_ranges_count_elements() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let (first, second) = (context.zeroed_buffer::<u32>(6)?, context.buffer_from(&[9; 6])?);
    queue.write_buffer(&first, 1, &[1, 2], &[])?;
    let filled = queue.fill_buffer(&first, 5, 4.., &[])?;
    assert_eq!(rig.read(&first)?, [0, 1, 2, 0, 5, 5]);

    let copied = queue.copy_buffer(&first, &second, 2, 1, 3, &[&filled])?;
    let mut tail = [0; 5];
    queue.read_buffer(&second, 1, &mut tail, &[&copied])?;
    assert_eq!(tail, [2, 0, 5, 9, 9]);
    Ok(())
}

#[test]
fn elements_can_be_vectors_or_be_cast() -> Result<()> {
    let rig = Rig::real()?;
    let buffer = rig.context.zeroed_buffer::<sys::cl_float2>(2)?;
    rig.queue.fill_buffer(&buffer, [1.0, 2.0].into(), 1..=1, &[])?;
    assert_eq!(rig.read(&buffer.cast::<f32>())?, [0.0, 0.0, 1.0, 2.0]);
    Ok(())
}

#[test]
fn a_transfer_that_does_not_block_gives_its_vector_back() -> Result<()> {
    let Rig { context, queue, .. } = Rig::real()?;
    let (buffer, gate) = (context.zeroed_buffer::<i16>(4)?, context.create_user_event()?);
    let writing = queue.write_buffer_async(&buffer, 1, vec![-1, -2], &[&gate])?;
    let reading = queue.read_buffer_async(&buffer, 1, vec![9; 3], &[writing.event()])?;
    assert!(!reading.event().is_finished()?);
    gate.set_user_status(ExecutionStatus::COMPLETE)?;
    assert_eq!(reading.wait()?, [-1, -2, 0]);
    assert_eq!(writing.wait()?, [-1, -2]);
    Ok(())
}

#[test]
fn a_write_that_is_dropped_still_happens() -> Result<()> {
    let rig = Rig::real()?;
    let (buffer, gate) = (rig.context.zeroed_buffer::<u32>(16)?, rig.context.create_user_event()?);
    drop(rig.queue.write_buffer_async(&buffer, 0, matrix(), &[&gate])?);
    gate.set_user_status(ExecutionStatus::COMPLETE)?;
    assert_eq!(rig.read(&buffer)?, matrix());
    Ok(())
}

#[test]
fn a_rectangle_is_read() -> Result<()> {
    let Rig { context, queue, .. } = Rig::real()?;
    let (buffer, inner) = (context.buffer_from(&matrix())?, Rect::at(1, 2, 4));
    let mut packed = [0; 4];
    queue.read_buffer_rect(&buffer, inner, Rect::PACKED, [2, 2, 1], &mut packed, &[])?;
    assert_eq!(packed, [9, 10, 13, 14]);

    let spaced = Rect::at(1, 0, 3);
    let read = queue.read_buffer_rect_async(&buffer, inner, spaced, [2, 2, 1], vec![0; 6], &[])?;
    assert_eq!(read.wait()?, [0, 9, 10, 0, 13, 14]);

    let cube = Rect { origin: [1, 0, 1], row_pitch: 2, slice_pitch: 4 };
    queue.read_buffer_rect(&buffer, cube, Rect::PACKED, [1, 2, 2], &mut packed, &[])?;
    assert_eq!(packed, [5, 7, 9, 11]);
    Ok(())
}

#[test]
fn a_rectangle_is_written_and_copied() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let buffer = context.zeroed_buffer::<u32>(9)?;
    let at = |x, y| Rect::at(x, y, 3);
    queue.write_buffer_rect(&buffer, at(0, 0), Rect::at(1, 1, 4), [1, 2, 1], &matrix(), &[])?;
    let row = vec![1, 2];
    queue.write_buffer_rect_async(&buffer, at(1, 0), Rect::PACKED, [2, 1, 1], row, &[])?.wait()?;
    let source = context.buffer_from(&matrix())?;
    queue.copy_buffer_rect(&source, &buffer, Rect::at(2, 2, 4), at(1, 1), [2, 2, 1], &[])?;
    assert_eq!(rig.read(&buffer)?, [5, 1, 2, 9, 10, 11, 0, 14, 15]);
    Ok(())
}

#[test]
fn a_mapping_is_a_slice_of_the_buffer() -> Result<()> {
    let rig = Rig::real()?;
    let buffer = rig.context.buffer_from(&[1u32, 2, 3, 4])?;
    let mut middle = rig.queue.map_buffer_mut(&buffer, 1..3, &[])?;
    middle.reverse();
    assert_eq!(rig.read(&buffer).unwrap_err().kind(), ErrorKind::InUse);
    let unmapped = middle.unmap()?;
    assert_eq!(unmapped.command_type()?, CommandType::UNMAP_MEM_OBJECT);

    assert_eq!(*rig.queue.map_buffer(&buffer, 2.., &[&unmapped])?, [2, 4]);
    assert_eq!(rig.read(&buffer)?, [1, 3, 2, 4]);
    Ok(())
}

#[test]
fn a_sub_buffer_shares_the_memory_of_its_parent() -> Result<()> {
    let rig = Rig::real()?;
    let aligned = rig.device.mem_base_addr_align()? as usize / u32::BITS as usize;
    let parent = rig.context.zeroed_buffer::<u32>(aligned + 3)?;
    let part = parent.create_sub_buffer(MemFlags::empty(), aligned..aligned + 2)?;
    assert_eq!((part.len(), part.offset()?), (2, aligned * 4));
    assert_eq!(part.associated_memobject()?, Some(parent.clone().into()));
    assert_eq!(parent.associated_memobject()?, None);

    rig.queue.write_buffer(&part, 0, &[7, 8], &[])?;
    assert_eq!(rig.read(&parent)?[aligned - 1..], [0, 7, 8, 0]);
    Ok(())
}

#[test]
fn migration_keeps_the_contents() -> Result<()> {
    let rig = Rig::real()?;
    let buffer = rig.context.buffer_from(&matrix())?;
    let moved = rig.queue.migrate_mem_objects(&[&buffer], MemMigrationFlags::empty(), &[])?;
    assert_eq!(rig.queue.read_to_vec(&buffer, &[&moved])?, matrix());
    assert_eq!(moved.command_type()?, CommandType::MIGRATE_MEM_OBJECTS);
    Ok(())
}

#[test]
fn a_closure_runs_when_the_last_handle_to_a_buffer_goes() -> Result<()> {
    let buffer = Rig::real()?.context.zeroed_buffer::<u8>(1)?;
    let ((callback, called), clone) = (signal(), buffer.clone());
    buffer.set_destructor_callback(callback)?;
    drop(buffer);
    assert!(called.try_recv().is_err());
    drop(clone);
    receive(&called);
    Ok(())
}

#[test]
fn a_pipe_is_made_where_the_device_has_pipes() -> Result<()> {
    let Rig { device, context, .. } = Rig::real()?;
    let pipe = context.create_pipe(MemFlags::empty(), 4, 16, &PipeProperties::new());
    let has_pipes = device.max_pipe_args().is_ok_and(|count| count > 0);
    if let Some(pipe) = optional(has_pipes, "clCreatePipe", pipe) {
        assert_eq!((pipe.packet_size()?, pipe.max_packets()?), (4, 16));
    }
    Ok(())
}
