//! Every typed getter that takes no argument. The build script lists them.

use clbind_opencl::safe::*;

use crate::rig::{RGBA8, Rig};

include!(concat!(env!("OUT_DIR"), "/getters.rs"));

/// A driver may not know a query, but what it answers must have the getter's type.
#[track_caller]
fn assert_well_formed(at_least: usize, replies: &[(&str, Result<()>)]) {
    let is_wrong =
        |error: &Error| !matches!(error.kind(), ErrorKind::Driver | ErrorKind::Unsupported);
    let wrong: Vec<_> = replies.iter().filter(|it| it.1.as_ref().is_err_and(is_wrong)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    let answered = replies.iter().filter(|(_, reply)| reply.is_ok()).count();
    println!("{answered} of {} queries were answered", replies.len());
    assert!(answered >= at_least, "{replies:#?}");
}

#[test]
fn of_a_platform() -> Result<()> {
    let Rig { platform, .. } = Rig::real()?;
    assert_well_formed(5, &call_getters!(Platform, platform));
    Ok(())
}

#[test]
fn of_a_device() -> Result<()> {
    let Rig { device, .. } = Rig::real()?;
    assert_well_formed(70, &call_getters!(Device, device));
    Ok(())
}

#[test]
fn of_a_context_and_a_queue() -> Result<()> {
    let Rig { context, queue, .. } = Rig::real()?;
    assert_well_formed(4, &call_getters!(Context, context));
    assert_well_formed(4, &call_getters!(Queue, queue));
    Ok(())
}

#[test]
fn of_memory_and_a_sampler() -> Result<()> {
    let Rig { context, .. } = Rig::real()?;
    let buffer = context.zeroed_buffer::<u8>(1)?;
    assert_well_formed(9, &call_getters!(Mem, buffer));
    let image = context.zeroed_image(RGBA8, ImageDesc::new_2d(2, 2))?;
    assert_well_formed(7, &call_getters!(Image, image));
    let sampler = context.create_sampler(false, AddressingMode::NONE, FilterMode::NEAREST)?;
    assert_well_formed(5, &call_getters!(Sampler, sampler));
    Ok(())
}

#[test]
fn of_a_program_and_a_kernel() -> Result<()> {
    let kernel = Rig::real()?.kernel("kernel void idle(global int *a) {}")?;
    assert_well_formed(5, &call_getters!(Kernel, kernel));
    let program = kernel.program()?;
    assert_well_formed(9, &call_getters!(Program, program));
    Ok(())
}

#[test]
fn of_an_event() -> Result<()> {
    let Rig { device, context, .. } = Rig::real()?;
    let queue = context.create_profiling_queue(&device)?;
    let event = queue.fill_buffer(&context.zeroed_buffer::<u8>(1)?, 1, .., &[])?;
    event.wait()?;
    assert_well_formed(9, &call_getters!(Event, event));
    Ok(())
}
