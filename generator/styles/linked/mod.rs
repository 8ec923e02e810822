//! The static style: `extern` declarations, and a table for what cannot be linked.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::table::Table;
use super::trace;
use super::{Definition, Stateless};
use crate::annotate::schema::{Link, PerSystem};
use crate::ir::{Command, Forward, Item};
use crate::rust::render::{Code, Docs, Members, Module, Part};
use crate::rust::{C_LINTS, Context, Route, SYSTEMS, System, abi, names};

pub const STYLE: Definition = Definition {
    name: "static",
    title: "Static style (linked)",
    builds_on: None,
    dependency: None,
    plan: |_, _| Ok(Box::new(Stateless { module, item })),
};

fn module(context: &Context<'_>) -> Module {
    let docs = Docs::new(format!(
        "{} through `extern` declarations, which the linker resolves.",
        context.facts.title
    ))
    .lines("# Safety")
    .paragraph("Each function asks of its caller what the C function asks.");
    let mut module = Module::public("linked", docs);
    module.feature = Some("static");
    // A crate may hold two outputs, whose handles differ in name and not in ABI.
    module.allow = [&C_LINTS[..], &Table::LINTS, &["clashing_extern_declarations"]].concat();
    module.allow.extend(context.name_lints());
    module.head.verbatim("use core::ffi::*;\nuse core::mem::transmute;\n\nuse super::sys::*;");

    let is_per_platform = |command: &&Command| context.route(command) == Route::PerPlatform;
    let table = table(
        context,
        context.selection.commands().filter(is_per_platform).map(Item::Command).collect(),
    );
    let (code, parts) = crate::parallel::join(
        || extensions(&table),
        || context.parts(|section| items(&table, &section.items)),
    );
    if !code.is_empty() {
        module.parts.push(Part::new("table", "The table of extensions", code));
    }
    module.parts.extend(parts);
    table.add_shared_methods(&mut module);
    if context.options.trace {
        module.submodules.push(untraced(context));
    }
    module
}

/// What the static style has for one command or variable.
fn item(context: &Context<'_>, item: Item<'_>) -> Code {
    items(&table(context, Vec::new()), &[item])
}

fn table<'a>(context: &'a Context<'a>, entries: Vec<Item<'a>>) -> Table<'a> {
    Table { context, name: "Extensions", entries }
}

fn items(table: &Table<'_>, items: &[Item<'_>]) -> Code {
    let context = table.context;
    let mut declared = Vec::new();
    let mut wrapped = Vec::new();
    let mut per_platform = Vec::new();
    for item in items {
        match item {
            Item::Command(Command { forward: Some(_), .. }) => {}
            Item::Command(command) if context.route(command) == Route::PerPlatform => {
                per_platform.push(*command)
            }
            Item::Command(command) if context.options.trace && !command.signature.variadic => {
                wrapped.push(*command)
            }
            Item::Command(_) | Item::Variable(_) => declared.push(*item),
            _ => {}
        }
    }
    let mut code =
        extern_blocks(context, &declared, |item| (context.docs(item), context.deprecation(item)));
    wrapped.into_iter().for_each(|command| traced_wrapper(context, command, &mut code));
    for item in items {
        if let Item::Command(command @ Command { forward: Some(forward), .. }) = item {
            forwarding_function(context, command, forward, &mut code);
        }
    }
    code.append(table.own_methods(per_platform.into_iter()));
    code
}

