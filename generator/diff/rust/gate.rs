//! The conditions under which an item exists.

use std::collections::BTreeSet;
use std::fmt;

use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token};

use super::output::Features;
use crate::rust::EXPERIMENTAL_FEATURE;

/// Two gates are compared by trying every setting of their options, so there must be few.
const MAX_OPTIONS: usize = 12;

/// The `cfg` attributes of an item and of all that encloses it.
#[derive(Clone, Default, PartialEq)]
pub struct Gate {
    conditions: BTreeSet<Cfg>,
    /// For a single file, which has no features to say so.
    pub is_in_experimental_section: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cfg {
    Feature(String),
    /// Such as `windows` or `target_os = "linux"`.
    Other(String),
    Not(Vec<Cfg>),
    All(Vec<Cfg>),
    Any(Vec<Cfg>),
}

impl Gate {
    /// This gate, with the `cfg`s among `attributes` too.
    pub fn within(&self, attributes: &[Attribute]) -> Self {
        let cfgs = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let mut gate = self.clone();
        gate.conditions.extend(cfgs.flat_map(|attribute| operands(&attribute.meta)));
        gate
    }

    pub fn and(&self, other: &Self) -> Self {
        Self {
            conditions: &self.conditions | &other.conditions,
            is_in_experimental_section: self.is_in_experimental_section
                || other.is_in_experimental_section,
        }
    }

    pub fn is_experimental(&self) -> bool {
        let is_feature =
            |cfg: &Cfg| matches!(cfg, Cfg::Feature(name) if name == EXPERIMENTAL_FEATURE);
        self.is_in_experimental_section || self.conditions.iter().any(is_feature)
    }

    pub fn without_features(&self) -> Self {
        let mut gate = self.clone();
        gate.conditions
            .retain(|cfg| !cfg.options().iter().any(|own| matches!(own, Cfg::Feature(_))));
        gate
    }

    /// Whether every build that passes this gate passes `other` too.
    pub fn implies(&self, other: &Self, features: &Features) -> bool {
        if other.conditions.is_subset(&self.conditions) {
            return true;
        }
        let conditions = self.conditions.iter().chain(&other.conditions);
        let options: BTreeSet<_> = conditions.flat_map(Cfg::options).collect();
        let holds_for = |setting: usize| {
            let set = options.iter().enumerate().filter(|(bit, _)| setting >> bit & 1 == 1);
            let mut set: BTreeSet<_> = set.map(|(_, &option)| option.clone()).collect();
            for option in set.clone() {
                if let Cfg::Feature(name) = option {
                    set.extend(enabled_by(&name, features).into_iter().map(Cfg::Feature));
                }
            }
            let passes = |gate: &Self| gate.conditions.iter().all(|cfg| cfg.holds(&set));
            !passes(self) || passes(other)
        };
        options.len() <= MAX_OPTIONS && (0..1 << options.len()).all(holds_for)
    }

    /// The conditions that `other` lacks, as they would stand in one `cfg`.
    pub fn beyond(&self, other: &Self) -> Option<String> {
        match Vec::from_iter(self.conditions.difference(&other.conditions).cloned()) {
            none if none.is_empty() => None,
            one if one.len() == 1 => Some(one[0].to_string()),
            several => Some(Cfg::All(several).to_string()),
        }
    }
}

/// The other features that `feature` turns on, directly or not.
pub fn enabled_by(feature: &str, features: &Features) -> BTreeSet<String> {
    let mut enabled = BTreeSet::new();
    let mut pending = vec![feature];
    while let Some(next) = pending.pop() {
        let own =
            features.get(next).into_iter().flatten().filter(|&name| features.contains_key(name));
        pending.extend(own.filter(|&name| enabled.insert(name.clone())).map(String::as_str));
    }
    enabled
}

fn operands(meta: &Meta) -> Vec<Cfg> {
    let Meta::List(list) = meta else { return Vec::new() };
    match list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated) {
        Ok(operands) => operands.iter().map(Cfg::of).collect(),
        Err(_) => vec![Cfg::Other(list.tokens.to_string())],
    }
}

impl Cfg {
    fn of(meta: &Meta) -> Self {
        match meta {
            Meta::List(list) if list.path.is_ident("not") => Self::Not(operands(meta)),
            Meta::List(list) if list.path.is_ident("all") => Self::All(operands(meta)),
            Meta::List(list) if list.path.is_ident("any") => Self::Any(operands(meta)),
            Meta::NameValue(pair) if pair.path.is_ident("feature") => match &pair.value {
                Expr::Lit(ExprLit { lit: Lit::Str(name), .. }) => Self::Feature(name.value()),
                _ => Self::Other(meta.to_token_stream().to_string()),
            },
            _ => Self::Other(meta.to_token_stream().to_string()),
        }
    }

    fn options(&self) -> Vec<&Self> {
        match self {
            Self::Feature(_) | Self::Other(_) => vec![self],
            Self::Not(parts) | Self::All(parts) | Self::Any(parts) => {
                parts.iter().flat_map(Self::options).collect()
            }
        }
    }

    fn holds(&self, set: &BTreeSet<Self>) -> bool {
        match self {
            Self::Feature(_) | Self::Other(_) => set.contains(self),
            Self::Not(parts) => !parts.iter().any(|part| part.holds(set)),
            Self::All(parts) => parts.iter().all(|part| part.holds(set)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(set)),
        }
    }
}

impl fmt::Display for Cfg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (operator, parts) = match self {
            Self::Feature(name) => return write!(f, "feature = {name:?}"),
            Self::Other(text) => return f.write_str(text),
            Self::Not(parts) => ("not", parts),
            Self::All(parts) => ("all", parts),
            Self::Any(parts) => ("any", parts),
        };
        let parts: Vec<_> = parts.iter().map(Self::to_string).collect();
        write!(f, "{operator}({})", parts.join(", "))
    }
}
