//! The code for pointers to plain data, and for results that come back through a pointer.

use quote::quote;

use super::method::{Method, Output, Stage};
use super::soundness::safety;
use super::types::class_type;
use crate::contract::Position;
use crate::styles::safe::plan::group::Data;
use crate::styles::safe::plan::value::{Class, Value};

impl Method<'_, '_> {
    pub fn data(&mut self, group: &Data) {
        match *group {
            Data::MutableSlice { count, at, ref element, is_sized } => {
                let name = self.name(at);
                let ty = self.emitter.value_type(element);
                self.input(at, &name, quote!(&mut [#ty]));
                let length =
                    if is_sized { quote!(size_of_val(#name)) } else { self.count(count, at) };
                self.pass(count, length);
                self.pass(at, quote!(#name.as_mut_ptr().cast()));
            }
            Data::FilledVector { count, at, ref element, is_sized, written } => {
                self.filled_vector(count, at, element, is_sized);
                written
                    .into_iter()
                    .for_each(|written| self.shorten(at, written, element, is_sized));
            }
            Data::ValueOut { at, ref value } => {
                let name = self.name(at);
                let ty = self.emitter.value_type(value);
                let why = safety("it holds only numbers.");
                self.run(
                    Stage::Prepare,
                    quote!(#why let mut #name: #ty = unsafe { std::mem::zeroed() };),
                );
                self.pass(at, quote!(ptr::from_mut(&mut #name).cast()));
                self.outputs.push(Output { value: quote!(#name), ty });
            }
            Data::ObjectOut { at, ref class, is_owned } => self.object_out(at, class, is_owned),
            Data::Reference { at, ref value, is_mutable, is_optional } => {
                self.borrowed_value(at, value, is_mutable, is_optional)
            }
            Data::OptionalText { at } => {
                let name = self.name(at);
                self.input(at, &name, quote!(Option<&str>));
                self.run(
                    Stage::Convert,
                    quote!(let #name = #name.map(|text| call.text(text)).transpose()?;),
                );
                self.pass(at, quote!(#name.as_deref().map_or(ptr::null(), CStr::as_ptr)));
            }
        }
    }

    /// The caller says how many elements it wants. Those that the driver does not write stay zero.
    fn filled_vector(&mut self, count: Position, at: Position, element: &Value, is_sized: bool) {
        let name = self.name(at);
        let count_name = self.name(count);
        let ty = self.emitter.value_type(element);
        let why = safety("an element holds only numbers.");
        self.input(count, &count_name, quote!(usize));
        self.run(
            Stage::Convert,
            quote!(#why let mut #name = unsafe { call.zeroed_list::<#ty>(#count_name)? };),
        );
        let length = if is_sized {
            quote!(size_of_val(#name.as_slice()))
        } else {
            quote!(call.count(#count_name)?)
        };
        self.run(Stage::Convert, quote!(let #count_name = #length;));
        self.pass(count, quote!(#count_name));
        self.pass(at, quote!(#name.as_mut_ptr().cast()));
        self.outputs.push(Output { value: quote!(#name), ty: quote!(Vec<#ty>) });
    }

    /// Cuts the vector to what the driver says it wrote.
    fn shorten(&mut self, list: Position, written: Position, element: &Value, is_sized: bool) {
        let list = self.name(list);
        let name = self.name(written);
        let ty = self.emitter.value_type(element);
        let len = if is_sized { quote!(#name / size_of::<#ty>()) } else { quote!(#name as _) };
        self.run(Stage::Prepare, quote!(let mut #name = 0;));
        self.pass(written, quote!(&mut #name));
        self.on_success.extend(quote!(#list.truncate(#len);));
    }

    fn object_out(&mut self, at: Position, class: &Class, is_owned: bool) {
        let name = self.name(at);
        let ty = class_type(class);
        let (why, wrap) = match is_owned {
            true => (
                safety("the object is new, and ours to release."),
                quote!(call.created(code, #name)),
            ),
            false => (
                safety("the driver lends a live object."),
                quote!(<#ty as Decode>::decode(call, #name)),
            ),
        };
        self.run(Stage::Prepare, quote!(let mut #name = ptr::null_mut();));
        self.pass(at, quote!(&mut #name));
        self.on_success.extend(quote!(#why let #name: #ty = unsafe { #wrap? };));
        self.outputs.push(Output { value: quote!(#name), ty });
    }

    fn borrowed_value(&mut self, at: Position, value: &Value, is_mutable: bool, is_optional: bool) {
        let name = self.name(at);
        let ty = self.emitter.value_type(value);
        let cast_mut = if is_mutable { quote!() } else { self.cast_mut(at) };
        let (reference, null, address) = match is_mutable {
            true => (quote!(&mut #ty), quote!(ptr::null_mut()), quote!(ptr::from_mut)),
            false => (quote!(&#ty), quote!(ptr::null()), quote!(ptr::from_ref)),
        };
        if is_optional {
            self.input(at, &name, quote!(Option<#reference>));
            self.pass(at, quote!(#name.map_or(#null, #address)#cast_mut.cast()));
        } else {
            self.input(at, &name, reference);
            self.pass(at, quote!(#address(#name)#cast_mut.cast()));
        }
    }
}
