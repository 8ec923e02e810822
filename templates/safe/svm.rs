//! Shared virtual memory.

#[cfg(selected = "clEnqueueSVMUnmap")]
impl Mapped {
    #[inline]
    unsafe fn of_shared<T>(queue: &Queue, svm: &Svm<T>, view: View, start: *mut c_void) -> Self {
        let call = queue.handle.driver.call("clEnqueueSVMUnmap");
        let held = (queue.clone(), Arc::clone(&svm.allocation));
        // SAFETY: the caller vouches that `start` is a mapping of `svm`.
        let unmap: Unmap = Box::new(move |start, event| unsafe {
            let (queue, _allocation) = &held;
            queue.api().clEnqueueSVMUnmap(queue.as_raw(), start, 0, ptr::null(), event)
        });
        Self { start, call, unmap, view: Some(view) }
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
