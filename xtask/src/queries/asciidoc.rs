//! As much of AsciiDoc as it takes to read the cells of a table.

use std::sync::LazyLock;

use regex::Regex;

pub struct Table {
    /// The first row is the header.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub text: String,
    /// Where it starts in the document, in bytes.
    pub offset: usize,
}

/// What may stand before a `|`: `2+` spans columns, `.2+` rows, `^` aligns and `a` is a style.
static CELL_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\\||(?:(?:^|\s)(?:(\d+)?(?:\.(\d+))?\+)?[<^>]?(?:\.[<^>])?[adehlms]?)?\|")
        .unwrap()
});
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?://|(?:include|ifdef|ifndef|ifeval|endif)::)").unwrap());
static COLUMNS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^\[.*\bcols\s*=\s*(?:"([^"]*)"|(\d+))"#).unwrap());

/// No table is wider or has a taller cell; a larger number is a slip, and must not size a vector.
const MAX_SPAN: usize = 100;

pub fn tables(document: &str) -> Vec<Table> {
    let mut tables = Vec::new();
    let mut columns = None;
    let mut open: Option<Vec<SpanningCell>> = None;
    let mut in_comment = false;
    let mut next_offset = 0;
    for line in document.split_inclusive('\n') {
        let offset = next_offset;
        next_offset += line.len();
        let line = line.trim_end();
        if line.len() >= 4 && line.bytes().all(|byte| byte == b'/') {
            in_comment = !in_comment;
        } else if in_comment || DIRECTIVE.is_match(line) {
            continue;
        } else if line.starts_with("|===") {
            match open.take() {
                Some(cells) => tables.push(arrange(cells, columns.take().unwrap_or(1))),
                None => open = Some(Vec::new()),
            }
        } else if let Some(cells) = &mut open {
            split_cells(line, offset, cells);
            // Without `cols`, the first line gives the width.
            if columns.is_none() && !cells.is_empty() {
                columns = Some(cells.iter().map(|cell| cell.columns).sum());
            }
        } else if !line.is_empty() && !line.starts_with(['[', '.']) {
            columns = None;
        } else if let Some(declared) = declared_columns(line) {
            columns = Some(declared);
        }
    }
    tables
}

/// Reads `cols="1,2,3"`, `cols="3*"` or `cols=3`.
fn declared_columns(line: &str) -> Option<usize> {
    let captures = COLUMNS.captures(line)?;
    let list = captures.get(1).or(captures.get(2))?.as_str();
    let repeats = |column: &str| column.split_once('*').map_or(1, |(count, _)| span(count));
    Some(match list.parse::<usize>() {
        Ok(_) => span(list),
        Err(_) => list.split([',', ';']).map(repeats).sum(),
    })
}

fn span(digits: &str) -> usize {
    digits.trim().parse().unwrap_or(1).clamp(1, MAX_SPAN)
}

struct SpanningCell {
    cell: Cell,
    columns: usize,
    rows: usize,
}

fn split_cells(line: &str, offset: usize, cells: &mut Vec<SpanningCell>) {
    let append = |cells: &mut Vec<SpanningCell>, text: &str| {
        if let Some(last) = cells.last_mut() {
            last.cell.text.extend([text, "\n"]);
        }
    };
    let mut rest = 0;
    for start in CELL_START.captures_iter(line).filter(|start| &start[0] != "\\|") {
        let marker = start.get_match();
        append(cells, &line[rest..marker.start()]);
        rest = marker.end();
        let spanned = |group| start.get(group).map_or(1, |digits| span(digits.as_str()));
        let cell = Cell { text: String::new(), offset: offset + rest };
        cells.push(SpanningCell { cell, columns: spanned(1), rows: spanned(2) });
    }
    append(cells, &line[rest..]);
}

/// Deals the cells into rows. One that spans rows is in each; one that spans columns, in the first.
fn arrange(cells: Vec<SpanningCell>, width: usize) -> Table {
    let mut grid: Vec<Option<Cell>> = Vec::new();
    let mut at = 0;
    for SpanningCell { cell, columns, rows } in cells {
        while grid.get(at).is_some_and(Option::is_some) {
            at += 1;
        }
        grid.resize(grid.len().max(at + (rows - 1) * width + columns), None);
        for first in (0..rows).map(|row| at + row * width) {
            grid[first..first + columns].fill(Some(Cell::default()));
            grid[first] = Some(cell.clone());
        }
    }
    let row =
        |cells: &[Option<Cell>]| cells.iter().cloned().map(Option::unwrap_or_default).collect();
    Table { rows: grid.chunks(width).map(row).collect() }
}

#[cfg(test)]
mod tests {
    fn rows(document: &str) -> Vec<String> {
        let row = |cells: &Vec<super::Cell>| {
            cells.iter().map(|cell| cell.text.trim()).collect::<Vec<_>>().join("/")
        };
        super::tables(document).iter().flat_map(|table| &table.rows).map(row).collect()
    }

    #[test]
    fn the_width_comes_from_cols_or_from_the_first_line() {
        for cols in [r#"[cols="1,4"]"#, r#"[width="9%",cols="2*"]"#, "[cols=2]\n.Title\n[x]"] {
            assert_eq!(rows(&format!("{cols}\n|===\n| A\n| B\n| C | D\n|===")), ["A/B", "C/D"]);
        }
        assert_eq!(rows("[cols=3]\nText.\n|====\r\n|A|B\r\n|C\r\n|D\r\n|====\r\n"), ["A/B", "C/D"]);
    }

    #[test]
    fn spans_and_styles_keep_later_cells_in_their_columns() {
        let table = "|===\n|A |B\n2+|wide\n|C .2+|tall\n|D\na|E \\| F ^|G\n|===";
        assert_eq!(rows(table), ["A/B", "wide/", "C/tall", "D/tall", "E \\| F/G"]);
    }

    #[test]
    fn comments_and_directives_are_not_cells() {
        let table = "|===\n|A |B\nifdef::x[]\n// |no\n////\n|no\n////\n|C\ninclude::y[]\n|D\n|===";
        assert_eq!(rows(table), ["A/B", "C/D"]);
    }
}
