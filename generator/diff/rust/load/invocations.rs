//! Replaces each call of a macro with the items that it makes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::spanned::Spanned;
use syn::{Attribute, ImplItem};

use super::{Loader, Site};
use crate::diagnostic::{Error, Note, NoteKind, Result};
use crate::diff::rust::macros::Macro;

/// Macros of the standard library that add nothing to an API.
const HARMLESS_MACROS: [&str; 2] = ["compile_error", "thread_local"];

impl Loader<'_> {
    pub(super) fn add_macro(&mut self, item: syn::ItemMacro, site: &Site) -> Result<()> {
        if let Some(name) = &item.ident {
            self.macros.insert(name.to_string(), Macro::new(item.mac.tokens));
            return Ok(());
        }
        if item.mac.path.is_ident("include") {
            let written: syn::LitStr = item.mac.parse_body().map_err(|cause| site.error(&cause))?;
            let inner = site.enter(&item.attrs, written.span())?;
            return self.read_file(&site.path_of(&written)?, written.span(), inner);
        }
        let (tokens, inner) = self.expand(&item.mac, &item.attrs, site)?;
        let file: syn::File = self.parse(tokens, &inner)?;
        self.add_items(file.items, &inner)
    }

    /// The items of an `impl`, with those that macros make there.
    pub(super) fn expand_members(
        &mut self,
        items: Vec<ImplItem>,
        site: &Site,
    ) -> Result<Vec<ImplItem>> {
        let mut members = Vec::with_capacity(items.len());
        for item in items {
            let ImplItem::Macro(item) = item else {
                members.push(item);
                continue;
            };
            let (tokens, inner) = self.expand(&item.mac, &item.attrs, site)?;
            let block: syn::ItemImpl = self.parse(quote!(impl Any { #tokens }), &inner)?;
            members.extend(self.expand_members(block.items, &inner)?);
        }
        Ok(members)
    }

    fn expand(
        &mut self,
        call: &syn::Macro,
        attributes: &[Attribute],
        site: &Site,
    ) -> Result<(TokenStream, Site)> {
        let name = call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let span = call.path.span();
        let origin = site.origin(span);
        let tokens = match self.macros.get(&name) {
            Some(rules) => rules.expand(&call.tokens).ok_or_else(|| {
                Error::at(&origin, format!("no rule of the macro `{name}!` matches"))
            })?,
            None if HARMLESS_MACROS.contains(&name.as_str()) => TokenStream::new(),
            None => {
                let message =
                    format!("`{name}!` is defined elsewhere, so what it makes is not compared");
                self.notes.push(Note::new(NoteKind::LeftOut, &origin, message));
                TokenStream::new()
            }
        };
        Ok((tokens, Site { invocation: Some(origin), ..site.enter(attributes, span)? }))
    }
}
