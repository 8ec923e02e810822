//! Programs: their builds, logs and binaries.

#![requires(
    clRetainProgram,
    clReleaseProgram,
    clGetProgramInfo,
    clGetProgramBuildInfo,
    CL_PROGRAM_DEVICES,
    CL_PROGRAM_BUILD_LOG,
    CL_PROGRAM_SOURCE,
    CL_INVALID_KERNEL_NAME
)]

use std::sync::Condvar;

use super::*;

/// Source or binaries, from which kernels are made once it is built.
///
/// Source and build options are trusted code, like the Rust around them: see
/// `Context::build_source`. A clone is another reference to the same object.
#[doc(alias("cl_program", "clRetainProgram", "clReleaseProgram"))]
#[derive(Clone)]
pub struct Program {
    pub(super) handle: Owned<sys::_cl_program>,
    /// What the driver said of the kernels when it built the source of a cached binary. Most
    /// drivers have no argument info for a binary.
    declared_kernels: Option<Arc<Vec<DeclaredKernel>>>,
}

object!(Program, sys::_cl_program);
raw_ownership!(Program, sys::_cl_program,);
object_reply!(Program, sys::_cl_program);

/// The argument info of one kernel.
pub(super) struct DeclaredKernel {
    pub(super) name: String,
    pub(super) parameters: Vec<Declaration>,
}

impl Adopt for Program {
    #[inline]
    fn adopt(handle: Owned<sys::_cl_program>) -> Result<Self> {
        Ok(Self { handle, declared_kernels: None })
    }
}

/// A build changes the sizes of a program's binaries, and the driver writes them with no bound.
/// So a program's builds and the reads of its binaries exclude each other.
#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Building,
    ReadingBinaries,
}

/// An activity on one program, which lasts until this is dropped.
pub(super) struct ProgramInUse(ProgramUse);

#[derive(Clone, Copy, PartialEq)]
struct ProgramUse {
    address: usize,
    activity: Activity,
}

/// The activities under way, at most one for each thread. The lock is held only to edit the list.
static PROGRAM_USES: Mutex<Vec<ProgramUse>> = Mutex::new(Vec::new());
static PROGRAM_USE_ENDED: Condvar = Condvar::new();

impl ProgramInUse {
    #[inline]
    fn begin(program: &Program, activity: Activity) -> Self {
        let address = program.as_raw() as usize;
        let mut uses = lock(&PROGRAM_USES);
        while uses.iter().any(|other| other.address == address && other.activity != activity) {
            uses = PROGRAM_USE_ENDED.wait(uses).unwrap_or_else(PoisonError::into_inner);
        }
        let own = ProgramUse { address, activity };
        uses.push(own);
        Self(own)
    }
}

impl Drop for ProgramInUse {
    #[inline]
    fn drop(&mut self) {
        let mut uses = lock(&PROGRAM_USES);
        if let Some(position) = uses.iter().position(|other| *other == self.0) {
            uses.swap_remove(position);
        }
        PROGRAM_USE_ENDED.notify_all();
    }
}

impl Call {
    /// The result of building or compiling `program`.
    #[inline]
    pub(super) fn built(self, code: sys::cl_int, program: &Program) -> Result<()> {
        self.check(code).map_err(|error| error.with_build_log(program.logs()))
    }

    /// The result of a link, which may give a program even when it fails, for the sake of its log.
    #[inline]
    pub(super) unsafe fn linked(self, code: sys::cl_int, raw: sys::cl_program) -> Result<Program> {
        // SAFETY: as the caller promises.
        let program = unsafe { self.created(if raw.is_null() { code } else { 0 }, raw)? };
        self.built(code, &program)?;
        Ok(program)
    }
}

impl Program {
    /// Keeps [`Self::binaries`] of this program waiting while a build runs.
    #[inline]
    pub(super) fn building(&self) -> ProgramInUse {
        ProgramInUse::begin(self, Activity::Building)
    }

