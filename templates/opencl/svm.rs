//! Shared virtual memory.

#![cfg(allocator = "Svm")]

use super::*;

#[cfg(selected = "clEnqueueSVMUnmap")]
impl Reserved {
    #[inline]
    pub(super) fn of_shared<T>(call: Call, queue: &Queue, svm: &Svm<T>) -> Result<Self> {
        let (queue, allocation) = (queue.share(call)?, Arc::clone(&svm.allocation));
        let view = Some(allocation.usage.view(call)?);
        // SAFETY: `Self::mapped_at` is given a mapping of `svm`.
        let unmap: Unmap = Box::new(move |queue, start, event| unsafe {
            let _kept_alive = &allocation;
            queue.api().clEnqueueSVMUnmap(queue.as_raw(), start, 0, ptr::null(), event)
        });
        Ok(Self { queue, command: "clEnqueueSVMUnmap", unmap, view })
    }
}

#[cfg(selected = "clSVMAlloc")]
impl Queue {
    /// Allocates coarse-grained shared virtual memory, with a copy of `elements`.
    pub fn svm_from<T: Pod>(&self, elements: &[T]) -> Result<Svm<T>> {
        let memory = self.context()?.svm_alloc(SvmMemFlags::empty(), elements.len(), 0)?;
        memory.copy_from(self, elements)
    }
}
