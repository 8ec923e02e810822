//! The `[extensions]` table: under what other names and revisions drivers list an extension.

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Deserialize;

use super::Matcher;
use super::word::Word;
use crate::diagnostic::Result;
use crate::ir::{Api, Revision};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExtensionRule {
    also_listed_as: Vec<Word>,
    compatible_revisions: Vec<Word>,
}

/// What a driver may list in place of an extension at the registry's revision.
#[derive(Default)]
pub struct Equivalents {
    /// Other extensions that have the same commands.
    pub names: Vec<String>,
    /// Other revisions whose commands have the same ABI.
    pub revisions: Vec<Revision>,
}

pub(super) fn learn(
    known: &mut HashMap<String, Equivalents>,
    api: &Api,
    rules: &IndexMap<Word, ExtensionRule>,
    matcher: &mut Matcher<'_>,
) -> Result<()> {
    for (word, rule) in rules {
        let parse = |text: &Word| {
            text.get_ref().parse::<Revision>().map_err(|cause| matcher.error(text, cause))
        };
        let revisions = rule.compatible_revisions.iter().map(parse).collect::<Result<Vec<_>>>()?;
        for name in matcher.names([word], &api.extensions, "extension")? {
            let extension = api.extensions.get(&name);
            let is_final = extension.is_some_and(|extension| !extension.experimental);
            let own = extension.and_then(|extension| extension.revision);
            let equivalents = known.entry(name).or_default();
            equivalents.names.extend(rule.also_listed_as.iter().map(|it| it.get_ref().clone()));
            // The revisions agree with each other, which says nothing of one outside the list.
            if own.is_some_and(|own| (is_final && own.major > 0) || revisions.contains(&own)) {
                equivalents.revisions.extend(&revisions);
            }
        }
    }
    Ok(())
}
