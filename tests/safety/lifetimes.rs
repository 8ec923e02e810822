//! Memory lives as long as the driver may use it, and the host and the driver take turns at it.

use std::mem::forget;

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{Platform as StubPlatform, Stub};

use crate::fixture::*;
use crate::heap::{is_watched_vector_freed, watched_vector};

#[test]
fn dropping_a_non_blocking_read_keeps_its_target_until_it_has_run() {
    on_stub(|f| {
        let buffer = f.context.buffer_from(&[7; 4])?;
        drop(f.queue.read_buffer_async(&buffer, 0, watched_vector(4), &[])?);
        assert_eq!((f.stub.pending(), is_watched_vector_freed()), (1, false));
        f.stub.complete();
        assert!(is_watched_vector_freed());
        Ok(())
    });
}

#[test]
fn dropping_a_non_blocking_read_waits_where_there_are_no_callbacks() {
    on(Stub::with_platforms([StubPlatform::new(1, 0)]), |f| {
        let buffer = f.context.buffer_from(&[7; 4])?;
        drop(f.queue.read_buffer_async(&buffer, 0, watched_vector(4), &[])?);
        assert_eq!((f.stub.pending(), is_watched_vector_freed()), (0, true));
        Ok(())
    });
}

#[test]
fn a_read_that_cannot_be_waited_for_keeps_its_target_for_good() {
    on_stub(|f| {
        let buffer = f.context.buffer_from(&[7; 4])?;
        let read = f.queue.read_buffer_async(&buffer, 0, watched_vector(4), &[])?;
        f.stub.fail("clWaitForEvents", sys::CL_OUT_OF_HOST_MEMORY);
        f.stub.fail("clSetEventCallback", sys::CL_OUT_OF_HOST_MEMORY);
        assert_eq!(read.wait().unwrap_err().code(), ErrorCode::OUT_OF_HOST_MEMORY);
        assert_eq!((f.stub.pending(), is_watched_vector_freed()), (1, false));
        Ok(())
    });
}

#[test]
fn forgetting_a_non_blocking_read_leaks_its_target() {
    leaking(|f| {
        let buffer = f.context.buffer_from(&[7; 4])?;
        forget(f.queue.read_buffer_async(&buffer, 0, watched_vector(4), &[])?);
        drop(buffer);
        f.queue.finish()?;
        assert!(!is_watched_vector_freed());
        Ok(())
    });
}

#[test]
fn forgetting_a_mapping_keeps_its_memory_out_of_use() {
    leaking(|f| {
        let (buffer, image) = (f.context.zeroed_buffer::<u32>(1)?, f.image(1, 1)?);
        let (svm, usm) = (f.queue.svm_from(&[0u32])?, f.host_usm(&[0])?);
        forget(f.queue.map_buffer_mut(&buffer, .., &[])?);
        forget(f.queue.map_image_mut::<u32>(&image, [0; 3], [1; 3], &[])?);
        forget(f.queue.svm_map_mut(&svm, .., &[])?);
        forget(usm.view()?);
        assert_eq!(kind_of(f.queue.read_to_vec(&buffer, &[])), ErrorKind::InUse);
        assert_eq!(kind_of(f.queue.read_image_to_vec::<u32>(&image, &[])), ErrorKind::InUse);
        assert_eq!(kind_of(f.queue.svm_mem_fill(&svm, 1, .., &[])), ErrorKind::InUse);
        assert_eq!(kind_of(usm.view()), ErrorKind::InUse);
        Ok(())
    });
}

#[test]
fn a_mapping_outlives_the_owners_of_its_memory_and_its_queue() {
    on_stub(|f| {
        let queue = f.context.create_queue(&f.device)?;
        let of_buffer = queue.map_buffer(&f.context.buffer_from(&[1u8])?, .., &[])?;
        let of_svm = queue.svm_map(&queue.svm_from(&[2u8])?, .., &[])?;
        drop(queue);
        assert_eq!((of_buffer[0], of_svm[0]), (1, 2));
        Ok(())
    });
}

#[test]
fn two_live_views_through_clones_sub_buffers_images_and_queries() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(4)?;
        let part = buffer.create_sub_buffer(MemFlags::empty(), ..2)?;
        let image = f.context.zeroed_image(RGBA8, ImageDesc::new_1d(4).over(&buffer))?;
        let parent = Buffer::try_from(part.associated_memobject()?.unwrap())?;
        let behind_image = Buffer::try_from(image.buffer()?.unwrap())?;

        let mapping = f.queue.map_buffer_mut(&buffer, .., &[])?;
        for alias in [&buffer.clone(), &part, &parent, &behind_image] {
            f.stops(ErrorKind::InUse, "clEnqueueMapBuffer", || f.queue.map_buffer(alias, .., &[]));
            f.stops(ErrorKind::InUse, "clEnqueueFillBuffer", || {
                f.queue.fill_buffer(alias, 1, .., &[])
            });
        }
        f.stops(ErrorKind::InUse, "clEnqueueMapImage", || {
            f.queue.map_image::<u32>(&image, [0; 3], [1; 3], &[])
        });
        drop(mapping);
        f.queue.map_buffer(&part, .., &[]).map(drop)
    });
}

