//! Gives a kernel one argument, after checking that it is of its parameter's kind.
//!
//! Where `trusted` is true, the caller vouches for an argument whose parameter is of unknown kind.
//! The usual case of each method is one check and one call, and the rest is out of line.

use super::*;

/// An object whose handle is the argument.
pub(super) trait HandleArgument: Object {
    fn held(&self, call: Call) -> Result<Held>;
}

impl Kernel {
    /// Sets a value that may be mistaken for a handle.
    #[inline]
    pub(super) unsafe fn bind_bytes(
        &mut self,
        index: u32,
        bytes: &[u8],
        trusted: bool,
    ) -> Result<()> {
        // A driver tells any other size from a handle by itself.
        if bytes.len() == size_of::<sys::cl_mem>() {
            self.expect(index, ParameterKind::Value, trusted)?;
        }
        // SAFETY: the bytes will not be taken for a handle.
        unsafe { self.bind_value(index, bytes) }
    }

    /// Sets a parameter that is known to be a value.
    #[inline]
    pub(super) unsafe fn bind_value(&mut self, index: u32, bytes: &[u8]) -> Result<()> {
        // PoCL aborts on a value of no size.
        if bytes.is_empty() {
            return Err(self.refusal(index, ErrorCode::INVALID_ARG_SIZE, "was given no bytes"));
        }
        // SAFETY: as the caller promises.
        unsafe { self.set_raw(index, bytes.len(), bytes.as_ptr().cast()) }
    }

    /// `size` is in bytes, and `None` if it has overflowed.
    #[inline]
    pub(super) unsafe fn bind_local(
        &mut self,
        index: u32,
        size: Option<usize>,
        trusted: bool,
    ) -> Result<()> {
        self.expect(index, ParameterKind::Local, trusted)?;
        let Some(size) = size else {
            let why = "was given more bytes of local memory than a `usize` can count";
            return Err(self.refusal(index, ErrorCode::INVALID_VALUE, why));
        };
        // SAFETY: there is no value to follow.
        unsafe { self.set_raw(index, size, ptr::null()) }
    }

    #[inline]
    pub(super) unsafe fn bind_null(&mut self, index: u32, trusted: bool) -> Result<()> {
        self.expect(index, ParameterKind::Buffer, trusted)?;
        // SAFETY: there is no value to follow.
        unsafe { self.set_raw(index, size_of::<sys::cl_mem>(), ptr::null())? };
        self.held().hold_null(index);
        Ok(())
    }

    /// Sets a handle. With no `kind`, any parameter that takes a memory object will do.
    #[inline]
    pub(super) unsafe fn bind_handle(
        &mut self,
        index: u32,
        object: &impl HandleArgument,
        kind: Option<ParameterKind>,
        trusted: bool,
    ) -> Result<()> {
        let raw = object.handle().raw_ref();
        if self.holds_handle(index, object) {
            // SAFETY: this object has been accepted for this parameter.
            unsafe { self.set_raw(index, size_of_val(raw), ptr::from_ref(raw).cast()) }
        } else {
            // SAFETY: as the caller promises.
            unsafe { self.bind_new_handle(index, object, kind, trusted) }
        }
    }

    #[inline]
    pub(super) fn holds_handle(&self, index: u32, object: &impl HandleArgument) -> bool {
        self.held().holds(index, object.handle().raw() as usize)
    }

    #[inline(never)]
    unsafe fn bind_new_handle(
        &mut self,
        index: u32,
        object: &impl HandleArgument,
        kind: Option<ParameterKind>,
        trusted: bool,
    ) -> Result<()> {
        let kind = match kind {
            Some(kind) => kind,
            None if self.accepts(index, ParameterKind::ImageOrPipe, trusted)? => {
                ParameterKind::ImageOrPipe
            }
            None => ParameterKind::Buffer,
        };
        self.expect(index, kind, trusted)?;
        let call = self.handle().begin("clSetKernelArg");
        // PoCL does not notice an object of another context.
        let raw = call.object(object).map_err(|_| self.foreign_argument(call.command(), index))?;
        let held = object.held(call)?;
        // SAFETY: the object is live, and of the parameter's kind and the kernel's context.
        unsafe { self.set_raw(index, size_of_val(&raw), (&raw const raw).cast())? };
        self.held().hold(index, raw as usize, held);
        Ok(())
    }

    /// Sets a pointer into shared memory.
    #[inline]
    pub(super) unsafe fn bind_address(
        &mut self,
        index: u32,
        address: Address<'_>,
        trusted: bool,
    ) -> Result<()> {
        let Address { start, allocation } = address;
        let command = allocation.set_argument_command();
        let identity = Arc::as_ptr(allocation) as usize;
        let is_new = !self.held().holds(index, identity);
        if is_new {
            // To another context it would be a stray pointer.
            if self.handle().begin(command).object(allocation.context()).is_err() {
                return Err(self.foreign_argument(command, index));
            }
            self.expect(index, ParameterKind::Buffer, trusted)?;
        }
        // SAFETY: the address lies in an allocation that the kernel holds from here on.
        match unsafe { allocation.set_argument(self.as_raw(), index, start) } {
            0 if is_new => self.held().hold(index, identity, Held::Shared(Arc::clone(allocation))),
            0 => {}
            code => return Err(self.rejection(command, index, code, size_of_val(&start))),
        }
        Ok(())
    }

    #[inline]
    unsafe fn set_raw(&mut self, index: u32, size: usize, value: *const c_void) -> Result<()> {
        // SAFETY: as the caller promises.
        match unsafe { self.api().clSetKernelArg(self.as_raw(), index, size, value) } {
            0 => Ok(()),
            code => Err(self.rejection("clSetKernelArg", index, code, size)),
        }
    }

    /// Refuses an argument of the kind `given` unless the parameter takes that.
    #[inline]
    fn expect(&mut self, index: u32, given: ParameterKind, trusted: bool) -> Result<()> {
        if self.accepts(index, given, trusted)? {
            Ok(())
        } else {
            Err(self.wrong_kind(index, given))
        }
    }

    #[inline]
    fn accepts(&mut self, index: u32, given: ParameterKind, trusted: bool) -> Result<bool> {
        let Some(parameter) = self.parameters().get(index as usize) else { return Ok(false) };
        Ok(match parameter.declared_kind() {
            kind if kind == given => true,
            ParameterKind::Unknown => trusted || self.parameter_kind(index)? == given,
            _ => false,
        })
    }
}
