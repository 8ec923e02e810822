//! The stub fills fresh memory with a pattern, which safe code must never see.

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::{POISON, Reply};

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
