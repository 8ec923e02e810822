//! Guards over memory that the host may see.

/// Enqueues the command that ends a mapping, given its address and a place for the event.
type Unmap = Box<dyn Fn(*mut c_void, &mut sys::cl_event) -> sys::cl_int + Send + Sync>;

/// An address that is mapped until this is dropped.
struct Mapped {
    start: *mut c_void,
    /// The call that unmaps.
    call: Call,
    unmap: Unmap,
    view: Option<View>,
}

// SAFETY: any thread may use and end a mapping, and the guards say who may see the elements.
unsafe impl Send for Mapped {}
// SAFETY: as above.
unsafe impl Sync for Mapped {}

impl Mapped {
    #[inline]
    unsafe fn of_mem(queue: &Queue, mem: &Mem, view: View, start: *mut c_void) -> Self {
        let call = queue.handle.driver.call("clEnqueueUnmapMemObject");
        let (queue, mem) = (queue.clone(), mem.clone());
        // SAFETY: the caller vouches that `start` is a mapping of `mem`.
        let unmap: Unmap = Box::new(move |start, event| unsafe {
            let (api, none) = (queue.api(), ptr::null());
            api.clEnqueueUnmapMemObject(queue.as_raw(), mem.as_raw(), start, 0, none, event)
        });
        Self { start, call, unmap, view: Some(view) }
    }

    /// Checks that the command that maps is complete, and that the address suits a `T`.
    #[inline]
    fn start<T>(&self, call: Call, event: &Event) -> Result<*mut T> {
        event.wait_for(call)?;
        let start = self.start.cast::<T>();
        if start.is_null() {
            return Err(Error::malformed(call.command, "the address is null"));
        }
        call.require(start.is_aligned(), "the mapping is not aligned for its elements")?;
        Ok(start)
    }

    #[inline]
    fn end(&mut self) -> Result<Event> {
        // If it cannot be unmapped, the memory stays out of use.
        let view = ManuallyDrop::new(self.view.take());
        let mut event = ptr::null_mut();
        let code = (self.unmap)(self.start, &mut event);
        // SAFETY: the command has created the event.
        let event = unsafe { self.call.created(code, event)? };
        ManuallyDrop::into_inner(view).into_iter().for_each(|view| view.until(&event));
        Ok(event)
    }
}

impl Drop for Mapped {
    #[inline]
    fn drop(&mut self) {
        if self.view.is_some() {
            let _ = self.end();
        }
    }
}

/// Device memory as a slice. While it lives, every other use of that memory is an error.
///
/// Dropping it enqueues the unmapping on the queue that mapped it.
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
    unsafe fn new(call: Call, mapped: Mapped, event: &Event, size: usize) -> Result<Self> {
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
    unsafe fn new(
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
