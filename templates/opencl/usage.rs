//! Keeps commands and the host's references to the same bytes apart.
//!
//! Two uses of an allocation conflict if they share a byte and one of them writes. A *view* is the
//! host's right to hold a slice of the allocation. These invariants hold:
//!
//! - No view or command starts while a view that conflicts with it lives.
//! - The host gets a view's slice only when each earlier command that conflicts has finished.
//! - No command overtakes an unmap that conflicts with it.
//!
//! Kernels are not seen here: launching one is unsafe. The driver is never called under the lock,
//! since it may be running a callback that wants the lock.

use std::sync::atomic::AtomicBool;

use super::*;

/// What a command or a view does to an allocation.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Claim {
    pub(super) area: Area,
    pub(super) writes: bool,
}

impl Claim {
    #[inline]
    fn conflicts_with(&self, other: &Self) -> bool {
        (self.writes || other.writes) && self.area.overlaps(&other.area)
    }

    #[inline]
    fn purpose(&self) -> &'static str {
        if self.writes {
            "writing"
        } else {
            "reading"
        }
    }

    /// Refuses the call if this conflicts with one of `others`, which `holder` has.
    #[inline]
    fn keep_clear_of(&self, call: Call, others: &[Self], holder: &str) -> Result<()> {
        for other in others {
            if self.conflicts_with(other) {
                return Err(self.clash(call, other, holder));
            }
        }
        Ok(())
    }

    #[cold]
    #[inline]
    fn clash(&self, call: Call, other: &Self, holder: &str) -> Error {
        let detail = format!(
            "it needs {} for {}, while {holder} has {} for {}; end that first",
            self.area,
            self.purpose(),
            other.area,
            other.purpose()
        );
        in_use(call, &detail)
    }

    /// Equal claims are interchangeable, so it does not matter which of them goes.
    #[inline]
    fn withdraw_from(&self, claims: &mut Vec<Self>) {
        if let Some(position) = claims.iter().rposition(|claim| claim == self) {
            claims.swap_remove(position);
        }
    }
}

#[cold]
#[inline]
fn in_use(call: Call, detail: &str) -> Error {
    Error::new(ErrorKind::InUse, call.command(), ErrorCode::INVALID_OPERATION, detail)
}

/// An enqueued command that may not have finished.
pub(super) struct Command {
    event: Event,
    claim: Claim,
    /// For an unmap: the address of its queue, if that keeps later commands behind it.
    in_order_queue: Option<usize>,
    /// Remembers the driver's answer, so that it can be read under the lock.
    has_finished: AtomicBool,
}

impl Command {
    /// For a command that others must follow, whatever memory they use.
    #[inline]
    pub(super) fn new(event: Event) -> Self {
        let claim = Claim { area: Area::EVERYTHING, writes: true };
        Self { event, claim, in_order_queue: None, has_finished: AtomicBool::new(false) }
    }

    #[inline]
    pub(super) fn is_known_to_have_finished(&self) -> bool {
        self.has_finished.load(Ordering::Acquire)
    }

    #[inline]
    fn holds_up(&self, claim: &Claim) -> bool {
        !self.is_known_to_have_finished() && self.claim.conflicts_with(claim)
    }

    /// Whether the driver is done with the memory. `ask` finds out, with or without waiting.
    #[inline]
    pub(super) fn has_finished(&self, ask: fn(&Event) -> bool) -> bool {
        let has_finished = self.is_known_to_have_finished() || ask(&self.event);
        if has_finished {
            self.has_finished.store(true, Ordering::Release);
        }
        has_finished
    }
}

/// Who is using one allocation. Its clones, its sub-buffers and the images over it all share this.
#[derive(Default)]
pub(super) struct Usage(Mutex<Users>);

#[derive(Default)]
struct Users {
    views: Vec<Claim>,
    /// The commands that threads are enqueuing right now.
    calls: Vec<Claim>,
    transfers: Vec<Arc<Command>>,
    unmaps: Vec<Arc<Command>>,
    /// How many transfers and unmaps there may be before the driver is asked which have finished.
    limit: usize,
    /// A command could be neither recorded nor waited for, so the memory may be in use for good.
    is_lost: bool,
}

impl Users {
    #[inline]
    fn admit(&self, call: Call, claim: &Claim) -> Result<()> {
        if self.is_lost {
            return Err(in_use(call, "the driver has lost track of a command on the memory"));
        }
        claim.keep_clear_of(call, &self.views, "a mapping")
    }
}

