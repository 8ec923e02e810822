//! Events that the host completes.

#![cfg(selected = "clCreateUserEvent")]
#![cfg(selected = "clSetUserEventStatus")]

use super::*;

/// An [`Event`] whose status the host sets, once. Dropping it before that makes it fail.
///
/// OpenCL leaves it undefined to release anything but an event while a command waits for one of
/// these. So what is dropped on this platform is released only when each of them has its status.
#[derive(Debug)]
pub struct UserEvent {
    event: Event,
    hold: Mutex<Option<Hold>>,
}

/// Defers the releases of a platform while it lives.
struct Hold(&'static Releases);

impl Hold {
    #[inline]
    pub(super) fn new(releases: &'static Releases) -> Self {
        let _deferred = lock(&releases.deferred);
        releases.holds.fetch_add(1, Ordering::Relaxed);
        Self(releases)
    }
}

impl Drop for Hold {
    #[inline]
    fn drop(&mut self) {
        let mut deferred = lock(&self.0.deferred);
        let is_last = self.0.holds.fetch_sub(1, Ordering::Relaxed) == 1;
        let due = is_last.then(|| std::mem::take(&mut *deferred));
        // A release may run a callback, which may drop more.
        drop(deferred);
        drop(due);
    }
}

impl fmt::Debug for Hold {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Hold")
    }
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
        let event = unsafe {
            let raw = api.clCreateUserEvent(self.as_raw(), &mut code);
            call.created(code, raw)?
        };
        Ok(UserEvent { event, hold: Mutex::new(Some(Hold::new(&call.driver.releases))) })
    }
}

impl UserEvent {
    /// Completes the event, or fails it and the commands that wait for it with a negative status.
    #[doc(alias = "clSetUserEventStatus")]
    #[inline]
    pub fn set_user_status(&self, status: ExecutionStatus) -> Result<()> {
        let call = self.handle.driver.call("clSetUserEventStatus");
        // SAFETY: it is a live user event.
        call.check(unsafe { self.api().clSetUserEventStatus(self.as_raw(), status.0) })?;
        let hold = lock(&self.hold).take();
        drop(hold);
        Ok(())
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
        let is_unset = lock(&self.hold).is_some();
        // It may have been set through its raw handle.
        if is_unset && self.set_user_status(abandoned).is_err() && !self.is_settled() {
            std::mem::forget(lock(&self.hold).take());
        }
    }
}
