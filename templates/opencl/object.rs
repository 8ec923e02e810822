//! Owned handles.

use super::*;

/// What a kind of handle points to, and how references to it are counted.
pub(super) trait Counted: Sized + 'static {
    unsafe fn retain(api: &Api, raw: *mut Self) -> sys::cl_int;
    unsafe fn release(api: &Api, raw: *mut Self);
}

/// One reference to a driver's object. It is never null.
pub(super) struct Owned<C: Counted> {
    pub(super) raw: *mut C,
    pub(super) driver: &'static Driver,
}

// SAFETY: OpenCL's commands are thread-safe. The few that are not take `&mut` here, or are unsafe.
unsafe impl<C: Counted> Send for Owned<C> {}
// SAFETY: as above.
unsafe impl<C: Counted> Sync for Owned<C> {}

impl<C: Counted> Owned<C> {
    /// Takes over a reference that the caller has.
    #[inline]
    pub(super) unsafe fn new(call: Call, raw: *mut C) -> Result<Self> {
        if raw.is_null() {
            return Err(Error::malformed(call.command, "the handle is null"));
        }
        Ok(Self { raw, driver: call.driver })
    }

    /// Adds a reference to a live object.
    #[inline]
    pub(super) unsafe fn retained(call: Call, raw: *mut C) -> Result<Self> {
        // SAFETY: as the caller promises.
        unsafe {
            if !raw.is_null() {
                call.check(C::retain(&call.driver.api, raw))?;
            }
            Self::new(call, raw)
        }
    }

    /// Another reference. Unlike `clone`, it does not panic if the driver has no room for one.
    #[inline]
    pub(super) fn share(&self, call: Call) -> Result<Self> {
        // SAFETY: `self` keeps the object alive.
        call.check(unsafe { C::retain(&self.driver.api, self.raw) })?;
        Ok(Self { raw: self.raw, driver: self.driver })
    }

    #[inline]
    fn points_to<Other: Counted>() -> bool {
        TypeId::of::<C>() == TypeId::of::<Other>()
    }

    /// Starts a call to `command`, which `is_present` in the platform's table or not.
    #[inline]
    pub(super) fn call(&self, command: &'static str, is_present: bool) -> Result<Call> {
        if is_present {
            let is_queue = Self::points_to::<sys::_cl_command_queue>();
            let queue = if is_queue { self.raw.cast() } else { ptr::null_mut() };
            Ok(Call { driver: self.driver, command, queue })
        } else {
            Err(Error::unsupported(command))
        }
    }
}

impl<C: Counted> Clone for Owned<C> {
    #[inline]
    fn clone(&self) -> Self {
        // SAFETY: `self` keeps the object alive.
        match unsafe { C::retain(&self.driver.api, self.raw) } {
            0 => Self { raw: self.raw, driver: self.driver },
            code => retain_failed(code),
        }
    }
}

/// A clone with no reference of its own would free the object under the original.
#[cold]
#[inline(never)]
fn retain_failed(code: sys::cl_int) -> ! {
    panic!("cannot retain an OpenCL object: {}", ErrorCode(code))
}

impl<C: Counted> Drop for Owned<C> {
    #[inline]
    fn drop(&mut self) {
        let releases = &self.driver.releases;
        if !Self::points_to::<sys::_cl_event>() && releases.are_held() && releases.defer(self) {
            return;
        }
        // SAFETY: this gives up the reference that `self` is.
        unsafe { C::release(&self.driver.api, self.raw) }
    }
}

/// While a command may be waiting for a user event, OpenCL allows only events to be released.
#[derive(Default)]
pub(super) struct Releases {
    /// How many user events have no status yet. It changes only under the lock.
    pub(super) holds: AtomicUsize,
    pub(super) deferred: Mutex<Vec<Box<dyn Send>>>,
}

impl Releases {
    #[inline]
    pub(super) fn are_held(&self) -> bool {
        self.holds.load(Ordering::Relaxed) > 0
    }

    /// Takes over the reference of a handle that is being dropped, if releases are still held.
    #[cold]
    #[inline(never)]
    fn defer<C: Counted>(&self, handle: &Owned<C>) -> bool {
        let mut deferred = lock(&self.deferred);
        let are_held = self.are_held();
        if are_held {
            deferred.push(Box::new(Owned { raw: handle.raw, driver: handle.driver }));
        }
        are_held
    }
}

