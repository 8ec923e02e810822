//! Keeps commands and host references to the same memory apart.

use super::*;

/// Who is using one allocation. Its clones, its sub-buffers and the images over it all share this.
///
/// While the host has a view, no command can start. A view starts only when the commands before it
/// have finished, on whichever queue. Kernels are not seen here: launching one is unsafe.
#[derive(Default)]
pub(super) struct Usage(Mutex<Users>);

#[derive(Default)]
struct Users {
    is_viewed: bool,
    /// A command could be neither recorded nor waited for, so the memory may be in use for good.
    is_lost: bool,
    /// How many threads are enqueuing a command.
    calls: usize,
    /// Commands that may not have finished.
    commands: Vec<Event>,
    /// How long that list may grow before it is pruned.
    limit: usize,
    /// The end of the last view, if it may not have finished.
    unmapping: Option<Arc<Unmapping>>,
}

/// The memory is mapped until this command has run, and no other may overtake it.
struct Unmapping {
    event: Event,
    /// The address of its queue, if that keeps later commands behind it.
    in_order_queue: Option<usize>,
}

// The driver is never called under the lock: it may be running a callback that wants it.
impl Usage {
    #[inline]
    pub(super) fn access(&self, call: Call) -> Result<Access<'_>> {
        let mut users = lock(&self.0);
        if users.is_viewed || users.is_lost {
            return Err(in_use(call, "the memory is mapped"));
        }
        users.calls += 1;
        let unmapping = users.unmapping.as_ref();
        let to_wait_for = unmapping.filter(|it| it.in_order_queue != Some(call.queue as usize));
        let to_wait_for = to_wait_for.cloned();
        drop(users);

        let access = Access(self);
        if let Some(unmapping) = to_wait_for {
            self.finish_unmapping(call, &unmapping)?;
        }
        Ok(access)
    }

    #[inline]
    fn finish_unmapping(&self, call: Call, unmapping: &Unmapping) -> Result<()> {
        if unmapping.event.settle() {
            // `unmapping` keeps this from being the last reference.
            lock(&self.0).unmapping = None;
        } else if !unmapping.event.is_complete() {
            return Err(in_use(call, "the memory is still being unmapped"));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn view(self: &Arc<Self>, call: Call) -> Result<View> {
        let mut users = lock(&self.0);
        if users.is_viewed || users.is_lost || users.calls > 0 {
            return Err(in_use(call, "the memory is mapped, or another thread is using it"));
        }
        users.is_viewed = true;
        let (mut commands, unmapping) =
            (std::mem::take(&mut users.commands), users.unmapping.clone());
        drop(users);

        let view = View(Arc::clone(self));
        commands.retain(|command| !command.settle());
        if !commands.is_empty() {
            lock(&self.0).commands.append(&mut commands);
            return Err(in_use(call, "a command that uses the memory cannot be waited for"));
        }
        unmapping.iter().try_for_each(|unmapping| self.finish_unmapping(call, unmapping))?;
        Ok(view)
    }

    /// A reference to `command` to keep. If the driver gives none, this waits for the command.
    #[inline]
    pub(super) fn keep(&self, command: &Event) -> Option<Event> {
        let handle = command.handle.share(command.handle.driver.call("clRetainEvent"));
        if handle.is_err() && !command.settle() {
            lock(&self.0).is_lost = true;
        }
        handle.map(|handle| Event { handle }).ok()
    }

    /// Keeps `memory` until each command that uses it has finished.
    #[inline]
    pub(super) fn outlive(&self, memory: &Arc<impl Send + Sync + 'static>) {
        let users = std::mem::take(&mut *lock(&self.0));
        if users.is_lost {
            std::mem::forget(Arc::clone(memory));
        }
        for command in users.commands.iter().chain(users.unmapping.iter().map(|it| &it.event)) {
            command.outlive(memory.clone());
        }
    }
}

#[cold]
fn in_use(call: Call, detail: &str) -> Error {
    Error::new(ErrorKind::InUse, call.command, ErrorCode::INVALID_OPERATION, detail)
}

/// The right to enqueue a command on an allocation.
pub(super) struct Access<'a>(&'a Usage);

/// What a command was enqueued under, and is recorded by.
pub(super) trait Uses {
    fn until(&self, command: &Event);
}

impl Uses for Vec<Access<'_>> {
    #[inline]
    fn until(&self, command: &Event) {
        self.iter().for_each(|access| access.until(command));
    }
}

impl Uses for Access<'_> {
    #[inline]
    fn until(&self, command: &Event) {
        let Some(command) = self.0.keep(command) else { return };
        let mut users = lock(&self.0 .0);
        users.commands.push(command);
        if users.commands.len() > users.limit {
            let mut commands = std::mem::take(&mut users.commands);
            drop(users);
            commands.retain(|command| !command.is_settled());
            let mut users = lock(&self.0 .0);
            users.limit = 2 * commands.len();
            users.commands.append(&mut commands);
        }
    }
}

impl Drop for Access<'_> {
    #[inline]
    fn drop(&mut self) {
        lock(&self.0 .0).calls -= 1;
    }
}

/// The host's sole right to an allocation.
pub(super) struct View(Arc<Usage>);

impl View {
    /// Ends the view with the command that unmaps it.
    #[inline]
    pub(super) fn until(self, unmap: &Event, in_order_queue: Option<usize>) {
        let unmapping =
            self.0.keep(unmap).map(|event| Arc::new(Unmapping { event, in_order_queue }));
        let earlier = std::mem::replace(&mut lock(&self.0 .0).unmapping, unmapping);
        drop(earlier);
    }
}

impl Drop for View {
    #[inline]
    fn drop(&mut self) {
        lock(&self.0 .0).is_viewed = false;
    }
}
