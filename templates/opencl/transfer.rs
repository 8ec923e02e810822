//! Transfers that own the host's memory while the driver reads or writes it.
//!
//! The memory leaves a [`Running`] only when the driver is known to be done with it. If that
//! cannot be known, it is never freed.

use super::*;

/// Holds memory that the driver may be using. The memory is only ever moved or dropped through this.
struct Lent<M>(M);

// SAFETY: `M` is a vector of plain bytes, or a `Boxed` value that is `Send`.
unsafe impl<M> Send for Lent<M> {}
// SAFETY: a shared reference to this gives no access to the memory.
unsafe impl<M> Sync for Lent<M> {}

/// A value on the heap. Moving a `Box` would invalidate the pointers that were taken from it.
struct Boxed<M>(*mut M);

impl<M> Boxed<M> {
    fn into_inner(self) -> M {
        // SAFETY: the pointer is from `Box::into_raw`, and `drop` does not run.
        *unsafe { Box::from_raw(ManuallyDrop::new(self).0) }
    }
}

impl<M> Drop for Boxed<M> {
    fn drop(&mut self) {
        // SAFETY: the pointer is from `Box::into_raw`.
        drop(unsafe { Box::from_raw(self.0) });
    }
}

/// Why a transfer failed, with the memory that it was given.
#[non_exhaustive]
pub struct FailedTransfer<M> {
    /// What went wrong.
    pub error: Error,
    /// The memory, which a read may have filled in part. It is `None` only if the driver may still
    /// be using it; then it is freed when the driver is done.
    pub memory: Option<M>,
}

impl<M> fmt::Display for FailedTransfer<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<M> fmt::Debug for FailedTransfer<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.error, f)
    }
}

impl<M> std::error::Error for FailedTransfer<M> {}

/// An enqueued command with its memory.
struct Running<M: 'static> {
    event: Event,
    /// `None` once it has been given back.
    memory: Option<Lent<M>>,
}

impl<M: 'static> Running<M> {
    /// `enqueued` is the result of the call that was lent `memory`.
    fn new(memory: ManuallyDrop<M>, enqueued: Result<Event>) -> Result<Self, FailedTransfer<M>> {
        let memory = || Some(ManuallyDrop::into_inner(memory));
        match enqueued {
            Ok(event) => Ok(Self { event, memory: memory().map(Lent) }),
            // The driver took the command and gave no event, so we never learn when it is done.
            Err(error) if error.kind() == ErrorKind::MalformedReply => {
                Err(FailedTransfer { error, memory: None })
            }
            Err(error) => Err(FailedTransfer { error, memory: memory() }),
        }
    }

    /// `outcome` is that of waiting for the event.
    fn finish(mut self, outcome: Result<()>) -> Result<M, FailedTransfer<M>> {
        let is_free = outcome.is_ok() || self.event.is_settled();
        let memory = self.memory.take_if(|_| is_free).map(|lent| lent.0);
        match outcome {
            Ok(()) => Ok(memory.expect("the memory is given back once")),
            Err(error) => Err(FailedTransfer { error, memory }),
        }
    }

    fn wait(self) -> Result<M, FailedTransfer<M>> {
        let outcome = self.event.wait();
        self.finish(outcome)
    }

    #[cfg(selected = "clSetEventCallback")]
    fn on_complete(
        self,
        callback: impl FnOnce(Result<M, FailedTransfer<M>>) + Send + 'static,
    ) -> Result<()> {
        let event = self.event.share(self.event.handle.begin("clRetainEvent"))?;
        event.on_complete(move |outcome| callback(self.finish(outcome)))
    }

    #[cfg(selected = "clSetEventCallback")]
    async fn completion(self) -> Result<M> {
        let outcome = (&self.event).await;
        self.finish(outcome).map_err(|failed| failed.error)
    }
}

impl<M: 'static> Drop for Running<M> {
    fn drop(&mut self) {
        if let Some(memory) = self.memory.take() {
            self.event.outlive(Arc::new(memory));
        }
    }
}

impl Event {
    /// Whether the command has finished. If not, it is submitted, or polling might never end.
    #[inline]
    pub(super) fn poll(&self) -> Result<bool> {
        if self.is_finished()? {
            return Ok(true);
        }
        self.submit().map(|()| false)
    }
}

/// A transfer that may still be running, with the vector that it reads or writes.
///
/// Dropping it does not wait: the vector is freed when the transfer ends. For other kinds of
/// memory, see [`Transfer`].
#[must_use = "the data is given back by `wait` or `.await`"]
pub struct Pending<T: Pod>(Running<Vec<T>>);

impl<T: Pod> Pending<T> {
    /// `enqueue` may pass the slice to one command, whose event it gives.
    #[inline]
    pub(super) unsafe fn start(
        elements: Vec<T>,
        enqueue: impl FnOnce(&mut [T]) -> Result<Event>,
    ) -> Result<Self> {
        // If `enqueue` panics, the command may have been enqueued.
        let mut elements = ManuallyDrop::new(elements);
        let enqueued = enqueue(&mut elements);
        Running::new(elements, enqueued).map(Self).map_err(|failed| failed.error)
    }

    /// The transfer's event, for wait lists and profiling.
    #[inline]
    pub fn event(&self) -> &Event {
        &self.0.event
    }

    /// Whether [`Self::wait`] would return at once. It submits the transfer, and does not block.
    #[inline]
    pub fn is_finished(&self) -> Result<bool> {
        self.0.event.poll()
    }

