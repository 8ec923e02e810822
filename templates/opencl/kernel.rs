//! Kernels and their arguments.

#![requires(
    clRetainKernel,
    clReleaseKernel,
    clGetKernelInfo,
    clSetKernelArg,
    CL_KERNEL_NUM_ARGS,
    CL_KERNEL_CONTEXT,
    CL_INVALID_ARG_INDEX,
    CL_INVALID_ARG_VALUE
)]
#![wants(
    clGetKernelArgInfo,
    CL_KERNEL_ARG_ADDRESS_QUALIFIER,
    CL_KERNEL_ARG_ADDRESS_LOCAL,
    CL_KERNEL_ARG_ACCESS_QUALIFIER,
    CL_KERNEL_ARG_ACCESS_NONE,
    CL_KERNEL_ARG_TYPE_NAME
)]

use super::*;

/// A function of a program, with the arguments that have been set.
///
/// Setting an argument is not thread-safe in OpenCL. So it takes `&mut self`, and there is no
/// `Clone`. The kernel keeps each memory object alive until another takes its place.
#[doc(alias = "cl_kernel")]
pub struct Kernel {
    pub(super) handle: Owned<sys::_cl_kernel>,
    parameters: Vec<Parameter>,
}

object!(Kernel, sys::_cl_kernel);
raw_ownership!(
    Kernel,
    sys::_cl_kernel,
    /// Nothing else may set the kernel's arguments, launch it or clone it while the result lives.
);

pub(super) struct Parameter {
    kind: ParameterKind,
    /// The address or handle of what is held, or zero.
    pub(super) bound: usize,
    /// The driver does not retain an argument.
    held: Option<Held>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ParameterKind {
    Value,
    Local,
    Buffer,
    /// An image or a pipe.
    Image,
    Sampler,
    /// The driver does not say, or the type has a name of the program's own.
    Unknown,
}

pub(super) enum Held {
    Mem(Owned<sys::_cl_mem>),
    #[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
    Sampler(Owned<sys::_cl_sampler>),
    Shared(Arc<Allocation>),
}

impl Held {
    #[inline]
    pub(super) fn share(&self, call: Call) -> Result<Self> {
        Ok(match self {
            Self::Mem(handle) => Self::Mem(handle.share(call)?),
            #[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
            Self::Sampler(handle) => Self::Sampler(handle.share(call)?),
            Self::Shared(allocation) => Self::Shared(Arc::clone(allocation)),
        })
    }
}

impl Parameter {
    /// A driver follows whatever it is given for a handle, so the kinds must be known to agree.
    #[inline]
    pub(super) fn expect(
        &self,
        call: Call,
        kind: ParameterKind,
        allow_unknown: bool,
    ) -> Result<()> {
        if self.kind == kind || (allow_unknown && self.kind == ParameterKind::Unknown) {
            return Ok(());
        }
        Err(wrong_argument(call.command, self.kind))
    }

    #[inline]
    pub(super) fn hold(&mut self, bound: usize, held: Held) {
        self.bound = bound;
        self.held = Some(held);
    }
}

#[cold]
#[inline(never)]
fn wrong_argument(command: &'static str, kind: ParameterKind) -> Error {
    let detail = match kind {
        ParameterKind::Value => "the parameter is a plain value",
        ParameterKind::Local => "the parameter is local memory",
        ParameterKind::Buffer => "the parameter is a pointer",
        ParameterKind::Image => "the parameter is an image or a pipe",
        ParameterKind::Sampler => "the parameter is a sampler",
        ParameterKind::Unknown => {
            "the parameter's type is unknown: build with -cl-kernel-arg-info, or pass the argument \
             to `launch` or `set_args`"
        }
    };
    Error::new(ErrorKind::Refused, command, ErrorCode::INVALID_ARG_VALUE, detail)
}

impl Adopt for Kernel {
    #[inline]
    fn adopt(handle: Owned<sys::_cl_kernel>) -> Result<Self> {
        let mut kernel = Self { handle, parameters: Vec::new() };
        let count = kernel.num_args()?;
        if count > u32::from(u16::MAX) {
            return Err(Error::malformed("clGetKernelInfo", "there are too many parameters"));
        }
        for index in 0..count {
            let kind = kernel.parameter_kind(index).unwrap_or(ParameterKind::Unknown);
            kernel.parameters.push(Parameter { kind, bound: 0, held: None });
        }
        Ok(kernel)
    }

