//! Reads the result types of queries from the spec's tables that have a "Return Type" column.

mod asciidoc;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use clbind::internals::annotate::queries::QueryTypes;
use clbind::internals::diagnostic::{Note, NoteKind, Origin, Source};
use clbind::internals::ir::{Api, Type};
use clbind::internals::read;
use regex::Regex;
use walkdir::WalkDir;

/// The folders of a checkout that hold chapters. Where two disagree, the earlier is right.
pub const CHAPTER_FOLDERS: [&str; 3] = ["api", "ext", "extensions"];

/// Footnotes, and the attributes that only help a line to break.
static DECORATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"footnote(?:ref)?:[\w-]*\[[^\]]*\]|\{(?:zwsp|wj)\}").unwrap());
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[A-Za-z]\w*").unwrap());
/// `{size_t_TYPE}` or `{CL_UUID_SIZE}`: the spec's way to write a name.
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{(\w+?)(?:_TYPE)?\}").unwrap());

#[derive(Default)]
pub struct Extraction {
    pub types: QueryTypes,
    /// The rows that could not be used.
    pub notes: Vec<Note>,
}

/// The chapters of a checkout of the spec, in the order of trust.
pub fn chapters(checkout: &Path) -> Result<Vec<PathBuf>> {
    let mut chapters = Vec::new();
    for folder in CHAPTER_FOLDERS.map(|name| checkout.join(name)).iter().filter(|f| f.is_dir()) {
        for entry in WalkDir::new(folder).sort_by_file_name() {
            chapters.push(entry?.into_path());
        }
    }
    chapters.retain(|path| is_chapter(path));
    Ok(chapters)
}

/// The template for authors of extensions is none: its queries are made up.
pub fn is_chapter(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "asciidoc" || extension == "adoc")
        && path.file_stem().is_some_and(|stem| stem != "cl_extension_template")
}

pub fn extract(chapters: &[PathBuf], api: &Api) -> Result<Extraction> {
    let mut extraction = Extraction::default();
    for path in chapters {
        extraction.read_chapter(&Source::read(path)?, api);
    }
    Ok(extraction)
}

impl Extraction {
    fn read_chapter(&mut self, chapter: &Arc<Source>, api: &Api) {
        for table in asciidoc::tables(&chapter.text) {
            let Some((header, rows)) = table.rows.split_first() else { continue };
            let Some(column) = header.iter().position(|cell| is_return_type(&cell.text)) else {
                continue;
            };
            for row in rows {
                let result = row.get(column).map_or("", |cell| &cell.text);
                self.read_row(&row[0].text, result, &chapter.at(row[0].offset), api);
            }
        }
    }

    fn read_row(&mut self, names: &str, result: &str, origin: &Origin, api: &Api) {
        let mut note = |message| self.notes.push(Note::new(NoteKind::LeftOut, origin, message));
        let c_text = c_text(result);
        let result = read::c::type_name(&c_text);
        for query in query_names(names) {
            match (&result, self.types.get(&query)) {
                _ if !api.constants.contains(&query) => {
                    note(format!("the registry has no query `{query}`"));
                }
                (Err(_), _) => note(format!("the result of `{query}`, `{c_text}`, is no C type")),
                (Ok(result), None) => self.types.insert(query, result.clone()),
                (Ok(result), Some(first)) if api.resolve(first) == api.resolve(result) => {}
                (Ok(_), Some(first)) => note(contradiction(&query, &c_text, first, api)),
            }
        }
    }
}

fn contradiction(query: &str, here: &str, first: &Type, api: &Api) -> String {
    let first = api.c_declarator(first, "");
    format!("`{query}` returns `{here}` here, but `{first}` in an earlier table, which is kept")
}

fn is_return_type(heading: &str) -> bool {
    heading.trim().trim_matches(['*', '_']).eq_ignore_ascii_case("return type")
}

/// The queries that a cell defines: its anchors if it has any, or else each name of a constant.
fn query_names(cell: &str) -> Vec<String> {
    let text = DECORATION.replace_all(cell, "").replace("\\_", "_");
    let is_constant = |word: &&str| {
        word.split_once('_').is_some_and(|(prefix, _)| !prefix.contains(char::is_lowercase))
    };
    let words: Vec<_> =
        WORD.find_iter(&text).map(|word| word.as_str()).filter(is_constant).collect();
    let anchors: Vec<_> = words.iter().filter_map(|word| word.strip_suffix("_anchor")).collect();
    (if anchors.is_empty() { words } else { anchors }).into_iter().map(str::to_owned).collect()
}

/// A cell without its markup.
fn c_text(cell: &str) -> String {
    let text = DECORATION.replace_all(cell, "").replace(['`', '\\'], "");
    let text = ATTRIBUTE.replace_all(&text, |name: &regex::Captures| {
        // An attribute's name has no room for the space in `unsigned char`.
        name[1].replace("signed_", "signed ").replace("long_long", "long long")
    });
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let unbold = text.strip_prefix('*').and_then(|bold| bold.strip_suffix('*'));
    unbold.unwrap_or(&text).to_owned()
}

#[cfg(test)]
mod tests {
    use clbind::internals::ir::{About, Constant, Notation, Primitive, Value};

    use super::*;

    /// Each query with its result type, and the notes, from a table with these rows.
    fn read(rows: &str) -> (Vec<String>, Vec<String>) {
        let constant = |name: &str| Constant {
            name: name.to_owned(),
            value: Value::Integer(0),
            c_type: Primitive::Int,
            notation: Notation::Decimal,
            group: None,
            types: Vec::new(),
            about: About::default(),
        };
        let constants = ["XY_A", "XY_B", "XY_4x8", "XY_SIZE"].map(constant).into_iter().collect();
        let api = Api { constants, ..Api::default() };
        let chapter = format!("|===\n| Info | Input Type | *Return type*\n{rows}\n|===\n");
        let mut extraction = Extraction::default();
        extraction.read_chapter(&Source::new("chapter", chapter), &api);
        let types = extraction.types.iter().map(|(name, ty)| api.c_declarator(ty, name));
        (types.collect(), extraction.notes.iter().map(Note::to_string).collect())
    }

    #[test]
    fn markup_is_stripped_from_names_and_types() {
        let (types, notes) = read(
            "| {XY_A_anchor} footnote:[{fn-x}] | int | {unsigned_char_TYPE}*[] footnote:n[]\n\
             | `XY_{zwsp}B` | int | `xy_{zwsp}byte[{XY_SIZE}]`\n\
             | *XY_4x8* | int | *size_t[3]*",
        );
        assert_eq!(types, ["size_t XY_4x8[3]", "unsigned char *XY_A[]", "xy_byte XY_B[XY_SIZE]"]);
        assert!(notes.is_empty(), "{notes:?}");
    }

    #[test]
    fn a_cell_may_define_several_queries_and_mention_others() {
        let (types, _) = read("| {XY_A_anchor} or {XY_B_anchor}, see {XY_SIZE} | | int");
        assert_eq!(types, ["int XY_A", "int XY_B"]);
    }

    #[test]
    fn rows_that_cannot_be_used_are_named() {
        let (types, notes) =
            read("| XY_A | | int\n| XY_A | | long\n| XY_B | | some ints, or not\n| XY_C | | int");
        assert_eq!(types, ["int XY_A"]);
        assert_eq!(
            notes,
            [
                "chapter:4:2: `XY_A` returns `long` here, but `int` in an earlier table, which is kept",
                "chapter:5:2: the result of `XY_B`, `some ints, or not`, is no C type",
                "chapter:6:2: the registry has no query `XY_C`",
            ]
        );
    }
}
