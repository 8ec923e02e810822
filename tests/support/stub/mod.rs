//! A private instance of the stub driver, for one test. `tests/stub/README.md` describes the driver.

mod build;
mod control;
mod reply;
mod setup;

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};
use std::ptr;

use tempfile::TempDir;

pub use control::{Call, CommandName, Fault, Kind, Launch, Live, Misuse, POISON, Timing};
use control::{Control, ReadRecord};
pub use reply::Reply;
pub use setup::{Builder, Platform};

const LIBRARY_NAME: &str = "libOpenCL.so.1";

fn c_string(text: impl AsRef<[u8]>) -> CString {
    CString::new(text.as_ref()).unwrap()
}

/// A copy of the driver with state of its own. Open [`Stub::path`] as the OpenCL library.
pub struct Stub {
    folder: PathBuf,
    _cleanup: Option<TempDir>,
    control: Control,
}

impl Default for Stub {
    fn default() -> Self {
        Self::builder().build()
    }
}

impl Stub {
    /// One OpenCL 3.0 platform that lists every extension the stub implements.
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_platforms(platforms: impl IntoIterator<Item = Platform>) -> Self {
        Self::builder().platforms(platforms).build()
    }

    pub fn builder() -> Builder {
        Builder::default()
    }

    pub fn path(&self) -> PathBuf {
        self.folder().join(LIBRARY_NAME)
    }

    /// Holds `libOpenCL.so.1` and nothing else. Another process that loads it gets the defaults.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

/// Misbehaving.
impl Stub {
    /// Every call of `command` returns `status` and does nothing, until [`Stub::recover`].
    pub fn fail(&self, command: &str, status: i32) {
        // SAFETY: the name is terminated.
        unsafe { (self.control.fail)(c_string(command).as_ptr(), 0, usize::MAX, status) }
    }

    /// Lets `successes` calls of `command` through, and fails the next one.
    pub fn fail_once_after(&self, successes: usize, command: &str, status: i32) {
        // SAFETY: the name is terminated.
        unsafe { (self.control.fail)(c_string(command).as_ptr(), successes, 1, status) }
    }

    /// Lets `successes` calls through and fails the next, whichever command it is. Releases, frees
    /// and unmaps do not count. Looping over `successes` visits every error path of a program.
    pub fn fail_any_once_after(&self, successes: usize, status: i32) {
        // SAFETY: null stands for any command.
        unsafe { (self.control.fail)(ptr::null(), successes, 1, status) }
    }

    /// Cancels all scripted failures of commands.
    pub fn recover(&self) {
        (self.control.recover)();
    }

    /// Answers the query `name` of `command` with `reply`, for every object. The latest one wins.
    pub fn reply(&self, command: &str, name: u32, reply: Reply) {
        // SAFETY: the name is terminated, and the reply's bytes outlive the call.
        unsafe { (self.control.reply)(c_string(command).as_ptr(), name, &reply.raw()) }
    }

    pub fn reply_to_every(&self, command: &str, reply: Reply) {
        self.reply(command, 0, reply);
    }

    /// A command that lists things, such as `clGetDeviceIDs`, counts `extra` more than it writes.
    pub fn overcount(&self, command: &str, extra: u32) {
        // SAFETY: the name is terminated.
        unsafe { (self.control.overcount)(c_string(command).as_ptr(), extra) }
    }

    /// An extension command looks up as null, even where its extension is listed.
    pub fn unresolve(&self, command: &str) {
        // SAFETY: the name is terminated.
        unsafe { (self.control.unresolve)(c_string(command).as_ptr()) }
    }

    /// Of each platform that was given to the builder, only the first device lists the extensions.
    pub fn keep_extensions_to_first_device(&self) {
        (self.control.keep_extensions_to_first_device)();
    }

    /// `clLinkProgram` fails, yet returns a program, whose log is "undefined reference".
    pub fn fail_links(&self, fail: bool) {
        (self.control.fail_links)(fail);
    }

    /// Mappings of buffers and images start at odd addresses.
    pub fn misalign_mappings(&self, misalign: bool) {
        (self.control.misalign_mappings)(misalign);
    }

    /// Calls the error callback of every context that has one.
    pub fn report_error(&self, text: impl AsRef<[u8]>, details: &[u8]) {
        let start = if details.is_empty() { ptr::null() } else { details.as_ptr().cast() };
        // SAFETY: the text is terminated, and the details have the length given.
        unsafe { (self.control.report_error)(c_string(text).as_ptr(), start, details.len()) }
    }
}

/// Deciding when things happen. By default, work runs only when something waits for it.
impl Stub {
    /// Runs all pending work that no user event holds back.
    pub fn complete(&self) {
        (self.control.complete)(0);
    }

    /// Ends all pending work with a negative status, without running it.
    pub fn abort(&self, status: i32) {
        assert!(status < 0);
        (self.control.complete)(status);
    }

    /// Runs work as soon as it is enqueued.
    pub fn complete_at_once(&self, at_once: bool) {
        (self.control.complete_at_once)(at_once);
    }

    pub fn time_callbacks(&self, timing: Timing) {
        (self.control.time_callbacks)(timing);
    }

    /// Runs the late and the repeated callbacks, on this thread.
    pub fn run_callbacks(&self) {
        (self.control.run_callbacks)();
    }
}

/// Looking at what happened. Records are oldest first.
impl Stub {
    pub fn calls(&self) -> Vec<Call> {
        records(self.control.call)
    }

    pub fn calls_of(&self, command: &str) -> Vec<Call> {
        self.calls().into_iter().filter(|call| call.command == command).collect()
    }

    pub fn count(&self, command: &str) -> usize {
        self.calls_of(command).len()
    }

    pub fn launches(&self) -> Vec<Launch> {
        records(self.control.launch)
    }

    /// How many enqueued commands have not run.
    pub fn pending(&self) -> usize {
        (self.control.pending)()
    }

    pub fn faults(&self) -> Vec<Fault> {
        records(self.control.fault)
    }

    /// Everything that is not released, freed or unmapped, but platforms and root devices.
    pub fn live(&self) -> Vec<Live> {
        records(self.control.live)
    }

    /// The application's references to an object.
    pub fn references<T>(&self, handle: *mut T) -> u32 {
        let live = self.live().into_iter().find(|live| live.handle == handle.addr());
        live.map_or(0, |live| live.references)
    }

    #[track_caller]
    pub fn assert_no_faults(&self) {
        let faults = self.faults();
        assert!(faults.is_empty(), "the driver was misused: {faults:#?}");
    }

    /// No faults, and nothing left alive.
    #[track_caller]
    pub fn assert_balanced(&self) {
        self.assert_no_faults();
        let live = self.live();
        assert!(live.is_empty(), "objects were leaked: {live:#?}");
    }
}

fn records<T>(read: ReadRecord<T>) -> Vec<T> {
    let record = |index| {
        let mut record = MaybeUninit::uninit();
        // SAFETY: the stub fills in the record when it returns true.
        unsafe { read(index, record.as_mut_ptr()).then(|| record.assume_init()) }
    };
    (0..).map_while(record).collect()
}
