//! The error type.

#![requires(CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY, CL_INVALID_VALUE, CL_INVALID_OPERATION)]

use super::*;

/// The result of a call to OpenCL.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed: the command, the code, and the log if a program did not build.
#[derive(Clone)]
pub struct Error(Box<Failure>);

#[derive(Clone)]
struct Failure {
    kind: ErrorKind,
    command: &'static str,
    code: ErrorCode,
    /// The code is the status of an enqueued command, and not the result of `command`.
    is_execution_status: bool,
    detail: String,
    build_log: Option<String>,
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
    /// Makes an error, for example to test the code that handles one. `detail` may be empty.
    #[cold]
    pub fn new(kind: ErrorKind, command: &'static str, code: ErrorCode, detail: &str) -> Self {
        Self(Box::new(Failure {
            kind,
            command,
            code,
            is_execution_status: false,
            detail: detail.to_owned(),
            build_log: None,
        }))
    }

    /// The same error, with this as its [`Self::build_log`].
    #[inline]
    #[must_use]
    pub fn with_build_log(mut self, log: impl Into<Option<String>>) -> Self {
        self.0.build_log = log.into();
        self
    }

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

    /// The driver's code, or the nearest to it if the driver was not called. For an enqueued
    /// command that failed, it is the [`Self::execution_status`].
    #[inline]
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// The negative status of an enqueued command that was waited for and has failed.
    #[inline]
    pub fn execution_status(&self) -> Option<ExecutionStatus> {
        self.0.is_execution_status.then_some(ExecutionStatus(self.0.code.0))
    }

    /// What the compiler or linker printed, if a build failed.
    #[inline]
    pub fn build_log(&self) -> Option<&str> {
        self.0.build_log.as_deref()
    }

    #[cold]
    #[inline(never)]
    pub(super) fn driver(command: &'static str, code: sys::cl_int) -> Self {
        Self::new(ErrorKind::Driver, command, ErrorCode(code), "")
    }

    /// `command` has found that an enqueued command ended with the negative `status`.
    #[cold]
    pub(super) fn failed_event(command: &'static str, status: sys::cl_int) -> Self {
        let mut error = Self::driver(command, status);
        error.0.is_execution_status = true;
        error
    }

    #[cold]
    #[inline(never)]
    pub(super) fn unsupported(command: &'static str) -> Self {
        let detail = "the platform does not support it";
        Self::new(ErrorKind::Unsupported, command, ErrorCode::INVALID_OPERATION, detail)
    }

    /// `why` names the object, the numbers and the way out. It is usually a `format_args!`.
    #[cold]
    #[inline(never)]
    pub(super) fn refused(command: &'static str, why: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Refused, command, ErrorCode::INVALID_VALUE, "").add_detail(&why)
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

    /// The same error with another code, for a refusal that is nearer to it than to the usual one.
    #[inline]
    pub(super) fn with_code(mut self, code: ErrorCode) -> Self {
        self.0.code = code;
        self
    }

    /// The same error, with one more fact at the end of its message.
    #[cold]
    #[inline(never)]
    pub(super) fn explained(self, detail: impl fmt::Display) -> Self {
        self.add_detail(&detail)
    }

    #[cold]
    #[inline(never)]
    fn in_query(self, query: &str) -> Self {
        self.add_detail(&format_args!("the query was {query}"))
    }

    /// Adds the number of a query that was given as one.
    #[cold]
    pub(super) fn in_numbered_query(self, query: &dyn fmt::UpperHex) -> Self {
        self.in_query(&format!("{query:#X}"))
    }

    #[cold]
    fn add_detail(mut self, detail: &dyn fmt::Display) -> Self {
        let separator = if self.0.detail.is_empty() { "" } else { "; " };
        self.0.detail = format!("{}{separator}{detail}", self.0.detail);
        self
    }
}

impl fmt::Display for Error {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Failure { kind, command, code, is_execution_status, detail, build_log } = &*self.0;
        let name = sys::error_name(code.0);
        match kind {
            ErrorKind::NoLibrary | ErrorKind::NotFound => return f.write_str(detail),
            ErrorKind::Driver if *is_execution_status => {
                write!(f, "{command}: an enqueued command has failed with the status {}", code.0)?;
                // PoCL gives every failed command the status -1, which is not meant as that code.
                if let Some(name) = name.filter(|_| code.0 != -1) {
                    write!(f, " ({name})")?;
                }
            }
            ErrorKind::Driver => {
                let name = name.unwrap_or("an unknown error");
                write!(f, "{command} failed with {name} ({})", code.0)?;
            }
            ErrorKind::Unsupported => write!(f, "{command} was not called")?,
            ErrorKind::Refused | ErrorKind::InUse => {
                write!(f, "{command} was refused by the bindings")?;
            }
            ErrorKind::MalformedReply => write!(f, "{command} gave a reply that makes no sense")?,
        }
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

/// Adds the name of a query to the error that it ended in.
#[inline]
pub(super) fn asked_for<T>(query: &str, reply: Result<T>) -> Result<T> {
    reply.map_err(|error| error.in_query(query))
}

#[inline]
pub(super) fn check(command: &'static str, code: sys::cl_int) -> Result<()> {
    if code == 0 {
        Ok(())
    } else {
        Err(Error::driver(command, code))
    }
}
