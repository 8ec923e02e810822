//! Turns Rust arguments into C ones, and C results into Rust ones.

#![requires(CL_INVALID_CONTEXT)]

use super::*;

/// A call under way: the platform and the context that it goes to, and the name that its errors
/// carry. It must not be kept beyond the object that it was begun from.
#[derive(Clone, Copy)]
pub(super) struct Call {
    driver: &'static Driver,
    command: &'static str,
    queue: sys::cl_command_queue,
    /// That of the object that it was begun from. Only [`Self::family`] follows the pointer.
    family: *const Family,
}

impl Call {
    #[inline]
    pub(super) fn new(
        driver: &'static Driver,
        family: &Arc<Family>,
        command: &'static str,
        queue: sys::cl_command_queue,
    ) -> Self {
        Self { driver, command, queue, family: Arc::as_ptr(family) }
    }

    #[inline]
    pub(super) fn driver(self) -> &'static Driver {
        self.driver
    }

    #[inline]
    pub(super) fn command(self) -> &'static str {
        self.command
    }

    /// The queue that the call is a method of, or null.
    #[inline]
    pub(super) fn queue(self) -> sys::cl_command_queue {
        self.queue
    }

    /// # Safety
    ///
    /// The object that the call was begun from must still be alive.
    #[inline]
    pub(super) unsafe fn family(self) -> Arc<Family> {
        // SAFETY: the pointer is that of an `Arc`, which the object still holds.
        unsafe {
            Arc::increment_strong_count(self.family);
            Arc::from_raw(self.family)
        }
    }

    /// Whether it was begun from a context or one of its objects, and not a platform or a device.
    #[inline]
    pub(super) fn is_within_context(self) -> bool {
        !ptr::eq(self.family, Arc::as_ptr(self.driver.families().of_platform()))
    }

    #[inline]
    pub(super) fn check(self, code: sys::cl_int) -> Result<()> {
        check(self.command, code)
    }

    /// The error for a call that a check has stopped. `why` is usually a `format_args!`.
    #[inline]
    pub(super) fn refusal(self, why: impl fmt::Display) -> Error {
        Error::refused(self.command, why)
    }

    /// Refuses the call unless `holds`. `otherwise` is formatted only then.
    #[inline]
    pub(super) fn require(self, holds: bool, otherwise: impl fmt::Display) -> Result<()> {
        if holds {
            Ok(())
        } else {
            Err(Error::refused(self.command, otherwise))
        }
    }

    /// Refuses flags outside `harmless`: some make a driver keep a pointer or skip initialising.
    #[inline]
    pub(super) fn flags(self, flags: u64, harmless: u64, names: &[(u64, &str)]) -> Result<u64> {
        match flags & !harmless {
            0 => Ok(flags),
            flags => Err(self.refusal(HarmfulFlags { flags, names })),
        }
    }

    /// The raw handle of an object that the call joins to its receiver.
    ///
    /// One driver would take another's object for its own, and read past it. Not every command has
    /// an error for an object of another context, and drivers do not check all that have one.
    #[inline]
    pub(super) fn object<O: Object>(self, object: &O) -> Result<*mut O::Target> {
        let handle = object.handle();
        if !ptr::eq(Arc::as_ptr(handle.family()), self.family) {
            let has_other_context = self.is_within_context() && handle.family().has_context();
            if has_other_context || !ptr::eq(handle.driver(), self.driver) {
                let is_same_platform = ptr::eq(handle.driver(), self.driver);
                return Err(foreign_object::<O>(
                    self.command,
                    handle.raw().cast(),
                    is_same_platform,
                ));
            }
            // A platform has no device of its own, so the objects of a context say where it goes.
            if handle.family().has_context() {
                handle.check_devices(self.command)?;
            }
        }
        Ok(handle.raw())
    }

    #[inline]
    pub(super) fn optional<O: Object>(self, object: Option<&O>) -> Result<*mut O::Target> {
        object.map_or(Ok(ptr::null_mut()), |object| self.object(object))
    }

    /// A length, as the C type that takes it.
    #[inline]
    pub(super) fn count<N: TryFrom<usize>>(self, len: usize) -> Result<N> {
        N::try_from(len).map_err(|_| Error::refused(self.command, "a list is too long"))
    }

    /// For two lists that share one count.
    #[inline]
    pub(super) fn same_length(self, first: usize, second: usize) -> Result<()> {
        self.require(
            first == second,
            format_args!("the lengths {first} and {second} must be equal"),
        )
    }

    #[inline]
    pub(super) fn text(self, text: &str) -> Result<CString> {
        CString::new(text).map_err(|_| Error::refused(self.command, "a string contains a NUL"))
    }

    #[inline]
    pub(super) fn texts(self, texts: &[&str]) -> Result<Texts> {
        texts.iter().map(|text| self.text(text)).collect::<Result<_>>().map(Texts::new)
    }

    /// The result of a command that creates an object.
    #[inline]
    pub(super) unsafe fn created<O: Adopt>(
        self,
        code: sys::cl_int,
        raw: *mut O::Target,
    ) -> Result<O> {
        // SAFETY: as the caller promises.
        let object = O::adopt(unsafe { self.owned(code, raw)? })?;
        if let Some(event) = object.as_event() {
            event.watch_if_needed();
        }
        Ok(object)
    }

    #[inline]
    pub(super) unsafe fn owned<C: Counted>(
        self,
        code: sys::cl_int,
        raw: *mut C,
    ) -> Result<Owned<C>> {
        self.check(code)?;
        // SAFETY: as the caller promises.
        unsafe { Owned::new(self, raw) }
    }

    /// Takes over every handle, so that none leaks if one cannot be wrapped.
    pub(super) unsafe fn created_all<O: Adopt>(self, list: Vec<*mut O::Target>) -> Result<Vec<O>> {
        // SAFETY: as the caller promises.
        let handles: Vec<_> =
            list.into_iter().map(|raw| unsafe { Owned::new(self, raw) }).collect();
        handles.into_iter().map(|handle| O::adopt(handle?)).collect()
    }

    pub(super) unsafe fn decode_all<T: Decode>(self, list: Vec<T::Raw>) -> Result<Vec<T>> {
        // SAFETY: as the caller promises.
        list.into_iter().map(|raw| unsafe { T::decode(self, raw) }).collect()
    }
}