    /// The options with which to build. PoCL has the argument info of a binary, but gives it only
    /// if the build asks again, and nothing else tells its images and samplers from values.
    #[inline]
    pub(super) fn options_for_build(&self, options: &str) -> String {
        let can_ask = self.handle.driver().support().has_version(1, 2);
        let is_binary = || self.source().is_ok_and(|source| source.is_empty());
        if can_ask && !options.contains(ARGUMENT_INFO_OPTION) && is_binary() {
            with_argument_info(options)
        } else {
            options.to_owned()
        }
    }

    /// The logs of all devices, each different one once.
    #[inline]
    fn logs(&self) -> Option<String> {
        let mut logs: Vec<String> = Vec::new();
        for device in self.devices().ok()? {
            let log = self.build_log(&device).unwrap_or_default().trim().to_owned();
            if !log.is_empty() && !logs.contains(&log) {
                logs.push(log);
            }
        }
        (!logs.is_empty()).then(|| logs.join("\n"))
    }

    /// The binary for each of [`Self::devices`], which is empty where there is none.
    ///
    /// It waits for a build of this program that another thread has under way.
    #[cfg(selected = "CL_PROGRAM_BINARIES")]
    #[cfg(selected = "CL_PROGRAM_BINARY_SIZES")]
    #[doc(alias = "CL_PROGRAM_BINARIES")]
    #[inline]
    pub fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        let call = self.handle.begin("clGetProgramInfo");
        call.may_block()?;
        let _no_builds = ProgramInUse::begin(self, Activity::ReadingBinaries);
        let sizes = self.binary_sizes()?;
        let mut binaries =
            sizes.iter().map(|&size| zero_bytes(call, size)).collect::<Result<Vec<_>>>()?;
        let mut starts: Vec<*mut u8> = Vec::new();
        for binary in &mut binaries {
            starts.push(if binary.is_empty() { ptr::null_mut() } else { binary.as_mut_ptr() });
        }
        let size = size_of_val(starts.as_slice());
        // SAFETY: each pointer has the room that the driver asked for, and no build has run since.
        call.check(unsafe {
            self.api().clGetProgramInfo(
                self.as_raw(),
                sys::CL_PROGRAM_BINARIES,
                size,
                starts.as_mut_ptr().cast(),
                ptr::null_mut(),
            )
        })?;
        Ok(binaries)
    }

    /// Gives the kernels that are made from here on the argument info of their source.
    #[inline]
    pub(super) fn with_declared_kernels(mut self, kernels: Vec<DeclaredKernel>) -> Self {
        self.declared_kernels = Some(Arc::new(kernels));
        self
    }

    #[inline]
    fn declare(&self, kernel: &mut Kernel) -> Result<()> {
        let Some(declared) = &self.declared_kernels else { return Ok(()) };
        let name = kernel.function_name()?;
        if let Some(declared) = declared.iter().find(|declared| declared.name == name) {
            kernel.declare(&declared.parameters);
        }
        Ok(())
    }

    /// Completes `create_kernel`. If there is no such kernel, the error lists those that exist.
    #[inline]
    pub(super) fn kernel_created(&self, kernel: Result<Kernel>, name: &CStr) -> Result<Kernel> {
        let mut kernel = kernel.map_err(|error| self.no_such_kernel(error, name))?;
        self.declare(&mut kernel)?;
        Ok(kernel)
    }

    /// Completes `create_kernels`.
    #[inline]
    pub(super) fn kernels_created(&self, kernels: Result<Vec<Kernel>>) -> Result<Vec<Kernel>> {
        let mut kernels = kernels?;
        kernels.iter_mut().try_for_each(|kernel| self.declare(kernel))?;
        Ok(kernels)
    }

    #[cold]
    #[inline]
    fn no_such_kernel(&self, error: Error, name: &CStr) -> Error {
        let name = name.to_string_lossy();
        let detail = match (error.code(), self.listed_kernels()) {
            _ if error.kind() != ErrorKind::Driver => return error,
            (ErrorCode::INVALID_KERNEL_NAME, Some(listed)) => {
                let names = quoted_list(listed.split(';').filter(|name| !name.is_empty()));
                format!("the program has no kernel `{name}`: it has {names}")
            }
            (ErrorCode::INVALID_KERNEL_NAME, None) => format!("the program has no kernel `{name}`"),
            _ => format!("kernel `{name}` could not be made"),
        };
        error.explained(detail)
    }

    /// The names of the kernels, separated by semicolons.
    #[inline]
    fn listed_kernels(&self) -> Option<String> {
        #[cfg(selected = "CL_PROGRAM_KERNEL_NAMES")]
        if let Ok(names) = self.kernel_names() {
            return Some(names);
        }
        // OpenCL 1.1 can name only the kernels that it has made.
        #[cfg(selected = "clCreateKernelsInProgram")]
        if let Ok(kernels) = self.create_kernels() {
            let names: Result<Vec<_>> = kernels.iter().map(Kernel::function_name).collect();
            return Some(names.ok()?.join(";"));
        }
        None
    }
}

