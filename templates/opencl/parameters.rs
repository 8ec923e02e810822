//! What a driver tells of a kernel's parameters.

#![requires(
    CL_INVALID_ARG_SIZE,
    CL_INVALID_ARG_VALUE,
    CL_INVALID_MEM_OBJECT,
    CL_INVALID_SAMPLER,
    CL_OUT_OF_HOST_MEMORY,
    CL_OUT_OF_RESOURCES
)]
#![wants(
    clGetKernelArgInfo,
    CL_KERNEL_ARG_ADDRESS_QUALIFIER,
    CL_KERNEL_ARG_ADDRESS_LOCAL,
    CL_KERNEL_ARG_ADDRESS_PRIVATE,
    CL_KERNEL_ARG_ACCESS_QUALIFIER,
    CL_KERNEL_ARG_ACCESS_NONE,
    CL_KERNEL_ARG_TYPE_NAME,
    CL_KERNEL_ARG_NAME
)]

use super::*;

/// The build option that makes a driver keep the names and types of parameters.
pub(super) const ARGUMENT_INFO_OPTION: &str = "-cl-kernel-arg-info";

/// What a parameter takes. A driver follows whatever it is given for a handle, so an argument and
/// its parameter must be known to be of one kind.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ParameterKind {
    Value,
    Local,
    Buffer,
    ImageOrPipe,
    Sampler,
    Unknown,
}

impl ParameterKind {
    #[inline]
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Value => "a plain value",
            Self::Local => "local memory",
            Self::Buffer => "a pointer to global or constant memory",
            Self::ImageOrPipe => "an image or a pipe",
            Self::Sampler => "a sampler",
            Self::Unknown => "an argument of unknown kind",
        }
    }
}

/// What is known of one parameter of a kernel.
#[derive(Clone)]
pub(super) struct Parameter {
    declaration: Option<Declaration>,
    /// What `declaration` shows.
    declared_kind: ParameterKind,
    /// What a [`Probe`] has shown, if that is unknown and a checked argument needed it.
    probed_kind: Option<ParameterKind>,
}

impl Parameter {
    #[inline]
    pub(super) fn new(declaration: Option<Declaration>) -> Self {
        let declared_kind = declaration.as_ref().map_or(ParameterKind::Unknown, Declaration::kind);
        Self { declaration, declared_kind, probed_kind: None }
    }

    #[inline]
    pub(super) fn declaration(&self) -> Option<&Declaration> {
        self.declaration.as_ref()
    }

    #[inline]
    pub(super) fn declared_kind(&self) -> ParameterKind {
        self.declared_kind
    }

    /// `None` if only a probe could tell, and there has been none.
    #[inline]
    pub(super) fn known_kind(&self) -> Option<ParameterKind> {
        match self.declared_kind {
            ParameterKind::Unknown => self.probed_kind,
            kind => Some(kind),
        }
    }

    /// Finds the kind with [`Probe::kind`], and keeps it.
    #[inline]
    pub(super) fn probe(
        &mut self,
        probe: &Probe,
        index: u32,
        was_asked: bool,
    ) -> Result<ParameterKind> {
        let kind = probe.kind(index, self.declaration(), was_asked)?;
        Ok(*self.probed_kind.insert(kind))
    }
}

/// A parameter as the driver's argument info gives it.
#[derive(Clone)]
pub(super) struct Declaration {
    pub(super) name: String,
    /// As the source spells it, so a `typedef` hides the real type. A pointer's ends in `*`.
    pub(super) type_name: String,
    pub(super) storage: Storage,
}

/// What a parameter's qualifiers say.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storage {
    /// A value, a sampler or a device queue.
    Private,
    Local,
    GlobalOrConstant,
    /// It has an access qualifier, such as `read_only`.
    ImageOrPipe,
}

impl Declaration {
    #[cfg(all(
        selected = "clGetKernelArgInfo",
        selected = "CL_KERNEL_ARG_ADDRESS_QUALIFIER",
        selected = "CL_KERNEL_ARG_ADDRESS_LOCAL",
        selected = "CL_KERNEL_ARG_ADDRESS_PRIVATE",
        selected = "CL_KERNEL_ARG_ACCESS_QUALIFIER",
        selected = "CL_KERNEL_ARG_ACCESS_NONE",
        selected = "CL_KERNEL_ARG_TYPE_NAME",
        selected = "CL_KERNEL_ARG_NAME"
    ))]
    #[inline]
    pub(super) fn of(kernel: &Kernel, index: u32) -> Option<Self> {
        let space = kernel.arg_address_qualifier(index).ok()?;
        let access = kernel.arg_access_qualifier(index).ok()?;
        let storage = match space {
            KernelArgAddressQualifier::LOCAL => Storage::Local,
            _ if access != KernelArgAccessQualifier::NONE => Storage::ImageOrPipe,
            KernelArgAddressQualifier::PRIVATE => Storage::Private,
            _ => Storage::GlobalOrConstant,
        };
        let type_name = kernel.arg_type_name(index).ok()?.trim().to_owned();
        let name = kernel.arg_name(index).unwrap_or_default();
        // PoCL gives this prefix to a name that is also a built-in function's, such as `step`.
        let name = name.strip_prefix("_cl_").unwrap_or(&name).to_owned();
        Some(Self { name, type_name, storage })
    }

    /// This version of OpenCL has no argument info.
    #[cfg(not(all(
        selected = "clGetKernelArgInfo",
        selected = "CL_KERNEL_ARG_ADDRESS_QUALIFIER",
        selected = "CL_KERNEL_ARG_ADDRESS_LOCAL",
        selected = "CL_KERNEL_ARG_ADDRESS_PRIVATE",
        selected = "CL_KERNEL_ARG_ACCESS_QUALIFIER",
        selected = "CL_KERNEL_ARG_ACCESS_NONE",
        selected = "CL_KERNEL_ARG_TYPE_NAME",
        selected = "CL_KERNEL_ARG_NAME"
    )))]
    #[inline]
    pub(super) fn of(_: &Kernel, _: u32) -> Option<Self> {
        None
    }

    #[inline]
    pub(super) fn kind(&self) -> ParameterKind {
        match self.type_name.as_str() {
            _ if self.storage == Storage::Local => ParameterKind::Local,
            name if name.ends_with('*') => ParameterKind::Buffer,
            "sampler_t" => ParameterKind::Sampler,
            _ if self.storage == Storage::ImageOrPipe => ParameterKind::ImageOrPipe,
            name if Arithmetic::named(name).is_some() => ParameterKind::Value,
            _ => ParameterKind::Unknown,
        }
    }
}

