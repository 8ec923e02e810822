//! What an output says of experimental extensions outside its declarations.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};

use super::outline::leaves;

/// The revisions that a driver may have, by extension.
pub type Revisions = BTreeMap<String, BTreeSet<String>>;

/// Finds where the body of a function says which revisions of an extension the safe style accepts.
///
/// That is `Need::Experimental { name: "x", revisions: &[Version::new(0, 9, 8)] }`, or in the output
/// of the first release, `has_revision("x", 0, 9, 8)`.
pub fn find_revisions(body: TokenStream, revisions: &mut Revisions) {
    let mut open = vec![body];
    while let Some(tokens) = open.pop() {
        let mut is_mention = false;
        for token in tokens {
            match &token {
                TokenTree::Group(group) if is_mention => add_mention(group.stream(), revisions),
                TokenTree::Group(group) => open.push(group.stream()),
                _ => {}
            }
            is_mention = matches!(&token, TokenTree::Ident(name) if name == "Experimental" || name == "has_revision");
        }
    }
}

/// The literals of a mention are the extension's name, and then three numbers for each revision.
fn add_mention(mention: TokenStream, revisions: &mut Revisions) {
    let literals = leaves(mention).filter(|token| matches!(token, TokenTree::Literal(_)));
    let literals: Vec<_> = literals.map(|token| token.to_string()).collect();
    if let [name, numbers @ ..] = &literals[..]
        && let Ok(name) = syn::parse_str::<syn::LitStr>(name)
    {
        let accepted = numbers.chunks(3).map(|revision| revision.join("."));
        revisions.entry(name.value()).or_default().extend(accepted);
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
