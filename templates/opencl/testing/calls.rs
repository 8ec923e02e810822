//! The record of a call.

use super::*;

/// A call that has returned. It displays as `name(parameter: value, …)`, and its error if any.
#[derive(Clone)]
pub struct Call {
    command: &'static Command,
    arguments: Box<[Value]>,
    error: Option<ErrorCode>,
    is_injected: bool,
}

impl Call {
    pub(super) fn new(request: Request<'_>, error: Option<ErrorCode>, is_injected: bool) -> Self {
        Self { command: request.command, arguments: request.arguments.into(), error, is_injected }
    }

    /// The command's C name.
    pub fn command(&self) -> &'static str {
        self.command.name
    }

    /// The argument for the parameter of this C name, as C would cast it to `uint64_t`.
    ///
    /// Sizes are in bytes. A handle or a pointer gives its address, and a callback gives 0 or 1.
    ///
    /// # Panics
    ///
    /// If the command has no such parameter.
    #[track_caller]
    pub fn argument(&self, parameter: &str) -> u64 {
        self.arguments[self.command.position(parameter)].bits()
    }

    /// The error code that the caller was given, by the driver or by the harness.
    pub fn error(&self) -> Option<ErrorCode> {
        self.error
    }

    /// Whether the harness made the call fail.
    pub fn is_injected_failure(&self) -> bool {
        self.is_injected
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.command.parameters.iter().zip(&self.arguments);
        let arguments: Vec<_> =
            parameters.map(|(parameter, value)| format!("{}: {value}", parameter.name)).collect();
        write!(f, "{}({})", self.command.name, arguments.join(", "))?;
        match self.error {
            Some(code) if self.is_injected => write!(f, " was made to fail with {code}"),
            Some(code) => write!(f, " failed with {code}"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
