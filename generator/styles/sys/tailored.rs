//! What a user's options put into `sys`: types of other crates, newtypes, and a check of the target.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::assertions;
use crate::annotate::tailoring::reachable_by_value;
use crate::diagnostic::{Error, Result};
use crate::ir::{Item, Type, TypeDef, TypeKind};
use crate::rust::render::{Code, Docs};
use crate::rust::{Context, names};
use crate::styles::Input;

/// Fails for an option that the API cannot be given.
pub fn check(input: &Input<'_>) -> Result<()> {
    let api = &input.annotated.api;
    let Some(import) = &api.import else { return Ok(()) };
    if input.annotated.facts.tailoring.requires_target
        && assertions::target_condition(import).is_none()
    {
        return Err(Error::new(format!(
            "--require-target does not know Rust's name for {}",
            import.target
        )));
    }
    for name in &import.distinct_enums {
        let is_value = api.item(name).is_some_and(|item| !matches!(item, Item::Type(_)))
            || api.macros.contains(name)
            || api.variables.contains(name);
        if is_value || names::value(name) != names::type_name(name) {
            return Err(Error::new(format!(
                "the enum `{name}` cannot be a newtype: its constructor's name is taken"
            ))
            .with_help("leave it out of --newtype"));
        }
    }
    Ok(())
}

/// With `--require-target`, an error on every target but the snapshot's.
pub fn target_check(context: &Context<'_>, code: &mut Code) {
    let Some(import) =
        context.api.import.as_ref().filter(|_| context.facts.tailoring.requires_target)
    else {
        return;
    };
    let condition = assertions::target_condition(import);
    let message = format!(
        "these bindings are for {}; import the header again for this target",
        import.target
    );
    code.item(&Docs::none(), quote!(#[cfg(not(#condition))] compile_error!(#message);));
}

/// `, Trait` for each trait that `--derive` adds to a type.
pub fn derives(context: &Context<'_>, name: &str) -> TokenStream {
    let paths =
        context.facts.tailoring.derives.get(name).into_iter().flatten().map(|text| path(text));
    quote!(#(, #paths)*)
}

fn path(checked: &str) -> TokenStream {
    checked.parse().unwrap_or_default()
}

/// An alias of the other crate's type, and the assertion that it is laid out as the C type is.
pub fn extern_type(context: &Context<'_>, definition: &TypeDef, rust_path: &str, code: &mut Code) {
    let name = names::type_name(&definition.name);
    let target = path(rust_path);
    let docs = Docs::new(format!("C's `{}`, from another crate.", definition.c_name()));
    code.item(&docs, quote!(pub type #name = #target;));

    let ty = Type::named(&definition.name);
    let Some(assertions::Expected { gate, size, align }) =
        assertions::expected_layout(context, &ty)
    else {
        return;
    };
    let mut same = quote!(size_of::<#name>() == #size && align_of::<#name>() == #align);
    let mut message =
        format!("`{rust_path}` does not have the size and alignment of C's `{}`", definition.name);
    // The other crate may hide a struct, as libc does `FILE`. That serves behind a pointer.
    if context.api.record(&ty).is_some() && !is_used_by_value(context, &definition.name) {
        same = quote!(size_of::<#name>() == 0 || (#same));
        message += ", and is not opaque";
    }
    let message = Literal::string(&message);
    code.item(&Docs::none(), quote!(#gate const _: () = assert!(#same, #message);));
}

fn is_used_by_value(context: &Context<'_>, name: &str) -> bool {
    let tailoring = &context.facts.tailoring;
    let mut holders: Vec<&Type> = Vec::new();
    for item in context.selection.items() {
        let is_absent =
            tailoring.externs.contains_key(item.name()) || tailoring.unneeded.contains(item.name());
        match item {
            Item::Type(_) if is_absent => continue,
            Item::Type(TypeDef { kind: TypeKind::Alias(_), .. }) => {}
            _ => holders.extend(item.types()),
        }
        for ty in item.types() {
            ty.walk(&mut |ty| {
                if let Type::Function(signature) = ty {
                    holders.extend(signature.types());
                }
            });
        }
    }
    holders.into_iter().any(|ty| reachable_by_value(context.api, ty).contains(name))
}

/// An enum as a struct around its integer. Unlike a Rust enum, it can hold any value that C gives.
pub fn newtype(context: &Context<'_>, definition: &TypeDef, integer: &Type, code: &mut Code) {
    let item = Item::Type(definition);
    let name = names::type_name(&definition.name);
    let integer = context.ty(integer);
    let deprecation = context.deprecation(item);
    let more = derives(context, &definition.name);
    code.item(
        &context.docs(item),
        quote! {
            #deprecation
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash #more)]
            #[repr(transparent)]
            pub struct #name(pub #integer);
        },
    );
    for (operation, method, sign) in
        [(quote!(BitOr), quote!(bitor), quote!(|)), (quote!(BitAnd), quote!(bitand), quote!(&))]
    {
        code.item(
            &Docs::none(),
            quote! {
                impl core::ops::#operation for #name {
                    type Output = Self;
                    #[inline]
                    fn #method(self, value: Self) -> Self {
                        Self(self.0 #sign value.0)
                    }
                }
            },
        );
    }
}
