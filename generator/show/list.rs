//! Tables whose first column is what a flag of `clbind generate` takes.

use crate::diagnostic::printable;
use crate::diff::{Side, deprecation_text, names};
use crate::ir::{Api, Extension, Provider};

pub fn versions(api: &Api) -> String {
    columns(api.versions.iter().map(|version| {
        let added = Provider::Version(version).items().filter(|name| api.commands.contains(name));
        let added = match added.count() {
            1 => "adds 1 command".to_owned(),
            count => format!("adds {count} commands"),
        };
        [version.number.to_string(), version.name.clone(), added]
    }))
}

pub fn extensions(api: &Api) -> String {
    let mut extensions: Vec<_> = api.extensions.iter().collect();
    extensions.sort_by_key(|extension| &extension.name);
    columns(extensions.into_iter().map(|extension| {
        let revision = extension.revision.map_or("-".to_owned(), |revision| revision.to_string());
        [extension.name.clone(), revision, status(extension)]
    }))
}

fn status(extension: &Extension) -> String {
    let parts = [
        extension.experimental.then(|| "experimental".to_owned()),
        extension.promoted_to.as_ref().map(|other| format!("promoted to {other}")),
        extension.obsoleted_by.as_ref().map(|other| format!("obsoleted by {other}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn commands(api: &Api) -> String {
    let side = Side::new(api);
    let mut commands: Vec<_> = api.commands.iter().collect();
    commands.sort_by_key(|command| &command.name);
    columns(commands.into_iter().map(|command| {
        let mut facts = names(side.listed_by(&command.name));
        facts.extend(command.about.deprecated.map(|since| deprecation_text(Some(since))));
        [command.name.clone(), facts.join(", ")]
    }))
}

/// Lines the cells up, with no space at the end of a line.
pub fn columns<const N: usize>(rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.collect();
    let widths: [_; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].len()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let pad =
            |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width - cell.len() + 2);
        printable(row.iter().zip(widths).map(pad).collect::<String>().trim_end()) + "\n"
    };
    rows.iter().map(line).collect()
}
