//! What every part of the safe module can name.

use std::any::TypeId;
use std::collections::VecDeque;
use std::ffi::{c_char, c_void, CStr, CString};
use std::future::{Future, IntoFuture};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{Bound, Deref, DerefMut, Range, RangeBounds};
use std::pin::Pin;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::{fmt, ptr, slice, task};

pub use bytemuck::{self, Pod};

use super::loader::Api;
use super::sys;

/// No code of the user's runs under these locks, so a panic leaves nothing half done.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A vector of zeros, or `None` if there is no memory for it.
///
/// # Safety
///
/// Zero bytes must be a valid `T`.
unsafe fn zeroed_vec<T>(len: usize) -> Option<Vec<T>> {
    let layout = std::alloc::Layout::array::<T>(len).ok()?;
    if layout.size() == 0 {
        return Some(Vec::new());
    }
    // SAFETY: the layout is not empty, and is the one that a vector of this capacity has.
    unsafe {
        let start = std::alloc::alloc_zeroed(layout).cast::<T>();
        (!start.is_null()).then(|| Vec::from_raw_parts(start, len, len))
    }
}

/// OpenCL wants null for an empty list.
#[inline]
fn list_pointer<T>(list: &[T]) -> *const T {
    if list.is_empty() {
        ptr::null()
    } else {
        list.as_ptr()
    }
}
