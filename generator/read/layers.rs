//! Reads a registry together with its layers, which may supply names that it lacks.

use std::sync::Arc;

use super::format::{Format, format_of};
use super::registry::{self, Slip, Supplies};
use super::{Reading, snapshot, validate};
use crate::diagnostic::{Error, Result, Source};
use crate::ir::Api;

/// How often the files are read at most. What a layer supplies is known only after a reading, and
/// may let another layer be read in full in the next.
const MAX_READINGS: usize = 4;

/// What lies below the layers.
#[derive(Clone, Copy)]
pub enum Base<'a> {
    /// A `cl.xml` or a snapshot.
    File(&'a Arc<Source>),
    Read(&'a Reading),
}

/// How to treat a name that is used and not defined.
#[derive(Clone, Copy)]
pub struct Leniency<'a> {
    /// Whether an annotation defines the type of this name.
    pub is_annotated_type: &'a dyn Fn(&str) -> bool,
    /// The extensions and commands that the user named. Like the versions, they must be whole.
    pub named: &'a [&'a str],
}

impl Default for Leniency<'_> {
    fn default() -> Self {
        Self { is_annotated_type: &|_| false, named: &[] }
    }
}

pub fn layered(base: Base<'_>, layers: &[Arc<Source>], leniency: Leniency<'_>) -> Result<Reading> {
    let Leniency { is_annotated_type, named } = leniency;
    let read =
        |layered: Option<&Api>| read_once(base, layers, Supplies { is_annotated_type, layered });
    let mut outcome = read(None)?;
    for _ in 1..MAX_READINGS {
        let api = &outcome.reading.api;
        if !outcome.slips.iter().any(|slip| slip.missing.is_defined_by(api)) {
            break;
        }
        outcome = read(Some(api))?;
    }
    let registry::Outcome { reading, slips } = outcome;
    let is_fatal = |slip: &&Slip| {
        let mut essential = reading.api.versions.names().chain(named.iter().copied());
        essential.any(|name| slip.affected.contains(name))
    };
    if let Some(slip) = slips.iter().find(is_fatal) {
        return Err(slip.missing.error(&reading.api));
    }
    if !layers.is_empty() || matches!(base, Base::File(_)) {
        validate(&reading.api)?;
    }
    Ok(reading)
}

fn read_once(
    base: Base<'_>,
    layers: &[Arc<Source>],
    supplies: Supplies<'_>,
) -> Result<registry::Outcome> {
    let whole = |reading| registry::Outcome { reading, slips: Vec::new() };
    let mut outcome = match base {
        Base::Read(reading) => whole(reading.clone()),
        Base::File(source) => match format_of(source)? {
            Format::Xml => registry::read(None, source, supplies)?,
            Format::Json => whole(Reading { api: snapshot::read(source)?, notes: Vec::new() }),
        },
    };
    for source in layers {
        if let Format::Json = format_of(source)? {
            return Err(Error::at(&source.at(0), "only an XML registry can be added to another"));
        }
        let layer = registry::read(Some(outcome.reading.api), source, supplies)?;
        outcome.reading.api = layer.reading.api;
        outcome.reading.notes.extend(layer.reading.notes);
        outcome.slips.extend(layer.slips);
    }
    Ok(outcome)
}
