//! The `sys` module, which all styles share: types, constants, macros and function types.

mod assertions;
mod constants;
mod header_macros;
mod macros;
mod records;
mod tailored;
mod vectors;

use std::collections::HashMap;

use proc_macro2::Ident;
use quote::quote;

use super::{Definition, Stateless};
use crate::ir::{Command, Item, TypeDef, TypeKind};
use crate::rust::render::{Code, Docs, Module};
use crate::rust::{C_LINTS, Context, names};
use crate::select::Section;

pub const STYLE: Definition = Definition {
    name: "sys",
    title: "Every style (sys)",
    builds_on: None,
    dependency: None,
    plan: |input, _| {
        tailored::check(input)?;
        Ok(Box::new(Stateless { module, item }))
    },
};

fn module(context: &Context<'_>) -> Module {
    let docs = Docs::new(format!(
        "The types, constants and function types of {}, under their C names.",
        context.facts.title
    ));
    let mut module = Module::public("sys", docs);
    module.allow =
        [&C_LINTS[..], &["clippy::approx_constant", "clippy::unnecessary_cast"]].concat();
    module.allow.extend(context.name_lints());
    if context.api.import.is_some() && !context.api.macros.is_empty() {
        module.allow.extend(header_macros::LINTS);
    }
    if !context.facts.tailoring.derives.is_empty() {
        module.allow.extend(["unknown_lints", "unpredictable_function_pointer_comparisons"]);
    }
    module.head.verbatim("use core::ffi::*;");
    tailored::target_check(context, &mut module.head);
    records::support(context, &mut module.head);
    constants::error_name(context, &mut module.head);

    let tag_owners = tag_owners(context);
    module.parts = context.parts(|section: &Section<'_>| {
        let mut code = Code::new();
        let mut follows_constant = false;
        for item in &section.items {
            if let Item::Type(TypeDef { name, kind: TypeKind::Handle { tag }, .. }) = item
                && tag_owners.get(tag.as_str()) == Some(&name.as_str())
            {
                let docs = Docs::new(format!("What a [`{}`] points to.", names::type_name(name)));
                opaque(&mut code, &docs, &names::handle_target(context.api, tag));
            }
            let is_constant = matches!(item, Item::Constant(_));
            match context.options.is_compact && is_constant && follows_constant {
                true => code.append_close(self::item(context, *item)),
                false => code.append(self::item(context, *item)),
            }
            follows_constant = is_constant;
        }
        code
    });
    module
}

/// What `sys` has for one item.
fn item(context: &Context<'_>, item: Item<'_>) -> Code {
    let mut code = Code::new();
    match item {
        Item::Type(_) | Item::Constant(_)
            if context.facts.tailoring.unneeded.contains(item.name()) => {}
        Item::Command(Command { forward: Some(_), .. }) => {}
        Item::Macro(definition) if context.api.import.is_some() => {
            header_macros::emit(context, definition, &mut code)
        }
        Item::Type(definition) => type_definition(context, definition, &mut code),
        Item::Constant(constant) => constants::emit(context, constant, &mut code),
        Item::Macro(definition) => macros::emit(context, definition, &mut code),
        Item::Command(command) => function_type(context, command, &mut code),
        Item::Variable(_) => {}
    }
    code
}

/// Handles may share a tag. The first that no cargo feature hides declares it.
fn tag_owners<'a>(context: &Context<'a>) -> HashMap<&'a str, &'a str> {
    let mut sections: Vec<_> = context.selection.sections.iter().collect();
    sections.sort_by_key(|section| section.is_experimental());
    let mut owners = HashMap::new();
    for item in sections.into_iter().flat_map(|section| &section.items) {
        let tailoring = &context.facts.tailoring;
        if let Item::Type(TypeDef { name, kind: TypeKind::Handle { tag }, .. }) = item
            && !tailoring.externs.contains_key(name)
            && !tailoring.unneeded.contains(name)
        {
            owners.entry(tag.as_str()).or_insert(name.as_str());
        }
    }
    owners
}

fn type_definition(context: &Context<'_>, definition: &TypeDef, code: &mut Code) {
    let item = Item::Type(definition);
    let docs = context.docs(item);
    let deprecation = context.deprecation(item);
    let name = names::type_name(&definition.name);
    if let Some(path) = context.facts.tailoring.externs.get(&definition.name) {
        return tailored::extern_type(context, definition, path, code);
    }
    let is_newtype =
        context.api.import.iter().any(|own| own.distinct_enums.contains(&definition.name));
    match &definition.kind {
        TypeKind::Alias(integer) if is_newtype => {
            tailored::newtype(context, definition, integer, code)
        }
        TypeKind::Alias(ty) => {
            let ty = context.ty(ty);
            code.item(&docs, quote!(#deprecation pub type #name = #ty;));
        }
        TypeKind::Handle { tag } => {
            let target = names::handle_target(context.api, tag);
            code.item(&docs, quote!(#deprecation pub type #name = *mut #target;));
        }
        TypeKind::Opaque | TypeKind::External => opaque(code, &docs, &name),
        TypeKind::Record(record) => records::emit(context, definition, record, code),
        TypeKind::Vector { element, lanes } => {
            vectors::emit(context, definition, element, *lanes, code)
        }
    }
}

/// A type that can only be pointed to: it cannot be made, moved out of a pin, or sent.
fn opaque(code: &mut Code, docs: &Docs, name: &Ident) {
    code.item(
        docs,
        quote! {
            #[repr(C)]
            pub struct #name {
                _data: [u8; 0],
                _marker: core::marker::PhantomData<(*mut u8, core::marker::PhantomPinned)>,
            }
        },
    );
}

fn function_type(context: &Context<'_>, command: &Command, code: &mut Code) {
    let name = names::function_type(context.api, &command.name);
    let ty = context.function_pointer(&command.signature);
    let source = context.provenance(Item::Command(command));
    let docs = match source.is_empty() {
        true => format!("A pointer to `{}`.", command.name),
        false => format!("A pointer to `{}`, from {source}", command.name),
    };
    let docs = Docs::none().lines(docs).behind(context.feature(Item::Command(command)));
    code.item(&docs, quote!(pub type #name = #ty;));
}
