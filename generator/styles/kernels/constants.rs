//! Macros that stand for numbers, and enums.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Target;
use super::comments::docs_or;
use super::names::{Scope, ident};
use super::types::{pod_impls, scalar};
use crate::ir::kernel::{Constant, Enumerator, Scalar, Value};
use crate::rust::render::{Code, Docs, Members};

pub fn emit(target: &Target<'_>, code: &mut Code) {
    for (constant, name) in target.program.constants.iter().zip(&target.names.constants) {
        let docs = docs_or(
            constant.doc.as_deref(),
            format!("`{}`, with the default options.", constant.name),
        );
        let ty = if constant.ty == Scalar::Bool { quote!(bool) } else { scalar(constant.ty) };
        code.constant(&docs, TokenStream::new(), &ident(name), ty, value(constant));
    }
}

fn value(constant: &Constant) -> TokenStream {
    let ty = scalar(constant.ty);
    match constant.value {
        Value::Integer(value) if constant.ty == Scalar::Bool => {
            let is_true = value != 0;
            quote!(#is_true)
        }
        Value::Integer(value) => integer(value),
        Value::Float(value) if value.is_nan() => quote!(#ty::NAN),
        Value::Float(f64::INFINITY) => quote!(#ty::INFINITY),
        Value::Float(f64::NEG_INFINITY) => quote!(#ty::NEG_INFINITY),
        Value::Float(value) => {
            // `Debug` gives the shortest digits that read back exactly, with an exponent if needed.
            let digits = match constant.ty {
                Scalar::Float => format!("{:?}", value as f32),
                _ => format!("{value:?}"),
            };
            digits.parse().unwrap_or_default()
        }
    }
}

fn integer(value: i128) -> TokenStream {
    let literal = Literal::i128_unsuffixed(value);
    quote!(#literal)
}

/// An enum is a newtype, since a device may store any integer in one.
pub fn emit_enum(docs: &Docs, name: &str, ty: Scalar, enumerators: &[Enumerator], code: &mut Code) {
    let type_name = ident(name);
    let ty = scalar(ty);
    code.item(
        docs,
        quote! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            #[repr(transparent)]
            pub struct #type_name(pub #ty);
        },
    );
    let mut scope = Scope::default();
    let mut members = Members::new();
    for enumerator in enumerators {
        let docs = docs_or(enumerator.doc.as_deref(), format!("`{}`.", enumerator.name));
        let name = scope.claim_ident(&enumerator.name);
        let value = integer(enumerator.value);
        members.associated(&docs, quote!(pub const #name: Self = Self(#value);));
    }
    code.block(&Docs::none(), quote!(impl #type_name), members);
    code.verbatim(&pod_impls(name, "it is an integer."));
}
