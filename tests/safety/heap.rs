//! What the current thread does with Rust's heap. The stub has a heap of its own.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static WATCHED: Cell<Option<usize>> = const { Cell::new(None) };
}

struct Watchful;

#[global_allocator]
static ALLOCATOR: Watchful = Watchful;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Watchful {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        WATCHED.set(WATCHED.get().filter(|&watched| watched != start.addr()));
        unsafe { System.dealloc(start, layout) }
    }
}

pub fn allocations_of<T>(work: impl FnOnce() -> T) -> (usize, T) {
    let before = ALLOCATIONS.get();
    let result = work();
    (ALLOCATIONS.get() - before, result)
}

/// A vector, of which [`is_watched_vector_freed`] tells from now on.
pub fn watched_vector(len: usize) -> Vec<u32> {
    let vector = vec![0; len];
    WATCHED.set(Some(vector.as_ptr().addr()));
    vector
}

pub fn is_watched_vector_freed() -> bool {
    WATCHED.get().is_none()
}