impl Usage {
    /// The right to enqueue a command. It never waits.
    #[inline]
    pub(super) fn access(&self, call: Call, claim: Claim) -> Result<Access<'_>> {
        let mut users = lock(&self.0);
        users.admit(call, &claim)?;
        users.calls.push(claim);
        let mut earlier = Vec::new();
        for unmap in &users.unmaps {
            let is_ordered = unmap.in_order_queue == Some(call.queue() as usize);
            if !is_ordered && unmap.holds_up(&claim) {
                earlier.push(Arc::clone(unmap));
            }
        }
        drop(users);
        Ok(Access { usage: self, claim, earlier })
    }

    /// The right to a slice, which may be made once [`Call::wait_for_earlier`] has succeeded.
    #[inline]
    pub(super) fn view(self: &Arc<Self>, call: Call, claim: Claim) -> Result<View> {
        let mut users = lock(&self.0);
        users.admit(call, &claim)?;
        claim.keep_clear_of(call, &users.calls, "a call on another thread")?;
        users.views.push(claim);
        let mut earlier = Vec::new();
        for commands in [&users.transfers, &users.unmaps] {
            for command in commands {
                if command.holds_up(&claim) {
                    earlier.push(Arc::clone(command));
                }
            }
        }
        drop(users);
        Ok(View { usage: Arc::clone(self), claim, earlier })
    }

    /// Notes a command. If the driver gives no reference to its event, this waits for it instead.
    #[inline]
    fn record(&self, event: &Event, claim: Claim, unmaps_on: Option<&Queue>) {
        let Ok(event) = event.share(event.handle.begin("clRetainEvent")) else {
            if !event.settle() {
                lock(&self.0).is_lost = true;
            }
            return;
        };
        let in_order_queue =
            unmaps_on.filter(|queue| queue.is_in_order()).map(|queue| queue.as_raw() as usize);
        let has_finished = AtomicBool::new(false);
        let command = Arc::new(Command { event, claim, in_order_queue, has_finished });

        let mut users = lock(&self.0);
        match unmaps_on {
            Some(_) => users.unmaps.push(command),
            None => users.transfers.push(command),
        }
        // The slack spreads the cost of pruning over several commands.
        let is_due = users.transfers.len() + users.unmaps.len() > users.limit + 4;
        drop(users);
        if is_due {
            self.prune();
        }
    }

    /// Asks the driver which commands have finished, and forgets those.
    #[inline]
    pub(super) fn prune(&self) {
        let mut users = lock(&self.0);
        let mut commands = users.transfers.clone();
        commands.extend_from_slice(&users.unmaps);
        users.limit = 2 * commands.len();
        drop(users);
        for command in &commands {
            command.has_finished(Event::is_settled);
        }
        self.forget_finished();
    }

    #[inline]
    fn forget_finished(&self) {
        // Declared before the guard, so that their events are released after the lock.
        let mut finished = Vec::new();
        let users = &mut *lock(&self.0);
        for commands in [&mut users.transfers, &mut users.unmaps] {
            let mut position = 0;
            while let Some(command) = commands.get(position) {
                if command.is_known_to_have_finished() {
                    finished.push(commands.swap_remove(position));
                } else {
                    position += 1;
                }
            }
        }
        users.limit = users.limit.min(2 * (users.transfers.len() + users.unmaps.len()));
    }

    /// Keeps `memory` until each command that uses it has finished.
    #[inline]
    pub(super) fn outlive(&self, memory: &Arc<impl Send + Sync + 'static>) {
        let users = std::mem::take(&mut *lock(&self.0));
        if users.is_lost {
            std::mem::forget(Arc::clone(memory));
        }
        for command in users.transfers.iter().chain(&users.unmaps) {
            command.event.outlive(memory.clone());
        }
    }
}

/// The rights to memory under which a command is enqueued.
pub(super) trait Uses {
    /// Calls `visit` for each command that must finish before this one starts.
    fn earlier(&self, visit: &mut dyn FnMut(&Command) -> Result<()>) -> Result<()>;

    /// Notes that the memory is in use until `command` has finished.
    fn until(&self, command: &Event);
}

