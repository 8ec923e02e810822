//! A chapter of the spec, reduced to the structure that its facts and prose hang on.

use crate::diagnostic::{Note, Origin};
use crate::ir::{Phrase, Span};

pub struct Chapter {
    pub nodes: Vec<Node>,
    /// On markup that is broken in a way that hides some of the text.
    pub notes: Vec<Note>,
}

pub enum Node {
    Heading,
    Paragraph(Paragraph),
    /// Each item has nodes of its own.
    List(Vec<Vec<Node>>),
    Listing(String),
    /// The first row is the header. A cell that spans rows is in each of them.
    Table(Vec<Vec<Cell>>),
    /// Where the spec's build puts the C declaration of this command or struct.
    Declaration(String),
    /// What the spec also publishes as a reference page.
    Page(Vec<Node>),
}

#[derive(Clone, Default)]
pub struct Paragraph {
    pub phrase: Phrase,
    /// The names that the spec marks as being defined here.
    pub anchors: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Cell {
    pub paragraphs: Vec<Paragraph>,
    pub origin: Origin,
}

impl Node {
    /// Calls `visit` with each node and all that it holds, in the order of reading.
    pub fn walk<'n>(nodes: &'n [Self], visit: &mut impl FnMut(&'n Self)) {
        for node in nodes {
            visit(node);
            match node {
                Self::Page(inner) => Self::walk(inner, visit),
                Self::List(items) => items.iter().for_each(|item| Self::walk(item, visit)),
                _ => {}
            }
        }
    }

    /// The names of the commands or structs that are declared among `nodes`.
    pub fn declared(nodes: &[Self]) -> impl Iterator<Item = &str> {
        nodes.iter().filter_map(|node| match node {
            Self::Declaration(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The name that the first of `nodes` starts with, as an item of a list of parameters does.
    pub fn leading_name(nodes: &[Self]) -> Option<&str> {
        match nodes.first()? {
            Self::Paragraph(paragraph) => paragraph.leading_name(),
            _ => None,
        }
    }
}

impl Paragraph {
    pub fn leading_name(&self) -> Option<&str> {
        let is_blank = |span: &&Span| matches!(span, Span::Text(text) if text.trim().is_empty());
        match self.phrase.spans().iter().find(|span| !is_blank(span))? {
            Span::Code(name) => Some(name),
            Span::Text(_) => None,
        }
    }
}

impl Cell {
    /// The cell's characters, with one space between words.
    pub fn plain(&self) -> String {
        let texts: Vec<_> = self.paragraphs.iter().map(|own| own.phrase.plain()).collect();
        texts.iter().flat_map(|text| text.split_whitespace()).collect::<Vec<_>>().join(" ")
    }

    /// The constants that a row's first cell is about: its anchors, or else all that it names.
    pub fn subjects(&self) -> Vec<String> {
        let anchors: Vec<_> = self.paragraphs.iter().flat_map(|own| own.anchors.clone()).collect();
        if !anchors.is_empty() {
            return anchors;
        }
        let is_constant = |word: &&str| {
            word.split_once('_').is_some_and(|(prefix, _)| {
                !prefix.is_empty() && !prefix.contains(char::is_lowercase)
            })
        };
        words(&self.plain()).filter(is_constant).map(str::to_owned).collect()
    }
}

/// The runs of characters that could be names in C.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
