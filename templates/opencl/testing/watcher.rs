//! What happens to each call: it is failed, answered or passed on, and then recorded.

use super::*;

/// A call under way. Its pointers are as valid as the command asks.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) command: &'static Command,
    pub(super) arguments: &'a [Value],
    /// Makes the call, and gives the bits of its result.
    pub(super) call_driver: &'a dyn Fn() -> u64,
}

impl Request<'_> {
    /// Each parameter's role, with its argument.
    pub(super) fn roles(&self) -> impl Iterator<Item = (Role, u64)> + '_ {
        let roles = self.command.parameters.iter().map(|parameter| parameter.role);
        roles.zip(self.arguments.iter().map(|argument| argument.bits()))
    }

    pub(super) fn argument(&self, role: Role) -> Option<u64> {
        self.roles().find(|(own, _)| *own == role).map(|(_, argument)| argument)
    }

    /// The argument for this role, if there is one and it is not null.
    pub(super) fn pointer<T>(&self, role: Role) -> Option<*mut T> {
        self.argument(role).filter(|&address| address != 0).map(|address| address as *mut T)
    }

    /// Reports `code` in the command's own way, and gives the result to return.
    pub(super) unsafe fn fail_with(&self, code: ErrorCode) -> u64 {
        if let Some(status) = self.pointer::<sys::cl_int>(Role::Status) {
            // SAFETY: the caller has given room for the code.
            unsafe { status.write(code.as_raw()) };
        }
        match self.command.returns_status() {
            true => code.as_raw() as u64,
            false => 0,
        }
    }

    /// The error code that the finished call has reported, if any.
    unsafe fn error(&self, result: u64) -> Option<ErrorCode> {
        let code = match self.command.returns_status() {
            true => result as sys::cl_int,
            // SAFETY: the command has written the code there.
            false => unsafe { self.pointer::<sys::cl_int>(Role::Status)?.read() },
        };
        (code != 0).then(|| ErrorCode::from_raw(code))
    }
}

/// The part of a harness that tables point to. It is never freed, since they are not.
pub(crate) struct Watcher {
    pub(super) wrapped: &'static Api,
    pub(super) hidden: Hidden,
    pub(super) records: Arc<Mutex<Records>>,
}

#[derive(Default)]
pub(super) struct Records {
    pub(super) failures: Failures,
    pub(super) calls: Vec<Call>,
    pub(super) ledger: Ledger,
    /// The harness has been dropped, so nobody would read what is recorded.
    pub(super) is_closed: bool,
}

impl Watcher {
    /// A copy of the wrapped table, less the hidden commands, whose methods come to this watcher.
    pub(super) fn table(&'static self) -> Api {
        let resolve = |name: &CStr| match name.to_str() {
            Ok(name) if !self.hidden.has_command(name) => self.wrapped.address(name),
            _ => ptr::null_mut(),
        };
        // SAFETY: each pointer is the wrapped table's for the same name.
        let mut table = unsafe { Api::from_resolver(resolve) };
        table.harness = Link(Some(self));
        table
    }

    /// The driver is never called under this lock, since it may run callbacks that make more calls.
    pub(super) fn records(&self) -> MutexGuard<'_, Records> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Deals with a call, and gives the bits of its result.
    pub(super) unsafe fn handle(&self, request: Request<'_>) -> u64 {
        let mut records = self.records();
        let is_closed = records.is_closed;
        let injected = records.failures.due(request);
        drop(records);
        // SAFETY: the caller keeps to what the command asks.
        let result = unsafe {
            match injected {
                Some(code) => self.fail(request, code),
                None if is_closed => return self.pass_on(request),
                None => self.pass_on_and_count_references(request),
            }
        };
        // SAFETY: the call has finished.
        let error = injected.or_else(|| unsafe { request.error(result) });
        self.records().calls.push(Call::new(request, error, injected.is_some()));
        result
    }

    unsafe fn fail(&self, request: Request<'_>, code: ErrorCode) -> u64 {
        // SAFETY: the caller keeps to what the command asks.
        unsafe {
            // Some codes say that the wait is over, and the caller then frees what the device used.
            if request.command.result == Role::StatusOfWait {
                self.pass_on(request);
            }
            request.fail_with(code)
        }
    }

    unsafe fn pass_on_and_count_references(&self, request: Request<'_>) -> u64 {
        // SAFETY: the caller keeps to what the command asks.
        unsafe {
            // This comes first, since another thread may be given the address as soon as it is free.
            let released = self.records().ledger.before(request);
            let result = self.pass_on(request);
            let has_succeeded = match request.command.returns_status() {
                true => result == 0,
                false => result != 0 || !request.command.can_fail(),
            };
            match has_succeeded {
                true => self.records().ledger.after(request, result),
                false => self.records().ledger.restore(released),
            }
            result
        }
    }

    unsafe fn pass_on(&self, request: Request<'_>) -> u64 {
        // SAFETY: the caller keeps to what the command asks.
        unsafe {
            match (self.hidden.answer(self.wrapped, request), self.wrapped.harness) {
                (Some(result), _) => result,
                (None, Link(Some(inner_harness))) => inner_harness.handle(request),
                (None, Link(None)) => (request.call_driver)(),
            }
        }
    }
}
