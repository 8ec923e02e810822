//! The result types of queries, from the tables that have a "Return Type" column.

use std::collections::BTreeMap;

use super::chapter::{Cell, Chapter, Node};
use crate::diagnostic::{Note, NoteKind};
use crate::ir::{Api, Type};
use crate::read::c;

/// The types by the name of the query. Each row that cannot be used is noted.
pub fn query_types(
    chapters: &[Chapter],
    api: &Api,
    notes: &mut Vec<Note>,
) -> BTreeMap<String, Type> {
    let mut reader = Reader { api, types: BTreeMap::new(), notes };
    for chapter in chapters {
        Node::walk(&chapter.nodes, &mut |node| {
            if let Node::Table(rows) = node {
                reader.table(rows);
            }
        });
    }
    reader.types
}

struct Reader<'a> {
    api: &'a Api,
    types: BTreeMap<String, Type>,
    notes: &'a mut Vec<Note>,
}

impl Reader<'_> {
    fn table(&mut self, rows: &[Vec<Cell>]) {
        let Some((header, rows)) = rows.split_first() else { return };
        let is_return_type = |cell: &Cell| cell.plain().eq_ignore_ascii_case("return type");
        let Some(column) = header.iter().position(is_return_type) else { return };
        rows.iter().for_each(|row| self.row(&row[0], &row[column]));
    }

    fn row(&mut self, names: &Cell, result: &Cell) {
        let api = self.api;
        let mut note =
            |message| self.notes.push(Note::new(NoteKind::LeftOut, &names.origin, message));
        let text = result.plain();
        // After an "or" comes the name that an extension has for the same type.
        let text = text.split(" or ").next().unwrap_or_default();
        let result = c::type_name(text);
        for query in names.subjects() {
            match (&result, self.types.get(&query)) {
                _ if !api.constants.contains(&query) => {
                    note(format!("the registry has no query `{query}`"));
                }
                (Err(_), _) => note(format!("the result of `{query}`, `{text}`, is no C type")),
                (Ok(result), None) => drop(self.types.insert(query, result.clone())),
                (Ok(result), Some(first)) if api.resolve(first) == api.resolve(result) => {}
                (Ok(_), Some(first)) => note(format!(
                    "`{query}` returns `{text}` here, but `{}` in an earlier table, which is kept",
                    api.c_declarator(first, "")
                )),
            }
        }
    }
}
