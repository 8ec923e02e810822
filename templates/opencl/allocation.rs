//! An allocation that is named by its address. It is freed once no command or view needs it.

use super::*;

/// The commands of one kind of [`Shared`] memory.
pub(super) struct Allocator {
    pub(super) free: unsafe fn(&Api, sys::cl_context, *mut c_void),
    pub(super) copy: Named<BlockingCopy>,
    /// `None` if the selection lacks the command.
    pub(super) fill: Option<Named<Fill>>,
    /// `None` if the memory cannot be mapped.
    pub(super) unmap: Option<Named<EndMapping>>,
    pub(super) set_argument: Named<SetPointer>,
}

/// A function that calls `command`.
pub(super) struct Named<F> {
    pub(super) command: &'static str,
    pub(super) run: F,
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

/// Takes the queue, the destination, the pattern, the size and a place for the event.
type Fill = unsafe fn(
    &Api,
    sys::cl_command_queue,
    *mut c_void,
    &[u8],
    usize,
    &mut sys::cl_event,
) -> sys::cl_int;

/// Takes the queue, the mapped address, a wait list with its count, and a place for the event.
type EndMapping = unsafe fn(
    &Api,
    sys::cl_command_queue,
    *mut c_void,
    u32,
    *const sys::cl_event,
    &mut sys::cl_event,
) -> sys::cl_int;

type SetPointer = unsafe fn(&Api, sys::cl_kernel, u32, *const c_void) -> sys::cl_int;

/// Drivers refuse an alignment beyond that of their largest type, and their defaults differ. So an
/// allocation of elements that need more than this is made larger, and we align it ourselves.
const LARGEST_ALIGNMENT_LEFT_TO_DRIVER: usize = 16;

/// What to ask an allocator for.
pub(super) struct AllocationRequest {
    /// Of the elements, in bytes.
    size: usize,
    /// The alignment that we see to, by asking for this many more bytes; or zero.
    padding: usize,
}

impl AllocationRequest {
    #[inline]
    pub(super) fn new<T>(call: Call, len: usize) -> Result<Self> {
        let size = call.bytes::<T>(len)?;
        call.require(size > 0, "an allocation cannot be empty")?;
        let is_over_aligned = align_of::<T>() > LARGEST_ALIGNMENT_LEFT_TO_DRIVER;
        let padding = if is_over_aligned { align_of::<T>() } else { 0 };
        call.sum(size, padding).map(|_| Self { size, padding })
    }

    #[inline]
    pub(super) fn size(&self) -> usize {
        self.size + self.padding
    }

    /// The alignment to pass in place of `wanted`: the default, if the padding gives as much.
    #[inline]
    pub(super) fn alignment(&self, wanted: u32) -> u32 {
        if wanted.is_power_of_two() && wanted as usize <= self.padding {
            0
        } else {
            wanted
        }
    }
}

/// The driver's memory, which is freed when this is dropped.
struct Block {
    base: *mut c_void,
    context: Context,
    /// The device that it was allocated for.
    device: Option<Device>,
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
        unsafe { (self.allocator.free)(self.context.api(), self.context.as_raw(), self.base) }
    }
}

/// A block with its users. Unlike a memory object, the driver does not keep it for its commands.
pub(super) struct Allocation {
    block: Arc<Block>,
    usage: Arc<Usage>,
    /// The bytes of the block that the elements have. Other areas count from their start.
    elements: Area,
}

impl Drop for Allocation {
    #[inline]
    fn drop(&mut self) {
        self.usage.outlive(&self.block);
    }
}

impl Allocation {
    /// Takes over what the allocator gave for `request`, which may be null.
    #[inline]
    pub(super) unsafe fn new(
        call: Call,
        allocator: &'static Allocator,
        context: &Context,
        device: Option<&Device>,
        base: *mut c_void,
        request: AllocationRequest,
    ) -> Result<Self> {
        if base.is_null() {
            let error = Error::driver(call.command(), ErrorCode::OUT_OF_RESOURCES.0);
            return Err(error.explained(format_args!(
                "it gave no memory for {} bytes; the device may lack the room, this kind of \
                 memory, or the alignment",
                request.size()
            )));
        }
        // SAFETY: nothing else knows of the allocation.
        let free = |_: &Error| unsafe { (allocator.free)(context.api(), context.as_raw(), base) };
        let context = Context { handle: context.handle.share(call).inspect_err(free)? };
        let mut block = Block { base, context, device: None, allocator };
        if let Some(device) = device {
            block.device = Some(Device { handle: device.handle.share(call)? });
        }
        let skipped = (base as usize).wrapping_neg().checked_rem(request.padding).unwrap_or(0);
        let elements = Area::bytes(skipped, request.size);
        Ok(Self { block: Arc::new(block), usage: Arc::default(), elements })
    }

    #[inline]
    pub(super) fn start(&self) -> *mut c_void {
        self.block.base.wrapping_byte_add(self.elements.start())
    }

    #[inline]
    pub(super) fn size(&self) -> usize {
        self.elements.size()
    }

    #[inline]
    pub(super) fn context(&self) -> &Context {
        &self.block.context
    }

    #[inline]
    pub(super) fn allocator(&self) -> &'static Allocator {
        self.block.allocator
    }

    #[inline]
    pub(super) fn set_argument_command(&self) -> &'static str {
        self.block.allocator.set_argument.command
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
        unsafe {
            (self.block.allocator.set_argument.run)(self.context().api(), kernel, index, start)
        }
    }

    /// The right to enqueue a command. To another device, the address would be a stray pointer.
    #[inline]
    pub(super) fn access(&self, call: Call, claim: Claim) -> Result<Access<'_>> {
        if let Some(own) = self.block.device.as_ref().filter(|_| !call.queue().is_null()) {
            // SAFETY: the queue is the receiver of the call, and this query gives a device.
            let device = unsafe {
                sys::cl_device_id::fetch(call, |capacity, out, written: &mut usize| {
                    let api = call.driver().api();
                    let name = sys::CL_QUEUE_DEVICE;
                    api.clGetCommandQueueInfo(call.queue(), name, capacity, out, written)
                })?
            };
            call.require(device == own.as_raw(), "the memory is another device's")?;
        }
        self.usage.access(call, claim)
    }

    #[inline]
    pub(super) fn view(&self, call: Call, claim: Claim) -> Result<View> {
        self.usage.view(call, claim)
    }

    /// Gets ready to map `area` on `queue`.
    #[inline]
    pub(super) fn reserve(
        self: Arc<Self>,
        call: Call,
        queue: &Queue,
        area: Area,
        mode: MapMode,
    ) -> Result<Reserved> {
        let Some(Named { command, run }) = self.allocator().unmap else {
            return Err(Error::unsupported(call.command()));
        };
        let view = self.view(call, Claim { area, writes: mode != MapMode::Read })?;
        let enqueue: EnqueueUnmap = Box::new(move |queue, start, count, list, event| {
            // SAFETY: `Reserved` passes a mapping of this allocation, and a list of live events.
            unsafe { run(self.context().api(), queue.as_raw(), start, count, list, event) }
        });
        Reserved::new(call, queue, view, mode, mode.flags(queue, false), Unmap { command, enqueue })
    }
}
