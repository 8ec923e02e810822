//! Memory that is named by its address: shared virtual memory and its relatives.

use super::*;

/// The commands of one kind of [`Shared`] memory.
pub(super) struct Allocator {
    pub(super) free: unsafe fn(&Api, sys::cl_context, *mut c_void),
    pub(super) copy: (&'static str, BlockingCopy),
    pub(super) set_argument: (&'static str, SetPointer),
}

/// Takes the queue, the destination, the source, the size and a place for the event.
type BlockingCopy = unsafe fn(
    &Api,
    sys::cl_command_queue,
    *mut c_void,
    *const c_void,
    usize,
    &mut sys::cl_event,
) -> sys::cl_int;

type SetPointer = unsafe fn(&Api, sys::cl_kernel, u32, *const c_void) -> sys::cl_int;

/// An allocation, which is freed when this is dropped.
pub(super) struct Block {
    start: *mut c_void,
    pub(super) context: Context,
    /// The device that it was allocated for, or null.
    device: sys::cl_device_id,
    allocator: &'static Allocator,
}

// SAFETY: any thread may free the allocation, and its `Usage` says who may see it.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: mappings, kernel arguments and unfinished commands all hold the block.
        unsafe { (self.allocator.free)(self.context.api(), self.context.as_raw(), self.start) }
    }
}

/// A block with its users. Unlike a memory object, the driver does not keep it for its commands.
pub(super) struct Allocation {
    pub(super) block: Arc<Block>,
    pub(super) usage: Arc<Usage>,
}

impl Drop for Allocation {
    #[inline]
    fn drop(&mut self) {
        self.usage.outlive(&self.block);
    }
}

/// An array of `T` that has the same address on the host and on devices. `K` is its kind.
///
/// It is freed when it has been dropped and no mapping, transfer or kernel argument needs it.
pub struct Shared<T, K> {
    pub(super) allocation: Arc<Allocation>,
    pub(super) len: usize,
    types: PhantomData<fn() -> (T, K)>,
}

impl<T: Pod, K> Shared<T, K> {
    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Always false: an allocation cannot be empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The address of the first element.
    #[inline]
    pub fn as_ptr(&self) -> *mut T {
        self.allocation.block.start.cast()
    }

    /// A range of the elements, to copy from or to.
    pub fn part(&self, range: impl RangeBounds<usize>) -> Part<'_, T, K> {
        Part { whole: self, range: (range.start_bound().cloned(), range.end_bound().cloned()) }
    }

    /// The address and the size of a range. To another context it would be a stray pointer.
    pub(super) fn locate(
        &self,
        call: Call,
        context: &Context,
        range: impl RangeBounds<usize>,
    ) -> Result<(*mut c_void, usize)> {
        let block = &self.allocation.block;
        call.require(block.context == *context, "the memory is from another context")?;
        let (offset, size) = call.range::<T>(range, self.len)?;
        Ok((block.start.wrapping_byte_add(offset), size))
    }

    #[inline]
    pub(super) fn access(&self, call: Call) -> Result<Access<'_>> {
        let own = self.allocation.block.device;
        if !own.is_null() && !call.queue.is_null() {
            // SAFETY: the queue is the receiver of the call, and this query gives a device.
            let device = unsafe {
                sys::cl_device_id::fetch(call, |capacity, out, written: &mut usize| {
                    let (api, name) = (&call.driver.api, sys::CL_QUEUE_DEVICE);
                    api.clGetCommandQueueInfo(call.queue, name, capacity, out, written)
                })?
            };
            call.require(device == own, "the memory is another device's")?;
        }
        self.allocation.usage.access(call)
    }
}

impl<T, K> fmt::Debug for Shared<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shared").field(&self.allocation.block.start).field(&self.len).finish()
    }
}

/// A place within an allocation, as a kernel takes it.
pub(super) struct Address<'a> {
    pub(super) start: *mut c_void,
    pub(super) allocation: &'a Arc<Allocation>,
}

impl<T: Pod, K> Shared<T, K> {
    #[inline]
    pub(super) fn address(&self) -> Address<'_> {
        Address { start: self.allocation.block.start, allocation: &self.allocation }
    }
}

