//! The harness, as a test sees it.

use std::ops::RangeBounds;
use std::time::{Duration, Instant};

use super::*;

/// How long [`Harness::assert_nothing_alive`] gives callbacks to release what they hold.
const PATIENCE: Duration = Duration::from_secs(3);

/// Stands between a program and an OpenCL library, to fail calls and to record them.
///
/// Hand [`Self::opencl`] to the code under test. The harness sees every call that is made through
/// that and the objects that come from it, on any thread. It sees no other, so tests can run in
/// parallel with a harness each. Once it is dropped, the objects go on working unwatched.
///
/// Commands and parameters go by their C names. A method panics if it is given a name that does not
/// exist, so that a misspelt test does not pass.
pub struct Harness {
    watcher: &'static Watcher,
    opencl: OpenCl,
}

impl Harness {
    /// Wraps the system's library.
    pub fn open() -> Result<Self> {
        OpenCl::open().map(Self::wrap)
    }

    /// Wraps any library, such as one from [`OpenCl::from_api`] or from another harness.
    pub fn wrap(library: OpenCl) -> Self {
        // Some drivers race when first asked for their devices. This lets one thread ask first.
        let _ = library.platforms();
        let watcher =
            Watcher { wrapped: library.api(), hidden: Hidden::default(), records: Arc::default() };
        let (watcher, opencl) = start(watcher);
        Self { watcher, opencl }
    }

    /// The library as seen through the harness. Its [`OpenCl::api`] is the table for raw calls.
    pub fn opencl(&self) -> OpenCl {
        self.opencl
    }
}

/// Hiding. It applies to what [`Harness::opencl`] gives from then on.
impl Harness {
    /// Makes platforms and devices report at most this version of OpenCL, and lack the commands and
    /// the queries of later ones.
    #[must_use]
    pub fn hide_versions_after(self, major: u32, minor: u32) -> Self {
        let mut hidden = self.watcher.hidden.clone();
        hidden.newest_version = Some(Version::new(major, minor, 0));
        self.hide(hidden)
    }

    /// Makes platforms and devices not list the extension, and lack its commands and queries.
    #[must_use]
    pub fn hide_extension(self, name: &str) -> Self {
        let mut hidden = self.watcher.hidden.clone();
        hidden.extensions.push(name.to_owned());
        self.hide(hidden)
    }

    /// An `OpenCl` remembers what its platforms support, so there must be a new one.
    fn hide(mut self, hidden: Hidden) -> Self {
        let Watcher { wrapped, records, .. } = self.watcher;
        (self.watcher, self.opencl) =
            start(Watcher { wrapped, hidden, records: Arc::clone(records) });
        self
    }
}

/// Failing. A failed call reports the code, and does not reach the driver. Only a wait, such as
/// `clFinish`, is made all the same.
///
/// These methods panic if the code is not negative, or if the command cannot report a failure.
impl Harness {
    /// Fails every call of `command`, until [`Self::recover`].
    #[track_caller]
    pub fn fail(&self, command: &str, code: ErrorCode) {
        self.add_failure(Some(Command::named(command)), Trigger::Always, code);
    }

    /// Fails the `n`th call of `command` from now on. The next call is number 1.
    #[track_caller]
    pub fn fail_nth(&self, command: &str, n: usize, code: ErrorCode) {
        self.add_failure(Some(Command::named(command)), Trigger::Countdown(n), code);
    }

    /// Fails the `n`th call from now on, whatever its command. Retains and releases do not count.
    ///
    /// A loop over `n` leads a program down each of its error paths.
    #[track_caller]
    pub fn fail_nth_of_any(&self, n: usize, code: ErrorCode) {
        self.add_failure(None, Trigger::Countdown(n), code);
    }

    /// Fails each call of `command` whose [`Call::argument`] for `parameter` lies in `range`, until
    /// [`Self::recover`].
    #[track_caller]
    pub fn fail_when(
        &self,
        command: &str,
        parameter: &str,
        range: impl RangeBounds<u64>,
        code: ErrorCode,
    ) {
        let command = Command::named(command);
        let trigger = Trigger::Argument {
            position: command.position(parameter),
            range: (range.start_bound().cloned(), range.end_bound().cloned()),
        };
        self.add_failure(Some(command), trigger, code);
    }

    /// Cancels all failures that are still to come.
    pub fn recover(&self) {
        self.watcher.records().failures = Failures::default();
    }

    #[track_caller]
    fn add_failure(&self, command: Option<&'static Command>, trigger: Trigger, code: ErrorCode) {
        self.watcher.records().failures.add(command, trigger, code);
    }
}

/// Looking at what has happened.
impl Harness {
    /// All calls, in the order in which they returned.
    pub fn calls(&self) -> Vec<Call> {
        self.watcher.records().calls.clone()
    }

    /// The calls of one command, in the order in which they returned.
    #[track_caller]
    pub fn calls_of(&self, command: &str) -> Vec<Call> {
        let name = Command::named(command).name;
        self.watcher.records().calls.iter().filter(|call| call.command() == name).cloned().collect()
    }

    /// How many calls of `command` have returned, with or without an error.
    #[track_caller]
    pub fn count(&self, command: &str) -> usize {
        self.calls_of(command).len()
    }

    /// Forgets the calls so far, such as those that set a test up.
    pub fn clear_calls(&self) {
        self.watcher.records().calls = Vec::new();
    }

    /// The objects and the shared memory that the program has not released, oldest first.
    pub fn live_objects(&self) -> Vec<LiveObject> {
        self.watcher.records().ledger.objects()
    }

    /// Panics with a list of the [`Self::live_objects`], if there are any.
    ///
    /// It first waits for up to three seconds, since a driver's thread may be about to run a
    /// callback that releases them.
    #[track_caller]
    pub fn assert_nothing_alive(&self) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let objects = self.live_objects();
            if objects.is_empty() {
                return;
            }
            assert!(Instant::now() < deadline, "these objects are still alive: {objects:#?}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Harness {
    fn drop(&mut self) {
        *self.watcher.records() = Records { is_closed: true, ..Records::default() };
    }
}

impl fmt::Debug for Harness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness").finish_non_exhaustive()
    }
}

fn start(watcher: Watcher) -> (&'static Watcher, OpenCl) {
    let watcher = &*Box::leak(Box::new(watcher));
    // SAFETY: the wrapped table keeps to the specification. A call that the harness fails has no
    // effect and says so, and what it hides is what an older driver would lack.
    (watcher, unsafe { OpenCl::from_api(watcher.table()) })
}
