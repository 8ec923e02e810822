//! Shared virtual memory.

#![cfg(allocator = "Svm")]

use super::*;

#[cfg(selected = "clEnqueueSVMUnmap")]
impl<T: Pod> Svm<T> {
    /// Gets ready to map `area` on `queue`.
    #[inline]
    pub(super) fn reserve(
        &self,
        call: Call,
        queue: &Queue,
        area: Area,
        mode: MapMode,
    ) -> Result<Reserved> {
        let allocation = Arc::clone(self.allocation());
        let view = allocation.view(call, Claim { area, writes: mode != MapMode::Read })?;
        // SAFETY: `Reserved` passes a mapping of this allocation, and a list of live events.
        let enqueue: EnqueueUnmap = Box::new(move |queue, start, count, list, event| unsafe {
            let _kept_alive = &allocation;
            queue.api().clEnqueueSVMUnmap(queue.as_raw(), start, count, list, event)
        });
        let unmap = Unmap { command: "clEnqueueSVMUnmap", enqueue };
        Reserved::new(call, queue, view, mode, mode.flags(queue, false), unmap)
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
