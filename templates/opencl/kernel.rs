//! Kernels, and the checks between an argument and its parameter.

#![requires(
    clRetainKernel,
    clReleaseKernel,
    clGetKernelInfo,
    clSetKernelArg,
    CL_KERNEL_NUM_ARGS,
    CL_KERNEL_CONTEXT,
    CL_KERNEL_PROGRAM,
    CL_KERNEL_FUNCTION_NAME,
    CL_PROGRAM_BUILD_OPTIONS,
    CL_INVALID_ARG_INDEX,
    CL_INVALID_ARG_SIZE,
    CL_INVALID_ARG_VALUE,
    CL_INVALID_CONTEXT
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

#[derive(Clone)]
struct Parameter {
    /// What `declaration` shows.
    kind: ParameterKind,
    /// What a [`Probe`] has shown, if `kind` is unknown and a checked argument needed it.
    probed_kind: Option<ParameterKind>,
    declaration: Option<Declaration>,
}

impl Parameter {
    #[inline]
    fn new(declaration: Option<Declaration>) -> Self {
        let kind = declaration.as_ref().map_or(ParameterKind::Unknown, Declaration::kind);
        Self { kind, probed_kind: None, declaration }
    }
}

/// An object whose handle is the argument.
pub(super) trait HandleArgument: Object {
    fn held(&self, call: Call) -> Result<Held>;
}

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
    /// It needs the driver's argument info, which [`Context::build_source`] asks for.
    #[inline]
    pub fn arg_index(&self, name: &str) -> Result<u32> {
        let has_name = |own: &Parameter| own.declaration.as_ref().is_some_and(|it| it.name == name);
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
        self.parameters.iter().map(|parameter| parameter.declaration.clone()).collect()
    }

    /// Takes the declarations that the same kernel had when it was built from source.
    #[inline]
    pub(super) fn declare(&mut self, declarations: &[Declaration]) {
        for (parameter, declaration) in self.parameters.iter_mut().zip(declarations) {
            *parameter = Parameter::new(Some(declaration.clone()));
        }
    }
}