#[test]
fn two_live_views_of_shared_memory() {
    on_stub(|f| {
        let (svm, usm) = (f.queue.svm_from(&[0u32])?, f.host_usm(&[0])?);
        let (mut mapping, _view) = (f.queue.svm_map_mut(&svm, .., &[])?, usm.view()?);
        assert_eq!(kind_of(f.queue.svm_map(&svm, .., &[])), ErrorKind::InUse);
        assert_eq!(kind_of(f.queue.svm_memcpy(&mut *mapping, &svm, &[])), ErrorKind::InUse);
        assert_eq!(kind_of(usm.view()), ErrorKind::InUse);
        assert_eq!(kind_of(f.queue.mem_fill_intel(&usm, 1, .., &[])), ErrorKind::InUse);
        Ok(())
    });
}

#[test]
fn a_view_waits_for_the_commands_of_other_queues() {
    on_stub(|f| {
        let other = f.context.create_queue(&f.device)?;
        let (buffer, usm) = (f.context.zeroed_buffer::<u32>(1)?, f.host_usm(&[0])?);
        other.fill_buffer(&buffer, 1, .., &[])?;
        assert_eq!(*f.queue.map_buffer(&buffer, .., &[])?, [1]);
        other.mem_fill_intel(&usm, 2, .., &[])?;
        assert_eq!(*usm.view()?, [2]);
        Ok(())
    });
}

#[test]
fn no_command_overtakes_an_unmapping() {
    on_stub(|f| {
        let any_order = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let unordered = f.context.create_command_queue(&f.device, any_order)?;
        let other = f.context.create_queue(&f.device)?;
        for (mapper, reader) in [(&f.queue, &other), (&unordered, &unordered)] {
            let buffer = f.context.zeroed_buffer::<u32>(1)?;
            mapper.map_buffer_mut(&buffer, .., &[])?[0] = 1;
            assert_eq!(reader.read_to_vec(&buffer, &[])?, [1]);
        }
        Ok(())
    });
}

#[test]
fn an_in_order_queue_is_left_to_order_its_own_unmapping() {
    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(1)?;
        drop(f.queue.map_buffer_mut(&buffer, .., &[])?);
        f.queue.fill_buffer(&buffer, 1, .., &[])?;
        assert_eq!(f.stub.pending(), 2);
        Ok(())
    });
}

#[test]
fn memory_that_cannot_be_unmapped_stays_out_of_use() {
    leaking(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(1)?;
        f.stub.fail("clEnqueueUnmapMemObject", sys::CL_OUT_OF_RESOURCES);
        drop(f.queue.map_buffer_mut(&buffer, .., &[])?);
        assert_eq!(kind_of(f.queue.read_to_vec(&buffer, &[])), ErrorKind::InUse);
        Ok(())
    });
}

#[test]
fn shared_memory_is_freed_only_after_its_commands() {
    on_stub(|f| {
        f.queue.svm_mem_fill(&f.queue.svm_from(&[0u32])?, 1, .., &[])?;
        assert_eq!(f.stub.count("clSVMFree"), 0);
        f.stub.complete();
        assert_eq!(f.stub.count("clSVMFree"), 1);
        Ok(())
    });
}

#[test]
fn a_command_that_can_be_neither_retained_nor_waited_for_keeps_its_memory_for_good() {
    leaking(|f| {
        let usm = f.host_usm(&[0])?;
        f.stub.fail("clRetainEvent", sys::CL_OUT_OF_HOST_MEMORY);
        f.stub.fail("clWaitForEvents", sys::CL_OUT_OF_HOST_MEMORY);
        f.queue.mem_fill_intel(&usm, 1, .., &[])?;
        f.stub.recover();
        assert_eq!(kind_of(usm.view()), ErrorKind::InUse);
        drop(usm);
        assert_eq!(f.stub.count("clMemFreeINTEL"), 0);
        Ok(())
    });
}

#[test]
fn use_host_ptr_or_an_unknown_flag_in_a_safe_constructor() {
    on_stub(|f| {
        let (context, buffer) = (&f.context, f.context.zeroed_buffer::<u8>(4)?);
        for flags in
            [MemFlags::USE_HOST_PTR, MemFlags::from_raw(1 << 29), MemFlags::from_raw(1 << 50)]
        {
            f.refuses("clCreateBuffer", || context.create_buffer(flags, &[0u8; 4]));
            f.refuses("clCreateSubBuffer", || buffer.create_sub_buffer(flags, ..));
            f.refuses("clCreateImage", || {
                context.create_image(flags, RGBA8, ImageDesc::new_1d(1), Some(&[0; 4]))
            });
            let flags = SvmMemFlags::from_raw(flags.as_raw());
            f.refuses("clSVMAlloc", || context.svm_alloc::<u8>(flags, 4, 0));
        }
        Ok(())
    });
}

#[test]
fn a_queue_with_flags_that_were_not_reviewed() {
    on_stub(|f| {
        let flags = CommandQueueProperties::NO_SYNC_OPERATIONS_INTEL;
        f.refuses("clCreateCommandQueue", || f.context.create_command_queue(&f.device, flags));
        let list = QueueProperties::new().properties(flags);
        f.refuses("clCreateCommandQueueWithProperties", || {
            f.context.create_command_queue_with_properties(&f.device, &list)
        });
        Ok(())
    });
}
