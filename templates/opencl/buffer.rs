//! Typed buffers.

#![requires(CL_MEM_SIZE, CL_MEM_OBJECT_BUFFER)]
#![mirrors(cl_buffer_region, 16, origin, size)]

use super::*;

/// An array of `T` in a context's memory. A clone is another handle to the same array.
#[derive(Clone)]
// The layout is the same for every `T`, which `view_as` relies on.
#[repr(C)]
pub struct Buffer<T> {
    mem: Mem,
    /// In bytes.
    capacity: usize,
    element: PhantomData<fn() -> T>,
}

memory_kind!(Buffer<T>);

impl<T: Pod> Buffer<T> {
    /// `mem` must be a buffer of `capacity` bytes.
    #[inline]
    pub(super) fn new(mem: Mem, capacity: usize) -> Self {
        Self { mem, capacity, element: PhantomData }
    }

    /// The size in bytes.
    #[inline]
    pub(super) fn byte_len(&self) -> usize {
        self.capacity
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

    /// Like [`Self::cast`], but borrows the buffer, and costs nothing.
    #[inline]
    pub fn view_as<U: Pod>(&self) -> &Buffer<U> {
        // SAFETY: the two types differ only in a marker, and have C's layout.
        unsafe { &*ptr::from_ref(self).cast() }
    }

    /// Wraps a sub-buffer, of `size` bytes from `origin` on.
    #[inline]
    pub(super) fn part(
        &self,
        handle: Owned<sys::_cl_mem>,
        origin: usize,
        size: usize,
    ) -> Result<Self> {
        Ok(Self::new(self.mem.child(handle, Area::bytes(origin, size))?, size))
    }

    /// The arguments that make a sub-buffer of a range of elements.
    #[cfg(selected = "cl_buffer_region")]
    #[cfg(selected = "CL_BUFFER_CREATE_TYPE_REGION")]
    pub(super) fn region(
        &self,
        call: Call,
        range: impl RangeBounds<usize>,
    ) -> Result<(sys::cl_buffer_create_type, sys::cl_buffer_region)> {
        let area = call.range::<T>(range, self.len())?;
        let region = sys::cl_buffer_region { origin: area.start(), size: area.size() };
        Ok((sys::CL_BUFFER_CREATE_TYPE_REGION, region))
    }
}

impl<T: Pod> TryFrom<Mem> for Buffer<T> {
    type Error = Error;

    fn try_from(mem: Mem) -> Result<Self> {
        let call = mem.handle().begin("clGetMemObjectInfo");
        call.require(mem.mem_type()? == MemObjectType::BUFFER, "the object is not a buffer")?;
        let capacity = mem.size()?;
        Ok(Self::new(mem, capacity))
    }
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

/// # Reading a whole buffer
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
