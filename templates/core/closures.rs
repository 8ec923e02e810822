//! Closures that a C library calls back.
//!
//! The library is given a number as its user data, never a pointer. So a closure is freed once, and
//! not before it has run, whether the library calls inline, late, repeatedly or never.

use super::*;
use std::cell::Cell;

const SHARDS: usize = 64;

/// The closures that wait to be called, by number.
///
/// Each operation takes constant time. Each thread inserts into a shard of its own, unless there
/// are more threads than shards, so unrelated threads do not wait for each other.
pub(super) struct ClosureTable<T> {
    shards: [Mutex<Shard<T>>; SHARDS],
}

struct Shard<T> {
    insertions: usize,
    /// It is made on first use, because a map cannot be made in a constant.
    waiting: Option<NumberMap<T>>,
}

thread_local! {
    static OWN_SHARD: usize = {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        THREADS.fetch_add(1, Ordering::Relaxed) % SHARDS
    };
    static IS_IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

// No closure is run or dropped under a shard's lock: either may insert or take another.
impl<T> ClosureTable<T> {
    pub(super) const fn new() -> Self {
        Self { shards: [const { Mutex::new(Shard { insertions: 0, waiting: None }) }; SHARDS] }
    }

    /// Gives the closure's number, which is never zero. Its remainder names the shard.
    pub(super) fn insert(&self, closure: T) -> usize {
        let index = OWN_SHARD.with(|index| *index);
        let Shard { insertions, waiting } = &mut *lock(&self.shards[index]);
        let waiting = waiting.get_or_insert_with(NumberMap::default);
        loop {
            *insertions = insertions.wrapping_add(1);
            let number = insertions.wrapping_mul(SHARDS) + index;
            if number != 0 && !waiting.contains_key(&number) {
                waiting.insert(number, closure);
                return number;
            }
        }
    }

    /// Removes a closure. A call that comes late or twice finds nothing.
    pub(super) fn take(&self, number: usize) -> Option<T> {
        remove_and_shrink(lock(&self.shards[number % SHARDS]).waiting.as_mut()?, number)
    }

    /// A copy of a closure that may be called many times, and so stays in the table.
    pub(super) fn get(&self, number: usize) -> Option<T>
    where
        T: Clone,
    {
        lock(&self.shards[number % SHARDS]).waiting.as_ref()?.get(&number).cloned()
    }
}

/// Runs the user's code for the library. A panic is reported by the panic hook, and stops here.
pub(super) fn run_callback(callback: impl FnOnce()) {
    use std::panic::{catch_unwind, AssertUnwindSafe};
    let was_in_callback = IS_IN_CALLBACK.replace(true);
    if let Err(payload) = catch_unwind(AssertUnwindSafe(callback)) {
        // Dropping the payload can panic in its turn.
        std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(payload))));
    }
    IS_IN_CALLBACK.set(was_in_callback);
}

/// Whether this thread is within [`run_callback`].
#[inline]
pub(super) fn is_in_callback() -> bool {
    IS_IN_CALLBACK.get()
}
