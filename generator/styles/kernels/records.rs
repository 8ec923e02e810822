//! The mirrors of structs, and the other named types.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::comments::docs_or;
use super::layout::Repr;
use super::names::{Scope, ident};
use super::types::{array, default_impl, member_docs, number, pod_impls};
use super::{Target, constants, unions};
use crate::ir::kernel::{Body, Member, Record, Type};
use crate::rust::render::{Code, Docs, Members};

const UNALIGNED: &str = "\
/// A member that a packed struct places with less than its type's alignment. Copy `.0` in and out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, packed)]
pub struct Unaligned<T>(pub T);";

pub fn emit(target: &Target<'_>, code: &mut Code) {
    let definitions = &target.program.definitions;
    let mut needs_unaligned = false;
    for (index, (definition, name)) in definitions.iter().zip(&target.names.definitions).enumerate()
    {
        if let Body::Struct(record) = &definition.body
            && target.layouts.repr(index) == Repr::Packed
        {
            needs_unaligned |=
                target.homes[index].is_none()
                    && record.members.iter().map(|member| member.ty.innermost()).any(|ty| {
                        matches!(ty, Type::Defined(_)) && target.layouts.holds_aligned(ty)
                    });
        }
        if let Some(home) = &target.homes[index] {
            let is_renamed = home.path.rsplit("::").next() != Some(name);
            let renaming = if is_renamed { format!(" as {name}") } else { String::new() };
            code.verbatim(&format!("pub use {}::{}{renaming};", target.top(), home.path));
            continue;
        }
        let docs =
            |kind| docs_or(definition.doc.as_deref(), format!("The {kind} `{}`.", definition.name));
        match &definition.body {
            Body::Struct(record) => Mirror::new(target, index, record).emit(&docs("struct"), code),
            Body::Union(record) => unions::emit(target, index, record, docs("union"), code),
            Body::Enum { integer, enumerators } => {
                constants::emit_enum(&docs("enum"), name, *integer, enumerators, code);
            }
        }
    }
    if needs_unaligned {
        code.verbatim(UNALIGNED);
    }
    for (alias, name) in target.program.aliases.iter().zip(&target.names.aliases) {
        if let Some(name) = name.as_deref().map(ident) {
            let ty = target.ty(&alias.ty);
            code.item(
                &Docs::new(format!("The type `{}`.", alias.name)),
                quote!(pub type #name = #ty;),
            );
        }
    }
}

struct Mirror<'a> {
    target: &'a Target<'a>,
    index: usize,
    record: &'a Record,
    is_packed: bool,
    /// In order, with the padding.
    fields: Vec<Field<'a>>,
}

struct Field<'a> {
    name: Ident,
    ty: TokenStream,
    holds: Holds<'a>,
}

enum Holds<'a> {
    Member(&'a Member),
    Padding { size: u64 },
}

impl<'a> Mirror<'a> {
    fn new(target: &'a Target<'a>, index: usize, record: &'a Record) -> Self {
        let is_packed = target.layouts.repr(index) == Repr::Packed;
        // The user's names are claimed first, so that ours give way.
        let mut scope = Scope::default();
        let names: Vec<_> = (record.members.iter())
            .map(|member| member.name.as_deref().map(|name| scope.claim_ident(name)))
            .collect();
        let padding = |scope: &mut Scope, start: u64, end: u64| {
            (end > start).then(|| Field {
                name: scope.claim_ident(&format!("_padding_at_{start}")),
                ty: array(&quote!(u8), end - start),
                holds: Holds::Padding { size: end - start },
            })
        };
        let mut fields = Vec::new();
        let mut end = 0;
        let mut union_count = 0;
        for (member, name) in record.members.iter().zip(names) {
            fields.extend(padding(&mut scope, end, member.offset));
            let name = name.unwrap_or_else(|| {
                union_count += 1;
                scope.claim_ident(&format!("union{union_count}"))
            });
            let ty =
                if is_packed { target.unaligned_ty(&member.ty) } else { target.ty(&member.ty) };
            fields.push(Field { name, ty, holds: Holds::Member(member) });
            end = member.offset + member.size;
        }
        fields.extend(padding(&mut scope, end, record.size));
        Self { target, index, record, is_packed, fields }
    }

