//! Sizes are checked before the driver sees them.

use std::ops::Bound;

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::Reply;

use crate::fixture::*;

/// Twice this is zero.
const HALF: usize = usize::MAX / 2 + 1;

#[test]
fn an_image_with_a_short_slice() {
    on_stub(|f| {
        let (image, whole, packed) = (f.image(4, 4)?, [4, 4, 1], Pitch::PACKED);
        let read =
            |pitch, len| f.queue.read_image(&image, [0; 3], whole, pitch, &mut vec![0u8; len], &[]);
        read(packed, 64)?;
        f.refuses("clEnqueueReadImage", || read(packed, 63));
        f.refuses("clEnqueueReadImage", || read(Pitch { row: 32, slice: 0 }, 64));
        f.refuses("clEnqueueReadImage", || {
            f.queue.read_image_async(&image, [0; 3], whole, packed, vec![0u8; 63], &[])
        });
        f.refuses("clEnqueueWriteImage", || {
            f.queue.write_image(&image, [0; 3], whole, packed, &[0u8; 63], &[])
        });
        Ok(())
    });
}

#[test]
fn a_rectangle_with_a_short_slice() {
    on_stub(|f| {
        let (buffer, region) = (f.context.zeroed_buffer::<u32>(64)?, [2, 2, 1]);
        let (inner, packed) = (Rect::at(1, 1, 4), Rect::PACKED);
        let read =
            |len| f.queue.read_buffer_rect(&buffer, packed, inner, region, &mut vec![0; len], &[]);
        read(11)?;
        f.refuses("clEnqueueReadBufferRect", || read(10));
        f.refuses("clEnqueueWriteBufferRect", || {
            f.queue.write_buffer_rect_async(&buffer, packed, inner, region, vec![0; 10], &[])
        });
        Ok(())
    });
}

#[test]
fn an_image_created_from_a_short_slice() {
    on_stub(|f| {
        let padded = Pitch { row: 16, slice: 0 };
        for (desc, size) in [
            (ImageDesc::new_1d(2), 8),
            (ImageDesc::new_1d_array(2, 3), 24),
            (ImageDesc::new_2d(2, 3), 24),
            (ImageDesc::new_2d(2, 3).with_pitch(padded), 48),
            (ImageDesc::new_2d_array(2, 3, 4), 96),
            (ImageDesc::new_3d(2, 3, 4).with_pitch(padded), 192),
        ] {
            f.context.image_from(RGBA8, desc, &vec![0u8; size])?;
            f.refuses("clCreateImage", || f.context.image_from(RGBA8, desc, &vec![0u8; size - 1]));
        }
        let buffer = f.context.zeroed_buffer::<u8>(7)?;
        f.refuses("clCreateImage", || {
            f.context.zeroed_image(RGBA8, ImageDesc::new_1d(2).over(&buffer))
        });
        Ok(())
    });
}

#[test]
fn an_image_whose_pixels_have_an_unknown_or_unexpected_size() {
    on_stub(|f| {
        let planar = ImageFormat::new(ChannelOrder::NV12_INTEL, ChannelType::UNORM_INT8);
        f.refuses("clCreateImage", || {
            f.context.image_from(planar, ImageDesc::new_2d(2, 2), &[0u8; 4])
        });
        f.stub.reply(
            "clGetImageInfo",
            sys::CL_IMAGE_ELEMENT_SIZE,
            Reply::bytes(8usize.to_ne_bytes()),
        );
        assert_eq!(kind_of(f.image(2, 2)), ErrorKind::MalformedReply);
        Ok(())
    });
}

#[test]
fn an_origin_on_an_axis_that_the_image_lacks_which_would_name_a_mip_level() {
    on_stub(|f| {
        let image = f.image(4, 4)?;
        f.refuses("clEnqueueFillImage", || {
            f.queue.fill_image(&image, [0u32; 4], [0, 0, 1], [1; 3], &[])
        });
        Ok(())
    });
}

#[test]
fn a_query_with_a_false_size() {
    on_stub(|f| {
        for (name, reply) in [
            (sys::CL_DEVICE_MAX_COMPUTE_UNITS, Reply::bytes([1; 4]).announcing(400)),
            (sys::CL_DEVICE_MAX_WORK_ITEM_SIZES, Reply::bytes([1; 11])),
            (sys::CL_DEVICE_NAME, Reply::bytes(b"name\0").then_reporting(400)),
            (sys::CL_DEVICE_VENDOR, Reply::bytes(b"name\0").announcing(usize::MAX)),
        ] {
            f.stub.reply("clGetDeviceInfo", name, reply);
        }
        assert_eq!(kind_of(f.device.max_compute_units()), ErrorKind::MalformedReply);
        assert_eq!(kind_of(f.device.max_work_item_sizes()), ErrorKind::MalformedReply);
        assert_eq!(kind_of(f.device.name()), ErrorKind::MalformedReply);
        assert_eq!(kind_of(f.device.vendor()), ErrorKind::MalformedReply);
        Ok(())
    });
}

#[test]
fn a_query_for_bytes_that_the_driver_would_take_for_pointers() {
    on_stub(|f| {
        let program = f.context.build_source(SOURCE, "")?;
        f.refuses("clGetProgramInfo", || program.info_bytes(sys::CL_PROGRAM_BINARIES));
        Ok(())
    });
}

