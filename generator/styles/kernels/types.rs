//! Types of OpenCL C as Rust spells them.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::Target;
use super::comments::docs;
use super::layout::Repr;
use super::names::ident;
use crate::ir::kernel::{Member, Scalar, Type};
use crate::rust::render::Docs;

pub fn scalar(scalar: Scalar) -> TokenStream {
    match scalar {
        Scalar::Char | Scalar::SignedChar => quote!(i8),
        // A device may store any byte in a `bool`, which Rust's does not allow.
        Scalar::UChar | Scalar::Bool => quote!(u8),
        Scalar::Short => quote!(i16),
        Scalar::UShort => quote!(u16),
        Scalar::Int => quote!(i32),
        Scalar::UInt => quote!(u32),
        Scalar::Long => quote!(i64),
        Scalar::ULong => quote!(u64),
        Scalar::Half => quote!(cl::Half),
        Scalar::Float => quote!(f32),
        Scalar::Double => quote!(f64),
    }
}

pub fn number(value: u64) -> Literal {
    Literal::u64_unsuffixed(value)
}

pub fn array(element: &TokenStream, length: u64) -> TokenStream {
    let length = number(length);
    quote!([#element; #length])
}

impl Target<'_> {
    pub(super) fn ty(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Scalar(value) | Type::Atomic(value) => scalar(*value),
            Type::Vector { element, lanes } => {
                let name = format_ident!("cl_{}{lanes}", element.name());
                quote!(sys::#name)
            }
            Type::Array { element, length } => array(&self.ty(element), *length),
            Type::Defined(index) => {
                let name = ident(&self.names.definitions[*index]);
                quote!(#name)
            }
        }
    }

    /// The type of a member of a packed struct, which can hold no type with `repr(align)`.
    pub(super) fn unaligned_ty(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Vector { element, lanes } => array(&scalar(*element), lanes.next_power_of_two()),
            Type::Array { element, length } => array(&self.unaligned_ty(element), *length),
            _ if self.layouts.holds_aligned(ty) => {
                let inner = self.ty(ty);
                quote!(Unaligned<#inner>)
            }
            _ => self.ty(ty),
        }
    }

    /// The `repr` attribute of a struct or a union.
    pub(super) fn repr(&self, definition: usize) -> TokenStream {
        match self.layouts.repr(definition) {
            Repr::Plain => quote!(#[repr(C)]),
            Repr::Packed => quote!(#[repr(C, packed)]),
            Repr::Aligned(align) => {
                let align = number(align);
                quote!(#[repr(C, align(#align))])
            }
        }
    }
}

/// Makes the type `name` plain data. `reason` says why it is.
pub fn pod_impls(name: &str, reason: &str) -> String {
    format!(
        "// SAFETY: {reason}\nunsafe impl cl::bytemuck::Zeroable for {name} {{}}\n\
         // SAFETY: as above.\nunsafe impl cl::Pod for {name} {{}}"
    )
}

/// `Default` as all zeros. It cannot be derived for a long array.
pub fn default_impl(name: &str) -> TokenStream {
    let name = ident(name);
    quote! {
        impl Default for #name {
            #[inline]
            fn default() -> Self {
                cl::bytemuck::Zeroable::zeroed()
            }
        }
    }
}

/// A member's comment, and its declaration.
pub fn member_docs(target: &Target<'_>, member: &Member) -> Docs {
    let Some(name) = &member.name else {
        return docs(member.doc.as_deref(), "An anonymous union.");
    };
    let definitions = &target.program.definitions;
    let base = match member.ty.innermost() {
        Type::Defined(index) => definitions[*index].name.clone(),
        other => other.spelling(definitions),
    };
    docs(member.doc.as_deref(), format!("`{base} {name}{}`", member.ty.dimensions()))
}