/// A public type around an owned handle.
pub(super) trait Object: Sized {
    type Target: Counted;

    fn handle(&self) -> &Owned<Self::Target>;
}

/// An object that can be made from its handle alone.
pub(super) trait Adopt: Object {
    fn adopt(handle: Owned<Self::Target>) -> Result<Self>;

    /// Wraps a handle that was made from `self`, and so may share state with it.
    #[inline]
    fn derive(&self, handle: Owned<Self::Target>) -> Result<Self> {
        Self::adopt(handle)
    }
}

/// Gives `$name`, whose field `handle` owns a `*mut $target`, what all objects have.
macro_rules! object {
    ($name:ident, $target:ty) => {
        object_without_debug!($name, $target);

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.handle.raw).finish()
            }
        }
    };
}

/// Like `object!`, for a type that has more to show than its handle.
macro_rules! object_without_debug {
    ($name:ident, $target:ty) => {
        impl $name {
            /// The raw handle, which is valid while `self` lives.
            #[inline]
            pub fn as_raw(&self) -> *mut $target {
                self.handle.raw
            }

            /// The raw commands of this object's platform, less those it does not support.
            #[inline]
            pub fn api(&self) -> &'static Api {
                &self.handle.driver.api
            }
        }

        impl Object for $name {
            type Target = $target;

            #[inline]
            fn handle(&self) -> &Owned<$target> {
                &self.handle
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                ptr::eq(self.handle.raw, other.handle.raw)
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                ptr::hash(self.handle.raw, state);
            }
        }
    };
}

/// Lets `$name`, which implements [`Adopt`], pass to and from raw handles.
macro_rules! raw_ownership {
    ($name:ident, $target:ty, $(#[$condition:meta])*) => {
        impl $name {
            /// Gives the caller a reference, to release or to pass to [`Self::from_raw`].
            #[inline]
            pub fn into_raw(self) -> *mut $target {
                ManuallyDrop::new(self.handle.clone()).raw
            }

            /// Takes over one reference to `raw`. Null is an error.
            ///
            /// # Safety
            ///
            /// `raw` must be a live object of `platform`, and the caller must own the reference.
            $(#[$condition])*
            #[inline]
            pub unsafe fn from_raw(platform: &Platform, raw: *mut $target) -> Result<Self> {
                // SAFETY: as the caller promises.
                Self::adopt(unsafe { Owned::new(platform.handle.driver.call("from_raw"), raw)? })
            }

            /// Adds a reference to `raw`; the caller keeps its own. Null is an error.
            ///
            /// # Safety
            ///
            /// `raw` must be a live object of `platform`.
            $(#[$condition])*
            #[inline]
            pub unsafe fn from_raw_retained(
                platform: &Platform,
                raw: *mut $target,
            ) -> Result<Self> {
                let call = platform.handle.driver.call("from_raw_retained");
                // SAFETY: as the caller promises.
                Self::adopt(unsafe { Owned::retained(call, raw)? })
            }
        }
    };
}

/// Lets queries return `$name`, which implements [`Adopt`]. A query lends its handles.
macro_rules! object_reply {
    ($name:ident, $target:ty) => {
        impl Decode for $name {
            type Raw = *mut $target;

            #[inline]
            unsafe fn decode(call: Call, raw: Self::Raw) -> Result<Self> {
                // SAFETY: as the caller promises.
                Self::adopt(unsafe { Owned::retained(call, raw)? })
            }
        }
    };
}

/// All of the above, for an object that is nothing but its handle.
macro_rules! plain_object {
    ($name:ident, $target:ty) => {
        object!($name, $target);
        raw_ownership!($name, $target,);
        object_reply!($name, $target);

        impl Adopt for $name {
            #[inline]
            fn adopt(handle: Owned<$target>) -> Result<Self> {
                Ok(Self { handle })
            }
        }
    };
}

impl<C, T: Decode<Raw = *mut C>> Decode for Option<T> {
    type Raw = *mut C;

    #[inline]
    fn widens(raw: *mut C) -> bool {
        <*mut C>::widens(raw)
    }

    #[inline]
    unsafe fn decode(call: Call, raw: *mut C) -> Result<Self> {
        // SAFETY: as the caller promises.
        if raw.is_null() {
            Ok(None)
        } else {
            unsafe { T::decode(call, raw).map(Some) }
        }
    }
}