#[test]
fn pitches_and_products_that_overflow() {
    on_stub(|f| {
        let (buffer, image) = (f.context.zeroed_buffer::<u8>(64)?, f.image(4, 4)?);
        for (rect, region) in [
            (Rect::at(0, 0, HALF), [1, 3, 1]),
            (Rect::at(0, HALF, 2), [1, 1, 1]),
            (Rect::at(usize::MAX, 0, 0), [2, 1, 1]),
            (Rect { slice_pitch: HALF, ..Rect::PACKED }, [1, 1, 3]),
            (Rect::PACKED, [HALF, 2, 1]),
            (Rect::PACKED, [1, 0, 1]),
        ] {
            for (inner, outer) in [(rect, Rect::PACKED), (Rect::PACKED, rect)] {
                f.refuses("clEnqueueReadBufferRect", || {
                    f.queue.read_buffer_rect(&buffer, inner, outer, region, &mut [0; 64], &[])
                });
            }
        }
        let pitch = Pitch { row: HALF, slice: 0 };
        f.refuses("clEnqueueReadImage", || {
            f.queue.read_image(&image, [0; 3], [4, 2, 1], pitch, &mut [0u8; 64], &[])
        });
        f.refuses("clCreateImage", || {
            f.context.image_from(RGBA8, ImageDesc::new_2d(HALF + 1, 1), &[0u32])
        });
        f.refuses("clCreateBuffer", || f.context.zeroed_buffer::<u16>(HALF + 1));
        f.refuses("clSVMAlloc", || f.context.svm_alloc::<u16>(SvmMemFlags::empty(), HALF + 1, 0));
        let mut kernel = f.kernel("every_kind")?;
        f.refuses("clSetKernelArg", || kernel.set_arg(2, Local::new::<u16>(HALF + 1)));
        Ok(())
    });
}

#[test]
fn ranges_past_the_end() {
    on_stub(|f| {
        let (queue, image) = (&f.queue, f.image(4, 4)?);
        let (buffer, other) = (f.context.zeroed_buffer::<u32>(4)?, f.context.zeroed_buffer(8)?);
        f.refuses("clEnqueueReadBuffer", || queue.read_buffer(&buffer, 1, &mut [0; 4], &[]));
        f.refuses("clEnqueueWriteBuffer", || queue.write_buffer(&buffer, HALF, &[0], &[]));
        f.refuses("clEnqueueCopyBuffer", || queue.copy_buffer(&other, &buffer, 0, 0, 5, &[]));
        f.refuses("clEnqueueFillBuffer", || queue.fill_buffer(&buffer, 0, ..=usize::MAX, &[]));
        f.refuses("clEnqueueMapBuffer", || queue.map_buffer(&buffer, 2..5, &[]));
        f.refuses("clCreateSubBuffer", || buffer.create_sub_buffer(MemFlags::empty(), ..5));
        f.refuses("clEnqueueCopyImageToBuffer", || {
            queue.copy_image_to_buffer(&image, &buffer, [0; 3], [4, 2, 1], 0, &[])
        });
        Ok(())
    });
}

#[test]
fn a_range_that_changes_each_time_it_is_asked() {
    struct Growing(std::cell::Cell<usize>);

    impl std::ops::RangeBounds<usize> for Growing {
        fn start_bound(&self) -> Bound<&usize> {
            Bound::Unbounded
        }

        fn end_bound(&self) -> Bound<&usize> {
            Bound::Excluded(&[2, 1000][self.0.replace(1)])
        }
    }

    on_stub(|f| {
        let buffer = f.context.zeroed_buffer::<u32>(4)?;
        assert_eq!(f.queue.map_buffer(&buffer, Growing(0.into()), &[])?.len(), 2);
        Ok(())
    });
}

#[test]
fn slices_of_unequal_length_that_share_one_count() {
    on_stub(|f| {
        let program = f.context.create_program_with_source(&[SOURCE])?;
        f.refuses("clCompileProgram", || program.compile(&[], "", &[&program, &program], &["a.h"]));
        f.refuses("clCreateProgramWithBinary", || unsafe {
            f.context.create_program_with_binary(&[&f.device], &[])
        });
        let svm = f.queue.svm_from(&[0u8; 4])?;
        f.refuses("clEnqueueSVMMemcpy", || f.queue.svm_memcpy(&mut [0; 3], &svm, &[]));
        Ok(())
    });
}

#[test]
fn a_copy_between_aliases_of_one_allocation() {
    on_stub(|f| {
        let whole = f.context.zeroed_buffer::<u8>(512)?;
        let part = |range| whole.create_sub_buffer(MemFlags::empty(), range);
        let (first, wide, second) = (part(0..256)?, part(0..512)?, part(256..512)?);
        f.queue.copy_buffer(&first, &second, 0, 0, 256, &[])?;
        f.queue.copy_buffer(&whole, &whole, 0, 256, 256, &[])?;
        for (from, to, offset) in [(&whole, &first, 0), (&wide, &second, 256)] {
            f.refuses("clEnqueueCopyBuffer", || f.queue.copy_buffer(from, to, offset, 7, 8, &[]));
            f.queue.copy_buffer(from, to, offset, 8, 8, &[])?;
        }
        let image = f.context.zeroed_image(RGBA8, ImageDesc::new_2d(4, 4).over(&first))?;
        f.refuses("clEnqueueCopyImageToBuffer", || {
            f.queue.copy_image_to_buffer(&image, &whole, [0; 3], [4, 4, 1], 1, &[])
        });
        let svm = f.queue.svm_from(&[0u8; 4])?;
        f.refuses("clEnqueueSVMMemcpy", || f.queue.svm_memcpy(svm.part(1..), svm.part(..3), &[]));
        Ok(())
    });
}

#[test]
fn a_zero_that_would_end_a_property_list_early() {
    on_stub(|f| {
        let counts = Partition::new().by_counts(&[1, 0, 1]);
        f.refuses("clCreateSubDevices", || f.device.create_sub_devices(&counts));
        Ok(())
    });
}
