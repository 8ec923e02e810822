//! Closures as OpenCL's callbacks.

use super::*;

/// Receives a context's error messages, on any thread.
pub type ErrorHandler = Box<dyn Fn(&str) + Send + Sync>;

type OnceClosure = Box<dyn FnOnce(sys::cl_int) + Send>;
type SharedHandler = Arc<dyn Fn(&str) + Send + Sync>;

static CLOSURES: ClosureTable<OnceClosure> = ClosureTable::new();
static HANDLERS: ClosureTable<SharedHandler> = ClosureTable::new();

/// A closure in one of the tables. Dropping this frees it, as is right if the driver refused it.
pub(super) struct Registered {
    number: usize,
    free: fn(usize),
}

impl Registered {
    /// A closure for [`call_once`] or [`call_once_with_status`].
    #[inline]
    pub(super) fn once(closure: impl FnOnce(sys::cl_int) + Send + 'static) -> Self {
        let number = CLOSURES.insert(Box::new(closure));
        Self { number, free: |number| drop(CLOSURES.take(number)) }
    }

    /// A closure for [`call_with_message`].
    #[inline]
    pub(super) fn repeated(handler: ErrorHandler) -> Self {
        let number = HANDLERS.insert(handler.into());
        Self { number, free: |number| drop(HANDLERS.take(number)) }
    }

    #[inline]
    pub(super) fn user_data(&self) -> *mut c_void {
        ptr::null_mut::<c_void>().wrapping_byte_add(self.number)
    }

    /// Leaves the closure in its table, because the driver has accepted the callback.
    #[inline]
    pub(super) fn keep(self) -> AcceptedCallback {
        AcceptedCallback(ManuallyDrop::new(self).number)
    }

    /// Frees the closure with `context`, or never if the driver cannot say when that is.
    #[cfg(selected = "clSetContextDestructorCallback")]
    #[inline]
    pub(super) fn keep_with(closure: Option<Self>, context: &Context) {
        if let Some(closure) = closure.map(ManuallyDrop::new) {
            let _ = context.set_destructor_callback(|| drop(ManuallyDrop::into_inner(closure)));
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
        (self.free)(self.number);
    }
}

/// The number of a closure that the driver is to call once.
#[derive(Clone, Copy)]
pub(super) struct AcceptedCallback(usize);

impl AcceptedCallback {
    /// Runs the closure, unless it has run already.
    #[inline]
    pub(super) fn run(self, status: sys::cl_int) {
        run_callback(|| {
            if let Some(closure) = CLOSURES.take(self.0) {
                closure(status);
            }
        });
    }
}

pub(super) extern "system" fn call_once<H>(object: H, user_data: *mut c_void) {
    call_once_with_status(object, 0, user_data);
}

pub(super) extern "system" fn call_once_with_status<H>(
    _: H,
    status: sys::cl_int,
    user_data: *mut c_void,
) {
    AcceptedCallback(user_data as usize).run(status);
}

#[inline]
pub(super) unsafe extern "system" fn call_with_message(
    message: *const c_char,
    _: *const c_void,
    _: usize,
    user_data: *mut c_void,
) {
    run_callback(|| {
        let Some(handler) = HANDLERS.get(user_data as usize) else { return };
        // SAFETY: the driver passes a C string.
        let message = if message.is_null() { c"" } else { unsafe { CStr::from_ptr(message) } };
        handler(&message.to_string_lossy());
    });
}

impl Call {
    /// OpenCL leaves it undefined what a blocking call does within a callback.
    #[inline]
    pub(super) fn may_block(self) -> Result<()> {
        let advice =
            "it would block within a callback; enqueue the work and use `on_complete`, or \
                      hand it to another thread";
        self.require(!is_in_callback(), advice)
    }
}
