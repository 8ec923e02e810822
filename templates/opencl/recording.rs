//! What a command buffer must remember, so that safe code can run it.
//!
//! These invariants hold:
//!
//! - The memory of each command that a shim has recorded is listed before it can be run or copied.
//! - A submission starts only when each earlier one has finished.
//! - No two threads finalize or submit at once. The second is refused, since a lock that is held
//!   across a call could deadlock with a callback.

use super::*;

/// The state that the clones of a command buffer share.
#[derive(Default)]
pub(super) struct Recording(Mutex<RecordingState>);

#[derive(Default)]
struct RecordingState {
    memory: Arc<Vec<Arc<RecordedUse>>>,
    /// Oldest first. Each had the latest unfinished one in its wait list.
    submissions: VecDeque<Command>,
    /// How many [`NewCommand`]s there are.
    new_commands: usize,
    is_held_exclusively: bool,
    /// Why the lists cannot be trusted.
    gap: Option<&'static str>,
}

/// Memory that a recorded command uses. It is kept alive, which the driver need not do.
enum RecordedUse {
    Read(Mem, Area),
    Write(Mem, Area),
    Any(Mem),
    Shared(Arc<Allocation>, Claim),
    /// Whoever recorded the launch has vouched for what the kernel does with them.
    Arguments {
        _kept: Vec<Held>,
    },
}

#[cold]
#[inline]
fn busy(call: Call) -> Error {
    let detail = "another call is recording, finalizing or submitting the command buffer";
    Error::new(ErrorKind::InUse, call.command(), ErrorCode::INVALID_OPERATION, detail)
}

impl Recording {
    /// For an object that may have commands already.
    #[inline]
    pub(super) fn unknown() -> Self {
        let gap = Some("it came from a raw handle, so the memory of its commands is unknown");
        Self(Mutex::new(RecordingState { gap, ..RecordingState::default() }))
    }

    /// For a copy of the object that the driver has just made.
    #[inline]
    pub(super) fn copy(&self, call: Call) -> Result<Self> {
        let state = lock(&self.0);
        if state.new_commands > 0 {
            return Err(busy(call));
        }
        let memory = Arc::clone(&state.memory);
        Ok(Self(Mutex::new(RecordingState { memory, gap: state.gap, ..RecordingState::default() })))
    }

    /// Starts recording a command that uses memory. Several threads may do so at once.
    #[inline]
    pub(super) fn begin(&self, call: Call) -> Result<NewCommand<'_>> {
        let mut state = lock(&self.0);
        if state.is_held_exclusively {
            return Err(busy(call));
        }
        state.new_commands += 1;
        Ok(NewCommand { recording: self, memory: Vec::new() })
    }

    #[inline]
    pub(super) fn exclusive(&self, call: Call) -> Result<ExclusiveRecording<'_>> {
        let mut state = lock(&self.0);
        if state.is_held_exclusively || state.new_commands > 0 {
            return Err(busy(call));
        }
        state.is_held_exclusively = true;
        Ok(ExclusiveRecording { state: &self.0 })
    }

    /// The right to enqueue the commands once.
    #[inline]
    pub(super) fn submission(&self, call: Call) -> Result<Submission<'_>> {
        let exclusive = self.exclusive(call)?;
        let mut state = lock(&self.0);
        let gap = state.gap;
        let memory = Arc::clone(&state.memory);
        let earlier = std::mem::take(&mut state.submissions);
        drop(state);
        let mut submission = Submission { exclusive, memory, earlier };
        if let Some(gap) = gap {
            return Err(call.refusal(format_args!("{gap}; use the unsafe form")));
        }
        while submission.earlier.front().is_some_and(|own| own.has_finished(Event::is_settled)) {
            submission.earlier.pop_front();
        }
        Ok(submission)
    }
}

/// The memory of a command that the driver has not accepted yet.
pub(super) struct NewCommand<'a> {
    recording: &'a Recording,
    memory: Vec<Arc<RecordedUse>>,
}

impl NewCommand<'_> {
    #[inline]
    fn add(&mut self, memory: RecordedUse) {
        self.memory.push(Arc::new(memory));
    }

    /// The driver has recorded the command.
    #[inline]
    pub(super) fn keep(mut self) {
        Arc::make_mut(&mut lock(&self.recording.0).memory).append(&mut self.memory);
    }
}

impl Drop for NewCommand<'_> {
    #[inline]
    fn drop(&mut self) {
        lock(&self.recording.0).new_commands -= 1;
    }
}

impl Mem {
    #[inline]
    pub(super) fn record_read(
        &self,
        call: Call,
        command: &mut NewCommand<'_>,
        area: Area,
    ) -> Result<()> {
        self.share(call).map(|mem| command.add(RecordedUse::Read(mem, area)))
    }

    #[inline]
    pub(super) fn record_write(
        &self,
        call: Call,
        command: &mut NewCommand<'_>,
        area: Area,
    ) -> Result<()> {
        self.share(call).map(|mem| command.add(RecordedUse::Write(mem, area)))
    }

