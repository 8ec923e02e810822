//! Memory objects and typed buffers.

#![requires(
    clRetainMemObject,
    clReleaseMemObject,
    clGetMemObjectInfo,
    CL_MEM_TYPE,
    CL_MEM_SIZE,
    CL_MEM_USE_HOST_PTR,
    CL_MEM_COPY_HOST_PTR,
    CL_MEM_OBJECT_BUFFER
)]
#![mirrors(cl_buffer_region, 16, origin, size)]

use super::*;

/// A memory object of any kind: what a [`Buffer`] and an [`Image`] dereference to.
#[doc(alias = "cl_mem")]
#[derive(Clone)]
pub struct Mem {
    pub(super) handle: Owned<sys::_cl_mem>,
    pub(super) usage: Arc<Usage>,
    /// It lies within these bytes of its allocation.
    span: Range<usize>,
}

object!(Mem, sys::_cl_mem);
raw_ownership!(
    Mem,
    sys::_cl_mem,
    /// Its contents, and those of any object that it is a part of, must be initialised before they
    /// are read. While it is mapped through the result, nothing else may use its memory, and the
    /// other way round.
);

impl Adopt for Mem {
    #[inline]
    fn adopt(handle: Owned<sys::_cl_mem>) -> Result<Self> {
        Ok(Self { handle, usage: Arc::default(), span: 0..usize::MAX })
    }

    #[inline]
    fn derive(&self, handle: Owned<sys::_cl_mem>) -> Result<Self> {
        Ok(Self { handle, usage: Arc::clone(&self.usage), span: self.span.clone() })
    }
}

impl Mem {
    /// For a query that names another object over the same memory.
    #[inline]
    pub(super) unsafe fn relative(&self, call: Call, raw: sys::cl_mem) -> Result<Option<Self>> {
        if raw.is_null() {
            return Ok(None);
        }
        // SAFETY: as the caller promises.
        let handle = unsafe { Owned::retained(call, raw)? };
        Ok(Some(Self { handle, usage: Arc::clone(&self.usage), span: 0..usize::MAX }))
    }

    /// OpenCL checks a copy within one object, and leaves one between its aliases undefined.
    #[inline]
    pub(super) fn keep_apart(&self, call: Call, other: &Self) -> Result<()> {
        let overlap = self.span.start < other.span.end && other.span.start < self.span.end;
        let are_aliases = Arc::ptr_eq(&self.usage, &other.usage) && self != other && overlap;
        call.require(!are_aliases, "two different objects share their memory")
    }

    #[inline]
    pub(super) fn access(&self, call: Call) -> Result<Access<'_>> {
        self.usage.access(call)
    }

    #[inline]
    pub(super) fn access_all<'a>(call: Call, objects: &[&'a Self]) -> Result<Vec<Access<'a>>> {
        objects.iter().map(|object| object.access(call)).collect()
    }
}

/// Lets a kind of memory object, whose field `mem` is the [`Mem`], stand for one.
macro_rules! memory_kind {
    ($name:ident $(<$element:ident>)?) => {
        impl$(<$element>)? Deref for $name$(<$element>)? {
            type Target = Mem;

            #[inline]
            fn deref(&self) -> &Mem {
                &self.mem
            }
        }

        impl$(<$element>)? From<$name$(<$element>)?> for Mem {
            #[inline]
            fn from(object: $name$(<$element>)?) -> Self {
                object.mem
            }
        }

        impl$(<$element>)? Object for $name$(<$element>)? {
            type Target = sys::_cl_mem;

            #[inline]
            fn handle(&self) -> &Owned<sys::_cl_mem> {
                &self.mem.handle
            }
        }

        impl$(<$element>)? fmt::Debug for $name$(<$element>)? {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.mem.handle.raw).finish()
            }
        }
    };
}

/// An array of `T` in a context's memory. A clone is another handle to the same array.
#[derive(Clone)]
pub struct Buffer<T> {
    pub(super) mem: Mem,
    /// In bytes.
    pub(super) capacity: usize,
    element: PhantomData<fn() -> T>,
}

memory_kind!(Buffer<T>);

impl<T: Pod> Buffer<T> {
    #[inline]
    pub(super) fn new(mem: Mem, capacity: usize) -> Self {
        Self { mem, capacity, element: PhantomData }
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.capacity.checked_div(size_of::<T>()).unwrap_or(0)
    }

    /// Whether there is not one whole element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The same memory as elements of another type, as many as fit.
    #[inline]
    pub fn cast<U: Pod>(self) -> Buffer<U> {
        Buffer::new(self.mem, self.capacity)
    }

    /// Wraps a sub-buffer, of `size` bytes from `origin` on.
    #[inline]
    pub(super) fn part(
        &self,
        handle: Owned<sys::_cl_mem>,
        origin: usize,
        size: usize,
    ) -> Result<Self> {
        let start = self.span.start + origin;
        Ok(Self::new(Mem { span: start..start + size, ..self.derive(handle)? }, size))
    }

    /// The arguments that make a sub-buffer of a range of elements.
    #[cfg(selected = "cl_buffer_region")]
    #[cfg(selected = "CL_BUFFER_CREATE_TYPE_REGION")]
    pub(super) fn region(
        &self,
        call: Call,
        range: impl RangeBounds<usize>,
    ) -> Result<(sys::cl_buffer_create_type, sys::cl_buffer_region)> {
        let (origin, size) = call.range::<T>(range, self.len())?;
        Ok((sys::CL_BUFFER_CREATE_TYPE_REGION, sys::cl_buffer_region { origin, size }))
    }
}

impl<T: Pod> TryFrom<Mem> for Buffer<T> {
    type Error = Error;

