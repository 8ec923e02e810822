//! Uses of one allocation exclude each other exactly where they share a byte and one writes.

use std::collections::HashSet;

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::Reply;

use crate::fixture::*;

/// A random box of bytes in a buffer of 256.
struct Bytes {
    rect: Rect,
    region: [usize; 3],
}

impl Bytes {
    fn random(random: &mut fastrand::Rng) -> Self {
        let region = [random.usize(1..4), random.usize(1..4), random.usize(1..3)];
        let row_pitch = region[0] + random.usize(..6);
        let slice_pitch = row_pitch * (region[1] + random.usize(..3));
        let origin = [random.usize(..12), random.usize(..3), random.usize(..2)];
        Self { rect: Rect { origin, row_pitch, slice_pitch }, region }
    }

    fn positions(&self) -> HashSet<usize> {
        let Rect { origin, row_pitch, slice_pitch } = self.rect;
        let along = |axis: usize| origin[axis]..origin[axis] + self.region[axis];
        let rows = along(2).flat_map(|z| along(1).map(move |y| z * slice_pitch + y * row_pitch));
        rows.flat_map(|row| along(0).map(move |x| row + x)).collect()
    }
}

#[test]
fn a_rectangle_is_refused_only_if_it_shares_a_byte_with_a_mapping() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u8>(256)?;
        let mut random = fastrand::Rng::with_seed(1);
        let mut refusals = 0;
        for _ in 0..300 {
            let start = random.usize(..50);
            let mapped = start..start + random.usize(1..6);
            let _mapping = f.queue.map_buffer(&buffer, mapped.clone(), &[])?;
            let bytes @ Bytes { rect, region } = &Bytes::random(&mut random);
            let outcome =
                f.queue.write_buffer_rect(&buffer, *rect, Rect::PACKED, *region, &[0; 18], &[]);
            let overlaps = bytes.positions().iter().any(|byte| mapped.contains(byte));
            let refusal = outcome.err().map(|error| error.kind());
            assert_eq!(refusal, overlaps.then_some(ErrorKind::InUse), "{mapped:?} {rect:?}");
            refusals += usize::from(overlaps);
        }
        assert!((30..270).contains(&refusals), "{refusals}");
        Ok(())
    });
}

#[test]
fn a_copy_between_aliases_is_refused_only_if_its_rectangles_share_a_byte() {
    on_stub(|f| {
        let whole = f.context.zeroed_buffer::<u8>(256)?;
        let alias = whole.create_sub_buffer(MemFlags::empty(), ..)?;
        f.stub.complete_at_once(true);
        let mut random = fastrand::Rng::with_seed(2);
        let mut refusals = 0;
        for _ in 0..300 {
            let from = Bytes::random(&mut random);
            let mut others = std::iter::repeat_with(|| Bytes::random(&mut random));
            let to = others.find(|to| to.region == from.region).unwrap();
            let outcome =
                f.queue.copy_buffer_rect(&whole, &alias, from.rect, to.rect, to.region, &[]);
            let overlaps = !from.positions().is_disjoint(&to.positions());
            assert_eq!(outcome.is_err(), overlaps, "{:?} {:?} {:?}", from.rect, to.rect, to.region);
            refusals += usize::from(overlaps);
        }
        assert!((30..270).contains(&refusals), "{refusals}");
        Ok(())
    });
}

#[test]
fn sub_buffers_and_images_claim_their_own_bytes_of_the_allocation() {
    on_stub(|f| {
        let whole = f.context.zeroed_buffer::<u32>(128)?;
        let back = whole.create_sub_buffer(MemFlags::empty(), 64..)?;
        let padded = ImageDesc::new_2d(2, 2).with_pitch(Pitch { row: 16, slice: 0 });
        let image = f.context.zeroed_image(RGBA8, padded.over(&back))?;
        let asked = Buffer::<u32>::try_from(image.buffer()?.unwrap())?;
        let _column = f.queue.map_image_mut::<u32>(&image, [1, 0, 0], [1, 2, 1], &[])?;
        let taken = |buffer: &Buffer<u32>| -> Vec<usize> {
            let is_taken = |&at: &usize| f.queue.fill_buffer(buffer, 0, at..=at, &[]).is_err();
            (0..buffer.len()).filter(is_taken).collect()
        };
        assert_eq!([taken(&whole), taken(&back), taken(&asked)], [[65, 69], [1, 5], [1, 5]]);
        Ok(())
    });
}

