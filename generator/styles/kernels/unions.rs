//! The mirrors of unions.
//!
//! A Rust union leaves bytes undefined when a short member is written, so it cannot be `Pod`. A
//! mirror is the bytes instead, with methods to read and write each member.

use quote::quote;

use super::Target;
use super::names::{Scope, ident};
use super::types::{default_impl, member_docs, number, pod_impls};
use crate::ir::kernel::Record;
use crate::rust::render::{Code, Docs, Members, comment};

pub fn emit(target: &Target<'_>, index: usize, record: &Record, docs: Docs, code: &mut Code) {
    let name = &target.names.definitions[index];
    let type_name = ident(name);
    let size = number(record.size);
    let repr = target.repr(index);
    code.item(
        &docs.paragraph("Each member is a view of the same bytes."),
        quote! {
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #repr
            pub struct #type_name { bytes: [u8; #size] }
        },
    );
    code.block(&Docs::none(), quote!(impl #type_name), accessors(target, record));
    code.item(&Docs::none(), default_impl(name));
    code.item(
        &Docs::none(),
        quote!(
            const _: () = assert!(size_of::<#type_name>() == #size);
        ),
    );
    code.verbatim(&pod_impls(name, "it is an array of bytes."));
}

fn accessors(target: &Target<'_>, record: &Record) -> Members {
    let mut scope = Scope::with(&["clone", "default"]);
    let named: Vec<_> = (record.members.iter())
        .filter_map(|member| {
            member.name.as_deref().map(|name| (member, name, scope.claim_ident(name)))
        })
        .collect();
    let mut methods = Members::new();
    for (member, name, getter) in named {
        let setter = scope.claim_ident(&format!("set_{name}"));
        let constructor = scope.claim_ident(&format!("from_{name}"));
        let ty = target.ty(&member.ty);
        let start = number(member.offset);
        let end = number(member.offset + member.size);
        let why = comment("SAFETY: the range has the size of the type, which is plain data.");
        methods.associated(
            &member_docs(target, member),
            quote! {
                #[inline]
                pub fn #getter(&self) -> #ty {
                    #why
                    unsafe { self.bytes[#start..#end].as_ptr().cast::<#ty>().read_unaligned() }
                }
            },
        );
        methods.associated(
            &Docs::new(format!("Writes `{name}`, and leaves the other bytes.")),
            quote! {
                #[inline]
                pub fn #setter(&mut self, value: #ty) {
                    #why
                    unsafe { self.bytes[#start..#end].as_mut_ptr().cast::<#ty>().write_unaligned(value) }
                }
            },
        );
        methods.associated(
            &Docs::new(format!("Has `{name}`, and zeros in the other bytes.")),
            quote! {
                #[inline]
                pub fn #constructor(value: #ty) -> Self {
                    let mut zeros = Self::default();
                    zeros.#setter(value);
                    zeros
                }
            },
        );
    }
    methods
}
