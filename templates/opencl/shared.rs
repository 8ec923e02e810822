//! Memory that is named by its address: shared virtual memory and its relatives.

use super::*;

/// An array of `T` that has the same address on the host and on devices. `K` is its kind.
///
/// It is freed when it has been dropped and no mapping, transfer or kernel argument needs it.
pub struct Shared<T, K> {
    /// It is aligned for `T`, which has a size.
    allocation: Arc<Allocation>,
    types: PhantomData<fn() -> (T, K)>,
}

impl<T: Pod, K> Shared<T, K> {
    fn new(call: Call, allocation: Arc<Allocation>) -> Result<Self> {
        if allocation.size() < call.bytes::<T>(1)? || !allocation.start().cast::<T>().is_aligned() {
            return Err(call.refusal(format_args!(
                "the {} bytes at {:p} do not suit elements of size {} and alignment {}",
                allocation.size(),
                allocation.start(),
                size_of::<T>(),
                align_of::<T>()
            )));
        }
        Ok(Self { allocation, types: PhantomData })
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.allocation.size() / size_of::<T>()
    }

    /// Always false: an allocation cannot be empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The address of the first element, which is valid while `self` lives.
    ///
    /// The memory is not the caller's to free. What is done through the address is not seen by the
    /// checks that keep commands and mappings apart.
    #[inline]
    pub fn as_ptr(&self) -> *mut T {
        self.allocation.start().cast()
    }

    /// A range of the elements, to copy from or to, or to pass to a kernel.
    pub fn part(&self, range: impl RangeBounds<usize>) -> Part<'_, T, K> {
        Part { whole: self, range: (range.start_bound().cloned(), range.end_bound().cloned()) }
    }

    /// The same memory as elements of another type, as many as fit. It must be aligned for them.
    pub fn view_as<U: Pod>(&self) -> Result<Shared<U, K>> {
        let call = self.allocation.context().handle.begin("view_as");
        Shared::new(call, Arc::clone(&self.allocation))
    }

    #[inline]
    pub(super) fn allocation(&self) -> &Arc<Allocation> {
        &self.allocation
    }

    /// The bytes of a range. To another context, their address would be a stray pointer.
    pub(super) fn locate(&self, call: Call, range: impl RangeBounds<usize>) -> Result<Area> {
        if !call.is_within_context() || call.object(self.allocation.context()).is_err() {
            let refusal = call.refusal(format_args!("{self:?} is from another context"));
            return Err(refusal.with_code(ErrorCode::INVALID_CONTEXT));
        }
        call.range::<T>(range, self.len())
    }

    #[inline]
    pub(super) fn start_of(&self, area: Area) -> *mut c_void {
        self.allocation.start().wrapping_byte_add(area.start())
    }

    /// Gets ready to map `area` on `queue`.
    #[inline]
    pub(super) fn reserve(
        &self,
        call: Call,
        queue: &Queue,
        area: Area,
        mode: MapMode,
    ) -> Result<Reserved> {
        Arc::clone(&self.allocation).reserve(call, queue, area, mode)
    }

    /// The right to enqueue a command that reads `area`.
    #[inline]
    pub(super) fn read_access(&self, call: Call, area: Area) -> Result<Access<'_>> {
        self.allocation.access(call, Claim { area, writes: false })
    }

    /// The right to enqueue a command that writes `area`.
    #[inline]
    pub(super) fn write_access(&self, call: Call, area: Area) -> Result<Access<'_>> {
        self.allocation.access(call, Claim { area, writes: true })
    }

    #[inline]
    pub(super) fn address(&self) -> Address<'_> {
        Address { start: self.allocation.start(), allocation: &self.allocation }
    }
}

impl<T, K> fmt::Debug for Shared<T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let len = self.allocation.size() / size_of::<T>();
        f.debug_tuple("Shared").field(&self.allocation.start()).field(&len).finish()
    }
}

/// A range of a [`Shared`] allocation.
#[derive(Debug)]
pub struct Part<'a, T, K> {
    whole: &'a Shared<T, K>,
    range: Bounds,
}

