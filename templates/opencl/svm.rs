//! Shared virtual memory.

#![cfg(allocator = "Svm")]

use super::*;

/// # Creating shared virtual memory
#[cfg(selected = "clSVMAlloc")]
impl Queue {
    /// Allocates coarse-grained shared virtual memory, with a copy of `elements`.
    pub fn svm_from<T: Pod>(&self, elements: &[T]) -> Result<Svm<T>> {
        let memory = self.context()?.svm_alloc(SvmMemFlags::empty(), elements.len(), 0)?;
        memory.copy_from(self, elements)
    }
}