// Setting arguments. Where `trusted` is true, the caller vouches for an argument whose parameter is
// of unknown kind. The usual case of each method is one check and one call, and the rest is out of
// line.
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
        self.held.hold_null(index);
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
        self.held.holds(index, object.handle().raw() as usize)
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
        let call = self.handle.begin("clSetKernelArg");
        // PoCL does not notice an object of another context.
        let raw = call.object(object).map_err(|_| self.foreign_argument(call.command(), index))?;
        let held = object.held(call)?;
        // SAFETY: the object is live, and of the parameter's kind and the kernel's context.
        unsafe { self.set_raw(index, size_of_val(&raw), (&raw const raw).cast())? };
        self.held.hold(index, raw as usize, held);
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
        let is_new = !self.held.holds(index, identity);
        if is_new {
            // To another context it would be a stray pointer.
            if self.handle.begin(command).object(allocation.context()).is_err() {
                return Err(self.foreign_argument(command, index));
            }
            self.expect(index, ParameterKind::Buffer, trusted)?;
        }
        // SAFETY: the address lies in an allocation that the kernel holds from here on.
        match unsafe { allocation.set_argument(self.as_raw(), index, start) } {
            0 if is_new => self.held.hold(index, identity, Held::Shared(Arc::clone(allocation))),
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
        let Some(parameter) = self.parameters.get(index as usize) else { return Ok(false) };
        Ok(match parameter.kind {
            kind if kind == given => true,
            ParameterKind::Unknown => trusted || self.parameter_kind(index)? == given,
            _ => false,
        })
    }

    /// The kind of a parameter that exists. If its declaration does not show it, it is probed once.
    #[inline]
    pub(super) fn parameter_kind(&mut self, index: u32) -> Result<ParameterKind> {
        match self.parameters[index as usize] {
            Parameter { probed_kind: Some(kind), .. } => Ok(kind),
            Parameter { kind: ParameterKind::Unknown, .. } => self.probe_kind(index),
            Parameter { kind, .. } => Ok(kind),
        }
    }

    #[cold]
    #[inline]
    fn probe_kind(&mut self, index: u32) -> Result<ParameterKind> {
        let probe = self.probe()?;
        let was_asked = self.was_built_for_argument_info()?;
        let parameter = &mut self.parameters[index as usize];
        let kind = probe.kind(index, parameter.declaration.as_ref(), was_asked)?;
        parameter.probed_kind = Some(kind);
        Ok(kind)
    }

    #[inline]
    fn was_built_for_argument_info(&self) -> Result<bool> {
        let program = self.program()?;
        for device in program.devices()? {
            if program.build_options(&device)?.contains(ARGUMENT_INFO_OPTION) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

// Errors. Each names the kernel, and the parameter's index and declaration.
impl Kernel {
    /// Such as "kernel `saxpy`".
    #[inline]
    pub(super) fn label(&self) -> String {
        format!("kernel `{}`", self.function_name().unwrap_or_default())
    }

    /// Such as "parameter 2 (`float a`)".
    #[inline]
    fn parameter_label(&self, index: u32) -> String {
        match self.parameters.get(index as usize).and_then(|it| it.declaration.as_ref()) {
            Some(Declaration { name, type_name, .. }) => {
                format!("parameter {index} (`{type_name} {name}`)")
            }
            None => format!("parameter {index}"),
        }
    }

    /// The parameters that take an object and have none. What was set by value is not recorded.
    #[inline]
    pub(super) fn unset_objects(&self) -> Vec<String> {
        use ParameterKind::{Buffer, ImageOrPipe, Sampler};
        let mut labels = Vec::new();
        for (index, parameter) in (0..).zip(&self.parameters) {
            if matches!(parameter.kind, Buffer | ImageOrPipe | Sampler) && self.held.is_unset(index)
            {
                labels.push(self.parameter_label(index));
            }
        }
        labels
    }

    /// `complaint` completes a sentence about the parameter.
    #[inline]
    fn about_parameter(&self, index: u32, complaint: &str) -> String {
        let count = self.parameters.len();
        if index as usize >= count {
            return format!("{} has no parameter {index}: it has {count}", self.label());
        }
        format!("{} of {} {complaint}", self.parameter_label(index), self.label())
    }

    #[cold]
    #[inline]
    pub(super) fn refusal(&self, index: u32, code: ErrorCode, complaint: &str) -> Error {
        let exists = (index as usize) < self.parameters.len();
        let code = if exists { code } else { ErrorCode::INVALID_ARG_INDEX };
        let detail = self.about_parameter(index, complaint);
        Error::new(ErrorKind::Refused, "clSetKernelArg", code, &detail)
    }

    #[cold]
    #[inline]
    fn rejection(&self, command: &'static str, index: u32, code: i32, size: usize) -> Error {
        let detail = match ErrorCode(code) {
            ErrorCode::INVALID_ARG_SIZE => {
                let unit = if size == 1 { "byte" } else { "bytes" };
                self.about_parameter(index, &format!("does not take {size} {unit}"))
            }
            _ => self.about_parameter(index, "could not be set"),
        };
        Error::new(ErrorKind::Driver, command, ErrorCode(code), &detail)
    }

    #[cold]
    #[inline]
    fn foreign_argument(&self, command: &'static str, index: u32) -> Error {
        let detail = self.about_parameter(index, "was given an object of another context");
        Error::new(ErrorKind::Refused, command, ErrorCode::INVALID_CONTEXT, &detail)
    }

    #[cold]
    #[inline]
    fn wrong_kind(&self, index: u32, given: ParameterKind) -> Error {
        let given = given.description();
        let parameter = self.parameters.get(index as usize);
        let has_declaration = parameter.is_some_and(|it| it.declaration.is_some());
        let complaint = match parameter.map(|it| it.probed_kind.unwrap_or(it.kind)) {
            Some(ParameterKind::Unknown) | None => {
                let can_ask = self.handle.driver().support().has_version(1, 2)
                    && !has_declaration
                    && matches!(self.was_built_for_argument_info(), Ok(false));
                let advice = match can_ask {
                    true => format!("build the program with {ARGUMENT_INFO_OPTION}, or "),
                    false => String::new(),
                };
                format!(
                    "may not take {given}, and the driver does not say: \
                     {advice}vouch for the argument with `set_arg_unchecked`"
                )
            }
            Some(kind) => format!("takes {}, not {given}", kind.description()),
        };
        self.refusal(index, ErrorCode::INVALID_ARG_VALUE, &complaint)
    }

    #[cold]
    #[inline]
    fn no_such_name(&self, name: &str) -> Error {
        let Some(declarations) = self.declarations() else { return self.no_argument_info() };
        let names = quoted_list(declarations.iter().map(|it| it.name.as_str()));
        let detail = format!("{} has no parameter `{name}`: it has {names}", self.label());
        Error::new(ErrorKind::Refused, "clSetKernelArg", ErrorCode::INVALID_ARG_INDEX, &detail)
    }

    #[cold]
    #[inline]
    pub(super) fn no_argument_info(&self) -> Error {
        let detail = format!(
            "the driver gives no names and types for the parameters of {}: that takes OpenCL 1.2, \
             and a program from `build_source` or `build_source_cached`",
            self.label()
        );
        Error::new(
            ErrorKind::Unsupported,
            "clGetKernelArgInfo",
            ErrorCode::INVALID_OPERATION,
            &detail,
        )
    }
}

/// Such as "`a`, `b`", or "none".
pub(super) fn quoted_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let quoted: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if quoted.is_empty() {
        "none".to_owned()
    } else {
        quoted.join(", ")
    }
}
