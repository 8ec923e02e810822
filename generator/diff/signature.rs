//! Compares the signatures of commands and callbacks.

use super::align::align;
use super::change::{Findings, Impact, code};
use super::types::Comparer;
use crate::ir::{Api, Convention, Parameter, Signature};

impl<'a> Comparer<'a> {
    pub fn signatures(&self, old: &'a Signature, new: &'a Signature) -> Findings {
        let mut findings = Findings::default();
        self.note_parameters(&mut findings, &old.parameters, &new.parameters);
        self.note_type(&mut findings, "the result", &old.returns, &new.returns);
        if old.variadic != new.variadic {
            let change = if new.variadic { "becomes variadic" } else { "is no longer variadic" };
            findings.add(Impact::Abi, change);
        }
        if let Some(impact) = self.conventions(old.convention, new.convention) {
            let (old, new) = (old.convention, new.convention);
            findings.add(impact, format!("the calling convention changes from {old:?} to {new:?}"));
        }
        findings
    }

    fn note_parameters(&self, findings: &mut Findings, old: &'a [Parameter], new: &'a [Parameter]) {
        let names = |list: &'a [Parameter]| Vec::from_iter(list.iter().map(|p| p.name.as_deref()));
        let is_renamed = |from: usize, to: usize| {
            let same_place = from == to || old.len() - from == new.len() - to;
            same_place
                && (old.len() == new.len()
                    || self.types(&old[from].ty, &new[to].ty) < Some(Impact::Abi))
        };
        let alignment = align(&names(old), &names(new), is_renamed);
        for &at in &alignment.lost {
            findings.add(Impact::Abi, format!("loses {}", declared(self.old, old, at)));
        }
        for &at in &alignment.gained {
            findings.add(Impact::Abi, format!("gains {}", declared(self.new, new, at)));
        }
        // Also if the types agree: a caller's source would arrive as its destination.
        if !alignment.pairs.is_sorted_by_key(|&(_, to)| to) {
            findings.add(Impact::Abi, "the parameters change their order");
        }
        for (from, to) in alignment.pairs {
            let (before, after) = (label(old, from), label(new, to));
            if old[from].name != new[to].name {
                let name = new[to].name.as_ref().map_or("unnamed".to_owned(), code);
                findings.add(Impact::Compatible, format!("{before} is now {name}"));
            }
            self.note_type(findings, &after, &old[from].ty, &new[to].ty);
        }
    }

    fn conventions(&self, old: Convention, new: Convention) -> Option<Impact> {
        let targets = || [self.old, self.new].into_iter().flat_map(|api| &api.import);
        let agree = |target: &str| on_target(old, target) == on_target(new, target);
        if old == new {
            None
        } else if targets().next().is_none() || !targets().all(|import| agree(&import.target)) {
            Some(Impact::Abi)
        } else if old == Convention::System || new == Convention::System {
            // A header that was read for this target cannot show stdcall.
            None
        } else {
            Some(Impact::Source)
        }
    }
}

/// `C` for whichever convention is the default of a target triple.
fn on_target(convention: Convention, target: &str) -> Convention {
    let is_windows = target.contains("windows");
    let is_x86 = target.split('-').next().is_some_and(|arch| arch.ends_with("86"));
    match convention {
        Convention::System if !(is_windows && is_x86) => Convention::C,
        Convention::Win64 if is_windows => Convention::C,
        Convention::Sysv64 if !is_windows => Convention::C,
        other => other,
    }
}

fn label(parameters: &[Parameter], at: usize) -> String {
    format!("parameter {}", parameters[at].name.as_ref().map_or((at + 1).to_string(), code))
}

fn declared(api: &Api, parameters: &[Parameter], at: usize) -> String {
    let Parameter { name, ty, .. } = &parameters[at];
    let declaration = api.c_declarator(ty, name.as_deref().unwrap_or(""));
    format!("parameter {}, {}", at + 1, code(declaration))
}
