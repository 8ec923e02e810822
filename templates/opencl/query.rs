//! The query protocol: ask for the size, then for the value, and trust neither.

use super::*;

/// A query command with all but its last three arguments: capacity, destination, size written.
pub(super) trait Ask: Fn(usize, *mut c_void, &mut usize) -> sys::cl_int {}

impl<F: Fn(usize, *mut c_void, &mut usize) -> sys::cl_int> Ask for F {}

/// A value of fixed size in a reply.
pub(super) trait Decode: Sized {
    /// The C form. Any bytes are a valid value of it.
    type Raw: Copy;
    const IS_INTEGER: bool = false;
    /// A reply of no bytes means that there is none.
    const IS_OPTIONAL: bool = false;

    /// Whether `raw` is the whole value, though the driver wrote only some of its bytes.
    #[inline]
    fn widens(_raw: Self::Raw) -> bool {
        Self::IS_INTEGER && cfg!(target_endian = "little")
    }

    /// # Safety
    ///
    /// A pointer or handle in `raw` must be null or valid.
    unsafe fn decode(call: Call, raw: Self::Raw) -> Result<Self>;
}

/// The whole of a reply.
pub(super) trait Reply: Sized {
    /// # Safety
    ///
    /// The query's result must have this type.
    unsafe fn fetch(call: Call, ask: impl Ask) -> Result<Self>;
}

impl<T: Decode> Reply for T {
    #[inline]
    unsafe fn fetch(call: Call, ask: impl Ask) -> Result<Self> {
        // SAFETY: any bytes are a valid `Raw`.
        let mut raw: T::Raw = unsafe { std::mem::zeroed() };
        let capacity = size_of::<T::Raw>();
        let mut written = 0;
        call.check(ask(capacity, (&raw mut raw).cast(), &mut written))?;
        // Some drivers answer a 64-bit query with 32 bits.
        let may_be_short = (capacity == 8 && written == 4) || (T::IS_OPTIONAL && written == 0);
        if written != capacity && !(may_be_short && T::widens(raw)) {
            return Err(Error::malformed(call.command(), "the reply has the wrong size"));
        }
        // SAFETY: the caller vouches for the type.
        unsafe { T::decode(call, raw) }
    }
}

impl<T: Decode> Reply for Vec<T> {
    unsafe fn fetch(call: Call, ask: impl Ask) -> Result<Self> {
        // SAFETY: any bytes are a valid `Raw`.
        let list = unsafe { fetch_list::<T::Raw>(call.command(), &ask)? };
        let mut decoded = Vec::with_capacity(list.len());
        for raw in list {
            // SAFETY: the caller vouches for the type.
            decoded.push(unsafe { T::decode(call, raw)? });
        }
        Ok(decoded)
    }
}

impl Reply for String {
    #[inline]
    unsafe fn fetch(call: Call, ask: impl Ask) -> Result<Self> {
        fetch_text(call.command(), &ask)
    }
}

/// What the driver announces and does not write stays zero.
///
/// # Safety
///
/// Any bytes must be a valid `R`.
pub(super) unsafe fn fetch_list<R>(command: &'static str, ask: &dyn Ask) -> Result<Vec<R>> {
    let count = |size: usize| match size.checked_rem(size_of::<R>()) {
        Some(0) => Ok(size / size_of::<R>()),
        _ => Err(Error::malformed(command, "the reply is not a whole number of elements")),
    };
    let mut capacity = 0;
    check(command, ask(0, ptr::null_mut(), &mut capacity))?;
    // SAFETY: as the caller promises.
    let Some(mut list) = (unsafe { zeroed_vec::<R>(count(capacity)?) }) else {
        return Err(Error::out_of_memory(command, ErrorKind::MalformedReply));
    };
    if capacity > 0 {
        let mut written = capacity;
        check(command, ask(capacity, list.as_mut_ptr().cast(), &mut written))?;
        if written > capacity {
            return Err(Error::malformed(command, "the reply is longer than was announced"));
        }
        list.truncate(count(written)?);
    }
    Ok(list)
}

