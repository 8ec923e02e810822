//! Turns tokens into formatted Rust, and modules into files.

mod code;
mod comment;
mod docs;
mod markdown;
mod module;

pub use code::{Code, Members};
pub use comment::comment;
pub use docs::Docs;
pub use markdown::{Link, Links, Target, markdown};
pub use module::{Module, Part};

/// Indents each line that is not empty by one level.
fn push_indented(out: &mut String, text: &str) {
    for line in text.lines() {
        if !line.is_empty() {
            out.push_str("    ");
        }
        out.push_str(line);
        out.push('\n');
    }
}
