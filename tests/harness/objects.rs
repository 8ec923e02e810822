//! The list of live objects, against the stub's own count.

use std::collections::BTreeSet;
use std::ptr;

use clbind_opencl::safe::*;
use clbind_opencl::testing::Harness;
use clbind_tests::stub::{Kind, Stub};

use crate::{NO_MEMORY, around, context_and_queue, panic_message};

#[track_caller]
fn assert_agrees(harness: &Harness, stub: &Stub) {
    // The stub knows an allocation by a record of its own, and not by its address.
    let ours = harness.live_objects().into_iter();
    let ours = ours.map(|it| (it.kind.starts_with("cl_").then_some(it.address), it.references));
    let theirs = stub.live().into_iter();
    let theirs = theirs
        .map(|it| ((it.kind != Kind::Allocation).then_some(it.handle), it.references as usize));
    let [mut ours, mut theirs] = [ours.collect::<Vec<_>>(), theirs.collect()];
    ours.sort();
    theirs.sort();
    assert_eq!(ours, theirs);
}

#[test]
fn every_kind_of_object_is_counted_as_the_driver_counts_it() -> Result<()> {
    let stub = Stub::new();
    let harness = around(&stub);
    {
        let device = harness.opencl().default_device()?;
        let parts = device.create_sub_devices(&Partition::new().equally(2))?;
        let (context, queue) = context_and_queue(&device)?;
        let buffer = context.buffer_from(&[0u8; 4])?;
        let program = context.build_source("kernel void a() {} kernel void b() {}", "")?;
        let _alive = (
            [parts[0].clone(), device.clone()],
            buffer.clone(),
            queue.context()?,
            queue.fill_buffer(&buffer, 1, .., &[])?,
            program.create_kernels()?,
            context.create_sampler(false, AddressingMode::CLAMP, FilterMode::NEAREST)?,
            queue.svm_from(&[0u8])?,
            context.host_mem_alloc_intel::<u8>(&Default::default(), 1, 0)?,
        );
        assert_agrees(&harness, &stub);
        let kinds: BTreeSet<_> = harness.live_objects().iter().map(|object| object.kind).collect();
        let expected = "Svm Usm cl_command_queue cl_context cl_device_id cl_event cl_kernel cl_mem \
                        cl_program cl_sampler";
        assert_eq!(kinds, expected.split(' ').collect());
        queue.finish()?;
    }
    harness.assert_nothing_alive();
    stub.assert_balanced();
    Ok(())
}

#[test]
fn a_failed_call_changes_no_count_but_a_failed_link_may_give_a_program() -> Result<()> {
    let stub = Stub::new();
    let harness = around(&stub);
    let (context, queue) = context_and_queue(&harness.opencl().default_device()?)?;
    stub.fail("clReleaseMemObject", NO_MEMORY.as_raw());
    drop(context.buffer_from(&[0u8])?);
    harness.fail("clReleaseCommandQueue", NO_MEMORY);
    drop(queue);
    stub.fail("clCreateUserEvent", NO_MEMORY.as_raw());
    context.create_user_event().unwrap_err();

    let object = context.create_program_with_source(&["kernel void a() {}"])?;
    object.compile(&[], "", &[], &[])?;
    stub.fail_links(true);
    harness.fail("clReleaseProgram", NO_MEMORY);
    context.link_program(&[], "", &[&object]).unwrap_err();
    assert_agrees(&harness, &stub);
    assert_eq!(harness.live_objects().last().unwrap().created_by, "clLinkProgram");
    Ok(())
}

#[test]
fn raw_calls_that_make_or_free_lists_are_followed() -> Result<()> {
    let stub = Stub::new();
    let harness = around(&stub);
    let (context, queue) = context_and_queue(&harness.opencl().default_device()?)?;
    let program = context.build_source("kernel void a() {} kernel void b() {}", "")?;
    let (api, raw_context) = (context.api(), context.as_raw());
    // SAFETY: the objects are live, each list has the length that is given, and each is freed once.
    unsafe {
        let mut kernels = [ptr::dangling_mut(); 3];
        api.clCreateKernelsInProgram(program.as_raw(), 3, kernels.as_mut_ptr(), ptr::null_mut());
        let mut svm = [(); 2].map(|()| api.clSVMAlloc(raw_context, 0, 8, 0));
        let usm = api.clHostMemAllocINTEL(raw_context, ptr::null(), 8, 0, ptr::null_mut());
        assert_eq!(harness.live_objects().len(), 8);
        assert_agrees(&harness, &stub);

        let (list, no_data, no_event) = (svm.as_mut_ptr(), ptr::null_mut(), ptr::null_mut());
        api.clEnqueueSVMFree(queue.as_raw(), 2, list, None, no_data, 0, ptr::null(), no_event);
        api.clMemBlockingFreeINTEL(raw_context, usm);
    }
    queue.finish()?;
    assert_eq!(harness.live_objects().len(), 5);
    assert_agrees(&harness, &stub);
    Ok(())
}

#[test]
fn a_leak_is_reported_with_the_command_that_made_it() -> Result<()> {
    let harness = around(&Stub::new());
    let buffer = Context::new(&harness.opencl().default_device()?)?.buffer_from(&[0u8])?;
    let expected = format!("cl_mem {:?} from clCreateBuffer, references: 1", buffer.as_raw());
    std::mem::forget(buffer);
    let message = panic_message(|| harness.assert_nothing_alive());
    assert!(message.contains(&expected), "{message}");
    Ok(())
}