#[test]
fn all_handles_to_an_image_agree_on_its_bytes() {
    on_stub(|f| {
        let padded = ImageDesc::new_2d(2, 2).with_pitch(Pitch { row: 64, slice: 0 });
        let pixels = f.context.zeroed_buffer::<u8>(128)?;
        for desc in [padded, padded.over(&pixels)] {
            let image = f.context.zeroed_image(RGBA8, desc)?;
            let again = Image::try_from(Mem::from(image.clone()))?;
            let map = |image| f.queue.map_image_mut::<u32>(image, [0, 1, 0], [1; 3], &[]);
            let _mapping = map(&image)?;
            assert_eq!(kind_of(map(&again)), ErrorKind::InUse);
        }
        Ok(())
    });
}

#[test]
fn an_image_whose_pitch_the_driver_chose_claims_the_whole_allocation() {
    on_stub(|f| {
        let pixels = f.context.zeroed_buffer::<u8>(128)?;
        f.stub.reply(
            "clGetImageInfo",
            sys::CL_IMAGE_ROW_PITCH,
            Reply::bytes(64usize.to_ne_bytes()),
        );
        let image = f.context.zeroed_image(RGBA8, ImageDesc::new_2d(2, 2).over(&pixels))?;
        let _second_row = f.queue.map_image::<u32>(&image, [0, 1, 0], [1; 3], &[])?;
        assert_eq!(kind_of(f.queue.fill_buffer(&pixels, 1, 64..65, &[])), ErrorKind::InUse);
        Ok(())
    });
}

#[test]
fn an_object_whose_place_is_unknown_claims_the_whole_allocation() {
    on_stub(|f| {
        let whole = f.context.zeroed_buffer::<u32>(128)?;
        let raw = Mem::from(whole.create_sub_buffer(MemFlags::empty(), 64..)?).into_raw();
        drop(whole);
        // SAFETY: the reference is ours, and nothing else uses the memory.
        let back = Buffer::<u32>::try_from(unsafe { Mem::from_raw(&f.platform, raw)? })?;
        let whole = Buffer::<u32>::try_from(back.associated_memobject()?.unwrap())?;
        let _mapping = f.queue.map_buffer_mut(&back, ..1, &[])?;
        assert_eq!(kind_of(f.queue.map_buffer(&whole, 64..65, &[])), ErrorKind::InUse);
        Ok(())
    });
}

#[test]
fn a_mapping_waits_only_for_the_commands_that_conflict() {
    on_stub(|f| {
        let other = f.context.create_queue(&f.device)?;
        let buffer = f.context.zeroed_buffer::<u32>(4)?;
        let read = other.read_buffer_async(&buffer, 0, vec![9; 2], &[])?;
        other.fill_buffer(&buffer, 1, 2..3, &[])?;
        drop((f.queue.map_buffer(&buffer, ..2, &[])?, f.queue.map_buffer_mut(&buffer, 3.., &[])?));
        assert!(!read.is_finished()?);
        f.queue.map_buffer_mut(&buffer, 1..2, &[])?[0] = 5;
        assert!(read.is_finished()?);
        assert_eq!(*f.queue.map_buffer(&buffer, 1..3, &[])?, [5, 1]);
        assert_eq!(read.wait()?, [0, 0]);
        Ok(())
    });
}

#[test]
fn no_call_that_follows_an_unmap_waits_for_it() {
    on_stub(|f| {
        let other = f.context.create_queue(&f.device)?;
        let buffer = f.context.zeroed_buffer::<u32>(2)?;
        let svm = f.queue.svm_from(&[0u32; 2])?;
        let mut mappings =
            [f.queue.map_buffer_mut(&buffer, .., &[])?, f.queue.svm_map_mut(&svm, .., &[])?];
        mappings[0].fill(1);
        drop(mappings);

        let waits = f.stub.count("clWaitForEvents");
        other.fill_buffer(&buffer, 2, 1.., &[])?;
        other.svm_mem_fill(&svm, 2, .., &[])?;
        other.migrate_mem_objects(&[&buffer], MemMigrationFlags::empty(), &[])?;
        let mapping = other.map_buffer_async(&buffer, .., &[])?;
        assert_eq!((f.stub.count("clWaitForEvents"), f.stub.pending()), (waits, 6));
        assert!(f.stub.count("clFlush") > 0, "the unmap would never be submitted");
        assert_eq!(*mapping.wait()?, [1, 2]);
        Ok(())
    });
}

