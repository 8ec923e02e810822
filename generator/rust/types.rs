//! C types and signatures in Rust. Names are bare: the code stands where those of `sys` are in scope.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use super::Context;
use crate::ir::{Constant, Convention, Length, Primitive, Signature, Type};
use crate::rust::names;

/// The name of the Rust type that has the same ABI on every target.
pub fn primitive_name(primitive: Primitive) -> &'static str {
    use Primitive::*;
    match primitive {
        Bool => "bool",
        Char => "c_char",
        SignedChar => "c_schar",
        UnsignedChar => "c_uchar",
        Short => "c_short",
        UnsignedShort => "c_ushort",
        Int => "c_int",
        UnsignedInt => "c_uint",
        Long => "c_long",
        UnsignedLong => "c_ulong",
        LongLong => "c_longlong",
        UnsignedLongLong => "c_ulonglong",
        Float => "f32",
        Double => "f64",
        I8 => "i8",
        U8 => "u8",
        I16 => "i16",
        U16 => "u16",
        I32 => "i32",
        U32 => "u32",
        I64 => "i64",
        U64 => "u64",
        Size | Uintptr => "usize",
        Ssize | Ptrdiff | Intptr => "isize",
    }
}

impl Context<'_> {
    pub fn ty(&self, ty: &Type) -> TokenStream {
        match ty {
            // A record has its name by now: see `plan::records`.
            Type::Void | Type::Record(_) => quote!(c_void),
            Type::Primitive(primitive) => {
                Ident::new(primitive_name(*primitive), Span::call_site()).into_token_stream()
            }
            Type::Named(name) => names::type_name(name).into_token_stream(),
            Type::Pointer { to, is_const } => {
                let target = self.ty(to);
                match self.api.resolve(to) {
                    // Rust's function types are pointers already, but never null.
                    Type::Function(_) => quote!(Option<#target>),
                    _ if *is_const => quote!(*const #target),
                    _ => quote!(*mut #target),
                }
            }
            Type::Array { of, length } => {
                let element = self.ty(of);
                let length = self.length(length);
                quote!([#element; #length])
            }
            Type::Function(signature) => self.function_pointer(signature),
        }
    }

    fn length(&self, length: &Length) -> TokenStream {
        match length {
            Length::Fixed(count) => Literal::u64_unsuffixed(*count).into_token_stream(),
            Length::Unspecified => quote!(0),
            Length::Constant(name) => self.constant_as(name, &Type::Primitive(Primitive::Size)),
        }
    }

    /// The type that a numeric constant has in Rust.
    pub fn constant_type(&self, constant: &Constant) -> Type {
        constant.types.first().map_or(Type::Primitive(constant.c_type), Type::named)
    }

    /// A constant as a value of `ty`, with a cast only if it has another type.
    pub fn constant_as(&self, name: &str, ty: &Type) -> TokenStream {
        let own = self.api.constants.get(name).map(|constant| self.constant_type(constant));
        let name = names::value(name);
        self.convert(quote!(#name), own.as_ref().unwrap_or(ty), ty)
    }

    /// Casts an operand from one arithmetic type to another, unless they are one type in Rust.
    pub fn convert(&self, operand: TokenStream, from: &Type, to: &Type) -> TokenStream {
        let rust_name = |ty| self.api.primitive(ty).map(primitive_name);
        if rust_name(from) == rust_name(to) && self.newtype(from) == self.newtype(to) {
            return operand;
        }
        let integer = self.unwrap(from, operand);
        let cast = (rust_name(from) != rust_name(to)).then(|| self.unwrapped_type(to)).into_iter();
        self.wrap(to, quote!(#integer #(as #cast)*))
    }

    /// `unsafe extern "…" fn(…) -> …`.
    pub fn function_pointer(&self, signature: &Signature) -> TokenStream {
        let abi = abi(signature);
        let parameters = self.parameters(signature);
        let returns = self.returns(signature);
        quote!(unsafe extern #abi fn(#parameters) #returns)
    }

    /// `name: Type` for each parameter, and `...` if there may be more.
    pub fn parameters(&self, signature: &Signature) -> TokenStream {
        let names = names::signature_parameters(self.api, signature);
        let declarations = names.iter().zip(&signature.parameters).map(|(name, parameter)| {
            let ty = self.ty(&parameter.ty);
            quote!(#name: #ty)
        });
        let all = declarations.chain(signature.variadic.then(|| quote!(...)));
        quote!(#(#all),*)
    }

    /// `-> Type`, or nothing for `void`.
    pub fn returns(&self, signature: &Signature) -> TokenStream {
        if signature.never_returns {
            return quote!(-> !);
        }
        if *self.api.resolve(&signature.returns) == Type::Void {
            return quote!();
        }
        let ty = self.ty(&signature.returns);
        quote!(-> #ty)
    }
}

pub fn abi(signature: &Signature) -> &'static str {
    match signature.convention {
        // C compilers ignore any other convention on a variadic function.
        Convention::C => "C",
        Convention::System | Convention::Fastcall if signature.variadic => "C",
        Convention::System => "system",
        Convention::Fastcall => "fastcall",
        Convention::Win64 => "win64",
        Convention::Sysv64 => "sysv64",
    }
}
