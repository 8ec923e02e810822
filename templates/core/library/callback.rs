//! Rust closures that C calls through a pointer to user data.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::c_void;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};
use std::sync::{Arc, Mutex, PoisonError};

thread_local! {
    /// The first panic of a closure on this thread that has not yet been passed on.
    static PANIC: Cell<Option<Box<dyn Any + Send>>> = const { Cell::new(None) };
    /// The closures that this thread is in.
    static RUNNING: RefCell<Vec<*const Slot>> = const { RefCell::new(Vec::new()) };
}

/// Runs a call into C, and then resumes a panic that a closure raised within it.
#[inline]
pub(super) fn relay_panic<R>(call: impl FnOnce() -> R) -> R {
    let result = call();
    resume_panic();
    result
}

/// A second panic would abort the process, so one that is raised while unwinding is dropped.
#[inline]
pub(super) fn resume_panic() {
    match PANIC.try_with(Cell::take) {
        Ok(Some(payload)) if !std::thread::panicking() => resume_unwind(payload),
        _ => {}
    }
}

/// What a pointer to user data points to: a closure for each callback that shares the pointer.
pub(super) struct Closures {
    slots: Mutex<HashMap<&'static str, Arc<Slot>>>,
}

/// A `Box<Box<dyn FnMut(…)>>` whose type only its key tells.
struct Slot {
    closure: *mut (),
    drop: unsafe fn(*mut ()),
    in_use: Mutex<()>,
}

// SAFETY: `in_use` lets one thread at a time call the closure. A shim asks for `Send` unless C
// calls the closure, and its owner drops it, only on the thread that made it.
unsafe impl Send for Slot {}
unsafe impl Sync for Slot {}

impl Drop for Slot {
    fn drop(&mut self) {
        // SAFETY: `insert` paired the two.
        unsafe { (self.drop)(self.closure) }
    }
}

impl Closures {
    pub(super) fn new() -> Arc<Self> {
        Arc::new(Self { slots: Mutex::default() })
    }

    pub(super) fn user_data(self: &Arc<Self>) -> *mut c_void {
        Arc::as_ptr(self).cast_mut().cast()
    }

    /// Stores a closure, in place of any other under `key`.
    ///
    /// # Safety
    ///
    /// What the closure borrows must outlive every call of it, and its drop.
    pub(super) unsafe fn insert<F: ?Sized>(&self, key: &'static str, closure: Box<F>) {
        unsafe fn drop_closure<F: ?Sized>(closure: *mut ()) {
            // SAFETY: `insert` made the pointer from a box of this type.
            drop(unsafe { Box::from_raw(closure.cast::<Box<F>>()) });
        }
        let closure = Box::into_raw(Box::new(closure)).cast();
        let slot = Arc::new(Slot { closure, drop: drop_closure::<F>, in_use: Mutex::new(()) });
        // The old closure is dropped after the lock is released, since that runs the user's code.
        let old = self.slots.lock().unwrap_or_else(PoisonError::into_inner).insert(key, slot);
        drop(old);
    }

    /// Hands the closure under `key` to `call`. If it panics, C gets `fallback`, and the panic waits
    /// for [`relay_panic`].
    ///
    /// # Safety
    ///
    /// `user_data` must come from a live `Closures`, whose closure under `key` is an `F`.
    pub(super) unsafe fn run<F: ?Sized, R>(
        user_data: *const c_void,
        key: &'static str,
        fallback: R,
        call: impl FnOnce(&mut F) -> R,
    ) -> R {
        // SAFETY: the caller promises it.
        let closures = unsafe { &*user_data.cast::<Self>() };
        let depth = RUNNING.try_with(|running| running.borrow().len()).unwrap_or(0);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let slot =
                Arc::clone(&closures.slots.lock().unwrap_or_else(PoisonError::into_inner)[key]);
            let is_running = RUNNING.with_borrow(|running| running.contains(&Arc::as_ptr(&slot)));
            assert!(!is_running, "the closure for {key} was called from within itself");
            RUNNING.with_borrow_mut(|running| running.push(Arc::as_ptr(&slot)));
            // A closure that has panicked poisons the lock, and is not called again.
            let _turn = slot.in_use.lock().ok()?;
            // SAFETY: the caller promises the type, and the lock makes this the only reference.
            Some(call(unsafe { &mut **slot.closure.cast::<Box<F>>() }))
        }));
        let _ = RUNNING.try_with(|running| running.borrow_mut().truncate(depth));
        let reply = outcome.unwrap_or_else(|payload| {
            let _ = PANIC.try_with(|first| first.set(first.take().or(Some(payload))));
            None
        });
        reply.unwrap_or(fallback)
    }
}