    #[inline]
    pub(super) fn record_any_use(&self, call: Call, command: &mut NewCommand<'_>) -> Result<()> {
        self.share(call).map(|mem| command.add(RecordedUse::Any(mem)))
    }
}

impl Kernel {
    #[inline]
    pub(super) fn record_arguments(&self, call: Call, command: &mut NewCommand<'_>) -> Result<()> {
        self.held().share_all(call).map(|_kept| command.add(RecordedUse::Arguments { _kept }))
    }
}

/// These have the signatures of the methods of [`Mem`], so that shims call both alike.
impl<T: Pod, K> Shared<T, K> {
    pub(super) fn record_read(
        &self,
        _: Call,
        command: &mut NewCommand<'_>,
        area: Area,
    ) -> Result<()> {
        let claim = Claim { area, writes: false };
        command.add(RecordedUse::Shared(Arc::clone(self.allocation()), claim));
        Ok(())
    }

    pub(super) fn record_write(
        &self,
        _: Call,
        command: &mut NewCommand<'_>,
        area: Area,
    ) -> Result<()> {
        let claim = Claim { area, writes: true };
        command.add(RecordedUse::Shared(Arc::clone(self.allocation()), claim));
        Ok(())
    }
}

/// While this lives, no other call records memory, finalizes or submits.
pub(super) struct ExclusiveRecording<'a> {
    state: &'a Mutex<RecordingState>,
}

impl Drop for ExclusiveRecording<'_> {
    #[inline]
    fn drop(&mut self) {
        lock(self.state).is_held_exclusively = false;
    }
}

/// The right to enqueue the recorded commands, behind their earlier submissions.
pub(super) struct Submission<'a> {
    exclusive: ExclusiveRecording<'a>,
    memory: Arc<Vec<Arc<RecordedUse>>>,
    /// Taken out of the state, so that the driver can be asked about them without the lock.
    earlier: VecDeque<Command>,
}

impl Submission<'_> {
    /// The rights to the memory of the commands.
    #[inline]
    pub(super) fn access(&self, call: Call) -> Result<Vec<Access<'_>>> {
        let mut accesses = Vec::new();
        for memory in self.memory.iter() {
            accesses.push(match &**memory {
                RecordedUse::Read(mem, area) => mem.read_access(call, *area)?,
                RecordedUse::Write(mem, area) => mem.write_access(call, *area)?,
                RecordedUse::Any(mem) => mem.access(call)?,
                RecordedUse::Shared(allocation, claim) => allocation.access(call, *claim)?,
                RecordedUse::Arguments { .. } => continue,
            });
        }
        // The latest right to an allocation is the quickest to give up.
        accesses.reverse();
        Ok(accesses)
    }
}

impl Uses for Submission<'_> {
    /// The latest unfinished submission follows all before it. One that has failed may not have.
    #[inline]
    fn earlier(&self, visit: &mut dyn FnMut(&Command) -> Result<()>) -> Result<()> {
        for submission in self.earlier.iter().rev() {
            visit(submission)?;
            if !submission.is_known_to_have_finished() {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn until(&self, command: &Event) {
        let state = self.exclusive.state;
        match command.share(command.handle.begin("clRetainEvent")) {
            Ok(event) => lock(state).submissions.push_back(Command::new(event)),
            Err(_) if command.settle() => {}
            Err(_) => lock(state).gap = Some("the driver has lost track of an earlier submission"),
        }
    }
}

impl Drop for Submission<'_> {
    #[inline]
    fn drop(&mut self) {
        while self.earlier.back().is_some_and(Command::is_known_to_have_finished) {
            self.earlier.pop_back();
        }
        let submissions = &mut lock(self.exclusive.state).submissions;
        self.earlier.append(submissions);
        std::mem::swap(submissions, &mut self.earlier);
    }
}

/// What `plain_object!` gives, for a type that also has the field `recording`.
macro_rules! recording_object {
    ($name:ident, $target:ty) => {
        object!($name, $target);
        object_reply!($name, $target);
        raw_ownership!(
            $name,
            $target,
            /// The result cannot be submitted by the safe method, and shares no state with any
            /// other owner of `raw`. So the two may not be finalized at once, and the other may not
            /// be submitted safely once a command has been recorded through this one.
        );

        impl $name {
            /// Wraps an object that the driver has just created.
            #[inline]
            fn empty(handle: Owned<$target>) -> Result<Self> {
                Ok(Self { handle, recording: Arc::default() })
            }
        }

        impl Adopt for $name {
            #[inline]
            fn adopt(handle: Owned<$target>) -> Result<Self> {
                Ok(Self { handle, recording: Arc::new(Recording::unknown()) })
            }

            #[inline]
            fn derive(&self, handle: Owned<$target>) -> Result<Self> {
                let recording = self.recording.copy(self.handle.begin("remap"))?;
                Ok(Self { handle, recording: Arc::new(recording) })
            }
        }
    };
}
