//! Expands `macro_rules!`, with which the safe style makes part of its API.
//!
//! A repetition takes as much as it can and never gives any back, which serves every macro that
//! rustc finds unambiguous at each step.

use std::collections::HashMap;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};

use super::outline::is_mark;

pub struct Macro {
    rules: Vec<Rule>,
}

struct Rule {
    matcher: Vec<Piece>,
    body: Vec<Piece>,
}

enum Piece {
    Token(TokenTree),
    Group(Delimiter, Vec<Piece>),
    /// `$name:kind` in a matcher, and `$name` in a body.
    Variable {
        name: String,
        kind: String,
    },
    Repeat {
        pieces: Vec<Piece>,
        separator: Vec<TokenTree>,
        operator: char,
    },
}

#[derive(Clone)]
enum Capture {
    One(TokenStream),
    Repeated(Vec<Capture>),
}

type Captures = HashMap<String, Capture>;

impl Macro {
    /// From what stands between the braces of `macro_rules! name { … }`.
    pub fn new(tokens: TokenStream) -> Self {
        let groups: Vec<_> = (tokens.into_iter())
            .filter_map(|token| match token {
                TokenTree::Group(group) => Some(group.stream()),
                _ => None,
            })
            .collect();
        let rule = |pair: &[TokenStream]| Rule {
            matcher: pieces(pair[0].clone(), true),
            body: pieces(pair[1].clone(), false),
        };
        Self { rules: groups.chunks_exact(2).map(rule).collect() }
    }

    /// `None` if no rule matches.
    pub fn expand(&self, arguments: &TokenStream) -> Option<TokenStream> {
        self.rules.iter().find_map(|rule| {
            let mut captures = Captures::new();
            match_all(&rule.matcher, arguments.clone(), &mut captures).ok()?;
            let captures = captures.iter().map(|(name, capture)| (name.as_str(), capture));
            Some(transcribe(&rule.body, &captures.collect()))
        })
    }
}

fn pieces(tokens: TokenStream, is_matcher: bool) -> Vec<Piece> {
    let mut tokens = tokens.into_iter();
    let mut all = Vec::new();
    while let Some(token) = tokens.next() {
        let after_dollar = if is_mark(&token, '$') { tokens.next() } else { None };
        all.push(match (after_dollar, token) {
            (Some(TokenTree::Ident(name)), _) if name == "crate" => Piece::Token(name.into()),
            (Some(TokenTree::Ident(name)), _) => {
                let kind = if is_matcher { tokens.nth(1) } else { None };
                let kind = kind.map(|kind| kind.to_string()).unwrap_or_default();
                Piece::Variable { name: name.to_string(), kind }
            }
            (Some(TokenTree::Group(group)), _) => {
                let mut separator = Vec::new();
                let operator = tokens.by_ref().find_map(|token| {
                    let operator = ['*', '+', '?'].into_iter().find(|&mark| is_mark(&token, mark));
                    separator.extend(operator.is_none().then_some(token));
                    operator
                });
                let pieces = pieces(group.stream(), is_matcher);
                Piece::Repeat { pieces, separator, operator: operator.unwrap_or('*') }
            }
            (_, TokenTree::Group(group)) => {
                Piece::Group(group.delimiter(), pieces(group.stream(), is_matcher))
            }
            (_, token) => Piece::Token(token),
        });
    }
    all
}

fn variables(pieces: &[Piece]) -> Vec<&str> {
    let of_piece = pieces.iter().map(|piece| match piece {
        Piece::Token(_) => Vec::new(),
        Piece::Variable { name, .. } => vec![name.as_str()],
        Piece::Group(_, pieces) | Piece::Repeat { pieces, .. } => variables(pieces),
    });
    of_piece.flatten().collect()
}

