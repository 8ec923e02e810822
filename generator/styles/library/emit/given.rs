//! The Rust type of a value that C gives, and the code that converts it.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::spelling::{c_function, destructor, number, reference, wrapper_type};
use crate::contract::Position;
use crate::styles::library::plan::{Element, Extent, Given, Hold, Pointer, Target};

/// Gives the `usize` for an extent.
pub type Measure<'m> = &'m dyn Fn(&Extent) -> TokenStream;

/// The `usize` for an extent. `count` spells a member, and `arguments` are those of the call.
pub fn length(
    extent: &Extent,
    count: &dyn Fn(Position) -> TokenStream,
    arguments: &[TokenStream],
) -> TokenStream {
    let count = match extent {
        Extent::Fixed(count) => return number(*count as i64),
        Extent::Count(at) => count(*at),
        Extent::Function(name) => {
            let function = c_function(name);
            quote!(#function(#(#arguments),*))
        }
    };
    quote!(convert::length(#count))
}

/// Whether the code of [`Emitter::converted`] is an `Option` even if the pointer is never null.
pub fn is_checked_for_null(pointer: &Pointer<'_>) -> bool {
    matches!(pointer.target, Target::Object(_) | Target::Text | Target::One(_))
}

impl Emitter<'_, '_> {
    /// `lent` is the lifetime of what is only lent, and `kept` that of what an owned object borrows.
    pub(super) fn given_type(
        &self,
        given: &Given<'_>,
        lent: &TokenStream,
        kept: &TokenStream,
    ) -> TokenStream {
        let Pointer { target, hold, is_optional, .. } = match given {
            Given::Value(ty) => return self.ty(ty),
            Given::Flag => return quote!(bool),
            Given::Length => return quote!(usize),
            Given::Pointer(pointer) => pointer,
        };
        let lifetime = if *hold == Hold::Forever { &quote!('static) } else { lent };
        let and = reference(lifetime);
        let is_own = matches!(hold, Hold::Copied | Hold::Owned(_));
        let element = |element: &Element| self.element(element, lifetime);
        let ty = match target {
            Target::Object(object) if is_own => wrapper_type(&object.wrapper, kept),
            Target::Object(object) | Target::Objects(object, _) => {
                let object = wrapper_type(&object.wrapper, lifetime);
                let one = quote!(Borrowed<#lifetime, #object>);
                if matches!(target, Target::Objects(..)) { quote!(Vec<#one>) } else { one }
            }
            Target::Text if is_own => quote!(CString),
            Target::Text => quote!(#and CStr),
            Target::Texts(Some(_)) => quote!(Vec<Option<#and CStr>>),
            Target::Texts(None) => quote!(Vec<#and CStr>),
            Target::One(own) => {
                let element = element(own);
                if is_own { element } else { quote!(#and #element) }
            }
            Target::Slice(own, _) => {
                let element = element(own);
                if is_own { quote!(Vec<#element>) } else { quote!(#and [#element]) }
            }
            Target::Buffer { element: own, .. } => {
                let element = element(own);
                quote!(#and mut [#element])
            }
        };
        if *is_optional { quote!(Option<#ty>) } else { ty }
    }

    /// The Rust value for the C value `raw`. `what` names it, should it be null against its contract.
    pub(super) fn given_value(
        &self,
        given: &Given<'_>,
        raw: &TokenStream,
        what: &str,
        measure: Measure<'_>,
    ) -> TokenStream {
        match given {
            Given::Value(_) => raw.clone(),
            Given::Flag => quote!(#raw != 0),
            Given::Length => quote!(convert::length(#raw)),
            Given::Pointer(pointer) => {
                let value = self.converted(pointer, raw, what, measure);
                match (is_checked_for_null(pointer), pointer.is_optional) {
                    (true, false) => quote!(convert::not_null(#value, #what)),
                    (false, true) => quote!((!#raw.is_null()).then(|| #value)),
                    _ => value,
                }
            }
        }
    }

    pub(super) fn converted(
        &self,
        pointer: &Pointer<'_>,
        raw: &TokenStream,
        what: &str,
        measure: Measure<'_>,
    ) -> TokenStream {
        let start = |element: &Element| match element {
            Element::Plain(_) => raw.clone(),
            _ => {
                let element = self.element(element, &quote!('_));
                quote!(#raw.cast::<#element>())
            }
        };
        let free = if let Hold::Owned(function) = &pointer.hold {
            Some(destructor(function))
        } else {
            None
        };
        let is_copied = pointer.hold == Hold::Copied;
        match (&pointer.target, free) {
            (Target::Object(object), free) => {
                let name = &object.wrapper.name;
                match free {
                    Some(free) => quote!(unsafe { Handle::new(#raw, Some(#free)) }.map(#name)),
                    None => {
                        quote!(unsafe { Handle::new(#raw, None) }.map(#name).map(Borrowed::new))
                    }
                }
            }
            (Target::Objects(object, extent), _) => {
                let name = &object.wrapper.name;
                let length = measure(extent);
                quote!(unsafe { handle::borrow_each(#raw.cast(), #length, #name, #what) })
            }
            (Target::Text, Some(free)) => {
                quote!(unsafe { convert::taken_string(#raw.cast(), #free) })
            }
            (Target::Text, None) if is_copied => {
                quote!(unsafe { convert::copied_string(#raw.cast()) })
            }
            (Target::Text, None) => quote!(unsafe { convert::string(#raw.cast()) }),
            (Target::Texts(None), _) => quote!(unsafe { convert::terminated_strings(#raw.cast()) }),
            (Target::Texts(Some(extent)), _) => {
                let length = measure(extent);
                quote!(unsafe { convert::strings(#raw.cast(), #length) })
            }
            (Target::One(element), _) => {
                let start = start(element);
                let copy = is_copied.then(|| quote!(.copied()));
                quote!(unsafe { #start.as_ref() } #copy)
            }
            (Target::Slice(element, extent), free) => {
                let start = start(element);
                let length = measure(extent);
                match free {
                    Some(free) => quote!(unsafe { convert::taken_slice(#start, #length, #free) }),
                    None if is_copied => {
                        quote!(unsafe { convert::slice(#start, #length) }.to_vec())
                    }
                    None => quote!(unsafe { convert::slice(#start, #length) }),
                }
            }
            (Target::Buffer { element, extent, is_cleared }, _) => {
                let start = start(element);
                let length = measure(extent);
                quote!(unsafe { convert::slice_mut(#start, #length, #is_cleared) })
            }
        }
    }
}
