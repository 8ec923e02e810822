//! Structs and unions, with their setters, accessors and `Debug`.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::{assertions, tailored};
use crate::ir::{Item, Length, Primitive, Record, RecordKind, Type, TypeDef, TypeKind};
use crate::rust::Context;
use crate::rust::names;
use crate::rust::placement::{Placement, Slot, Storage};
use crate::rust::records::{FieldPlan, InnerMember, RecordPlan};
use crate::rust::render::{Code, Docs, Members};

/// What the code for the selected records uses.
pub fn support(context: &Context<'_>, code: &mut Code) {
    let plan = |item| match item {
        Item::Type(TypeDef { name, kind: TypeKind::Record(record), .. }) => {
            Some(RecordPlan::new(context.api, name.clone(), record))
        }
        _ => None,
    };
    let plans: Vec<_> = context.selection.items().filter_map(plan).collect();
    if !plans.is_empty() || !context.facts.tailoring.externs.is_empty() {
        code.template(include_str!("../../../templates/core/records.rs"));
    }
    if plans.iter().any(|plan| plan.any_field(&|field| field.field.bits.is_some())) {
        code.template(include_str!("../../../templates/core/bit_fields.rs"));
    }
    if plans.iter().any(|plan| plan.any_field(&|field| field.storage == Storage::Unaligned)) {
        code.template(include_str!("../../../templates/core/unaligned.rs"));
    }
}

pub fn emit(context: &Context<'_>, definition: &TypeDef, record: &Record, code: &mut Code) {
    let item = Item::Type(definition);
    let plan = RecordPlan::new(context.api, definition.name.clone(), record);
    let derives = tailored::derives(context, &definition.name);
    emit_planned(context, &plan, &context.docs(item), context.deprecation(item), &derives, code);
}

