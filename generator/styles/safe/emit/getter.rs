//! The getters of queries.

use quote::quote;

use super::method::Method;
use super::soundness::safety;
use super::{Emitter, Impls, alias, ident};
use crate::ir::{Constant, Item};
use crate::styles::safe::plan::getter::Wrap;
use crate::styles::safe::plan::shim::Variant;

impl<'a> Emitter<'_, 'a> {
    pub fn getter(&self, constant: &'a Constant, impls: &mut Impls) {
        let c_name = &constant.name;
        let item = Item::Constant(constant);
        let Some(getter) = self.plan.getters.get(c_name.as_str()) else { return };
        let command = getter.command;
        let shim = &self.plan.shims[getter.command];
        let query = Method::new(self, shim, Variant::Typed);
        let (mut names, mut types) = query.parameters();
        names.pop();
        types.pop();

        let selector = self.constant(c_name, query.c_type(shim.selector().unwrap_or(0)));
        let typed = ident(&Variant::Typed.affix().apply(&shim.name));
        let reply = quote!(asked_for(#c_name, self.#typed(#(#names,)* #selector)));
        let (body, remark) = match getter.wrap {
            Wrap::None => (reply, ""),
            Wrap::Relative => (quote!(self.relative(self.handle.begin(#command), #reply?)), ""),
            Wrap::Weak => (
                quote!(Queue::if_alive(self, #reply?)),
                "It is `None` too if each [`Queue`] for it has been dropped.",
            ),
        };
        let name = ident(&getter.name);
        let generics = query.generics(None);
        let ty = self.value_type(&getter.value);
        let deprecation = self.deprecation(item);
        let unsafety = (!shim.is_safe).then(|| quote!(unsafe));
        let why = safety(match shim.is_safe {
            true => "this is the type of the query's result.",
            false => "this is the type of the query's result, and the caller vouches for the rest.",
        });
        let docs = self.description(item, || format!("Asks for `{c_name}`.")).paragraph(remark);
        let docs = self.add_safety_section(self.add_source(docs, item), shim);
        let alias = alias(c_name, &name);
        impls.of_class(&shim.shape.receiver).associated(
            &self.add_excerpt(docs, c_name),
            quote! {
                #alias
                #deprecation
                #[inline]
                pub #unsafety fn #name #generics(&self, #(#names: #types),*) -> Result<#ty> {
                    #why
unsafe { #body }
                }
            },
        );
    }
}
