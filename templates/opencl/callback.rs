//! Closures as callbacks.
//!
//! The driver is given a number, never a pointer. So a closure is freed once, and not before it has
//! run, whether the driver calls inline, late, repeatedly or never.

use super::*;

/// Receives a context's error messages, on any thread.
pub type ErrorHandler = Box<dyn Fn(&str) + Send + Sync>;

pub(super) enum Closure {
    Once(Box<dyn FnOnce(sys::cl_int) + Send>),
    Repeated(Arc<dyn Fn(&str) + Send + Sync>),
}

/// The closures that wait to be called, in the order of their numbers. Drivers are given the
/// number and not a pointer, so a call that comes late or twice finds nothing to run.
struct Closures {
    last_number: usize,
    waiting: VecDeque<(usize, Closure)>,
}

static CLOSURES: Mutex<Closures> =
    Mutex::new(Closures { last_number: 0, waiting: VecDeque::new() });

thread_local!(pub(super) static IN_CALLBACK: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });

impl Closures {
    #[inline]
    pub(super) fn position(&self, number: usize) -> Result<usize, usize> {
        self.waiting.binary_search_by_key(&number, |entry| entry.0)
    }

    #[inline]
    pub(super) fn take(number: usize) -> Option<Closure> {
        let mut closures = lock(&CLOSURES);
        let position = closures.position(number).ok()?;
        closures.waiting.remove(position).map(|entry| entry.1)
    }
}

/// A closure's number. Dropping it frees the closure, as is right when the driver refused it.
pub(super) struct Registered(usize);

impl Registered {
    #[inline]
    pub(super) fn new(closure: Closure) -> Self {
        let mut closures = lock(&CLOSURES);
        loop {
            let number = closures.last_number.wrapping_add(1);
            closures.last_number = number;
            if let Err(position) = closures.position(number) {
                closures.waiting.insert(position, (number, closure));
                return Self(number);
            }
        }
    }

    #[inline]
    pub(super) fn once(closure: impl FnOnce(sys::cl_int) + Send + 'static) -> Self {
        Self::new(Closure::Once(Box::new(closure)))
    }

    #[inline]
    pub(super) fn repeated(handler: ErrorHandler) -> Self {
        Self::new(Closure::Repeated(handler.into()))
    }

    #[inline]
    pub(super) fn user_data(&self) -> *mut c_void {
        ptr::null_mut::<c_void>().wrapping_byte_add(self.0)
    }

    /// The driver has accepted the callback.
    #[inline]
    pub(super) fn keep(self) {
        std::mem::forget(self);
    }

    /// Frees the closure with `context`, or never if the driver cannot say when that is.
    #[cfg(selected = "clSetContextDestructorCallback")]
    #[inline]
    pub(super) fn keep_with(closure: Option<Self>, context: &Context) {
        if let Some(number) = closure.map(|closure| ManuallyDrop::new(closure).0) {
            let _ = context.set_destructor_callback(move || drop(Self(number)));
        }
    }

    /// This version of OpenCL cannot say when a context is gone.
    #[cfg(not(selected = "clSetContextDestructorCallback"))]
    #[inline]
    pub(super) fn keep_with(closure: Option<Self>, _: &Context) {
        std::mem::forget(closure);
    }
}

impl Drop for Registered {
    #[inline]
    fn drop(&mut self) {
        drop(Closures::take(self.0));
    }
}

/// Runs the user's code for the driver. A panic is reported by the panic hook, and stops here.
fn run_callback(callback: impl FnOnce()) {
    use std::panic::{catch_unwind, AssertUnwindSafe};
    let was_in_callback = IN_CALLBACK.replace(true);
    if let Err(payload) = catch_unwind(AssertUnwindSafe(callback)) {
        // Dropping the payload can panic in its turn.
        std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(payload))));
    }
    IN_CALLBACK.set(was_in_callback);
}

pub(super) extern "system" fn call_once<H>(object: H, user_data: *mut c_void) {
    call_once_with_status(object, 0, user_data);
}

pub(super) extern "system" fn call_once_with_status<H>(
    _: H,
    status: sys::cl_int,
    user_data: *mut c_void,
) {
    run_callback(|| {
        if let Some(Closure::Once(closure)) = Closures::take(user_data as usize) {
            closure(status);
        }
    });
}

#[inline]
pub(super) unsafe extern "system" fn call_with_message(
    message: *const c_char,
    _: *const c_void,
    _: usize,
    user_data: *mut c_void,
) {
    run_callback(|| {
        let closures = lock(&CLOSURES);
        let Ok(position) = closures.position(user_data as usize) else { return };
        let Closure::Repeated(handler) = &closures.waiting[position].1 else { return };
        let handler = Arc::clone(handler);
        drop(closures);
        // SAFETY: the driver passes a C string.
        let message = if message.is_null() { c"" } else { unsafe { CStr::from_ptr(message) } };
        handler(&message.to_string_lossy());
    });
}

impl Call {
    /// OpenCL leaves it undefined what a blocking call does within a callback.
    #[inline]
    pub(super) fn may_block(self) -> Result<()> {
        self.require(!IN_CALLBACK.get(), "a callback must not make a call that blocks")
    }
}
