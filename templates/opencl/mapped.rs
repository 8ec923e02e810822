//! The life of a mapping: reserved, enqueued, lent to the host, unmapped.
//!
//! The public guards get their addresses from a [`Mapped`] alone. It reaches a guard only through
//! [`Mapped::lend`], after the map and each conflicting command have finished.

#![requires(clEnqueueUnmapMemObject, CL_MAP_READ, CL_MAP_WRITE)]

use super::*;

/// What the host may do with a mapping.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MapMode {
    Read,
    Write,
    /// It writes every byte, so the driver need not fetch the old ones.
    Invalidate,
}

impl MapMode {
    /// `is_write_only` says that the driver would refuse to map the memory for reading.
    #[inline]
    pub(super) fn flags(self, _queue: &Queue, is_write_only: bool) -> MapFlags {
        match self {
            Self::Read => MapFlags::READ,
            #[cfg(selected = "CL_MAP_WRITE_INVALIDATE_REGION")]
            Self::Invalidate if _queue.handle.driver().support().has_version(1, 2) => {
                MapFlags::WRITE_INVALIDATE_REGION
            }
            // This flag alone also gives the host the latest contents.
            Self::Write if is_write_only => MapFlags::WRITE,
            Self::Write => MapFlags::READ | MapFlags::WRITE,
            Self::Invalidate => MapFlags::WRITE,
        }
    }
}

/// Takes the queue, the mapped address, a wait list with its count, and a place for the event.
pub(super) type EnqueueUnmap = Box<
    dyn Fn(&Queue, *mut c_void, u32, *const sys::cl_event, &mut sys::cl_event) -> sys::cl_int
        + Send
        + Sync,
>;

/// The command that ends a mapping. Its closure keeps the memory alive.
pub(super) struct Unmap {
    pub(super) command: &'static str,
    pub(super) enqueue: EnqueueUnmap,
}

/// All that a mapping needs, got beforehand so that nothing can fail between mapping and guarding.
pub(super) struct Reserved {
    view: View,
    queue: Queue,
    mode: MapMode,
    flags: MapFlags,
    unmap: Unmap,
}

impl Reserved {
    #[inline]
    pub(super) fn new(
        call: Call,
        queue: &Queue,
        view: View,
        mode: MapMode,
        flags: MapFlags,
        unmap: Unmap,
    ) -> Result<Self> {
        Ok(Self { view, queue: queue.share(call)?, mode, flags, unmap })
    }

    #[inline]
    pub(super) fn flags(&self) -> sys::cl_map_flags {
        self.flags.0
    }

    /// Takes the results of the command that mapped `size` bytes of `T`.
    #[inline]
    pub(super) unsafe fn mapped<T>(
        self,
        call: Call,
        code: sys::cl_int,
        event: sys::cl_event,
        start: *mut c_void,
        size: usize,
    ) -> Result<Mapped> {
        // SAFETY: as the caller promises.
        unsafe { self.mapped_rows::<T>(call, code, event, start, Ok(Area::bytes(0, size))) }
    }

    /// The same for rows of `T` that lie at `start` as `layout` says.
    #[inline]
    pub(super) unsafe fn mapped_rows<T>(
        self,
        call: Call,
        code: sys::cl_int,
        event: sys::cl_event,
        start: *mut c_void,
        layout: Result<Area>,
    ) -> Result<Mapped> {
        // SAFETY: as the caller promises.
        let mut mapped = unsafe { self.guard(call, code, event, start)? };
        if start.is_null() {
            return Err(Error::malformed(call.command(), "the address is null"));
        }
        mapped.layout = layout?;
        mapped.check_elements(call, size_of::<T>(), align_of::<T>())?;
        Ok(mapped)
    }

    #[inline]
    unsafe fn guard(
        self,
        call: Call,
        code: sys::cl_int,
        event: sys::cl_event,
        start: *mut c_void,
    ) -> Result<Mapped> {
        call.check(code)?;
        // With no event there is no knowing when the map has run, so the memory stays out of use.
        let reserved = ManuallyDrop::new(self);
        // SAFETY: as the caller promises.
        let event = unsafe { call.enqueued(code, event, &[])? };
        Ok(Mapped {
            start,
            layout: Area::bytes(0, 0),
            event,
            stage: MapStage::Enqueued,
            is_unwritten: reserved.mode == MapMode::Invalidate,
            reserved: Some(ManuallyDrop::into_inner(reserved)),
        })
    }
}

impl Uses for Reserved {
    #[inline]
    fn earlier(&self, visit: &mut dyn FnMut(&Command) -> Result<()>) -> Result<()> {
        self.view.earlier(visit)
    }

