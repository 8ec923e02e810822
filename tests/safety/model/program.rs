//! Takes random steps on the stub, and checks each against the model.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use clbind_opencl::safe::*;
use fastrand::Rng;

use super::expected::{Allocation, Claim, Model};
use crate::fixture::Fixture;

/// The elements in 128 bytes, at multiples of which the stub lets a sub-buffer start.
const BLOCK: usize = 32;

/// How often the programs have met the situations that matter.
#[derive(Debug, Default)]
pub struct Tally {
    pub refusals: usize,
    pub compared_reads: usize,
    pub commands_held_up: usize,
    /// Allocations that were freed while a command was waiting for some later gate.
    pub early_frees: usize,
}

/// Counts the calls of a callback, or the drops of a value.
#[derive(Clone, Default)]
struct Counter(Arc<AtomicUsize>);

impl Counter {
    fn add(&self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }

    fn get(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

struct HostMemory {
    elements: Vec<u32>,
    drops: Counter,
}

impl AsRef<[u32]> for HostMemory {
    fn as_ref(&self) -> &[u32] {
        &self.elements
    }
}

impl AsMut<[u32]> for HostMemory {
    fn as_mut(&mut self) -> &mut [u32] {
        &mut self.elements
    }
}

impl Drop for HostMemory {
    fn drop(&mut self) {
        self.drops.add();
    }
}

#[derive(Clone)]
struct Handle {
    buffer: Buffer<u32>,
    allocation: usize,
    /// Where it starts in its allocation.
    start: usize,
}

/// Some elements of a buffer, in the runtime's terms and in the model's.
struct Target {
    buffer: usize,
    range: Range<usize>,
    claim: Claim,
}

enum Guard {
    PendingReader(PendingMapping<Mapping<u32>>),
    PendingWriter(PendingMapping<MappingMut<u32>>),
    Reader(Mapping<u32>),
    Writer(MappingMut<u32>),
}

struct View {
    guard: Guard,
    claim: Claim,
    queue: usize,
    command: usize,
}

struct Running {
    transfer: Transfer<HostMemory>,
    command: usize,
    /// What its memory must hold in the end.
    expected: Vec<u32>,
}

pub struct Program<'a> {
    fixture: &'a Fixture<'a>,
    tally: &'a mut Tally,
    random: Rng,
    may_drop_gates: bool,
    model: Model,
    queues: [Queue; 2],
    buffers: Vec<Handle>,
    views: Vec<View>,
    running: Vec<Running>,
    gates: BTreeMap<usize, UserEvent>,
    gates_made: usize,
    /// The events of transfers, by the model's numbers. The runtime alone orders maps and unmaps.
    transfers: BTreeMap<usize, Event>,
    frees: Vec<Counter>,
    /// Each must be counted once, when its command has finished.
    callbacks: Vec<(usize, Counter)>,
    /// None may be counted before its command has finished.
    lent_memory: Vec<(usize, Counter)>,
}

impl<'a> Program<'a> {
    pub fn new(fixture: &'a Fixture<'a>, seed: u64, tally: &'a mut Tally) -> Result<Self> {
        Ok(Self {
            fixture,
            tally,
            random: Rng::with_seed(seed),
            may_drop_gates: seed.is_multiple_of(3),
            model: Model::default(),
            queues: [fixture.queue.clone(), fixture.context.create_queue(&fixture.device)?],
            buffers: Vec::new(),
            views: Vec::new(),
            running: Vec::new(),
            gates: BTreeMap::new(),
            gates_made: 0,
            transfers: BTreeMap::new(),
            frees: Vec::new(),
            callbacks: Vec::new(),
            lent_memory: Vec::new(),
        })
    }

    pub fn step(&mut self) -> Result<()> {
        match self.random.u32(0..100) {
            _ if self.buffers.is_empty() => self.allocate()?,
            0..3 => self.allocate()?,
            3..8 => self.alias()?,
            8..16 => self.drop_buffer(),
            16..28 => self.map()?,
            28..38 => self.lend_view(),
            38..48 => self.drop_view(),
            48..62 => self.transfer(),
            62..68 => self.copy(),
            68..76 => self.end_transfer(),
            76..83 => self.add_gate()?,
            83..90 => self.set_gate()?,
            90..94 => self.add_callback()?,
            94 => self.enqueue_from_callbacks()?,
            _ => self.run_all_that_can()?,
        }
        for (command, drops) in &self.lent_memory {
            assert!(drops.get() == 0 || self.transfers[command].is_finished()?, "freed early");
        }
        self.fixture.stub.assert_no_faults();
        Ok(())
    }

