//! Build logs and binaries.

#![requires(
    clRetainProgram,
    clReleaseProgram,
    clGetProgramInfo,
    clGetProgramBuildInfo,
    CL_PROGRAM_DEVICES,
    CL_PROGRAM_BUILD_LOG
)]

use super::*;

impl Call {
    /// Keeps [`Program::binaries`] waiting while a build runs.
    #[inline]
    pub(super) fn building(self) -> std::sync::RwLockReadGuard<'static, ()> {
        self.driver.builds.read().unwrap_or_else(PoisonError::into_inner)
    }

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
    #[cfg(selected = "CL_PROGRAM_BINARIES")]
    #[cfg(selected = "CL_PROGRAM_BINARY_SIZES")]
    #[doc(alias = "CL_PROGRAM_BINARIES")]
    #[inline]
    pub fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        let call = self.handle.driver.call("clGetProgramInfo");
        call.may_block()?;
        let _no_builds = call.driver.builds.write().unwrap_or_else(PoisonError::into_inner);
        let sizes = self.binary_sizes()?;
        let mut binaries =
            sizes.iter().map(|&size| zero_bytes(call, size)).collect::<Result<Vec<_>>>()?;
        let mut starts: Vec<*mut u8> = Vec::new();
        for binary in &mut binaries {
            starts.push(if binary.is_empty() { ptr::null_mut() } else { binary.as_mut_ptr() });
        }
        let (name, size) = (sys::CL_PROGRAM_BINARIES, size_of_val(starts.as_slice()));
        // SAFETY: each pointer has the room that the driver asked for, and no build has run since.
        call.check(unsafe {
            let starts = starts.as_mut_ptr().cast();
            self.api().clGetProgramInfo(self.as_raw(), name, size, starts, ptr::null_mut())
        })?;
        Ok(binaries)
    }
}

#[cfg(selected = "clCreateProgramWithSource")]
#[cfg(selected = "clBuildProgram")]
impl Context {
    /// Builds OpenCL C for all devices of the context. If that fails, the error has the log.
    ///
    /// From OpenCL 1.2 on it adds `-cl-kernel-arg-info`, so that arguments can be checked.
    #[inline]
    pub fn build_source(&self, source: &str, options: &str) -> Result<Program> {
        let program = self.create_program_with_source(&[source])?;
        match self.handle.driver.support.has_version(1, 2) {
            true => program.build(&[], format!("-cl-kernel-arg-info {options}").trim_end())?,
            false => program.build(&[], options)?,
        }
        Ok(program)
    }
}
