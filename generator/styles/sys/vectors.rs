//! Vector types: arrays that are aligned to their size.

use proc_macro2::Literal;
use quote::quote;

use crate::ir::{DataModel, Item, Type, TypeDef};
use crate::layout::Layouts;
use crate::rust::Context;
use crate::rust::names;
use crate::rust::render::{Code, Docs, Members};

pub fn emit(
    context: &Context<'_>,
    definition: &TypeDef,
    element: &Type,
    lanes: u64,
    code: &mut Code,
) {
    let layout = Layouts::new(context.api, DataModel::Lp64).of(&Type::named(&definition.name));
    let align = Literal::u64_unsuffixed(layout.map_or(1, |layout| layout.align));
    let name = names::type_name(&definition.name);
    let element = context.ty(element);
    let lanes = Literal::u64_unsuffixed(lanes);

    let mut fields = Members::new();
    fields.field(&Docs::new("The components."), quote!(pub s: [#element; #lanes]));
    let header = quote! {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C, align(#align))]
        pub struct #name
    };
    code.block(&context.docs(Item::Type(definition)), header, fields);
    code.item(
        &Docs::none(),
        quote! {
            impl From<[#element; #lanes]> for #name {
                #[inline]
                fn from(s: [#element; #lanes]) -> Self {
                    Self { s }
                }
            }
        },
    );
}
