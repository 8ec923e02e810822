//! What an output says of experimental extensions outside its declarations.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

use super::outline::{is_mark, leaves};

/// The method with which the safe style refuses a driver that has another revision.
const REVISION_CHECK: &str = "has_revision";

/// The revision that a driver must have, by extension.
pub type Revisions = BTreeMap<String, String>;

/// Finds each `has_revision("name", 0, 9, 8)` in the body of a function.
pub fn find_revisions(body: TokenStream, revisions: &mut Revisions) {
    let mut tokens = leaves(body);
    while tokens.any(|token| matches!(token, TokenTree::Ident(name) if name == REVISION_CHECK)) {
        let arguments = tokens.by_ref().filter(|token| !is_mark(token, ','));
        let arguments: Vec<_> = arguments.take(4).map(|token| token.to_string()).collect();
        if let [name, numbers @ ..] = &arguments[..]
            && let Ok(name) = syn::parse_str::<syn::LitStr>(name)
        {
            revisions.insert(name.value(), numbers.join("."));
        }
    }
}

/// The bytes of a one-file output that belong to experimental extensions.
///
/// A single file has no features. There a comment heads the items of each extension, and the docs
/// say "`name` (experimental)". Comments are no tokens, so this has to look at the text.
pub fn sections(text: &str) -> Vec<Range<usize>> {
    let marks = text.match_indices("` (experimental)");
    let names: HashSet<_> = marks.filter_map(|(end, _)| text[..end].rsplit('`').next()).collect();
    let mut sections = Vec::new();
    let mut start = None;
    let mut offset = 0;
    let mut lines = text.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let stands_alone = lines.peek().is_some_and(|next| next.trim().is_empty());
        let heading = line.strip_prefix("    // ").filter(|_| stands_alone).map(str::trim);
        if heading.is_some() || line.starts_with('}') {
            sections.extend(start.map(|start| start..offset));
            start = heading.filter(|name| names.contains(name)).map(|_| offset);
        }
        offset += line.len();
    }
    sections
}
