//! Writes a first annotation file: the inferred contracts, commented out for a person to check.

use std::collections::HashMap;
use std::fmt::Write;

use super::kinds::Kinds;
use super::structs::Structs;
use crate::annotate::Annotated;
use crate::annotate::schema::FORMAT;
use crate::contract::object_types::{ObjectType, usual_name};
use crate::contract::{Contracts, Parameters, Source, Statement, Subject, fingerprint};
use crate::diagnostic::printable;
use crate::ir::{Api, Item};

const PREAMBLE: &str = "\
## Each entry below is a guess. Check it against the library's manual, and then remove its `# `.
## An entry that you change has a new fingerprint, which `clbind generate` tells you.
## A parameter whose role is \"raw\" keeps its function unsafe until you give it another.
";

const STATUS_EXAMPLE: &str = "
## No status is guessed. Describe each kind like this, and give its functions `status = \"code\"`:
##     [safe.statuses.code]
##     success = [0]
";

/// The entries for all that `is_wanted` by name and has none yet. If there are annotations, the
/// text can be appended to them.
pub fn draft(
    annotated: &Annotated,
    contracts: &Contracts<'_>,
    is_wanted: &dyn Fn(&str) -> bool,
) -> String {
    let api = &annotated.api;
    let rules = &contracts.rules;
    let mut text = String::new();
    if annotated.files.is_empty() {
        text = format!("{PREAMBLE}\nformat = {FORMAT}\n");
        text.extend(common_prefix(api).map(|prefix| format!("\n[safe]\nprefix = {prefix:?}\n")));
    }
    if rules.library.statuses.is_empty() {
        text += STATUS_EXAMPLE;
    }
    for object in rules.object_types.iter().filter(|own| own.rule.is_none() && is_wanted(own.name))
    {
        add_object(&mut text, object);
    }
    let structs = Structs::new(Kinds { api, rules }, &annotated.facts.tailoring, contracts);
    for (name, entry) in &structs.0 {
        let is_asked_for = is_wanted(name) || is_wanted(usual_name(api, name));
        if is_asked_for && !rules.library.structs.contains_key(name.as_str()) {
            let subjects =
                entry.contract.member_subjects(Parameters { api, command: &entry.fields });
            add_declaration(&mut text, api, api.types.get(name).map(Item::Type));
            add_heading(&mut text, "structs", usual_name(api, name), &entry.fingerprint);
            for subject in subjects {
                let key = subject.key.replacen("parameters.", "fields.", 1);
                add_subject(&mut text, Subject { key, ..subject });
            }
        }
    }
    for command in api.commands.iter().filter(|own| {
        !own.signature.variadic && !own.signature.never_returns && is_wanted(&own.name)
    }) {
        if let Some(entry) = contracts
            .get(&command.name)
            .filter(|_| !rules.commands.contains_key(command.name.as_str()))
        {
            add_declaration(&mut text, api, Some(Item::Command(command)));
            add_heading(
                &mut text,
                "commands",
                &command.name,
                &fingerprint(api, command, &entry.contract),
            );
            for subject in entry.contract.subjects(Parameters { api, command }) {
                add_subject(&mut text, subject);
            }
        }
    }
    text
}

fn add_object(text: &mut String, object: &ObjectType<'_>) {
    let _ = write!(text, "\n# [safe.objects.{}]\n# threads = \"local\"\n", object.name);
    if let Some(function) = object.freed_by {
        let _ = writeln!(text, "# freed_by = {function:?}");
    }
}

fn add_declaration(text: &mut String, api: &Api, item: Option<Item<'_>>) {
    let declaration = item.map(|item| api.c_declaration(item)).unwrap_or_default();
    text.push('\n');
    for line in printable(&declaration).lines() {
        let _ = writeln!(text, "## {line}");
    }
}

fn add_heading(text: &mut String, table: &str, name: &str, fingerprint: &str) {
    let _ = write!(text, "# [safe.{table}.{name}]\n# reviewed = [\"{fingerprint}\"]\n");
}

fn add_subject(text: &mut String, Subject { key, statements }: Subject) {
    let is_member = statements.iter().any(|own| own.key == "role");
    let is_telling =
        |own: &&Statement| !own.is_default || own.key == "role" || own.source != Source::Inferred;
    let facts =
        statements.iter().filter(is_telling).map(|own| format!("{} = {}", own.key, own.value));
    let facts: Vec<_> = facts.collect();
    if is_member {
        let _ = writeln!(text, "# {key} = {{ {} }}", facts.join(", "));
    } else {
        let dot = if key.is_empty() { "" } else { "." };
        text.extend(facts.iter().map(|fact| format!("# {key}{dot}{fact}\n")));
    }
}

/// The word before the first underscore, if most functions start with the same one.
fn common_prefix(api: &Api) -> Option<&str> {
    let mut counts = HashMap::<&str, usize>::new();
    for (prefix, _) in api.commands.names().filter_map(|name| name.split_once('_')) {
        *counts.entry(prefix).or_default() += 1;
    }
    let common = counts.into_iter().find(|(_, count)| 2 * count > api.commands.len());
    common.map(|(prefix, _)| prefix)
}