impl<'a, T: Pod, K> From<&'a Shared<T, K>> for Part<'a, T, K> {
    #[inline]
    fn from(whole: &'a Shared<T, K>) -> Self {
        whole.part(..)
    }
}

impl<'a, T: Pod, K> Part<'a, T, K> {
    #[inline]
    pub(super) fn whole(&self) -> &'a Shared<T, K> {
        self.whole
    }

    #[inline]
    pub(super) fn locate(&self, call: Call) -> Result<Area> {
        self.whole.locate(call, self.range)
    }

    /// Where the range starts, if it lies within the allocation.
    #[inline]
    pub(super) fn address(&self, call: Call) -> Result<Address<'a>> {
        let start = self.whole.start_of(call.range::<T>(self.range, self.whole.len())?);
        Ok(Address { start, allocation: &self.whole.allocation })
    }
}

/// A place within an allocation, as a kernel takes it.
pub(super) struct Address<'a> {
    pub(super) start: *mut c_void,
    pub(super) allocation: &'a Arc<Allocation>,
}

/// A new [`Shared`] allocation, which cannot be used until it has contents.
#[derive(Debug)]
#[must_use]
pub struct Uninit<T, K>(Shared<T, K>);

impl<T: Pod, K> Uninit<T, K> {
    /// Takes over what the allocator gave for `request`, which may be null.
    pub(super) unsafe fn new(
        call: Call,
        allocator: &'static Allocator,
        context: &Context,
        device: Option<&Device>,
        base: *mut c_void,
        request: AllocationRequest,
    ) -> Result<Self> {
        // SAFETY: as the caller promises.
        let allocation =
            unsafe { Allocation::new(call, allocator, context, device, base, request)? };
        Shared::new(call, Arc::new(allocation)).map(Self)
    }

    /// Copies `elements`, of which there must be just enough, through `queue`.
    pub fn copy_from(self, queue: &Queue, elements: &[T]) -> Result<Shared<T, K>> {
        let call = queue.handle.call(self.0.allocation.allocator().copy.command, true)?;
        call.same_length(self.0.len(), elements.len())?;
        self.copy_bytes(call, queue, bytemuck::cast_slice(elements))
    }

    /// Writes zeros through `queue`, and waits. The device writes them if it can.
    pub fn zeroed(self, queue: &Queue) -> Result<Shared<T, K>> {
        let Allocator { copy, fill, .. } = self.0.allocation.allocator();
        let Some(fill) = fill else {
            let call = queue.handle.call(copy.command, true)?;
            let zeros = zero_bytes(call, self.0.allocation.size())?;
            return self.copy_bytes(call, queue, &zeros);
        };
        self.write_all(queue.handle.call(fill.command, true)?, &|start, size, event| {
            // Some drivers fill a byte at a time if the pattern is one byte.
            let pattern: &[u8] = if (start as usize | size) & 3 == 0 { &[0; 4] } else { &[0] };
            // SAFETY: these are the allocation's bytes, and the driver copies the pattern.
            unsafe { (fill.run)(queue.api(), queue.as_raw(), start, pattern, size, event) }
        })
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

    fn copy_bytes(self, call: Call, queue: &Queue, bytes: &[u8]) -> Result<Shared<T, K>> {
        let copy = self.0.allocation.allocator().copy.run;
        // SAFETY: each caller passes as many bytes as the allocation has, and the copy blocks.
        self.write_all(call, &|start, size, event| unsafe {
            copy(queue.api(), queue.as_raw(), start, bytes.as_ptr().cast(), size, event)
        })
    }

    /// Gives `enqueue` the allocation's address and size, and waits for its command.
    fn write_all(
        self,
        call: Call,
        enqueue: &dyn Fn(*mut c_void, usize, &mut sys::cl_event) -> sys::cl_int,
    ) -> Result<Shared<T, K>> {
        let area = self.0.locate(call, ..)?;
        call.may_block()?;
        let access = self.0.write_access(call, area)?;
        let mut event = ptr::null_mut();
        let code = enqueue(self.0.start_of(area), area.size(), &mut event);
        // SAFETY: on success, the event is this command's own.
        unsafe { call.finished(code, event, &[&access])? };
        drop(access);
        Ok(self.0)
    }
}