fn match_all(pieces: &[Piece], tokens: TokenStream, captures: &mut Captures) -> syn::Result<()> {
    (|input: ParseStream<'_>| match_start(pieces, input, captures)).parse2(tokens)
}

fn match_start(
    pieces: &[Piece],
    input: ParseStream<'_>,
    captures: &mut Captures,
) -> syn::Result<()> {
    for piece in pieces {
        match piece {
            Piece::Token(token) => expect(token, input)?,
            Piece::Group(delimiter, pieces) => match input.parse()? {
                TokenTree::Group(group) if group.delimiter() == *delimiter => {
                    match_all(pieces, group.stream(), captures)?;
                }
                _ => return Err(input.error("expected brackets")),
            },
            Piece::Variable { name, kind } => {
                captures.insert(name.clone(), Capture::One(fragment(kind, input)?));
            }
            Piece::Repeat { pieces, separator, operator } => {
                let mut rounds = Vec::new();
                while *operator != '?' || rounds.is_empty() {
                    let separator = if rounds.is_empty() { &[] } else { &separator[..] };
                    let Some(round) = match_round(separator, pieces, input) else { break };
                    rounds.push(round);
                }
                if *operator == '+' && rounds.is_empty() {
                    return Err(input.error("expected one at least"));
                }
                for name in variables(pieces) {
                    let values = rounds.iter_mut().filter_map(|round| round.remove(name));
                    captures.insert(name.to_owned(), Capture::Repeated(values.collect()));
                }
            }
        }
    }
    Ok(())
}

/// One more round of a repetition. If there is none, `input` stays where it was.
fn match_round(
    separator: &[TokenTree],
    pieces: &[Piece],
    input: ParseStream<'_>,
) -> Option<Captures> {
    let ahead = input.fork();
    let mut captures = Captures::new();
    separator.iter().try_for_each(|token| expect(token, &ahead)).ok()?;
    match_start(pieces, &ahead, &mut captures).ok()?;
    if ahead.cursor() == input.cursor() {
        return None;
    }
    input.advance_to(&ahead);
    Some(captures)
}

fn expect(token: &TokenTree, input: ParseStream<'_>) -> syn::Result<()> {
    match input.parse::<TokenTree>()?.to_string() == token.to_string() {
        true => Ok(()),
        false => Err(input.error("expected another token")),
    }
}

fn fragment(kind: &str, input: ParseStream<'_>) -> syn::Result<TokenStream> {
    fn tokens_of<T: Parse + ToTokens>(input: ParseStream<'_>) -> syn::Result<TokenStream> {
        input.parse::<T>().map(T::into_token_stream)
    }
    match kind {
        "ident" => Ident::parse_any(input).map(Ident::into_token_stream),
        "ty" => tokens_of::<syn::Type>(input),
        // The invisible brackets keep its precedence, as rustc's do.
        "expr" => {
            Ok(Group::new(Delimiter::None, tokens_of::<syn::Expr>(input)?).into_token_stream())
        }
        "path" => tokens_of::<syn::Path>(input),
        "literal" => tokens_of::<syn::Lit>(input),
        "lifetime" => tokens_of::<syn::Lifetime>(input),
        "meta" => tokens_of::<syn::Meta>(input),
        "vis" => tokens_of::<syn::Visibility>(input),
        "item" => tokens_of::<syn::Item>(input),
        "pat" | "pat_param" => syn::Pat::parse_single(input).map(ToTokens::into_token_stream),
        _ => tokens_of::<TokenTree>(input),
    }
}

fn transcribe(pieces: &[Piece], captures: &HashMap<&str, &Capture>) -> TokenStream {
    let mut tokens = TokenStream::new();
    for piece in pieces {
        match piece {
            Piece::Token(token) => token.to_tokens(&mut tokens),
            Piece::Group(delimiter, pieces) => {
                Group::new(*delimiter, transcribe(pieces, captures)).to_tokens(&mut tokens);
            }
            Piece::Variable { name, .. } => {
                if let Some(Capture::One(captured)) = captures.get(name.as_str()) {
                    captured.to_tokens(&mut tokens);
                }
            }
            Piece::Repeat { pieces, separator, .. } => {
                let repeated: Vec<_> = (variables(pieces).into_iter())
                    .filter_map(|name| match captures.get(name)? {
                        Capture::Repeated(values) => Some((name, values)),
                        Capture::One(_) => None,
                    })
                    .collect();
                let rounds = repeated.iter().map(|(_, values)| values.len()).min().unwrap_or(0);
                for round in 0..rounds {
                    let mut inner = captures.clone();
                    inner.extend(repeated.iter().map(|(name, values)| (*name, &values[round])));
                    tokens.extend(separator.iter().filter(|_| round > 0).cloned());
                    tokens.extend(transcribe(pieces, &inner));
                }
            }
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::Macro;

    #[test]
    fn rules_are_tried_in_order_and_repetitions_nest() {
        let rules = "([]) => { none }; ($name:ident $(<$t:ty>)?: $([$($n:literal),*])+) => \
                     { $name $(<$t>)? $($($name $n);*)* };";
        let expand = |tokens| {
            Macro::new(rules.parse().unwrap())
                .expand(&tokens)
                .map(|t| t.to_string().replace(' ', ""))
        };
        assert_eq!(expand(quote!([])).unwrap(), "none");
        assert_eq!(expand(quote!(a<u8>: [1, 2] [3])).unwrap(), "a<u8>a1;a2a3");
        assert_eq!(expand(quote!(a:)), None);
    }
}