    /// Lets go of everything, in an order that leaves work running.
    pub fn end(mut self) -> Result<()> {
        self.running.clear();
        (0..self.buffers.len()).for_each(|_| self.drop_buffer());
        (0..self.views.len()).for_each(|_| self.drop_view());
        (0..self.gates.len()).try_for_each(|_| self.set_gate())?;
        self.run_all_that_can()?;
        let mut counters = self.frees.iter().chain(self.lent_memory.iter().map(|lent| &lent.1));
        assert!(counters.all(|counter| counter.get() == 1), "something was never freed");
        Ok(())
    }

    fn run_all_that_can(&mut self) -> Result<()> {
        self.fixture.stub.complete();
        for (&command, event) in &self.transfers {
            let can_finish = self.model.can_finish(command);
            // Behind a command that has failed, another need not wait for all that it would have.
            assert!(event.is_finished()? == can_finish || (self.model.has_failure && !can_finish));
            self.tally.commands_held_up += usize::from(!can_finish);
        }
        for (command, calls) in &self.callbacks {
            assert_eq!(calls.get(), usize::from(self.transfers[command].is_finished()?));
        }
        for (number, frees) in self.frees.iter().enumerate() {
            let is_freed = self.model.is_freed(number);
            assert_eq!(frees.get(), usize::from(is_freed), "frees of allocation {number}");
            self.tally.early_frees += usize::from(is_freed && !self.model.closed_gates.is_empty());
        }
        Ok(())
    }

    fn pick(&mut self, len: usize) -> Option<usize> {
        (len > 0).then(|| self.random.usize(..len))
    }

    fn pick_gate(&mut self) -> Option<usize> {
        let place = self.pick(self.gates.len())?;
        self.gates.keys().nth(place).copied()
    }

    fn target(&mut self, len: usize, writes: bool) -> Target {
        let buffer = self.random.usize(..self.buffers.len());
        let handle = &self.buffers[buffer];
        // Coarse steps make ranges that just touch as common as ranges that overlap.
        let start = 8 * self.random.usize(..=(handle.buffer.len() - len) / 8);
        let range = handle.start + start..handle.start + start + len;
        let claim = Claim { allocation: handle.allocation, range, writes };
        Target { buffer, range: start..start + len, claim }
    }

    fn random_target(&mut self, writes: bool) -> Target {
        let len = 8 * self.random.usize(1..=BLOCK / 8);
        self.target(len, writes)
    }

    /// Checks that a call was refused exactly if one of its claims conflicts with a view.
    #[track_caller]
    fn admitted<T>(&mut self, claims: &[Claim], result: Result<T>) -> Option<T> {
        let conflicts = |view: &View| claims.iter().any(|claim| claim.conflicts_with(&view.claim));
        let expected = self.views.iter().any(conflicts).then_some(ErrorKind::InUse);
        let error = result.as_ref().err();
        assert_eq!(error.map(Error::kind), expected, "{claims:?}: {error:?}");
        self.tally.refusals += usize::from(error.is_some());
        result.ok()
    }
}

/// Buffers.
impl Program<'_> {
    fn allocate(&mut self) -> Result<()> {
        let contents: Vec<_> = (0..3 * BLOCK).map(|_| self.random.u32(..)).collect();
        let buffer = self.fixture.context.buffer_from(&contents)?;
        let frees = Counter::default();
        self.frees.push(frees.clone());
        buffer.set_destructor_callback(move || frees.add())?;
        self.buffers.push(Handle { buffer, allocation: self.model.allocations.len(), start: 0 });
        let held_back_by = Default::default();
        self.model.allocations.push(Allocation { contents, owners: 1, held_back_by });
        Ok(())
    }

    /// Makes a sub-buffer, or a clone of one.
    fn alias(&mut self) -> Result<()> {
        let original = &self.buffers[self.random.usize(..self.buffers.len())];
        let alias = if original.buffer.len() == 3 * BLOCK {
            let start = BLOCK * self.random.usize(..3);
            let end = (3 * BLOCK).min(start + BLOCK * self.random.usize(1..=2));
            let buffer = original.buffer.create_sub_buffer(MemFlags::empty(), start..end)?;
            Handle { buffer, allocation: original.allocation, start }
        } else {
            original.clone()
        };
        self.model.allocations[alias.allocation].owners += 1;
        self.buffers.push(alias);
        Ok(())
    }

