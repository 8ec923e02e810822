//! Memory objects of any kind, and where each lies in its allocation.

#![requires(clRetainMemObject, clReleaseMemObject, clGetMemObjectInfo, CL_MEM_TYPE)]

use super::*;

/// A memory object of any kind: what a [`Buffer`] and an [`Image`] dereference to.
#[doc(alias = "cl_mem")]
#[derive(Clone)]
pub struct Mem {
    pub(super) handle: Owned<sys::_cl_mem>,
    usage: Arc<Usage>,
    /// The object lies within these bytes of its allocation, from their start on, if that is known.
    place: Option<Range<usize>>,
    /// The buffer that it was made from.
    parent: Option<Arc<Mem>>,
}

object!(Mem, sys::_cl_mem);
raw_ownership!(
    Mem,
    sys::_cl_mem,
    /// Its contents, and those of any object that it is a part of, must be initialised before they
    /// are read. The result knows nothing of other uses of its memory: not of raw commands, nor of
    /// the transfers and mappings of any other `Mem`, even the one that gave up `raw`. While the
    /// result is mapped, none of those may be unfinished, and it may not be used while they map.
);

impl Adopt for Mem {
    #[inline]
    fn adopt(handle: Owned<sys::_cl_mem>) -> Result<Self> {
        Ok(Self { handle, usage: Arc::default(), place: Some(0..usize::MAX), parent: None })
    }

    /// We cannot tell which bytes the new object has, so it is taken to have all.
    #[inline]
    fn derive(&self, handle: Owned<sys::_cl_mem>) -> Result<Self> {
        self.child(handle, Area::EVERYTHING).map(Self::without_place)
    }
}

impl Mem {
    /// Another handle. Unlike `clone`, it does not panic if the driver has no room for one.
    #[inline]
    pub(super) fn share(&self, call: Call) -> Result<Self> {
        Ok(Self {
            handle: self.handle.share(call)?,
            usage: Arc::clone(&self.usage),
            place: self.place.clone(),
            parent: self.parent.clone(),
        })
    }

    /// Wraps an object that was made from `area` of this one.
    #[inline]
    pub(super) fn child(&self, handle: Owned<sys::_cl_mem>, area: Area) -> Result<Self> {
        let parent = self.share(self.handle.begin("clRetainMemObject"))?;
        let within = |place: &Range<usize>| {
            place.start + area.start()..place.start.saturating_add(area.end())
        };
        Ok(Self {
            handle,
            usage: Arc::clone(&self.usage),
            place: self.place.as_ref().map(within),
            parent: Some(Arc::new(parent)),
        })
    }

    #[inline]
    pub(super) fn has_parent(&self) -> bool {
        self.parent.is_some()
    }

    /// Makes each use of the object count as one of the whole allocation.
    #[inline]
    pub(super) fn without_place(self) -> Self {
        Self { place: None, ..self }
    }

    /// For a query that names another object over the same memory.
    #[inline]
    pub(super) unsafe fn relative(&self, call: Call, raw: sys::cl_mem) -> Result<Option<Self>> {
        match &self.parent {
            _ if raw.is_null() => Ok(None),
            Some(parent) if parent.as_raw() == raw => parent.share(call).map(Some),
            _ => {
                // SAFETY: as the caller promises.
                let handle = unsafe { Owned::retained(call, raw)? };
                Ok(Some(Self { handle, usage: Arc::clone(&self.usage), place: None, parent: None }))
            }
        }
    }

    /// Where some bytes of the object lie in the allocation. `None` stands for all its bytes.
    #[inline]
    fn locate(&self, area: Option<Area>) -> Area {
        match (&self.place, area) {
            (Some(place), Some(area)) => area.shifted(place.start),
            (Some(place), None) => Area::bytes(place.start, place.len()),
            (None, _) => Area::EVERYTHING,
        }
    }

    /// OpenCL checks a copy within one object, but not every copy between two that share memory.
    #[inline]
    pub(super) fn keep_apart(
        &self,
        call: Call,
        own_area: Option<Area>,
        other: &Self,
        other_area: Option<Area>,
    ) -> Result<()> {
        if Arc::ptr_eq(&self.usage, &other.usage) && self != other {
            let own_area = self.locate(own_area);
            let other_area = other.locate(other_area);
            if own_area.overlaps(&other_area) {
                return Err(call.refusal(format_args!(
                    "the two objects share their memory, in which {own_area} and {other_area} overlap"
                )));
            }
        }
        Ok(())
    }

