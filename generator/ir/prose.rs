//! Prose from an input, with its structure kept apart from its text so that text never becomes markup.

/// The spec's description of each item, by its C name. A field has the key `struct.field`.
pub type Excerpts = std::collections::BTreeMap<String, Vec<Block>>;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Paragraph(Phrase),
    /// Each item has blocks of its own.
    List(Vec<Vec<Block>>),
    Listing(String),
    /// The first row is the header.
    Table(Vec<Vec<Phrase>>),
}

/// Running text. No two neighbouring spans are of one kind, and none is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase(Vec<Span>);

#[derive(Clone, Debug, PartialEq)]
pub enum Span {
    Text(String),
    /// A name or an expression.
    Code(String),
}

impl Phrase {
    /// Reads text whose only markup is pairs of backticks around code.
    pub fn from_backticks(mut text: &str) -> Self {
        let mut phrase = Self::default();
        while let Some((before, rest)) = text.split_once('`')
            && let Some((code, after)) = rest.split_once('`')
        {
            phrase.push_text(before);
            phrase.push_code(code);
            text = after;
        }
        phrase.push_text(text);
        phrase
    }

    pub fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Span::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.0.push(Span::Text(text.to_owned())),
        }
    }

    pub fn push_code(&mut self, code: &str) {
        match self.0.last_mut() {
            _ if code.trim().is_empty() => self.push_text(code),
            Some(Span::Code(last)) => last.push_str(code),
            _ => self.0.push(Span::Code(code.to_owned())),
        }
    }

    pub fn append(&mut self, other: &Self) {
        for span in &other.0 {
            match span {
                Span::Text(text) => self.push_text(text),
                Span::Code(code) => self.push_code(code),
            }
        }
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    /// The pieces of code, in their order.
    pub fn codes(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|span| match span {
            Span::Code(code) => Some(code.as_str()),
            Span::Text(_) => None,
        })
    }

    /// All characters, with nothing to tell code from text.
    pub fn plain(&self) -> String {
        self.0.iter().map(|(Span::Text(text) | Span::Code(text))| text.as_str()).collect()
    }
}
