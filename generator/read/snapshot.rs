//! The IR as versioned JSON, with one item on a line. `docs/snapshot.md` describes the format.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::limits::{MAX_ATTRIBUTES, MAX_ELEMENTS};
use super::validate::{check_import, check_label};
use crate::diagnostic::{Error, Origin, Result, Source};
use crate::ir::*;

/// The newest format. It adds to format 1 only what an import needs, so a registry stays format 1.
pub const FORMAT: u64 = 2;

/// The snapshot of `api`. Equal APIs in equal order give equal text.
pub fn write(api: &Api) -> String {
    let format =
        if api.import.as_ref().is_some_and(|own| own.recipe.is_some()) { FORMAT } else { 1 };
    let mut members =
        vec![format!("\"format\": {format}"), format!("\"name\": {}", json(&api.name))];
    members.extend(api.import.iter().map(|import| format!("\"import\": {}", json(import))));
    let tables = [
        list("types", &api.types),
        list("groups", &api.groups),
        list("constants", &api.constants),
        list("macros", &api.macros),
        list("commands", &api.commands),
        list("variables", &api.variables),
        list("versions", &api.versions),
        list("extensions", &api.extensions),
    ];
    members.extend(tables.into_iter().flatten());
    format!("{{\n  {}\n}}\n", members.join(",\n  "))
}

/// Whether `text` is the snapshot of a header, and so was written by `clbind import`.
pub fn is_imported(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Keys {
        #[serde(rename = "format")]
        _format: u64,
        #[serde(rename = "import")]
        _import: serde::de::IgnoredAny,
    }
    serde_json::from_str::<Keys>(text.trim_start_matches('\u{feff}')).is_ok()
}

fn list<T: Named + Serialize>(key: &str, table: &Table<T>) -> Option<String> {
    let lines: Vec<_> = table.iter().map(json).collect();
    (!lines.is_empty()).then(|| format!("\"{key}\": [\n    {}\n  ]", lines.join(",\n    ")))
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the keys of maps in the IR are strings")
}

/// The outline of a snapshot. Items stay text at first, which tells where each one stands.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outline<'a> {
    #[serde(borrow)]
    format: &'a RawValue,
    name: &'a RawValue,
    import: Option<&'a RawValue>,
    #[serde(default)]
    types: Vec<&'a RawValue>,
    #[serde(default)]
    groups: Vec<&'a RawValue>,
    #[serde(default)]
    constants: Vec<&'a RawValue>,
    #[serde(default)]
    macros: Vec<&'a RawValue>,
    #[serde(default)]
    commands: Vec<&'a RawValue>,
    #[serde(default)]
    variables: Vec<&'a RawValue>,
    #[serde(default)]
    versions: Vec<&'a RawValue>,
    #[serde(default)]
    extensions: Vec<&'a RawValue>,
}

/// All that a snapshot of any format is sure to have.
#[derive(Deserialize)]
struct Stamp<'a> {
    #[serde(borrow)]
    format: Option<&'a RawValue>,
}

/// Reads a snapshot, which is then still to be validated.
pub(super) fn read(source: &Arc<Source>) -> Result<Api> {
    let file = File(source);
    file.check_entries()?;
    let outline = file.outline()?;
    // These have no origin of their own, so only here can an error in them be placed.
    let name: String = file.parse(outline.name.get())?;
    check_label(&name, &file.origin(outline.name.get()))?;
    let import: Option<Import> = outline.import.map(|raw| file.parse(raw.get())).transpose()?;
    if let Some((import, raw)) = import.as_ref().zip(outline.import) {
        check_import(import, &file.origin(raw.get()))?;
    }
    let groups = file.table(&outline.groups, |_, _| {})?;
    for (name, raw) in groups.names().zip(&outline.groups) {
        check_label(name, &file.origin(raw.get()))?;
    }
    Ok(Api {
        name,
        import,
        types: file.table(&outline.types, |item: &mut TypeDef, at| item.about.origin = at)?,
        groups,
        constants: file
            .table(&outline.constants, |item: &mut Constant, at| item.about.origin = at)?,
        macros: file.table(&outline.macros, |item: &mut Macro, at| item.about.origin = at)?,
        commands: file.table(&outline.commands, |item: &mut Command, at| item.about.origin = at)?,
        variables: file
            .table(&outline.variables, |item: &mut Variable, at| item.about.origin = at)?,
        versions: file.table(&outline.versions, |item: &mut Version, at| item.origin = at)?,
        extensions: file.table(&outline.extensions, |item: &mut Extension, at| item.origin = at)?,
    })
}

