//! Between Rust's slices and strings, and C's pointers and counts.

use std::ffi::{c_char, c_void, CStr, CString};
use std::fmt::Debug;
use std::ops::RangeBounds;

use super::{Error, Result};

/// Calls the C function that frees a pointer.
pub(super) type Free<T> = unsafe fn(*mut T);

/// The C library's own `free`, for results that come from `malloc`.
pub(super) unsafe fn free<T>(allocation: *mut T) {
    unsafe extern "C" {
        fn free(allocation: *mut c_void);
    }
    unsafe { free(allocation.cast()) }
}

/// Fails unless C allows the value.
#[inline]
pub(super) fn within(
    function: &'static str,
    what: &str,
    value: i128,
    allowed: impl RangeBounds<i128> + Debug,
) -> Result<()> {
    if allowed.contains(&value) {
        return Ok(());
    }
    Err(Error::other(function, format!("{what} is {value}, and must be in {allowed:?}")))
}

/// How much a closure says that it wrote. C would read past the buffer if that were more than `room`.
#[inline]
pub(super) fn written<N: TryFrom<usize>>(callback: &str, room: usize, written: usize) -> N {
    let count = N::try_from(written).ok().filter(|_| written <= room);
    count
        .unwrap_or_else(|| panic!("the closure for {callback} claims {written} of {room} elements"))
}

/// A slice's length as the integer that C takes it as.
#[inline]
pub(super) fn count<N: TryFrom<usize>>(
    function: &'static str,
    parameter: &str,
    length: usize,
) -> Result<N> {
    N::try_from(length).map_err(|_| {
        Error::other(
            function,
            format!("`{parameter}` has {length} elements, more than C can count"),
        )
    })
}

/// Fails unless two slices that share one count have one length.
#[inline]
pub(super) fn same_length(
    function: &'static str,
    parameter: &str,
    length: usize,
    expected: usize,
) -> Result<()> {
    if length == expected {
        return Ok(());
    }
    Err(Error::other(
        function,
        format!("`{parameter}` has {length} elements, and needs {expected}"),
    ))
}

/// A count that C gave. A negative one counts nothing.
#[inline]
pub(super) fn length(count: impl TryInto<usize>) -> usize {
    count.try_into().unwrap_or(0)
}

/// Null is an empty slice.
///
/// # Safety
///
/// Any other `start` must point to `length` values that live, unchanged, for `'a`.
#[inline]
pub(super) unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    if start.is_null() || length == 0 {
        return &[];
    }
    assert_is_slice(start, length);
    unsafe { std::slice::from_raw_parts(start, length) }
}

#[inline]
fn assert_is_slice<T>(start: *const T, length: usize) {
    let fits = std::alloc::Layout::array::<T>(length).is_ok();
    assert!(fits && start.is_aligned(), "C gave {length} elements at {start:p}, which is no array");
}

/// With `clear`, the memory is zeroed first, since C may not have written it.
///
/// # Safety
///
/// As for [`slice()`], and nothing else may use the memory for `'a`. Zero must be a valid `T`.
#[inline]
pub(super) unsafe fn slice_mut<'a, T>(start: *mut T, length: usize, clear: bool) -> &'a mut [T] {
    if start.is_null() || length == 0 {
        return &mut [];
    }
    assert_is_slice(start, length);
    unsafe {
        start.write_bytes(0, if clear { length } else { 0 });
        std::slice::from_raw_parts_mut(start, length)
    }
}

/// # Safety
///
/// `start` must be null, or a terminated string that lives, unchanged, for `'a`.
#[inline]
pub(super) unsafe fn string<'a>(start: *const c_char) -> Option<&'a CStr> {
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) })
}

/// # Safety
///
/// `start` must be null, or a terminated string.
pub(super) unsafe fn copied_string(start: *const c_char) -> Option<CString> {
    unsafe { string(start) }.map(CStr::to_owned)
}

/// Copies a string, and frees it.
///
/// # Safety
///
/// `start` must be null, or a terminated string that `free` frees.
pub(super) unsafe fn taken_string(start: *const c_char, free: Free<c_char>) -> Option<CString> {
    unsafe { copied_string(start).inspect(|_| free(start.cast_mut())) }
}

/// Copies an array, and frees it.
///
/// # Safety
///
/// `start` must be null, or `length` values that `free` frees.
pub(super) unsafe fn taken_slice<T: Copy>(start: *const T, length: usize, free: Free<T>) -> Vec<T> {
    let copy = unsafe { slice(start, length) }.to_vec();
    if !start.is_null() {
        unsafe { free(start.cast_mut()) };
    }
    copy
}

/// # Safety
///
/// `start` must suit [`slice()`], and each pointer in it must suit [`string`].
pub(super) unsafe fn strings<'a>(
    start: *const *const c_char,
    length: usize,
) -> Vec<Option<&'a CStr>> {
    unsafe { slice(start, length).iter().map(|&start| string(start)).collect() }
}

/// # Safety
///
/// `start` must be null or a list that ends at a null, and each pointer in it must suit [`string`].
pub(super) unsafe fn terminated_strings<'a>(start: *const *const c_char) -> Vec<&'a CStr> {
    if start.is_null() {
        return Vec::new();
    }
    (0..).map_while(|position| unsafe { string(*start.add(position)) }).collect()
}

/// The pointers of `strings`, and a null after them.
pub(super) fn string_pointers(strings: &[&CStr]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}

/// A pointer that its contract says is never null.
#[inline]
#[track_caller]
pub(super) fn not_null<T>(value: Option<T>, what: &str) -> T {
    value.unwrap_or_else(|| panic!("{what} is null, though its contract says that it never is"))
}
