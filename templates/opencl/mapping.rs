//! Guards over memory that the host may see.

#![requires(clEnqueueUnmapMemObject, CL_MAP_READ, CL_MAP_WRITE)]

use super::*;

/// Enqueues the command that ends a mapping, given its address and a place for the event.
pub(super) type Unmap =
    Box<dyn Fn(&Queue, *mut c_void, &mut sys::cl_event) -> sys::cl_int + Send + Sync>;

/// All that a mapping needs, got beforehand so that nothing can fail between mapping and guarding.
pub(super) struct Reserved {
    pub(super) queue: Queue,
    /// The command that unmaps.
    pub(super) command: &'static str,
    pub(super) unmap: Unmap,
    pub(super) view: Option<View>,
}

impl Reserved {
    #[inline]
    pub(super) fn of_mem(call: Call, queue: &Queue, mem: &Mem) -> Result<Self> {
        let (queue, handle) = (queue.share(call)?, mem.handle.share(call)?);
        // SAFETY: `Self::mapped_at` is given a mapping of `mem`.
        let unmap: Unmap = Box::new(move |queue, start, event| unsafe {
            let (api, handle, none) = (queue.api(), &handle, ptr::null());
            api.clEnqueueUnmapMemObject(queue.as_raw(), handle.raw, start, 0, none, event)
        });
        let view = Some(mem.usage.view(call)?);
        Ok(Self { queue, command: "clEnqueueUnmapMemObject", unmap, view })
    }

    /// `start` must be a new mapping of the memory that is reserved.
    #[inline]
    pub(super) unsafe fn mapped_at(self, start: *mut c_void) -> Mapped {
        Mapped { start, reserved: self }
    }
}

/// An address that is mapped until this is dropped.
pub(super) struct Mapped {
    start: *mut c_void,
    reserved: Reserved,
}

// SAFETY: any thread may use and end a mapping, and the guards say who may see the elements.
unsafe impl Send for Mapped {}
// SAFETY: as above.
unsafe impl Sync for Mapped {}

impl Mapped {
    /// Checks that the command that maps is complete, and that the address suits a `T`.
    #[inline]
    pub(super) fn start<T>(&self, call: Call, event: &Event) -> Result<*mut T> {
        if !event.is_complete() {
            event.wait_for(call)?;
        }
        let start = self.start.cast::<T>();
        if start.is_null() {
            return Err(Error::malformed(call.command, "the address is null"));
        }
        call.require(start.is_aligned(), "the mapping is not aligned for its elements")?;
        Ok(start)
    }

    #[inline]
    pub(super) fn end(&mut self) -> Result<Event> {
        let Reserved { queue, command, unmap, view } = &mut self.reserved;
        // If it cannot be unmapped, the memory stays out of use.
        let view = ManuallyDrop::new(view.take());
        let mut event = ptr::null_mut();
        let code = unmap(queue, self.start, &mut event);
        // SAFETY: the command has created the event.
        let event = unsafe { queue.handle.driver.call(command).created(code, event)? };
        if let Some(view) = ManuallyDrop::into_inner(view) {
            view.until(&event, queue.is_in_order().then_some(queue.as_raw() as usize));
        }
        Ok(event)
    }
}

impl Drop for Mapped {
    #[inline]
    fn drop(&mut self) {
        if self.reserved.view.is_some() {
            let _ = self.end();
        }
    }
}

/// Device memory as a slice. While it lives, every other use of that memory is an error.
///
/// Dropping it enqueues the unmapping on the queue that mapped it. The next transfer waits for that
/// if it could overtake it; a kernel on another queue must be given the event of [`Self::unmap`].
pub struct Mapping<T, const MUTABLE: bool = false> {
    mapped: Mapped,
    len: usize,
    elements: PhantomData<T>,
}

/// A [`Mapping`] that can be written.
pub type MappingMut<T> = Mapping<T, true>;

impl<T: Pod, const MUTABLE: bool> Mapping<T, MUTABLE> {
    /// `mapped` must be `size` bytes, once `event` is complete.
    #[inline]
    pub(super) unsafe fn new(
        call: Call,
        mapped: Mapped,
        event: &Event,
        size: usize,
    ) -> Result<Self> {
        mapped.start::<T>(call, event)?;
        Ok(Self { mapped, len: size / size_of::<T>(), elements: PhantomData })
    }

