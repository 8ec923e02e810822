//! What every public type around an owned handle has.

use super::*;

/// A public type around an owned handle.
pub(super) trait Object: Sized {
    type Target: Counted;

    fn handle(&self) -> &Owned<Self::Target>;

    #[inline]
    fn as_event(&self) -> Option<&Event> {
        None
    }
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
                self.handle.describe(stringify!($name), f)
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
                self.handle.raw()
            }

            /// The raw commands of this object's platform, less those that no device supports.
            #[inline]
            pub fn api(&self) -> &'static Api {
                self.handle.driver().api()
            }
        }

        impl Object for $name {
            type Target = $target;

            #[inline]
            fn handle(&self) -> &Owned<$target> {
                &self.handle
            }

            #[inline]
            fn as_event(&self) -> Option<&Event> {
                <dyn std::any::Any>::downcast_ref(self)
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                ptr::eq(self.handle.raw(), other.handle.raw())
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                ptr::hash(self.handle.raw(), state);
            }
        }
    };
}

/// Lets `$name`, which implements [`Adopt`], pass to and from raw handles.
macro_rules! raw_ownership {
    ($name:ident, $target:ty, $(#[$condition:meta])*) => {
        impl $name {
            /// Gives the caller a reference, to release or to pass to [`Self::from_raw`].
            ///
            /// A raw handle keeps alive only what it would in C. While it is in use, keep a
            /// [`Context`] for it, since some drivers reject a context that has been released.
            #[inline]
            pub fn into_raw(self) -> *mut $target {
                self.handle.retain_raw()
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
                Self::adopt(unsafe { Owned::new(platform.handle.begin("from_raw"), raw)? })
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
                let call = platform.handle.begin("from_raw_retained");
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
    const IS_OPTIONAL: bool = true;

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
