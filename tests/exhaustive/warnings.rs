//! The built-in registry gives no warning, whatever is selected from it.

use clbind::internals::annotate::queries::QueryTypes;
use clbind::internals::read::{self, Reading};
use clbind::{Builder, Style};

/// Only the safe style's warnings can grow as a selection shrinks, and its plan gives them all.
fn assert_none(selections: impl Iterator<Item = (String, Builder)>) {
    let (api, queries) = (read::embedded().unwrap(), QueryTypes::embedded().unwrap());
    let mut warnings = Vec::new();
    for (name, builder) in selections {
        let reading = Reading { api: api.clone(), notes: Vec::new() };
        let survey = builder.style(Style::Safe).survey(reading, &queries, &queries).unwrap();
        warnings.extend(survey.notes.iter().map(|note| format!("{name}: {note}")));
    }
    assert!(warnings.is_empty(), "{}", warnings.join("\n"));
}

#[test]
fn each_command_alone() {
    let api = read::embedded().unwrap();
    assert_none(api.commands.names().map(|name| (name.to_owned(), Builder::new().command(name))));
}

#[test]
fn each_extension_alone() {
    let api = read::embedded().unwrap();
    let alone = |name: &str| Builder::new().extension(name).command("clGetPlatformIDs");
    assert_none(api.extensions.names().map(|name| (name.to_owned(), alone(name))));
}

#[test]
fn each_version_in_every_style() {
    for version in &read::embedded().unwrap().versions {
        let builder = Builder::new().style(Style::Static).style(Style::Testing).trace(true);
        let builder = builder.api(version.number.to_string()).deny_warnings(true);
        for builder in [builder.clone().extension("none"), builder.experimental(true)] {
            assert!(builder.generate().unwrap().notes().is_empty());
        }
    }
}
