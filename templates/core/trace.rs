//! Emitted as the `trace` module. The tables in `names` are generated.

use core::fmt;
use std::io::Write;
use std::sync::{PoisonError, RwLock};

/// A call that has just returned. It displays as `name(argument: value, …) -> result`.
#[non_exhaustive]
pub struct Call<'a> {
    /// The command's C name.
    pub name: &'static str,
    /// The arguments, in order.
    pub arguments: &'a [Argument<'a>],
    /// `None` for a command that returns nothing.
    pub result: Option<&'a dyn fmt::Debug>,
}

/// One argument of a [`Call`].
#[non_exhaustive]
pub struct Argument<'a> {
    /// The parameter's C name.
    pub name: &'static str,
    /// Shows a constant by its name and a pointer as its address. A pointer for the error code
    /// shows the code that was written.
    pub value: &'a dyn fmt::Debug,
}

static HOOK: RwLock<fn(&Call<'_>)> = RwLock::new(log);

/// Hands every later call, of any thread, to `hook`. It must not panic.
pub fn set_hook(hook: fn(&Call<'_>)) {
    *HOOK.write().unwrap_or_else(PoisonError::into_inner) = hook;
}

/// The hook until another is set: writes a line to standard error.
pub fn log(call: &Call<'_>) {
    // One write, so that threads do not mix their lines. A closed stream must not fail the call.
    let _ = std::io::stderr().write_all(format!("{call}\n").as_bytes());
}

pub(super) fn report(
    name: &'static str,
    arguments: &[Argument<'_>],
    result: Option<&dyn fmt::Debug>,
) {
    // The lock is released first, since a hook may make calls or set another hook.
    let hook = *HOOK.read().unwrap_or_else(PoisonError::into_inner);
    hook(&Call { name, arguments, result });
}

impl fmt::Display for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.name)?;
        for (position, Argument { name, value }) in self.arguments.iter().enumerate() {
            write!(f, "{}{name}: {value:?}", if position == 0 { "" } else { ", " })?;
        }
        match self.result {
            Some(result) => write!(f, ") -> {result:?}"),
            None => f.write_str(")"),
        }
    }
}

/// An error code, with its name if it has one.
pub(super) struct Status<T>(pub Option<&'static str>, pub T);

impl<T: fmt::Debug> fmt::Debug for Status<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(name) => f.write_str(name),
            None => self.1.fmt(f),
        }
    }
}

/// What a command wrote through a pointer, unless that was null.
pub(super) struct Written<T>(pub Option<T>);

impl<T: fmt::Debug> fmt::Debug for Written<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => write!(f, "&{value:?}"),
            None => f.write_str("0x0"),
        }
    }
}

/// The named values of one type.
#[derive(Clone, Copy)]
pub(crate) struct Names {
    are_flags: bool,
    values: &'static [(i128, &'static str)],
}

impl Names {
    pub(super) fn show(self, value: i128) -> impl fmt::Debug {
        Named { names: self, value }
    }
}

struct Named {
    names: Names,
    value: i128,
}

impl fmt::Debug for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Names { are_flags, values } = self.names;
        if let Some((_, name)) = values.iter().find(|(value, _)| *value == self.value) {
            return f.write_str(name);
        }
        if !are_flags || self.value == 0 {
            return self.value.fmt(f);
        }
        let mut rest = self.value;
        let mut separator = "";
        for (flag, name) in values {
            if flag.count_ones() == 1 && rest & flag != 0 {
                write!(f, "{separator}{name}")?;
                rest &= !flag;
                separator = " | ";
            }
        }
        if rest == 0 {
            Ok(())
        } else {
            write!(f, "{separator}{rest:#x}")
        }
    }
}
