//! Things that ordinary programs do, and on which some real driver crashes, hangs or leaks.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;

use clbind_opencl::safe::*;

use super::events::block_on;
use crate::rig::{Rig, receive, without_hanging};

#[test]
fn awaiting_a_transfer_behind_a_dropped_user_event_ends() -> Result<()> {
    without_hanging(|Rig { context, queue, .. }| {
        let buffer = context.zeroed_buffer::<u32>(4)?;
        let gate = context.create_user_event()?;
        let pending = queue.read_buffer_async(&buffer, 0, vec![0; 4], &[&gate])?;
        let outcome = block_on(pending.into_future(), || drop(gate));
        assert!(outcome.unwrap_err().execution_status().is_some());
        Ok(())
    })
}

#[test]
fn a_user_event_is_dropped_while_an_earlier_command_runs() -> Result<()> {
    without_hanging(|Rig { context, queue, .. }| {
        let buffer = context.zeroed_buffer::<u8>(1 << 26)?;
        let filled = queue.fill_buffer(&buffer, 1, .., &[])?;
        let gate = context.create_user_event()?;
        drop(queue.marker(&[&gate])?);
        drop(gate);
        // Some drivers report the failed marker here.
        let _ = queue.finish();
        filled.wait()
    })
}

#[test]
fn frames_are_freed_although_some_gate_is_always_unset() -> Result<()> {
    const FRAMES: usize = 40;
    let Rig { context, queue, device, .. } = Rig::real()?;
    let _never_waited_for = Context::new(&device)?.create_user_event()?;
    let (sender, freed) = channel();
    let mut gate = context.create_user_event()?;
    for _ in 0..FRAMES {
        let frame = context.zeroed_buffer::<u8>(1 << 16)?;
        let sender = sender.clone();
        frame.set_destructor_callback(move || _ = sender.send(()))?;
        let done = queue.fill_buffer(&frame, 1, .., &[&gate])?;
        let previous = std::mem::replace(&mut gate, context.create_user_event()?);
        previous.set_user_status(ExecutionStatus::COMPLETE)?;
        done.wait()?;
    }
    // A driver may keep the memory of its latest few commands.
    (0..FRAMES - 4).for_each(|_| receive(&freed));
    Ok(())
}

#[test]
fn callbacks_that_finish_out_of_order_each_run_once() -> Result<()> {
    const EVENTS: usize = 2000;
    let context = Rig::real()?.context;
    let (calls, (sender, all_ran)) = (Arc::new(AtomicUsize::new(0)), channel());
    let mut gates = Vec::new();
    for _ in 0..EVENTS {
        let (calls, sender) = (Arc::clone(&calls), sender.clone());
        let gate = context.create_user_event()?;
        gate.on_complete(move |_| {
            if calls.fetch_add(1, Ordering::SeqCst) + 1 == EVENTS {
                sender.send(()).unwrap();
            }
        })?;
        gates.push(gate);
    }
    fastrand::Rng::with_seed(1).shuffle(&mut gates);
    gates.iter().try_for_each(|gate| gate.set_user_status(ExecutionStatus::COMPLETE))?;
    receive(&all_ran);
    assert_eq!(calls.load(Ordering::SeqCst), EVENTS);
    Ok(())
}

#[test]
fn a_queue_keeps_its_context() -> Result<()> {
    let Rig { queue, context, .. } = Rig::real()?;
    drop(context);
    let buffer = queue.context()?.buffer_from(&[1u8, 2])?;
    assert_eq!(queue.read_to_vec(&buffer, &[])?, [1, 2]);
    if queue.device()?.svm_capabilities().is_ok_and(|kinds| !kinds.is_empty()) {
        let svm = queue.svm_from(&[1u8, 2, 3, 4])?;
        queue.svm_memcpy(svm.part(2..), &[8, 9], &[])?;
        assert_eq!(*queue.svm_map(&svm, .., &[])?, [1, 2, 8, 9]);
    }
    Ok(())
}

#[test]
fn a_context_and_a_queue_keep_their_sub_device() -> Result<()> {
    let device = Rig::real()?.device;
    let Ok(cores) = device.create_sub_devices(&Partition::new().equally(1)) else {
        assert!(device.partition_max_sub_devices()? <= 1);
        return Ok(());
    };
    let context = Context::new(&cores[0])?;
    let queue = context.create_queue(&cores[0])?;
    drop(cores);
    // If the driver had freed the device, these would take its place on the heap.
    let _litter: Vec<_> = (1..400).map(|size| vec![0x41u8; size * 8]).collect();
    assert_eq!(queue.read_to_vec(&context.buffer_from(&[1u8; 4])?, &[])?, [1; 4]);
    assert!(!queue.device()?.name()?.is_empty());
    assert!(context.build_source("not OpenCL C", "").unwrap_err().build_log().is_some());
    Ok(())
}

#[test]
fn a_queue_on_a_device_that_has_none_is_an_error() -> Result<()> {
    let Rig { context, device, .. } = Rig::real()?;
    let flags =
        CommandQueueProperties::ON_DEVICE | CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let properties = QueueProperties::new().properties(flags);
    let queue = context.create_command_queue_with_properties(&device, &properties);
    assert_eq!(queue.is_ok(), device.max_on_device_queues().is_ok_and(|count| count > 0));
    Ok(())
}
