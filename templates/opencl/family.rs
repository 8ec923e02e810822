//! What the objects of one context share.

#![requires(clRetainContext, clReleaseContext)]

use super::*;
use std::sync::Weak;

/// A context, with the state that its objects share. Each of them holds this, and so keeps the
/// context and its devices alive.
///
/// Each platform has one more family, with no context, for itself and its devices.
#[derive(Default)]
pub(super) struct Family {
    context: Option<ContextReference>,
    sub_devices: Mutex<Vec<Device>>,
    queues: LiveQueues,
    unset_events: UnsetEvents,
    watched_commands: WatchedCommands,
}

/// The family's reference to its context.
///
/// The first [`Context`] shares this reference, and each further one has its own. So the driver's
/// count is the number of `Context` values, and one if only other objects are left.
struct ContextReference {
    raw: sys::cl_context,
    driver: &'static Driver,
    handles: AtomicUsize,
}

// SAFETY: a context's handle is valid on every thread.
unsafe impl Send for ContextReference {}
// SAFETY: as above.
unsafe impl Sync for ContextReference {}

/// The families of one platform. Only making, finding and ending a context take the lock.
#[derive(Default)]
pub(super) struct Families {
    of_platform: Arc<Family>,
    by_context: Mutex<NumberMap<Weak<Family>>>,
    /// The failed commands that have outlived their family.
    orphaned_commands: WatchedCommands,
}

/// The family that a new handle to a context belongs to.
pub(super) struct Joined {
    pub(super) family: Arc<Family>,
    /// The handle is to share the family's reference, so its own is one too many.
    pub(super) has_spare_reference: bool,
    pub(super) is_new: bool,
}

impl Families {
    #[inline]
    pub(super) fn of_platform(&self) -> &Arc<Family> {
        &self.of_platform
    }

    /// Counts a new handle to `context`. `likely` spares the lock if it is the right family.
    ///
    /// # Safety
    ///
    /// The caller must own a reference to `context`, which a new family takes over.
    #[inline]
    pub(super) unsafe fn join(
        &self,
        driver: &'static Driver,
        context: sys::cl_context,
        likely: Arc<Family>,
    ) -> Joined {
        if likely.context.as_ref().is_some_and(|own| own.raw == context) {
            return likely.join();
        }
        let mut by_context = lock(&self.by_context);
        if let Some(family) = by_context.get(&(context as usize)).and_then(Weak::upgrade) {
            return family.join();
        }
        let mut family = Family::default();
        family.context = Some(ContextReference { raw: context, driver, handles: 1.into() });
        let family = Arc::new(family);
        by_context.insert(context as usize, Arc::downgrade(&family));
        Joined { family, has_spare_reference: false, is_new: true }
    }
}

impl Family {
    #[inline]
    pub(super) fn has_context(&self) -> bool {
        self.context.is_some()
    }

    #[inline]
    pub(super) fn queues(&self) -> &LiveQueues {
        &self.queues
    }

    #[inline]
    pub(super) fn unset_events(&self) -> &UnsetEvents {
        &self.unset_events
    }

    #[inline]
    pub(super) fn watched_commands(&self) -> &WatchedCommands {
        &self.watched_commands
    }

    #[inline]
    fn join(self: Arc<Self>) -> Joined {
        Joined { has_spare_reference: self.add_context_handle(), family: self, is_new: false }
    }

    /// Counts one more [`Context`], and tells whether it is the only one.
    #[inline]
    pub(super) fn add_context_handle(&self) -> bool {
        self.context.as_ref().is_some_and(|own| own.handles.fetch_add(1, Ordering::AcqRel) == 0)
    }

    /// Counts one [`Context`] less, and tells whether it was the last, which releases nothing.
    #[inline]
    pub(super) fn remove_context_handle(&self) -> bool {
        self.context.as_ref().is_some_and(|own| own.handles.fetch_sub(1, Ordering::AcqRel) == 1)
    }

    /// Keeps a device for as long as the context exists. Root devices exist for good.
    #[inline]
    pub(super) fn keep_device(&self, device: Device) {
        if self.has_context() && device.handle.has_parents() {
            let mut sub_devices = lock(&self.sub_devices);
            if !sub_devices.contains(&device) {
                sub_devices.push(device);
            }
        }
    }
}

impl Drop for Family {
    #[inline]
    fn drop(&mut self) {
        let Some(ContextReference { raw, driver, .. }) = self.context else { return };
        let families = driver.families();
        let mut by_context = lock(&families.by_context);
        // A handle that came from a raw one may have started a new family in the meantime.
        if by_context.get(&(raw as usize)).is_some_and(|family| family.strong_count() == 0) {
            remove_and_shrink(&mut by_context, raw as usize);
        }
        drop(by_context);
        self.watched_commands.hand_over_to(&families.orphaned_commands);

        // Running commands and raw handles keep the driver's context beyond this point. PoCL goes on
        // using its sub-devices until then, and has no reference to them.
        let sub_devices = Arc::new(std::mem::take(&mut *lock(&self.sub_devices)));
        #[cfg(selected = "clSetContextDestructorCallback")]
        if !sub_devices.is_empty() {
            let kept = Arc::clone(&sub_devices);
            let callback = Registered::once(|_| drop(kept));
            let user_data = callback.user_data();
            // SAFETY: the context is live, and the closure is found by number.
            if unsafe {
                driver.api().clSetContextDestructorCallback(raw, Some(call_once), user_data)
            } == 0
            {
                callback.keep();
            }
        }
        // SAFETY: this gives up the family's reference.
        unsafe { driver.api().clReleaseContext(raw) };
        drop(sub_devices);
    }
}
