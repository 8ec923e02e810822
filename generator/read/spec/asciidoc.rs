//! Turns the blocks of an AsciiDoc document into a [`Chapter`].

use std::borrow::Cow;
use std::sync::Arc;

use asciidoc_parser::attributes::Attrlist;
use asciidoc_parser::blocks::{
    Block, FindBlocks, IsBlock, ListItemMarker, TableBlock, TableCell, TableCellContent,
};
use asciidoc_parser::parser::{IncludeFileHandler, IncludeResolution, ModificationContext};
use asciidoc_parser::warnings::{Warning, WarningType};
use asciidoc_parser::{Document, HasSpan, Parser, SafeMode};

use super::chapter::{Cell, Chapter, Node, Paragraph};
use super::inline;
use crate::diagnostic::{Note, NoteKind, Origin, Source};
use crate::ir::Phrase;
use crate::read::limits::{MAX_BLOCK_DEPTH, MAX_NOTES};

/// The style of the paragraph that stands in for a declaration.
const DECLARATION: &str = "clbind-declaration";

/// No table is wider or has a taller cell. A larger number is a slip, and must not size a vector.
const MAX_SPAN: usize = 100;

/// Stands in for the files that the spec's build generates. No file is ever opened.
#[derive(Debug)]
struct Generated;

impl IncludeFileHandler for Generated {
    fn resolve_target(
        &self,
        _: Option<&str>,
        target: &str,
        _: &Attrlist<'_>,
        _: &Parser,
    ) -> IncludeResolution {
        let file = ["/protos/", "/structs/"].iter().find_map(|folder| target.split_once(folder));
        let text = match file.and_then(|(_, name)| name.strip_suffix(".txt")) {
            Some(name) => format!("\n[{DECLARATION}]\n{name}\n\n"),
            None => String::new(),
        };
        IncludeResolution::Found(asciidoc_parser::parser::IncludeContent::new(text))
    }
}

pub fn parse(source: &Arc<Source>, extensions: &[&str]) -> Chapter {
    let parser = Parser::default()
        .with_safe_mode(SafeMode::Safe)
        .with_include_file_handler(Generated)
        .with_intrinsic_attribute(
            "max-block-nesting",
            MAX_BLOCK_DEPTH.to_string(),
            ModificationContext::ApiOnly,
        );
    // The spec's conditionals test an attribute for each extension.
    let mut parser = extensions.iter().chain(&["generated"]).fold(parser, |parser, name| {
        parser.with_intrinsic_attribute(name, name, ModificationContext::Anywhere)
    });
    let document = parser.parse(&with_one_line_headings(&source.text));
    let breaks = source.text.match_indices('\n').map(|(offset, _)| offset + 1);
    let line_starts = [0].into_iter().chain(breaks).collect();
    let reader = Reader { source, document: &document, line_starts };
    Chapter { nodes: reader.nodes(document.child_blocks()), notes: reader.notes() }
}

/// Older chapters underline their titles and headings, and the parser would take the line to open a block.
/// Every line keeps its number.
fn with_one_line_headings(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().map(Cow::from).collect();
    for at in 1..lines.len() {
        let title = lines[at - 1].trim_end();
        let underline = lines[at].trim_end();
        let is_heading = (at == 1 || lines[at - 2].trim().is_empty())
            && title.starts_with(char::is_alphanumeric)
            && title.len().abs_diff(underline.len()) <= 1
            && underline.len() >= 4
            && ['=', '-', '~', '^'].iter().any(|mark| underline.chars().all(|own| own == *mark));
        if is_heading {
            lines[at - 1] = format!("== {title}").into();
            lines[at] = "".into();
        }
    }
    lines.join("\n")
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    document: &'a Document<'a>,
    line_starts: Vec<usize>,
}

