//! Keeps commands and host references to the same memory apart.

/// Who is using one allocation. Its clones, its sub-buffers and the images over it all share this.
///
/// While the host has a view, no command can start. A view starts only when the commands before it
/// have finished, on whichever queue. Kernels are not seen here: launching one is unsafe.
#[derive(Default)]
struct Usage(Mutex<Users>);

#[derive(Default)]
struct Users {
    is_viewed: bool,
    /// How many threads are enqueuing a command.
    calls: usize,
    /// Commands that may not have finished.
    commands: Vec<Event>,
    /// How long that list may grow before it is pruned.
    limit: usize,
}

// The driver is never called under the lock: it may be running a callback that wants it.
impl Usage {
    #[inline]
    fn access(&self, call: Call) -> Result<Access<'_>> {
        let mut users = lock(&self.0);
        if users.is_viewed {
            return Err(in_use(call, "the memory is mapped"));
        }
        users.calls += 1;
        Ok(Access(self))
    }

    #[inline]
    fn view(self: &Arc<Self>, call: Call) -> Result<View> {
        let mut users = lock(&self.0);
        if users.is_viewed || users.calls > 0 {
            return Err(in_use(call, "the memory is mapped, or another thread is using it"));
        }
        users.is_viewed = true;
        let mut commands = std::mem::take(&mut users.commands);
        drop(users);

        let view = View(Arc::clone(self));
        commands.retain(|command| !command.settle());
        if commands.is_empty() {
            return Ok(view);
        }
        lock(&self.0).commands.append(&mut commands);
        Err(in_use(call, "a command that uses the memory cannot be waited for"))
    }
}

#[cold]
fn in_use(call: Call, detail: &str) -> Error {
    Error::new(ErrorKind::InUse, call.command, ErrorCode::INVALID_OPERATION, detail)
}

/// The right to enqueue a command on an allocation.
struct Access<'a>(&'a Usage);

/// What a command was enqueued under, and is recorded by.
trait Uses {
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
        let command = command.clone();
        let mut users = lock(&self.0 .0);
        users.commands.push(command);
        if users.commands.len() > users.limit {
            let mut commands = std::mem::take(&mut users.commands);
            drop(users);
            commands.retain(|command| !matches!(command.is_finished(), Ok(true)));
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
struct View(Arc<Usage>);

impl View {
    /// Ends the view with the command that unmaps it.
    #[inline]
    fn until(self, unmap: &Event) {
        let unmap = unmap.clone();
        lock(&self.0 .0).commands.push(unmap);
    }
}

impl Drop for View {
    #[inline]
    fn drop(&mut self) {
        lock(&self.0 .0).is_viewed = false;
    }
}
