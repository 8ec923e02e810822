//! The stub fills fresh memory with a pattern, which safe code must never see.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{POISON, Platform as StubPlatform, Reply, Stub};

use crate::fixture::*;

#[test]
fn reading_a_fresh_buffer() {
    on_stub(|f| {
        assert_eq!(f.queue.read_to_vec(&f.context.zeroed_buffer::<u8>(3)?, &[])?, [0; 3]);
        // Only unsafe code sees what was there.
        let raw =
            f.context.create_buffer(MemFlags::empty(), unsafe { Contents::<u8>::uninit(3) })?;
        assert_eq!(f.queue.read_to_vec(&raw, &[])?, [POISON; 3]);
        Ok(())
    });
}

#[test]
fn reading_a_fresh_image() {
    on_stub(|f| {
        let padded = ImageDesc::new_3d(2, 2, 2).with_pitch(Pitch { row: 16, slice: 64 });
        for desc in [ImageDesc::new_2d(2, 4), ImageDesc::new_1d_array(2, 4), padded] {
            let image = f.context.create_image(MemFlags::empty(), RGBA8, desc, None)?;
            assert_eq!(f.queue.read_image_to_vec::<u32>(&image, &[])?, [0; 8]);
        }
        Ok(())
    });
}

#[test]
fn reading_fresh_svm() {
    on_stub(|f| {
        let svm = f.context.svm_alloc::<u8>(SvmMemFlags::empty(), 3, 0)?.zeroed(&f.queue)?;
        assert_eq!(*f.queue.svm_map(&svm, .., &[])?, [0; 3]);
        Ok(())
    });
}

#[test]
fn reading_between_the_rows_of_a_mapped_image() {
    on_stub(|f| {
        let mapping = f.queue.map_image::<u32>(&f.image(2, 2)?, [0; 3], [2, 2, 1], &[])?;
        assert_eq!(mapping.rows().collect::<Vec<_>>(), [[0; 2]; 2]);
        assert_eq!((mapping.row(2, 0), mapping.row(0, 1)), (None, None));
        Ok(())
    });
}

