//! Writes prose from an input as Markdown in which its text stays text.

use super::docs::{Docs, wrap};
use crate::diagnostic::printable;
use crate::ir::{Block, Phrase, Span};

/// What a C name in prose becomes.
pub struct Link {
    /// The name that the reader sees.
    pub label: String,
    pub target: Target,
}

pub enum Target {
    /// The label is itself a path that rustdoc can resolve.
    Label,
    /// A Rust path, or a URL.
    Address(String),
}

/// Finds the link for a piece of code, if it is the name of something that the reader can open.
pub type Links<'l> = &'l dyn Fn(&str) -> Option<Link>;

impl Docs {
    /// Adds the text of an annotation, in which backticks mark code and a blank line ends a paragraph.
    pub fn annotation(self, text: &str, links: Links<'_>) -> Self {
        let paragraphs = text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
        paragraphs.fold(self, |docs, paragraph| {
            docs.paragraph(markdown(&Phrase::from_backticks(paragraph), links))
        })
    }

    pub fn blocks(self, blocks: &[Block], links: Links<'_>) -> Self {
        blocks.iter().fold(self, |docs, block| match block {
            Block::Paragraph(phrase) => docs.paragraph(markdown(phrase, links)),
            Block::Listing(text) => docs.code("text", &printable(&text.replace('\t', "    "))),
            Block::List(items) => docs.lines(list(items, links)),
            Block::Table(rows) => docs.lines(table(rows, links)),
        })
    }

    /// Adds a list whose items are our own Markdown.
    pub fn bullets(self, items: impl IntoIterator<Item = String>) -> Self {
        self.lines(items.into_iter().map(|item| bullet(&wrap(&item))).collect::<String>())
    }
}

fn list(items: &[Vec<Block>], links: Links<'_>) -> String {
    items.iter().map(|item| bullet(Docs::none().blocks(item, links).as_str())).collect()
}

fn bullet(markdown: &str) -> String {
    format!("* {}\n", markdown.replace('\n', "\n  "))
}

fn table(rows: &[Vec<Phrase>], links: Links<'_>) -> String {
    let mut text = String::new();
    for (position, row) in rows.iter().enumerate() {
        for cell in row {
            let cell = markdown(cell, links).split_whitespace().collect::<Vec<_>>().join(" ");
            text += &format!("| {} ", cell.replace('|', "\\|"));
        }
        text += "|\n";
        if position == 0 {
            text += &format!("{}|\n", "|---".repeat(row.len()));
        }
    }
    text
}

/// The phrase as Markdown for the start of a line, not yet wrapped.
pub fn markdown(phrase: &Phrase, links: Links<'_>) -> String {
    let mut out = String::new();
    for span in phrase.spans() {
        match span {
            Span::Text(text) => push_text(&mut out, text),
            Span::Code(code) => match links(code) {
                None => push_code(&mut out, code),
                Some(Link { label, target: Target::Label }) => out += &format!("[`{label}`]"),
                Some(Link { label, target: Target::Address(address) }) => {
                    out += &format!("[`{label}`]({address})");
                }
            },
        }
    }
    printable(&out.replace(['\t', '\r', '\n'], " "))
}

fn push_code(out: &mut String, code: &str) {
    // Two spans that touch would make a run of backticks, which opens a longer span.
    if out.ends_with('`') {
        out.push(' ');
    }
    *out += &format!("`{}`", code.trim().replace('`', "'"));
}

fn push_text(out: &mut String, text: &str) {
    for word in text.split_inclusive(char::is_whitespace) {
        // Rustdoc would warn of a URL that is no link.
        if word.contains("://") {
            push_code(out, word);
            out.push(' ');
            continue;
        }
        let mut characters = word.chars().peekable();
        while let Some(character) = characters.next() {
            if is_markup(out, character, characters.peek().copied()) {
                out.push('\\');
            }
            out.push(character);
        }
    }
}

/// Whether Markdown would give `character` a meaning, between `before` and `next`.
fn is_markup(before: &str, character: char, next: Option<char>) -> bool {
    match character {
        '\\' | '`' | '*' | '[' | ']' | '<' | '&' | '~' => true,
        '_' => {
            !(before.ends_with(char::is_alphanumeric) && next.is_some_and(char::is_alphanumeric))
        }
        // These would change the link that they touch.
        '(' => before.ends_with(']'),
        ':' => before.trim_start().starts_with('[') && before.find(']') == Some(before.len() - 1),
        '!' => next.is_none(),
        // These would start a heading, a quote or a list.
        '#' | '>' | '-' | '+' | '=' => before.trim_start().is_empty(),
        '.' | ')' => {
            next.is_none_or(char::is_whitespace)
                && before.trim_start().bytes().all(|byte| byte.is_ascii_digit())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rendered(text: &str) -> String {
        let links = |name: &str| {
            (name == "KNOWN").then(|| Link { label: name.to_owned(), target: Target::Label })
        };
        Docs::none().annotation(text, &links).as_str().to_owned()
    }

    #[test]
    fn only_known_names_become_links() {
        assert_eq!(
            rendered("See `KNOWN`, not `other` or [x]."),
            r"See [`KNOWN`], not `other` or \[x\]."
        );
        assert_eq!(rendered("`KNOWN`: a!`KNOWN`(b)"), r"[`KNOWN`]\: a\![`KNOWN`]\(b)");
    }

    #[test]
    fn text_opens_no_block_and_no_tag() {
        assert_eq!(
            rendered("# a\n\n1. b\n\n    - c\n\n~~~\nd"),
            "\\# a\n\n1\\. b\n\n\\- c\n\n\\~\\~\\~ d"
        );
        assert_eq!(rendered("<b>a_b _c_</b> `"), r"\<b>a_b \_c\_\</b> \`");
        assert_eq!(rendered("```\npanic!()\n```"), "`panic!()`");
        assert_eq!(rendered("At http://a.b/c now"), "At `http://a.b/c` now");
    }

    #[test]
    fn the_blocks_of_an_item_are_indented_under_it() {
        let text = |text| Block::Paragraph(Phrase::from_backticks(text));
        let inner = Block::List(vec![vec![text("b")]]);
        let docs = Docs::none().blocks(&[Block::List(vec![vec![text("a"), inner]])], &|_| None);
        assert_eq!(docs.as_str(), "* a\n  \n  * b");
    }
}
