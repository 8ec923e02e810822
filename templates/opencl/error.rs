//! The error type.

#![requires(CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY, CL_INVALID_VALUE, CL_INVALID_OPERATION)]

use super::*;

/// The result of a call to OpenCL.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed: the command, the code, and the log if a program did not build.
pub struct Error(pub(super) Box<Failure>);

pub(super) struct Failure {
    kind: ErrorKind,
    command: &'static str,
    code: ErrorCode,
    detail: String,
    pub(super) build_log: Option<String>,
}

/// Where an [`Error`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The OpenCL library could not be opened.
    NoLibrary,
    /// No platform or device is what was asked for.
    NotFound,
    /// The driver returned an error code.
    Driver,
    /// The platform's version or extensions do not include the command. It was not called.
    Unsupported,
    /// The call could have had undefined behaviour. It was not made.
    Refused,
    /// The memory is mapped, or another thread is using it. The call was not made.
    InUse,
    /// The driver reported success, with a reply that makes no sense.
    MalformedReply,
}

impl Error {
    /// Where the error comes from.
    #[inline]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The C name of the command that failed.
    #[inline]
    pub fn command(&self) -> &'static str {
        self.0.command
    }

    /// The driver's code, or the nearest to it if the driver was not called.
    #[inline]
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// What the compiler or linker printed, if a build failed.
    #[inline]
    pub fn build_log(&self) -> Option<&str> {
        self.0.build_log.as_deref()
    }

    #[cold]
    pub(super) fn new(
        kind: ErrorKind,
        command: &'static str,
        code: ErrorCode,
        detail: &str,
    ) -> Self {
        Self(Box::new(Failure { kind, command, code, detail: detail.to_owned(), build_log: None }))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn driver(command: &'static str, code: sys::cl_int) -> Self {
        Self::new(ErrorKind::Driver, command, ErrorCode(code), "")
    }

    #[cold]
    #[inline(never)]
    pub(super) fn unsupported(command: &'static str) -> Self {
        let detail = "the platform does not support it";
        Self::new(ErrorKind::Unsupported, command, ErrorCode::INVALID_OPERATION, detail)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn refused(command: &'static str, why: &str) -> Self {
        Self::new(ErrorKind::Refused, command, ErrorCode::INVALID_VALUE, why)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn malformed(command: &'static str, what: &str) -> Self {
        Self::new(ErrorKind::MalformedReply, command, ErrorCode::INVALID_OPERATION, what)
    }

    #[cold]
    pub(super) fn out_of_memory(command: &'static str, kind: ErrorKind) -> Self {
        Self::new(kind, command, ErrorCode::OUT_OF_HOST_MEMORY, "the host has no memory for it")
    }
}

impl fmt::Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Failure { kind, command, code, detail, build_log } = &*self.0;
        if matches!(kind, ErrorKind::NoLibrary | ErrorKind::NotFound) {
            return f.write_str(detail);
        }
        let name = sys::error_name(code.0).unwrap_or("an unknown error");
        write!(f, "{command} failed with {name} ({})", code.0)?;
        if !detail.is_empty() {
            write!(f, ": {detail}")?;
        }
        build_log.iter().try_for_each(|log| write!(f, "\n{log}"))
    }
}

// This is the form that `unwrap` and a failing `main` show, so it has the log as text.
impl fmt::Debug for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

#[inline]
pub(super) fn check(command: &'static str, code: sys::cl_int) -> Result<()> {
    if code == 0 {
        Ok(())
    } else {
        Err(Error::driver(command, code))
    }
}