    /// Blocks until the transfer has finished, and gives the vector back.
    pub fn wait(self) -> Result<Vec<T>> {
        self.0.wait().map_err(|failed| failed.error)
    }

    /// Like [`Self::wait`], but gives the vector back on failure too.
    pub fn wait_or_reclaim(self) -> Result<Vec<T>, FailedTransfer<Vec<T>>> {
        self.0.wait()
    }

    /// Calls `callback` on some thread with the vector, when the transfer has completed or failed.
    #[cfg(selected = "clSetEventCallback")]
    pub fn on_complete(
        self,
        callback: impl FnOnce(Result<Vec<T>, FailedTransfer<Vec<T>>>) + Send + 'static,
    ) -> Result<()> {
        self.0.on_complete(callback)
    }
}

#[cfg(selected = "clSetEventCallback")]
impl<T: Pod> IntoFuture for Pending<T> {
    type Output = Result<Vec<T>>;
    type IntoFuture = Pin<Box<dyn Future<Output = Self::Output> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(self.0.completion())
    }
}

impl<T: Pod> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pending").field(&self.0.event).finish()
    }
}

/// A transfer that may still be running, with the memory `M` that it reads or writes.
///
/// A transfer that could not be enqueued is one of these too, so that it can give the memory back;
/// each of its methods then reports the error. Dropping it does not wait: the memory is freed when
/// the transfer ends.
#[must_use = "the memory, or an error, is given by `wait` or `.await`"]
pub struct Transfer<M: Send + 'static>(Result<Running<Boxed<M>>, Lent<FailedTransfer<Boxed<M>>>>);

impl<M: Send + 'static> Transfer<M> {
    /// For a command that reads the memory. `enqueue` is as for [`Pending::start`].
    #[inline]
    pub(super) unsafe fn start<T>(memory: M, enqueue: impl FnOnce(&[T]) -> Result<Event>) -> Self
    where
        M: AsRef<[T]>,
    {
        Self::lend(memory, |memory| enqueue(M::as_ref(memory)))
    }

    /// For a command that writes the memory.
    #[inline]
    pub(super) unsafe fn start_mut<T>(
        memory: M,
        enqueue: impl FnOnce(&mut [T]) -> Result<Event>,
    ) -> Self
    where
        M: AsMut<[T]>,
    {
        Self::lend(memory, |memory| enqueue(memory.as_mut()))
    }

    /// A slice that was borrowed from the memory stays valid, whatever `M` is, because the memory
    /// is neither moved nor touched again until the command has finished.
    #[inline]
    fn lend(memory: M, enqueue: impl FnOnce(&mut M) -> Result<Event>) -> Self {
        let pointer = Box::into_raw(Box::new(memory));
        // SAFETY: the box is live, and this is the only reference into it.
        let enqueued = enqueue(unsafe { &mut *pointer });
        Self(Running::new(ManuallyDrop::new(Boxed(pointer)), enqueued).map_err(Lent))
    }

    /// The transfer's event, for wait lists and profiling, or the reason why it was not enqueued.
    #[inline]
    pub fn event(&self) -> Result<&Event> {
        match &self.0 {
            Ok(running) => Ok(&running.event),
            Err(Lent(failed)) => Err(failed.error.clone()),
        }
    }

    /// Whether [`Self::wait`] would return at once. It submits the transfer, and does not block.
    #[inline]
    pub fn is_finished(&self) -> Result<bool> {
        self.event()?.poll()
    }

    /// Blocks until the transfer has finished, and gives the memory back.
    pub fn wait(self) -> Result<M> {
        self.wait_or_reclaim().map_err(|failed| failed.error)
    }

    /// Like [`Self::wait`], but gives the memory back on failure too.
    pub fn wait_or_reclaim(self) -> Result<M, FailedTransfer<M>> {
        Self::unbox(self.0.map_err(|failed| failed.0).and_then(Running::wait))
    }

    /// Calls `callback` on some thread with the memory, when the transfer has completed or failed.
    ///
    /// If it was never enqueued, `callback` runs at once, on this thread.
    #[cfg(selected = "clSetEventCallback")]
    pub fn on_complete(
        self,
        callback: impl FnOnce(Result<M, FailedTransfer<M>>) + Send + 'static,
    ) -> Result<()> {
        match self.0 {
            Ok(running) => return running.on_complete(|outcome| callback(Self::unbox(outcome))),
            Err(Lent(failed)) => callback(Self::unbox(Err(failed))),
        }
        Ok(())
    }

    fn unbox(outcome: Result<Boxed<M>, FailedTransfer<Boxed<M>>>) -> Result<M, FailedTransfer<M>> {
        outcome.map(Boxed::into_inner).map_err(|FailedTransfer { error, memory }| FailedTransfer {
            error,
            memory: memory.map(Boxed::into_inner),
        })
    }
}

#[cfg(selected = "clSetEventCallback")]
impl<M: Send + 'static> IntoFuture for Transfer<M> {
    type Output = Result<M>;
    type IntoFuture = Pin<Box<dyn Future<Output = Self::Output> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        let running = self.0.map_err(|failed| failed.0.error);
        Box::pin(async move { running?.completion().await.map(Boxed::into_inner) })
    }
}

impl<M: Send + 'static> fmt::Debug for Transfer<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Transfer").field(&self.event()).finish()
    }
}
