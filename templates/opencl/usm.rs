//! Intel's unified shared memory.

#![cfg(allocator = "Usm")]
#![cfg(selected = "clGetMemAllocInfoINTEL")]
#![cfg(selected = "CL_MEM_ALLOC_TYPE_INTEL")]
#![cfg(selected = "CL_MEM_TYPE_HOST_INTEL")]
#![cfg(selected = "CL_MEM_TYPE_SHARED_INTEL")]

use super::*;

/// Host or shared [`Usm`] as a slice. While it lives, every other use of that memory is an error.
pub struct UsmView<'a, T> {
    // Not a reference, which would still claim the memory while the view is being dropped.
    usm: &'a Usm<T>,
    elements: PhantomData<&'a mut [T]>,
    _view: View,
}

impl<T: Pod> Usm<T> {
    /// Waits for the transfers that use the memory, and lends it to the host.
    ///
    /// Device memory is refused: it can only be copied.
    pub fn view(&self) -> Result<UsmView<'_, T>> {
        let context = &self.allocation.block.context;
        let call = context.handle.driver.call("clGetMemAllocInfoINTEL");
        let is_visible = matches!(
            context.mem_alloc_type_intel(self)?.0,
            sys::CL_MEM_TYPE_HOST_INTEL | sys::CL_MEM_TYPE_SHARED_INTEL
        );
        call.require(is_visible, "the host cannot see the memory")?;
        let view = self.allocation.usage.view(call)?;
        Ok(UsmView { usm: self, elements: PhantomData, _view: view })
    }
}

impl<T: Pod> Deref for UsmView<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the elements are the host's, aligned and initialised, and the view is exclusive.
        unsafe { slice::from_raw_parts(self.usm.as_ptr(), self.usm.len) }
    }
}

impl<T: Pod> DerefMut for UsmView<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { slice::from_raw_parts_mut(self.usm.as_ptr(), self.usm.len) }
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for UsmView<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
