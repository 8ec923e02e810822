//! Queues, and the short ways to a context and a queue.

#![requires(
    CL_INVALID_QUEUE_PROPERTIES,
    clGetDeviceInfo,
    clRetainCommandQueue,
    clReleaseCommandQueue,
    clGetCommandQueueInfo,
    CL_QUEUE_CONTEXT,
    CL_QUEUE_DEVICE,
    CL_QUEUE_PROPERTIES,
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
)]
#![wants(clFlush)]

use super::*;

/// Runs commands on one device.
#[doc(alias = "cl_command_queue")]
pub struct Queue {
    pub(super) handle: Owned<sys::_cl_command_queue>,
}

object!(Queue, sys::_cl_command_queue);
raw_ownership!(Queue, sys::_cl_command_queue,);
object_reply!(Queue, sys::_cl_command_queue);

/// How many [`Queue`] values there are for each queue of a context, by its address.
#[derive(Default)]
pub(super) struct LiveQueues(Mutex<NumberMap<usize>>);

impl Queue {
    #[inline]
    fn register(handle: Owned<sys::_cl_command_queue>) -> Self {
        *lock(&handle.family().queues().0).entry(handle.raw() as usize).or_default() += 1;
        Self { handle }
    }

    #[inline]
    pub(super) fn share(&self, call: Call) -> Result<Self> {
        self.handle.share(call).map(Self::register)
    }

    /// Whether each command waits for the one before it. Not if the driver does not say.
    #[inline]
    pub(super) fn is_in_order(&self) -> bool {
        let any_order = CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        self.properties().is_ok_and(|properties| !properties.contains(any_order))
    }

    /// The queue that a query of `source` has named, which `source` does not keep alive.
    #[inline]
    pub(super) fn if_alive(
        source: &impl Object,
        raw: sys::cl_command_queue,
    ) -> Result<Option<Self>> {
        let source = source.handle();
        let call = source.begin("clRetainCommandQueue");
        let counts = lock(&source.family().queues().0);
        if !counts.contains_key(&(raw as usize)) {
            return Ok(None);
        }
        // SAFETY: a `Queue` has this handle, and cannot be dropped while the lock is held.
        call.check(unsafe { source.driver().api().clRetainCommandQueue(raw) })?;
        drop(counts);
        // SAFETY: that reference is ours, and the queue is of the same context as `source`.
        Ok(Some(Self::register(unsafe { source.sibling(raw) })))
    }
}

impl Adopt for Queue {
    #[inline]
    fn adopt(handle: Owned<Self::Target>) -> Result<Self> {
        Ok(Self::register(handle))
    }
}

impl Clone for Queue {
    #[inline]
    fn clone(&self) -> Self {
        Self::register(self.handle.clone())
    }
}

impl Drop for Queue {
    #[inline]
    fn drop(&mut self) {
        let family = self.handle.family();
        // The release would have flushed it, but is held back.
        #[cfg(selected = "clFlush")]
        if family.unset_events().is_any_waited_for() {
            let _ = self.flush();
        }
        let address = self.handle.raw() as usize;
        let mut counts = lock(&family.queues().0);
        match counts.get_mut(&address) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = remove_and_shrink(&mut counts, address),
        }
    }
}

impl Device {
    /// Refuses an on-device queue if the device has none. PoCL 3 would end the process.
    #[inline]
    pub(super) fn check_queue_flags(&self, call: Call, flags: u64) -> Result<()> {
        /// `CL_QUEUE_ON_DEVICE`, whose number can be passed whichever version was selected.
        const ON_DEVICE: u64 = 1 << 2;
        /// `CL_DEVICE_MAX_ON_DEVICE_QUEUES`.
        const MAX_ON_DEVICE_QUEUES: u32 = 0x1051;
        // SAFETY: this is the type of the query's result.
        let limit = || unsafe { self.typed_info::<u32>(MAX_ON_DEVICE_QUEUES) };
        if flags & ON_DEVICE == 0 || limit().is_ok_and(|limit| limit > 0) {
            return Ok(());
        }
        Err(call
            .refusal(format_args!("{self:?} has no on-device queues; leave out ON_DEVICE"))
            .with_code(ErrorCode::INVALID_QUEUE_PROPERTIES))
    }

    /// The same for a terminated list of keys and values.
    #[inline]
    pub(super) fn check_queue_properties(&self, call: Call, list: &[u64]) -> Result<()> {
        let key = u64::from(sys::CL_QUEUE_PROPERTIES);
        let flags = list.chunks_exact(2).filter(|pair| pair[0] == key);
        self.check_queue_flags(call, flags.fold(0, |all, pair| all | pair[1]))
    }
}

impl Context {
    /// Creates a context for one device.
    #[cfg(selected = "clCreateContext")]
    #[inline]
    pub fn new(device: &Device) -> Result<Self> {
        device.handle.driver().platform().create_context(&ContextProperties::new(), &[device], None)
    }

    /// The platform that the context belongs to.
    #[inline]
    pub fn platform(&self) -> Platform {
        self.handle.driver().platform()
    }

    /// Creates an in-order queue, with any version of OpenCL.
    #[cfg(selected = "clCreateCommandQueue")]
    #[inline]
    pub fn create_queue(&self, device: &Device) -> Result<Queue> {
        self.create_command_queue(device, CommandQueueProperties::empty())
    }

    /// Creates an in-order queue whose events know how long their commands took.
    #[cfg(selected = "clCreateCommandQueue")]
    #[cfg(selected = "CL_QUEUE_PROFILING_ENABLE")]
    #[inline]
    pub fn create_profiling_queue(&self, device: &Device) -> Result<Queue> {
        self.create_command_queue(device, CommandQueueProperties::PROFILING_ENABLE)
    }
}
