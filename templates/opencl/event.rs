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

impl Event {
    /// Blocks until the command has finished. If it failed, the error has its status as the code.
    #[inline]
    pub fn wait(&self) -> Result<()> {
        self.wait_for(self.handle.driver.call("clWaitForEvents"))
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
                status => check("clSetEventCallback", status),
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

    /// Waits even for a complete command: seeing its status does not make its writes visible.
    ///
    /// The status has the last word: drivers differ in what a wait for a failed command returns.
    #[inline]
    pub(super) fn wait_for(&self, call: Call) -> Result<()> {
        call.check(self.command_execution_status()?.0.min(0))?;
        call.may_block()?;
        let code = self.synchronise();
        let status = self.command_execution_status()?.0;
        call.check(status.min(0))?;
        call.check(code)?;
        match status {
            0 => Ok(()),
            _ => Err(Error::malformed(call.command, "the wait ended before the command")),
        }
    }

    #[inline]
    fn synchronise(&self) -> sys::cl_int {
        // SAFETY: the list is one live event.
        unsafe { self.api().clWaitForEvents(1, &self.handle.raw) }
    }

    #[inline]
    pub(super) fn is_complete(&self) -> bool {
        matches!(self.command_execution_status(), Ok(ExecutionStatus::COMPLETE))
    }

    /// Whether the driver is known to be done with the command's memory already.
    #[inline]
    pub(super) fn is_settled(&self) -> bool {
        match self.command_execution_status().map(|status| status.0) {
            Ok(..0) => true,
            Ok(0) => !IN_CALLBACK.get() && self.synchronise() == 0,
            _ => false,
        }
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
