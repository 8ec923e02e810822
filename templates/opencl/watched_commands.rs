//! Steers clear of what PoCL before version 7 does with the commands behind a failed user event.
//!
//! - It does not call their callbacks, so the runtime calls them.
//! - It goes on using their events after they are released, until every command that they were
//!   waiting for has finished. So the runtime keeps a reference until then.
//!
//! No other driver has its commands watched, and this one only while a user event is waited for.

use super::*;
use std::time::{Duration, Instant};

/// PoCL visits the dependents of a command just after it has shown the command as finished.
const GRACE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct WatchedCommands(Mutex<State>);

#[derive(Default)]
struct State {
    /// A command comes after all the events of its wait list.
    commands: Vec<Watched>,
    /// The length at which the list is next reviewed.
    limit: usize,
    is_being_reviewed: bool,
    is_review_due: bool,
}

struct Watched {
    /// It does not keep its family alive.
    event: Event,
    callback: Option<AcceptedCallback>,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// It had not finished when it was last looked at.
    Unfinished,
    /// It has failed. A marker before it in the list stands for the earlier commands of its queue.
    Failed,
    /// It has failed, and all that it waited for had finished by this time.
    Unreferenced(Instant),
}

impl WatchedCommands {
    #[inline]
    pub(super) fn add(&self, event: &Event, callback: Option<AcceptedCallback>) {
        let Ok(handle) = event.handle.share_without_family() else { return };
        let mut state = lock(&self.0);
        state.commands.push(Watched {
            event: Event { handle },
            callback,
            phase: Phase::Unfinished,
        });
        let is_due = state.commands.len() > state.limit;
        drop(state);
        if is_due {
            self.review();
        }
    }

    /// Calls the callbacks of failed commands, and lets go of the events that are no longer needed.
    ///
    /// One thread does this at a time, and not under the lock, since a callback may enqueue more.
    #[inline]
    pub(super) fn review(&self) {
        let mut state = lock(&self.0);
        state.is_review_due = true;
        if std::mem::replace(&mut state.is_being_reviewed, true) {
            return;
        }
        while std::mem::take(&mut state.is_review_due) {
            let commands = std::mem::take(&mut state.commands);
            drop(state);
            let mut kept = still_needed(commands);
            state = lock(&self.0);
            kept.append(&mut state.commands);
            state.limit = 2 * kept.len() + 16;
            state.commands = kept;
        }
        state.is_being_reviewed = false;
    }

    /// Ends a family's list. Its failed commands stay with `heir` until a later family ends.
    #[inline]
    pub(super) fn hand_over_to(&mut self, heir: &Self) {
        let mut commands = still_needed(std::mem::take(&mut lock(&self.0).commands));
        if commands.iter().any(|command| command.phase != Phase::Unfinished) {
            lock(&heir.0).commands.append(&mut commands);
        }
        heir.review();
    }
}

#[inline]
fn still_needed(commands: Vec<Watched>) -> Vec<Watched> {
    let mut kept = Vec::new();
    let mut marked_queues = Vec::new();
    let mut follows_unfinished = false;
    for mut command in commands {
        if command.phase == Phase::Unfinished {
            match command.event.command_execution_status().map_or(1, |status| status.0) {
                0 => continue,
                1.. => follows_unfinished = true,
                status => {
                    if let Some(callback) = command.callback {
                        callback.run(status);
                    }
                    // A user event has no queue, and has waited for nothing.
                    let Some(queue) = raw_queue(&command.event) else { continue };
                    if !marked_queues.contains(&queue) {
                        marked_queues.push(queue);
                        kept.extend(marker(&command.event, queue));
                    }
                    follows_unfinished = true;
                    command.phase = Phase::Failed;
                }
            }
        }
        match command.phase {
            Phase::Failed if !follows_unfinished => {
                command.phase = Phase::Unreferenced(Instant::now());
            }
            Phase::Unreferenced(since) if since.elapsed() > GRACE => continue,
            _ => {}
        }
        kept.push(command);
    }
    kept
}

#[inline]
fn raw_queue(event: &Event) -> Option<sys::cl_command_queue> {
    // SAFETY: this is the type of the query's result.
    let queue = unsafe { event.typed_info::<sys::cl_command_queue>(sys::CL_EVENT_COMMAND_QUEUE) };
    queue.ok().filter(|queue| !queue.is_null())
}

/// A command that finishes after all that are now in `queue`, which is that of `event`.
#[cfg(selected = "clEnqueueMarker")]
#[inline]
fn marker(event: &Event, queue: sys::cl_command_queue) -> Option<Watched> {
    let mut raw = ptr::null_mut();
    // SAFETY: in PoCL an event keeps its queue alive. On success, the new event is ours.
    let handle = unsafe {
        event
            .handle
            .begin("clEnqueueMarker")
            .check(event.api().clEnqueueMarker(queue, &mut raw))
            .ok()?;
        event.handle.sibling(raw)
    };
    Some(Watched { event: Event { handle }, callback: None, phase: Phase::Unfinished })
}

/// Such a selection cannot make user events either, so no command is ever watched.
#[cfg(not(selected = "clEnqueueMarker"))]
#[inline]
fn marker(_: &Event, _: sys::cl_command_queue) -> Option<Watched> {
    None
}