/// A scalar or vector type of OpenCL C.
pub(super) struct Arithmetic<'a> {
    /// Such as `float`, for `float4`.
    pub(super) scalar: &'a str,
    /// In bytes.
    pub(super) size: usize,
}

impl<'a> Arithmetic<'a> {
    #[inline]
    pub(super) fn named(name: &'a str) -> Option<Self> {
        let scalar = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &name[scalar.len()..] {
            "" => 1,
            "2" => 2,
            "3" | "4" => 4,
            "8" => 8,
            "16" => 16,
            _ => return None,
        };
        let lane_size = match scalar {
            "char" | "uchar" => 1,
            "short" | "ushort" | "half" => 2,
            "int" | "uint" | "float" => 4,
            "long" | "ulong" | "double" => 8,
            _ => return None,
        };
        Some(Self { scalar, size: lanes * lane_size })
    }
}

/// A second kernel of the same function, on which arguments are tried without disturbing the first.
///
/// It finds out what argument info does not say: what a `typedef` stands for, and what the
/// parameters of a program binary are. Only nulls and zeros are tried, which no driver can follow.
pub(super) struct Probe(Owned<sys::_cl_kernel>);

impl Probe {
    #[inline]
    pub(super) fn new(spare_kernel: Owned<sys::_cl_kernel>) -> Self {
        Self(spare_kernel)
    }

    /// The driver's answer to `size` zero bytes, or to a null pointer in place of any bytes.
    #[inline]
    fn attempt(&self, index: u32, size: usize, has_bytes: bool) -> Result<ErrorCode> {
        // The elements are aligned for a handle.
        let zeros = vec![0u64; size.div_ceil(size_of::<u64>())];
        let bytes = if has_bytes { zeros.as_ptr().cast() } else { ptr::null() };
        // Soundness rests on the answer, so this takes the bare pointer, which no test harness sees.
        let Some(set_argument) = self.0.driver().api().clSetKernelArg else {
            return Err(Error::unsupported("clSetKernelArg"));
        };
        // SAFETY: there are `size` bytes or none, and a null handle is not followed.
        let code = unsafe { set_argument(self.0.raw(), index, size, bytes) };
        match ErrorCode(code) {
            ErrorCode::OUT_OF_HOST_MEMORY | ErrorCode::OUT_OF_RESOURCES => {
                Err(Error::driver("clSetKernelArg", code))
            }
            answer => Ok(answer),
        }
    }

    /// The kind of a parameter, from the errors that OpenCL prescribes for each kind.
    ///
    /// PoCL accepts a null image or sampler, which then looks like a value. So with no declaration,
    /// more than pointers are told apart only on a driver that is known to be another, and that
    /// `was_asked` for argument info.
    #[inline]
    fn kind(
        &self,
        index: u32,
        declaration: Option<&Declaration>,
        was_asked: bool,
    ) -> Result<ParameterKind> {
        const ACCEPTED: ErrorCode = ErrorCode(0);
        let takes_nothing = self.attempt(index, size_of::<sys::cl_mem>(), false)? == ACCEPTED;
        let is_private = declaration.is_some_and(|known| known.storage == Storage::Private);
        let support = self.0.driver().support();
        let refuses_null = was_asked && support.has_version(1, 2) && !support.is_pocl();
        Ok(match self.attempt(index, size_of::<sys::cl_mem>(), true)? {
            // PoCL mistakes a sampler behind a `typedef` for a pointer.
            _ if takes_nothing && is_private => ParameterKind::Unknown,
            ACCEPTED if takes_nothing => ParameterKind::Buffer,
            _ if takes_nothing => ParameterKind::Local,
            _ if declaration.is_none() && !refuses_null => ParameterKind::Unknown,
            ACCEPTED | ErrorCode::INVALID_ARG_SIZE => ParameterKind::Value,
            ErrorCode::INVALID_SAMPLER => ParameterKind::Sampler,
            ErrorCode::INVALID_MEM_OBJECT => ParameterKind::ImageOrPipe,
            _ => ParameterKind::Unknown,
        })
    }

    /// Whether the driver takes a value of this size. Not every driver knows the size of a struct.
    #[inline]
    pub(super) fn takes_size(&self, index: u32, size: usize) -> Result<bool> {
        Ok(size > 0 && self.attempt(index, size, true)? == ErrorCode(0))
    }
}
