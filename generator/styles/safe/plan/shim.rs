//! Whether a command's shim is safe, and what it is called.

use std::fmt;

use super::group::{Group, Memory};
use super::names::{Affix, Names};
use super::shape::{Obstacle, Shape};
use super::types::{Counter, Types};

use super::Inputs;
use crate::annotate::safe_schema::CommandRule;
use crate::contract::{Contract, Entry, Review};
use crate::ir::Command;

/// What the safe style makes of a command. It displays as the reason.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Safe,
    /// Safe code calls it through this part of the runtime.
    Runtime(String),
    Unsafe(Vec<Hazard>),
    /// No application calls it, for this reason.
    NoShim(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Hazard {
    Unreviewed,
    Revoked,
    /// What the review says the caller must hold to.
    Condition(String),
    /// These parameters keep their C types.
    RawParameters(Vec<Obstacle>),
    /// Nothing reviewed would count the references to its result.
    UncountedResult,
}

impl Verdict {
    pub fn is_safe(&self) -> bool {
        matches!(self, Self::Safe | Self::Runtime(_))
    }

    /// The reason, with what keeps each raw parameter raw.
    pub fn explanation(&self) -> String {
        let Self::Unsafe(hazards) = self else { return self.to_string() };
        let obstacles = hazards.iter().flat_map(|hazard| match hazard {
            Hazard::RawParameters(obstacles) => &obstacles[..],
            _ => &[],
        });
        obstacles.fold(self.to_string(), |text, obstacle| format!("{text}\n{obstacle}."))
    }

    /// The verdict in a word or two.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Safe | Self::Runtime(_) => "safe",
            Self::Unsafe(_) => "unsafe",
            Self::NoShim(_) => "no shim",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Safe => f.write_str("It is reviewed, and each parameter is checked or harmless."),
            Self::Runtime(by) => write!(f, "The runtime calls it, in `{by}`."),
            Self::NoShim(reason) => f.write_str(reason),
            Self::Unsafe(hazards) => {
                f.write_str(&hazards.iter().map(Hazard::to_string).collect::<Vec<_>>().join(" "))
            }
        }
    }
}

impl Hazard {
    /// What a reviewer would have to mend.
    pub fn cause(&self) -> String {
        match self {
            Self::RawParameters(obstacles) => {
                obstacles.iter().map(Obstacle::to_string).collect::<Vec<_>>().join("; ")
            }
            Self::UncountedResult => {
                "the commands that retain and release its result have not been reviewed".to_owned()
            }
            other => other.to_string(),
        }
    }
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreviewed => f.write_str("It has not been reviewed."),
            Self::Revoked => {
                f.write_str("Its signature or its contract has changed since it was reviewed.")
            }
            Self::Condition(condition) => f.write_str(condition),
            Self::RawParameters(obstacles) => {
                write!(f, "It takes {} raw.", Obstacle::list(obstacles))
            }
            Self::UncountedResult => {
                f.write_str("What retains and releases its result has not been reviewed.")
            }
        }
    }
}

pub struct Shim<'a> {
    pub command: &'a Command,
    pub rule: &'a CommandRule,
    pub contract: &'a Contract,
    pub shape: Shape,
    pub name: String,
    pub variants: &'static [Variant],
    pub is_safe: bool,
    /// Why it is unsafe, if it is.
    pub hazards: Vec<Hazard>,
    /// The receiver is `&mut self`.
    pub is_exclusive: bool,
}

/// One of the methods that a command becomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    Plain,
    /// A transfer that does not block. It is unsafe, since it only borrows the host's memory.
    Borrowing,
    /// Lends a vector that it owns to the borrowing method.
    OwningVector,
    /// Lends any memory that it owns to the borrowing method.
    OwningAny,
    /// A copy that does not block, since neither side is the host's.
    BetweenShared,
    /// Any mapping but the plain one, which reads and blocks.
    Mapping {
        mode: MapMode,
        blocks: bool,
    },
    /// It makes no event.
    Detached,
    /// The private query that getters call.
    Typed,
    /// The query for bytes.
    Bytes,
}

/// The runtime's enum of the same name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapMode {
    Read,
    Write,
    Invalidate,
}

impl Variant {
    pub fn affix(self) -> Affix {
        match self {
            Self::Plain => Affix::None,
            Self::Borrowing => Affix::Suffix("borrowed"),
            Self::OwningVector | Self::BetweenShared => Affix::Suffix("async"),
            Self::OwningAny => Affix::Suffix("owned"),
            Self::Mapping { mode, blocks } => match (mode, blocks) {
                (MapMode::Read, true) => Affix::None,
                (MapMode::Read, false) => Affix::Suffix("async"),
                (MapMode::Write, true) => Affix::Suffix("mut"),
                (MapMode::Write, false) => Affix::Suffix("mut_async"),
                (MapMode::Invalidate, true) => Affix::Suffix("invalidate"),
                (MapMode::Invalidate, false) => Affix::Suffix("invalidate_async"),
            },
            Self::Detached => Affix::Suffix("detached"),
            Self::Typed => Affix::Prefix("typed"),
            Self::Bytes => Affix::Suffix("bytes"),
        }
    }
}

impl Shim<'_> {
    pub fn has(&self, is_wanted: impl Fn(&Group) -> bool) -> bool {
        self.shape.groups.iter().any(is_wanted)
    }

    /// The position of the parameter that says what a query asks for.
    pub fn selector(&self) -> Option<usize> {
        self.shape.groups.iter().find_map(|group| match group {
            Group::Query { name } => Some(*name),
            _ => None,
        })
    }

    /// The names of its public methods, each behind its type's.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        let public = self.variants.iter().filter(|variant| **variant != Variant::Typed);
        public.map(|variant| {
            format!("{}::{}", self.shape.receiver.name(), variant.affix().apply(&self.name))
        })
    }
}