impl<T: Pod, K> Part<'_, T, K> {
    /// Where the range starts, if it lies within the allocation.
    #[inline]
    pub(super) fn address(&self, call: Call) -> Result<Address<'_>> {
        let (offset, _) = call.range::<T>(self.range, self.whole.len)?;
        let whole = self.whole.address();
        Ok(Address { start: whole.start.wrapping_byte_add(offset), ..whole })
    }
}

impl Allocation {
    #[inline]
    pub(super) fn context(&self) -> &Context {
        &self.block.context
    }

    #[inline]
    pub(super) fn set_argument_command(&self) -> &'static str {
        self.block.allocator.set_argument.0
    }

    /// Sets a parameter of a kernel of this context to `start`, which lies within the allocation.
    #[inline]
    pub(super) unsafe fn set_argument(
        &self,
        kernel: sys::cl_kernel,
        index: u32,
        start: *mut c_void,
    ) -> sys::cl_int {
        // SAFETY: as the caller promises.
        unsafe { (self.block.allocator.set_argument.1)(self.context().api(), kernel, index, start) }
    }
}

/// A new [`Shared`] allocation, which cannot be used until it has contents.
#[derive(Debug)]
#[must_use]
pub struct Uninit<T, K>(Shared<T, K>);

impl<T: Pod, K> Uninit<T, K> {
    /// Takes over an allocation of `size` bytes, or null.
    pub(super) unsafe fn new(
        call: Call,
        allocator: &'static Allocator,
        context: &Context,
        device: sys::cl_device_id,
        start: *mut c_void,
        size: usize,
    ) -> Result<Self> {
        if start.is_null() {
            return Err(Error::driver(call.command, ErrorCode::OUT_OF_RESOURCES.0));
        }
        // SAFETY: nothing else knows of the allocation.
        let free = |_: &Error| unsafe { (allocator.free)(context.api(), context.as_raw(), start) };
        let context = Context { handle: context.handle.share(call).inspect_err(free)? };
        let block = Arc::new(Block { start, context, device, allocator });
        call.require(start.cast::<T>().is_aligned(), "the memory is not aligned for its elements")?;
        let allocation = Arc::new(Allocation { block, usage: Arc::default() });
        Ok(Self(Shared { allocation, len: size / size_of::<T>(), types: PhantomData }))
    }

    /// Copies `elements`, of which there must be just enough, through `queue`.
    pub fn copy_from(self, queue: &Queue, elements: &[T]) -> Result<Shared<T, K>> {
        self.copy_bytes(queue, bytemuck::cast_slice(elements))
    }

    /// Writes zeros through `queue`.
    pub fn zeroed(self, queue: &Queue) -> Result<Shared<T, K>> {
        let call = queue.handle.driver.call(self.0.allocation.block.allocator.copy.0);
        let zeros = zero_bytes(call, self.0.len * size_of::<T>())?;
        self.copy_bytes(queue, &zeros)
    }

    /// Leaves the contents as they are.
    ///
    /// # Safety
    ///
    /// No element may be read or mapped before it has been written.
    #[inline]
    pub unsafe fn assume_init(self) -> Shared<T, K> {
        self.0
    }

    fn copy_bytes(self, queue: &Queue, bytes: &[u8]) -> Result<Shared<T, K>> {
        let (command, copy) = self.0.allocation.block.allocator.copy;
        let call = queue.handle.call(command, true)?;
        let (start, size) = self.0.locate(call, &queue.context()?, ..)?;
        call.same_length(size, bytes.len())?;
        call.may_block()?;
        let access = self.0.access(call)?;
        let mut event = ptr::null_mut();
        // SAFETY: both sides have `size` bytes, and the copy blocks.
        unsafe {
            let source = bytes.as_ptr().cast();
            let code = copy(queue.api(), queue.as_raw(), start, source, size, &mut event);
            call.finished(code, event, &[&access])?;
        }
        drop(access);
        Ok(self.0)
    }
}

