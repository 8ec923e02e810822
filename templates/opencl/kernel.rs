//! Kernels: their handles, and what is known of their parameters.

#![requires(
    clRetainKernel,
    clReleaseKernel,
    clGetKernelInfo,
    clSetKernelArg,
    CL_KERNEL_NUM_ARGS,
    CL_KERNEL_CONTEXT,
    CL_KERNEL_PROGRAM,
    CL_KERNEL_FUNCTION_NAME,
    CL_PROGRAM_BUILD_OPTIONS
)]

use super::*;

/// A function of a program, with the arguments that have been set.
///
/// Setting an argument is not thread-safe in OpenCL. So it takes `&mut self`, and there is no
/// `Clone`. The kernel keeps each memory object and sampler alive until another takes its place, or
/// until [`Self::clear_args`]. A reference that raw code adds to `as_raw()` does not keep them
/// alive; one from [`Self::into_raw`] does.
#[doc(alias = "cl_kernel")]
pub struct Kernel {
    // Order matters: the kernel is released before its arguments.
    pub(super) handle: Owned<sys::_cl_kernel>,
    held: HeldArguments,
    parameters: Vec<Parameter>,
}

object_without_debug!(Kernel, sys::_cl_kernel);

impl Adopt for Kernel {
    #[inline]
    fn adopt(handle: Owned<sys::_cl_kernel>) -> Result<Self> {
        let mut kernel = Self::described(handle)?;
        kernel.held = HeldArguments::of_new(&kernel.handle, kernel.parameters.len());
        Ok(kernel)
    }

    /// A copy of a kernel starts with the same arguments.
    #[inline]
    fn derive(&self, handle: Owned<sys::_cl_kernel>) -> Result<Self> {
        let copy = self.sibling(handle);
        copy.held.copy_from(&self.held, self.handle.begin("clCloneKernel"))?;
        Ok(copy)
    }
}

impl Drop for Kernel {
    #[inline]
    fn drop(&mut self) {
        self.held.leave(&self.handle);
    }
}

impl fmt::Debug for Kernel {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.function_name().unwrap_or_default();
        f.debug_tuple("Kernel").field(&name).field(&self.handle.raw()).finish()
    }
}

impl Kernel {
    /// Gives the caller a reference, to release or to pass to [`Self::from_raw`].
    ///
    /// The arguments that have been set stay alive as long as the driver's kernel. If raw code
    /// releases that, they are freed when other kernels are next made or dropped.
    #[inline]
    pub fn into_raw(self) -> *mut sys::_cl_kernel {
        let reference = self.handle.retain_raw();
        self.held.set_exported(&self.handle, true);
        reference
    }

    /// Takes over one reference to `raw`. Null is an error.
    ///
    /// # Safety
    ///
    /// `raw` must be a live object of `platform`, and the caller must own the reference.
    /// Nothing else may set the kernel's arguments, launch it or clone it while the result lives.
    /// An argument that raw code has set must stay alive until another takes its place.
    #[inline]
    pub unsafe fn from_raw(platform: &Platform, raw: *mut sys::_cl_kernel) -> Result<Self> {
        // SAFETY: as the caller promises.
        Self::imported(unsafe { Owned::new(platform.handle.begin("from_raw"), raw)? })
    }

    /// Adds a reference to `raw`; the caller keeps its own. Null is an error.
    ///
    /// The arguments that are set through the result stay alive as after [`Self::into_raw`].
    ///
    /// # Safety
    ///
    /// `raw` must be a live object of `platform`.
    /// Nothing else may set the kernel's arguments, launch it or clone it while the result lives.
    /// An argument that raw code has set must stay alive until another takes its place.
    #[inline]
    pub unsafe fn from_raw_retained(
        platform: &Platform,
        raw: *mut sys::_cl_kernel,
    ) -> Result<Self> {
        let call = platform.handle.begin("from_raw_retained");
        // SAFETY: as the caller promises.
        Self::imported(unsafe { Owned::retained(call, raw)? })
    }