#[inline]
fn with_argument_info(options: &str) -> String {
    format!("{ARGUMENT_INFO_OPTION} {options}").trim_end().to_owned()
}

#[cfg(selected = "clCreateProgramWithSource")]
#[cfg(selected = "clBuildProgram")]
impl Context {
    /// Builds OpenCL C for all devices of the context. If that fails, the error has the log.
    ///
    /// From OpenCL 1.2 on it adds `-cl-kernel-arg-info`, so that arguments can be checked. On
    /// NVIDIA's driver, a program that has a kernel with no parameters is built without it.
    ///
    /// # Source and options are trusted code
    ///
    /// Do not pass either from a party that you would not let run code in this process. The
    /// driver's compiler runs here and reads any file that they name. Intel's CPU runtime also runs
    /// a program's constructors here, with no launch, and those can write anywhere.
    #[inline]
    pub fn build_source(&self, source: &str, options: &str) -> Result<Program> {
        let build = |options: &str| {
            let program = self.create_program_with_source(&[source])?;
            program.build(&[], options).map(|()| program)
        };
        if !self.handle.driver().support().has_version(1, 2) {
            return build(options);
        }
        match build(&with_argument_info(options)) {
            // With that option, NVIDIA's compiler makes bad code for a kernel with no parameters.
            Err(error) if error.build_log().is_some_and(|log| log.contains("ptx input")) => {
                build(options)
            }
            result => result,
        }
    }
}

#[cfg(selected = "clCreateProgramWithBuiltInKernels")]
impl Context {
    /// Intel's CPU runtime accepts a name that no device has, and crashes when the program is dropped.
    #[inline]
    pub(super) fn check_built_in_kernels(
        &self,
        call: Call,
        devices: &[&Device],
        names: &str,
    ) -> Result<()> {
        /// `CL_DEVICE_BUILT_IN_KERNELS`, which is asked whichever queries were selected.
        const BUILT_IN_KERNELS: sys::cl_device_info = 0x103F;
        let mut listed = String::new();
        for device in devices {
            // SAFETY: this is the type of the query's result.
            match unsafe { device.typed_info::<String>(BUILT_IN_KERNELS) } {
                Ok(own) => listed = format!("{listed};{own}"),
                // The check is left to a driver that does not say.
                Err(_) => return Ok(()),
            }
        }
        let listed: Vec<_> =
            listed.split(';').map(str::trim).filter(|name| !name.is_empty()).collect();
        let mut wanted = names.trim_end().trim_end_matches(';').split(';').map(str::trim);
        match wanted.find(|name| !listed.contains(name)) {
            Some(name) => Err(call.refusal(format_args!(
                "no device has the built-in kernel `{name}`; they have {listed:?}"
            ))),
            None => Ok(()),
        }
    }
}
