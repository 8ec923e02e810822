//! Host memory that a device reaches at the full speed of its bus.

#![cfg(all(
    selected = "clCreateBuffer",
    selected = "clEnqueueMapBuffer",
    selected = "CL_MEM_ALLOC_HOST_PTR"
))]

use super::*;

/// An owned slice of page-locked host memory, for transfers such as `Queue::write_buffer_owned`.
///
/// It is a buffer made with `CL_MEM_ALLOC_HOST_PTR` that stays mapped, which is how drivers offer
/// such memory. It can be split into parts that are owned, and transferred, each on its own.
pub struct Pinned<T> {
    /// No other part has any of these elements.
    elements: *mut [T],
    /// Unmapped when the last part is dropped.
    mapped: Arc<Mapped>,
}

// SAFETY: it owns its elements, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Pinned<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Pinned<T> {}

/// # Pinned memory
impl Queue {
    /// Allocates pinned memory, of `len` zeros. It waits for the queue's earlier commands.
    pub fn zeroed_pinned<T: Pod>(&self, len: usize) -> Result<Pinned<T>> {
        let size = self.handle.begin("clCreateBuffer").bytes::<T>(len)?;
        let mapped = self.map_new_host_buffer(size, align_of::<T>())?;
        let start = mapped.elements::<u8>().cast::<u8>();
        let start = start.wrapping_add((start as usize).wrapping_neg() % align_of::<T>());
        let elements = ptr::slice_from_raw_parts_mut(start.cast(), len);
        Ok(Pinned { elements, mapped: Arc::new(mapped) })
    }

    /// Allocates pinned memory, with a copy of `elements`. See [`Self::zeroed_pinned`].
    pub fn pinned_from<T: Pod>(&self, elements: &[T]) -> Result<Pinned<T>> {
        let mut pinned = self.zeroed_pinned(elements.len())?;
        pinned.copy_from_slice(elements);
        Ok(pinned)
    }

    /// Zeros, with room for `size` bytes at `alignment` wherever the driver maps them.
    #[inline]
    fn map_new_host_buffer(&self, size: usize, alignment: usize) -> Result<Mapped> {
        let call = self.handle.begin("clCreateBuffer");
        call.require(size > 0, "pinned memory cannot be empty")?;
        // SAFETY: all of the buffer is zeroed below, and no handle to it is given out.
        let contents = unsafe { Contents::<u8>::uninit(call.sum(size, alignment - 1)?) };
        let buffer = self.context()?.create_buffer(MemFlags::ALLOC_HOST_PTR, contents)?;
        Ok(self.map_buffer_invalidate(&buffer, .., &[])?.zeroed().into_mapped())
    }
}

impl<T> Pinned<T> {
    /// Keeps the elements before `at`, and gives the rest. Nothing is copied.
    ///
    /// # Panics
    ///
    /// If `at` is greater than the length.
    #[must_use = "the elements from `at` on are out of reach once the result is dropped"]
    pub fn split_off(&mut self, at: usize) -> Self {
        let rest = self[at..].len();
        let start = self.elements.cast::<T>();
        self.elements = ptr::slice_from_raw_parts_mut(start, at);
        let elements = ptr::slice_from_raw_parts_mut(start.wrapping_add(at), rest);
        Self { elements, mapped: Arc::clone(&self.mapped) }
    }

    /// Undoes [`Self::split_off`]. It gives `rest` back unless that starts where this part ends.
    pub fn unsplit(&mut self, rest: Self) -> Result<(), Self> {
        let start = self.elements.cast::<T>();
        let is_next = start.wrapping_add(self.len()) == rest.elements.cast();
        if !is_next || !Arc::ptr_eq(&self.mapped, &rest.mapped) {
            return Err(rest);
        }
        self.elements = ptr::slice_from_raw_parts_mut(start, self.len() + rest.len());
        Ok(())
    }
}

/// Makes any mapping, such as one of a buffer with flags of your own, a slice that can be split.
impl<T: Pod> From<MappingMut<T>> for Pinned<T> {
    fn from(mapping: MappingMut<T>) -> Self {
        let mapped = mapping.into_mapped();
        Self { elements: mapped.elements(), mapped: Arc::new(mapped) }
    }
}

impl<T> Deref for Pinned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the elements are mapped, aligned and initialised, and belong to this part alone.
        unsafe { &*self.elements }
    }
}

impl<T> DerefMut for Pinned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above, and they were mapped for writing.
        unsafe { &mut *self.elements }
    }
}

impl<T> AsRef<[T]> for Pinned<T> {
    #[inline]
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for Pinned<T> {
    #[inline]
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T: fmt::Debug> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
