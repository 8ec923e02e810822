//! Comments within generated function bodies.
//!
//! Tokens cannot hold a comment, so one travels as a marked doc attribute until it is formatted.

use proc_macro2::TokenStream;
use quote::quote;

const MARK: &str = "% ";
/// What fits in a line of 100 columns within a method.
const WIDTH: usize = 89;

/// A `//` comment for the statement that follows it. It must not hold text from an input.
pub fn comment(text: &str) -> TokenStream {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() - MARK.len() + word.len() < WIDTH => {
                *line += &format!(" {word}")
            }
            _ => lines.push(format!("{MARK}{word}")),
        }
    }
    quote!(#(#[doc = #lines])*)
}

/// Turns the marked doc comments in formatted code into plain ones.
pub fn restore_comments(formatted: String) -> String {
    const MARKED: &str = "///% ";
    if !formatted.contains(MARKED) {
        return formatted;
    }
    let restore = |line: &str| match line.trim_start().starts_with(MARKED) {
        true => line.replacen(MARKED, "// ", 1),
        false => line.to_owned(),
    };
    formatted.split_inclusive('\n').map(restore).collect()
}