    fn drop_buffer(&mut self) {
        let place = self.random.usize(..self.buffers.len());
        self.model.drop_owner(self.buffers.swap_remove(place).allocation);
    }
}

/// Mappings.
impl Program<'_> {
    fn map(&mut self) -> Result<()> {
        let writes = self.random.bool();
        let Target { buffer, range, claim } = self.random_target(writes);
        let queue = self.random.usize(..2);
        let buffer = &self.buffers[buffer].buffer;
        let guard = match writes {
            true => self.queues[queue]
                .map_buffer_mut_async(buffer, range, &[])
                .map(Guard::PendingWriter),
            false => {
                self.queues[queue].map_buffer_async(buffer, range, &[]).map(Guard::PendingReader)
            }
        };
        if let Some(guard) = self.admitted(std::slice::from_ref(&claim), guard) {
            let command = self.model.enqueue(queue, None, vec![claim.clone()]);
            self.model.allocations[claim.allocation].owners += 1;
            self.views.push(View { guard, claim, queue, command });
        }
        Ok(())
    }

    /// Waits for a mapping that no gate holds up, compares its contents, and writes it if it may.
    fn lend_view(&mut self) {
        let place = self.pick(self.views.len());
        let Some(place) = place.filter(|&at| self.model.can_finish(self.views[at].command)) else {
            return;
        };
        let View { guard, claim, queue, command } = self.views.swap_remove(place);
        let lent = match guard {
            Guard::PendingReader(pending) => pending.wait().map(Guard::Reader),
            Guard::PendingWriter(pending) => pending.wait().map(Guard::Writer),
            lent => Ok(lent),
        };
        let Ok(mut guard) = lent else {
            assert!(self.model.has_failure, "a map has failed for no reason");
            return self.note_unmap(queue, claim);
        };
        for earlier in self.model.conflicting(std::slice::from_ref(&claim)) {
            let is_running = |event: &Event| !event.is_finished().unwrap();
            assert!(!self.transfers.get(&earlier).is_some_and(is_running), "a view is aliased");
        }
        match &mut guard {
            Guard::Reader(elements) => self.compare_with_model(elements, &claim),
            Guard::Writer(elements) => {
                self.compare_with_model(elements, &claim);
                let value = self.random.u32(..);
                elements.fill(value);
                self.model.contents(&claim).fill(value);
            }
            Guard::PendingReader(_) | Guard::PendingWriter(_) => unreachable!("it was waited for"),
        }
        self.views.push(View { guard, claim, queue, command });
    }

    fn compare_with_model(&mut self, elements: &[u32], claim: &Claim) {
        let expected = self.model.contents(claim).to_vec();
        self.compare(elements, &expected);
    }

    fn compare(&mut self, elements: &[u32], expected: &[u32]) {
        if !self.model.has_failure {
            assert_eq!(elements, expected);
            self.tally.compared_reads += 1;
        }
    }

    fn drop_view(&mut self) {
        if let Some(place) = self.pick(self.views.len()) {
            let View { guard, claim, queue, .. } = self.views.swap_remove(place);
            drop(guard);
            self.note_unmap(queue, claim);
        }
    }

    fn note_unmap(&mut self, queue: usize, claim: Claim) {
        self.model.drop_owner(claim.allocation);
        self.model.enqueue(queue, None, vec![claim]);
    }
}

