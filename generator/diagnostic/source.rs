//! Input files, and places in them.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::{Error, Result, printable};

/// The largest input that is read. cl.xml is about half a megabyte.
pub const MAX_INPUT_BYTES: u64 = 64 << 20;

/// The text of an input, kept so that an error can quote it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Found when the first place is shown, so that many warnings cost one pass over the text.
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters precede each block of the text, so that a column is found quickly even
    /// if the file is all one line.
    characters_before_block: OnceLock<Vec<usize>>,
}

const BLOCK_BYTES: usize = 1024;

/// Counts the bytes that start a character, so `bytes` need not end with a whole one.
fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Arc::new(Self {
            name: name.into(),
            text,
            line_starts: OnceLock::new(),
            characters_before_block: OnceLock::new(),
        })
    }

    /// Reads a UTF-8 file of at most [`MAX_INPUT_BYTES`].
    pub fn read(path: &Path) -> Result<Arc<Self>> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::io("read", path, &cause))?;
        if bytes.len() as u64 > MAX_INPUT_BYTES {
            let limit = MAX_INPUT_BYTES >> 20;
            return Err(Error::new(format!("{name} is larger than the limit of {limit} MiB")));
        }
        match String::from_utf8(bytes) {
            Ok(text) => Ok(Self::new(name, text)),
            Err(invalid) => {
                let shown = Self::new(name, String::from_utf8_lossy(invalid.as_bytes()));
                let origin = shown.at(invalid.utf8_error().valid_up_to());
                Err(Error::at(&origin, "the file is not UTF-8").with_help("save it as UTF-8"))
            }
        }
    }

    /// The place `offset` bytes into the text.
    pub fn at(self: &Arc<Self>, offset: usize) -> Origin {
        Origin(Some(Place { source: Arc::clone(self), offset }))
    }

    fn characters_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let before_block = self.characters_before_block.get_or_init(|| {
            let totals = bytes.chunks(BLOCK_BYTES).scan(0, |total, block| {
                *total += count_characters(block);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let block = offset / BLOCK_BYTES;
        before_block[block] + count_characters(&bytes[block * BLOCK_BYTES..offset])
    }

    fn line_starts(&self) -> &[usize] {
        let after_breaks = || self.text.match_indices('\n').map(|(at, _)| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(after_breaks()).collect())
    }
}

/// Where an item was read, if anywhere. All origins are equal: a place is no part of a meaning.
#[derive(Clone, Default)]
pub struct Origin(Option<Place>);

#[derive(Clone)]
struct Place {
    source: Arc<Source>,
    offset: usize,
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Origin {}

impl fmt::Debug for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Some(location) => write!(f, "{location}"),
            None => f.write_str("nowhere"),
        }
    }
}

impl Origin {
    pub fn file(&self) -> Option<&str> {
        self.0.as_ref().map(|place| place.source.name.as_str())
    }

    pub fn location(&self) -> Option<Location<'_>> {
        let Place { source, offset } = self.0.as_ref()?;
        let text = source.text.as_str();
        let offset = (0..=text.len().min(*offset)).rfind(|&at| text.is_char_boundary(at))?;
        let line = source.line_starts().partition_point(|&start| start <= offset);
        let line_start = source.line_starts()[line - 1];
        let line_end = source.line_starts().get(line).copied().unwrap_or(text.len());
        Some(Location {
            file: &source.name,
            line,
            column: source.characters_before(offset) - source.characters_before(line_start) + 1,
            line_text: text[line_start..line_end].trim_end_matches(['\n', '\r']),
        })
    }
}

/// A place as people count it, from 1. Displays as `file:line:column`.
pub struct Location<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    pub line_text: &'a str,
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", printable(self.file), self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::Source;

    #[test]
    fn a_line_break_belongs_to_the_line_that_it_ends() {
        let source = Source::new("f", "é\n\nb\n");
        let places = [0, 2, 3, 4, 6, 99].map(|offset| format!("{:?}", source.at(offset)));
        assert_eq!(places, ["f:1:1", "f:1:2", "f:2:1", "f:3:1", "f:4:1", "f:4:1"]);
    }

    #[test]
    fn a_column_counts_characters_on_a_line_of_any_length() {
        let source = Source::new("f", format!("a\n{}", "€".repeat(5000)));
        assert_eq!(format!("{:?}", source.at(2 + 3 * 4321)), "f:2:4322");
    }
}
