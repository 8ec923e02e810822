//! Waiting for commands.

#![requires(
    clRetainEvent,
    clReleaseEvent,
    clGetEventInfo,
    CL_EVENT_COMMAND_QUEUE,
    CL_EVENT_COMMAND_EXECUTION_STATUS,
    CL_COMPLETE
)]
#![wants(clSetEventCallback)]

use super::*;
use std::cell::Cell;

/// `CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST`, which OpenCL 1.0 has no name for.
///
/// Intel's CPU runtime shows a terminated command as complete. Only this result of a wait, or the
/// status that a callback is given, tells that it has failed.
const TERMINATED: sys::cl_int = -14;

/// What the driver has told an event's callback.
#[derive(Clone, Copy)]
struct Report {
    /// The event is not destroyed before its callbacks have returned, so this names no other.
    address: usize,
    status: sys::cl_int,
}

thread_local! {
    /// That of the callback which this thread is running.
    static REPORTED: Cell<Option<Report>> = const { Cell::new(None) };
}

/// Puts back what [`REPORTED`] held before a callback, even if the callback panics.
struct EarlierReport(Option<Report>);

impl Drop for EarlierReport {
    #[inline]
    fn drop(&mut self) {
        REPORTED.set(self.0);
    }
}

/// What the final status of a command means to the caller of `command`.
#[inline]
pub(super) fn outcome_of(command: &'static str, status: sys::cl_int) -> Result<()> {
    match status {
        0 => Ok(()),
        status => Err(Error::failed_event(command, status)),
    }
}

impl Event {
    /// Blocks until the command has finished. If it failed, the error has its status as the code.
    ///
    /// Within a callback it is refused, unless the command has finished already.
    #[inline]
    pub fn wait(&self) -> Result<()> {
        self.wait_for(self.handle.begin("clWaitForEvents"))
    }

    /// Whether the command has completed or failed.
    #[inline]
    pub fn is_finished(&self) -> Result<bool> {
        Ok(self.command_execution_status()?.0 <= 0)
    }

    /// How long the command ran. It must be complete, on a queue with profiling enabled.
    #[cfg(selected = "clGetEventProfilingInfo")]
    #[cfg(selected = "CL_PROFILING_COMMAND_START")]
    #[cfg(selected = "CL_PROFILING_COMMAND_END")]
    #[inline]
    pub fn duration(&self) -> Result<std::time::Duration> {
        let (start, end) = (self.profiling_command_start()?, self.profiling_command_end()?);
        Ok(std::time::Duration::from_nanos(end.saturating_sub(start)))
    }

    /// Calls `callback` on some thread when the command has completed or failed.
    #[cfg(selected = "clSetEventCallback")]
    #[inline]
    pub fn on_complete(&self, callback: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        self.set_callback(ExecutionStatus::COMPLETE, |status| {
            callback(match status.0 {
                1.. => Err(Error::malformed("clSetEventCallback", "the callback came too early")),
                status => outcome_of("clSetEventCallback", status),
            });
        })?;
        self.submit()
    }

    /// Another reference. Unlike `clone`, it does not panic if the driver has no room for one.
    #[inline]
    pub(super) fn share(&self, call: Call) -> Result<Self> {
        Ok(Self { handle: self.handle.share(call)? })
    }

    /// Flushes the command's queue, since nothing completes until it is submitted.
    #[inline]
    pub(super) fn submit(&self) -> Result<()> {
        // A queue that was dropped has been flushed.
        #[cfg(selected = "clFlush")]
        if let Some(queue) = self.command_queue()? {
            queue.flush()?;
        }
        Ok(())
    }

    /// Like [`Self::wait`], with the errors of `call`.
    #[inline]
    pub(super) fn wait_for(&self, call: Call) -> Result<()> {
        if let Some(status) = self.final_status(call)? {
            return outcome_of(call.command(), status);
        }
        call.may_block()?;
        let code = self.synchronise();
        // Drivers differ in what a wait for a failed command returns, so the status comes first.
        match (self.command_execution_status()?.0, code) {
            (status @ ..0, _) | (0, status @ (0 | TERMINATED)) => {
                outcome_of(call.command(), status)
            }
            (_, 0) => Err(Error::malformed(call.command(), "the wait ended before the command")),
            _ => call.check(code),
        }
    }

    /// Zero or a negative status, if the command has finished. Then its writes are visible too.
    ///
    /// It never blocks. Seeing the status does not make the writes visible, so it waits even for a
    /// complete command, which returns at once.
    #[inline]
    pub(super) fn final_status(&self, call: Call) -> Result<Option<sys::cl_int>> {
        match REPORTED.get() {
            Some(report) if report.address == self.as_raw() as usize && report.status <= 0 => {
                return Ok(Some(report.status));
            }
            _ => {}
        }
        match self.command_execution_status()?.0 {
            1.. => Ok(None),
            0 if is_in_callback() => {
                // A callback may not wait, even for a complete command.
                std::sync::atomic::fence(Ordering::Acquire);
                Ok(Some(0))
            }
            0 => match self.synchronise() {
                status @ (0 | TERMINATED) => Ok(Some(status)),
                code => Err(Error::driver(call.command(), code)),
            },
            status => Ok(Some(status)),
        }
    }

