//! Images and samplers.

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::rig::{RGBA8, Rig, decoded};

/// Each pixel of `RGBA8` is one `u32` here: 1, 2, 3 and so on.
fn numbered(count: usize) -> Vec<u32> {
    (1..).take(count).collect()
}

/// Four pixels wide, and three high.
fn numbered_image(rig: &Rig) -> Result<Image> {
    rig.context.image_from(RGBA8, ImageDesc::new_2d(4, 3), &numbered(12))
}

fn pixels(rig: &Rig, image: &Image) -> Result<Vec<u32>> {
    rig.queue.read_image_to_vec(image, &[])
}

#[test]
fn every_supported_format_has_the_pixel_size_that_the_driver_gives() -> Result<()> {
    let Rig { context, .. } = Rig::real()?;
    let formats = context.supported_image_formats(MemFlags::READ_ONLY, MemObjectType::IMAGE2D)?;
    assert!(formats.contains(&RGBA8));
    for format in formats {
        match context.create_image(MemFlags::READ_ONLY, format, ImageDesc::new_2d(4, 4), None) {
            Ok(image) => assert_eq!(Some(image.element_size()?), format.pixel_size()),
            Err(error) => assert_eq!(format.pixel_size(), None, "{format:?}: {error}"),
        }
    }
    Ok(())
}

#[test]
fn each_kind_of_image_keeps_its_shape_and_pixels() -> Result<()> {
    let rig = Rig::real()?;
    for (desc, kind, extent) in [
        (ImageDesc::new_1d(5), MemObjectType::IMAGE1D, [5, 1, 1]),
        (ImageDesc::new_1d_array(5, 2), MemObjectType::IMAGE1D_ARRAY, [5, 2, 1]),
        (ImageDesc::new_2d(5, 3), MemObjectType::IMAGE2D, [5, 3, 1]),
        (ImageDesc::new_2d_array(5, 3, 2), MemObjectType::IMAGE2D_ARRAY, [5, 3, 2]),
        (ImageDesc::new_3d(5, 3, 4), MemObjectType::IMAGE3D, [5, 3, 4]),
    ] {
        let expected = numbered(extent.iter().product());
        let image = rig.context.image_from(RGBA8, desc, &expected)?;
        assert_eq!((image.mem_type()?, image.extent(), image.format()?), (kind, extent, RGBA8));
        assert_eq!(pixels(&rig, &image)?, expected, "{kind}");

        let mapping = rig.queue.map_image::<u32>(&image, [0; 3], extent, &[])?;
        assert_eq!(mapping.rows().collect::<Vec<_>>().concat(), expected, "{kind}");
        assert_eq!(Image::try_from(Mem::from(image))?.extent(), extent);

        let zeroed = rig.context.zeroed_image(RGBA8, desc)?;
        assert_eq!(pixels(&rig, &zeroed)?, vec![0; expected.len()], "{kind}");
    }
    Ok(())
}

#[test]
fn the_oldest_and_the_newest_commands_make_images_too() -> Result<()> {
    let rig @ Rig { context, .. } = &Rig::real()?;
    let (expected, flags) = (numbered(12), MemFlags::empty());
    let bytes = Some(bytemuck::cast_slice(&expected));
    let flat = context.create_image_2d(flags, RGBA8, ImageDesc::new_2d(4, 3), bytes)?;
    assert_eq!((flat.width()?, flat.height()?, pixels(rig, &flat)?), (4, 3, numbered(12)));
    let deep = context.create_image_3d(flags, RGBA8, ImageDesc::new_3d(2, 2, 3), bytes)?;
    assert_eq!(decoded::<usize>(deep.image_info_bytes(sys::CL_IMAGE_DEPTH)?), 3);
    assert_eq!(pixels(rig, &deep)?, expected);

    let (properties, desc) = (MemProperties::new(), ImageDesc::new_2d(6, 2));
    let image = context.create_image_with_properties(&properties, flags, RGBA8, desc, bytes);
    if let Some(image) = rig.since(3, 0, image) {
        assert_eq!((image.width()?, pixels(rig, &image)?), (6, expected));
    }
    Ok(())
}

#[test]
fn the_first_pixels_can_have_gaps() -> Result<()> {
    let rig = Rig::real()?;
    let desc = ImageDesc::new_2d(2, 2).with_pitch(Pitch { row: 12, slice: 0 });
    let image = rig.context.image_from(RGBA8, desc, &numbered(6))?;
    assert_eq!(pixels(&rig, &image)?, [1, 2, 4, 5]);
    Ok(())
}

#[test]
fn an_image_can_lie_over_a_buffer() -> Result<()> {
    let rig = Rig::real()?;
    let buffer = rig.context.buffer_from(&numbered(8))?;
    let desc = ImageDesc::new_1d(8).over(&buffer);
    let image = rig.context.create_image(MemFlags::empty(), RGBA8, desc, None)?;
    assert_eq!(image.mem_type()?, MemObjectType::IMAGE1D_BUFFER);
    assert_eq!(pixels(&rig, &image)?, numbered(8));
    assert_eq!(image.associated_memobject()?, Some(buffer.into()));
    Ok(())
}