    /// Unsets every argument, and lets go of the memory objects and samplers among them.
    ///
    /// OpenCL cannot unset an argument, so a new kernel of the same function takes the place of
    /// this one. It has another raw handle, and nothing that `set_exec_info` has set.
    #[inline]
    pub fn clear_args(&mut self) -> Result<()> {
        *self = self.sibling(self.spare()?);
        Ok(())
    }

    /// The index of the parameter with this name. If there is none, the error lists the names.
    ///
    /// It needs the driver's argument info, which `Context::build_source` asks for.
    #[inline]
    pub fn arg_index(&self, name: &str) -> Result<u32> {
        let has_name = |own: &Parameter| own.declaration().is_some_and(|it| it.name == name);
        match self.parameters.iter().position(has_name) {
            Some(index) => Ok(index as u32),
            None => Err(self.no_such_name(name)),
        }
    }

    /// Reads the parameters. The result holds no arguments yet, and has no room for any.
    #[inline]
    fn described(handle: Owned<sys::_cl_kernel>) -> Result<Self> {
        let held = HeldArguments::none();
        let mut kernel = Self { handle, held, parameters: Vec::new() };
        let count = kernel.num_args()?;
        if count > u32::from(u16::MAX) {
            return Err(Error::malformed("clGetKernelInfo", "there are too many parameters"));
        }
        for index in 0..count {
            let declaration = Declaration::of(&kernel, index);
            kernel.parameters.push(Parameter::new(declaration));
        }
        Ok(kernel)
    }

    #[inline]
    fn imported(handle: Owned<sys::_cl_kernel>) -> Result<Self> {
        let mut kernel = Self::described(handle)?;
        kernel.held = HeldArguments::of_imported(&kernel.handle, kernel.parameters.len());
        Ok(kernel)
    }

    /// Wraps a new kernel of the same function.
    #[inline]
    fn sibling(&self, handle: Owned<sys::_cl_kernel>) -> Self {
        let held = HeldArguments::of_new(&handle, self.parameters.len());
        Self { handle, held, parameters: self.parameters.clone() }
    }

    /// A new kernel of the same function, with no argument set.
    #[inline]
    fn spare(&self) -> Result<Owned<sys::_cl_kernel>> {
        let call = self.handle.call("clCreateKernel", self.api().clCreateKernel.is_some())?;
        let program = self.program()?;
        let name = call.text(&self.function_name()?)?;
        let mut code = 0;
        // SAFETY: the program is live, and the result is a new reference.
        unsafe {
            let raw = self.api().clCreateKernel(program.as_raw(), name.as_ptr(), &mut code);
            call.owned(code, raw)
        }
    }

    #[inline]
    pub(super) fn probe(&self) -> Result<Probe> {
        self.spare().map(Probe::new)
    }

    /// The declaration of each parameter, if the driver gives them all.
    #[inline]
    pub(super) fn declarations(&self) -> Option<Vec<Declaration>> {
        self.parameters.iter().map(|parameter| parameter.declaration().cloned()).collect()
    }

    /// Takes the declarations that the same kernel had when it was built from source.
    #[inline]
    pub(super) fn declare(&mut self, declarations: &[Declaration]) {
        for (parameter, declaration) in self.parameters.iter_mut().zip(declarations) {
            *parameter = Parameter::new(Some(declaration.clone()));
        }
    }

    #[inline]
    pub(super) fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    #[inline]
    pub(super) fn held(&self) -> &HeldArguments {
        &self.held
    }

    /// The kind of a parameter that exists. If its declaration does not show it, it is probed once.
    #[inline]
    pub(super) fn parameter_kind(&mut self, index: u32) -> Result<ParameterKind> {
        match self.parameters[index as usize].known_kind() {
            Some(kind) => Ok(kind),
            None => self.probe_kind(index),
        }
    }

    #[cold]
    #[inline]
    fn probe_kind(&mut self, index: u32) -> Result<ParameterKind> {
        let probe = self.probe()?;
        let was_asked = self.was_built_for_argument_info()?;
        self.parameters[index as usize].probe(&probe, index, was_asked)
    }

    #[inline]
    pub(super) fn was_built_for_argument_info(&self) -> Result<bool> {
        let program = self.program()?;
        for device in program.devices()? {
            if program.build_options(&device)?.contains(ARGUMENT_INFO_OPTION) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
