//! What owns a C object, and frees it once.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use super::callback::{resume_panic, Closures};
use super::convert::{self, Free};

/// A pointer to a live C object, with all that must stay alive as long as the object.
///
/// `'a` is the life of the borrows that C keeps in it. Since this type has `Drop`, they must last
/// until the object has been freed.
pub(super) struct Handle<'a, T> {
    raw: NonNull<T>,
    /// `None` if something else frees the object.
    free: Option<Free<T>>,
    /// Frees the memory of an object that the caller allocates.
    deallocate: Option<Free<T>>,
    closures: Vec<Arc<Closures>>,
    /// The closures of an object that has one pointer to user data for all its callbacks.
    shared_closures: Option<Arc<Closures>>,
    borrows: PhantomData<&'a ()>,
}

impl<T> Handle<'_, T> {
    /// `None` for a null pointer.
    ///
    /// # Safety
    ///
    /// `raw` must be null, or an object that lives until `free` destroys it. Without `free`, it must
    /// outlive the handle.
    #[inline]
    pub(super) unsafe fn new(raw: *const T, free: Option<Free<T>>) -> Option<Self> {
        NonNull::new(raw.cast_mut()).map(|raw| Self::with(raw, free, None))
    }

    /// Zeroed memory that never moves, for a C function to make an object in.
    pub(super) fn allocate() -> Self {
        unsafe fn deallocate<T>(raw: *mut T) {
            // SAFETY: `allocate` made the pointer from a box of this type.
            drop(unsafe { Box::from_raw(raw.cast::<MaybeUninit<T>>()) });
        }
        let raw = NonNull::from(Box::leak(Box::new(MaybeUninit::<T>::zeroed()))).cast();
        Self::with(raw, None, Some(deallocate))
    }

    #[inline]
    fn with(raw: NonNull<T>, free: Option<Free<T>>, deallocate: Option<Free<T>>) -> Self {
        let closures = Vec::new();
        Self { raw, free, deallocate, closures, shared_closures: None, borrows: PhantomData }
    }

    /// # Safety
    ///
    /// `free` must be right for the object that the memory now holds.
    pub(super) unsafe fn set_free(&mut self, free: Free<T>) {
        self.free = Some(free);
    }

    #[inline]
    pub(super) fn raw(&self) -> *mut T {
        self.raw.as_ptr()
    }

    /// For a call that destroys the object. What it kept alive is dropped with the handle.
    #[inline]
    pub(super) fn disown(&mut self) -> *mut T {
        self.free = None;
        self.raw()
    }

    /// For an object that lives on in C. What it keeps alive is leaked, as it may still be used.
    pub(super) fn into_raw(self) -> *mut T {
        std::mem::ManuallyDrop::new(self).raw()
    }

    pub(super) fn keep(&mut self, closures: &Arc<Closures>) {
        self.closures.push(Arc::clone(closures));
    }

    pub(super) fn shared_closures(&mut self) -> Arc<Closures> {
        Arc::clone(self.shared_closures.get_or_insert_with(Closures::new))
    }
}

impl<T> Drop for Handle<'_, T> {
    fn drop(&mut self) {
        // The closures are dropped after this, since a destructor may still call them.
        for free in [self.free, self.deallocate].into_iter().flatten() {
            // SAFETY: `new` and `set_free` were promised that it fits, and the object is not used again.
            unsafe { free(self.raw()) };
        }
        if self.free.is_some() {
            resume_panic();
        }
    }
}

impl<T> std::fmt::Debug for Handle<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.raw.fmt(f)
    }
}

/// An object that something else owns. It frees nothing, and gives only `&T`, since `&mut T` would
/// let the object be swapped out of it.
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

/// A list of objects that something else owns.
///
/// # Safety
///
/// `start` must suit [`convert::slice`], and each object must live for `'a`.
pub(super) unsafe fn borrow_each<'a, 'h, T: 'a, O>(
    start: *const *const T,
    length: usize,
    wrap: fn(Handle<'h, T>) -> O,
    what: &str,
) -> Vec<Borrowed<'a, O>> {
    let borrow =
        |&raw| Borrowed::new(wrap(convert::not_null(unsafe { Handle::new(raw, None) }, what)));
    unsafe { convert::slice(start, length) }.iter().map(borrow).collect()
}
