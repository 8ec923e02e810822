//! For each input: its place in the Rust signature, the checks before the call, and what C is passed.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Emitter;
use super::spelling::{range, reference, wrapper_type};
use crate::contract::Position;
use crate::ir::{Primitive, Type};
use crate::rust::names;
use crate::styles::library::plan::{Element, Input, Passing, Taken, Tie};

/// The inputs of one shim or constructor.
pub struct Inputs<'i, 'a> {
    pub emitter: &'i Emitter<'i, 'a>,
    /// The C name that errors give.
    pub function: &'i str,
    pub inputs: &'i [Input<'a>],
    pub receiver: Option<Position>,
}

/// Statements that come before the call.
#[derive(Default)]
pub struct Preparation {
    pub code: TokenStream,
    pub can_fail: bool,
}

impl Inputs<'_, '_> {
    pub fn name(&self, at: Position) -> TokenStream {
        let name = &self.inputs[at].name;
        if self.receiver == Some(at) { quote!(self) } else { quote!(#name) }
    }

    /// The name of the function that C calls for a closure.
    pub fn trampoline(&self, at: Position) -> Ident {
        let wanted = format!("call_{}", label(&self.inputs[at]));
        names::member(&names::unique(wanted, |name| self.inputs.iter().any(|own| own.name == name)))
    }

    /// Whether the results borrow more than `self`, so that their lifetime needs a name.
    pub fn names_lifetime(&self) -> bool {
        (self.inputs.iter().enumerate())
            .any(|(at, own)| own.tie == Tie::Result && self.receiver != Some(at))
    }

    /// The lifetime of what the results borrow.
    pub fn result_lifetime(&self) -> TokenStream {
        match self.inputs.iter().any(|input| input.tie == Tie::Result) {
            true if self.names_lifetime() => quote!('r),
            true => quote!('_),
            false => quote!('static),
        }
    }

    /// The parameters that the caller sees, with the receiver first.
    pub fn declarations(&self) -> Vec<TokenStream> {
        let others = (0..self.inputs.len()).filter(|&at| self.receiver != Some(at));
        self.receiver.into_iter().chain(others).filter_map(|at| self.declaration(at)).collect()
    }

    fn declaration(&self, at: Position) -> Option<TokenStream> {
        let input = &self.inputs[at];
        let emitter = self.emitter;
        let name = self.name(at);
        let and = reference(&match input.tie {
            Tie::Call => quote!('_),
            Tie::Result => self.result_lifetime(),
            Tie::Receiver => quote!('a),
            Tie::Forever => quote!('static),
        });
        let borrow = |is_mut: bool| if is_mut { quote!(#and mut) } else { and.clone() };
        let element = |element| emitter.element(element, &quote!('_));
        let ty = match &input.taken {
            Taken::Value => emitter.ty(&input.ty),
            Taken::Flag => quote!(bool),
            Taken::Object(object, passing) => {
                let (before_name, before_type, lifetime) = match passing {
                    Passing::Shared | Passing::Mutable => {
                        (quote!(), borrow(*passing == Passing::Mutable), quote!('_))
                    }
                    Passing::Destroyed => (quote!(mut), quote!(), quote!('_)),
                    Passing::Transferred => (quote!(), quote!(), quote!('static)),
                };
                if self.receiver == Some(at) {
                    return Some(quote!(#before_name #before_type self));
                }
                let object = wrapper_type(&object.wrapper, &lifetime);
                if !input.is_optional {
                    return Some(quote!(#before_name #name: #before_type #object));
                }
                quote!(#before_type #object)
            }
            Taken::Text => quote!(#and CStr),
            Taken::Texts => quote!(&[&CStr]),
            Taken::One { element: own, is_mut } => {
                [borrow(*is_mut), element(own)].into_iter().collect()
            }
            Taken::Array { element: own, is_mut, length } => {
                let and = borrow(*is_mut);
                let element = element(own);
                let length = Literal::u64_unsuffixed(*length);
                quote!(#and [#element; #length])
            }
            Taken::Slice { element: own, is_mut } => {
                let and = borrow(*is_mut);
                let element = element(own);
                quote!(#and [#element])
            }
            Taken::Closure(callback) => emitter.closure_parameter(callback),
            _ => return None,
        };
        Some(if input.is_optional { quote!(#name: Option<#ty>) } else { quote!(#name: #ty) })
    }

    /// Every check comes before anything that changes an object.
    pub fn prepare(&self) -> Preparation {
        let function = self.function;
        let mut preparation = Preparation::default();
        for (at, input) in self.inputs.iter().enumerate() {
            let name = &input.name;
            let label = label(input);
            if !input.bounds.is_open() {
                let (value, label) = match input.taken {
                    Taken::Value => (quote!(#name), format!("`{label}`")),
                    _ => (self.length(at), format!("the length of `{label}`")),
                };
                let range = range(input.bounds);
                preparation
                    .check(quote!(convert::within(#function, #label, #value as i128, #range)?;));
            }
            if let Some(Taken::Count { of, .. }) =
                input.count.map(|count| &self.inputs[count].taken)
                && *of != at
            {
                let length = self.length(at);
                let expected = self.length(*of);
                preparation
                    .check(quote!(convert::same_length(#function, #label, #length, #expected)?;));
            }
        }
        for input in self.inputs {
            self.declare_local(input, &mut preparation);
        }
        // A count needs the length of the list, which this hides.
        for Input { name, .. } in self.inputs.iter().filter(|own| matches!(own.taken, Taken::Texts))
        {
            preparation.code.extend(quote!(let mut #name = convert::string_pointers(#name);));
        }
        preparation
    }

    fn declare_local(&self, input: &Input<'_>, preparation: &mut Preparation) {
        let emitter = self.emitter;
        let function = self.function;
        let name = &input.name;
        let pointee = match emitter.plan.api.resolve(&input.ty) {
            Type::Pointer { to, .. } => Some(&**to),
            _ => None,
        };
        let local = pointee.unwrap_or(&input.ty);
        let ty = emitter.ty(local);
        match &input.taken {
            Taken::Count { of, .. } => {
                let length = self.length(*of);
                let label = label(&self.inputs[*of]);
                let mutable = pointee.map(|_| quote!(mut));
                match emitter.plan.api.primitive(local) {
                    Some(Primitive::Size) => preparation.code.extend(quote!(let #mutable #name = #length;)),
                    _ => preparation.check(quote!(let #mutable #name: #ty = convert::count(#function, #label, #length)?;)),
                }
            }
            Taken::GivenCount | Taken::Slot(_) | Taken::Status | Taken::Message { .. } => {
                let zero = emitter.zero(local);
                preparation.code.extend(quote!(let mut #name: #ty = #zero;));
            }
            Taken::NewObject { object, freed_by } => {
                let wrapper = &object.wrapper.name;
                let mutable = freed_by.as_ref().map(|_| quote!(mut));
                preparation.code.extend(quote!(let #mutable #name = #wrapper(Handle::allocate());));
            }
            _ => {}
        }
    }

    fn length(&self, at: Position) -> TokenStream {
        let Input { name, taken, is_optional, .. } = &self.inputs[at];
        let method = if matches!(taken, Taken::Text) { quote!(count_bytes) } else { quote!(len) };
        match is_optional {
            true => quote!(#name.as_ref().map_or(0, |#name| #name.#method())),
            false => quote!(#name.#method()),
        }
    }

    /// What C is passed.
    pub fn argument(&self, at: Position) -> TokenStream {
        let input = &self.inputs[at];
        let name = self.name(at);
        let resolved = self.emitter.plan.api.resolve(&input.ty);
        let pointer = |start: TokenStream, is_mut: bool, needs_cast: bool| {
            let null =
                if is_mut { quote!(core::ptr::null_mut()) } else { quote!(core::ptr::null()) };
            let start = match (&input.taken, input.is_optional) {
                (Taken::One { .. }, true) => quote!(#name.map_or(#null, #start)),
                (Taken::One { .. }, false) => quote!(#start(#name)),
                (_, true) => quote!(#name.map_or(#null, |#name| #name.#start())),
                (_, false) => quote!(#name.#start()),
            };
            let is_const = matches!(resolved, Type::Pointer { is_const: true, .. });
            let to_mut = (!is_mut && !is_const).then(|| quote!(.cast_mut()));
            let cast = needs_cast.then(|| quote!(.cast()));
            quote!(#start #to_mut #cast)
        };
        let needs_cast = |element: &Element| !matches!(element, Element::Plain(_));
        match &input.taken {
            Taken::Value => name,
            Taken::Flag => quote!(#name.into()),
            Taken::Always(argument) => self.emitter.argument(&input.ty, argument),
            Taken::Object(_, Passing::Destroyed) => quote!(#name.0.disown()),
            Taken::Object(_, Passing::Transferred) => quote!(#name.into_raw()),
            Taken::Object(..) | Taken::NewObject { .. } => pointer(quote!(as_raw), true, false),
            Taken::Text => {
                let is_char = matches!(resolved, Type::Pointer { to, .. } if **to == Type::Primitive(Primitive::Char));
                pointer(quote!(as_ptr), false, !is_char)
            }
            Taken::Texts => pointer(quote!(as_mut_ptr), true, true),
            Taken::One { element, is_mut } => {
                let start =
                    if *is_mut { quote!(core::ptr::from_mut) } else { quote!(core::ptr::from_ref) };
                pointer(start, *is_mut, needs_cast(element))
            }
            Taken::Array { element, is_mut, .. } | Taken::Slice { element, is_mut } => {
                let start = if *is_mut { quote!(as_mut_ptr) } else { quote!(as_ptr) };
                pointer(start, *is_mut, needs_cast(element))
            }
            Taken::Count { .. } if !matches!(resolved, Type::Pointer { .. }) => name,
            Taken::Count { .. } | Taken::GivenCount | Taken::Slot(_) => quote!(&raw mut #name),
            Taken::Status | Taken::Message { .. } => quote!(&raw mut #name),
            Taken::Closure(_) => {
                let trampoline = self.trampoline(at);
                quote!(Some(#trampoline))
            }
            Taken::UserData => quote!(closures.user_data()),
        }
    }
}

impl Preparation {
    fn check(&mut self, statement: TokenStream) {
        self.code.extend(statement);
        self.can_fail = true;
    }
}

/// The name of the parameter, for a message.
pub fn label(input: &Input<'_>) -> String {
    input.name.to_string().trim_start_matches("r#").to_owned()
}
