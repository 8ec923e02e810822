//! Binary semaphores whose signals and waits are known to take turns.
//!
//! The driver's semaphore is never lent to safe code, so every use of it passes through here.

#![cfg(all(
    selected = "clCreateSemaphoreWithPropertiesKHR",
    selected = "clEnqueueSignalSemaphoresKHR",
    selected = "clEnqueueWaitSemaphoresKHR",
    selected = "CL_SEMAPHORE_TYPE_KHR",
    selected = "CL_SEMAPHORE_TYPE_BINARY_KHR"
))]

use super::*;

/// A semaphore that refuses two signals, or two waits, in a row. OpenCL leaves those undefined.
///
/// To share a semaphore with another API, use [`SemaphoreKhr`] and its unsafe commands.
#[derive(Debug)]
pub struct BinarySemaphore {
    semaphore: SemaphoreKhr,
    /// Whether the latest command was a signal.
    is_signalled: bool,
    latest: LatestTurn,
}

#[derive(Debug)]
enum LatestTurn {
    None,
    Enqueued(Event),
    /// The driver may have taken a command for which we have no event.
    Unknown,
}

type EnqueueTurn = unsafe fn(&Queue, &[&SemaphoreKhr], &[u64], &[&Event]) -> Result<Event>;

impl Context {
    /// Creates a binary semaphore that is not signalled. The context must have one device.
    #[inline]
    pub fn create_binary_semaphore(&self) -> Result<BinarySemaphore> {
        let properties = SemaphorePropertiesKhr::new().semaphore_type(SemaphoreTypeKhr::BINARY);
        let semaphore = self.create_semaphore_with_properties_khr(&properties)?;
        Ok(BinarySemaphore { semaphore, is_signalled: false, latest: LatestTurn::None })
    }
}

impl BinarySemaphore {
    /// Whether a signal has been enqueued since the last wait, so that a wait must come next.
    #[inline]
    pub fn is_signalled(&self) -> bool {
        self.is_signalled
    }

    /// The event that the next turn must follow, if it is unfinished.
    #[inline]
    fn earlier(&self, call: Call) -> Result<Option<&Event>> {
        let status = match &self.latest {
            LatestTurn::None => return Ok(None),
            LatestTurn::Enqueued(event) => match event.final_status(call)? {
                None => return event.submit().map(|()| Some(event)),
                status => status,
            },
            LatestTurn::Unknown => None,
        };
        call.require(
            status == Some(0),
            "a semaphore's last command has failed, so its state is unknown; create another",
        )?;
        Ok(None)
    }
}

/// # Binary semaphores
impl Queue {
    /// Enqueues signalling the semaphores, none of which may be signalled already.
    #[doc(alias = "clEnqueueSignalSemaphoresKHR")]
    #[inline]
    pub fn signal_binary_semaphores(
        &self,
        semaphores: &mut [&mut BinarySemaphore],
        wait_list: &[&Event],
    ) -> Result<Event> {
        let call = self.handle.begin("clEnqueueSignalSemaphoresKHR");
        if let Some(index) = semaphores.iter().position(|own| own.is_signalled) {
            return Err(call.refusal(format_args!(
                "semaphore {index} is signalled already; enqueue a wait for it first"
            )));
        }
        self.take_turn(call, Self::signal_semaphores_khr, semaphores, wait_list)
    }

    /// Enqueues a wait for the semaphores, whose signals must have been enqueued.
    #[doc(alias = "clEnqueueWaitSemaphoresKHR")]
    #[inline]
    pub fn wait_binary_semaphores(
        &self,
        semaphores: &mut [&mut BinarySemaphore],
        wait_list: &[&Event],
    ) -> Result<Event> {
        let call = self.handle.begin("clEnqueueWaitSemaphoresKHR");
        if let Some(index) = semaphores.iter().position(|own| !own.is_signalled) {
            return Err(call.refusal(format_args!(
                "semaphore {index} is not signalled; enqueue a signal for it first"
            )));
        }
        self.take_turn(call, Self::wait_semaphores_khr, semaphores, wait_list)
    }

    /// Each turn waits for the one before it, so that it cannot run if that one fails.
    #[inline]
    fn take_turn(
        &self,
        call: Call,
        enqueue: EnqueueTurn,
        semaphores: &mut [&mut BinarySemaphore],
        wait_list: &[&Event],
    ) -> Result<Event> {
        let mut wait_list = wait_list.to_vec();
        for semaphore in semaphores.iter() {
            call.object(&semaphore.semaphore)?;
            wait_list.extend(semaphore.earlier(call)?);
        }
        let handles: Vec<_> = semaphores.iter().map(|own| &own.semaphore).collect();
        // SAFETY: it is each semaphore's turn for this command, and `&mut` makes them distinct.
        let enqueued = unsafe { enqueue(self, &handles, &[], &wait_list) };
        if enqueued.as_ref().is_err_and(|error| error.kind() != ErrorKind::MalformedReply) {
            return enqueued;
        }
        for semaphore in semaphores {
            let event = enqueued.as_ref().ok().and_then(|event| event.share(call).ok());
            semaphore.latest = event.map_or(LatestTurn::Unknown, LatestTurn::Enqueued);
            semaphore.is_signalled = !semaphore.is_signalled;
        }
        enqueued
    }
}
