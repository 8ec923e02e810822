//! Events that the host completes.

#![cfg(selected = "clCreateUserEvent")]
#![cfg(selected = "clSetUserEventStatus")]

use super::*;

/// An [`Event`] whose status the host sets, once. Dropping it before that makes it fail.
///
/// OpenCL leaves it undefined to release anything but an event while a command waits for one of
/// these. So an object of the same context that is dropped while a command waits is released only
/// when this event has its status.
#[derive(Debug)]
pub struct UserEvent {
    event: Event,
}

impl Context {
    /// Creates an event that the host completes.
    #[doc(alias = "clCreateUserEvent")]
    #[inline]
    pub fn create_user_event(&self) -> Result<UserEvent> {
        let api = self.api();
        let is_present = api.clCreateUserEvent.is_some() && api.clSetUserEventStatus.is_some();
        let call = self.handle.call("clCreateUserEvent", is_present)?;
        let mut code = 0;
        // SAFETY: the context is live, and the result is a new reference.
        let handle = unsafe {
            let raw = api.clCreateUserEvent(self.as_raw(), &mut code);
            call.check(code)?;
            Owned::new(call, raw)?
        };
        let event = Event { handle };
        event.handle.family().unset_events().add(&event);
        Ok(UserEvent { event })
    }
}

impl UserEvent {
    /// Completes the event, or fails it and the commands that wait for it with a negative status.
    #[doc(alias = "clSetUserEventStatus")]
    #[inline]
    pub fn set_user_status(&self, status: ExecutionStatus) -> Result<()> {
        let call = self.handle.begin("clSetUserEventStatus");
        if status.0 < 0 {
            self.handle.family().unset_events().note_failure();
        }
        // SAFETY: it is a live user event.
        call.check(unsafe { self.api().clSetUserEventStatus(self.event.as_raw(), status.0) })?;
        self.finish(status.0);
        Ok(())
    }

    /// The raw handle, which is valid while `self` lives.
    ///
    /// The handle may go into the wait list of a raw command, so from now on releases are held
    /// back as if a command were waiting for the event.
    #[inline]
    pub fn as_raw(&self) -> sys::cl_event {
        self.handle.family().unset_events().note_waited_for(self);
        self.event.as_raw()
    }

    /// Does what has waited for the event to get `status`.
    #[inline]
    fn finish(&self, status: sys::cl_int) {
        let family = self.handle.family();
        let set = family.unset_events().remove(self);
        if status < 0 && self.handle.driver().support().loses_failed_commands() {
            set.callbacks.iter().for_each(|callback| callback.run(status));
            if set.was_waited_for {
                family.watched_commands().review();
            }
        }
    }
}

impl Deref for UserEvent {
    type Target = Event;

    #[inline]
    fn deref(&self) -> &Event {
        &self.event
    }
}

impl Drop for UserEvent {
    #[inline]
    fn drop(&mut self) {
        let abandoned = ExecutionStatus(ErrorCode::INVALID_OPERATION.0);
        let is_unset = self.handle.family().unset_events().contains(self);
        if is_unset && self.set_user_status(abandoned).is_err() {
            // It may have been set through its raw handle. If not, the releases wait for good.
            if let Ok(ExecutionStatus(status @ ..=0)) = self.command_execution_status() {
                self.finish(status);
            }
        }
    }
}
