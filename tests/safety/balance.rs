//! Retains and releases balance on every path through a program that uses each kind of object.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use clbind_opencl::safe::*;
use clbind_opencl::sys;
use clbind_tests::stub::Stub;

use crate::fixture::*;

/// Called wherever the program has something new alive, so that it can be made to panic there.
type Checkpoint<'a> = &'a mut dyn FnMut();

const PARTS: [fn(&Fixture, Checkpoint) -> Result<()>; 6] =
    [devices, transfers, images, shared_memory, programs, user_events];

pub fn exercise(stub: &Stub, platform: Platform, checkpoint: Checkpoint) -> Result<()> {
    let f = Fixture::new(stub, platform)?;
    PARTS.iter().try_for_each(|part| part(&f, checkpoint))
}

fn devices(f: &Fixture, checkpoint: Checkpoint) -> Result<()> {
    let parts = f.device.create_sub_devices(&Partition::new().equally(2))?;
    let handler: ErrorHandler = Box::new(|_| ());
    let context =
        f.platform.create_context(&Default::default(), &[&parts[0], &parts[1]], Some(handler))?;
    let _queried = (context.devices()?, f.queue.context()?);
    checkpoint();
    Ok(())
}

fn transfers(f: &Fixture, checkpoint: Checkpoint) -> Result<()> {
    let (buffer, other) = (f.context.buffer_from(&[1u32; 4])?, f.context.zeroed_buffer(4)?);
    let part = other.create_sub_buffer(MemFlags::empty(), ..2)?;
    let write = f.queue.write_buffer_async(&buffer, 0, vec![2; 4], &[])?;
    let copy = f.queue.copy_buffer(&buffer, &part, 0, 0, 2, &[write.event()])?;
    copy.on_complete(move |_| drop(buffer))?;
    checkpoint();
    let mut mapping = f.queue.map_buffer_mut(&other, .., &[])?;
    mapping[3] = 3;
    checkpoint();
    drop(mapping);
    let reader = f.context.create_queue(&f.device)?;
    assert_eq!(reader.read_buffer_async(&other, 0, vec![9; 4], &[])?.wait()?, [2, 2, 0, 3]);
    Ok(())
}

fn images(f: &Fixture, checkpoint: Checkpoint) -> Result<()> {
    let image = f.image(2, 2)?;
    f.queue.fill_image(&image, [0u32; 4], [0; 3], image.extent(), &[])?;
    let mapping = f.queue.map_image::<u32>(&image, [0; 3], image.extent(), &[])?;
    checkpoint();
    mapping.unmap()?.wait()
}

fn shared_memory(f: &Fixture, checkpoint: Checkpoint) -> Result<()> {
    let (svm, usm) = (f.queue.svm_from(&[0u32; 2])?, f.host_usm(&[0; 2])?);
    f.queue.svm_mem_fill(&svm, 1, .., &[])?;
    f.queue.mem_fill_intel(&usm, 2, .., &[])?;
    checkpoint();
    let (mapping, view) = (f.queue.svm_map(&svm, .., &[])?, usm.view()?);
    assert_eq!((&*mapping, &*view), (&[1; 2][..], &[2; 2][..]));
    checkpoint();
    Ok(())
}

fn programs(f: &Fixture, checkpoint: Checkpoint) -> Result<()> {
    f.context.build_source("#error", "").unwrap_err();
    let object = f.context.create_program_with_source(&[SOURCE])?;
    object.compile(&[], "", &[], &[])?;
    let program = f.context.link_program(&[], "", &[&object])?;
    program.binaries()?;
    let mut kernel = program.create_kernels()?.remove(1);
    let sampler = f.context.create_sampler(false, AddressingMode::CLAMP, FilterMode::NEAREST)?;
    let buffer = f.context.zeroed_buffer::<i32>(1)?;
    let arguments = (&buffer, 1i64, Local::new::<i32>(1), &f.image(1, 1)?, &sampler);
    let _launched = unsafe { f.queue.launch(&mut kernel, arguments, [1])? };
    let _copy = kernel.try_clone()?;
    checkpoint();
    Ok(())
}

fn user_events(f: &Fixture, checkpoint: Checkpoint) -> Result<()> {
    let gate = f.context.create_user_event()?;
    let gated = f.queue.marker(&[&gate])?;
    drop(f.context.zeroed_buffer::<u8>(1)?);
    checkpoint();
    gate.set_user_status(ExecutionStatus::COMPLETE)?;
    gated.wait()
}

fn platform_of(stub: &Stub) -> Platform {
    open(stub).platforms().unwrap().remove(0)
}

#[test]
fn on_success() {
    let stub = Stub::new();
    exercise(&stub, platform_of(&stub), &mut || ()).unwrap();
    stub.complete();
    stub.assert_balanced();
}

#[test]
fn when_each_call_fails_in_turn() {
    let mut failed = BTreeSet::new();
    for part in PARTS {
        let stub = Stub::new();
        let platform = platform_of(&stub);
        let program = || part(&Fixture::new(&stub, platform.clone())?, &mut || ());
        let before = stub.calls().len();
        program().unwrap();
        for successes in 0..stub.calls().len() - before {
            stub.complete();
            stub.fail_any_once_after(successes, sys::CL_OUT_OF_HOST_MEMORY);
            failed.extend(program().err().map(|error| error.command()));
            stub.recover();
            stub.complete();
            let (faults, live) = (stub.faults(), stub.live());
            assert!(faults.is_empty() && live.is_empty(), "call {successes}: {faults:?} {live:?}");
        }
    }
    for command in ["clCreateContext", "clEnqueueSVMMap", "clCloneKernel", "clSetUserEventStatus"] {
        assert!(failed.contains(command), "{command} never failed: {failed:?}");
    }
}

#[test]
fn when_the_program_panics_at_each_checkpoint_in_turn() {
    let stub = Stub::new();
    let platform = platform_of(&stub);
    let panics_after = |mut passes: usize| {
        let mut checkpoint = || match passes.checked_sub(1) {
            Some(left) => passes = left,
            None => resume_unwind(Box::new(())),
        };
        let program = || exercise(&stub, platform.clone(), &mut checkpoint).unwrap();
        let outcome = catch_unwind(AssertUnwindSafe(program));
        stub.complete();
        stub.assert_balanced();
        outcome.is_err_and(|payload| payload.is::<()>())
    };
    assert_eq!((0..).take_while(|&passes| panics_after(passes)).count(), 8);
}

#[test]
fn when_a_clone_cannot_retain() {
    on_stub(|f| {
        f.stub.fail_once_after(0, "clRetainContext", sys::CL_OUT_OF_HOST_MEMORY);
        assert!(catch_unwind(AssertUnwindSafe(|| f.context.clone())).is_err());
        assert_eq!(f.stub.references(f.context.as_raw()), 1);
        Ok(())
    });
}
