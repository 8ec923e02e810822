//! Owned handles, and the ways to and from raw ones.

use std::collections::HashSet;
use std::ptr::null_mut;
use std::thread;

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::rig::{Rig, system};

/// Passes an object through each conversion, and watches the driver's count.
macro_rules! round_trip {
    ($name:ident, $platform:expr, $object:expr) => {{
        let object: $name = $object;
        let (raw, before) = (object.as_raw(), object.reference_count()?);
        // SAFETY: `object` keeps the handle alive, and only its count is used.
        let second = unsafe { $name::from_raw_retained($platform, raw)? };
        assert_eq!((&second, object.reference_count()?), (&object, before + 1));
        assert_eq!((second.into_raw(), object.reference_count()?), (raw, before + 1));
        // SAFETY: this is the reference that `into_raw` gave.
        let third = unsafe { $name::from_raw($platform, raw)? };
        assert_eq!(object.reference_count()?, before + 1);
        drop(third);
        assert_eq!(object.reference_count()?, before);
        object
    }};
    (Clone $name:ident, $platform:expr, $object:expr) => {{
        let object = round_trip!($name, $platform, $object);
        assert_eq!(object.reference_count()? + 1, object.clone().reference_count()?);
        object
    }};
}

#[test]
fn each_object_passes_to_and_from_its_raw_handle() -> Result<()> {
    let Rig { platform, context, queue, .. } = Rig::real()?;
    let platform = &platform;
    assert_eq!(&system().platform_from_raw(platform.as_raw())?, platform);
    round_trip!(Clone Queue, platform, queue);
    // A driver's own references to the event of a command come and go.
    let event = context.create_user_event()?;
    event.set_user_status(ExecutionStatus::COMPLETE)?;
    round_trip!(Clone Event, platform, Event::clone(&event));
    round_trip!(Clone Mem, platform, context.zeroed_buffer::<u8>(1)?.into());
    let sampler = context.create_sampler(false, AddressingMode::NONE, FilterMode::NEAREST)?;
    round_trip!(Clone Sampler, platform, sampler);
    let program = context.build_source("kernel void idle(global int *a) {}", "")?;
    let program = round_trip!(Clone Program, platform, program);
    round_trip!(Kernel, platform, program.create_kernel("idle")?);
    round_trip!(Clone Context, platform, context);
    Ok(())
}

#[test]
fn a_buffer_from_a_raw_call_becomes_a_typed_one() -> Result<()> {
    let rig @ Rig { platform, context, .. } = &Rig::real()?;
    let mut elements = [1u16, 2, 3];
    // SAFETY: the pointer has six bytes, which are copied; the new reference is handed over.
    let mem = unsafe {
        let (flags, start) = (sys::CL_MEM_COPY_HOST_PTR, elements.as_mut_ptr().cast());
        let raw = context.api().clCreateBuffer(context.as_raw(), flags, 6, start, null_mut());
        Mem::from_raw(platform, raw)?
    };
    assert_eq!(Image::try_from(mem.clone()).unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(rig.read(&Buffer::<u16>::try_from(mem)?)?, elements);
    Ok(())
}

#[test]
#[expect(clippy::mutable_key_type, reason = "only the address is hashed")]
fn handles_to_one_object_are_one_key() -> Result<()> {
    let Rig { device, context, queue, .. } = Rig::real()?;
    let keys = HashSet::from([context, queue.context()?, Context::new(&device)?]);
    assert_eq!(keys.len(), 2);
    Ok(())
}

#[test]
fn threads_share_a_queue_and_a_buffer() -> Result<()> {
    let rig = &Rig::real()?;
    let buffer = &rig.context.zeroed_buffer::<usize>(4)?;
    thread::scope(|scope| {
        for index in 0..4 {
            scope.spawn(move || rig.queue.write_buffer(buffer, index, &[index + 1], &[]).unwrap());
        }
    });
    assert_eq!(rig.read(buffer)?, [1, 2, 3, 4]);
    Ok(())
}
