//! C's types and constants as the module `safe` spells them: behind `sys::`, so that no name clashes.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::Emitter;
use crate::contract::library_rules::{C_FREE, constant_value};
use crate::ir::{Length, Primitive, Type, TypeKind, Value};
use crate::rust::{abi, names};
use crate::styles::library::plan::{Argument, Bounds, Element, Object, Wrapper, newtype};

/// The wrapper's type, with `lifetime` if it has one.
pub fn wrapper_type(wrapper: &Wrapper, lifetime: &TokenStream) -> TokenStream {
    let name = &wrapper.name;
    if wrapper.has_lifetime { quote!(#name<#lifetime>) } else { quote!(#name) }
}

/// `impl Name`, or `impl<'a> Name<'a>`.
pub fn implementation(wrapper: &Wrapper) -> TokenStream {
    let name = &wrapper.name;
    if wrapper.has_lifetime { quote!(impl<'a> #name<'a>) } else { quote!(impl #name) }
}

/// `&` with `lifetime`, unless that is the one which Rust assumes.
pub fn reference(lifetime: &TokenStream) -> TokenStream {
    if lifetime.to_string() == "'_" { quote!(&) } else { quote!(&#lifetime) }
}

pub fn number(value: i64) -> TokenStream {
    let magnitude = Literal::u64_unsuffixed(value.unsigned_abs());
    if value < 0 { quote!(-#magnitude) } else { quote!(#magnitude) }
}

/// A range of `i128`, which holds any C integer.
pub fn range(Bounds { min, max }: Bounds) -> TokenStream {
    let min = min.map(number);
    match max.map(number) {
        Some(max) => quote!(#min..=#max),
        None => quote!(#min..),
    }
}

/// The method of the loader's table that calls this C function.
pub fn c_function(name: &str) -> TokenStream {
    let method = names::method(name);
    quote!(library::api().#method)
}

/// The Rust function that frees a pointer with this C function.
pub fn destructor(name: &str) -> TokenStream {
    let function = names::member(name);
    if name == C_FREE { quote!(convert::free) } else { quote!(destructors::#function) }
}

impl Emitter<'_, '_> {
    pub(super) fn ty(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Named(name) => {
                let name = names::type_name(name);
                quote!(sys::#name)
            }
            Type::Pointer { to, is_const } => {
                let target = self.ty(to);
                match self.plan.api.resolve(to) {
                    Type::Function(_) => quote!(Option<#target>),
                    _ if *is_const => quote!(*const #target),
                    _ => quote!(*mut #target),
                }
            }
            Type::Array { of, length } => {
                let count = match length {
                    Length::Fixed(count) => *count as i64,
                    Length::Constant(name) => constant_value(self.plan.api, name).unwrap_or(0),
                    Length::Unspecified => 0,
                };
                let element = self.ty(of);
                let count = number(count);
                quote!([#element; #count])
            }
            Type::Function(signature) => {
                let parameters = signature.parameters.iter().map(|own| self.ty(&own.ty));
                let parameters = parameters.chain(signature.variadic.then(|| quote!(...)));
                let abi = abi(signature);
                let returns = if signature.never_returns {
                    quote!(-> !)
                } else {
                    self.returns(&signature.returns)
                };
                quote!(unsafe extern #abi fn(#(#parameters),*) #returns)
            }
            Type::Void | Type::Primitive(_) | Type::Record(_) => self.context.ty(ty),
        }
    }

    /// `-> Type`, or nothing for `void`.
    pub(super) fn returns(&self, ty: &Type) -> TokenStream {
        let spelled = self.ty(ty);
        if *self.plan.api.resolve(ty) == Type::Void { quote!() } else { quote!(-> #spelled) }
    }

    pub(super) fn element(&self, element: &Element, lifetime: &TokenStream) -> TokenStream {
        match element {
            Element::Byte => quote!(u8),
            Element::Plain(ty) => self.ty(ty),
            Element::View(view) => wrapper_type(view, lifetime),
        }
    }

    /// What a pointer to the object points to.
    pub(super) fn pointee_of(&self, object: &Object<'_>) -> TokenStream {
        let ty = Type::named(object.ty.identity);
        match self.plan.api.definition(&ty) {
            Some(TypeKind::Handle { tag }) => {
                let target = names::handle_target(self.plan.api, tag);
                quote!(sys::#target)
            }
            Some(TypeKind::Alias(Type::Pointer { .. })) => quote!(c_void),
            _ => self.ty(&ty),
        }
    }

    /// A value of `ty` from its integer.
    pub(super) fn wrap(&self, ty: &Type, integer: TokenStream) -> TokenStream {
        match newtype(self.plan.api, ty).map(names::value) {
            Some(name) => quote!(sys::#name(#integer)),
            None => integer,
        }
    }

    /// Null or zero. A struct is zeroed by its `Default`, if it is ours.
    pub(super) fn zero(&self, ty: &Type) -> TokenStream {
        let api = self.plan.api;
        match api.resolve(ty) {
            Type::Void => quote!(()),
            Type::Primitive(Primitive::Bool) => quote!(false),
            Type::Primitive(primitive) if primitive.is_float() => quote!(0.0),
            Type::Primitive(_) => self.wrap(ty, quote!(0)),
            _ if api.callback(ty).is_some() => quote!(None),
            Type::Pointer { is_const: true, .. } => quote!(core::ptr::null()),
            Type::Pointer { .. } => quote!(core::ptr::null_mut()),
            other if matches!(api.definition(other), Some(TypeKind::Handle { .. })) => {
                quote!(core::ptr::null_mut())
            }
            _ => quote!(unsafe { core::mem::zeroed() }),
        }
    }

    pub(super) fn argument(&self, ty: &Type, argument: &Argument) -> TokenStream {
        let api = self.plan.api;
        let constant = match argument {
            Argument::Zero => return self.zero(ty),
            Argument::Number(value) => return self.wrap(ty, number(*value)),
            Argument::Constant(name) => api.constants.get(name),
        };
        let Some(constant) = constant else { return self.zero(ty) };
        let name = names::value(&constant.name).into_token_stream();
        match &constant.value {
            // Rust allows no constant that is a made-up pointer to a function, so `sys` has a function.
            Value::Typed { ty, initializer }
                if api.callback(ty).is_some() && !initializer.is_zero() =>
            {
                quote!(sys::#name())
            }
            Value::Typed { .. } => quote!(sys::#name),
            Value::Bytes(_) => quote!(sys::#name.as_ptr().cast()),
            _ => {
                let own = self.context.constant_type(constant);
                let integer = self.context.unwrap(&own, quote!(sys::#name));
                let is_same = api.primitive(&own) == api.primitive(ty);
                self.wrap(ty, if is_same { integer } else { quote!(#integer as _) })
            }
        }
    }
}
