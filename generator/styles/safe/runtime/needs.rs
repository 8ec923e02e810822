//! What a template needs of the API.

use std::ops::Range;

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::{Attribute, LitInt, Token};

#[derive(Default)]
pub struct Needs {
    pub required: Vec<Need>,
    /// The items that it does better with. Its uses of them are marked.
    pub wanted: Vec<String>,
    pub mirrored: Vec<MirroredStruct>,
}

/// An item that a template uses under no condition, by its C name.
#[derive(Debug, PartialEq)]
pub enum Need {
    /// The template names it.
    Named(String),
    /// The template names the struct that this handle points to.
    Handle(String),
    /// The template uses the getter, flag or shim that is made from it.
    Generated(String),
}

impl Need {
    pub fn name(&self) -> &str {
        let (Self::Named(name) | Self::Handle(name) | Self::Generated(name)) = self;
        name
    }
}

/// A C struct that a template mirrors or fills in.
pub struct MirroredStruct {
    pub name: String,
    /// In bytes, with 64-bit pointers.
    pub size: u64,
    /// The fields that it starts with.
    pub fields: Vec<String>,
}

impl Needs {
    /// Reads `#![requires(…)]`, `#![wants(…)]` or `#![mirrors(…)]`.
    pub fn add_stated(&mut self, attribute: &Attribute) -> syn::Result<()> {
        let names = || attribute.parse_args_with(name_list);
        match attribute.path().require_ident()?.to_string().as_str() {
            "requires" => self.required.extend(names()?.into_iter().map(Need::Generated)),
            "wants" => self.wanted.extend(names()?),
            "mirrors" => self.mirrored.push(attribute.parse_args_with(mirrored_struct)?),
            other => {
                return Err(syn::Error::new_spanned(attribute, format!("`{other}` is no mark")));
            }
        }
        Ok(())
    }

    /// Adds each `sys::NAME` and each `.cCommand` that stands outside the `conditional` bytes.
    pub fn add_used(&mut self, tokens: TokenStream, conditional: &[Range<usize>]) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (position, token) in tokens.iter().enumerate() {
            let name = match token {
                TokenTree::Ident(name) => name,
                TokenTree::Group(group) => {
                    self.add_used(group.stream(), conditional);
                    continue;
                }
                _ => continue,
            };
            let Some(need) = need(&tokens[..position], name, tokens.get(position + 1)) else {
                continue;
            };
            let start = name.span().byte_range().start;
            if !conditional.iter().any(|range| range.contains(&start))
                && !self.required.contains(&need)
            {
                self.required.push(need);
            }
        }
    }
}

fn need(before: &[TokenTree], name: &Ident, next: Option<&TokenTree>) -> Option<Need> {
    use TokenTree::{Group, Ident, Punct};
    let is_call = matches!(next, Some(Group(group)) if group.delimiter() == proc_macro2::Delimiter::Parenthesis);
    match before {
        [.., Ident(module), Punct(colon), Punct(_)]
            if module == "sys" && colon.as_char() == ':' && !is_call =>
        {
            let name = name.to_string();
            Some(match name.strip_prefix('_') {
                Some(handle) => Need::Handle(handle.to_owned()),
                None => Need::Named(name),
            })
        }
        // Only a C function is in camel case.
        [.., Punct(dot)] if dot.as_char() == '.' && is_call => {
            let name = name.to_string();
            (name.starts_with(char::is_lowercase) && name.contains(char::is_uppercase))
                .then_some(Need::Named(name))
        }
        _ => None,
    }
}

fn name_list(input: syn::parse::ParseStream<'_>) -> syn::Result<Vec<String>> {
    Ok(Punctuated::<Ident, Token![,]>::parse_terminated(input)?
        .iter()
        .map(Ident::to_string)
        .collect())
}

/// Reads `name, SIZE, field, field…`.
fn mirrored_struct(input: syn::parse::ParseStream<'_>) -> syn::Result<MirroredStruct> {
    let name = input.parse::<Ident>()?.to_string();
    input.parse::<Token![,]>()?;
    let size = input.parse::<LitInt>()?.base10_parse()?;
    input.parse::<Token![,]>()?;
    Ok(MirroredStruct { name, size, fields: name_list(input)? })
}