    /// Registers the closure of a callback on this event.
    #[inline]
    pub(super) fn register_callback(
        &self,
        closure: impl FnOnce(sys::cl_int) + Send + 'static,
    ) -> Result<Registered> {
        // PoCL reports the status that the callback was set for, even if the command has failed.
        let event_to_ask = match self.handle.driver().support().is_pocl() {
            true => Some(Self { handle: self.handle.share_without_family()? }),
            false => None,
        };
        let address = self.as_raw() as usize;
        Ok(Registered::once(move |reported| {
            let status = match event_to_ask.as_ref().map(Self::command_execution_status) {
                Some(Ok(ExecutionStatus(failed @ ..0))) => failed,
                _ => reported,
            };
            let report = Report { address, status };
            let _restored_on_drop = EarlierReport(REPORTED.replace(Some(report)));
            closure(status);
        }))
    }

    /// Sees to it that a callback that the driver has accepted runs even if the command fails.
    #[inline]
    pub(super) fn keep_callback(&self, callback: Registered) {
        let callback = callback.keep();
        if !self.handle.driver().support().loses_failed_commands() {
            return;
        }
        let family = self.handle.family();
        let unset_events = family.unset_events();
        if !unset_events.note_callback(self, callback) && unset_events.is_any_waited_for() {
            family.watched_commands().add(self, Some(callback));
        }
        // Another thread may have failed the command since the driver accepted the callback.
        if let Ok(ExecutionStatus(status @ ..0)) = self.command_execution_status() {
            callback.run(status);
        }
    }

    /// Adds a new command, or an event of its wait list, to the [`WatchedCommands`] if need be.
    #[inline]
    pub(super) fn watch_if_needed(&self) {
        let family = self.handle.family();
        if self.handle.needs_every_event() && family.unset_events().is_any_waited_for() {
            family.watched_commands().add(self, None);
        }
    }

    #[inline]
    fn synchronise(&self) -> sys::cl_int {
        // SAFETY: the list is one live event.
        unsafe { self.api().clWaitForEvents(1, self.handle.raw_ref()) }
    }

    #[inline]
    pub(super) fn is_complete(&self) -> bool {
        matches!(self.command_execution_status(), Ok(ExecutionStatus::COMPLETE))
    }

    /// Whether the driver is known to be done with the command's memory already.
    #[inline]
    pub(super) fn is_settled(&self) -> bool {
        matches!(self.final_status(self.handle.begin("clWaitForEvents")), Ok(Some(_)))
    }

    /// Waits, and tells whether the driver is known to be done with the command's memory.
    #[inline]
    pub(super) fn settle(&self) -> bool {
        self.wait().is_ok() || self.is_settled()
    }

    /// Keeps `memory` until the command has finished, or for good if that cannot be known.
    #[inline]
    pub(super) fn outlive(&self, memory: Arc<dyn Send + Sync>) {
        if self.is_settled() {
            return;
        }
        #[cfg(selected = "clSetEventCallback")]
        if self.keep_in_callback(Arc::clone(&memory)) {
            return;
        }
        if !self.settle() {
            std::mem::forget(memory);
        }
    }

    #[cfg(selected = "clSetEventCallback")]
    #[inline]
    fn keep_in_callback(&self, memory: Arc<dyn Send + Sync>) -> bool {
        let release = |outcome: Result<()>| match outcome {
            Err(error) if error.kind() == ErrorKind::MalformedReply => std::mem::forget(memory),
            _ => drop(memory),
        };
        self.on_complete(release).is_ok()
    }
}

impl Call {
    /// The result of a command that was enqueued with these rights to memory.
    #[inline]
    pub(super) unsafe fn enqueued(
        self,
        code: sys::cl_int,
        raw: sys::cl_event,
        uses: &[&dyn Uses],
    ) -> Result<Event> {
        // SAFETY: as the caller promises.
        let event = unsafe { self.created(code, raw)? };
        uses.iter().for_each(|memory| memory.until(&event));
        Ok(event)
    }

    /// The same for one that blocked. A write may return before it is complete, or has failed.
    #[inline]
    pub(super) unsafe fn finished(
        self,
        code: sys::cl_int,
        raw: sys::cl_event,
        uses: &[&dyn Uses],
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        let event: Event = unsafe { self.created(code, raw)? };
        if event.is_complete() {
            return Ok(());
        }
        uses.iter().for_each(|memory| memory.until(&event));
        event.wait_for(self)
    }

    /// Waits for a blocking command's wait list, so that it never starts behind a failed event.
    #[inline]
    pub(super) fn wait_first(self, wait_list: &[&Event]) -> Result<()> {
        self.may_block()?;
        wait_list.iter().try_for_each(|event| event.wait_for(self))
    }
}
