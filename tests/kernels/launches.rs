//! Each kind of argument reaches a kernel on a real driver.

use clbind_opencl::safe::*;

use crate::Rig;
use crate::basics::{self, GroupSumsArgs, SampleArgs, SaxpyArgs};
use crate::heap::allocations_of;

// Every kernel here stays within the memory that the test gives it.

#[test]
fn a_pointer_takes_a_buffer_or_nothing() -> Result<()> {
    let Rig { context, queue } = Rig::new()?;
    let mut saxpy = basics::Program::build(&context, "")?.saxpy()?;
    let y = context.buffer_from(&[1.0, 2.0])?;
    let x = context.buffer_from(&[10.0, 20.0])?;
    let first = unsafe { saxpy.launch(&queue, SaxpyArgs { y: &y, x: &x, a: 2.0 }, [2])? };
    assert_eq!(queue.read_to_vec(&y, &[&first])?, [21.0, 42.0]);
    let args = SaxpyArgs { y: Some(&y), x: Null, a: 3.0 };
    let second = unsafe { saxpy.launch_after(&queue, args, [2], &[&first])? };
    assert_eq!(queue.read_to_vec(&y, &[&second])?, [24.0, 45.0]);
    Ok(())
}

#[test]
fn a_pointer_takes_shared_memory_or_a_part_of_it() -> Result<()> {
    let Rig { context, queue } = Rig::new()?;
    let mut saxpy = basics::Program::build(&context, "")?.saxpy()?;
    let y = queue.svm_from(&[1.0, 2.0, 3.0])?;
    let x = queue.svm_from(&[10.0, 20.0])?;
    unsafe { saxpy.launch(&queue, SaxpyArgs { y: y.part(1..), x: &x, a: 1.0 }, [2])?.wait()? };
    assert_eq!(*queue.svm_map(&y, .., &[])?, [1.0, 12.0, 23.0]);
    Ok(())
}

#[test]
fn a_setter_changes_one_argument_and_nothing_allocates() -> Result<()> {
    let Rig { context, queue } = Rig::new()?;
    let mut saxpy = basics::Program::build(&context, "")?.saxpy()?;
    let y = context.buffer_from(&[0.0])?;
    let (allocations, result) = allocations_of(|| unsafe {
        saxpy.launch_detached(&queue, SaxpyArgs { y: &y, x: Null, a: 1.0 }, [1])?;
        saxpy.set_a(20.0)?;
        saxpy.enqueue(&queue, [1], &[])
    });
    assert_eq!(queue.read_to_vec(&y, &[&result?])?, [21.0]);
    assert_eq!(allocations, 0);
    Ok(())
}

#[test]
fn the_required_work_group_follows_the_options() -> Result<()> {
    let Rig { context, queue } = Rig::new()?;
    assert_eq!(basics::GroupSums::WORK_GROUP, [4, 1, 1]);
    let values = context.buffer_from(&[1, 2, 3, 4, 5, 6, 7, 8])?;
    for (options, expected) in [("", [10, 26]), ("-DTILE=4", [36, 0])] {
        let mut kernel = basics::Program::build(&context, options)?.group_sums()?;
        let sums = context.zeroed_buffer(2)?;
        let args = GroupSumsArgs { values: &values, scratch: 8, sums: &sums };
        let done = unsafe { kernel.launch(&queue, args, [8])? };
        assert_eq!(queue.read_to_vec(&sums, &[&done])?, expected);
    }
    Ok(())
}

#[test]
fn an_image_must_have_the_shape_of_its_parameter() -> Result<()> {
    let Rig { context, queue } = Rig::new()?;
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
    let image = context.image_from(format, ImageDesc::new_2d(2, 1), &[[0.0f32; 4], [1.5; 4]])?;
    #[allow(deprecated)]
    let sampler = context.create_sampler(false, AddressingMode::CLAMP, FilterMode::NEAREST)?;
    let out = context.zeroed_buffer::<Half>(1)?;
    let mut sample = basics::Program::build(&context, "")?.sample()?;
    let args = SampleArgs { image: &image, sampler: &sampler, out: &out };
    let done = unsafe { sample.launch(&queue, args, [1])? };
    assert_eq!(queue.read_to_vec(&out, &[&done])?[0].to_f32(), 1.5);

    let volume = context.zeroed_image(format, ImageDesc::new_3d(2, 2, 2))?;
    assert_eq!(sample.set_image(&volume).unwrap_err().kind(), ErrorKind::Refused);
    Ok(())
}
