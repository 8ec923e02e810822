//! Guards over memory that the host may see.

use std::mem::MaybeUninit;

use super::*;

/// Device memory as a slice. While it lives, a use of the same bytes that conflicts is an error.
///
/// Dropping it enqueues the unmap on the queue that mapped it. Later transfers and mappings stay
/// behind that; a kernel on another queue must be given the event of [`Self::unmap`].
pub struct Mapping<T, const MUTABLE: bool = false> {
    mapped: Mapped,
    elements: PhantomData<T>,
}

/// A [`Mapping`] that can be written.
pub type MappingMut<T> = Mapping<T, true>;

impl<T, const MUTABLE: bool> Guard for Mapping<T, MUTABLE> {
    #[inline]
    unsafe fn wrap(mapped: Mapped) -> Self {
        Self { mapped, elements: PhantomData }
    }
}

impl<T: Pod, const MUTABLE: bool> Mapping<T, MUTABLE> {
    /// Enqueues the unmap, and gives its event for other queues to wait for.
    #[doc(alias("clEnqueueUnmapMemObject", "clEnqueueSVMUnmap", "clEnqueueSVMUnmapARM"))]
    #[inline]
    pub fn unmap(mut self) -> Result<Event> {
        self.mapped.unmap()
    }

    #[inline]
    pub(super) fn into_mapped(self) -> Mapped {
        self.mapped
    }
}

impl<T, const MUTABLE: bool> Deref for Mapping<T, MUTABLE> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the elements are mapped, aligned and initialised, and nothing else writes them.
        unsafe { &*self.mapped.elements() }
    }
}

impl<T> DerefMut for MappingMut<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above. They were mapped for writing, so nothing else reads them either.
        unsafe { &mut *self.mapped.elements() }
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
    elements: PhantomData<T>,
}

/// An [`ImageMapping`] that can be written.
pub type ImageMappingMut<T> = ImageMapping<T, true>;

impl<T, const MUTABLE: bool> Guard for ImageMapping<T, MUTABLE> {
    #[inline]
    unsafe fn wrap(mapped: Mapped) -> Self {
        Self { mapped, elements: PhantomData }
    }
}

impl<T: Pod, const MUTABLE: bool> ImageMapping<T, MUTABLE> {
    #[inline]
    fn row_pointer(&self, y: usize, z: usize) -> Option<*mut [T]> {
        let [_, height, depth] = self.mapped.layout().region();
        (y < height && z < depth).then(|| self.mapped.row(z * height + y))
    }

    /// Row `y` of slice `z`, counted from the region's origin.
    #[inline]
    pub fn row(&self, y: usize, z: usize) -> Option<&[T]> {
        // SAFETY: the row is mapped, aligned and initialised, and nothing else writes it.
        self.row_pointer(y, z).map(|row| unsafe { &*row })
    }

    /// Every row, slice after slice.
    pub fn rows(&self) -> impl Iterator<Item = &[T]> {
        // SAFETY: as for `row`.
        (0..self.mapped.layout().row_count()).map(|index| unsafe { &*self.mapped.row(index) })
    }

    /// Enqueues the unmap, and gives its event for other queues to wait for.
    #[inline]
    pub fn unmap(mut self) -> Result<Event> {
        self.mapped.unmap()
    }
}

impl<T: Pod> ImageMappingMut<T> {
    /// Row `y` of slice `z`, counted from the region's origin.
    #[inline]
    pub fn row_mut(&mut self, y: usize, z: usize) -> Option<&mut [T]> {
        // SAFETY: as for `row`. It was mapped for writing, so nothing else reads it either.
        self.row_pointer(y, z).map(|row| unsafe { &mut *row })
    }
}

impl<T, const MUTABLE: bool> fmt::Debug for ImageMapping<T, MUTABLE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [row, height, depth] = self.mapped.layout().region();
        f.debug_tuple("ImageMapping").field(&[row / size_of::<T>(), height, depth]).finish()
    }
}

/// A mapping whose old contents the driver did not fetch. Writing all of it gives the guard `G`,
/// which is a [`MappingMut`] or an [`ImageMappingMut`] of `T`.
///
/// If it is dropped before that, the mapped memory becomes zeros.
#[must_use = "the memory becomes zeros unless it is written"]
pub struct Invalidated<T, G = MappingMut<T>> {
    mapped: Mapped,
    wrap: unsafe fn(Mapped) -> G,
    elements: PhantomData<T>,
}

impl<T, G: Guard> Guard for Invalidated<T, G> {
    #[inline]
    unsafe fn wrap(mapped: Mapped) -> Self {
        Self { mapped, wrap: G::wrap, elements: PhantomData }
    }
}

impl<T: Pod, G> Invalidated<T, G> {
    /// The number of elements, in all rows together.
    #[inline]
    pub fn len(&self) -> usize {
        self.row_len() * self.mapped.layout().row_count()
    }