impl Call {
    /// Before a command that blocks: waits for the commands that it must follow.
    #[inline]
    pub(super) fn wait_for_earlier(self, uses: &[&dyn Uses]) -> Result<()> {
        let mut wait = |command: &Command| match command.has_finished(Event::settle) {
            true => Ok(()),
            false => Err(in_use(self, "a command that uses the memory cannot be waited for")),
        };
        for memory in uses {
            memory.earlier(&mut wait)?;
        }
        Ok(())
    }

    /// Before a command that does not block: adds the commands that it must follow to its wait list.
    #[inline]
    pub(super) fn behind_earlier<'a>(
        self,
        wait_list: &'a Handles<sys::_cl_event>,
        uses: &[&'a dyn Uses],
    ) -> Result<FullWaitList<'a>> {
        let mut joined = Vec::new();
        let mut add = |command: &Command| {
            // A command that has failed already would fail this one too.
            if !command.has_finished(Event::is_settled) {
                // Another queue can wait only for a command that has been submitted.
                command.event.submit()?;
                command.event.watch_if_needed();
                joined.push(command.event.as_raw());
            }
            Ok(())
        };
        for memory in uses {
            memory.earlier(&mut add)?;
        }
        if !joined.is_empty() && wait_list.count() > 0 {
            // SAFETY: the list has this many handles.
            let own = unsafe { slice::from_raw_parts(wait_list.as_ptr(), wait_list.len()) };
            joined.extend_from_slice(own);
        }
        self.count::<u32>(joined.len())?;
        Ok(FullWaitList { own: wait_list, joined })
    }
}

/// The caller's wait list, with the events that keep the command in order on its memory.
pub(super) struct FullWaitList<'a> {
    own: &'a Handles<sys::_cl_event>,
    /// The whole list, or nothing if there was nothing to add.
    joined: Vec<sys::cl_event>,
}

impl FullWaitList<'_> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.joined.len().max(self.own.len())
    }

    #[inline]
    pub(super) fn count(&self) -> u32 {
        self.len() as u32
    }

    #[inline]
    pub(super) fn as_ptr(&self) -> *const sys::cl_event {
        match self.joined.len() {
            0 => self.own.as_ptr(),
            _ => self.joined.as_ptr(),
        }
    }
}

/// The right to enqueue a command on an allocation.
pub(super) struct Access<'a> {
    usage: &'a Usage,
    claim: Claim,
    earlier: Vec<Arc<Command>>,
}

impl Uses for Access<'_> {
    #[inline]
    fn earlier(&self, visit: &mut dyn FnMut(&Command) -> Result<()>) -> Result<()> {
        self.earlier.iter().try_for_each(|command| visit(command))
    }

    #[inline]
    fn until(&self, command: &Event) {
        self.usage.record(command, self.claim, None);
    }
}

impl Uses for Vec<Access<'_>> {
    #[inline]
    fn earlier(&self, visit: &mut dyn FnMut(&Command) -> Result<()>) -> Result<()> {
        self.iter().try_for_each(|access| access.earlier(visit))
    }

    #[inline]
    fn until(&self, command: &Event) {
        self.iter().for_each(|access| access.until(command));
    }
}

impl Drop for Access<'_> {
    #[inline]
    fn drop(&mut self) {
        self.claim.withdraw_from(&mut lock(&self.usage.0).calls);
    }
}

/// The host's right to some bytes of an allocation.
pub(super) struct View {
    usage: Arc<Usage>,
    claim: Claim,
    earlier: Vec<Arc<Command>>,
}

impl View {
    /// Waits for the commands that conflict. Only then may the host see the bytes.
    #[inline]
    pub(super) fn wait(&mut self, call: Call) -> Result<()> {
        if !self.earlier.is_empty() {
            call.wait_for_earlier(&[self])?;
            self.earlier = Vec::new();
            self.usage.forget_finished();
        }
        Ok(())
    }

    /// Notes a command on `queue` that maps or unmaps the bytes, and that may outlast the view.
    #[inline]
    pub(super) fn ends_with(&self, command: &Event, queue: &Queue) {
        self.usage.record(command, self.claim, Some(queue));
    }
}

impl Uses for View {
    #[inline]
    fn earlier(&self, visit: &mut dyn FnMut(&Command) -> Result<()>) -> Result<()> {
        self.earlier.iter().try_for_each(|command| visit(command))
    }

    /// The view itself keeps others away for as long as it lives.
    #[inline]
    fn until(&self, _: &Event) {}
}

impl Drop for View {
    #[inline]
    fn drop(&mut self) {
        self.claim.withdraw_from(&mut lock(&self.usage.0).views);
    }
}
