//! A registry's markup as a tree that borrows its text and knows where each part stands.

use std::borrow::Cow;
use std::sync::Arc;

use quick_xml::escape::unescape;
use quick_xml::events::attributes::{AttrError, Attributes};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::limits::{MAX_ATTRIBUTES, MAX_ELEMENT_DEPTH, MAX_ELEMENTS};
use crate::diagnostic::{Error, Result, Source};

pub struct Element<'a> {
    pub name: &'a str,
    pub attributes: Vec<Attribute<'a>>,
    pub children: Vec<Node<'a>>,
    pub offset: usize,
}

pub struct Attribute<'a> {
    pub name: &'a str,
    pub value: Text<'a>,
}

pub enum Node<'a> {
    Element(Element<'a>),
    Text(Text<'a>),
}

/// Characters, with entities replaced.
pub struct Text<'a> {
    pub text: Cow<'a, str>,
    pub offset: usize,
}

impl Text<'_> {
    pub fn trimmed(&self) -> &str {
        self.text.trim()
    }
}

impl<'a> Element<'a> {
    pub fn attribute(&self, name: &str) -> Option<&Text<'a>> {
        self.attributes.iter().find(|attribute| attribute.name == name).map(|found| &found.value)
    }

    /// An attribute's value, without the white space around it.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(Text::trimmed)
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text<'a>> {
        self.children.iter().filter_map(|child| match child {
            Node::Text(text) => Some(text),
            Node::Element(_) => None,
        })
    }

    pub fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.elements().find(|child| child.name == name)
    }
}

/// Parses a document whose root is `<registry>`.
pub fn parse(source: &Arc<Source>) -> Result<Element<'_>> {
    let mut reader = Reader::from_str(&source.text);
    let mut tree = Tree { source, open: Vec::new(), root: None, elements: 0 };
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|cause| {
            let error = tree.error(reader.error_position() as usize, format!("bad XML: {cause}"));
            let has_end = source.text.trim_end().ends_with("</registry>");
            if has_end { error } else { error.with_help("is the file cut off?") }
        })?;
        match event {
            Event::Start(tag) => tree.open(&tag, offset)?,
            Event::Empty(tag) => {
                tree.open(&tag, offset)?;
                tree.close();
            }
            Event::End(_) => tree.close(),
            Event::Text(text) => tree.text(text.into_inner(), offset)?,
            Event::CData(text) => tree.text(text.into_inner(), offset + "<![CDATA[".len())?,
            Event::GeneralRef(_) => {
                let entity = &source.text[offset..reader.buffer_position() as usize];
                let text = unescape(entity)
                    .map_err(|_| tree.error(offset, format!("`{entity}` is no entity of XML")))?;
                tree.text(text, offset)?;
            }
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            Event::Eof => return tree.finish(),
        }
    }
}

struct Tree<'a> {
    source: &'a Arc<Source>,
    open: Vec<Element<'a>>,
    root: Option<Element<'a>>,
    elements: usize,
}

impl<'a> Tree<'a> {
    fn error(&self, offset: usize, cause: impl Into<String>) -> Error {
        Error::at(&self.source.at(offset), cause)
    }

    fn open(&mut self, tag: &BytesStart<'_>, offset: usize) -> Result<()> {
        // The same text as `tag`, borrowed for as long as the source.
        let content = &self.source.text[offset + 1..][..tag.len()];
        let name = &content[..tag.name().0.len()];
        if self.open.is_empty() {
            self.check_root(name, offset)?;
        }
        self.elements += 1;
        if self.elements > MAX_ELEMENTS {
            let cause = format!("the file has more than the limit of {MAX_ELEMENTS} elements");
            return Err(self.error(offset, cause));
        }
        if self.open.len() == MAX_ELEMENT_DEPTH {
            let cause = format!("elements nest deeper than the limit of {MAX_ELEMENT_DEPTH}");
            return Err(self.error(offset, cause));
        }
        let attributes = self.attributes(content, name.len(), offset + 1)?;
        self.open.push(Element { name, attributes, children: Vec::new(), offset });
        Ok(())
    }

    fn check_root(&self, name: &str, offset: usize) -> Result<()> {
        if self.root.is_some() {
            Err(self.error(offset, format!("<{name}> stands after the end of the registry")))
        } else if name.eq_ignore_ascii_case("html") {
            Err(self
                .error(offset, "this is a web page, not a registry")
                .with_help("download the raw file, not the page that shows it"))
        } else if name != "registry" {
            Err(self.error(offset, format!("this is not a registry: its root is <{name}>")))
        } else {
            Ok(())
        }
    }

    fn attributes(&self, tag: &'a str, skip: usize, offset: usize) -> Result<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        for attribute in Attributes::new(tag, skip) {
            let attribute = attribute.map_err(|fault| {
                let (position, cause) = describe(&fault);
                self.error(offset + position, format!("bad XML: {cause}"))
            })?;
            let offset = offset + (attribute.value.as_ptr().addr() - tag.as_ptr().addr());
            if attributes.len() == MAX_ATTRIBUTES {
                let cause = format!("more than the limit of {MAX_ATTRIBUTES} attributes");
                return Err(self.error(offset, cause));
            }
            let text = (attribute.normalized_value(XmlVersion::Implicit1_0))
                .map_err(|cause| self.error(offset, format!("bad XML: {cause}")))?;
            attributes.push(Attribute { name: attribute.key.0, value: Text { text, offset } });
        }
        Ok(attributes)
    }

    fn close(&mut self) {
        match (self.open.pop(), self.open.last_mut()) {
            (Some(element), Some(parent)) => parent.children.push(Node::Element(element)),
            (element, _) => self.root = element,
        }
    }

    fn text(&mut self, text: Cow<'a, str>, offset: usize) -> Result<()> {
        match self.open.last_mut() {
            Some(parent) => parent.children.push(Node::Text(Text { text, offset })),
            None if text.trim().is_empty() => {}
            None => {
                let offset = offset + text.len() - text.trim_start().len();
                return Err(self.error(offset, "text stands outside the registry"));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Element<'a>> {
        let end = self.source.text.trim_end().len();
        if let Some(Element { name, .. }) = self.open.last() {
            let cause = format!("the file ends before <{name}> is closed");
            return Err(self.error(end, cause).with_help("is the file cut off?"));
        }
        self.root.take().ok_or_else(|| self.error(end, "the file ends before any <registry>"))
    }
}

/// Where in its tag an attribute is at fault, and how.
fn describe(fault: &AttrError) -> (usize, &'static str) {
    match *fault {
        AttrError::ExpectedName(at) => (at, "an attribute has no name"),
        AttrError::ExpectedEq(at) | AttrError::ExpectedValue(at) => {
            (at, "an attribute has no value")
        }
        AttrError::UnquotedValue(at) | AttrError::ExpectedQuote(at, _) => {
            (at, "an attribute's value is not in quotes")
        }
        AttrError::Duplicated(at, _) => (at, "an attribute is given twice"),
    }
}