#[cold]
#[inline(never)]
fn foreign_object<O>(command: &'static str, raw: *mut c_void, is_same_platform: bool) -> Error {
    let path = std::any::type_name::<O>().split('<').next().unwrap_or_default();
    let name = path.rsplit(':').next().unwrap_or_default();
    if is_same_platform {
        Error::refused(command, format_args!("{name}({raw:?}) is from another context"))
            .with_code(ErrorCode::INVALID_CONTEXT)
    } else {
        Error::refused(command, format_args!("{name}({raw:?}) is from another platform"))
    }
}

/// Says which flags were refused, and how else to get their effect.
pub(super) struct HarmfulFlags<'a> {
    pub(super) flags: u64,
    pub(super) names: &'a [(u64, &'a str)],
}

impl fmt::Display for HarmfulFlags<'_> {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("safe code may not pass ")?;
        write_flags(f, self.flags, self.names)?;
        let is_refused = |wanted: &str| {
            self.names.iter().any(|&(flag, name)| flag & self.flags != 0 && name.contains(wanted))
        };
        f.write_str(if is_refused("USE_HOST_PTR") {
            "; to use the host's memory in place, pass `Contents::in_place`"
        } else if is_refused("CONTENT_UNDEFINED") {
            "; to overwrite a buffer without fetching it, call `Queue::map_buffer_invalidate`"
        } else {
            "; the raw command in the object's `api()` takes any flags"
        })
    }
}
