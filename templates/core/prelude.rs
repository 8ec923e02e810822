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
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, ptr, slice, task};

pub use bytemuck::{self, Pod, Zeroable};

use super::loader::Api;
use super::sys;

/// No code of the user's runs under these locks, so a panic leaves nothing half done.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