pub fn plan<'a>(
    inputs: &Inputs<'a>,
    types: &Types<'a>,
    names: &mut Names,
    command: &'a Command,
    entry: &'a Entry<'a>,
) -> (Verdict, Option<Shim<'a>>) {
    let Entry { rule, review, ref contract, .. } = *entry;
    if let Some(verdict) = without_shim(types, command, rule, review) {
        return (verdict, None);
    }
    let shape = Shape::of(inputs, types, command, contract);
    let hazards = hazards(inputs, types, entry, &shape);
    let variants = variants(&shape);

    let receiver = shape.groups.iter().find_map(|group| match group {
        Group::Receiver { at } => types.object(&command.signature.parameters[*at].ty),
        _ => None,
    });
    let speller = names.speller(&command.name);
    let candidates = speller.method(&command.name, receiver.map_or(&[], |object| &object.noun));
    let mut candidates = speller.within(shape.receiver.name(), candidates);
    candidates.splice(0..0, rule.name.iter().map(|name| name.get_ref().clone()));
    let affixes: Vec<_> = variants.iter().map(|variant| variant.affix()).collect();
    let name = names.claim_member(shape.receiver.name(), &candidates, &affixes);

    let is_exclusive =
        receiver.is_some_and(|object| object.is_exclusive) && variants[0] != Variant::Typed;
    let shim = Shim {
        command,
        rule,
        contract,
        shape,
        name,
        variants,
        is_safe: hazards.is_empty(),
        hazards: hazards.clone(),
        is_exclusive,
    };
    (if shim.is_safe { Verdict::Safe } else { Verdict::Unsafe(hazards) }, Some(shim))
}

fn without_shim(
    types: &Types<'_>,
    command: &Command,
    rule: &CommandRule,
    review: Review,
) -> Option<Verdict> {
    if let Some(reason) = &rule.no_shim {
        return Some(Verdict::NoShim(reason.clone()));
    }
    if command.signature.variadic {
        return Some(Verdict::NoShim("Rust cannot pass variadic arguments on.".to_owned()));
    }
    for object in types.objects.values() {
        for Counter { retain, release } in &object.counters {
            match &command.name {
                name if *name == retain.name && object.is_exclusive => {
                    return Some(Verdict::Runtime(format!("{}::into_raw", object.class.name())));
                }
                name if *name == retain.name => {
                    return Some(Verdict::Runtime(format!("{}::clone", object.class.name())));
                }
                name if *name == release.name => {
                    return Some(Verdict::Runtime(format!("{}::drop", object.class.name())));
                }
                _ => {}
            }
        }
    }
    let has_allocator = rule
        .memory
        .as_ref()
        .is_none_or(|name| types.allocators.contains_key(name.get_ref().as_str()));
    rule.runtime.clone().filter(|_| review == Review::Valid && has_allocator).map(Verdict::Runtime)
}

fn hazards(
    inputs: &Inputs<'_>,
    types: &Types<'_>,
    entry: &Entry<'_>,
    shape: &Shape,
) -> Vec<Hazard> {
    let mut hazards = match entry.review {
        Review::Valid => Vec::new(),
        Review::Revoked => vec![Hazard::Revoked],
        Review::None => vec![Hazard::Unreviewed],
    };
    hazards
        .extend(entry.rule.condition.iter().map(|text| Hazard::Condition(text.get_ref().clone())));
    if !shape.obstacles.is_empty() {
        hazards.push(Hazard::RawParameters(shape.obstacles.clone()));
    }
    let results = types.objects.values().filter(|object| shape.gives(&object.class));
    let mut counters = results
        .flat_map(|object| &object.counters)
        .flat_map(|counter| [counter.retain, counter.release]);
    if hazards.is_empty() && !counters.all(|command| inputs.is_selected_and_reviewed(&command.name))
    {
        hazards.push(Hazard::UncountedResult);
    }
    hazards
}

fn variants(shape: &Shape) -> &'static [Variant] {
    let has = |is_wanted: fn(&Group) -> bool| shape.groups.iter().any(is_wanted);
    if has(|group| matches!(group, Group::Query { .. })) {
        &[Variant::Typed, Variant::Bytes]
    } else if shape.outcome.is_mapping() {
        &[
            Variant::Plain,
            Variant::Mapping { mode: MapMode::Write, blocks: true },
            Variant::Mapping { mode: MapMode::Invalidate, blocks: true },
            Variant::Mapping { mode: MapMode::Read, blocks: false },
            Variant::Mapping { mode: MapMode::Write, blocks: false },
            Variant::Mapping { mode: MapMode::Invalidate, blocks: false },
        ]
    } else if has(|group| matches!(group, Group::Memory(Memory::Host { .. })))
        && !has(|group| {
            matches!(group, Group::Out { .. } | Group::SizesOut { .. } | Group::Data(_))
        })
    {
        &[Variant::Plain, Variant::OwningVector, Variant::OwningAny, Variant::Borrowing]
    } else if has(|group| matches!(group, Group::Memory(Memory::SharedCopy { .. })))
        && shape.recorder.is_none()
    {
        &[Variant::Plain, Variant::BetweenShared, Variant::Borrowing]
    } else if has(|group| matches!(group, Group::NdRange { .. }))
        && has(|group| matches!(group, Group::EventOut { .. }))
    {
        &[Variant::Plain, Variant::Detached]
    } else {
        &[Variant::Plain]
    }
}
