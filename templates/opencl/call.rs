//! Turns Rust arguments into C ones, and C results into Rust ones.

use super::*;

/// A call under way: the platform that it goes to, and the name that its errors carry.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub(super) driver: &'static Driver,
    pub(super) command: &'static str,
    /// The queue that it is a method of, or null.
    pub(super) queue: sys::cl_command_queue,
}

impl Call {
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
    pub(super) fn flags(self, flags: u64, harmless: u64) -> Result<u64> {
        self.require(flags & !harmless == 0, "a flag is not one that safe code may pass")?;
        Ok(flags)
    }

    /// The raw handle. One driver would take another's object for its own, and read past it.
    #[inline]
    pub(super) fn object<O: Object>(self, object: &O) -> Result<*mut O::Target> {
        let handle = object.handle();
        self.require(ptr::eq(handle.driver, self.driver), "an object is from another platform")?;
        Ok(handle.raw)
    }

    #[inline]
    pub(super) fn optional<O: Object>(self, object: Option<&O>) -> Result<*mut O::Target> {
        object.map_or(Ok(ptr::null_mut()), |object| self.object(object))
    }

    #[inline]
    pub(super) fn objects<O: Object>(self, objects: &[&O]) -> Result<Handles<O::Target>> {
        self.count::<u32>(objects.len())?;
        let mut handles = Handles::new(objects.len());
        for (slot, object) in handles.slots().iter_mut().zip(objects) {
            slot.write(self.object(*object)?);
        }
        Ok(handles)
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
        O::adopt(unsafe { self.owned(code, raw)? })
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

type HandleSlot<C> = std::mem::MaybeUninit<*mut C>;

/// A list of raw handles, on the stack unless it is long.
pub(super) struct Handles<C> {
    len: usize,
    short: [HandleSlot<C>; 16],
    long: Vec<HandleSlot<C>>,
}

impl<C> Handles<C> {
    #[inline]
    pub(super) fn new(len: usize) -> Self {
        let short = [HandleSlot::uninit(); 16];
        let long = if len > short.len() { vec![HandleSlot::uninit(); len] } else { Vec::new() };
        Self { len, short, long }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn count(&self) -> u32 {
        self.len as u32
    }

    #[inline]
    fn slots(&mut self) -> &mut [HandleSlot<C>] {
        self.short.get_mut(..self.len).unwrap_or(&mut self.long)
    }

    #[inline]
    pub(super) fn as_ptr(&self) -> *const *mut C {
        list_pointer(self.short.get(..self.len).unwrap_or(&self.long)).cast()
    }
}
