//! A slice is made only of whole, aligned elements that are there.

use clbind_opencl::safe::*;

use crate::fixture::*;

#[test]
fn svm_is_never_reached_past_its_allocation() {
    on_stub(|f| {
        let svm = f.queue.svm_from(&[0u32; 4])?;
        f.refuses("clEnqueueSVMMap", || f.queue.svm_map(&svm, ..5, &[]));
        f.refuses("clEnqueueSVMMemFill", || f.queue.svm_mem_fill(&svm, 0, 4..5, &[]));
        f.refuses("clEnqueueSVMMemcpy", || f.queue.svm_memcpy(svm.part(2..6), &[0; 4], &[]));
        for len in [3, 5] {
            let fresh = f.context.svm_alloc::<u32>(SvmMemFlags::empty(), 4, 0)?;
            f.refuses("clEnqueueSVMMemcpy", || fresh.copy_from(&f.queue, &vec![0; len]));
        }
        Ok(())
    });
}

#[test]
fn a_slice_of_an_empty_allocation() {
    on_stub(|f| {
        f.refuses("clCreateBuffer", || f.context.buffer_from::<u32>(&[]));
        assert_eq!(f.queue.svm_from::<u32>(&[]).unwrap_err().command(), "clSVMAlloc");
        let too_small = f.context.zeroed_buffer::<u8>(3)?.cast::<u32>();
        f.refuses("clEnqueueMapBuffer", || f.queue.map_buffer(&too_small, .., &[]));
        Ok(())
    });
}

#[test]
fn elements_of_no_size() {
    on_stub(|f| {
        f.refuses("clCreateBuffer", || f.context.buffer_from(&[(); 4]));
        f.refuses("clSVMAlloc", || f.queue.svm_from(&[(); 4]));
        let (buffer, image) = (f.context.zeroed_buffer::<u8>(4)?.cast::<()>(), f.image(1, 1)?);
        f.refuses("clEnqueueMapBuffer", || f.queue.map_buffer(&buffer, .., &[]));
        f.refuses("clEnqueueReadImage", || f.queue.read_image_to_vec::<()>(&image, &[]));
        let (queue, nothing) = (&f.queue, [(); 4]);
        f.refuses("clCreateImage", || f.context.image_from(RGBA8, ImageDesc::new_1d(1), &nothing));
        f.refuses("clCreateBuffer", || queue.pinned_from(&nothing));
        f.refuses("clCreateBuffer", || queue.zeroed_pinned::<u8>(0));
        f.refuses("clEnqueueFillBuffer", || queue.fill_buffer(&buffer, (), ..1, &[]));
        f.refuses("clEnqueueCopyBuffer", || queue.copy_buffer(&buffer, &buffer, 0, 1, 1, &[]));
        f.refuses("clEnqueueWriteBuffer", || {
            queue.write_buffer_owned(&buffer, 0, nothing, &[]).wait()
        });
        assert_eq!(kind_of(queue.svm_from(&[0u8])?.view_as::<()>()), ErrorKind::Refused);
        let invalidated = queue.map_image_invalidate::<()>(&image, [0; 3], [1; 3], &[]);
        assert_eq!(kind_of(invalidated), ErrorKind::Refused);
        let mapping = f.queue.map_image::<()>(&image, [0; 3], [1; 3], &[]);
        assert_eq!(kind_of(mapping), ErrorKind::Refused);
        Ok(())
    });
}

#[test]
fn a_misaligned_mapping_is_an_error_and_is_unmapped() {
    on_stub(|f| {
        let (buffer, image) = (f.context.buffer_from(&[1u32])?, f.image(1, 1)?);
        f.stub.misalign_mappings(true);
        assert_eq!(kind_of(f.queue.map_buffer(&buffer, .., &[])), ErrorKind::Refused);
        let mapping = f.queue.map_image::<u32>(&image, [0; 3], [1; 3], &[]);
        assert_eq!(kind_of(mapping), ErrorKind::Refused);
        assert_eq!(*f.queue.map_buffer(&buffer.cast::<u8>(), .., &[])?, 1u32.to_ne_bytes());
        Ok(())
    });
}

#[test]
fn misaligned_rows_of_an_image() {
    on_stub(|f| {
        // The stub pads each row with a pixel.
        let mapping = f.queue.map_image::<u64>(&f.image(2, 2)?, [0; 3], [2, 2, 1], &[]);
        assert_eq!(kind_of(mapping), ErrorKind::Refused);
        Ok(())
    });
}

#[test]
fn misaligned_svm_is_an_error_and_is_freed() {
    on_stub(|f| {
        let memory = f.context.svm_alloc::<u64>(SvmMemFlags::empty(), 1, 2);
        assert_eq!(kind_of(memory), ErrorKind::Refused);
        Ok(())
    });
}

#[test]
fn one_kind_of_memory_object_taken_for_another() {
    on_stub(|f| {
        let (buffer, image) = (f.context.zeroed_buffer::<u8>(4)?, f.image(1, 1)?);
        assert_eq!(kind_of(Buffer::<u8>::try_from(Mem::from(image))), ErrorKind::Refused);
        assert_eq!(kind_of(Image::try_from(Mem::from(buffer))), ErrorKind::Refused);
        Ok(())
    });
}