    /// A copy of a kernel starts with the same arguments.
    #[inline]
    fn derive(&self, handle: Owned<sys::_cl_kernel>) -> Result<Self> {
        let call = handle.driver.call("clCloneKernel");
        let copy = |parameter: &Parameter| {
            let held = parameter.held.as_ref().map(|held| held.share(call)).transpose()?;
            Ok(Parameter { held, ..*parameter })
        };
        Ok(Self { handle, parameters: self.parameters.iter().map(copy).collect::<Result<_>>()? })
    }
}

impl Kernel {
    /// Sets one argument. One of the wrong kind, such as an integer for a buffer, is an error.
    ///
    /// An image, a sampler, or a value with the size of a pointer is accepted only if the driver
    /// tells the parameter's type, as it does for a program built with `-cl-kernel-arg-info`.
    #[doc(alias("clSetKernelArg", "clSetKernelArgSVMPointer", "clSetKernelArgMemPointerINTEL"))]
    #[inline]
    pub fn set_arg(&mut self, index: u32, argument: impl KernelArg) -> Result<()> {
        // SAFETY: nothing is taken on trust.
        unsafe { argument.bind(self, index, false) }
    }

    /// Sets the first arguments from a tuple.
    ///
    /// # Safety
    ///
    /// Where the driver does not tell a parameter's type, the argument must be of its kind.
    #[inline]
    pub unsafe fn set_args(&mut self, arguments: impl KernelArgs) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { arguments.bind_all(self) }
    }

