//! The user events that have no status yet, and the releases that wait for them.
//!
//! OpenCL leaves it undefined to release anything but an event while a command waits for a user
//! event. So an object that is dropped is held back until the events that commands of its context
//! were waiting for at that moment have been set. Later events do not concern it.

use super::*;
use std::sync::atomic::AtomicBool;

#[derive(Default)]
pub(super) struct UnsetEvents {
    /// These two repeat what `state` says, so that the usual case takes no lock.
    has_any: AtomicBool,
    is_any_waited_for: AtomicBool,
    /// A user event of this context has been given a negative status at some time.
    has_any_failed: AtomicBool,
    state: Mutex<State>,
}

/// An event draws a ticket when a command first waits for it. The tickets count up from zero.
#[derive(Default)]
struct State {
    /// By the address of the event.
    events: NumberMap<UnsetEvent>,
    /// The tickets of the events that are still unset.
    open_tickets: NumberMap<()>,
    /// The lowest of those, or `next_ticket` if there is none.
    oldest_ticket: usize,
    next_ticket: usize,
    /// Oldest first.
    held: VecDeque<HeldRelease>,
}

#[derive(Default)]
struct UnsetEvent {
    ticket: Option<usize>,
    callbacks: Vec<AcceptedCallback>,
}

struct HeldRelease {
    /// The release is due when `oldest_ticket` has reached this.
    next_ticket: usize,
    _release_on_drop: Box<dyn Send>,
}

/// What is left to do for an event that has got its status. Dropping it makes the due releases.
pub(super) struct SetEvent {
    pub(super) was_waited_for: bool,
    pub(super) callbacks: Vec<AcceptedCallback>,
    _due: Vec<HeldRelease>,
}

// Nothing is released under the lock: a release may run a callback, which may drop more.
impl UnsetEvents {
    /// Whether releases are being held back.
    #[inline]
    pub(super) fn is_any_waited_for(&self) -> bool {
        self.is_any_waited_for.load(Ordering::Relaxed)
    }

    #[inline]
    pub(super) fn has_any_failed(&self) -> bool {
        self.has_any_failed.load(Ordering::Relaxed)
    }

    #[inline]
    pub(super) fn add(&self, event: &Event) {
        let mut state = lock(&self.state);
        state.events.insert(event.as_raw() as usize, UnsetEvent::default());
        self.has_any.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub(super) fn contains(&self, event: &Event) -> bool {
        lock(&self.state).events.contains_key(&(event.as_raw() as usize))
    }

    /// Notes that a command is about to wait for `event`, which may be of any kind.
    #[inline]
    pub(super) fn note_waited_for(&self, event: &Event) {
        if !self.has_any.load(Ordering::Relaxed) {
            return;
        }
        let state = &mut *lock(&self.state);
        let Some(unset) = state.events.get_mut(&(event.as_raw() as usize)) else { return };
        if unset.ticket.is_none() {
            unset.ticket = Some(state.next_ticket);
            state.open_tickets.insert(state.next_ticket, ());
            state.next_ticket = state.next_ticket.wrapping_add(1);
            self.is_any_waited_for.store(true, Ordering::Relaxed);
        }
    }

    /// Keeps the callback with `event`, and tells whether that is one of these events.
    #[inline]
    pub(super) fn note_callback(&self, event: &Event, callback: AcceptedCallback) -> bool {
        if !self.has_any.load(Ordering::Relaxed) {
            return false;
        }
        let mut state = lock(&self.state);
        let unset = state.events.get_mut(&(event.as_raw() as usize));
        unset.map(|unset| unset.callbacks.push(callback)).is_some()
    }

    /// Notes that one of the events is about to be given a negative status.
    #[inline]
    pub(super) fn note_failure(&self) {
        self.has_any_failed.store(true, Ordering::Relaxed);
    }

    /// Forgets an event that has got its status.
    #[inline]
    pub(super) fn remove(&self, event: &Event) -> SetEvent {
        let state = &mut *lock(&self.state);
        let unset = remove_and_shrink(&mut state.events, event.as_raw() as usize);
        let UnsetEvent { ticket, callbacks } = unset.unwrap_or_default();
        if let Some(ticket) = ticket {
            remove_and_shrink(&mut state.open_tickets, ticket);
        }
        let mut due = Vec::new();
        while state.oldest_ticket != state.next_ticket
            && !state.open_tickets.contains_key(&state.oldest_ticket)
        {
            state.oldest_ticket = state.oldest_ticket.wrapping_add(1);
            while state.held.front().is_some_and(|held| held.next_ticket == state.oldest_ticket) {
                due.extend(state.held.pop_front());
            }
        }
        self.has_any.store(!state.events.is_empty(), Ordering::Relaxed);
        self.is_any_waited_for.store(!state.open_tickets.is_empty(), Ordering::Relaxed);
        SetEvent { was_waited_for: ticket.is_some(), callbacks, _due: due }
    }

    /// Drops `release` once the events that are waited for now have been set.
    #[inline]
    pub(super) fn hold_back(&self, release: Box<dyn Send>) {
        let mut state = lock(&self.state);
        if state.open_tickets.is_empty() {
            drop(state);
            drop(release);
        } else {
            let next_ticket = state.next_ticket;
            state.held.push_back(HeldRelease { next_ticket, _release_on_drop: release });
        }
    }
}
