//! Transfers that do not wait, on any owned memory, and new memory that the device zeroes.

use std::sync::Arc;
use std::sync::mpsc::channel;

use clbind_opencl::safe::*;

use crate::rig::{RGBA8, Rig, receive, without_hanging};

const COMPLETE: ExecutionStatus = ExecutionStatus::COMPLETE;

#[test]
fn any_owned_memory_is_lent_and_given_back() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let buffer = context.zeroed_buffer::<u32>(8)?;
    let shared: Arc<[u32]> = Arc::new([1, 2]);
    let back = queue.write_buffer_owned(&buffer, 0, Arc::clone(&shared), &[]).wait()?;
    assert!(Arc::ptr_eq(&back, &shared));
    queue.write_buffer_owned(&buffer, 2, [3, 4], &[]).wait()?;
    queue.write_buffer_owned(&buffer, 4, &[5u32, 6][..], &[]).wait()?;
    queue.write_buffer_owned(&buffer, 6, queue.pinned_from(&[7, 8])?, &[]).wait()?;
    assert_eq!(rig.read(&buffer)?, [1, 2, 3, 4, 5, 6, 7, 8]);

    let boxed: Box<[u32]> = Box::new([0; 2]);
    assert_eq!(*queue.read_buffer_owned(&buffer, 1, boxed, &[]).wait()?, [2, 3]);
    assert_eq!(queue.read_buffer_owned(&buffer, 5, [0; 3], &[]).wait()?, [6, 7, 8]);
    Ok(())
}

#[test]
fn parts_of_pinned_memory_are_transferred_each_on_its_own() -> Result<()> {
    let Rig { context, queue, device, .. } = &Rig::real()?;
    let other = context.create_queue(device)?;
    let buffer = context.buffer_from(&[1u16, 2, 3, 4, 5])?;
    let mut front = queue.zeroed_pinned::<u16>(5)?;
    assert_eq!(*front, [0; 5]);
    let back = front.split_off(2);
    let reading_back = other.read_buffer_owned(&buffer, 0, back, &[]);
    front.copy_from_slice(&[9, 8]);
    let mut back = reading_back.wait()?;

    let mut front = back.unsplit(front).expect_err("the front does not follow the back");
    front.unsplit(back).unwrap();
    assert_eq!(*front, [9, 8, 1, 2, 3]);
    Ok(())
}

#[test]
fn rectangles_and_images_take_owned_memory() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let matrix = context.zeroed_buffer::<u32>(9)?;
    let (corner, square) = (Rect::at(1, 1, 3), [2, 2, 1]);
    let pinned = queue.pinned_from(&[1u32, 2, 3, 4])?;
    let pinned =
        queue.write_buffer_rect_owned(&matrix, corner, Rect::PACKED, square, pinned, &[]).wait()?;
    assert_eq!(rig.read(&matrix)?, [0, 0, 0, 0, 1, 2, 0, 3, 4]);
    let read = queue.read_buffer_rect_owned(&matrix, corner, Rect::PACKED, square, [0; 4], &[]);
    assert_eq!(read.wait()?, [1, 2, 3, 4]);

    let image = context.zeroed_image(RGBA8, ImageDesc::new_2d(2, 2))?;
    let written = queue.write_image_owned(&image, [0; 3], square, Pitch::PACKED, pinned, &[]);
    let row = vec![0u32; 2];
    let read = queue.read_image_owned(
        &image,
        [0, 1, 0],
        [2, 1, 1],
        Pitch::PACKED,
        row,
        &[written.event()?],
    );
    assert_eq!(read.wait()?, [3, 4]);
    Ok(())
}

#[test]
fn a_borrowed_slice_is_transferred_without_waiting() -> Result<()> {
    without_hanging(|Rig { context, queue, .. }| {
        let buffer = context.zeroed_buffer::<u32>(2)?;
        let gate = context.create_user_event()?;
        let mut seen = [0; 2];
        // SAFETY: neither slice is touched until the read, which follows the write, has ended.
        let read = unsafe {
            queue.write_buffer_borrowed(&buffer, 0, &[5, 6], &[&gate])?;
            queue.read_buffer_borrowed(&buffer, 0, &mut seen, &[])?
        };
        gate.set_user_status(COMPLETE)?;
        read.wait()?;
        assert_eq!(seen, [5, 6]);
        Ok(())
    })
}

#[test]
fn memory_comes_back_from_a_refusal_and_from_a_failed_command() -> Result<()> {
    without_hanging(|Rig { context, queue, .. }| {
        let buffer = context.zeroed_buffer::<u32>(2)?;
        let refused = queue.write_buffer_owned(&buffer, 1, queue.pinned_from(&[1, 2])?, &[]);
        assert_eq!(refused.event().unwrap_err().kind(), ErrorKind::Refused);
        let pinned = refused.wait_or_reclaim().unwrap_err().memory.unwrap();

        let gate = context.create_user_event()?;
        let doomed = queue.write_buffer_owned(&buffer, 0, pinned, &[&gate]);
        drop(gate);
        let failed = doomed.wait_or_reclaim().unwrap_err();
        assert_eq!(failed.error.kind(), ErrorKind::Driver);
        assert_eq!(*failed.memory.unwrap(), [1, 2]);
        Ok(())
    })
}

