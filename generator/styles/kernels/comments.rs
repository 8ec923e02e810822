//! The user's comments as docs.

use crate::rust::render::Docs;

/// The user's comment if there is one, and then what clbind has to say.
pub fn docs(comment: Option<&str>, ours: impl AsRef<str>) -> Docs {
    comment.map_or_else(Docs::none, from_comment).paragraph(ours)
}

/// The user's comment, or else what clbind has to say.
pub fn docs_or(comment: Option<&str>, ours: impl AsRef<str>) -> Docs {
    comment.map_or_else(|| Docs::new(ours), from_comment)
}

/// Paragraphs of prose stay prose. From the first that is laid out, as a list or a diagram is, the
/// comment is a block of text.
fn from_comment(comment: &str) -> Docs {
    let is_prose = |line: &str| {
        line.starts_with(|c: char| c.is_alphabetic() || "`\"'(".contains(c))
            && !line.contains("```")
            && !line.contains("   ")
    };
    let paragraphs: Vec<_> = comment.split("\n\n").collect();
    let count = paragraphs.iter().take_while(|text| text.lines().all(is_prose)).count();
    let (prose, rest) = paragraphs.split_at(count);
    Docs::none().annotation(&prose.join("\n\n"), &|_| None).text(&rest.join("\n\n"))
}
