//! Queues, and the short ways to a context and a queue.

#![requires(
    clRetainContext,
    clReleaseContext,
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

impl Queue {
    #[inline]
    fn register(handle: Owned<sys::_cl_command_queue>) -> Self {
        lock(&handle.driver.queues).push(handle.raw as usize);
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

    /// For a handle whose source does not keep the queue alive, as an event does not.
    #[inline]
    pub(super) fn if_alive(call: Call, raw: sys::cl_command_queue) -> Result<Option<Self>> {
        let queues = lock(&call.driver.queues);
        // SAFETY: a `Queue` has this handle, and cannot be dropped while the lock is held.
        let handle =
            queues.contains(&(raw as usize)).then(|| unsafe { Owned::retained(call, raw) });
        drop(queues);
        Ok(handle.transpose()?.map(Self::register))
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
        // A release would have flushed it.
        #[cfg(selected = "clFlush")]
        if self.handle.driver.releases.are_held() {
            let _ = self.flush();
        }
        let mut queues = lock(&self.handle.driver.queues);
        if let Some(position) = queues.iter().rposition(|&raw| raw == self.handle.raw as usize) {
            queues.swap_remove(position);
        }
    }
}

impl Context {
    /// Creates a context for one device.
    #[cfg(selected = "clCreateContext")]
    #[inline]
    pub fn new(device: &Device) -> Result<Self> {
        device.handle.driver.platform().create_context(&ContextProperties::new(), &[device], None)
    }

    /// The platform that the context belongs to.
    #[inline]
    pub fn platform(&self) -> Platform {
        self.handle.driver.platform()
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
