//! The unit of which annotations are made.

/// A name or a glob, with its place in the file.
pub type Word = toml::Spanned<String>;