impl Reader<'_> {
    fn notes(&self) -> Vec<Note> {
        let losses = self.document.warnings().filter(|own| {
            matches!(
                own.warning,
                WarningType::UnterminatedDelimitedBlock | WarningType::MaxBlockNestingExceeded(_)
            )
        });
        let note = |own: &Warning<'_>| {
            Note::new(NoteKind::LeftOut, &self.origin(own.source), own.warning.to_string())
        };
        losses.take(MAX_NOTES).map(note).collect()
    }

    fn nodes<'b>(&self, blocks: impl Iterator<Item = &'b Block<'b>>) -> Vec<Node> {
        blocks.flat_map(|block| self.block(block)).collect()
    }

    fn block<'b>(&self, block: &'b Block<'b>) -> Vec<Node> {
        let children = || self.nodes(block.child_blocks());
        let is_page =
            block.attrlist().is_some_and(|list| list.named_attribute("refpage").is_some());
        match block {
            _ if block.resolved_context().as_ref() == "comment" => Vec::new(),
            Block::Simple(simple) if block.declared_style() == Some(DECLARATION) => {
                vec![Node::Declaration(simple.content().original().data().to_owned())]
            }
            Block::Simple(simple) => self.paragraphs(simple.content().inlines()),
            Block::RawDelimited(raw) => {
                vec![Node::Listing(raw.content().original().data().to_owned())]
            }
            Block::Section(_) => [Node::Heading].into_iter().chain(children()).collect(),
            Block::List(_) => {
                vec![Node::List(block.child_blocks().map(|item| self.block(item)).collect())]
            }
            Block::ListItem(item) => match item.list_item_marker() {
                ListItemMarker::DefinedTerm { term, .. } => {
                    self.paragraphs(term.inlines()).into_iter().chain(children()).collect()
                }
                _ => children(),
            },
            Block::Admonition(note) => {
                let own = note.content().map(|content| self.paragraphs(content.inlines()));
                labelled(note.label(), own.unwrap_or_else(children))
            }
            Block::Table(table) => vec![Node::Table(self.rows(table))],
            _ if is_page => vec![Node::Page(children())],
            _ => children(),
        }
    }

    fn paragraphs(&self, inlines: &[asciidoc_parser::inlines::InlineNode<'_>]) -> Vec<Node> {
        inline::paragraphs(inlines, self.document.catalog())
            .into_iter()
            .map(Node::Paragraph)
            .collect()
    }

    /// A cell that spans rows is copied into each. One that spans columns leaves the others empty.
    fn rows<'b>(&self, table: &'b TableBlock<'b>) -> Vec<Vec<Cell>> {
        let rows: Vec<_> = table.header_row().into_iter().chain(table.body_rows()).collect();
        let mut grid = vec![vec![None; table.columns().len().min(MAX_SPAN)]; rows.len()];
        for (position, row) in rows.iter().enumerate() {
            for cell in row.cells() {
                let Some(column) = grid[position].iter().position(Option::is_none) else { break };
                let content = self.cell(cell);
                for places in grid[position..].iter_mut().take(cell.rowspan().min(MAX_SPAN)) {
                    let spanned = places[column..].iter_mut().take(cell.colspan());
                    spanned.for_each(|place| *place = Some(Cell::default()));
                    places[column] = Some(content.clone());
                }
            }
        }
        grid.into_iter()
            .map(|row| row.into_iter().map(Option::unwrap_or_default).collect())
            .collect()
    }

    fn cell<'b>(&self, cell: &'b TableCell<'b>) -> Cell {
        let nodes = match cell.content() {
            TableCellContent::Simple(content) => self.paragraphs(content.inlines()),
            TableCellContent::AsciiDoc(inner) => self.nodes(inner.blocks().iter()),
        };
        let mut paragraphs = Vec::new();
        Node::walk(&nodes, &mut |node| {
            if let Node::Paragraph(paragraph) = node {
                paragraphs.push(paragraph.clone());
            }
        });
        Cell { paragraphs, origin: self.origin(cell.span()) }
    }

    fn origin(&self, span: asciidoc_parser::Span<'_>) -> Origin {
        let line = self.document.origin_of(span).line;
        self.source.at(self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(0))
    }
}

/// Puts a word such as "Note" before the first paragraph.
fn labelled(label: &str, mut nodes: Vec<Node>) -> Vec<Node> {
    if let Some(Node::Paragraph(Paragraph { phrase, .. })) = nodes.first_mut() {
        let mut whole = Phrase::default();
        whole.push_text(&format!("{label}: "));
        whole.append(phrase);
        *phrase = whole;
    }
    nodes
}