    #[cfg(all(
        selected = "clGetKernelArgInfo",
        selected = "CL_KERNEL_ARG_ADDRESS_QUALIFIER",
        selected = "CL_KERNEL_ARG_ADDRESS_LOCAL",
        selected = "CL_KERNEL_ARG_ACCESS_QUALIFIER",
        selected = "CL_KERNEL_ARG_ACCESS_NONE",
        selected = "CL_KERNEL_ARG_TYPE_NAME"
    ))]
    #[inline]
    fn parameter_kind(&self, index: u32) -> Option<ParameterKind> {
        let space = self.arg_address_qualifier(index).ok()?;
        let is_plain = self.arg_access_qualifier(index).ok()? == KernelArgAccessQualifier::NONE;
        Some(match self.arg_type_name(index).ok()?.trim() {
            _ if space == KernelArgAddressQualifier::LOCAL => ParameterKind::Local,
            name if name.ends_with('*') => ParameterKind::Buffer,
            "sampler_t" => ParameterKind::Sampler,
            _ if !is_plain => ParameterKind::Image,
            name if is_arithmetic_type(name) => ParameterKind::Value,
            _ => return None,
        })
    }

    #[cfg(not(all(
        selected = "clGetKernelArgInfo",
        selected = "CL_KERNEL_ARG_ADDRESS_QUALIFIER",
        selected = "CL_KERNEL_ARG_ADDRESS_LOCAL",
        selected = "CL_KERNEL_ARG_ACCESS_QUALIFIER",
        selected = "CL_KERNEL_ARG_ACCESS_NONE",
        selected = "CL_KERNEL_ARG_TYPE_NAME"
    )))]
    #[inline]
    fn parameter_kind(&self, _: u32) -> Option<ParameterKind> {
        None
    }

    #[inline]
    fn argument_call(&self) -> Call {
        self.handle.driver.call("clSetKernelArg")
    }

    #[inline]
    pub(super) fn parameter(&mut self, call: Call, index: u32) -> Result<&mut Parameter> {
        let missing = || Error::driver(call.command, ErrorCode::INVALID_ARG_INDEX.0);
        self.parameters.get_mut(index as usize).ok_or_else(missing)
    }

    #[inline]
    unsafe fn set_raw(&mut self, index: u32, size: usize, value: *const c_void) -> Result<()> {
        // SAFETY: as the caller promises.
        let code = unsafe { self.api().clSetKernelArg(self.as_raw(), index, size, value) };
        self.argument_call().check(code)
    }

    /// Sets a handle. `accept` checks an object that is not held already, and gives what to hold.
    #[inline]
    unsafe fn set_object<O: Object>(
        &mut self,
        index: u32,
        object: &O,
        accept: impl FnOnce(Call, &Parameter) -> Result<Held>,
    ) -> Result<()> {
        let raw = &object.handle().raw;
        match self.parameters.get(index as usize) {
            // SAFETY: this object has been accepted for this parameter.
            Some(parameter) if parameter.bound == *raw as usize => unsafe {
                self.set_raw(index, size_of_val(raw), ptr::from_ref(raw).cast())
            },
            // SAFETY: as the caller promises.
            _ => unsafe { self.set_new_object(index, object, accept) },
        }
    }

    #[inline(never)]
    unsafe fn set_new_object<O: Object>(
        &mut self,
        index: u32,
        object: &O,
        accept: impl FnOnce(Call, &Parameter) -> Result<Held>,
    ) -> Result<()> {
        let call = self.argument_call();
        let raw = call.object(object)?;
        let held = accept(call, self.parameter(call, index)?)?;
        // SAFETY: the caller's `accept` has checked the kind.
        unsafe { self.set_raw(index, size_of_val(&raw), (&raw const raw).cast())? };
        self.parameter(call, index)?.hold(raw as usize, held);
        Ok(())
    }

    /// With no `kind`, any parameter that takes a memory object will do.
    #[inline]
    pub(super) fn set_mem(
        &mut self,
        index: u32,
        mem: &Mem,
        kind: Option<ParameterKind>,
        trusted: bool,
    ) -> Result<()> {
        if !trusted && kind != Some(ParameterKind::Image) {
            self.probe_for_pointer(index)?;
        }
        let accept = move |call, parameter: &Parameter| {
            let either = match parameter.kind {
                ParameterKind::Image => ParameterKind::Image,
                _ => ParameterKind::Buffer,
            };
            parameter.expect(call, kind.unwrap_or(either), trusted)?;
            Ok(Held::Mem(mem.handle.share(call)?))
        };
        // SAFETY: it is a live memory object, whose kind a driver can see for itself.
        unsafe { self.set_object(index, mem, accept) }
    }

    /// Learns whether an unknown parameter is a pointer: nothing else can be set to null.
    #[inline]
    fn probe_for_pointer(&mut self, index: u32) -> Result<()> {
        let call = self.argument_call();
        let is_unknown = self.parameter(call, index)?.kind == ParameterKind::Unknown;
        // SAFETY: there is no value to follow.
        if is_unknown && unsafe { Null.bind(self, index, false) }.is_ok() {
            // Local memory can too, but takes no other value.
            let null: sys::cl_mem = ptr::null_mut();
            // SAFETY: a null handle is not followed.
            unsafe { self.set_raw(index, size_of_val(&null), (&raw const null).cast())? };
            self.parameter(call, index)?.kind = ParameterKind::Buffer;
        }
        Ok(())
    }
}

/// Whether OpenCL C has this name for a scalar or a vector, so that it cannot stand for a handle.
#[inline]
fn is_arithmetic_type(name: &str) -> bool {
    let scalar = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let integer = scalar.strip_prefix('u').unwrap_or(scalar);
    matches!(&name[scalar.len()..], "" | "2" | "3" | "4" | "8" | "16")
        && (matches!(scalar, "half" | "float" | "double")
            || matches!(integer, "char" | "short" | "int" | "long"))
}

/// An argument of a kernel: a [`Pod`] value, [`Local`], [`Null`], or a reference to a memory
/// object, a sampler or shared memory.
pub trait KernelArg {
    /// Where the parameter's type is unknown, `trusted` says that the caller vouches for it.
    #[doc(hidden)]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()>;
}

