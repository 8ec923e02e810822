//! Cuts from Rust's tokens what is no part of an API: docs, and the bodies of functions.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

/// Brackets within brackets.
const MAX_DEPTH: usize = 48;
/// Tokens in one declaration that may each take the parser a level deeper.
const MAX_NESTING_TOKENS: usize = 400;

/// The tokens without doc comments and with empty bodies, which are parsed several times as
/// quickly. Each body is handed to `visit_body`. Macros stay whole until they are expanded.
pub fn outline(
    tokens: TokenStream,
    visit_body: &mut impl FnMut(TokenStream),
) -> syn::Result<TokenStream> {
    let outline = cut(tokens, 0, visit_body)?;
    check_nesting(outline.clone())?;
    Ok(outline)
}

fn cut(
    tokens: TokenStream,
    depth: usize,
    visit_body: &mut impl FnMut(TokenStream),
) -> syn::Result<TokenStream> {
    let mut kept: Vec<TokenTree> = Vec::new();
    let mut awaits_body = false;
    for token in tokens {
        match (&token, &kept[..]) {
            (TokenTree::Group(group), [.., hash]) if is_mark(hash, '#') && is_doc(group) => {
                kept.pop();
                continue;
            }
            (TokenTree::Group(group), _) if group.delimiter() == Delimiter::Brace => {
                let inside = if std::mem::take(&mut awaits_body) {
                    visit_body(group.stream());
                    TokenStream::new()
                } else if kept.iter().rev().take(2).any(|before| is_mark(before, '!')) {
                    group.stream()
                } else if depth < MAX_DEPTH {
                    cut(group.stream(), depth + 1, visit_body)?
                } else {
                    return Err(too_deep(group.span()));
                };
                let mut braces = Group::new(Delimiter::Brace, inside);
                braces.set_span(group.span());
                kept.push(braces.into());
                continue;
            }
            (TokenTree::Ident(_), [.., TokenTree::Ident(keyword)]) if keyword == "fn" => {
                awaits_body = true;
            }
            _ if is_mark(&token, ';') => awaits_body = false,
            _ => {}
        }
        kept.push(token);
    }
    Ok(kept.into_iter().collect())
}

pub fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// Whether the brackets hold `doc = …`. `doc(hidden)` stays, since it takes an item out of the API.
fn is_doc(brackets: &Group) -> bool {
    let mut tokens = brackets.stream().into_iter();
    matches!(tokens.next(), Some(TokenTree::Ident(name)) if name == "doc")
        && tokens.next().is_some_and(|token| is_mark(&token, '='))
}

/// syn recurses without a limit, and not only into brackets: `&&&&T` is four levels deep.
pub fn check_nesting(tokens: TokenStream) -> syn::Result<()> {
    check_within(tokens, 0, 0)
}

/// `outer` counts the tokens of the declaration that stand before the brackets around `tokens`.
fn check_within(tokens: TokenStream, depth: usize, outer: usize) -> syn::Result<()> {
    let mut run = 0;
    let mut open_angles = 0_usize;
    for token in tokens {
        if depth >= MAX_DEPTH || outer + run > MAX_NESTING_TOKENS {
            return Err(too_deep(token.span()));
        }
        match &token {
            TokenTree::Group(group) => {
                check_within(group.stream(), depth + 1, outer + run)?;
                run = if group.delimiter() == Delimiter::Brace && open_angles == 0 {
                    0
                } else {
                    run + 1
                };
            }
            TokenTree::Punct(punct) => match punct.as_char() {
                ';' => (run, open_angles) = (0, 0),
                ',' if open_angles == 0 => run = 0,
                ',' | ':' | '#' | '$' => {}
                '<' => (run, open_angles) = (run + 1, open_angles + 1),
                '>' => open_angles = open_angles.saturating_sub(1),
                _ => run += 1,
            },
            _ => run += 1,
        }
    }
    Ok(())
}

fn too_deep(span: Span) -> syn::Error {
    let cause = format!(
        "the code nests past the limit of {MAX_DEPTH} brackets or {MAX_NESTING_TOKENS} tokens"
    );
    syn::Error::new(span, cause)
}

/// Every token that is no group, in order. It needs no recursion, so any depth is safe.
pub fn leaves(tokens: TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut open = vec![tokens.into_iter()];
    std::iter::from_fn(move || {
        loop {
            match open.last_mut()?.next() {
                Some(TokenTree::Group(group)) => open.push(group.stream().into_iter()),
                Some(leaf) => return Some(leaf),
                None => drop(open.pop()),
            }
        }
    })
}
