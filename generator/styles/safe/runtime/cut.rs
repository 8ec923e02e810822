//! Finds the code that stands under a mark, and takes it out of the text. All else stays as it was
//! written, comments included.

use std::ops::Range;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{AttrStyle, Attribute};

use super::condition::{Condition, Presence, Question};

/// A `#[cfg(…)]` that the generator settles. The ranges are bytes of the template.
pub struct Mark {
    pub condition: Condition,
    pub attribute: Range<usize>,
    /// The item, statement, arm, variant or field that it applies to, with all its attributes.
    pub code: Range<usize>,
}

pub fn find_marks(file: &syn::File) -> syn::Result<Vec<Mark>> {
    let mut finder = MarkFinder { enclosing: Vec::new(), marks: Vec::new() };
    file.items.iter().for_each(|item| finder.visit_item(item));
    finder.marks.into_iter().collect()
}

struct MarkFinder<'ast> {
    /// The nodes that could be cut and that the visit is within, outermost first.
    enclosing: Vec<&'ast dyn ToTokens>,
    marks: Vec<syn::Result<Mark>>,
}

macro_rules! visit_cuttable {
    ($($visit:ident($node:ty)),*) => {$(
        fn $visit(&mut self, node: &'ast $node) {
            self.enclosing.push(node);
            visit::$visit(self, node);
            self.enclosing.pop();
        }
    )*};
}

impl<'ast> Visit<'ast> for MarkFinder<'ast> {
    visit_cuttable!(
        visit_item(syn::Item),
        visit_impl_item(syn::ImplItem),
        visit_trait_item(syn::TraitItem),
        visit_stmt(syn::Stmt),
        visit_arm(syn::Arm),
        visit_variant(syn::Variant),
        visit_field(syn::Field),
        visit_field_value(syn::FieldValue)
    );

    fn visit_attribute(&mut self, attribute: &'ast Attribute) {
        if attribute.path().is_ident("cfg") {
            self.marks.extend(self.mark(attribute).transpose());
        }
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        if has_cfg(call.tokens.clone()) {
            let message = "a mark within a macro cannot be settled; mark the macro's use";
            self.marks.push(Err(syn::Error::new_spanned(&call.path, message)));
        }
    }
}

impl MarkFinder<'_> {
    fn mark(&self, attribute: &Attribute) -> syn::Result<Option<Mark>> {
        let Some(condition) = Condition::parse(&attribute.parse_args()?)? else { return Ok(None) };
        let node = self.enclosing.last().map(ToTokens::to_token_stream).unwrap_or_default();
        let leading_attributes = |input: ParseStream<'_>| {
            let attributes = Attribute::parse_outer(input)?;
            input.parse::<TokenStream>().map(|_| attributes)
        };
        let range = attribute.span().byte_range();
        let leading = leading_attributes.parse2(node.clone())?;
        if !matches!(attribute.style, AttrStyle::Outer)
            || leading.iter().all(|own| own.span().byte_range() != range)
        {
            let message = "a mark belongs on an item, a statement, an arm, a variant or a field";
            return Err(syn::Error::new_spanned(attribute, message));
        }
        Ok(Some(Mark { condition, attribute: range, code: node.span().byte_range() }))
    }
}

fn has_cfg(tokens: TokenStream) -> bool {
    let mut follows_cfg = false;
    tokens.into_iter().any(|token| {
        let is_cfg = matches!(&token, TokenTree::Ident(name) if name == "cfg");
        let is_call = std::mem::replace(&mut follows_cfg, is_cfg);
        matches!(token, TokenTree::Group(group) if is_call || has_cfg(group.stream()))
    })
}

/// Text to add at a byte of the template, unless the code there is cut.
pub struct Insertion {
    pub at: usize,
    pub text: String,
}

/// `text` from `start` on, with each of `marks` settled.
pub fn cut(
    text: &str,
    start: usize,
    marks: &[Mark],
    insertions: Vec<Insertion>,
    answer: &dyn Fn(&Question) -> Presence,
) -> String {
    let edit = |mark: &Mark| match mark.condition.settle(answer) {
        Presence::Always => (whole_lines(text, mark.attribute.clone()), String::new()),
        Presence::If(predicate) => (mark.attribute.clone(), format!("#[cfg({predicate})]")),
        Presence::Never => {
            (with_comments(text, whole_lines(text, mark.code.clone())), String::new())
        }
    };
    let mut edits: Vec<_> = marks.iter().map(edit).collect();
    edits.extend(insertions.into_iter().map(|Insertion { at, text }| (at..at, text)));
    edits.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));

    let mut kept = String::new();
    let mut position = start;
    for (range, replacement) in edits {
        // An edit that starts earlier lies within code that is gone already.
        if range.start >= position {
            append_without_gap(&mut kept, &text[position..range.start]);
            kept += &replacement;
            position = range.end;
        }
    }
    append_without_gap(&mut kept, &text[position..]);
    kept
}

/// Grows `range` over its comma, and over its lines if nothing else is on them.
fn whole_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let before = text[..range.start].trim_end_matches(' ');
    let after = text[range.end..].strip_prefix(',').unwrap_or(&text[range.end..]);
    match after.strip_prefix('\n') {
        Some(rest) if before.ends_with('\n') => before.len()..text.len() - rest.len(),
        _ => range.start..text.len() - after.len(),
    }
}

/// Grows `range` over the comment lines just above it, which syn does not see.
fn with_comments(text: &str, range: Range<usize>) -> Range<usize> {
    let above = text[..range.start].split_inclusive('\n').rev();
    let comments = above.take_while(|line| line.trim_start().starts_with("// "));
    range.start - comments.map(str::len).sum::<usize>()..range.end
}

/// Cutting must not leave two blank lines together, nor one just inside a brace.
fn append_without_gap(kept: &mut String, mut more: &str) {
    if kept.ends_with("\n\n") || kept.ends_with("{\n") {
        more = more.trim_start_matches('\n');
    }
    if kept.ends_with("\n\n") && more.trim_start().starts_with('}') {
        kept.pop();
    }
    *kept += more;
}