/// Each `part` that its methods take is a slice of the source's text.
struct File<'a>(&'a Arc<Source>);

impl<'a> File<'a> {
    /// Counts before anything is parsed, since a short entry takes many times its size in memory.
    fn check_entries(&self) -> Result<()> {
        let text = self.0.text.as_bytes();
        if text.len() <= MAX_ELEMENTS {
            return Ok(());
        }
        // For each open bracket, how many more of its commas are free. An object has a few fixed
        // keys, and with more than that it is a list by another name.
        let mut free_commas: Vec<u8> = Vec::new();
        let mut entries = 0;
        let mut in_string = false;
        let mut bytes = text.iter().enumerate();
        while let Some((offset, byte)) = bytes.next() {
            match (byte, in_string) {
                (b'"', _) => in_string = !in_string,
                (b'\\', true) => drop(bytes.next()),
                (b'[', false) => {
                    free_commas.push(0);
                    entries += 1;
                }
                (b'{', false) => free_commas.push(MAX_ATTRIBUTES as u8),
                (b']' | b'}', false) => drop(free_commas.pop()),
                (b',', false) => match free_commas.last_mut() {
                    Some(free @ 1..) => *free -= 1,
                    _ => entries += 1,
                },
                _ => {}
            }
            if entries > MAX_ELEMENTS {
                let cause =
                    format!("the file's lists have more than the limit of {MAX_ELEMENTS} entries");
                return Err(Error::at(&self.0.at(offset), cause));
            }
        }
        Ok(())
    }

    fn outline(&self) -> Result<Outline<'a>> {
        let text = self.0.text.as_str();
        let outline = self.parse::<Outline<'a>>(text);
        // Another format explains any fault in the outline.
        let format = match &outline {
            Ok(outline) => Some(outline.format),
            Err(_) => self.parse::<Stamp<'a>>(text)?.format,
        };
        let Some(format) = format.map(RawValue::get) else {
            let cause = "this is JSON, but not a snapshot: it has no `format`";
            return Err(Error::at(&self.origin(text), cause));
        };
        match self.parse::<u64>(format)? {
            1..=FORMAT => outline,
            0 => Err(Error::at(&self.origin(format), "there is no snapshot format 0")),
            newer => {
                let cause = format!(
                    "the snapshot has format {newer}, which is newer than this clbind's {FORMAT}"
                );
                Err(Error::at(&self.origin(format), cause)
                    .with_help("update clbind, or make the snapshot again with this version"))
            }
        }
    }

    fn table<T: Named + DeserializeOwned>(
        &self,
        parts: &[&'a RawValue],
        place: fn(&mut T, Origin),
    ) -> Result<Table<T>> {
        let mut table = Table::default();
        for part in parts.iter().map(|raw| raw.get()) {
            let mut item = self.parse(part)?;
            place(&mut item, self.origin(part));
            if let Some(earlier) = table.insert(item) {
                let cause = format!("`{}` is defined twice", earlier.name());
                return Err(Error::at(&self.origin(part), cause));
            }
        }
        Ok(table)
    }

    fn parse<T: Deserialize<'a>>(&self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|fault| {
            let (line, column) = (fault.line(), fault.column());
            let lines_before = part.split_inclusive('\n').take(line.saturating_sub(1));
            let within = lines_before.map(str::len).sum::<usize>() + column.saturating_sub(1);
            let origin = self.0.at(self.offset(part) + within);
            let message = fault.to_string();
            let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
            let error = Error::at(&origin, format!("bad snapshot: {cause}"));
            if fault.is_eof() { error.with_help("is the file cut off?") } else { error }
        })
    }

    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.0.text.as_ptr().addr()
    }

    fn origin(&self, part: &str) -> Origin {
        self.0.at(self.offset(part))
    }
}
