//! Asks the driver what an object was made from, so that the object can keep it alive.
//!
//! OpenCL promises less than a Rust program expects. Intel's runtime rejects the handle of a parent
//! that has been released, and PoCL frees a sub-device that a queue still uses.

#![wants(CL_EVENT_CONTEXT, CL_DEVICE_PARENT_DEVICE)]

use super::*;

/// What an object keeps alive besides its context. The bounds keep the auto traits of objects.
pub(super) type Parents = Arc<dyn Send + Sync + std::panic::RefUnwindSafe>;

/// A live object of any kind.
#[derive(Clone, Copy)]
pub(super) struct AnyObject {
    call: Call,
    kind: TypeId,
    raw: *mut c_void,
}

/// Asks one query of an [`AnyObject`].
macro_rules! ask {
    ($object:ident, $api:ident.$command:ident($name:expr)) => {{
        let $api = $object.call.driver().api();
        let ask = |capacity, out, written: &mut usize| {
            // SAFETY: the object is live and of this command's kind.
            unsafe { $api.$command($object.raw.cast(), $name, capacity, out, written) }
        };
        // SAFETY: each use below expects the type of the query's result.
        if_available(unsafe { Reply::fetch($object.call, ask) })
    }};
}

impl AnyObject {
    /// # Safety
    ///
    /// `raw`, and the object that `call` was begun from, must be live while the result is used.
    #[inline]
    pub(super) unsafe fn new<C: Counted>(call: Call, raw: *mut C) -> Self {
        Self { call, kind: TypeId::of::<C>(), raw: raw.cast() }
    }

    #[inline]
    fn is<C: Counted>(self) -> bool {
        self.kind == TypeId::of::<C>()
    }

    /// The context of an object that was not made by a call on that context or on one of its own.
    #[inline]
    pub(super) fn context(self) -> Result<Option<Owned<sys::_cl_context>>> {
        if self.is::<sys::_cl_command_queue>() {
            return ask!(self, api.clGetCommandQueueInfo(sys::CL_QUEUE_CONTEXT));
        }
        if self.is::<sys::_cl_mem>() {
            return ask!(self, api.clGetMemObjectInfo(sys::CL_MEM_CONTEXT));
        }
        if self.is::<sys::_cl_program>() {
            return ask!(self, api.clGetProgramInfo(sys::CL_PROGRAM_CONTEXT));
        }
        if self.is::<sys::_cl_kernel>() {
            return ask!(self, api.clGetKernelInfo(sys::CL_KERNEL_CONTEXT));
        }
        #[cfg(selected = "CL_EVENT_CONTEXT")]
        if self.is::<sys::_cl_event>() {
            return ask!(self, api.clGetEventInfo(sys::CL_EVENT_CONTEXT));
        }
        #[cfg(all(selected = "clGetSamplerInfo", selected = "CL_SAMPLER_CONTEXT"))]
        if self.kind == TypeId::of::<sys::_cl_sampler>() {
            return ask!(self, api.clGetSamplerInfo(sys::CL_SAMPLER_CONTEXT));
        }
        #[cfg(all(selected = "clGetSemaphoreInfoKHR", selected = "CL_SEMAPHORE_CONTEXT_KHR"))]
        if self.kind == TypeId::of::<sys::_cl_semaphore_khr>() {
            return ask!(self, api.clGetSemaphoreInfoKHR(sys::CL_SEMAPHORE_CONTEXT_KHR));
        }
        #[cfg(selected = "clGetCommandBufferInfoKHR")]
        #[cfg(selected = "CL_COMMAND_BUFFER_CONTEXT_KHR")]
        if self.kind == TypeId::of::<sys::_cl_command_buffer_khr>() {
            return ask!(self, api.clGetCommandBufferInfoKHR(sys::CL_COMMAND_BUFFER_CONTEXT_KHR));
        }
        Ok(None)
    }

    /// The devices that a context, a queue or a command buffer runs on.
    #[inline]
    pub(super) fn devices(self) -> Result<Vec<Device>> {
        if self.is::<sys::_cl_context>() {
            return Ok(
                ask!(self, api.clGetContextInfo(sys::CL_CONTEXT_DEVICES))?.unwrap_or_default()
            );
        }
        // PoCL lists a context's sub-devices as their root devices.
        if self.is::<sys::_cl_command_queue>() {
            let device: Option<Device> =
                ask!(self, api.clGetCommandQueueInfo(sys::CL_QUEUE_DEVICE))?;
            return Ok(device.into_iter().collect());
        }
        #[cfg(selected = "clGetCommandBufferInfoKHR")]
        #[cfg(selected = "CL_COMMAND_BUFFER_QUEUES_KHR")]
        if self.kind == TypeId::of::<sys::_cl_command_buffer_khr>() {
            let queues: Option<Vec<Queue>> =
                ask!(self, api.clGetCommandBufferInfoKHR(sys::CL_COMMAND_BUFFER_QUEUES_KHR))?;
            let mut devices = Vec::new();
            for queue in queues.unwrap_or_default() {
                // SAFETY: the queue is live until the end of this turn.
                devices.extend(unsafe { Self::new(self.call, queue.as_raw()) }.devices()?);
            }
            return Ok(devices);
        }
        Ok(Vec::new())
    }

    /// A sub-device's parent, a kernel's program, or a command buffer's queues.
    #[inline]
    pub(super) fn parents(self) -> Result<Option<Parents>> {
        if self.is::<sys::_cl_kernel>() {
            let program = ask!(self, api.clGetKernelInfo(sys::CL_KERNEL_PROGRAM))?;
            return Ok(program.map(erase::<Owned<sys::_cl_program>>));
        }
        #[cfg(selected = "CL_DEVICE_PARENT_DEVICE")]
        if self.is::<sys::_cl_device_id>() && self.call.driver().support().has_version(1, 2) {
            let parent: Option<Option<Device>> =
                ask!(self, api.clGetDeviceInfo(sys::CL_DEVICE_PARENT_DEVICE))?;
            // A device that does not answer may be a sub-device, so it counts as having a parent.
            return Ok(parent.map_or(Some(erase(())), |parent| parent.map(erase)));
        }
        #[cfg(selected = "clGetCommandBufferInfoKHR")]
        #[cfg(selected = "CL_COMMAND_BUFFER_QUEUES_KHR")]
        if self.kind == TypeId::of::<sys::_cl_command_buffer_khr>() {
            let queues =
                ask!(self, api.clGetCommandBufferInfoKHR(sys::CL_COMMAND_BUFFER_QUEUES_KHR))?;
            return Ok(queues.map(erase::<Vec<Queue>>));
        }
        Ok(None)
    }
}

#[inline]
fn erase<T: Send + Sync + std::panic::RefUnwindSafe + 'static>(parents: T) -> Parents {
    Arc::new(parents)
}

/// A driver may not know a query, and the parent of a raw handle may have been released already.
/// Then there is nothing to keep. Only a lack of memory or resources is an error.
#[inline]
fn if_available<T>(reply: Result<T>) -> Result<Option<T>> {
    const SHORTAGES: [ErrorCode; 2] = [ErrorCode::OUT_OF_HOST_MEMORY, ErrorCode::OUT_OF_RESOURCES];
    match reply {
        Err(error) if SHORTAGES.contains(&error.code()) => Err(error),
        reply => Ok(reply.ok()),
    }
}