/// Transfers.
impl Program<'_> {
    /// Calls `enqueue` with a queue, and the wait list that a correct program would pass.
    fn enqueue(
        &mut self,
        claims: Vec<Claim>,
        enqueue: impl FnOnce(&Self, &Queue, &[&Event]) -> Result<Event>,
    ) -> Option<usize> {
        let queue = self.random.usize(..2);
        let gate = self.pick_gate().filter(|_| self.random.u32(..3) == 0);
        let earlier = self.model.conflicting(&claims);
        let mut wait_list: Vec<_> =
            earlier.iter().filter_map(|it| self.transfers.get(it)).collect();
        wait_list.extend(gate.map(|gate| &*self.gates[&gate]));
        let event = enqueue(self, &self.queues[queue], &wait_list);
        // The runtime reads a wait list before it refuses a call, and may then hold releases back.
        self.model.closed_gates.extend(gate);
        let event = self.admitted(&claims, event)?;
        let command = self.model.enqueue(queue, gate, claims);
        self.transfers.insert(command, event);
        Some(command)
    }

    fn transfer(&mut self) {
        let writes = self.random.bool();
        let Target { buffer, range, claim } = self.random_target(writes);
        let elements = vec![self.random.u32(..); range.len()];
        let drops = Counter::default();
        let memory = HostMemory { elements: elements.clone(), drops: drops.clone() };
        let mut started = None;
        let command = self.enqueue(vec![claim.clone()], |program, queue, wait_list| {
            let buffer = &program.buffers[buffer].buffer;
            let transfer = match writes {
                true => queue.write_buffer_owned(buffer, range.start, memory, wait_list),
                false => queue.read_buffer_owned(buffer, range.start, memory, wait_list),
            };
            started.insert(transfer).event().cloned()
        });
        let transfer = started.expect("the closure has run");
        let Some(command) = command else {
            return assert!(transfer.wait_or_reclaim().is_err_and(|it| it.memory.is_some()));
        };
        if writes {
            self.model.contents(&claim).copy_from_slice(&elements);
        }
        let expected = self.model.contents(&claim).to_vec();
        self.lent_memory.push((command, drops));
        self.running.push(Running { transfer, command, expected });
    }

    fn copy(&mut self) {
        let from = self.random_target(false);
        let to = self.target(from.range.len(), true);
        if from.claim.conflicts_with(&to.claim) {
            return;
        }
        let claims = vec![from.claim.clone(), to.claim.clone()];
        let command = self.enqueue(claims, |program, queue, wait_list| {
            let [source, destination] = [&from, &to].map(|it| &program.buffers[it.buffer].buffer);
            let len = from.range.len();
            queue.copy_buffer(source, destination, from.range.start, to.range.start, len, wait_list)
        });
        if command.is_some() {
            let elements = self.model.contents(&from.claim).to_vec();
            self.model.contents(&to.claim).copy_from_slice(&elements);
        }
    }

    /// Waits for a transfer, or drops it while it may still be running.
    fn end_transfer(&mut self) {
        let Some(place) = self.pick(self.running.len()) else { return };
        let Running { transfer, command, expected } = self.running.swap_remove(place);
        if self.model.can_finish(command) && self.random.u32(..4) > 0 {
            match transfer.wait_or_reclaim() {
                Ok(memory) => self.compare(&memory.elements, &expected),
                Err(failed) => assert!(self.model.has_failure && failed.memory.is_some()),
            }
        }
    }
}

/// User events and callbacks.
impl Program<'_> {
    fn add_gate(&mut self) -> Result<()> {
        self.gates.insert(self.gates_made, self.fixture.context.create_user_event()?);
        self.gates_made += 1;
        Ok(())
    }

    fn set_gate(&mut self) -> Result<()> {
        let Some(number) = self.pick_gate() else { return Ok(()) };
        let gate = self.gates.remove(&number).expect("it was just picked");
        self.model.closed_gates.remove(&number);
        if self.may_drop_gates && self.random.bool() {
            self.model.has_failure = true;
            return Ok(());
        }
        gate.set_user_status(ExecutionStatus::COMPLETE)
    }

    fn add_callback(&mut self) -> Result<()> {
        let Some(place) = self.pick(self.transfers.len()) else { return Ok(()) };
        let (&command, event) = self.transfers.iter().nth(place).expect("it was just picked");
        let calls = Counter::default();
        self.callbacks.push((command, calls.clone()));
        event.on_complete(move |_| calls.add())
    }

    /// Lets each of many commands enqueue the next, and checks that their events do not pile up.
    fn enqueue_from_callbacks(&mut self) -> Result<()> {
        let Fixture { stub, context, device, .. } = self.fixture;
        let (queue, buffer) = (context.create_queue(device)?, context.buffer_from(&[0u32])?);
        let shared = Arc::new((queue, buffer));
        let mut last = shared.0.fill_buffer(&shared.1, 0, .., &[])?;
        let mut raw_events = Vec::new();
        for value in 1..20 {
            let (sender, receiver) = mpsc::channel();
            let shared = Arc::clone(&shared);
            last.on_complete(move |_| {
                sender.send(shared.0.fill_buffer(&shared.1, value, .., &[])).unwrap();
            })?;
            stub.complete();
            raw_events.push(last.as_raw());
            last = receiver.try_recv().expect("the callback has run")?;
        }
        raw_events.retain(|&event| stub.references(event) > 0);
        assert!(raw_events.len() < 10, "{} finished commands are remembered", raw_events.len());
        Ok(())
    }
}
