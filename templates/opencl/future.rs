//! Events as futures, for any executor.

#![cfg(selected = "clSetEventCallback")]

use super::*;

/// A future that is ready when an [`Event`]'s command has finished.
#[derive(Debug)]
#[must_use = "futures do nothing unless they are awaited"]
pub struct Completion {
    event: Event,
    /// Shared with the callback, once there is one.
    signal: Option<Arc<Mutex<Signal>>>,
}

#[derive(Debug, Default)]
struct Signal {
    outcome: Option<Result<()>>,
    waker: Option<task::Waker>,
}

impl Completion {
    #[inline]
    fn subscribe(&self) -> Result<Arc<Mutex<Signal>>> {
        let signal = Arc::new(Mutex::new(Signal::default()));
        let shared = Arc::clone(&signal);
        self.event.on_complete(move |outcome| {
            let mut signal = lock(&shared);
            signal.outcome = Some(outcome);
            let waker = signal.waker.take();
            drop(signal);
            waker.into_iter().for_each(task::Waker::wake);
        })?;
        Ok(signal)
    }
}

impl Future for Completion {
    type Output = Result<()>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, context: &mut task::Context<'_>) -> task::Poll<Result<()>> {
        let call = self.event.handle.begin("clWaitForEvents");
        if let Ok(Some(status)) = self.event.final_status(call) {
            return task::Poll::Ready(outcome_of(call.command(), status));
        }
        let signal = self.signal.clone().map_or_else(|| self.subscribe(), Ok)?;
        self.signal = Some(Arc::clone(&signal));
        let waker = context.waker().clone();
        let mut signal = lock(&signal);
        if let Some(outcome) = signal.outcome.take() {
            return task::Poll::Ready(outcome);
        }
        let replaced = signal.waker.replace(waker);
        drop((signal, replaced));
        task::Poll::Pending
    }
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = Completion;

    #[inline]
    fn into_future(self) -> Completion {
        Completion { event: self, signal: None }
    }
}

impl IntoFuture for &Event {
    type Output = Result<()>;
    type IntoFuture = Completion;

    #[inline]
    fn into_future(self) -> Completion {
        self.clone().into_future()
    }
}
