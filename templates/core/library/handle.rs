//! What owns a C object, and frees it once.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use super::super::loader::Api;
use super::callback::{relay_panic, Closures};
use super::Library;

/// Calls the C function that destroys an object.
pub(super) type Free<T> = unsafe fn(&Api, *mut T);

/// Ties an object to the borrows that C keeps in it. The lifetime can neither grow nor shrink.
pub(super) type Keeps<'a> = PhantomData<fn(&'a ()) -> &'a ()>;

/// A pointer to a live C object, with all that must stay alive as long as the object.
pub(super) struct Handle<T> {
    raw: NonNull<T>,
    library: Library,
    /// `None` if something else frees the object.
    free: Option<Free<T>>,
    closures: Vec<Arc<Closures>>,
    /// The closures of an object that has one pointer to user data for all its callbacks.
    shared_closures: Option<Arc<Closures>>,
    /// Frees the memory of an object that the caller allocates.
    deallocate: Option<unsafe fn(*mut T)>,
}

impl<T> Handle<T> {
    /// `None` for a null pointer.
    ///
    /// # Safety
    ///
    /// `raw` must be null, or an object of `library` that lives until `free` destroys it. Without
    /// `free`, it must outlive the handle.
    #[inline]
    pub(super) unsafe fn new(
        library: Library,
        raw: *const T,
        free: Option<Free<T>>,
    ) -> Option<Self> {
        let raw = NonNull::new(raw.cast_mut())?;
        Some(Self {
            raw,
            library,
            free,
            closures: Vec::new(),
            shared_closures: None,
            deallocate: None,
        })
    }

    /// Zeroed memory that never moves, for a C function to make an object in.
    pub(super) fn allocate(library: Library) -> Self {
        unsafe fn deallocate<T>(raw: *mut T) {
            // SAFETY: `allocate` made the pointer from a box of this type.
            drop(unsafe { Box::from_raw(raw.cast::<MaybeUninit<T>>()) });
        }
        let raw = NonNull::from(Box::leak(Box::new(MaybeUninit::<T>::zeroed()))).cast();
        let deallocate = Some(deallocate::<T> as unsafe fn(*mut T));
        Self { raw, library, free: None, closures: Vec::new(), shared_closures: None, deallocate }
    }

    /// # Safety
    ///
    /// `free` must be right for the object that the memory now holds.
    pub(super) unsafe fn set_free(&mut self, free: Option<Free<T>>) {
        self.free = free;
    }

    #[inline]
    pub(super) fn raw(&self) -> *mut T {
        self.raw.as_ptr()
    }

    #[inline]
    pub(super) fn library(&self) -> Library {
        self.library
    }

    /// For a call that destroys the object. What it kept alive is dropped with the handle.
    #[inline]
    pub(super) fn disown(&mut self) -> *mut T {
        self.free = None;
        self.raw()
    }

    /// For an owner that lives on in C. What the object keeps alive is leaked, as it may still be used.
    pub(super) fn into_raw(self) -> *mut T {
        std::mem::ManuallyDrop::new(self).raw()
    }

    pub(super) fn keep(&mut self, closures: &Arc<Closures>) {
        self.closures.push(Arc::clone(closures));
    }

    pub(super) fn shared_closures(&mut self) -> Arc<Closures> {
        Arc::clone(self.shared_closures.get_or_insert_with(|| Closures::new(self.library)))
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        let Self { raw, library, free, deallocate, .. } = *self;
        // SAFETY: `new` and `set_free` were promised that `free` fits, and the object is not used again.
        relay_panic(|| unsafe {
            free.inspect(|free| free(library.api(), raw.as_ptr()));
            deallocate.inspect(|deallocate| deallocate(raw.as_ptr()));
        });
    }
}

impl<T> std::fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.raw.fmt(f)
    }
}

/// An object that something else owns. It gives `&T`, and frees nothing.
#[derive(Debug)]
pub struct Borrowed<'a, T> {
    object: T,
    owner: PhantomData<&'a T>,
}

impl<T> Borrowed<'_, T> {
    #[inline]
    pub(super) fn new(object: T) -> Self {
        Self { object, owner: PhantomData }
    }
}

impl<T> Deref for Borrowed<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.object
    }
}
