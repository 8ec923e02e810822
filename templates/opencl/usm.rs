//! Intel's unified shared memory.

#![cfg(allocator = "Usm")]
#![cfg(selected = "clGetMemAllocInfoINTEL")]
#![cfg(selected = "CL_MEM_ALLOC_TYPE_INTEL")]
#![cfg(selected = "CL_MEM_TYPE_HOST_INTEL")]
#![cfg(selected = "CL_MEM_TYPE_SHARED_INTEL")]

use super::*;

/// Host or shared [`Usm`] as a slice. While it lives, every other use of its bytes is an error.
pub struct UsmView<'a, T> {
    // Not a slice, which would still claim the memory while the view is being dropped.
    usm: &'a Usm<T>,
    area: Area,
    elements: PhantomData<&'a mut [T]>,
    _view: View,
}

/// A [`UsmView`] that can only be read, and so shares its bytes with other readers.
pub struct UsmReadView<'a, T>(UsmView<'a, T>);

impl<T: Pod> Usm<T> {
    /// Waits for the transfers that use the memory, and lends it to the host.
    ///
    /// Device memory is refused: it can only be copied.
    pub fn view(&self) -> Result<UsmView<'_, T>> {
        self.view_range(..)
    }

    /// Like [`Self::view`], for a range of the elements. The rest stay free for other uses.
    pub fn view_range(&self, range: impl RangeBounds<usize>) -> Result<UsmView<'_, T>> {
        self.lend(range, true)
    }

    /// Like [`Self::view_range`], but only for reading.
    pub fn read_view(&self, range: impl RangeBounds<usize>) -> Result<UsmReadView<'_, T>> {
        self.lend(range, false).map(UsmReadView)
    }

    fn lend(&self, range: impl RangeBounds<usize>, writes: bool) -> Result<UsmView<'_, T>> {
        let context = self.allocation().context();
        let call = context.handle.begin("clGetMemAllocInfoINTEL");
        let is_visible = matches!(
            context.mem_alloc_type_intel(self)?.0,
            sys::CL_MEM_TYPE_HOST_INTEL | sys::CL_MEM_TYPE_SHARED_INTEL
        );
        call.require(is_visible, "the host cannot see a device's memory; copy it instead")?;
        let area = call.range::<T>(range, self.len())?;
        let mut view = self.allocation().view(call, Claim { area, writes })?;
        view.wait(call)?;
        Ok(UsmView { usm: self, area, elements: PhantomData, _view: view })
    }
}

impl<T: Pod> UsmView<'_, T> {
    #[inline]
    fn pointer(&self) -> *mut [T] {
        let start = self.usm.start_of(self.area).cast();
        ptr::slice_from_raw_parts_mut(start, self.area.size() / size_of::<T>())
    }
}

impl<T: Pod> Deref for UsmView<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the elements are the host's, aligned and initialised, and nothing else writes them.
        unsafe { &*self.pointer() }
    }
}

impl<T: Pod> DerefMut for UsmView<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above. A view that only reads stays inside a `UsmReadView`, so this one writes.
        unsafe { &mut *self.pointer() }
    }
}

impl<T: Pod> Deref for UsmReadView<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for UsmReadView<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for UsmView<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