fn emit_planned(
    context: &Context<'_>,
    plan: &RecordPlan<'_>,
    docs: &Docs,
    deprecation: TokenStream,
    more_derives: &TokenStream,
    code: &mut Code,
) {
    let name = names::type_name(&plan.name);
    let keyword = match plan.record.kind {
        RecordKind::Struct => quote!(struct),
        RecordKind::Union => quote!(union),
    };
    let repr = repr(&plan.placement);
    code.block(
        docs,
        quote!(#deprecation #[derive(Clone, Copy #more_derives)] #[repr(#repr)] pub #keyword #name),
        fields(context, plan),
    );

    let methods = methods(context, plan);
    if !methods.is_empty() {
        code.block(&Docs::none(), quote!(impl #name), methods);
    }
    code.item(
        &Docs::none(),
        quote! {
            impl Default for #name {
                #[inline]
                fn default() -> Self {
                    unsafe { core::mem::zeroed() }
                }
            }
        },
    );
    code.item(&Docs::none(), debug_impl(context, plan, &name));
    if let Some(assertions) = assertions::emit(context, plan) {
        code.item(&Docs::none(), assertions);
    }

    for field in &plan.fields {
        if let Some(nested) = &field.nested {
            let docs =
                Docs::new(format!("The type that [`{name}`] declares for `{}`.", field.name));
            emit_planned(context, nested, &docs, quote!(), more_derives, code);
        }
    }
}

fn repr(placement: &Placement) -> TokenStream {
    match (
        placement.pack.map(Literal::u64_unsuffixed),
        placement.align.map(Literal::u64_unsuffixed),
    ) {
        _ if placement.pack == Some(1) => quote!(C, packed),
        (Some(pack), _) => quote!(C, packed(#pack)),
        (None, Some(align)) => quote!(C, align(#align)),
        (None, None) => quote!(C),
    }
}

fn fields(context: &Context<'_>, plan: &RecordPlan<'_>) -> Members {
    let mut fields = Members::new();
    for (position, slot) in plan.placement.slots.iter().enumerate() {
        let (docs, ty) = match *slot {
            Slot::Field(index) => {
                let field = &plan.fields[index];
                let ty = context.ty(&field.ty);
                let is_wrapped = field.storage == Storage::Unaligned;
                (
                    field_docs(context, plan, field),
                    if is_wrapped { quote!(Unaligned<#ty>) } else { ty },
                )
            }
            Slot::BitFields { bytes } => {
                let bytes = Literal::u64_unsuffixed(bytes);
                (Docs::new("Bit-fields, which have accessors."), quote!(BitFields<#bytes>))
            }
            Slot::Padding { bytes } => {
                let bytes = Literal::u64_unsuffixed(bytes);
                (Docs::new("No field in C."), quote!([core::mem::MaybeUninit<u8>; #bytes]))
            }
        };
        let name = names::member(&plan.slot_name(position));
        fields.field(&docs, quote!(pub #name: #ty));
    }
    fields
}

fn field_docs(context: &Context<'_>, plan: &RecordPlan<'_>, field: &FieldPlan<'_>) -> Docs {
    let docs = context.field_description(&plan.owner, field.field);
    match field.field.name {
        None => docs.paragraph("Anonymous in C; its members have accessors."),
        Some(_) => {
            let docs =
                docs.lines(format!("`{}`", context.api.c_declarator(&field.ty, &field.name)));
            let key = format!("{}.{}", plan.owner, field.name);
            context.excerpt(docs, &key, &|name| context.link(name))
        }
    }
}

/// A setter for each field, and both a getter and a setter for each inner member.
fn methods(context: &Context<'_>, plan: &RecordPlan<'_>) -> Members {
    let inner = plan.inner_members(context.api);
    let setter = |field: &FieldPlan<'_>, safety: Option<TokenStream>, assignment: TokenStream| {
        let name = plan.setter_name(context.api, &field.name);
        let ty = context.ty(&field.ty);
        quote! {
            #[inline]
            #[must_use]
            pub const #safety fn #name(mut self, value: #ty) -> Self {
                #assignment;
                self
            }
        }
    };

    let mut members = Members::new();
    let sets = |field: &FieldPlan<'_>| {
        let description = context.field_description(&plan.owner, field.field);
        Docs::new(format!("Sets `{}`.", field.name)).lines(description.as_str())
    };
    for field in plan.direct_fields().filter(|field| !is_flexible_array(&field.ty)) {
        let step = step(plan, field);
        members.associated(&sets(field), setter(field, None, quote!(self.#step = value)));
    }
    for inner in &inner {
        getter(context, plan, inner, &mut members);
        let place = place(inner);
        let docs = sets(inner.member);
        let Some(position) = bit_position(inner.member) else {
            members.associated(&docs, setter(inner.member, None, quote!(#place = value)));
            continue;
        };
        // The other bits of the bytes are kept, so this reads as well as writes.
        let integer = context.unwrap(&inner.member.ty, quote!(value));
        let assignment =
            in_union_block(plan, inner, quote!(#place = #place.with(#position, #integer as u64)));
        let (docs, safety) = with_safety(inner, docs);
        members.associated(&docs, setter(inner.member, safety, assignment));
    }
    members
}

fn is_flexible_array(ty: &Type) -> bool {
    matches!(ty, Type::Array { length: Length::Unspecified, .. })
}

/// What follows `record.` to reach a field of `owner`, or the bytes that hold it.
fn step(owner: &RecordPlan<'_>, field: &FieldPlan<'_>) -> TokenStream {
    let name = match field.storage {
        Storage::Bits { slot, .. } => names::member(&owner.slot_name(slot)),
        Storage::Plain | Storage::Unaligned => names::member(&field.name),
    };
    if field.storage == Storage::Unaligned { quote!(#name.0) } else { quote!(#name) }
}

fn place(inner: &InnerMember<'_, '_>) -> TokenStream {
    let steps = inner.path.iter().chain([&inner.member]).map(|field| step(inner.owner, field));
    quote!(self #(.#steps)*)
}

/// The arguments that locate a bit-field in its bytes.
fn bit_position(field: &FieldPlan<'_>) -> Option<TokenStream> {
    let Storage::Bits { first, count, .. } = field.storage else { return None };
    let (first, count) = (Literal::u64_unsuffixed(first), Literal::u32_unsuffixed(count));
    Some(quote!(#first, #count))
}

/// `access` in an `unsafe` block, if there is a union on the way to the member.
fn in_union_block(
    plan: &RecordPlan<'_>,
    inner: &InnerMember<'_, '_>,
    access: TokenStream,
) -> TokenStream {
    let mut records = inner.path.iter().filter_map(|field| field.nested.as_ref()).chain([plan]);
    let in_union = records.any(|plan| plan.record.kind == RecordKind::Union);
    if in_union { quote!(unsafe { #access }) } else { access }
}

/// The docs and the keyword of an accessor that reads the member.
fn with_safety(inner: &InnerMember<'_, '_>, docs: Docs) -> (Docs, Option<TokenStream>) {
    if inner.is_always_readable {
        return (docs, None);
    }
    let docs =
        docs.lines("# Safety").paragraph("The union must hold a value of this member's type.");
    (docs, Some(quote!(unsafe)))
}

fn getter(
    context: &Context<'_>,
    plan: &RecordPlan<'_>,
    inner: &InnerMember<'_, '_>,
    members: &mut Members,
) {
    let member = inner.member;
    let place = place(inner);
    let name = names::member(&member.name);
    let ty = context.ty(&member.ty);
    let read = match bit_position(member).zip(context.api.primitive(&member.ty)) {
        None => place,
        Some((position, Primitive::Bool)) => quote!(#place.get(#position) != 0),
        Some((position, integer)) => {
            let get = if integer.is_unsigned() { quote!(get) } else { quote!(get_signed) };
            let integer = context.unwrapped_type(&member.ty);
            context.wrap(&member.ty, quote!(#place.#get(#position) as #integer))
        }
    };
    let body = in_union_block(plan, inner, read);
    let docs = Docs::new(format!("Reads `{}`.", member.name));
    let description = context.field_description(&plan.owner, member.field);
    let (docs, safety) = with_safety(inner, docs.lines(description.as_str()));
    let key = format!("{}.{}", plan.owner, member.name);
    let docs = context.excerpt(docs, &key, &|name| context.link(name));
    members.associated(&docs, quote!(#[inline] pub const #safety fn #name(&self) -> #ty { #body }));
}

/// Shows the members as C names them, text as text, and of a union only what is safe to read.
fn debug_impl(context: &Context<'_>, plan: &RecordPlan<'_>, name: &Ident) -> TokenStream {
    let entry = |field: &FieldPlan<'_>, value: TokenStream| {
        let label = &field.name;
        match context.api.resolve(&field.ty) {
            Type::Array { of, .. } if context.api.primitive(of) == Some(Primitive::Char) => {
                quote!(.field(#label, &CharArray(&#value)))
            }
            _ => quote!(.field(#label, &#value)),
        }
    };
    let direct = plan.direct_fields().map(|field| {
        let member = step(plan, field);
        match plan.record.kind {
            // Braces make a copy, since a misaligned field cannot be borrowed.
            RecordKind::Struct
                if plan.placement.pack.is_some() || field.storage == Storage::Unaligned =>
            {
                Some(entry(field, quote!({ self.#member })))
            }
            RecordKind::Struct => Some(entry(field, quote!(self.#member))),
            RecordKind::Union => plan
                .is_always_readable(context.api)
                .then(|| entry(field, quote!(unsafe { self.#member }))),
        }
    });
    let inner = plan.inner_members(context.api).into_iter().map(|inner| {
        let getter = names::member(&inner.member.name);
        inner.is_always_readable.then(|| entry(inner.member, quote!(self.#getter())))
    });
    let entries: Vec<_> = direct.chain(inner).collect();
    let finish = if entries.iter().all(Option::is_some) {
        quote!(finish)
    } else {
        quote!(finish_non_exhaustive)
    };
    let label = &plan.name;
    quote! {
        impl core::fmt::Debug for #name {
            #[inline]
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_struct(#label) #(#entries)* .#finish()
            }
        }
    }
}
