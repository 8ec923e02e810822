//! Why a call failed.

use std::ffi::CString;
use std::fmt;

use super::super::loader::OpenError;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A C function reported failure, or was not called because an argument was wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Failure>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Failure {
    function: Option<&'static str>,
    code: Option<i64>,
    name: Option<&'static str>,
    message: Option<String>,
}

impl Error {
    /// The C function that failed. There is none if the library could not be loaded.
    pub fn function(&self) -> Option<&'static str> {
        self.0.function
    }

    /// The status that the C function gave, if it gave one.
    pub fn code(&self) -> Option<i64> {
        self.0.code
    }

    /// The name of the C constant for [`Error::code`], if there is one.
    pub fn name(&self) -> Option<&'static str> {
        self.0.name
    }

    /// The library's own words for the failure, or the reason why the call was not made.
    pub fn message(&self) -> Option<&str> {
        self.0.message.as_deref()
    }

    #[cold]
    pub(super) fn status(function: &'static str, code: i64, name: Option<&'static str>) -> Self {
        Self(Box::new(Failure { function: Some(function), code: Some(code), name, message: None }))
    }

    /// Replaces the message, if the library has one.
    #[cold]
    pub(super) fn with_message(mut self, message: Option<CString>) -> Self {
        if let Some(message) = message.filter(|message| !message.is_empty()) {
            self.0.message = Some(message.to_string_lossy().into_owned());
        }
        self
    }

    #[cold]
    pub(super) fn other(function: &'static str, message: impl Into<String>) -> Self {
        let message = Some(message.into());
        Self(Box::new(Failure { function: Some(function), code: None, name: None, message }))
    }

    #[cold]
    pub(super) fn null(function: &'static str) -> Self {
        Self::other(function, "it gave a null pointer")
    }

    pub(super) fn not_loaded(cause: OpenError) -> Self {
        let message = Some(cause.to_string());
        Self(Box::new(Failure { function: None, code: None, name: None, message }))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Failure { function, code, name, message } = &*self.0;
        let Some(function) = function else {
            return f.write_str(message.as_deref().unwrap_or_default());
        };
        write!(f, "{function} failed")?;
        match (code, name) {
            (Some(code), Some(name)) => write!(f, " with {name} ({code})")?,
            (Some(code), None) => write!(f, " with {code}")?,
            (None, _) => {}
        }
        message.iter().try_for_each(|message| write!(f, ": {message}"))
    }
}

impl std::error::Error for Error {}