/// A range of a [`Shared`] allocation.
#[derive(Debug)]
pub struct Part<'a, T, K> {
    whole: &'a Shared<T, K>,
    range: (Bound<usize>, Bound<usize>),
}

/// What a copy reads: a slice, a [`Shared`] allocation or a [`Part`] of one.
#[derive(Debug)]
pub struct Source<'a, T, K>(pub(super) Side<'a, T, K>);

/// What a copy writes: a mutable slice, a [`Shared`] allocation or a [`Part`] of one.
#[derive(Debug)]
pub struct Destination<'a, T, K>(pub(super) Side<'a, T, K>);

#[derive(Debug)]
pub(super) enum Side<'a, T, K> {
    Host(*mut [T]),
    Shared(Part<'a, T, K>),
}

/// One side of a copy, checked.
pub(super) struct Located<'a> {
    pub(super) start: *mut c_void,
    size: usize,
    access: Option<Access<'a>>,
}

impl<'a, T: Pod, K> Side<'a, T, K> {
    pub(super) fn locate(self, call: Call, context: &Context) -> Result<Located<'a>> {
        match self {
            Self::Host(elements) => {
                let size = call.bytes::<T>(elements.len())?;
                Ok(Located { start: elements.cast(), size, access: None })
            }
            Self::Shared(Part { whole, range }) => {
                let (start, size) = whole.locate(call, context, range)?;
                Ok(Located { start, size, access: Some(whole.access(call)?) })
            }
        }
    }
}

impl Located<'_> {
    /// The size of a copy to here from `source`.
    #[inline]
    pub(super) fn size_from(&self, call: Call, source: &Located<'_>) -> Result<usize> {
        call.same_length(self.size, source.size)?;
        let distance = (self.start as usize).abs_diff(source.start as usize);
        call.require(self.size > 0 && distance >= self.size, "the ranges are empty or overlap")?;
        Ok(self.size)
    }
}

impl Uses for Located<'_> {
    #[inline]
    fn until(&self, command: &Event) {
        self.access.iter().for_each(|access| access.until(command));
    }
}

/// The conversions to one side of a copy. `$mut` is `mut` for the side that is written.
macro_rules! copy_side {
    ($name:ident $($mut:ident)?) => {
        impl<'a, T: Pod, K> From<Part<'a, T, K>> for $name<'a, T, K> {
            #[inline]
            fn from(part: Part<'a, T, K>) -> Self {
                Self(Side::Shared(part))
            }
        }

        impl<'a, T: Pod, K> From<&'a Shared<T, K>> for $name<'a, T, K> {
            #[inline]
            fn from(whole: &'a Shared<T, K>) -> Self {
                whole.part(..).into()
            }
        }

        impl<'a, T: Pod, K> From<&'a $($mut)? [T]> for $name<'a, T, K> {
            #[inline]
            fn from(elements: &'a $($mut)? [T]) -> Self {
                Self(Side::Host(ptr::NonNull::from(elements).as_ptr()))
            }
        }

        impl<'a, T: Pod, K, const N: usize> From<&'a $($mut)? [T; N]> for $name<'a, T, K> {
            #[inline]
            fn from(elements: &'a $($mut)? [T; N]) -> Self {
                (&$($mut)? elements[..]).into()
            }
        }

        impl<'a, T: Pod, K> From<&'a $($mut)? Vec<T>> for $name<'a, T, K> {
            #[inline]
            fn from(elements: &'a $($mut)? Vec<T>) -> Self {
                (&$($mut)? elements[..]).into()
            }
        }
    };
}

copy_side!(Source);
copy_side!(Destination mut);

/// The addresses of whole allocations, with the right to enqueue a command on each.
pub(super) fn locate_all<'a, T: Pod, K>(
    call: Call,
    context: &Context,
    allocations: &[&'a Shared<T, K>],
) -> Result<(Vec<*const c_void>, Vec<Access<'a>>)> {
    let (mut starts, mut accesses) = (Vec::new(), Vec::new());
    for allocation in allocations {
        starts.push(allocation.locate(call, context, ..)?.0.cast_const());
        accesses.push(allocation.access(call)?);
    }
    Ok((starts, accesses))
}
