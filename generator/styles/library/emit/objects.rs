//! The type that owns each kind of object, and the functions that free what C gives.

use std::collections::BTreeSet;

use quote::quote;

use super::Emitter;
use super::spelling::{c_function, destructor, implementation, wrapper_type};
use crate::contract::Threads;
use crate::contract::library_rules::C_FREE;
use crate::rust::names;
use crate::rust::render::{Code, Docs, Members, Module};
use crate::styles::library::plan::Object;

impl<'a> Emitter<'_, 'a> {
    pub(super) fn object(&self, object: &Object<'a>, code: &mut Code) {
        let wrapper = &object.wrapper;
        let pointee = self.pointee_of(object);
        let lifetime = if wrapper.has_lifetime { quote!('a) } else { quote!('static) };
        let declared = wrapper_type(wrapper, &lifetime);
        code.item(
            &self.object_docs(object),
            quote!(#[derive(Debug)] pub struct #declared(Handle<#lifetime, #pointee>);),
        );

        let any = format!("{}{}", wrapper.name, if wrapper.has_lifetime { "<'_>" } else { "" });
        let traits: &[&str] = match object.ty.threads() {
            Threads::Local => &[],
            Threads::Send => &["Send"],
            Threads::Sync => &["Send", "Sync"],
        };
        for name in traits {
            code.verbatim(&format!(
                "// SAFETY: its annotation allows it.\nunsafe impl {name} for {any} {{}}"
            ));
        }

        let mut members = Members::new();
        self.add_raw_methods(object, &mut members);
        if let Some(steps) = self.plan.rules.library.object_messages.get(object.ty.identity) {
            let body = self.message(steps, Some(quote!(self.as_raw())));
            members.associated(
                &Docs::new("The text of its last error."),
                quote!(fn c_message(&self) -> Option<CString> { #body }),
            );
        }
        let fields = self.plan.fields.iter().find(|own| own.wrapper.identity == wrapper.identity);
        fields.inspect(|fields| self.add_fields(fields, &mut members));
        self.add_shims(Some(object.ty.identity), &mut members);
        code.block(&Docs::none(), implementation(wrapper), members);
    }

    fn add_raw_methods(&self, object: &Object<'_>, members: &mut Members) {
        let pointee = self.pointee_of(object);
        let free =
            object.ty.freed_by.map(destructor).map_or(quote!(None), |free| quote!(Some(#free)));
        members.associated(
            &Docs::new("Takes over a C pointer, unless it is null.").lines("# Safety").paragraph(
                "It must be a live object that nothing else uses or frees. Whatever it refers to must outlive it.",
            ),
            quote! {
                pub unsafe fn from_raw(_: Library, raw: *mut #pointee) -> Option<Self> {
                    unsafe { Handle::new(raw, #free) }.map(Self)
                }
            },
        );
        members.associated(
            &Docs::new("The C pointer, which stays valid as long as `self`."),
            quote!(#[inline] pub fn as_raw(&self) -> *mut #pointee { self.0.raw() }),
        );
        members.associated(
            &Docs::new(
                "Gives up the object without freeing it. Any closures that it holds are leaked.",
            ),
            quote!(pub fn into_raw(self) -> *mut #pointee { self.0.into_raw() }),
        );
    }

    /// Each destructor takes any pointer, so that the runtime can store it.
    pub(super) fn destructors(&self) -> Module {
        let contracts = self.plan.shims.iter().map(|shim| &shim.entry.contract);
        let facts = contracts.flat_map(|own| own.parameters.iter().chain([&own.result]));
        let stated = facts.filter_map(|facts| facts.freed_by.value.as_deref());
        let of_objects = self.plan.wrappers.objects.values().filter_map(|own| own.ty.freed_by);
        let mut code = Code::new();
        code.verbatim("use super::library;");
        for c_name in stated.chain(of_objects).filter(|&own| own != C_FREE).collect::<BTreeSet<_>>()
        {
            let name = names::member(c_name);
            let function = c_function(c_name);
            code.item(&Docs::none(), quote!(pub(super) unsafe fn #name<T>(raw: *mut T) { unsafe { #function(raw.cast()) }; }));
        }
        let docs = Docs::new("The C functions that free what the library gives.");
        Module { allow: vec!["non_snake_case"], ..Module::private("destructors", docs, code) }
    }
}
