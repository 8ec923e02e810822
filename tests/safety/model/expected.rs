//! What a correct runtime does, worked out without the runtime.

use std::collections::BTreeSet;
use std::ops::Range;

/// User events, by their numbers.
pub type Gates = BTreeSet<usize>;

/// Some elements of one allocation, which are read or written.
#[derive(Clone, Debug)]
pub struct Claim {
    pub allocation: usize,
    pub range: Range<usize>,
    pub writes: bool,
}

impl Claim {
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.allocation == other.allocation
            && (self.writes || other.writes)
            && self.range.start < other.range.end
            && other.range.start < self.range.end
    }
}

pub struct Allocation {
    /// What it holds once every command so far has run.
    pub contents: Vec<u32>,
    /// How many buffers and mappings keep it alive.
    pub owners: usize,
    /// The gates that commands were waiting for when an owner was last dropped.
    pub held_back_by: Gates,
}

pub struct Command {
    pub claims: Vec<Claim>,
    /// The gates that it waits for, itself or through earlier commands.
    pub gates: Gates,
}

#[derive(Default)]
pub struct Model {
    pub allocations: Vec<Allocation>,
    pub commands: Vec<Command>,
    /// The gates that are unset, and that a command has been told to wait for.
    pub closed_gates: Gates,
    /// The gates that the latest command of each queue waits for.
    queues: [Gates; 2],
    /// A gate has been dropped, so any command may have failed and any contents may be stale.
    pub has_failure: bool,
}

impl Model {
    /// Notes a command, which follows its queue and each earlier command that conflicts with it.
    pub fn enqueue(&mut self, queue: usize, gate: Option<usize>, claims: Vec<Claim>) -> usize {
        self.closed_gates.extend(gate);
        let mut gates = self.queues[queue].clone();
        gates.extend(gate);
        for earlier in self.conflicting(&claims) {
            gates.extend(&self.commands[earlier].gates);
        }
        self.queues[queue].clone_from(&gates);
        self.commands.push(Command { claims, gates });
        self.commands.len() - 1
    }

    pub fn conflicting(&self, claims: &[Claim]) -> Vec<usize> {
        let conflicts = |own: &Claim| claims.iter().any(|other| own.conflicts_with(other));
        let numbers = 0..self.commands.len();
        numbers.filter(|&number| self.commands[number].claims.iter().any(conflicts)).collect()
    }

    pub fn can_finish(&self, command: usize) -> bool {
        self.commands[command].gates.is_disjoint(&self.closed_gates)
    }

    pub fn contents(&mut self, claim: &Claim) -> &mut [u32] {
        &mut self.allocations[claim.allocation].contents[claim.range.clone()]
    }

    pub fn drop_owner(&mut self, allocation: usize) {
        let allocation = &mut self.allocations[allocation];
        allocation.owners -= 1;
        allocation.held_back_by.clone_from(&self.closed_gates);
    }

    /// Whether the driver must have freed the allocation, once it has run all that it can.
    pub fn is_freed(&self, number: usize) -> bool {
        let allocation = &self.allocations[number];
        let everything = Claim { allocation: number, range: 0..usize::MAX, writes: true };
        allocation.owners == 0
            && allocation.held_back_by.is_disjoint(&self.closed_gates)
            && self.conflicting(&[everything]).into_iter().all(|command| self.can_finish(command))
    }
}