    /// Enqueues the unmapping, and gives its event for other queues to wait for.
    #[doc(alias("clEnqueueUnmapMemObject", "clEnqueueSVMUnmap"))]
    #[inline]
    pub fn unmap(mut self) -> Result<Event> {
        self.mapped.end()
    }
}

impl<T, const MUTABLE: bool> Deref for Mapping<T, MUTABLE> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the elements are mapped, aligned and initialised, and the view is exclusive.
        unsafe { slice::from_raw_parts(self.mapped.start.cast(), self.len) }
    }
}

impl<T> DerefMut for MappingMut<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above, and they were mapped for writing.
        unsafe { slice::from_raw_parts_mut(self.mapped.start.cast(), self.len) }
    }
}

impl<T: fmt::Debug, const MUTABLE: bool> fmt::Debug for Mapping<T, MUTABLE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}

/// A region of an image, row by row: what lies between the rows is the driver's. See [`Mapping`].
pub struct ImageMapping<T, const MUTABLE: bool = false> {
    mapped: Mapped,
    /// With the rows in elements.
    region: [usize; 3],
    pitch: Pitch,
    elements: PhantomData<T>,
}

/// An [`ImageMapping`] that can be written.
pub type ImageMappingMut<T> = ImageMapping<T, true>;

impl<T: Pod, const MUTABLE: bool> ImageMapping<T, MUTABLE> {
    /// `mapped` must be `region` of `image`, once `event` is complete.
    pub(super) unsafe fn new(
        call: Call,
        mapped: Mapped,
        event: &Event,
        image: &Image,
        region: [usize; 3],
        mut pitch: Pitch,
    ) -> Result<Self> {
        mapped.start::<T>(call, event)?;
        if image.shape.is_array && image.shape.dimensions == 1 {
            pitch = Pitch { row: pitch.row.max(pitch.slice), slice: 0 };
        }
        let [row, height, depth] = image.in_bytes(call, region)?;
        let pitch = call.pitch(pitch, [row, height, depth])?;
        call.require(row.checked_rem(size_of::<T>()) == Some(0), "a row is not whole elements")?;
        let is_aligned = (pitch.row | pitch.slice) & (align_of::<T>() - 1) == 0;
        call.require(is_aligned, "the rows are not aligned for their elements")?;
        let region = [row / size_of::<T>(), height, depth];
        Ok(Self { mapped, region, pitch, elements: PhantomData })
    }

    #[inline]
    fn row_pointer(&self, y: usize, z: usize) -> Option<*mut [T]> {
        (y < self.region[1] && z < self.region[2]).then(|| {
            let start =
                self.mapped.start.wrapping_byte_add(y * self.pitch.row + z * self.pitch.slice);
            ptr::slice_from_raw_parts_mut(start.cast(), self.region[0])
        })
    }

    /// Row `y` of slice `z`, counted from the region's origin.
    #[inline]
    pub fn row(&self, y: usize, z: usize) -> Option<&[T]> {
        // SAFETY: the row is mapped, aligned and initialised, and the view is exclusive.
        self.row_pointer(y, z).map(|row| unsafe { &*row })
    }

    /// Every row, slice after slice.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        let [_, height, depth] = self.region;
        (0..depth).flat_map(move |z| (0..height).filter_map(move |y| self.row(y, z)))
    }

    /// Enqueues the unmapping, and gives its event for other queues to wait for.
    #[inline]
    pub fn unmap(mut self) -> Result<Event> {
        self.mapped.end()
    }
}

impl<T: Pod> ImageMappingMut<T> {
    /// Row `y` of slice `z`, counted from the region's origin.
    #[inline]
    pub fn row_mut(&mut self, y: usize, z: usize) -> Option<&mut [T]> {
        // SAFETY: as for `row`, and it was mapped for writing.
        self.row_pointer(y, z).map(|row| unsafe { &mut *row })
    }
}

impl<T, const MUTABLE: bool> fmt::Debug for ImageMapping<T, MUTABLE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ImageMapping").field(&self.region).finish()
    }
}