    fn name(&self) -> &str {
        &self.target.names.definitions[self.index]
    }

    fn members(&self) -> impl Iterator<Item = (&Field<'a>, &'a Member)> {
        self.fields.iter().filter_map(|field| match field.holds {
            Holds::Member(member) => Some((field, member)),
            Holds::Padding { .. } => None,
        })
    }

    fn emit(&self, docs: &Docs, code: &mut Code) {
        let name = ident(self.name());
        let has_padding = self.members().count() < self.fields.len();
        let comparisons = (!has_padding).then(|| quote!(, Debug, PartialEq));
        let repr = self.target.repr(self.index);
        let header = quote!(#[derive(Clone, Copy #comparisons)] #repr pub struct #name);
        code.block(docs, header, self.declarations());
        code.block(&Docs::none(), quote!(impl #name), self.constructor());
        code.item(&Docs::none(), default_impl(self.name()));
        if has_padding {
            self.emit_without_padding(code);
        }
        code.item(&Docs::none(), self.assertions());
        code.verbatim(&pod_impls(self.name(), "its fields are plain data, and leave no gap."));
    }

    fn declarations(&self) -> Members {
        let mut declarations = Members::new();
        for Field { name, ty, holds } in &self.fields {
            match holds {
                Holds::Member(member) => {
                    declarations.field(&member_docs(self.target, member), quote!(pub #name: #ty));
                }
                // `..Default::default()` needs every field to be public.
                Holds::Padding { .. } => {
                    declarations.field(&Docs::none(), quote!(#[doc(hidden)] pub #name: #ty));
                }
            }
        }
        declarations
    }

    fn constructor(&self) -> Members {
        let mut scope = Scope::default();
        let mut parameters = Vec::new();
        let mut values = Vec::new();
        for Field { name, ty, holds } in &self.fields {
            if let Holds::Padding { size } = holds {
                let zeros = array(&quote!(0), *size);
                values.push(quote!(#name: #zeros));
                continue;
            }
            let parameter =
                ident(&scope.claim_beside(&name.to_string(), &self.target.names.patterns));
            parameters.push(quote!(#parameter: #ty));
            values.push(if parameter == *name { quote!(#name) } else { quote!(#name: #parameter) });
        }
        let mut members = Members::new();
        members.associated(
            &Docs::new("Takes every member, in order."),
            quote!(#[inline] pub const fn new(#(#parameters),*) -> Self { Self { #(#values),* } }),
        );
        members
    }

    /// `Debug` and `PartialEq` that pass over the padding, in which a device may leave anything.
    fn emit_without_padding(&self, code: &mut Code) {
        let name = ident(self.name());
        let label = self.name().trim_start_matches("r#");
        let mut shown = Vec::new();
        let mut comparisons = Vec::new();
        for (Field { name, .. }, _) in self.members() {
            let label = name.to_string().trim_start_matches("r#").to_owned();
            // The braces copy a field, since there can be no reference into a packed struct.
            if self.is_packed {
                shown.push(quote!(.field(#label, &{ self.#name })));
                comparisons.push(quote!(PartialEq::eq(&{ self.#name }, &{ other.#name })));
            } else {
                shown.push(quote!(.field(#label, &self.#name)));
                comparisons.push(quote!(self.#name == other.#name));
            }
        }
        code.item(
            &Docs::none(),
            quote! {
                impl std::fmt::Debug for #name {
                    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        f.debug_struct(#label) #(#shown)* .finish()
                    }
                }
            },
        );
        code.item(
            &Docs::none(),
            quote! {
                impl PartialEq for #name {
                    #[inline]
                    fn eq(&self, other: &Self) -> bool {
                        #(#comparisons)&&*
                    }
                }
            },
        );
    }

    fn assertions(&self) -> TokenStream {
        let name = ident(self.name());
        let size = number(self.record.size);
        let offsets = self.members().map(|(Field { name: field, .. }, member)| {
            let offset = number(member.offset);
            quote!(assert!(std::mem::offset_of!(#name, #field) == #offset);)
        });
        quote!(const _: () = { assert!(size_of::<#name>() == #size); #(#offsets)* };)
    }
}