#[inline]
pub(super) fn fetch_text(command: &'static str, ask: &dyn Ask) -> Result<String> {
    // SAFETY: any byte is a `u8`.
    Ok(reply_text(&unsafe { fetch_list(command, ask)? }))
}

/// The text up to the terminator, if there is one.
#[inline]
pub(super) fn reply_text(bytes: &[u8]) -> String {
    let end = bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).into_owned()
}

/// Calls a command that first counts and then fills. The code `none` means an empty list.
///
/// # Safety
///
/// Any bytes must be a valid `R`.
pub(super) unsafe fn count_then_fill<R>(
    command: &'static str,
    none: sys::cl_int,
    ask: &dyn Fn(u32, *mut R, &mut u32) -> sys::cl_int,
) -> Result<Vec<R>> {
    let mut capacity = 0;
    match ask(0, ptr::null_mut(), &mut capacity) {
        0 => {}
        code if code == none => return Ok(Vec::new()),
        code => return Err(Error::driver(command, code)),
    }
    // SAFETY: as the caller promises.
    let Some(mut list) = (unsafe { zeroed_vec::<R>(capacity as usize) }) else {
        return Err(Error::out_of_memory(command, ErrorKind::MalformedReply));
    };
    if capacity > 0 {
        let mut written = capacity;
        check(command, ask(capacity, list.as_mut_ptr(), &mut written))?;
        list.truncate(written as usize);
    }
    Ok(list)
}

/// Replies that are the same in C and in Rust.
macro_rules! plain_replies {
    ($is_integer:literal: $($type:ty),*) => {$(
        impl Decode for $type {
            type Raw = Self;
            const IS_INTEGER: bool = $is_integer;

            #[inline]
            unsafe fn decode(_: Call, raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }
    )*};
}

/// Lets queries return `$name`, which wraps a `$raw`.
macro_rules! integer_reply {
    ($name:ident, $raw:ty) => {
        impl Decode for $name {
            type Raw = $raw;
            const IS_INTEGER: bool = true;

            #[inline]
            unsafe fn decode(_: Call, raw: $raw) -> Result<Self> {
                Ok(Self(raw))
            }
        }
    };
}

plain_replies!(true: u8, u16, u32, u64, usize);
plain_replies!(false: i8, i16, i32, i64, isize, f32, f64);

impl<T> Decode for *mut T {
    type Raw = Self;

    /// Half a pointer is of no use, unless it says that there is none.
    #[inline]
    fn widens(raw: Self::Raw) -> bool {
        raw.is_null()
    }

    #[inline]
    unsafe fn decode(_: Call, raw: Self) -> Result<Self> {
        Ok(raw)
    }
}

impl<T: Pod, const N: usize> Decode for [T; N] {
    type Raw = Self;

    #[inline]
    unsafe fn decode(_: Call, raw: Self) -> Result<Self> {
        Ok(raw)
    }
}

impl Decode for bool {
    type Raw = u32;

    #[inline]
    unsafe fn decode(_: Call, raw: u32) -> Result<Self> {
        Ok(raw != 0)
    }
}

/// A reply that is a list of pointers to strings, which the driver owns.
struct StaticText(String);

impl Decode for StaticText {
    type Raw = *const c_char;

    #[inline]
    unsafe fn decode(call: Call, raw: *const c_char) -> Result<Self> {
        if raw.is_null() {
            return Err(Error::malformed(call.command(), "a string is null"));
        }
        // SAFETY: as the caller promises.
        Ok(Self(reply_text(unsafe { CStr::from_ptr(raw) }.to_bytes())))
    }
}

impl Reply for Vec<String> {
    #[inline]
    unsafe fn fetch(call: Call, ask: impl Ask) -> Result<Self> {
        // SAFETY: as the caller promises.
        let texts = unsafe { Vec::<StaticText>::fetch(call, ask)? };
        Ok(texts.into_iter().map(|text| text.0).collect())
    }
}