    /// Always false: a mapping cannot be empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    fn row_len(&self) -> usize {
        self.mapped.layout().region()[0] / size_of::<T>()
    }

    /// The rows, to be written before [`Self::assume_init`]. A buffer's mapping is one row.
    pub fn rows_uninit(&mut self) -> impl Iterator<Item = &mut [MaybeUninit<T>]> {
        let mapped = &self.mapped;
        // SAFETY: the rows are mapped for writing, aligned and disjoint, and `self` is borrowed.
        (0..mapped.layout().row_count()).map(|index| unsafe { &mut *mapped.row(index) })
    }

    /// Sets each element to what `element` gives for its index, counted row after row.
    pub fn fill_with(mut self, mut element: impl FnMut(usize) -> T) -> G {
        let row_len = self.row_len();
        for (row_index, row) in self.rows_uninit().enumerate() {
            for (column, slot) in row.iter_mut().enumerate() {
                slot.write(element(row_index * row_len + column));
            }
        }
        // SAFETY: each element has been written.
        unsafe { self.assume_init() }
    }

    /// Copies `elements`, of which there must be just enough, with no gaps between their rows.
    pub fn copy_from(mut self, elements: &[T]) -> Result<G> {
        let call = self.mapped.event().handle.begin("copy_from");
        call.same_length(self.len(), elements.len())?;
        let sources = elements.chunks(self.row_len());
        for (row, source) in self.rows_uninit().zip(sources) {
            // SAFETY: both have the length of a row, and no slice of the mapping exists yet.
            unsafe { row.as_mut_ptr().copy_from_nonoverlapping(source.as_ptr().cast(), row.len()) };
        }
        // SAFETY: each element has been written.
        Ok(unsafe { self.assume_init() })
    }

    /// Writes zeros.
    pub fn zeroed(mut self) -> G {
        // SAFETY: the mapping is lent, for writing.
        unsafe {
            self.mapped.write_zeros();
            self.assume_init()
        }
    }

    /// Takes the contents as they are.
    ///
    /// # Safety
    ///
    /// Each element must have been written through [`Self::rows_uninit`].
    #[inline]
    pub unsafe fn assume_init(mut self) -> G {
        // SAFETY: as the caller promises.
        unsafe {
            self.mapped.mark_written();
            (self.wrap)(self.mapped)
        }
    }
}

impl<T: Pod, G> fmt::Debug for Invalidated<T, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Invalidated").field(&self.len()).finish()
    }
}

/// A mapping that may not be ready, and that then becomes the guard `G`.
///
/// Its bytes are in use from the start, as those of any mapping are. Dropping it does not wait.
#[must_use = "the mapping is given by `wait` or `.await`"]
pub struct PendingMapping<G> {
    mapped: Mapped,
    command: &'static str,
    wrap: unsafe fn(Mapped) -> G,
}

impl Mapped {
    /// After a map that did not block. `G` must suit the elements and the mode.
    #[inline]
    pub(super) unsafe fn pending<G: Guard>(self, call: Call) -> PendingMapping<G> {
        PendingMapping { mapped: self, command: call.command(), wrap: G::wrap }
    }
}

impl<G> PendingMapping<G> {
    /// The event of the command that maps, for wait lists and profiling.
    #[inline]
    pub fn event(&self) -> &Event {
        self.mapped.event()
    }

    /// Whether [`Self::wait`] would return at once. It submits the command, and does not block.
    #[inline]
    pub fn is_finished(&self) -> Result<bool> {
        self.event().poll()
    }

    /// Blocks until the memory is mapped.
    pub fn wait(self) -> Result<G> {
        let outcome = self.event().wait();
        self.finish(outcome)
    }

    /// Calls `callback` on some thread with the mapping, or with the reason why there is none.
    #[cfg(selected = "clSetEventCallback")]
    pub fn on_complete(self, callback: impl FnOnce(Result<G>) + Send + 'static) -> Result<()>
    where
        G: 'static,
    {
        let event = self.event().share(self.call())?;
        event.on_complete(move |outcome| callback(self.finish(outcome)))
    }

    #[inline]
    fn call(&self) -> Call {
        self.event().handle.begin(self.command)
    }

    /// `outcome` is that of the map's event.
    fn finish(self, outcome: Result<()>) -> Result<G> {
        outcome?;
        let call = self.call();
        // SAFETY: the map is complete, and `Mapped::pending` was promised that the guard suits it.
        Ok(unsafe { (self.wrap)(self.mapped.lend(call)?) })
    }
}

#[cfg(selected = "clSetEventCallback")]
impl<G: 'static> IntoFuture for PendingMapping<G> {
    type Output = Result<G>;
    type IntoFuture = Pin<Box<dyn Future<Output = Self::Output> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let outcome = self.event().await;
            self.finish(outcome)
        })
    }
}

impl<G> fmt::Debug for PendingMapping<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PendingMapping").field(self.event()).finish()
    }
}
