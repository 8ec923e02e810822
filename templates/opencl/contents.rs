//! What new memory holds. Safe code never sees memory that was not given contents.

#![requires(CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR, CL_MEM_CONTEXT)]

use super::*;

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
    Imported,
}

/// Where the memory of a new object comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backing {
    New,
    /// From another API, through a handle in the properties.
    Imported,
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

    /// The first `len` elements of the memory that the buffer's properties import.
    #[inline]
    pub fn imported(len: usize) -> Self {
        Self { source: ContentSource::Imported, len, elements: PhantomData }
    }

    pub(super) fn prepare(
        self,
        call: Call,
        flags: sys::cl_mem_flags,
        backing: Backing,
    ) -> Result<HostData> {
        match (&self.source, backing) {
            (ContentSource::Imported, Backing::New) => {
                return Err(
                    call.refusal("the contents are imported, but no property imports memory")
                );
            }
            (ContentSource::Copied(_) | ContentSource::Zeroed, Backing::Imported) => {
                return Err(
                    call.refusal("imported memory keeps its contents; use `Contents::imported`")
                );
            }
            _ => {}
        }
        HostData::new(call, flags, self.source, call.bytes::<T>(self.len)?, can_fill_buffers(call))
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

/// Up to this many bytes, copying zeros from the host is quicker than making a queue to fill them.
const LARGEST_ZEROED_BY_HOST: usize = 256 << 10;

/// The flags of OpenCL 1.2, which are the lowest ten. An extension's flag may forbid a fill.
const FILLABLE_FLAGS: sys::cl_mem_flags = (1 << 10) - 1;

/// The arguments that give a new memory object its contents.
pub(super) struct HostData {
    flags: sys::cl_mem_flags,
    pointer: *mut c_void,
    size: usize,
    /// The object is created with no contents, and [`Self::finish`] must fill it with zeros.
    needs_fill: bool,
    _zeros: Vec<u8>,
}

impl HostData {
    /// `flags` are the caller's. `can_fill` says that a command can zero this kind of object.
    #[inline]
    pub(super) fn new(
        call: Call,
        flags: sys::cl_mem_flags,
        source: ContentSource,
        size: usize,
        can_fill: bool,
    ) -> Result<Self> {
        call.require(size > 0, "a memory object cannot be empty")?;
        let copy = MemFlags::COPY_HOST_PTR.0;
        let mut data =
            Self { flags, pointer: ptr::null_mut(), size, needs_fill: false, _zeros: Vec::new() };
        // A callback may neither make a queue nor wait for the fill.
        let should_fill = can_fill
            && size > LARGEST_ZEROED_BY_HOST
            && flags & !FILLABLE_FLAGS == 0
            && call.may_block().is_ok();
        match source {
            ContentSource::Copied(start) => {
                data.flags |= copy;
                data.pointer = start.cast_mut();
            }
            ContentSource::Zeroed if should_fill => {
                data.flags &= !copy;
                data.needs_fill = true;
            }
            ContentSource::Zeroed => {
                data.flags |= copy;
                data._zeros = zero_bytes(call, size)?;
                data.pointer = data._zeros.as_mut_ptr().cast();
            }
            ContentSource::Uninitialised | ContentSource::Imported => {}
            ContentSource::Host(start) => {
                data.flags |= MemFlags::USE_HOST_PTR.0;
                data.pointer = start;
            }
        }
        Ok(data)
    }

    #[inline]
    pub(super) fn flags(&self) -> sys::cl_mem_flags {
        self.flags
    }

    #[inline]
    pub(super) fn pointer(&self) -> *mut c_void {
        self.pointer
    }

    #[inline]
    pub(super) fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub(super) fn needs_fill(&self) -> bool {
        self.needs_fill
    }

    /// Wraps the buffer that was created from these arguments.
    #[inline]
    pub(super) fn finish<T: Pod>(&self, handle: Owned<sys::_cl_mem>) -> Result<Buffer<T>> {
        let buffer = Buffer::new(Mem::adopt(handle)?, self.size);
        #[cfg(all(
            selected = "clEnqueueFillBuffer",
            selected = "clCreateCommandQueue",
            selected = "CL_CONTEXT_DEVICES"
        ))]
        if self.needs_fill {
            // Some drivers fill a byte at a time if the pattern is one byte.
            fill_on_device(&buffer, &|queue| match self.size % size_of::<u32>() {
                0 => queue.fill_buffer(buffer.view_as(), 0u32, .., &[]),
                _ => queue.fill_buffer(buffer.view_as(), 0u8, .., &[]),
            })?;
        }
        Ok(buffer)
    }
}

#[inline]
fn can_fill_buffers(_call: Call) -> bool {
    #[cfg(all(
        selected = "clEnqueueFillBuffer",
        selected = "clCreateCommandQueue",
        selected = "CL_CONTEXT_DEVICES"
    ))]
    if _call.driver().api().clEnqueueFillBuffer.is_some() {
        return true;
    }
    false
}

/// Runs `fill` on the first device of the object's context that can, and waits.
///
/// The queue is a new one, since the program's own may be held up by a user event. The fill must
/// have finished on return, since kernels and raw commands would not know to wait for it.
#[cfg(all(selected = "clCreateCommandQueue", selected = "CL_CONTEXT_DEVICES"))]
#[inline]
pub(super) fn fill_on_device(mem: &Mem, fill: &dyn Fn(&Queue) -> Result<Event>) -> Result<()> {
    let context = mem.context()?;
    let mut outcome = Err(Error::malformed("clGetContextInfo", "the context has no device"));
    for device in context.devices()? {
        outcome = context.create_queue(&device).and_then(|queue| fill(&queue)?.wait());
        if outcome.is_ok() {
            break;
        }
    }
    mem.forget_finished_commands();
    outcome
}

#[inline]
pub(super) fn zero_bytes(call: Call, size: usize) -> Result<Vec<u8>> {
    // SAFETY: zero is a `u8`.
    let zeros = unsafe { zeroed_vec(size) };
    zeros.ok_or_else(|| Error::out_of_memory(call.command(), ErrorKind::Refused))
}
