//! The end of a shim that maps memory.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::ending::Ending;
use super::local::Local;
use super::method::Method;
use crate::styles::safe::plan::group::Outcome;
use crate::styles::safe::plan::shim::{MapMode, Variant};

impl Method<'_, '_> {
    fn map_mode(&self) -> MapMode {
        match self.variant {
            Variant::Mapping { mode, .. } => mode,
            _ => MapMode::Read,
        }
    }

    pub fn map_mode_tokens(&self) -> TokenStream {
        match self.map_mode() {
            MapMode::Read => quote!(MapMode::Read),
            MapMode::Write => quote!(MapMode::Write),
            MapMode::Invalidate => quote!(MapMode::Invalidate),
        }
    }

    /// The type that shows the mapping to the host. `kind` is the one that only reads.
    fn guard(&self, kind: &str) -> TokenStream {
        let mutable = format_ident!("{kind}Mut");
        let kind = format_ident!("{kind}");
        match self.map_mode() {
            MapMode::Read => quote!(#kind<T>),
            MapMode::Write => quote!(#mutable<T>),
            MapMode::Invalidate => quote!(Invalidated<T, #mutable<T>>),
        }
    }

    /// `None` if the command maps nothing.
    pub fn mapping(&self, invocation: &TokenStream) -> Option<Ending> {
        let view = Local::View;
        let event = Local::Event;
        let (guard, statements) = match self.shim.shape.outcome {
            Outcome::MappedImage { image, region } => {
                let image = self.object(image);
                let region = self.name(region);
                let pitch = Local::Pitch;
                let statements = quote! {
                    let result = #invocation;
                    let rows = #image.mapped_rows(call, #region, #pitch);
                    let mapped = #view.mapped_rows::<T>(call, code, #event, result, rows)?;
                };
                (self.guard("ImageMapping"), statements)
            }
            Outcome::MappedBuffer { buffer, .. } => {
                let area = self.area_name(buffer);
                let statements = quote! {
                    let result = #invocation;
                    let mapped = #view.mapped::<T>(call, code, #event, result, #area.size())?;
                };
                (self.guard("Mapping"), statements)
            }
            Outcome::MappedShared { at, .. } => {
                let allocation = self.name(at);
                let area = self.area_name(at);
                let statements = quote! {
                    let code = #invocation;
                    let start = #allocation.start_of(#area);
                    let mapped = #view.mapped::<T>(call, code, #event, start, #area.size())?;
                };
                (self.guard("Mapping"), statements)
            }
            _ => return None,
        };
        let why = self.why_call_is_sound(&["the reservation keeps other users of the memory out"]);
        Some(match self.blocks() {
            true => {
                Ending { code: quote!(#why unsafe { #statements mapped.finish(call) }), ty: guard }
            }
            false => Ending {
                code: quote!(#why unsafe { #statements Ok(mapped.pending(call)) }),
                ty: quote!(PendingMapping<#guard>),
            },
        })
    }
}