#[test]
fn a_command_that_has_failed_does_not_fail_a_later_mapping() {
    on_stub(|f| {
        let buffer = f.context.buffer_from(&[1u32])?;
        f.queue.fill_buffer(&buffer, 2, .., &[])?;
        f.stub.abort(sys::CL_OUT_OF_RESOURCES);
        assert_eq!(*f.queue.map_buffer_async(&buffer, .., &[])?.wait()?, [1]);
        Ok(())
    });
}

#[test]
fn finished_commands_are_forgotten_wherever_they_were_enqueued() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(2)?;
        let before = f.stub.live().len();
        for _ in 0..50 {
            let (queue, buffer) = (f.queue.clone(), buffer.clone());
            let in_callback = move |_| drop(queue.fill_buffer(&buffer, 1, ..1, &[]).unwrap());
            f.queue.marker(&[])?.on_complete(in_callback)?;
            f.stub.complete();
            f.stub.complete();
        }
        assert_eq!(f.stub.count("clEnqueueFillBuffer"), 50);
        assert!(f.stub.live().len() < before + 15, "from callbacks: {:?}", f.stub.live());

        for _ in 0..50 {
            f.queue.fill_buffer(&buffer, 1, ..1, &[])?;
            f.queue.map_buffer(&buffer, 1.., &[])?;
        }
        assert!(f.stub.live().len() < before + 15, "beside mappings: {:?}", f.stub.live());
        Ok(())
    });
}

#[test]
fn a_refusal_gives_the_range_and_the_length() {
    on_stub(|f| {
        let queue = &f.queue;
        let buffer = f.context.zeroed_buffer::<u32>(16)?;
        let image = f.image(4, 4)?;
        let svm = queue.svm_from(&[0u32; 5])?;
        let _mapping = queue.map_buffer(&buffer, 2..4, &[])?;
        let says = |outcome: Result<()>, facts: &str| {
            let message = outcome.unwrap_err().to_string();
            assert!(message.contains(facts), "{message}");
        };
        let out_of_bounds = "the range 14..18 is out of bounds; the length is 16";
        says(queue.read_buffer(&buffer, 14, &mut [0; 4], &[]), out_of_bounds);
        says(queue.map_buffer(&buffer, 14..=17, &[]).map(drop), out_of_bounds);
        says(queue.fill_buffer(&buffer, 0, 3..3, &[]).map(drop), "3..3 is empty; the length is 16");
        says(
            queue.svm_mem_fill(&svm, 0, 7.., &[]).map(drop),
            "7..5 is out of bounds; the length is 5",
        );
        says(queue.svm_memcpy(&mut [0; 3], &svm, &[]), "3 and 5");
        says(
            queue.read_buffer_rect(
                &buffer,
                Rect::at(1, 3, 4),
                Rect::PACKED,
                [2, 2, 1],
                &mut [0; 4],
                &[],
            ),
            "the region [2, 2, 1] at [1, 3, 0] spans the elements 13..19; the length is 16",
        );
        says(
            queue.fill_image(&image, [0u32; 4], [3, 0, 0], [2, 1, 1], &[]).map(drop),
            "[2, 1, 1] at [3, 0, 0] is empty or out of bounds; the extent is [4, 4, 1]",
        );
        says(
            queue.read_image(&image, [0; 3], [2, 2, 1], Pitch::PACKED, &mut [0u8; 15], &[]),
            "takes 16 bytes at a row pitch of 8, and the slice has 15",
        );
        says(
            queue.write_buffer(&buffer, 3, &[0; 2], &[]),
            "it needs bytes 12..20 for writing, while a mapping has bytes 8..16 for reading",
        );
        Ok(())
    });
}
