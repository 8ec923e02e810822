//! Turns AsciiDoc's running text into paragraphs, with the spec's own attributes resolved.

use asciidoc_parser::document::Catalog;
use asciidoc_parser::inlines::{CharRef, InlineNode, RefVariant, StyleVariant};
use quick_xml::escape::unescape;

use super::chapter::{Paragraph, words};
use crate::ir::Phrase;

/// Attributes for symbols, which the spec defines outside its chapters.
const SYMBOLS: [(&str, &str); 8] = [
    ("times", "×"),
    ("leq", "≤"),
    ("geq", "≥"),
    ("neq", "≠"),
    ("plusmn", "±"),
    ("inf", "∞"),
    ("cdot", "·"),
    ("elem", "∈"),
];

/// A blank line or a forced line break ends a paragraph. Footnotes and images are left out.
pub fn paragraphs(inlines: &[InlineNode<'_>], catalog: &Catalog) -> Vec<Paragraph> {
    let mut writer = Writer::new(catalog);
    writer.nodes(inlines);
    writer.end_paragraph();
    writer.done
}

struct Writer<'a> {
    catalog: &'a Catalog,
    done: Vec<Paragraph>,
    current: Paragraph,
    /// Text whose attributes are still to be resolved. The parser may split it anywhere.
    pending: String,
}

impl<'a> Writer<'a> {
    fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, done: Vec::new(), current: Paragraph::default(), pending: String::new() }
    }

    fn nodes(&mut self, nodes: &[InlineNode<'_>]) {
        for node in nodes {
            match node {
                InlineNode::Text { value, .. } => self.text(value),
                InlineNode::Raw { value, .. } => self.text(value),
                InlineNode::CharRef { value, .. } => match value {
                    CharRef::Special(character) => self.pending.push(*character),
                    CharRef::Replacement(text) => self.text(text),
                    CharRef::Entity(text) => self.text(text),
                },
                InlineNode::Styled(styled) => self.styled(styled.variant, &styled.children),
                InlineNode::Ref(link) if !link.children.is_empty() => self.nodes(&link.children),
                InlineNode::Ref(link) if link.variant == RefVariant::Xref => {
                    self.title_of(&link.target)
                }
                InlineNode::Ref(link) => self.text(&link.target),
                InlineNode::LineBreak { .. } => self.end_paragraph(),
                _ => {}
            }
        }
    }

    fn text(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            if line.trim().is_empty() && line.ends_with('\n') && self.pending.ends_with('\n') {
                self.end_paragraph();
            }
            self.pending.push_str(line);
        }
    }

    /// The spec sets parameters in italics, and some commands in bold. Both become code.
    fn styled(&mut self, style: StyleVariant, children: &[InlineNode<'_>]) {
        let inner = paragraphs(children, self.catalog);
        let text: String = inner.iter().map(|paragraph| paragraph.phrase.plain()).collect();
        let is_word = words(&text).next() == Some(&text);
        let is_code = match style {
            StyleVariant::Code => true,
            StyleVariant::Emphasis => is_word,
            StyleVariant::Strong => {
                is_word && text.chars().skip(1).any(|c| c == '_' || c.is_uppercase())
            }
            _ => false,
        };
        let (before, after) = match style {
            StyleVariant::DoubleQuote => ("\"", "\""),
            StyleVariant::SingleQuote => ("'", "'"),
            StyleVariant::Superscript if !text.starts_with(char::is_alphabetic) => ("^", ""),
            _ => ("", ""),
        };
        if is_code {
            self.flush();
            self.current.phrase.push_code(&text);
            self.current.anchors.extend(inner.into_iter().flat_map(|paragraph| paragraph.anchors));
        } else {
            self.text(before);
            self.nodes(children);
            self.text(after);
        }
    }

    /// A cross-reference with no text of its own reads as the title of what it points to.
    fn title_of(&mut self, id: &str) {
        let title = self.catalog.get_ref(id).and_then(|entry| entry.reftext.as_deref());
        let title = title.map_or_else(|| id.replace('-', " "), str::to_owned);
        self.text(&format!("\"{title}\""));
    }

    fn end_paragraph(&mut self) {
        self.flush();
        let paragraph = std::mem::take(&mut self.current);
        if !paragraph.phrase.plain().trim().is_empty() {
            self.done.push(paragraph);
        }
    }

    fn flush(&mut self) {
        let text = without_html(&std::mem::take(&mut self.pending));
        let mut rest = text.as_str();
        while let Some((before, after)) = rest.split_once('{') {
            self.current.phrase.push_text(before);
            rest = match after.split_once('}').filter(|(name, _)| words(name).next() == Some(name))
            {
                Some((name, after)) => {
                    self.attribute(name);
                    after
                }
                None => {
                    self.current.phrase.push_text("{");
                    after
                }
            };
        }
        self.current.phrase.push_text(rest);
    }

    /// The spec's build defines an attribute for each name of the API, with a suffix for its use.
    fn attribute(&mut self, attribute: &str) {
        let phrase: &mut Phrase = &mut self.current.phrase;
        if let Some((_, symbol)) = SYMBOLS.iter().find(|(name, _)| *name == attribute) {
            phrase.push_text(symbol);
        } else if let Some(name) =
            attribute.strip_suffix("_anchor").or(attribute.strip_suffix("_ANCHOR"))
        {
            phrase.push_code(name);
            self.current.anchors.push(name.to_owned());
        } else if attribute.starts_with(char::is_uppercase)
            && !attribute.contains(char::is_lowercase)
        {
            phrase.push_code(attribute);
        } else if let Some(ty) = attribute.strip_suffix("_TYPE") {
            // An attribute's name has no room for the space in `unsigned char`.
            let is_keywords =
                ty.starts_with("unsigned_") || ty.starts_with("signed_") || ty == "long_long";
            phrase.push_code(&if is_keywords { ty.replace('_', " ") } else { ty.to_owned() });
        } else {
            phrase.push_code(attribute.strip_suffix("_EXT").unwrap_or(attribute));
        }
    }
}

/// The values of attributes are HTML, with entities and with marks that help a long name to break.
fn without_html(text: &str) -> String {
    let mut pieces = text.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (entity, rest) = piece.split_at(piece.find(';').map_or(0, |end| end + 1));
        let entity = format!("&{entity}");
        plain += &unescape(&entity).unwrap_or(entity.as_str().into());
        plain += rest;
    }
    let marks = ["<code>", "</code>", "<wbr>", "\u{200b}", "\u{2060}"];
    marks.iter().fold(plain, |text, mark| text.replace(mark, "")).replace("\\_", "_")
}
