//! The Rust side of `tests/stub/control.h`.

use std::ffi::{CStr, c_char, c_void};
use std::fmt;

use libloading::Library;

/// The byte that fills fresh buffers, images, mappings and allocations.
pub const POISON: u8 = 0xA5;

const MAX_ARGUMENTS: usize = 16;
const MAX_ARGUMENT_SIZE: usize = 128;

/// What the ledger counts.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Platform,
    Device,
    Context,
    Queue,
    Memory,
    Sampler,
    Program,
    Kernel,
    Event,
    CommandBuffer,
    Semaphore,
    Accelerator,
    /// SVM, or Intel's unified shared memory.
    Allocation,
    Mapping,
}

/// Something on which a real driver may crash. The stub records it and returns an error.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misuse {
    /// A handle that never existed, or one of another kind; also as a kernel argument.
    InvalidHandle,
    /// One release, free or unmap too many.
    OverRelease,
    /// Also a launch with a released argument, and freeing an allocation that pending work needs.
    UseAfterRelease,
    /// A command that the platform's version, extension list or revision rules out.
    Unsupported,
    MixedPlatforms,
    /// A range past the end of an allocation, or offsets and pitches that overflow.
    OutOfBounds,
    /// Mapping, transferring or launching on bytes that are mapped, where either side writes.
    UseWhileMapped,
    /// Waiting for a user event that nobody sets.
    Deadlock,
}

/// When the driver runs a callback whose moment has come.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// Before the current call returns. The default.
    Inline,
    /// At [`Stub::run_callbacks`](super::Stub::run_callbacks).
    Late,
    /// Inline, and once more at [`Stub::run_callbacks`](super::Stub::run_callbacks).
    Repeated,
    Never,
}

/// The name of a command; compares with a `&str`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct CommandName(*const c_char);

// SAFETY: it points to a constant of a library that is never unloaded.
unsafe impl Send for CommandName {}

impl CommandName {
    pub fn as_str(self) -> &'static str {
        // SAFETY: it points to a constant of a library that is never unloaded.
        unsafe { CStr::from_ptr(self.0) }.to_str().unwrap()
    }
}

impl PartialEq<&str> for CommandName {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Debug for CommandName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub command: CommandName,
    pub misuse: Misuse,
    pub kind: Kind,
}

/// An object of which the application still holds references.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Live {
    pub handle: usize,
    pub kind: Kind,
    pub references: u32,
}

/// A call as it arrived, whether or not it succeeded.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub command: CommandName,
    count: usize,
    arguments: [u64; MAX_ARGUMENTS],
}

impl Call {
    /// Each argument, as C casts it to `uint64_t`.
    pub fn arguments(&self) -> &[u64] {
        &self.arguments[..self.count]
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
struct Argument {
    size: usize,
    bytes: [u8; MAX_ARGUMENT_SIZE],
}

/// A kernel launch that the driver accepted. What was not given is 0.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub dimensions: usize,
    pub offset: [usize; 3],
    pub global: [usize; 3],
    pub local: [usize; 3],
    argument_count: usize,
    arguments: [Argument; MAX_ARGUMENTS],
}

impl Launch {
    /// The bytes of each argument; for local memory, as many zeroes as were asked for.
    pub fn arguments(&self) -> Vec<Vec<u8>> {
        let bytes = |argument: &Argument| {
            let mut bytes = argument.bytes.to_vec();
            bytes.resize(argument.size, 0);
            bytes
        };
        self.arguments[..self.argument_count].iter().map(bytes).collect()
    }
}

#[repr(C)]
pub(super) struct RawReply {
    pub bytes: *const u8,
    pub length: usize,
    pub announced: usize,
    pub reported: usize,
    pub status: i32,
}

pub(super) type ReadRecord<T> = unsafe extern "C" fn(usize, *mut T) -> bool;

macro_rules! control_functions {
    ($($name:ident: $signature:ty,)*) => {
        pub(super) struct Control {
            $(pub $name: $signature,)*
        }

        impl Control {
            /// # Safety
            /// `library` is the stub.
            pub unsafe fn load(library: &'static Library) -> Self {
                // SAFETY: the signatures are those of control.h.
                unsafe { Self { $($name: *library.get(concat!("stub_", stringify!($name))).unwrap(),)* } }
            }
        }
    };
}

control_functions! {
    clear_platforms: extern "C" fn(),
    add_platform: unsafe extern "C" fn(*const c_char, u32, u32, usize, *const *const c_char, *const u32),
    keep_extensions_to_first_device: extern "C" fn(),
    fail: unsafe extern "C" fn(*const c_char, usize, usize, i32),
    recover: extern "C" fn(),
    reply: unsafe extern "C" fn(*const c_char, u32, &RawReply),
    overcount: unsafe extern "C" fn(*const c_char, u32),
    unresolve: unsafe extern "C" fn(*const c_char),
    fail_links: extern "C" fn(bool),
    misalign_mappings: extern "C" fn(bool),
    complete_at_once: extern "C" fn(bool),
    time_callbacks: extern "C" fn(Timing),
    complete: extern "C" fn(i32),
    run_callbacks: extern "C" fn(),
    report_error: unsafe extern "C" fn(*const c_char, *const c_void, usize),
    call: ReadRecord<Call>,
    fault: ReadRecord<Fault>,
    live: ReadRecord<Live>,
    launch: ReadRecord<Launch>,
    pending: extern "C" fn() -> usize,
}
