//! Waiting, ordering, profiling, callbacks and futures.

use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::task::{self, Poll, Wake, Waker};
use std::thread;

use clbind_opencl::safe::*;
use clbind_opencl::sys;

use crate::rig::{Rig, decoded, receive};

struct Notify(Sender<()>);

impl Wake for Notify {
    fn wake(self: Arc<Self>) {
        let _ = self.0.send(());
    }
}

/// An executor that polls only when woken. It calls `meanwhile` once the future has had to wait.
pub fn block_on<T>(future: impl Future<Output = T> + Send, meanwhile: impl FnOnce()) -> T {
    let (sender, woken) = channel();
    let waker = Waker::from(Arc::new(Notify(sender)));
    let (mut future, mut context) = (pin!(future), task::Context::from_waker(&waker));
    assert!(future.as_mut().poll(&mut context).is_pending());
    meanwhile();
    loop {
        receive(&woken);
        if let Poll::Ready(output) = future.as_mut().poll(&mut context) {
            return output;
        }
    }
}

#[test]
fn a_user_event_holds_a_marker_and_a_barrier_back() -> Result<()> {
    let Rig { platform, context, queue, .. } = Rig::real()?;
    let gate = context.create_user_event()?;
    assert_eq!(gate.command_execution_status()?, ExecutionStatus::SUBMITTED);
    assert_eq!((gate.command_type()?, gate.command_queue()?), (CommandType::USER, None));
    let (marker, barrier) = (queue.marker(&[&gate])?, queue.barrier(&[&gate])?);
    queue.flush()?;
    assert!(!marker.is_finished()? && !barrier.is_finished()?);

    thread::spawn(move || gate.set_user_status(ExecutionStatus::COMPLETE).unwrap());
    platform.wait_for_events(&[&marker, &barrier])?;
    assert!(marker.is_finished()? && barrier.is_finished()?);
    // NVIDIA's driver gives markers and barriers a command type of its own.
    let kind = marker.info_bytes(sys::CL_EVENT_COMMAND_TYPE)?;
    assert_eq!(CommandType::from_raw(decoded(kind)), marker.command_type()?);
    assert_ne!(barrier.command_type()?, CommandType::USER);
    assert_eq!((marker.command_queue()?, marker.context()?), (Some(queue), context));
    Ok(())
}

#[test]
fn the_marker_of_opencl_1_0_follows_all_earlier_commands() -> Result<()> {
    let Rig { context, queue, .. } = Rig::real()?;
    let (buffer, gate) = (context.zeroed_buffer::<u8>(4)?, context.create_user_event()?);
    let fill = queue.fill_buffer(&buffer, 1, .., &[&gate])?;
    queue.legacy_barrier()?;
    let marker = queue.legacy_marker()?;
    assert!(!marker.is_finished()?);
    gate.set_user_status(ExecutionStatus::COMPLETE)?;
    marker.wait()?;
    assert!(fill.is_finished()?);
    Ok(())
}

#[test]
fn finishing_a_queue_completes_its_commands() -> Result<()> {
    let Rig { context, queue, .. } = Rig::real()?;
    let fill = queue.fill_buffer(&context.zeroed_buffer::<u32>(1 << 20)?, 1, .., &[])?;
    queue.finish()?;
    assert_eq!(fill.command_execution_status()?, ExecutionStatus::COMPLETE);
    Ok(())
}

#[test]
fn waiting_for_a_failed_event_gives_its_status() -> Result<()> {
    let event = Rig::real()?.context.create_user_event()?;
    event.set_user_status(ExecutionStatus::from_raw(sys::CL_OUT_OF_RESOURCES))?;
    assert_eq!(event.wait().unwrap_err().code(), ErrorCode::OUT_OF_RESOURCES);
    Ok(())
}

#[test]
fn only_a_profiling_queue_times_its_commands() -> Result<()> {
    let Rig { device, context, queue, .. } = Rig::real()?;
    let buffer = context.zeroed_buffer::<u32>(1 << 20)?;
    let fill = |queue: &Queue| {
        let event = queue.fill_buffer(&buffer, 1, .., &[])?;
        event.wait().map(|()| event)
    };
    let error = fill(&queue)?.duration().unwrap_err();
    assert_eq!(error.code(), ErrorCode::PROFILING_INFO_NOT_AVAILABLE);

    let event = fill(&context.create_profiling_queue(&device)?)?;
    let (start, end) = (event.profiling_command_start()?, event.profiling_command_end()?);
    assert!(event.profiling_command_queued()? <= event.profiling_command_submit()? && start < end);
    assert_eq!(event.duration()?.as_nanos(), u128::from(end - start));
    assert_eq!(decoded::<u64>(event.profiling_info_bytes(sys::CL_PROFILING_COMMAND_END)?), end);
    Ok(())
}

#[test]
fn closures_run_when_a_command_completes() -> Result<()> {
    let Rig { context, queue, .. } = Rig::real()?;
    let gate = context.create_user_event()?;
    let marker = queue.marker(&[&gate])?;
    let ((status_sender, status), (outcome_sender, outcome)) = (channel(), channel());
    marker.set_callback(ExecutionStatus::COMPLETE, move |it| status_sender.send(it).unwrap())?;
    marker.on_complete(move |it| outcome_sender.send(it).unwrap())?;
    assert!(status.try_recv().is_err() && outcome.try_recv().is_err());

    drop(marker);
    gate.set_user_status(ExecutionStatus::COMPLETE)?;
    assert_eq!(receive(&status), ExecutionStatus::COMPLETE);
    receive(&outcome)
}

#[test]
fn events_and_transfers_can_be_awaited() -> Result<()> {
    let Rig { context, queue, .. } = Rig::real()?;
    let (buffer, gate) = (context.zeroed_buffer::<u32>(3)?, context.create_user_event()?);
    let work = async {
        let fill = queue.fill_buffer(&buffer, 7, .., &[&gate])?;
        (&fill).await?;
        assert!(fill.is_finished()?);
        queue.write_buffer_async(&buffer, 1, vec![8], &[])?.await?;
        queue.marker(&[])?.await?;
        queue.read_buffer_async(&buffer, 0, vec![0; 3], &[])?.await
    };
    assert_eq!(
        block_on(work, || gate.set_user_status(ExecutionStatus::COMPLETE).unwrap())?,
        [7, 8, 7]
    );
    Ok(())
}
