//! Lists in the forms that C takes.

use super::*;

/// A vector of zeros, or `None` if there is no memory for it.
///
/// # Safety
///
/// Zero bytes must be a valid `T`.
pub(super) unsafe fn zeroed_vec<T>(len: usize) -> Option<Vec<T>> {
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

/// An empty list is passed as null, which some libraries demand.
#[inline]
pub(super) fn list_pointer<T>(list: &[T]) -> *const T {
    if list.is_empty() {
        ptr::null()
    } else {
        list.as_ptr()
    }
}

/// A list of C strings.
pub(super) struct Texts {
    pointers: Vec<*const c_char>,
    _owners: Vec<CString>,
}

impl Texts {
    #[inline]
    pub(super) fn new(owners: Vec<CString>) -> Self {
        Self { pointers: owners.iter().map(|text| text.as_ptr()).collect(), _owners: owners }
    }

    #[inline]
    pub(super) fn pointers(&self) -> *const *const c_char {
        list_pointer(&self.pointers)
    }
}

/// A list of byte strings, as their addresses and their lengths.
pub(super) struct Chunks<'a> {
    pointers: Vec<*const u8>,
    lengths: Vec<usize>,
    bytes: PhantomData<&'a [u8]>,
}

impl<'a> Chunks<'a> {
    pub(super) fn new<B: AsRef<[u8]> + ?Sized>(chunks: &[&'a B]) -> Self {
        // A length of zero tells some libraries to look for a terminator.
        let start = |bytes: &[u8]| if bytes.is_empty() { &0 } else { bytes.as_ptr() };
        let (pointers, lengths) =
            chunks.iter().map(|&chunk| chunk.as_ref()).map(|b| (start(b), b.len())).unzip();
        Self { pointers, lengths, bytes: PhantomData }
    }

    #[inline]
    pub(super) fn pointers(&self) -> *const *const u8 {
        list_pointer(&self.pointers)
    }

    #[inline]
    pub(super) fn lengths(&self) -> *const usize {
        list_pointer(&self.lengths)
    }
}