    fn try_from(mem: Mem) -> Result<Self> {
        let call = mem.handle.driver.call("clGetMemObjectInfo");
        call.require(mem.mem_type()? == MemObjectType::BUFFER, "the object is not a buffer")?;
        let capacity = mem.size()?;
        Ok(Self::new(mem, capacity))
    }
}

/// A queue of packets between kernels.
#[derive(Clone)]
pub struct Pipe {
    pub(super) mem: Mem,
}

memory_kind!(Pipe);

/// What a new buffer holds. A reference to a slice, an array or a vector converts to it.
#[derive(Debug)]
pub struct Contents<'a, T> {
    source: ContentSource,
    len: usize,
    elements: PhantomData<&'a [T]>,
}

#[derive(Debug)]
pub(super) enum ContentSource {
    Copied(*const c_void),
    Zeroed,
    Uninitialised,
    Host(*mut c_void),
}

impl<T: Pod> Contents<'_, T> {
    /// `len` elements of zero bytes.
    #[inline]
    pub fn zeroed(len: usize) -> Self {
        Self { source: ContentSource::Zeroed, len, elements: PhantomData }
    }

    /// `len` elements of whatever was there, which spares a transfer.
    ///
    /// # Safety
    ///
    /// No element may be read or mapped before it has been written.
    #[inline]
    pub unsafe fn uninit(len: usize) -> Self {
        Self { source: ContentSource::Uninitialised, len, elements: PhantomData }
    }

    /// The host's own memory, which the buffer then uses in place (`CL_MEM_USE_HOST_PTR`).
    ///
    /// # Safety
    ///
    /// `start` must point to `len` initialised elements, which nothing else may use or free until
    /// the driver has destroyed the buffer.
    #[inline]
    pub unsafe fn in_place(start: *mut T, len: usize) -> Self {
        Self { source: ContentSource::Host(start.cast()), len, elements: PhantomData }
    }

    pub(super) fn prepare(self, call: Call) -> Result<HostData> {
        HostData::new(call, self.source, call.bytes::<T>(self.len)?)
    }
}

impl<'a, T: Pod> From<&'a [T]> for Contents<'a, T> {
    #[inline]
    fn from(elements: &'a [T]) -> Self {
        let source = ContentSource::Copied(elements.as_ptr().cast());
        Self { source, len: elements.len(), elements: PhantomData }
    }
}

impl<'a, T: Pod, const N: usize> From<&'a [T; N]> for Contents<'a, T> {
    #[inline]
    fn from(elements: &'a [T; N]) -> Self {
        elements.as_slice().into()
    }
}

impl<'a, T: Pod> From<&'a Vec<T>> for Contents<'a, T> {
    #[inline]
    fn from(elements: &'a Vec<T>) -> Self {
        elements.as_slice().into()
    }
}

/// The arguments that give a new memory object its contents.
pub(super) struct HostData {
    pub(super) flags: sys::cl_mem_flags,
    pub(super) pointer: *mut c_void,
    pub(super) size: usize,
    _zeros: Vec<u8>,
}

impl HostData {
    #[inline]
    pub(super) fn new(call: Call, source: ContentSource, size: usize) -> Result<Self> {
        call.require(size > 0, "a memory object cannot be empty")?;
        let mut zeros = Vec::new();
        let (flags, pointer) = match source {
            ContentSource::Copied(start) => (MemFlags::COPY_HOST_PTR, start.cast_mut()),
            ContentSource::Zeroed => {
                zeros = zero_bytes(call, size)?;
                (MemFlags::COPY_HOST_PTR, zeros.as_mut_ptr().cast())
            }
            ContentSource::Uninitialised => (MemFlags::empty(), ptr::null_mut()),
            ContentSource::Host(start) => (MemFlags::USE_HOST_PTR, start),
        };
        Ok(Self { flags: flags.0, pointer, size, _zeros: zeros })
    }

    #[inline]
    pub(super) fn finish<T: Pod>(&self, handle: Owned<sys::_cl_mem>) -> Result<Buffer<T>> {
        Ok(Buffer::new(Mem::adopt(handle)?, self.size))
    }
}

#[inline]
pub(super) fn zero_bytes(call: Call, size: usize) -> Result<Vec<u8>> {
    // SAFETY: zero is a `u8`.
    let zeros = unsafe { zeroed_vec(size) };
    zeros.ok_or_else(|| Error::out_of_memory(call.command, ErrorKind::Refused))
}

#[cfg(selected = "clCreateBuffer")]
impl Context {
    /// Creates a buffer that kernels can read and write, with a copy of `elements`.
    #[inline]
    pub fn buffer_from<T: Pod>(&self, elements: &[T]) -> Result<Buffer<T>> {
        self.create_buffer(MemFlags::empty(), elements)
    }

    /// Creates a buffer that kernels can read and write, of `len` zeros.
    #[inline]
    pub fn zeroed_buffer<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.create_buffer(MemFlags::empty(), Contents::zeroed(len))
    }
}

#[cfg(selected = "clEnqueueReadBuffer")]
impl Queue {
    /// Reads a whole buffer into a new vector.
    pub fn read_to_vec<T: Pod>(&self, buffer: &Buffer<T>, wait_list: &[&Event]) -> Result<Vec<T>> {
        // SAFETY: any bytes are a valid `T`.
        let Some(mut elements) = (unsafe { zeroed_vec(buffer.len()) }) else {
            return Err(Error::out_of_memory("clEnqueueReadBuffer", ErrorKind::Refused));
        };
        self.read_buffer(buffer, 0, &mut elements, wait_list)?;
        Ok(elements)
    }
}