#[test]
fn a_migration_that_discards_the_contents() {
    on_stub(|f| {
        let (buffer, svm) = (f.context.zeroed_buffer::<u8>(1)?, f.queue.svm_from(&[0u8])?);
        let discard = MemMigrationFlags::from_raw(sys::CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
        f.refuses("clEnqueueMigrateMemObjects", || {
            f.queue.migrate_mem_objects(&[&buffer], discard, &[])
        });
        f.refuses("clEnqueueSVMMigrateMem", || f.queue.svm_migrate_mem(&[&svm], discard, &[]));
        Ok(())
    });
}

#[test]
fn a_query_that_writes_less_than_it_announced() {
    on_stub(|f| {
        let short = |name, bytes: &[u8], size| {
            f.stub.reply("clGetDeviceInfo", name, Reply::bytes(bytes).announcing(size));
        };
        short(sys::CL_DEVICE_NAME, b"ab", 6);
        assert_eq!(f.device.info_bytes(sys::CL_DEVICE_NAME)?, b"ab\0\0\0\0");
        short(sys::CL_DEVICE_VENDOR_ID, &[], 4);
        assert_eq!(f.device.vendor_id()?, 0);
        short(sys::CL_DEVICE_ADDRESS_BITS, &[1], 1);
        assert_eq!(kind_of(f.device.address_bits()), ErrorKind::MalformedReply);
        Ok(())
    });
}

#[test]
fn a_list_of_handles_that_is_shorter_than_was_announced() {
    on_stub(|f| {
        let one = Reply::bytes(f.device.as_raw().addr().to_ne_bytes());
        f.stub.reply(
            "clGetContextInfo",
            sys::CL_CONTEXT_DEVICES,
            one.announcing(2 * size_of::<usize>()),
        );
        assert_eq!(kind_of(f.context.devices()), ErrorKind::MalformedReply);

        f.stub.overcount("clGetDeviceIDs", 1);
        assert_eq!(kind_of(f.platform.devices(DeviceType::ALL)), ErrorKind::MalformedReply);
        f.stub.overcount("clCreateKernelsInProgram", 1);
        let kernels = f.context.build_source(SOURCE, "")?.create_kernels();
        assert_eq!(kind_of(kernels), ErrorKind::MalformedReply);
        Ok(())
    });
}

#[test]
fn large_memory_is_zeroed_by_the_device() {
    const SIZE: usize = 1 << 19;
    on_stub(|f| {
        let buffers = [f.context.zeroed_buffer::<u8>(SIZE)?, f.context.zeroed_buffer(SIZE + 1)?];
        let image = f.image(512, 256)?;
        let svm = f.context.svm_alloc::<u8>(SvmMemFlags::empty(), SIZE, 0)?.zeroed(&f.queue)?;
        assert_eq!(f.stub.pending(), 0, "a kernel could overtake the fill");
        for (command, host_pointer) in [("clCreateBuffer", 3), ("clCreateImage", 4)] {
            assert!(
                f.stub.calls_of(command).iter().all(|call| call.arguments()[host_pointer] == 0)
            );
        }
        assert_eq!(f.stub.count("clEnqueueSVMMemcpy"), 0);

        assert!(f.queue.read_to_vec(&buffers[0], &[])? == vec![0; SIZE]);
        assert!(f.queue.read_to_vec(&buffers[1], &[])? == vec![0; SIZE + 1]);
        assert!(f.queue.read_image_to_vec::<u8>(&image, &[])? == vec![0; SIZE]);
        assert!(*f.queue.svm_map(&svm, .., &[])? == vec![0; SIZE]);

        f.stub.fail("clEnqueueFillBuffer", sys::CL_OUT_OF_RESOURCES);
        assert_eq!(kind_of(f.context.zeroed_buffer::<u8>(SIZE)), ErrorKind::Driver);
        Ok(())
    });
}

#[test]
fn large_memory_is_zeroed_by_the_host_in_a_callback_and_before_there_were_fills() {
    const SIZE: usize = 1 << 19;
    on_stub(|f| {
        let (sender, receiver) = std::sync::mpsc::channel();
        let context = f.context.clone();
        let create = move |_| sender.send(context.zeroed_buffer::<u8>(SIZE)).unwrap();
        f.queue.marker(&[])?.on_complete(create)?;
        f.stub.complete();
        assert!(f.queue.read_to_vec(&receiver.recv().unwrap()?, &[])? == vec![0; SIZE]);
        Ok(())
    });
    on(Stub::with_platforms([StubPlatform::new(1, 1)]), |f| {
        assert!(f.queue.read_to_vec(&f.context.zeroed_buffer::<u8>(SIZE)?, &[])? == vec![0; SIZE]);
        assert_eq!(*f.queue.zeroed_pinned::<u8>(3)?, [0; 3]);
        Ok(())
    });
}

#[test]
fn an_invalidated_mapping_that_is_never_written() {
    on_stub(|f| {
        let buffer = f.context.buffer_from(&[9u8; 6])?;
        let invalidate = |range| f.queue.map_buffer_invalidate(&buffer, range, &[]);
        assert_eq!(kind_of(invalidate(0..1)?.copy_from(&[1, 2])), ErrorKind::Refused);
        let flags = f.stub.calls_of("clEnqueueMapBuffer")[0].arguments()[3];
        assert_eq!(flags, sys::CL_MAP_WRITE_INVALIDATE_REGION);

        let half_written = invalidate(1..3)?;
        let give_up = |index| if index == 0 { 1 } else { resume_unwind(Box::new(())) };
        assert!(catch_unwind(AssertUnwindSafe(|| half_written.fill_with(give_up))).is_err());

        drop(f.queue.map_buffer_invalidate_async(&buffer, 3..4, &[])?);
        f.stub.complete();

        f.stub.misalign_mappings(true);
        let misaligned = f.queue.map_buffer_invalidate(buffer.view_as::<u16>(), 2.., &[]);
        assert_eq!(kind_of(misaligned), ErrorKind::Refused);
        assert_eq!(f.queue.read_to_vec(&buffer, &[])?, [0; 6]);
        Ok(())
    });
}

#[test]
fn a_mapping_that_failed_is_not_written_back() {
    on_stub(|f| {
        let buffer = f.context.buffer_from(&[3u8; 4])?;
        let gate = f.context.create_user_event()?;
        let doomed = f.queue.map_buffer_mut_async(&buffer, .., &[&gate])?;
        drop(gate);
        assert_eq!(kind_of(doomed.wait()), ErrorKind::Driver);
        assert_eq!(f.queue.read_to_vec(&buffer, &[])?, [3; 4]);
        Ok(())
    });
}
