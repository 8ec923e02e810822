//! Several users of one allocation: ranges, readers, other queues and other contexts.

use std::sync::Barrier;

use clbind_opencl::safe::*;

use crate::rig::{RGBA8, Rig, without_hanging};

/// In `u32`s. Every device accepts a sub-buffer that starts here.
const PART: usize = 4096;

#[test]
fn four_threads_each_map_their_own_part_of_an_arena() -> Result<()> {
    let rig @ Rig { context, device, .. } = &Rig::real()?;
    let arena = context.zeroed_buffer::<u32>(4 * PART)?;
    let work = |part: usize, all_mapped: &Barrier| {
        let queue = context.create_queue(device);
        for _ in 0..20 {
            let range = part * PART..(part + 1) * PART;
            let mapping = queue.clone().and_then(|queue| queue.map_buffer_mut(&arena, range, &[]));
            all_mapped.wait();
            // A panic here would leave the others at the barrier.
            if let Ok(mut mapping) = mapping {
                mapping.iter_mut().for_each(|value| *value += part as u32 + 1);
            }
        }
    };
    let all_mapped = &Barrier::new(4);
    std::thread::scope(|scope| {
        for part in 0..4 {
            scope.spawn(move || work(part, all_mapped));
        }
    });
    let expected: Vec<u32> = (1..=4).flat_map(|part| [20 * part; PART]).collect();
    assert!(rig.read(&arena)? == expected);
    Ok(())
}

#[test]
fn one_half_is_mapped_while_a_transfer_waits_on_the_other() -> Result<()> {
    without_hanging(|rig @ Rig { context, queue, device, .. }| {
        let second = context.create_queue(device)?;
        let whole = context.buffer_from(&[5u32; 2 * PART])?;
        let front = whole.create_sub_buffer(MemFlags::empty(), ..PART)?;
        let back = whole.create_sub_buffer(MemFlags::empty(), PART..)?;
        let gate = context.create_user_event()?;
        let pending = queue.read_buffer_async(&front, 0, vec![0; PART], &[&gate])?;
        second.map_buffer_mut(&back, .., &[])?.fill(1);
        gate.set_user_status(ExecutionStatus::COMPLETE)?;
        assert!(pending.wait()? == [5; PART]);
        assert!(rig.read(&whole)?[PART..] == [1; PART]);
        Ok(())
    })
}

#[test]
fn one_half_is_transferred_while_the_other_is_mapped() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let whole = context.buffer_from(&[1u32; 8])?;
    let mut back = queue.map_buffer_mut(&whole, 4.., &[])?;
    back.fill(2);
    queue.write_buffer(&whole, 0, &[3; 3], &[])?;
    queue.fill_buffer(&whole, 4, 2..4, &[])?.wait()?;
    let mut front = [0; 4];
    queue.read_buffer(&whole, 0, &mut front, &[])?;
    assert_eq!((front, &*back), ([3, 3, 4, 4], &[2; 4][..]));
    drop(back);
    assert_eq!(rig.read(&whole)?, [3, 3, 4, 4, 2, 2, 2, 2]);
    Ok(())
}

#[test]
fn tiles_that_stand_side_by_side_are_mapped_together() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::real()?;
    let image = context.zeroed_image(RGBA8, ImageDesc::new_2d(2, 2))?;
    let mut left = queue.map_image_mut::<u32>(&image, [0; 3], [1, 2, 1], &[])?;
    left.row_mut(1, 0).unwrap()[0] = 1;
    let mut right = queue.map_image_mut::<u32>(&image, [1, 0, 0], [1, 2, 1], &[])?;
    right.row_mut(0, 0).unwrap()[0] = 2;
    drop((left, right));
    assert_eq!(queue.read_image_to_vec::<u32>(&image, &[])?, [0, 2, 1, 0]);
    Ok(())
}