    /// The right to enqueue a command that reads `area`.
    #[inline]
    pub(super) fn read_access(&self, call: Call, area: Area) -> Result<Access<'_>> {
        self.usage.access(call, Claim { area: self.locate(Some(area)), writes: false })
    }

    /// The right to enqueue a command that writes `area`.
    #[inline]
    pub(super) fn write_access(&self, call: Call, area: Area) -> Result<Access<'_>> {
        self.usage.access(call, Claim { area: self.locate(Some(area)), writes: true })
    }

    /// The right to enqueue a command that may do anything to the object.
    #[inline]
    pub(super) fn access(&self, call: Call) -> Result<Access<'_>> {
        self.usage.access(call, Claim { area: self.locate(None), writes: true })
    }

    #[inline]
    pub(super) fn access_all<'a>(call: Call, objects: &[&'a Self]) -> Result<Vec<Access<'a>>> {
        objects.iter().map(|object| object.access(call)).collect()
    }

    /// Gets ready to map `area` on `queue`.
    #[inline]
    pub(super) fn reserve(
        &self,
        call: Call,
        queue: &Queue,
        area: Area,
        mode: MapMode,
    ) -> Result<Reserved> {
        let flags = mode.flags(queue, mode == MapMode::Write && self.is_write_only_for_host()?);
        let mem = self.share(call)?;
        // SAFETY: `Reserved` passes a mapping of this object, and a list of live events.
        let enqueue: EnqueueUnmap = Box::new(move |queue, start, count, list, event| unsafe {
            let api = queue.api();
            api.clEnqueueUnmapMemObject(queue.as_raw(), mem.as_raw(), start, count, list, event)
        });
        let unmap = Unmap { command: "clEnqueueUnmapMemObject", enqueue };
        let claim = Claim { area: self.locate(Some(area)), writes: mode != MapMode::Read };
        Reserved::new(call, queue, self.usage.view(call, claim)?, mode, flags, unmap)
    }

    #[cfg(all(selected = "CL_MEM_FLAGS", selected = "CL_MEM_HOST_WRITE_ONLY"))]
    #[inline]
    fn is_write_only_for_host(&self) -> Result<bool> {
        Ok(self.flags()?.contains(MemFlags::HOST_WRITE_ONLY))
    }

    #[cfg(not(all(selected = "CL_MEM_FLAGS", selected = "CL_MEM_HOST_WRITE_ONLY")))]
    #[inline]
    fn is_write_only_for_host(&self) -> Result<bool> {
        Ok(false)
    }

    /// Lets go of the events of finished commands, which may keep their queues alive.
    #[inline]
    pub(super) fn forget_finished_commands(&self) {
        self.usage.prune();
    }
}

/// Lets a kind of memory object, whose field `mem` is the [`Mem`], stand for one.
macro_rules! memory_kind {
    ($name:ident $(<$element:ident>)?) => {
        impl$(<$element>)? Deref for $name$(<$element>)? {
            type Target = Mem;

            #[inline]
            fn deref(&self) -> &Mem {
                &self.mem
            }
        }

        impl$(<$element>)? From<$name$(<$element>)?> for Mem {
            #[inline]
            fn from(object: $name$(<$element>)?) -> Self {
                object.mem
            }
        }

        impl$(<$element>)? Object for $name$(<$element>)? {
            type Target = sys::_cl_mem;

            #[inline]
            fn handle(&self) -> &Owned<sys::_cl_mem> {
                self.mem.handle()
            }
        }

        impl$(<$element>)? fmt::Debug for $name$(<$element>)? {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($name)).field(&self.mem.as_raw()).finish()
            }
        }
    };
}

/// A queue of packets between kernels.
#[derive(Clone)]
pub struct Pipe {
    mem: Mem,
}

memory_kind!(Pipe);

impl Pipe {
    #[inline]
    pub(super) fn new(mem: Mem) -> Self {
        Self { mem }
    }
}
