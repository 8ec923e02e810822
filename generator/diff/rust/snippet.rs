//! Pieces of Rust, which are compared as tokens and formatted only if they reach a report.

use std::fmt;

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::outline::check_nesting;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Snippet {
    tokens: String,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// An item that ends with a semicolon.
    Item,
    /// An item without its braces, such as the signature of a function.
    Header,
    Type,
    Expression,
    Field,
    Variant,
    Bound,
    /// No Rust.
    Text,
}

impl Form {
    /// What makes a whole item of it, spelled as the formatter will spell it.
    fn surroundings(self) -> [&'static str; 2] {
        match self {
            Self::Item | Self::Text => ["", ";"],
            Self::Header => ["", "{}"],
            Self::Type => ["type T =", ";"],
            Self::Expression => ["const C: T =", ";"],
            Self::Field => ["struct S {", "}"],
            Self::Variant => ["enum E {", "}"],
            Self::Bound => ["impl T\nwhere", "{}"],
        }
    }
}

impl Snippet {
    pub fn new(form: Form, tokens: impl ToTokens) -> Self {
        Self { tokens: tokens.into_token_stream().to_string(), form }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self { tokens: text.into(), form: Form::Text }
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.tokens.split(|c: char| !c.is_alphanumeric() && c != '_').any(|own| own == word)
    }

    /// Formatted, with the line breaks and what goes with them taken out again.
    pub fn on_one_line(&self) -> String {
        let text = self.to_string();
        let mut line = String::new();
        for part in text.lines().map(str::trim) {
            if part.starts_with([')', '>', ']']) {
                line.truncate(line.trim_end_matches(',').len());
            } else if !line.is_empty() && !line.ends_with(['(', '<', '[']) {
                line.push(' ');
            }
            line += part;
        }
        line
    }

    fn formatted(&self) -> Option<String> {
        let [before, after] = self.form.surroundings();
        let item = format!("{before} {} {after}", self.tokens);
        // With its aliases written out, it may nest deeper than anything that was read.
        let item: TokenStream = item.parse().ok()?;
        check_nesting(item.clone()).ok()?;
        let text = prettyplease::unparse(&syn::parse2(item).ok()?);
        let inner = text.trim().strip_prefix(before)?.strip_suffix(after)?;
        Some(inner.trim().trim_end_matches(',').to_owned())
    }
}

impl fmt::Display for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let formatted = if self.form == Form::Text { None } else { self.formatted() };
        f.write_str(formatted.as_deref().unwrap_or(&self.tokens))
    }
}