    #[inline]
    fn until(&self, command: &Event) {
        self.view.until(command);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum MapStage {
    /// The map may not have run.
    Enqueued,
    /// It was dropped while enqueued, and is kept until the map has finished.
    Abandoned,
    /// The map is complete, and the host may see the bytes.
    Lent,
}

/// An address that is mapped until this is dropped.
pub(super) struct Mapped {
    start: *mut c_void,
    /// Where the rows lie, counted from `start`.
    layout: Area,
    /// The event of the command that maps.
    event: Event,
    stage: MapStage,
    /// The bytes are undefined. They are zeroed before they could go back to the device.
    is_unwritten: bool,
    /// `None` once it has been unmapped.
    reserved: Option<Reserved>,
}

// SAFETY: any thread may use and end a mapping, and the guards say who may see the elements.
unsafe impl Send for Mapped {}
// SAFETY: as above.
unsafe impl Sync for Mapped {}

/// A public type that shows a mapping to the host.
pub(super) trait Guard {
    /// # Safety
    ///
    /// `mapped` must be lent, have been checked for the guard's elements, and have its mode.
    unsafe fn wrap(mapped: Mapped) -> Self;
}

impl Mapped {
    #[inline]
    fn check_elements(&self, call: Call, size: usize, alignment: usize) -> Result<()> {
        let [row, ..] = self.layout.region();
        if row.checked_rem(size) != Some(0) {
            return Err(call.refusal(format_args!(
                "a row of {row} bytes is not a whole number of elements of {size} bytes"
            )));
        }
        let Pitch { row, slice } = self.layout.pitch();
        if (self.start as usize | row | slice) & (alignment - 1) != 0 {
            return Err(call.refusal(format_args!(
                "the driver mapped at {:p} with a row pitch of {row} bytes, and the elements need \
                 an alignment of {alignment}; map them as bytes",
                self.start
            )));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn event(&self) -> &Event {
        &self.event
    }

    /// After a map that blocked: gives the guard `G`, which must suit the elements and the mode.
    #[inline]
    pub(super) unsafe fn finish<G: Guard>(self, call: Call) -> Result<G> {
        if !self.event.is_complete() {
            self.event.wait_for(call)?;
        }
        // SAFETY: the map is complete, and the caller vouches for the guard.
        Ok(unsafe { G::wrap(self.lend(call)?) })
    }

    /// Makes the bytes the host's. The map must be known to be complete.
    #[inline]
    pub(super) unsafe fn lend(mut self, call: Call) -> Result<Self> {
        // These were in the wait list. But Intel's runtime completes a map when one of them fails.
        if let Some(reserved) = &mut self.reserved {
            reserved.view.wait(call)?;
        }
        self.stage = MapStage::Lent;
        Ok(self)
    }

    #[inline]
    pub(super) fn layout(&self) -> &Area {
        &self.layout
    }

    /// One of the layout's rows as elements.
    #[inline]
    pub(super) fn row<T>(&self, index: usize) -> *mut [T] {
        let row = self.layout.row(index);
        let start = self.start.wrapping_byte_add(row.start).cast();
        ptr::slice_from_raw_parts_mut(start, row.len() / size_of::<T>())
    }

    /// The only row of a buffer's mapping, as elements.
    #[inline]
    pub(super) fn elements<T>(&self) -> *mut [T] {
        ptr::slice_from_raw_parts_mut(self.start.cast(), self.layout.size() / size_of::<T>())
    }

    /// The caller must have written each byte, or have been promised that it was.
    #[inline]
    pub(super) unsafe fn mark_written(&mut self) {
        self.is_unwritten = false;
    }

    /// The map must be complete, and for writing.
    #[inline]
    pub(super) unsafe fn write_zeros(&mut self) {
        for index in 0..self.layout.row_count() {
            let row = self.row::<u8>(index);
            if !row.is_empty() {
                // SAFETY: the row is mapped for writing, and `&mut self` excludes any slice of it.
                unsafe { row.cast::<u8>().write_bytes(0, row.len()) };
            }
        }
        self.is_unwritten = false;
    }

    /// Enqueues the unmap. If that fails, the memory stays out of use.
    #[inline]
    pub(super) fn unmap(&mut self) -> Result<Event> {
        // Each early return leaves the memory claimed and allocated, since it is still mapped.
        let reserved = ManuallyDrop::new(self.reserved.take().expect("it is unmapped only once"));
        let Reserved { view, queue, mode, unmap, .. } = &*reserved;
        let call = queue.handle.begin(unmap.command);
        let status = match self.stage {
            MapStage::Lent => Some(0),
            _ => self.event.final_status(call).unwrap_or(None),
        };
        match status {
            // SAFETY: the map is complete, and only a mapping for writing can be unwritten.
            Some(0) if self.is_unwritten => unsafe { self.write_zeros() },
            None if self.is_unwritten => {
                return Err(Error::malformed(unmap.command, "the map's outcome is unknown"));
            }
            // The unmap may fail while the map is still to run, so later commands follow both.
            None => view.ends_with(&self.event, queue),
            Some(_) => {}
        }

        // On a queue that is out of order, the unmap could overtake the map. And after a map that has
        // failed, it must fail too, or it would write back bytes that were never fetched.
        let follows_map = status.is_none_or(|status| status < 0 && *mode != MapMode::Read);
        let map = [&self.event];
        let wait_list = call.objects(if follows_map { &map[..] } else { &[] })?;
        let mut event = ptr::null_mut();
        let code =
            (unmap.enqueue)(queue, self.start, wait_list.count(), wait_list.as_ptr(), &mut event);
        // SAFETY: on success, the event is this command's own.
        let unmapped = unsafe { call.enqueued(code, event, &[]) };
        match &unmapped {
            Ok(event) => view.ends_with(event, queue),
            // A driver may have nothing to unmap after a map that failed.
            Err(_) if matches!(status, Some(..0)) => {}
            Err(_) => return unmapped,
        }
        drop(ManuallyDrop::into_inner(reserved));
        unmapped
    }

    /// Keeps an unwritten mapping until its map has finished, since only then can it be zeroed.
    #[inline]
    fn abandon(&mut self) {
        let reserved = self.reserved.take();
        match self.event.share(self.event.handle.begin("clRetainEvent")) {
            Ok(event) => {
                let later = Self { event, stage: MapStage::Abandoned, reserved, ..*self };
                self.event.outlive(Arc::new(later));
            }
            Err(_) => std::mem::forget(reserved),
        }
    }
}

impl Drop for Mapped {
    #[inline]
    fn drop(&mut self) {
        match self.stage {
            _ if self.reserved.is_none() => {}
            MapStage::Enqueued if self.is_unwritten => self.abandon(),
            _ => drop(self.unmap()),
        }
    }
}
