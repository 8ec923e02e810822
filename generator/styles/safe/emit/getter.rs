//! The getters of queries.

use quote::quote;

use super::method::Method;
use super::{Emitter, Impls, alias, ident};
use crate::ir::{Constant, Item};
use crate::rust::render::Docs;
use crate::styles::safe::plan::getter::Wrap;
use crate::styles::safe::plan::shim::Variant;

impl<'a> Emitter<'_, 'a> {
    pub fn getter(&self, constant: &'a Constant, impls: &mut Impls) {
        let (c_name, item) = (&constant.name, Item::Constant(constant));
        let Some(getter) = self.plan.getters.get(c_name.as_str()) else { return };
        let (command, shim) = (getter.command, &self.plan.shims[getter.command]);
        let query = Method::new(self, shim, Variant::Typed);
        let (mut names, mut types) = query.parameters();
        names.pop();
        types.pop();

        let selector = self.constant(c_name, query.c_type(shim.selector().unwrap_or(0)));
        let typed = ident(&Variant::Typed.affix().apply(&shim.name));
        let (reply, call) =
            (quote!(self.#typed(#(#names,)* #selector)), quote!(self.handle.driver.call(#command)));
        let (body, remark) = match getter.wrap {
            Wrap::None => (reply, ""),
            Wrap::Relative => (quote!(self.relative(#call, #reply?)), ""),
            Wrap::Weak => (
                quote!(Queue::if_alive(#call, #reply?)),
                " It is `None` too if each `Queue` for it has been dropped.",
            ),
        };
        let (name, generics, ty) =
            (ident(&getter.name), query.generics(None), self.value_type(&getter.value));
        let (deprecation, safety) =
            (self.context.deprecation(item), (!shim.is_safe).then(|| quote!(unsafe)));
        let docs = Docs::new(format!("Asks for `{c_name}`.{remark}"))
            .lines(format!("From {}", self.context.provenance(item)));
        let alias = alias(c_name, &name);
        impls.of(shim.shape.receiver.name()).associated(
            &self.safety(docs, command),
            quote! {
                #alias
                #deprecation
                #[inline]
                pub #safety fn #name #generics(&self, #(#names: #types),*) -> Result<#ty> {
                    unsafe { #body }
                }
            },
        );
    }
}
