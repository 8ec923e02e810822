//! Constants, and the names of error codes.

use std::collections::BTreeSet;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};

use crate::ir::{Constant, DataModel, Initializer, Item, Notation, Primitive, Type, Value};
use crate::rust::names;
use crate::rust::primitive_name;
use crate::rust::render::{Code, Docs};
use crate::rust::{Context, c_string, float_literal};

pub fn emit(context: &Context<'_>, constant: &Constant, code: &mut Code) {
    let item = Item::Constant(constant);
    let name = names::value(&constant.name);
    let deprecation = context.deprecation(item);
    let own_type = context.constant_type(constant);
    let primitive = context.api.primitive(&own_type).unwrap_or(constant.c_type);
    let (ty, value) = match &constant.value {
        Value::Bytes(bytes) if bytes.contains(&0) => (
            quote!(&[u8]),
            Literal::byte_string(&[bytes.as_slice(), b"\0"].concat()).into_token_stream(),
        ),
        Value::Bytes(bytes) => (quote!(&CStr), c_string(bytes).into_token_stream()),
        Value::Float(value) => (context.ty(&own_type), float_literal(value.0, primitive)),
        Value::Typed { ty, initializer } => return typed(context, constant, ty, initializer, code),
        Value::Integer(_) | Value::ByPointerWidth { .. } => {
            (context.ty(&own_type), context.wrap(&own_type, integer(constant, primitive)))
        }
    };
    code.constant(&context.docs(item), deprecation.clone(), &name, ty, value);

    // C converts a constant to whichever type takes it. Rust needs a constant for each.
    let mut covered = BTreeSet::from([primitive_name(primitive)]);
    for other in constant.types.iter().skip(1).map(Type::named) {
        let Some(rust_name) = context.api.primitive(&other).map(primitive_name) else { continue };
        let twin = format!("{}_{}", constant.name, rust_name.to_uppercase());
        if covered.insert(rust_name) && context.api.item(&twin).is_none() {
            let twin = names::value(&twin);
            let ty = context.ty(&other);
            let docs = Docs::new(format!("[`{name}`] as a [`{ty}`]."));
            code.item(&docs, quote!(#deprecation pub const #twin: #ty = #name as #ty;));
        }
    }
}

/// Rust refuses a constant that points to no function, so such a pointer is a function's result.
fn typed(
    context: &Context<'_>,
    constant: &Constant,
    ty: &Type,
    initializer: &Initializer,
    code: &mut Code,
) {
    let docs = context.docs(Item::Constant(constant));
    let name = names::value(&constant.name);
    let mut value = context.initializer(ty, initializer);
    if context.initializer_is_unsafe(ty, initializer) {
        value = quote!(unsafe { #value });
    }
    let is_made_up_function = context.api.callback(ty).is_some() && !initializer.is_zero();
    let ty = context.ty(ty);
    if is_made_up_function {
        let docs = docs.paragraph("It points to no function, and must not be called.");
        code.item(&docs, quote!(#[inline] pub fn #name() -> #ty { #value }));
    } else {
        code.item(&docs, quote!(pub const #name: #ty = #value;));
    }
}

/// The value as C would convert it to `primitive`, on each target.
fn integer(constant: &Constant, primitive: Primitive) -> TokenStream {
    let ty = format_ident!("{}", primitive_name(primitive));
    let value_on = |model| wrap(constant.value.integer(model).unwrap_or(0), primitive, model);
    let [wide, narrow] = [DataModel::Lp64, DataModel::Ilp32].map(value_on);
    let is_limit = |limit: fn(&std::ops::RangeInclusive<i128>) -> &i128| {
        DataModel::ALL.into_iter().all(|model| value_on(model) == *limit(&primitive.range(model)))
    };
    let literal = |value| integer_literal(value, constant.notation);
    match constant.value {
        _ if primitive == Primitive::Bool => (wide != 0).into_token_stream(),
        // `char` is unsigned on Arm.
        _ if primitive == Primitive::Char && wide < 0 => {
            let byte = literal(wide & 0xFF);
            quote!(u8::from_ne_bytes([#byte]) as #ty)
        }
        _ if wide == narrow => literal(wide),
        _ if is_limit(std::ops::RangeInclusive::end) => quote!(#ty::MAX),
        _ if is_limit(std::ops::RangeInclusive::start) => quote!(#ty::MIN),
        // The suffixes keep the other width's value from being out of range.
        Value::ByPointerWidth { .. } => {
            let [wide, narrow] = [wide, narrow].map(|value| suffixed(value, constant.notation));
            quote!((if cfg!(target_pointer_width = "32") { #narrow } else { #wide }) as #ty)
        }
        _ => {
            let wide = suffixed(wide, constant.notation);
            quote!(#wide as #ty)
        }
    }
}

/// Converts as C does: modulo the size of the type.
pub fn wrap(value: i128, primitive: Primitive, model: DataModel) -> i128 {
    let range = primitive.range(model);
    (value - range.start()).rem_euclid(range.end() - range.start() + 1) + range.start()
}

pub fn integer_literal(value: i128, notation: Notation) -> TokenStream {
    let text = match notation {
        Notation::Bit if value > 0 && value.count_ones() == 1 => {
            format!("1 << {}", value.trailing_zeros())
        }
        Notation::Hex | Notation::Bit if value >= 0 => format!("{value:#X}"),
        _ => value.to_string(),
    };
    text.parse().unwrap_or_default()
}

fn suffixed(value: i128, notation: Notation) -> TokenStream {
    let notation = if notation == Notation::Bit { Notation::Hex } else { notation };
    let digits = integer_literal(value, notation).to_string();
    format!("{digits}_{}", if value < 0 { "i64" } else { "u64" }).parse().unwrap_or_default()
}

/// `error_name`, if the API has error codes.
pub fn error_name(context: &Context<'_>, code: &mut Code) {
    let Some(errors) = &context.facts.errors else { return };
    let mut codes: Vec<_> = (context.selection.items())
        .filter(|item| context.facts.error_codes.contains(item.name()))
        .filter_map(|item| match item {
            Item::Constant(constant) => Some((constant, constant.value.integer(DataModel::Lp64)?)),
            _ => None,
        })
        .filter(|(constant, _)| {
            context.api.primitive(&context.constant_type(constant))
                == context.api.primitive(&errors.ty)
        })
        .collect();
    if codes.is_empty() {
        return;
    }
    // Extensions share some values. The first name wins, but one behind a feature wins over none.
    codes.sort_by_key(|(constant, _)| {
        !context.gate(Item::Constant(constant).reference()).is_empty()
    });
    let mut seen = BTreeSet::new();
    let arms = codes.into_iter().filter(|(_, value)| seen.insert(*value)).map(|(constant, _)| {
        let gate = context.gate(Item::Constant(constant).reference());
        let pattern = names::value(&constant.name);
        let name = &constant.name;
        quote!(#gate #pattern => Some(#name),)
    });
    let ty = context.ty(&errors.ty);
    code.item(
        &Docs::new("The C name of an error code. Where two extensions give one value a name, it is the first's."),
        quote! {
            pub const fn error_name(code: #ty) -> Option<&'static str> {
                match code {
                    #(#arms)*
                    _ => None,
                }
            }
        },
    );
}
