//! A guard for memory objects that are shared with a graphics API.

#![cfg(selected = "clFinish")]
#![cfg(any(
    selected = "clEnqueueAcquireGLObjects",
    selected = "clEnqueueAcquireEGLObjectsKHR",
    selected = "clEnqueueAcquireExternalMemObjectsKHR",
    selected = "clEnqueueAcquireD3D10ObjectsKHR",
    selected = "clEnqueueAcquireD3D11ObjectsKHR",
    selected = "clEnqueueAcquireDX9MediaSurfacesKHR",
    selected = "clEnqueueAcquireVA_APIMediaSurfacesINTEL"
))]

use super::*;

type HandOver = unsafe fn(&Queue, &[&Mem], &[&Event]) -> Result<Event>;

/// The API that memory objects are shared with, for [`Queue::acquire_from`].
#[derive(Clone, Copy, Debug)]
pub struct SharingApi {
    acquire: HandOver,
    release: HandOver,
}

impl SharingApi {
    /// OpenGL.
    #[cfg(selected = "clEnqueueAcquireGLObjects")]
    #[cfg(selected = "clEnqueueReleaseGLObjects")]
    pub const OPENGL: Self =
        Self { acquire: Queue::acquire_gl_objects, release: Queue::release_gl_objects };

    /// EGL images.
    #[cfg(selected = "clEnqueueAcquireEGLObjectsKHR")]
    #[cfg(selected = "clEnqueueReleaseEGLObjectsKHR")]
    pub const EGL: Self =
        Self { acquire: Queue::acquire_egl_objects_khr, release: Queue::release_egl_objects_khr };

    /// Imported memory, such as Vulkan's, Direct3D 12's or a dma-buf.
    #[cfg(selected = "clEnqueueAcquireExternalMemObjectsKHR")]
    #[cfg(selected = "clEnqueueReleaseExternalMemObjectsKHR")]
    pub const EXTERNAL_MEMORY: Self = Self {
        acquire: Queue::acquire_external_mem_objects_khr,
        release: Queue::release_external_mem_objects_khr,
    };

    /// Direct3D 10.
    #[cfg(selected = "clEnqueueAcquireD3D10ObjectsKHR")]
    #[cfg(selected = "clEnqueueReleaseD3D10ObjectsKHR")]
    pub const D3D10: Self = Self {
        acquire: Queue::acquire_d3d10_objects_khr,
        release: Queue::release_d3d10_objects_khr,
    };

    /// Direct3D 11.
    #[cfg(selected = "clEnqueueAcquireD3D11ObjectsKHR")]
    #[cfg(selected = "clEnqueueReleaseD3D11ObjectsKHR")]
    pub const D3D11: Self = Self {
        acquire: Queue::acquire_d3d11_objects_khr,
        release: Queue::release_d3d11_objects_khr,
    };

    /// DirectX 9 media surfaces.
    #[cfg(selected = "clEnqueueAcquireDX9MediaSurfacesKHR")]
    #[cfg(selected = "clEnqueueReleaseDX9MediaSurfacesKHR")]
    pub const DX9_MEDIA: Self = Self {
        acquire: Queue::acquire_dx9_media_surfaces_khr,
        release: Queue::release_dx9_media_surfaces_khr,
    };

    /// VA-API media surfaces.
    #[cfg(selected = "clEnqueueAcquireVA_APIMediaSurfacesINTEL")]
    #[cfg(selected = "clEnqueueReleaseVA_APIMediaSurfacesINTEL")]
    pub const VA_API: Self = Self {
        acquire: Queue::acquire_va_api_media_surfaces_intel,
        release: Queue::release_va_api_media_surfaces_intel,
    };
}

/// OpenCL's turn with some shared memory objects.
///
/// Dropping it releases them behind all that the queue has been given, and waits for that, so the
/// other API may use them at once. It cannot wait within a callback, or while a command of the
/// context waits for an unset user event. [`Self::release`] never waits, and reports errors.
#[derive(Debug)]
#[must_use = "dropping it releases the objects at once"]
pub struct Acquired<'a> {
    queue: &'a Queue,
    objects: Vec<&'a Mem>,
    event: Event,
    /// `None` once the objects have been released.
    release: Option<HandOver>,
}

/// # Taking turns with a graphics API
impl Queue {
    /// Enqueues taking `objects` over from another API, until the result is released or dropped.
    ///
    /// # Safety
    ///
    /// The objects must have been made from those of `api`. That API must have finished with them
    /// by the time that this command runs, and must not use them until their release is complete.
    /// No mapping of them may outlive the result.
    #[inline]
    pub unsafe fn acquire_from<'a>(
        &'a self,
        api: SharingApi,
        objects: &[&'a Mem],
        wait_list: &[&Event],
    ) -> Result<Acquired<'a>> {
        // SAFETY: as the caller promises.
        let event = unsafe { (api.acquire)(self, objects, wait_list)? };
        Ok(Acquired { queue: self, objects: objects.to_vec(), event, release: Some(api.release) })
    }
}

impl Acquired<'_> {
    /// The acquiring command. Work on an out-of-order queue, or on another one, must wait for it.
    #[inline]
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Enqueues handing the objects back. The other API may use them once the event is complete.
    ///
    /// `wait_list` must name the work on them that the queue's order does not put first. If the
    /// command cannot be enqueued, the drop tries once more.
    #[inline]
    pub fn release(mut self, wait_list: &[&Event]) -> Result<Event> {
        self.enqueue_release(wait_list)
    }

    #[inline]
    fn enqueue_release(&mut self, wait_list: &[&Event]) -> Result<Event> {
        let Some(release) = self.release else { return Ok(self.event.clone()) };
        let wait_list = [&[&self.event], wait_list].concat();
        // SAFETY: the objects are acquired, and whoever did that has vouched for the other API.
        let event = unsafe { release(self.queue, &self.objects, &wait_list)? };
        self.release = None;
        Ok(event)
    }
}

impl Drop for Acquired<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.release.is_none() {
            return;
        }
        // The user event may be one that only a later drop on this thread would set.
        let may_wait = !self.queue.handle.family().unset_events().is_any_waited_for();
        if may_wait && !self.queue.is_in_order() {
            let _ = self.queue.finish();
        }
        let _ = self.enqueue_release(&[]).and_then(|event| match may_wait {
            true => event.wait(),
            false => event.submit(),
        });
    }
}