/// A macro that only calls a function.
fn forwarding_function(
    context: &Context<'_>,
    command: &Command,
    forward: &Forward,
    code: &mut Code,
) {
    let name = names::function(&command.name);
    let parameters = context.parameters(&command.signature);
    let returns = context.returns(&command.signature);
    let callee = names::function(&forward.function);
    let arguments = context.forwarded_arguments(command, forward);
    code.item(
        &context.docs(Item::Command(command)),
        quote!(#[inline] pub unsafe fn #name(#parameters) #returns { unsafe { self::#callee(#(#arguments),*) } }),
    );
}

/// A block for each calling convention. `preamble` gives what stands before a declaration.
fn extern_blocks(
    context: &Context<'_>,
    items: &[Item<'_>],
    preamble: impl Fn(Item<'_>) -> (Docs, TokenStream),
) -> Code {
    let mut blocks = indexmap::IndexMap::<_, Members>::new();
    for item in items {
        let link_name = |ident: &Ident| {
            let symbol = context.api.symbol(item.name());
            (ident.to_string().trim_start_matches("r#") != symbol)
                .then(|| quote!(#[link_name = #symbol]))
        };
        let (abi, declaration) = match item {
            Item::Command(Command { name, signature, .. }) => {
                let name = names::function(name);
                let link_name = link_name(&name);
                let parameters = context.parameters(signature);
                let returns = context.returns(signature);
                (abi(signature), quote!(#link_name pub fn #name(#parameters) #returns;))
            }
            Item::Variable(variable) => {
                let name = names::value(&variable.name);
                let ty = context.ty(&variable.ty);
                let link_name = link_name(&name);
                let mutability = (!variable.is_const).then(|| quote!(mut));
                ("C", quote!(#link_name pub static #mutability #name: #ty;))
            }
            _ => continue,
        };
        let (docs, attributes) = preamble(*item);
        blocks.entry(abi).or_default().foreign(&docs, quote!(#attributes #declaration));
    }
    let mut code = Code::new();
    for (abi, members) in blocks {
        let link =
            (!context.facts.tailoring.omits_link).then(|| link_attributes(&context.facts.link));
        code.block(&Docs::none(), quote!(#link unsafe extern #abi), members);
    }
    code
}

fn link_attributes(links: &PerSystem<Link>) -> TokenStream {
    if let Link::Library(name) = &links.unix
        && SYSTEMS.iter().all(|system| *system.of(links) == links.unix)
    {
        return quote!(#[link(name = #name)]);
    }
    let attribute = |system: System| {
        let condition = system.condition();
        match system.of(links) {
            Link::Library(name) => quote!(#[cfg_attr(#condition, link(name = #name))]),
            Link::Framework(name) => {
                quote!(#[cfg_attr(#condition, link(name = #name, kind = "framework"))])
            }
            Link::File(name) => {
                quote!(#[cfg_attr(#condition, link(name = #name, kind = "dylib", modifiers = "+verbatim"))])
            }
            // On x86, rustc would otherwise import a stdcall function as `_name@bytes`.
            Link::Dll(name) => quote! {
                #[cfg_attr(all(#condition, target_arch = "x86"), link(name = #name, kind = "raw-dylib", import_name_type = "undecorated"))]
                #[cfg_attr(all(#condition, not(target_arch = "x86")), link(name = #name, kind = "raw-dylib"))]
            },
        }
    };
    SYSTEMS.into_iter().map(attribute).collect()
}

fn extensions(table: &Table<'_>) -> Code {
    let context = table.context;
    let mut code = Code::new();
    let Some(lookup) = context.selection.lookup.filter(|_| !table.entries.is_empty()) else {
        return code;
    };
    let mut docs =
        Docs::new("One platform's pointers to the commands of extensions, which cannot be linked.");
    if let Some(errors) = &context.facts.errors {
        let code = &errors.missing_command;
        docs = docs.paragraph(format!(
            "The field of a command that the platform lacks is `None`, and its method then reports `{code}`."
        ));
    }
    table.declare(&docs, &mut code);

    let scope = table.lookup_scope(lookup);
    let parameters = context.parameters(&scope);
    let arguments = names::signature_parameters(context.api, &scope);
    let function = names::function(&lookup.name);
    let literal = table.resolving_literal();
    let is_gated = |entry: &Item<'_>| !context.gate(entry.reference()).is_empty();
    let allow = table.entries.iter().all(is_gated).then(|| quote!(#[allow(unused_variables)]));
    let mut members = Members::new();
    members.associated(
        &Docs::new("Asks the platform for each command.")
            .lines("# Safety")
            .paragraph(format!("As for `{}`.", lookup.name)),
        quote! {
            #allow
            #[inline]
            pub unsafe fn for_platform(#parameters) -> Self {
                unsafe {
                    let per_platform = |name: &CStr| #function(#(#arguments,)* name.as_ptr());
                    #literal
                }
            }
        },
    );
    table.add_queries(&mut members);
    code.block(&Docs::none(), quote!(impl Extensions), members);
    code
}

/// With tracing, the declarations stand in a module of their own, behind functions that report.
fn untraced(context: &Context<'_>) -> Module {
    let is_linked = |command: &&Command| {
        context.route(command) != Route::PerPlatform && command.forward.is_none()
    };
    let items: Vec<_> = context.selection.commands().filter(is_linked).map(Item::Command).collect();
    let mut head = Code::new();
    head.verbatim("use super::*;");
    let docs = |item: Item<'_>| Docs::new(format!("`{}`, with no report.", item.name()));
    head.append(extern_blocks(context, &items, |item| {
        (docs(item), context.gate(item.reference()))
    }));
    Module { head, ..Module::public("untraced", Docs::new("The declarations themselves.")) }
}

fn traced_wrapper(context: &Context<'_>, command: &Command, code: &mut Code) {
    let item = Item::Command(command);
    let signature = &command.signature;
    let name = names::function(&command.name);
    let arguments = names::signature_parameters(context.api, signature);
    let abi = abi(signature);
    let parameters = context.parameters(signature);
    let returns = context.returns(signature);
    let body = trace::traced(context, command, quote!(unsafe { untraced::#name(#(#arguments),*) }));
    let deprecation = context.deprecation(item);
    code.item(&context.docs(item), quote!(#deprecation #[inline] pub unsafe extern #abi fn #name(#parameters) #returns { #body }));
}
