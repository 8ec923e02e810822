//! Finds the prose that describes each command, struct, field and constant.

use super::chapter::{Cell, Chapter, Node, Paragraph};
use crate::ir::{Api, Block, Excerpts, Phrase, RecordKind, Type, TypeKind};

/// The first description of an item stands, but one that the spec marks as its definition wins.
pub fn excerpts(chapters: &[Chapter], api: &Api) -> Excerpts {
    let mut finder = Finder { api, defined: Excerpts::new(), mentioned: Excerpts::new() };
    for chapter in chapters {
        Node::walk(&chapter.nodes, &mut |node| match node {
            Node::Page(nodes) => finder.page(nodes),
            Node::Table(rows) => finder.table(rows),
            Node::Paragraph(paragraph) => finder.paragraph(paragraph),
            _ => {}
        });
    }
    finder.mentioned.extend(finder.defined);
    finder.mentioned
}

struct Finder<'a> {
    api: &'a Api,
    defined: Excerpts,
    mentioned: Excerpts,
}

impl Finder<'_> {
    fn page(&mut self, nodes: &[Node]) {
        for name in Node::declared(nodes) {
            let prose = match self.api.commands.contains(name) {
                true => self.blocks(nodes),
                false => self.record(name, nodes),
            };
            add(&mut self.defined, name, prose);
        }
    }

    /// Files the list of fields under the fields, and gives what else the page says of the struct.
    fn record(&mut self, name: &str, nodes: &[Node]) -> Vec<Block> {
        let is_list = |node: &Node| matches!(node, Node::List(_));
        let (before, rest) = nodes.split_at(nodes.iter().position(is_list).unwrap_or(0));
        let Some((Node::List(fields), rest)) = rest.split_first() else {
            return self.blocks(nodes);
        };
        for item in fields {
            if let Some(field) = Node::leading_name(item) {
                let prose = self.blocks(item);
                add(&mut self.defined, &format!("{name}.{field}"), prose);
            }
        }
        self.share_within_unions(name);
        [self.blocks(before), self.blocks(rest)].concat()
    }

    /// The members of an anonymous union are names for one place, and the spec describes only one.
    fn share_within_unions(&mut self, name: &str) {
        let Some(TypeKind::Record(record)) = self.api.definition(&Type::named(name)) else {
            return;
        };
        for field in record.fields.iter().filter(|field| field.name.is_none()) {
            let Type::Record(inner) = &field.ty else { continue };
            let keys: Vec<_> =
                inner.field_names().iter().map(|member| format!("{name}.{member}")).collect();
            let described = keys.iter().find_map(|key| self.defined.get(key)).cloned();
            if let Some(prose) = described.filter(|_| inner.kind == RecordKind::Union) {
                keys.iter().for_each(|key| add(&mut self.defined, key, prose.clone()));
            }
        }
    }

    fn table(&mut self, rows: &[Vec<Cell>]) {
        let Some(column) = self.description_column(rows) else { return };
        for row in &rows[1..] {
            let paragraphs = &row[column].paragraphs;
            let is_definition = row[0].paragraphs.iter().any(|own| !own.anchors.is_empty());
            let excerpts = if is_definition { &mut self.defined } else { &mut self.mentioned };
            for name in row[0].subjects() {
                add(excerpts, &name, paragraphs.iter().map(block).collect());
            }
            // The description of a bit-field lists its flags.
            paragraphs.iter().for_each(|paragraph| self.paragraph(paragraph));
        }
    }

    /// For a table whose rows describe constants, the column that holds the descriptions.
    fn description_column(&self, rows: &[Vec<Cell>]) -> Option<usize> {
        let (header, rows) = rows.split_first()?;
        let column = header.iter().rposition(|cell| {
            let heading = cell.plain().to_lowercase();
            heading.contains("description") || heading.contains("returned in")
        })?;
        let names_constant = |row: &Vec<Cell>| {
            row[0].subjects().iter().any(|name| self.api.constants.contains(name))
        };
        (column > 0 && rows.iter().any(names_constant)).then_some(column)
    }

    fn paragraph(&mut self, paragraph: &Paragraph) {
        let is_bare_name = paragraph.leading_name() == Some(paragraph.phrase.plain().trim());
        for name in paragraph.anchors.iter().filter(|_| !is_bare_name) {
            add(&mut self.defined, name, vec![block(paragraph)]);
        }
    }

    fn blocks(&self, nodes: &[Node]) -> Vec<Block> {
        let mut blocks = Vec::new();
        for node in nodes {
            match node {
                Node::Paragraph(paragraph) => blocks.push(block(paragraph)),
                Node::List(items) => {
                    blocks.push(Block::List(items.iter().map(|item| self.blocks(item)).collect()))
                }
                Node::Listing(text) => blocks.push(Block::Listing(text.clone())),
                Node::Table(rows) => blocks.push(self.table_block(rows)),
                Node::Declaration(name) => self.declaration(name, &mut blocks),
                Node::Heading | Node::Page(_) => {}
            }
        }
        blocks
    }

    /// The sentence before a declaration runs into it. A command's name ends that sentence.
    fn declaration(&self, name: &str, blocks: &mut Vec<Block>) {
        match (self.api.item(name), blocks.last_mut()) {
            (_, Some(Block::Paragraph(lead_in))) if self.api.commands.contains(name) => {
                let is_second = lead_in.codes().last().is_some_and(|last| {
                    self.api.commands.contains(last) && lead_in.plain().ends_with(last)
                });
                lead_in.push_text(if is_second { ", " } else { " " });
                lead_in.push_code(name);
            }
            (Some(item), _) => blocks.push(Block::Listing(self.api.c_declaration(item))),
            (None, _) => {}
        }
    }

    /// Constants carry their own rows, so a table of them shrinks to their names.
    fn table_block(&self, rows: &[Vec<Cell>]) -> Block {
        if self.description_column(rows).is_none() {
            return Block::Table(rows.iter().map(|row| row.iter().map(joined).collect()).collect());
        }
        let mut names = joined(&rows[0][0]);
        for (position, name) in rows[1..].iter().flat_map(|row| row[0].subjects()).enumerate() {
            names.push_text(if position == 0 { ": " } else { ", " });
            names.push_code(&name);
        }
        Block::Paragraph(names)
    }
}

fn add(excerpts: &mut Excerpts, key: &str, prose: Vec<Block>) {
    if !prose.is_empty() {
        excerpts.entry(key.to_owned()).or_insert(prose);
    }
}

fn block(paragraph: &Paragraph) -> Block {
    Block::Paragraph(paragraph.phrase.clone())
}

fn joined(cell: &Cell) -> Phrase {
    let mut phrase = Phrase::default();
    for (position, paragraph) in cell.paragraphs.iter().enumerate() {
        phrase.push_text(if position == 0 { "" } else { " " });
        phrase.append(&paragraph.phrase);
    }
    phrase
}
