//! Spreads independent work over the cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Workers get the stack of a main thread, so that the limits on nesting hold on both alike.
const STACK_BYTES: usize = 8 << 20;

/// Maps `items` on several threads. The results keep the order of the items.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let drain = || {
        let take = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            items.get(index).map(|item| (index, work(item)))
        };
        std::iter::from_fn(take).collect::<Vec<_>>()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len()).min(8);
    let mut results = thread::scope(|scope| {
        let workers: Vec<_> = (1..threads).filter_map(|_| spawn(scope, drain)).collect();
        let mut results = drain();
        results.extend(workers.into_iter().flat_map(finish));
        results
    });
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Runs `first` on a thread of its own while this one runs `second`.
pub fn join<A: Send, B>(first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let worker = spawn(scope, &first);
        let second = second();
        (worker.map_or_else(&first, finish), second)
    })
}

/// `None` if no thread can start; the caller then does the work itself.
fn spawn<'scope, R: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    work: impl FnOnce() -> R + Send + 'scope,
) -> Option<thread::ScopedJoinHandle<'scope, R>> {
    thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()
}

fn finish<R>(worker: thread::ScopedJoinHandle<'_, R>) -> R {
    worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}
