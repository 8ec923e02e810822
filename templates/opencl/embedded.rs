//! The source in a module of `clbind kernels`, and how a device checks that module.

#![cfg(selected = "clCreateProgramWithSource")]
#![cfg(selected = "clBuildProgram")]
#![cfg(selected = "clCreateKernel")]

use super::*;

/// OpenCL C that `clbind kernels` has embedded, with the checks of its bindings.
///
/// The checks are OpenCL C too. They follow the source, and compile only while each kernel and type
/// is as the bindings have it.
#[derive(Clone, Copy, Debug)]
pub struct EmbeddedSource {
    parts: &'static [&'static str],
    checks: &'static str,
    options: &'static str,
    kernels: &'static [&'static str],
}

impl EmbeddedSource {
    /// For generated code: the source in parts, its checks, its default options and its kernels.
    #[inline]
    pub const fn new(
        parts: &'static [&'static str],
        checks: &'static str,
        options: &'static str,
        kernels: &'static [&'static str],
    ) -> Self {
        Self { parts, checks, options, kernels }
    }

    /// The source without its checks.
    #[inline]
    pub fn text(&self) -> String {
        self.parts.concat()
    }

    /// Builds the source with its checks. If one fails, the error names the kernel or the type.
    #[inline]
    pub fn build(&self, context: &Context, options: &str) -> Result<Program> {
        self.build_by(context, options, |source, options| context.build_source(source, options))
    }

    /// Like [`Self::build`], with a cache of binaries in `folder`.
    ///
    /// # Safety
    ///
    /// As for [`Context::build_source_cached`].
    #[cfg(selected = "clCreateProgramWithBinary")]
    #[cfg(selected = "clCreateKernelsInProgram")]
    #[cfg(selected = "CL_CONTEXT_DEVICES")]
    #[cfg(selected = "CL_DEVICE_NAME")]
    #[cfg(selected = "CL_DEVICE_VERSION")]
    #[cfg(selected = "CL_DRIVER_VERSION")]
    #[cfg(selected = "CL_PROGRAM_BINARIES")]
    #[cfg(selected = "CL_PROGRAM_BINARY_SIZES")]
    #[inline]
    pub unsafe fn build_cached(
        &self,
        context: &Context,
        options: &str,
        folder: impl AsRef<std::path::Path>,
    ) -> Result<Program> {
        // SAFETY: as the caller promises.
        self.build_by(context, options, |source, options| unsafe {
            context.build_source_cached(source, options, folder)
        })
    }

    #[inline]
    fn build_by(
        &self,
        context: &Context,
        options: &str,
        build: impl FnOnce(&str, &str) -> Result<Program>,
    ) -> Result<Program> {
        let options = self.with_defaults(options);
        let program = build(&(self.text() + self.checks), &options)
            .map_err(|error| self.diagnose(context, &options, error))?;
        // To declare a kernel again is no error if the source has lost it.
        for name in self.kernels {
            program.kernel_of_source_name(name).map_err(|error| {
                error.explained(format_args!(
                    "kernel `{name}` no longer matches its bindings, as the program lacks it"
                ))
            })?;
        }
        Ok(program)
    }

    /// Drivers disagree on which of two versions of the language counts, so only one is passed.
    #[inline]
    fn with_defaults(&self, options: &str) -> String {
        let is_replaced = |own: &str| own.starts_with("-cl-std=") && options.contains("-cl-std=");
        let defaults = self.options.split_whitespace().filter(|own| !is_replaced(own));
        defaults.chain([options]).collect::<Vec<_>>().join(" ").trim_end().to_owned()
    }

    /// Finds out whether a build has failed in the source or in the checks.
    #[cold]
    #[inline]
    fn diagnose(&self, context: &Context, options: &str, error: Error) -> Error {
        if error.build_log().is_none() {
            return error;
        }
        // An error in the source makes checks fail too, and their messages would only mislead.
        if let Err(own) = context.build_source(&self.text(), options) {
            return self.with_own_lines(own);
        }
        let error = self.with_own_lines(error);
        let log = error.build_log().unwrap_or_default();
        let mut items = Vec::new();
        for line in log.lines().filter(|line| line.contains("error")) {
            let item = Self::checked_item(line).filter(|item| !items.contains(item));
            items.extend(item);
        }
        let verb = if items.len() > 1 { "match" } else { "matches" };
        let items = if items.is_empty() { "the source".to_owned() } else { items.join(", ") };
        error.explained(format_args!(
            "with these options on this device, {items} no longer {verb} the bindings; generate a \
             variant for the options"
        ))
    }

    /// NVIDIA's compiler ignores `#line`, and says `<kernel>:7:` for the seventh line that it is given.
    #[inline]
    fn with_own_lines(&self, error: Error) -> Error {
        let Some(log) = error.build_log() else { return error };
        let source = self.text() + self.checks;
        let translate = |message: &str| {
            let (line, rest) = message.strip_prefix("<kernel>:")?.split_once(':')?;
            let (file, line) = Self::place_of(&source, line.parse().ok()?)?;
            Some(format!("{file}:{line}:{rest}"))
        };
        let messages = log.lines().map(|line| translate(line).unwrap_or_else(|| line.to_owned()));
        let log = messages.collect::<Vec<_>>().join("\n");
        error.with_build_log(log)
    }

    /// The file and the line that the latest `#line` before it gives a line of `source`.
    #[inline]
    fn place_of(source: &str, line: usize) -> Option<(&str, usize)> {
        let earlier: Vec<_> = source.lines().take(line.checked_sub(1)?).collect();
        earlier.iter().rev().enumerate().find_map(|(distance, text)| {
            let (first, file) = text.strip_prefix("#line ")?.split_once(' ')?;
            Some((file.trim_matches('"'), first.parse::<usize>().ok()?.checked_add(distance)?))
        })
    }

    /// The checks of each item have a file name such as `<bindings of struct Particle>`.
    #[inline]
    fn checked_item(log_line: &str) -> Option<String> {
        let (item, _) = log_line.split_once("<bindings of ")?.1.split_once('>')?;
        let (kind, name) = item.split_once(' ')?;
        Some(format!("{kind} `{name}`"))
    }
}

impl Program {
    /// PoCL puts `_cl_` before the name of a kernel that a built-in function has too, such as `step`.
    #[inline]
    pub(super) fn kernel_of_source_name(&self, name: &str) -> Result<Kernel> {
        self.create_kernel(name)
            .or_else(|error| self.create_kernel(&format!("_cl_{name}")).map_err(|_| error))
    }
}
