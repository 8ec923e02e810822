//! Between Rust's slices and strings, and C's pointers and counts.

use std::ffi::{c_char, c_void, CStr, CString};

use super::{Error, Result};

unsafe extern "C" {
    /// The C library's own, for results that come from `malloc`.
    pub(super) fn free(allocation: *mut c_void);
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
    unsafe { std::slice::from_raw_parts(start, length) }
}

/// With `clear`, the memory is zeroed first, since C may not have written it.
///
/// # Safety
///
/// As for [`slice`], and nothing else may use the memory for `'a`. Zero must be a valid `T`.
#[inline]
pub(super) unsafe fn slice_mut<'a, T>(start: *mut T, length: usize, clear: bool) -> &'a mut [T] {
    if start.is_null() || length == 0 {
        return &mut [];
    }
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

/// A list of strings. Without a length, it ends at the first null.
///
/// # Safety
///
/// `start` must be null or such a list, and each pointer in it must suit [`string`].
pub(super) unsafe fn strings<'a>(
    start: *const *const c_char,
    length: Option<usize>,
) -> Vec<Option<&'a CStr>> {
    let positions = 0..if start.is_null() { 0 } else { length.unwrap_or(usize::MAX) };
    let all = positions.map(|position| unsafe { string(*start.add(position)) });
    all.take_while(|string| string.is_some() || length.is_some()).collect()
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
