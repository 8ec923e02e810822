//! Leads a call from a table to its harness.
//!
//! A pointer to a C function cannot say which harness it belongs to, but a method of the table can.
//! So the method leaves a note for its own thread, and calls a relay of the same type as the C
//! function, which picks the note up. No other code runs between the two.

use std::cell::Cell;
use std::mem::transmute;

use super::*;

/// The harness that a table belongs to, if any.
#[derive(Clone, Copy)]
pub(crate) struct Link(pub(super) Option<&'static Watcher>);

#[derive(Clone, Copy)]
struct NextCall {
    watcher: &'static Watcher,
    command: &'static Command,
    /// The driver's function.
    function: *const (),
}

thread_local! {
    static NEXT_CALL: Cell<Option<NextCall>> = const { Cell::new(None) };
}

impl Link {
    pub(crate) const NONE: Self = Self(None);

    /// What to call in place of `function`, which is the command `name`. It must be called at once.
    #[inline]
    pub(crate) fn watch<F: Function>(self, name: &str, function: F) -> F {
        let Some(watcher) = self.0 else { return function };
        let command = Command::named(name);
        NEXT_CALL.set(Some(NextCall { watcher, command, function: function.address() }));
        F::RELAY
    }
}

/// A pointer to a C function.
pub(crate) trait Function: Copy {
    /// A function of the same type that makes the `NEXT_CALL`.
    const RELAY: Self;

    fn address(self) -> *const ();
}

/// Implements [`Function`] for the parameters in brackets, and for each list that extends them.
macro_rules! functions {
    ([$($name:ident $type:ident)*] $($more:ident)*) => {
        impl<$($type: Argument,)* R: Returned> Function for unsafe extern "system" fn($($type),*) -> R {
            const RELAY: Self = {
                unsafe extern "system" fn relay<$($type: Argument,)* R: Returned>($($name: $type),*) -> R {
                    let next = NEXT_CALL.take().expect("`Link::watch` has left a note");
                    // SAFETY: the note was left for a function of this very type.
                    let function: unsafe extern "system" fn($($type),*) -> R =
                        unsafe { transmute(next.function) };
                    let request = Request {
                        command: next.command,
                        arguments: &[$($name.value()),*],
                        // SAFETY: the caller keeps to what the command asks.
                        call_driver: &|| unsafe { function($($name),*) }.value().bits(),
                    };
                    // SAFETY: as above.
                    R::from_bits(unsafe { next.watcher.handle(request) })
                }
                relay
            };

            fn address(self) -> *const () {
                self as *const ()
            }
        }

        functions!(@extend [$($name $type)*] $($more)*);
    };
    (@extend $known:tt) => {};
    (@extend [$($known:ident)*] $name:ident $type:ident $($more:ident)*) => {
        functions!([$($known)* $name $type] $($more)*);
    };
}

functions!([] a A b B c C d D e E f F g G h H i I j J k K l L m M n N o O p P q Q s S t T u U);

/// An argument or a result of any type.
#[derive(Clone, Copy)]
pub(crate) enum Value {
    Signed(i64),
    Unsigned(u64),
    Address(usize),
}

impl Value {
    /// The value as C would cast it to `uint64_t`.
    pub(super) fn bits(self) -> u64 {
        match self {
            Self::Signed(number) => number as u64,
            Self::Unsigned(number) => number,
            Self::Address(address) => address as u64,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signed(number) => write!(f, "{number}"),
            Self::Unsigned(number) => write!(f, "{number}"),
            Self::Address(address) => write!(f, "{address:#x}"),
        }
    }
}

pub(crate) trait Argument: Copy {
    fn value(self) -> Value;
}

pub(crate) trait Returned: Argument {
    fn from_bits(bits: u64) -> Self;
}

/// Lets each type be an argument and a result, by way of this variant of [`Value`].
macro_rules! castable {
    ($variant:ident: $([$($generic:ident)?] $type:ty),*) => {$(
        impl<$($generic)?> Argument for $type {
            fn value(self) -> Value {
                Value::$variant(self as _)
            }
        }

        impl<$($generic)?> Returned for $type {
            fn from_bits(bits: u64) -> Self {
                bits as _
            }
        }
    )*};
}

castable!(Signed: [] i8, [] i16, [] i32, [] i64, [] isize);
castable!(Unsigned: [] u8, [] u16, [] u32, [] u64, [] usize);
castable!(Address: [T] *const T, [T] *mut T);

/// A callback. Only whether there is one is recorded.
impl<F: Copy> Argument for Option<F> {
    fn value(self) -> Value {
        Value::Unsigned(self.is_some().into())
    }
}

impl Argument for () {
    fn value(self) -> Value {
        Value::Unsigned(0)
    }
}

impl Returned for () {
    fn from_bits(_: u64) {}
}
