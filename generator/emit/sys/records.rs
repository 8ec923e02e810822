//! Structs and unions, with their setters, accessors, `Debug` and layout assertions.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use crate::emit::Context;
use crate::ir::{DataModel, Item, Length, Primitive, Record, RecordKind, Type, TypeDef, TypeKind};
use crate::layout::{Layouts, RecordLayout};
use crate::plan::names;
use crate::plan::records::{FieldPlan, InnerMember, RecordPlan};
use crate::render::{Code, Docs, Members};

/// What the code for records calls, if there is any record.
pub fn support(context: &Context<'_>, code: &mut Code) {
    let is_record = |item| matches!(item, Item::Type(TypeDef { kind: TypeKind::Record(_), .. }));
    if context.selection.items().any(is_record) {
        code.template(include_str!("../../../templates/sys/records.rs"));
    }
}

pub fn emit(context: &Context<'_>, definition: &TypeDef, record: &Record, code: &mut Code) {
    let item = Item::Type(definition);
    let plan = RecordPlan::new(context.api, definition.name.clone(), record);
    emit_planned(context, &plan, &context.docs(item), context.deprecation(item), code);
}

fn emit_planned(
    context: &Context<'_>,
    plan: &RecordPlan<'_>,
    docs: &Docs,
    deprecation: TokenStream,
    code: &mut Code,
) {
    let name = names::type_name(&plan.name);
    let keyword = match plan.record.kind {
        RecordKind::Struct => quote!(struct),
        RecordKind::Union => quote!(union),
    };
    let mut fields = Members::new();
    for field in &plan.fields {
        let (name, ty) = (names::member(&field.name), context.ty(&field.ty));
        fields.field(&field_docs(context, field), quote!(pub #name: #ty));
    }
    code.block(
        docs,
        quote!(#deprecation #[derive(Clone, Copy)] #[repr(C)] pub #keyword #name),
        fields,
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
    code.item(&Docs::none(), assertions(context, plan, &name));

    for field in &plan.fields {
        if let Some(nested) = &field.nested {
            let docs =
                Docs::new(format!("The type that [`{name}`] declares for `{}`.", field.name));
            emit_planned(context, nested, &docs, quote!(), code);
        }
    }
}

fn field_docs(context: &Context<'_>, field: &FieldPlan<'_>) -> Docs {
    let docs = Docs::none().text(field.field.doc.as_deref().unwrap_or(""));
    match field.field.name {
        None => docs.paragraph("Anonymous in C; its members have accessors."),
        Some(_) => docs.lines(format!("`{}`", context.api.c_declarator(&field.ty, &field.name))),
    }
}

/// A setter for each field, and both a getter and a setter for each member of an anonymous one.
fn methods(context: &Context<'_>, plan: &RecordPlan<'_>) -> Members {
    let named = plan.fields.iter().filter(|field| field.field.name.is_some());
    let inner = plan.inner_members(context.api);
    let setter = |members: &mut Members, field: &FieldPlan<'_>, place: TokenStream| {
        let is_getter = |name: &str| inner.iter().any(|inner| inner.member.name == name);
        let name = format_ident!("{}", names::unique(format!("with_{}", field.name), is_getter));
        let ty = context.ty(&field.ty);
        members.associated(
            &Docs::new(format!("Sets `{}`.", field.name)),
            quote! {
                #[inline]
                #[must_use]
                pub const fn #name(mut self, value: #ty) -> Self {
                    #place = value;
                    self
                }
            },
        );
    };

    let mut members = Members::new();
    for field in named.filter(|field| !is_flexible_array(&field.ty)) {
        let name = names::member(&field.name);
        setter(&mut members, field, quote!(self.#name));
    }
    for inner in &inner {
        getter(context, plan, inner, &mut members);
        setter(&mut members, inner.member, place(inner));
    }
    members
}

fn is_flexible_array(ty: &Type) -> bool {
    matches!(ty, Type::Array { length: Length::Unspecified, .. })
}

fn place(inner: &InnerMember<'_, '_>) -> TokenStream {
    let steps = inner.path.iter().chain([&inner.member]).map(|field| names::member(&field.name));
    quote!(self #(.#steps)*)
}

fn getter(
    context: &Context<'_>,
    plan: &RecordPlan<'_>,
    inner: &InnerMember<'_, '_>,
    members: &mut Members,
) {
    let (name, ty, place) =
        (names::member(&inner.member.name), context.ty(&inner.member.ty), place(inner));
    let mut records = inner.path.iter().filter_map(|field| field.nested.as_ref()).chain([plan]);
    let in_union = records.any(|plan| plan.record.kind == RecordKind::Union);
    let body = if in_union { quote!(unsafe { #place }) } else { place };
    let docs = Docs::new(format!("Reads `{}`.", inner.member.name));
    if inner.is_always_readable {
        members.associated(&docs, quote!(#[inline] pub const fn #name(&self) -> #ty { #body }));
    } else {
        let docs =
            docs.lines("# Safety").paragraph("The union must hold a value of this member's type.");
        members
            .associated(&docs, quote!(#[inline] pub const unsafe fn #name(&self) -> #ty { #body }));
    }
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
    let named = plan.fields.iter().filter(|field| field.field.name.is_some());
    let direct = named.map(|field| {
        let member = names::member(&field.name);
        match plan.record.kind {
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

fn assertions(context: &Context<'_>, plan: &RecordPlan<'_>, name: &Ident) -> TokenStream {
    let layout_on = |model| Layouts::new(context.api, model).of_record(plan.record);
    let Some(layouts) = DataModel::ALL.into_iter().map(layout_on).collect::<Option<Vec<_>>>()
    else {
        return quote!();
    };
    let expected = |measure: &dyn Fn(&RecordLayout) -> u64| {
        let values: Vec<_> = layouts.iter().map(measure).collect();
        let literals: Vec<_> = values.iter().map(|value| Literal::u64_unsuffixed(*value)).collect();
        let (wide, narrow) = (&literals[0], &literals[2]);
        match (values[0] == values[1] && values[2] == values[3], values[0] == values[2]) {
            (true, true) => quote!(#wide),
            (true, false) => quote!(by_pointer_width(#wide, #narrow)),
            (false, _) => quote!(by_data_model(#(#literals),*)),
        }
    };
    let (size, align) = (expected(&|own| own.layout.size), expected(&|own| own.layout.align));
    let offsets = plan.fields.iter().enumerate().map(|(index, field)| {
        let (field, offset) = (names::member(&field.name), expected(&|own| own.offsets[index]));
        quote!(assert!(offset_of!(Record, #field) == #offset);)
    });
    quote! {
        const _: () = {
            use #name as Record;
            assert!(size_of::<Record>() == #size);
            assert!(align_of::<Record>() == #align);
            #(#offsets)*
        };
    }
}