#[test]
fn polling_never_blocks_and_ends() -> Result<()> {
    without_hanging(|Rig { context, queue, .. }| {
        let buffer = context.buffer_from(&[3u8; 4])?;
        let gate = context.create_user_event()?;
        let pending = queue.read_buffer_async(&buffer, 0, vec![0; 4], &[&gate])?;
        let transfer = queue.read_buffer_owned(&buffer, 0, [0; 2], &[&gate]);
        assert!(!pending.is_finished()? && !transfer.is_finished()?);
        gate.set_user_status(COMPLETE)?;
        while !(pending.is_finished()? && transfer.is_finished()?) {
            std::thread::yield_now();
        }
        assert_eq!(pending.wait()?, [3; 4]);
        assert_eq!(transfer.wait()?, [3; 2]);
        Ok(())
    })
}

#[test]
fn a_closure_is_handed_the_data() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::real()?;
    let buffer = context.buffer_from(&[1u32, 2, 3])?;
    let (sender, receiver) = channel();
    let pending = queue.read_buffer_async(&buffer, 0, vec![0; 3], &[])?;
    let of_vector = sender.clone();
    pending.on_complete(move |read| of_vector.send(read.unwrap()).unwrap())?;
    assert_eq!(receive(&receiver), [1, 2, 3]);

    // The pinned memory is dropped within the callback.
    let transfer = queue.read_buffer_owned(&buffer, 1, queue.zeroed_pinned(2)?, &[]);
    transfer.on_complete(move |read| sender.send(read.unwrap().to_vec()).unwrap())?;
    assert_eq!(receive(&receiver), [2, 3]);
    Ok(())
}

#[test]
fn a_finished_read_gives_its_vector_to_its_own_callback() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::real()?;
    let buffer = context.buffer_from(&[1u32, 2, 3])?;
    let pending = queue.read_buffer_async(&buffer, 0, vec![0; 3], &[])?;
    let (sender, receiver) = channel();
    pending.event().clone().on_complete(move |_| sender.send(pending.wait()).unwrap())?;
    assert_eq!(receive(&receiver)?, [1, 2, 3]);
    Ok(())
}

#[test]
fn a_tile_ends_in_the_corner_of_a_larger_picture() -> Result<()> {
    let Rig { context, queue, .. } = &Rig::real()?;
    let pitch = Pitch { row: 16, slice: 0 };
    for desc in [ImageDesc::new_2d(2, 2), ImageDesc::new_1d_array(2, 2)] {
        let tile = context.image_from(RGBA8, desc, &[1u32, 2, 3, 4])?;
        let mut picture = [9u32; 18];
        queue.read_image(&tile, [0; 3], [2, 2, 1], pitch, &mut picture[10..16], &[])?;
        assert_eq!(picture[10..], [1, 2, 9, 9, 3, 4, 9, 9]);
        queue.write_image(&tile, [0; 3], [2, 2, 1], pitch, &[5u32, 6, 0, 0, 7, 8], &[])?;
        assert_eq!(queue.read_image_to_vec::<u32>(&tile, &[])?, [5, 6, 7, 8]);
    }

    let block = context.image_from(RGBA8, ImageDesc::new_3d(1, 2, 2), &[1u32, 2, 3, 4])?;
    let mut volume = [0u32; 9];
    queue.read_image(&block, [0; 3], [1, 2, 2], Pitch { row: 8, slice: 24 }, &mut volume, &[])?;
    assert_eq!(volume, [1, 0, 2, 0, 0, 0, 3, 0, 4]);
    Ok(())
}

#[test]
fn large_memory_starts_as_zeros_even_while_the_only_queue_is_held_up() -> Result<()> {
    without_hanging(|rig @ Rig { context, queue, .. }| {
        const SIZE: usize = 1 << 20;
        // What these leave behind is what the next allocations are likely to get.
        for _ in 0..3 {
            rig.read(&context.buffer_from(&vec![0xffu8; SIZE + 1])?)?;
        }
        let gate = context.create_user_event()?;
        queue.marker(&[&gate])?;
        let odd = context.zeroed_buffer::<u8>(SIZE + 1)?;
        let flags = MemFlags::READ_ONLY | MemFlags::HOST_READ_ONLY | MemFlags::COPY_HOST_PTR;
        let restricted = context.create_buffer(flags, Contents::<u8>::zeroed(SIZE))?;
        let image = context.zeroed_image(RGBA8, ImageDesc::new_2d(512, 512))?;
        gate.set_user_status(COMPLETE)?;

        for bytes in
            [rig.read(&odd)?, rig.read(&restricted)?, queue.read_image_to_vec(&image, &[])?]
        {
            assert!(bytes == vec![0; bytes.len()] && bytes.len() >= SIZE);
        }
        Ok(())
    })
}