#[test]
fn readers_share_a_range() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let buffer = context.buffer_from(&[1u32, 2, 3])?;
    let first = queue.map_buffer(&buffer, .., &[])?;
    let second = queue.map_buffer(&buffer, ..2, &[])?;
    assert_eq!(rig.read(&buffer)?, *first);
    drop(first);
    queue.finish()?;
    assert_eq!(*second, [1, 2]);
    assert_eq!(queue.fill_buffer(&buffer, 0, 1.., &[]).unwrap_err().kind(), ErrorKind::InUse);
    Ok(())
}

#[test]
fn a_transfer_follows_an_unmap_of_another_queue_without_blocking() -> Result<()> {
    without_hanging(|Rig { context, queue, device, .. }| {
        let second = context.create_queue(device)?;
        let buffer = context.zeroed_buffer::<u32>(4)?;
        let mut mapping = queue.map_buffer_mut(&buffer, .., &[])?;
        mapping.fill(7);
        let start = context.create_user_event()?;
        queue.barrier(&[&start])?;
        let unmapped = mapping.unmap()?;
        let unprompted = second.read_buffer_async(&buffer, 0, vec![0; 4], &[])?;
        let prompted = second.read_buffer_async(&buffer, 0, vec![0; 4], &[&unmapped])?;
        assert!(!unprompted.is_finished()?);
        start.set_user_status(ExecutionStatus::COMPLETE)?;
        assert_eq!([unprompted.wait()?, prompted.wait()?], [[7; 4]; 2]);
        Ok(())
    })
}

#[test]
fn disjoint_parts_of_one_allocation_are_copied() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let mut expected: Vec<u32> = (0..2 * PART as u32).collect();
    let whole = context.buffer_from(&expected)?;
    let back = whole.create_sub_buffer(MemFlags::empty(), PART..)?;
    queue.copy_buffer(&whole, &back, 1, 0, 4, &[])?;
    expected.copy_within(1..5, PART);
    queue.copy_buffer(&back, &whole, 8, PART + 12, 4, &[])?;
    expected.copy_within(PART + 8..PART + 12, PART + 12);
    assert!(rig.read(&whole)? == expected);

    let overlapping = queue.copy_buffer(&back, &whole, 8, PART + 11, 4, &[]);
    assert_eq!(overlapping.unwrap_err().kind(), ErrorKind::Refused);
    Ok(())
}

#[test]
fn memory_of_another_context_is_never_joined() -> Result<()> {
    let Rig { context, queue, device, .. } = &Rig::real()?;
    let other = Context::new(device)?;
    let foreign = other.zeroed_buffer::<u32>(256)?;
    let foreign_image = other.zeroed_image(RGBA8, ImageDesc::new_2d(4, 4))?;
    let own = context.zeroed_buffer::<u32>(256)?;
    let square = [4, 4, 1];
    let attempts = [
        context.zeroed_image(RGBA8, ImageDesc::new_1d(256).over(&foreign)).map(drop),
        context.zeroed_image(RGBA8, ImageDesc::new_2d(64, 4).over(&foreign)).map(drop),
        queue.copy_buffer(&own, &foreign, 0, 0, 1, &[]).map(drop),
        queue.copy_buffer_to_image(&own, &foreign_image, 0, [0; 3], square, &[]).map(drop),
        queue.fill_image(&foreign_image, [0u32; 4], [0; 3], square, &[]).map(drop),
        queue.map_buffer_async(&foreign, .., &[]).map(drop),
        queue.migrate_mem_objects(&[&own, &foreign], MemMigrationFlags::empty(), &[]).map(drop),
    ];
    assert_eq!(attempts.map(|it| it.unwrap_err().code()), [ErrorCode::INVALID_CONTEXT; 7]);
    Ok(())
}

#[test]
fn a_buffer_is_viewed_as_another_type() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let floats = context.buffer_from(&[1.0f32, 2.0])?;
    queue.write_buffer(floats.view_as(), 1, &[3.0f32.to_bits()], &[])?;
    assert_eq!((floats.view_as::<u8>().len(), rig.read(&floats)?), (8, vec![1.0, 3.0]));
    Ok(())
}