#[test]
fn a_region_is_read() -> Result<()> {
    let rig = Rig::real()?;
    let (image, origin, region) = (numbered_image(&rig)?, [1, 1, 0], [2, 2, 1]);
    let mut packed = [0u32; 4];
    rig.queue.read_image(&image, origin, region, Pitch::PACKED, &mut packed, &[])?;
    assert_eq!(packed, [6, 7, 10, 11]);

    let pitch = Pitch { row: 12, slice: 0 };
    let spaced = rig.queue.read_image_async(&image, origin, region, pitch, vec![0u32; 6], &[])?;
    assert_eq!(spaced.wait()?, [6, 7, 0, 10, 11, 0]);
    Ok(())
}

#[test]
fn a_region_is_written_and_filled() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let image = context.zeroed_image(RGBA8, ImageDesc::new_2d(3, 2))?;
    queue.write_image(&image, [0; 3], [1, 2, 1], Pitch { row: 8, slice: 0 }, &numbered(4), &[])?;
    queue
        .write_image_async(&image, [1, 0, 0], [2, 1, 1], Pitch::PACKED, vec![7u32, 8], &[])?
        .wait()?;
    queue.fill_image(&image, [1u32, 2, 3, 4], [2, 1, 0], [1; 3], &[])?;
    assert_eq!(pixels(rig, &image)?, [1, 7, 8, 3, 0, u32::from_ne_bytes([1, 2, 3, 4])]);
    Ok(())
}

#[test]
fn a_fill_takes_floats_for_an_image_of_floats() -> Result<()> {
    let Rig { context, queue, .. } = Rig::real()?;
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
    let (image, color) = (context.zeroed_image(format, ImageDesc::new_2d(2, 1))?, [0.5f32; 4]);
    let filled = queue.fill_image(&image, color, [1, 0, 0], [1; 3], &[])?;
    assert_eq!(queue.read_image_to_vec::<[f32; 4]>(&image, &[&filled])?, [[0.0; 4], color]);
    Ok(())
}

#[test]
fn a_region_is_copied_between_images_and_buffers() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let (source, buffer) = (numbered_image(rig)?, context.zeroed_buffer::<u32>(4)?);
    queue.copy_image_to_buffer(&source, &buffer, [3, 1, 0], [1, 2, 1], 1, &[])?;
    assert_eq!(rig.read(&buffer)?, [0, 8, 12, 0]);

    let target = context.zeroed_image(RGBA8, ImageDesc::new_2d(3, 2))?;
    queue.copy_buffer_to_image(&buffer, &target, 1, [1, 0, 0], [2, 1, 1], &[])?;
    queue.copy_image(&source, &target, [1, 2, 0], [0, 1, 0], [2, 1, 1], &[])?;
    assert_eq!(pixels(rig, &target)?, [0, 8, 12, 10, 11, 0]);
    Ok(())
}

#[test]
fn a_mapped_region_is_changed_row_by_row() -> Result<()> {
    let rig = Rig::real()?;
    let image = numbered_image(&rig)?;
    let mut region = rig.queue.map_image_mut::<u32>(&image, [1, 1, 0], [2, 2, 1], &[])?;
    assert_eq!((region.row(0, 0), region.row(2, 0)), (Some(&[6, 7][..]), None));
    region.row_mut(1, 0).unwrap().fill(0);
    region.unmap()?.wait()?;
    assert_eq!(pixels(&rig, &image)?, [1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 12]);
    Ok(())
}

#[test]
fn a_sampler_has_the_modes_that_it_was_given() -> Result<()> {
    let rig = Rig::real()?;
    let modes = |sampler: &Sampler| -> Result<_> {
        Ok((sampler.normalized_coords()?, sampler.addressing_mode()?, sampler.filter_mode()?))
    };
    let sampler = rig.context.create_sampler(true, AddressingMode::REPEAT, FilterMode::LINEAR)?;
    assert_eq!(modes(&sampler)?, (true, AddressingMode::REPEAT, FilterMode::LINEAR));
    let filter = sampler.info_bytes(sys::CL_SAMPLER_FILTER_MODE)?;
    assert_eq!(decoded::<u32>(filter), sys::CL_FILTER_LINEAR);

    let properties = SamplerProperties::new()
        .normalized_coords(false)
        .addressing_mode(AddressingMode::CLAMP_TO_EDGE)
        .filter_mode(FilterMode::LINEAR);
    let sampler = rig.context.create_sampler_with_properties(&properties);
    if let Some(sampler) = rig.since(2, 0, sampler) {
        assert_eq!(modes(&sampler)?, (false, AddressingMode::CLAMP_TO_EDGE, FilterMode::LINEAR));
    }
    Ok(())
}

#[test]
fn a_kernel_reads_an_image_through_a_sampler() -> Result<()> {
    let rig @ Rig { context, queue, .. } = &Rig::real()?;
    let mut kernel = rig.kernel(
        "kernel void peek(global uint4 *out, read_only image2d_t image, sampler_t sampler) {
            *out = read_imageui(image, sampler, (int2)(100, 1));
        }",
    )?;
    let out = context.zeroed_buffer::<[u32; 4]>(1)?;
    kernel.set_arg(0, &out)?;
    kernel.set_arg(1, &numbered_image(rig)?)?;
    let (addressing, filter) = (AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST);
    kernel.set_arg(2, &context.create_sampler(false, addressing, filter)?)?;
    // SAFETY: the kernel writes one element.
    unsafe { queue.nd_range_kernel(&mut kernel, [1], &[])? };
    assert_eq!(rig.read(&out)?, [8u32.to_ne_bytes().map(u32::from)]);
    Ok(())
}
