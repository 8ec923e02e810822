//! Refuses the keys that only the other kind of input acts on, so that none is ignored in silence.

use crate::annotate::Matcher;
use crate::annotate::contract_schema::StatedFacts;
use crate::annotate::safe_schema::{CommandRule, ObjectRule, Safe};
use crate::annotate::schema::Word;
use crate::diagnostic::Result;

/// Fails for a key that only the emitter for imported headers acts on.
pub fn refuse_for_registry(safe: &Safe, matcher: &Matcher<'_>) -> Result<()> {
    let is_library_fact = |facts: &StatedFacts| {
        facts.always.is_some()
            || facts.min.or(facts.max).is_some()
            || facts.given_on_failure.is_some()
    };
    let is_library_command = |rule: &CommandRule| {
        rule.status.is_some()
            || !rule.callbacks.is_empty()
            || rule.parameters.values().chain([&rule.result]).any(is_library_fact)
    };
    let is_library_object = |rule: &ObjectRule| {
        rule.shared
            || rule.threads != Default::default()
            || rule.message.is_some()
            || rule.freed_by.as_ref().or(rule.user_data_setter.as_ref()).is_some()
    };
    let commands = safe.commands.iter().filter(|(_, rule)| {
        is_library_command(rule) || rule.also.as_deref().is_some_and(is_library_command)
    });
    let objects = safe.objects.iter().filter(|(_, rule)| is_library_object(rule));
    let mut entries = (commands.map(|(name, _)| name).chain(objects.map(|(name, _)| name)))
        .chain(safe.structs.keys().chain(safe.statuses.keys()));
    let cause = "this entry says what only the annotations of an imported header can say";
    match (entries.next(), &safe.message) {
        (Some(name), _) => Err(matcher.error(name, cause)),
        (None, Some(message)) => Err(matcher.error(message, cause)),
        (None, None) => Ok(()),
    }
}

/// Fails for a key that only the emitter for registries acts on.
pub fn refuse_for_header(safe: &Safe, matcher: &Matcher<'_>) -> Result<()> {
    let refuse = |at: &Word, key: &str| {
        Err(matcher.error(at, format!("`{key}` means nothing for an imported header")))
    };
    let typedefs = &safe.typedefs;
    let pixels = &safe.pixels;
    let queries = &safe.queries;
    let bases = typedefs.flags.iter().chain(&typedefs.properties);
    let sizes = pixels.channel_size.keys().chain(pixels.packed_size.keys());
    let listed_queries = queries.optional.iter().chain(&queries.weak).chain(&queries.untyped);
    let tables = [
        ("typedefs", bases.chain(&typedefs.numbers).chain(&typedefs.enumerations).next()),
        ("enumerations", safe.enumerations.keys().next()),
        ("harmless_flags", safe.harmless_flags.keys().next()),
        ("properties", safe.properties.keys().next()),
        ("allocators", safe.allocators.keys().next()),
        ("pixels", sizes.chain(pixels.channels.keys()).next()),
        (
            "queries",
            listed_queries.chain(queries.types.keys()).chain(queries.runtime.keys()).next(),
        ),
        ("records", safe.objects.iter().find(|(_, rule)| rule.records).map(|(name, _)| name)),
    ];
    if let Some((key, Some(at))) = tables.into_iter().find(|(_, at)| at.is_some()) {
        return refuse(at, key);
    }
    for (name, first) in &safe.commands {
        for rule in std::iter::once(first).chain(first.also.as_deref()) {
            let keys = [
                ("memory", rule.memory.is_some()),
                ("creates", rule.creates.is_some()),
                ("empty", rule.empty.is_some()),
                ("check", rule.check.is_some()),
                ("runtime", rule.runtime.is_some()),
                ("fallback", rule.fallback.is_some()),
                ("types", !rule.types.is_empty()),
                ("access", rule.parameters.values().any(|facts| facts.access.is_some())),
                ("blocks", rule.blocks),
                ("builds", rule.builds),
            ];
            if let Some((key, _)) = keys.iter().find(|(_, is_stated)| *is_stated) {
                return refuse(name, key);
            }
        }
    }
    Ok(())
}
