//! Doc comments. They are kept as text, since parsing them as attributes would double the work.

use crate::diagnostic::printable;

/// Prose is wrapped at this many characters, which leaves room for two levels of indentation.
const WIDTH: usize = 88;

/// The Markdown of a doc comment.
#[derive(Clone, Debug, Default)]
pub struct Docs(String);

impl Docs {
    pub fn none() -> Self {
        Self::default()
    }

    /// Starts with a paragraph; see [`Self::paragraph`].
    pub fn new(markdown: impl AsRef<str>) -> Self {
        Self::none().paragraph(markdown)
    }

    /// Adds a paragraph of our own Markdown, wrapped. Prose from an input goes to [`Self::text`].
    pub fn paragraph(mut self, markdown: impl AsRef<str>) -> Self {
        self.separate();
        let mut column = 0;
        for word in markdown.as_ref().split_whitespace() {
            // At the start of a line, punctuation could open a list, a quote or a heading.
            let may_start_line = word.starts_with(|c: char| c.is_alphabetic() || "`[(".contains(c));
            if column > 0 && column + 1 + word.len() > WIDTH && may_start_line {
                self.0.push('\n');
                column = 0;
            } else if column > 0 {
                self.0.push(' ');
                column += 1;
            }
            self.0.push_str(word);
            column += word.len();
        }
        self
    }

    /// Adds our own Markdown with its line breaks as they are, for lists and tables.
    pub fn lines(mut self, markdown: impl AsRef<str>) -> Self {
        self.separate();
        self.0.push_str(markdown.as_ref().trim_end());
        self
    }

    /// Adds prose from an input. If any of it could be read as markup, it is set as a text block.
    pub fn text(self, prose: &str) -> Self {
        let prose = printable(prose.trim());
        let is_plain = |line: &str| {
            (line.is_empty() || line.starts_with(char::is_alphabetic))
                && !line.contains("://")
                && line.chars().all(|c| c.is_alphanumeric() || " .,;:'\"()/%?!+=-".contains(c))
        };
        match prose.lines().all(is_plain) {
            _ if prose.is_empty() => self,
            true => self.lines(prose),
            false => self.code("text", &prose),
        }
    }

    /// Adds a code block that nothing within `code` can end.
    pub fn code(self, language: &str, code: &str) -> Self {
        let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(3.max(longest_run + 1));
        self.lines(format!("{fence}{language}\n{code}\n{fence}"))
    }

    fn separate(&mut self) {
        if !self.0.is_empty() {
            self.0.push_str("\n\n");
        }
    }

    /// Writes each line behind `marker`, such as `///`.
    pub fn write(&self, out: &mut String, marker: &str) {
        for line in self.0.lines() {
            out.push_str(marker);
            if !line.is_empty() {
                out.push(' ');
                out.push_str(line.trim_end());
            }
            out.push('\n');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(docs: Docs) -> String {
        let mut out = String::new();
        docs.write(&mut out, "///");
        out
    }

    #[test]
    fn plain_prose_stays_a_paragraph() {
        assert_eq!(written(Docs::new("A.").text("Frees it.")), "/// A.\n///\n/// Frees it.\n");
    }

    #[test]
    fn prose_cannot_open_a_doctest() {
        assert_eq!(
            written(Docs::none().text("```\npanic!()\r```")),
            "/// ````text\n/// ```\n/// panic!()\u{fffd}```\n/// ````\n"
        );
    }

    #[test]
    fn wrapping_never_starts_a_list() {
        let docs = Docs::new(format!("{} - b", "a".repeat(WIDTH)));
        assert!(written(docs).ends_with("a -\n/// b\n"));
    }
}
