//! Doc comments. They are kept as text, since parsing them as attributes would double the work.

use crate::diagnostic::printable;

/// Prose is wrapped at this many characters, which leaves room for two levels of indentation.
const WIDTH: usize = 88;

/// The Markdown of a doc comment.
#[derive(Clone, Debug, Default)]
pub struct Docs {
    markdown: String,
    /// The cargo feature that the item needs, where rustdoc cannot see that by itself.
    feature: Option<&'static str>,
}

impl Docs {
    pub fn none() -> Self {
        Self::default()
    }

    /// Starts with a paragraph; see [`Self::paragraph`].
    pub fn new(markdown: impl AsRef<str>) -> Self {
        Self::none().paragraph(markdown)
    }

    /// Adds a paragraph of our own Markdown, wrapped. Prose from an input goes to [`Self::text`].
    pub fn paragraph(self, markdown: impl AsRef<str>) -> Self {
        self.lines(wrap(markdown.as_ref()))
    }

    /// Adds our own Markdown with its line breaks as they are, for lists and tables.
    pub fn lines(mut self, markdown: impl AsRef<str>) -> Self {
        let markdown = markdown.as_ref().trim_end();
        if !self.markdown.is_empty() && !markdown.is_empty() {
            self.markdown.push_str("\n\n");
        }
        self.markdown.push_str(markdown);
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

    /// Has docs.rs show that the item needs this feature.
    pub fn behind(self, feature: Option<&'static str>) -> Self {
        Self { feature, ..self }
    }

    pub fn as_str(&self) -> &str {
        &self.markdown
    }

    /// Writes each line behind `marker`, such as `///`.
    pub fn write(&self, out: &mut String, marker: &str) {
        for line in self.markdown.lines() {
            out.push_str(marker);
            if !line.trim_end().is_empty() {
                out.push(' ');
                out.push_str(line.trim_end());
            }
            out.push('\n');
        }
        if let Some(feature) = self.feature {
            let indent = marker.trim_end_matches('/');
            *out += &format!("{indent}#[cfg_attr(docsrs, doc(cfg(feature = \"{feature}\")))]\n");
        }
    }
}

/// Breaks a paragraph of Markdown into lines.
pub(super) fn wrap(markdown: &str) -> String {
    let mut wrapped = String::with_capacity(markdown.len());
    let mut column = 0;
    for word in markdown.split_whitespace() {
        // At the start of a line, punctuation could open a list, a quote or a heading.
        let may_start_line = word.starts_with(|c: char| c.is_alphabetic() || "`[(".contains(c));
        if column > 0 && column + 1 + word.len() > WIDTH && may_start_line {
            wrapped.push('\n');
            column = 0;
        } else if column > 0 {
            wrapped.push(' ');
            column += 1;
        }
        wrapped.push_str(word);
        column += word.len();
    }
    wrapped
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
