//! The failures that a test has ordered.

use std::ops::{Bound, RangeBounds};

use super::*;

#[derive(Default)]
pub(super) struct Failures(Vec<Failure>);

struct Failure {
    /// With none, it is any command that can fail, but those that retain or release.
    command: Option<&'static Command>,
    trigger: Trigger,
    code: ErrorCode,
}

pub(super) enum Trigger {
    Always,
    /// The call that brings this to zero.
    Countdown(usize),
    Argument {
        position: usize,
        range: (Bound<u64>, Bound<u64>),
    },
}

impl Failures {
    /// Panics if the order makes no sense.
    #[track_caller]
    pub(super) fn add(
        &mut self,
        command: Option<&'static Command>,
        trigger: Trigger,
        code: ErrorCode,
    ) {
        // A caller that was told of a success would use results that nobody has written.
        assert!(code.as_raw() < 0, "an error code is negative, and {} is not", code.as_raw());
        assert!(!matches!(trigger, Trigger::Countdown(0)), "the next call is number 1, not 0");
        if let Some(command) = command {
            assert!(command.can_fail(), "`{}` has no way to report a failure", command.name);
        }
        self.0.push(Failure { command, trigger, code });
    }

    /// Counts the call for every order, and gives the code of the oldest that it sets off.
    pub(super) fn due(&mut self, request: Request<'_>) -> Option<ErrorCode> {
        let mut code = None;
        self.0.retain_mut(|failure| {
            if failure.concerns(request.command) && failure.trigger.is_set_off_by(request) {
                code = code.or(Some(failure.code));
            }
            !matches!(failure.trigger, Trigger::Countdown(0))
        });
        code
    }
}

impl Failure {
    fn concerns(&self, command: &Command) -> bool {
        match self.command {
            Some(own) => own.name == command.name,
            None => command.can_fail() && !command.retains_or_releases(),
        }
    }
}

impl Trigger {
    fn is_set_off_by(&mut self, request: Request<'_>) -> bool {
        match self {
            Self::Always => true,
            Self::Countdown(calls) => {
                *calls -= 1;
                *calls == 0
            }
            Self::Argument { position, range } => {
                range.contains(&request.arguments[*position].bits())
            }
        }
    }
}