impl<T: Pod> KernelArg for T {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        // A driver tells any other size from a handle by itself.
        if size_of::<T>() == size_of::<sys::cl_mem>() {
            let call = kernel.argument_call();
            kernel.parameter(call, index)?.expect(call, ParameterKind::Value, trusted)?;
        }
        // SAFETY: the value has this size, and will not be taken for a handle.
        unsafe { kernel.set_raw(index, size_of::<T>(), ptr::from_ref(self).cast()) }
    }
}

macro_rules! memory_argument {
    ($name:ident $(<$element:ident>)?, $kind:expr) => {
        impl$(<$element>)? KernelArg for &$name$(<$element>)? {
            #[inline]
            unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
                kernel.set_mem(index, self, $kind, trusted)
            }
        }
    };
}

memory_argument!(Mem, None);
memory_argument!(Buffer<T>, Some(ParameterKind::Buffer));
memory_argument!(Image, Some(ParameterKind::Image));
memory_argument!(Pipe, Some(ParameterKind::Image));

#[cfg(all(selected = "clRetainSampler", selected = "clReleaseSampler"))]
impl KernelArg for &Sampler {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, trusted: bool) -> Result<()> {
        let accept = |call, parameter: &Parameter| {
            parameter.expect(call, ParameterKind::Sampler, trusted)?;
            Ok(Held::Sampler(self.handle.share(call)?))
        };
        // SAFETY: the parameter is a sampler.
        unsafe { kernel.set_object(index, *self, accept) }
    }
}

/// The argument for a `local` pointer: memory that each work-group gets.
#[derive(Clone, Copy, Debug)]
pub struct Local(Option<usize>);

impl Local {
    /// Room for `len` elements of `T`.
    #[inline]
    pub const fn new<T>(len: usize) -> Self {
        Self(len.checked_mul(size_of::<T>()))
    }
}

impl KernelArg for Local {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, _: bool) -> Result<()> {
        let call = kernel.argument_call();
        kernel.parameter(call, index)?.expect(call, ParameterKind::Local, true)?;
        // SAFETY: there is no value to follow.
        unsafe { kernel.set_raw(index, call.no_overflow(self.0)?, ptr::null()) }
    }
}

/// The argument for a `global` or `constant` pointer that is null.
#[derive(Clone, Copy, Debug)]
pub struct Null;

impl KernelArg for Null {
    #[inline]
    unsafe fn bind(&self, kernel: &mut Kernel, index: u32, _: bool) -> Result<()> {
        let call = kernel.argument_call();
        kernel.parameter(call, index)?.expect(call, ParameterKind::Buffer, true)?;
        // SAFETY: there is no value to follow.
        unsafe { kernel.set_raw(index, size_of::<sys::cl_mem>(), ptr::null())? };
        let parameter = kernel.parameter(call, index)?;
        (parameter.bound, parameter.held) = (0, None);
        Ok(())
    }
}

/// A tuple of up to 16 [`KernelArg`]s.
pub trait KernelArgs {
    #[doc(hidden)]
    unsafe fn bind_all(&self, kernel: &mut Kernel) -> Result<()>;
}

impl KernelArgs for () {
    #[inline]
    unsafe fn bind_all(&self, _: &mut Kernel) -> Result<()> {
        Ok(())
    }
}

/// Implements [`KernelArgs`] for each tuple that extends the one in brackets.
macro_rules! argument_tuples {
    ([$($known:tt)*]) => {};
    ([$($index:tt $type:ident)*] $next_index:tt $next:ident $($rest:tt)*) => {
        impl<$($type: KernelArg,)* $next: KernelArg> KernelArgs for ($($type,)* $next,) {
            #[inline]
            unsafe fn bind_all(&self, kernel: &mut Kernel) -> Result<()> {
                // SAFETY: as the caller promises.
                unsafe {
                    $(self.$index.bind(kernel, $index, true)?;)*
                    self.$next_index.bind(kernel, $next_index, true)
                }
            }
        }

        argument_tuples!([$($index $type)* $next_index $next] $($rest)*);
    };
}

argument_tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L 12 M 13 N 14 O 15 P);
