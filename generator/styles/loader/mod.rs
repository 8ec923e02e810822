//! The loader style: a table of function pointers that is filled at run time.

use proc_macro2::TokenStream;
use quote::quote;

use super::table::Table;
use super::testing::hooks;
use super::{Definition, Dependency, Stateless};
use crate::ir::{Command, Item, Provider};
use crate::rust::render::{Code, Docs, Members, Module, Part};
use crate::rust::{C_LINTS, Context, Route, SYSTEMS, c_string, names};

pub const STYLE: Definition = Definition {
    name: "loader",
    title: "Loader style (loader)",
    builds_on: None,
    dependency: Some(Dependency { name: "libloading", version: "0.8" }),
    plan: |_, _| Ok(Box::new(Stateless { module, item })),
};

fn module(context: &Context<'_>) -> Module {
    let title = &context.facts.title;
    let docs =
        Docs::new(format!("{title} through a table of function pointers, filled at run time."))
            .paragraph("Start at `Api::open`.")
            .lines("# Safety")
            .paragraph("Each method of the table asks of its caller what the C function asks.");
    let mut module = Module::public("loader", docs);
    module.feature = Some("loader");
    module.allow = [&C_LINTS[..], &Table::LINTS].concat();
    module.allow.extend(context.name_lints());
    module.head.verbatim("use core::ffi::*;\nuse core::mem::transmute;\n\nuse super::sys::*;");
    module.head.template(include_str!("../../../templates/core/open.rs"));
    library_names(context, &mut module.head);
    gateway(context, &mut module.head);
    if links_only_baseline(context) {
        module.head.template(include_str!("../../../templates/core/find_linked.rs"));
    }

    let is_entry = |item: &Item<'_>| {
        matches!(item, Item::Command(Command { forward: None, .. }) | Item::Variable(_))
    };
    let table = table(context, context.selection.items().filter(is_entry).collect());
    let (code, parts) = crate::parallel::join(
        || declaration(&table),
        || context.parts(|s| table.own_methods(s.commands())),
    );
    module.parts.push(Part::new("table", "The table", code));
    module.parts.extend(parts);
    table.add_shared_methods(&mut module);
    module
}

/// What the loader has for one command.
fn item(context: &Context<'_>, item: Item<'_>) -> Code {
    let Item::Command(command) = item else { return Code::new() };
    table(context, Vec::new()).own_methods([command].into_iter())
}

fn table<'a>(context: &'a Context<'a>, entries: Vec<Item<'a>>) -> Table<'a> {
    Table { context, name: "Api", entries }
}

fn library_names(context: &Context<'_>, code: &mut Code) {
    let lists = SYSTEMS.iter().map(|system| {
        let condition = system.condition();
        let names = system.of(&context.facts.open);
        quote!(#[cfg(#condition)] const LIBRARY_NAMES: &[&str] = &[#(#names),*];)
    });
    code.item(&Docs::none(), lists.collect());
}

fn gateway(context: &Context<'_>, code: &mut Code) {
    let Some(gateway) = &context.facts.gateway else { return };
    let start = c_string(gateway.start.get_ref().as_bytes());
    let lookup = c_string(gateway.lookup.get_ref().as_bytes());
    code.item(
        &Docs::none(),
        quote!(const GATEWAY_START: &CStr = #start; const GATEWAY_LOOKUP: &CStr = #lookup;),
    );
    code.template(include_str!("../../../templates/core/gateway.rs"));
}

/// Whether only versions after the baseline provide the command, so that a library may lack it.
fn is_past_baseline(context: &Context<'_>, command: &Command) -> bool {
    let Some(baseline) = context.facts.baseline else { return false };
    let providers = context.selection.providers(&command.name);
    let is_later = |provider: &Provider<'_>| match provider {
        Provider::Version(version) => [version.number.major, version.number.minor] > baseline,
        Provider::Extension(_) => false,
    };
    !providers.is_empty() && providers.iter().all(is_later)
}

fn links_only_baseline(context: &Context<'_>) -> bool {
    context.options.has_linked
        && context.selection.commands().any(|command| is_past_baseline(context, command))
}

fn declaration(table: &Table<'_>) -> Code {
    let context = table.context;
    let missing = match &context.facts.errors {
        Some(errors) => format!("its method then reports `{}`.", errors.missing_command),
        None => "its method then panics.".to_owned(),
    };
    let mut docs = Docs::new(format!(
        "The commands of {}, each as a field and as a method.",
        context.facts.title
    ))
    .paragraph(format!("The field of a command that the library lacks is `None`, and {missing}"));
    if context.selection.lookup.is_some() {
        docs = docs.paragraph("For the commands of extensions, see [`Api::for_platform`].");
    }
    let mut code = Code::new();
    table.declare(&docs, &mut code);

    let mut members = Members::new();
    if context.options.has_linked {
        add_linked(table, &mut members);
    }
    if let Some(lookup) = context.selection.lookup {
        add_for_platform(table, lookup, &mut members);
    }
    table.add_queries(&mut members);
    add_from_library(table, &mut members);
    add_load(table, &mut members);
    code.block(&Docs::none(), quote!(impl Api), members);
    code
}

fn add_from_library(table: &Table<'_>, members: &mut Members) {
    let context = table.context;
    let is_exported = |command: &&Command| {
        context.route(command) != Route::PerPlatform
            && context.gate(Item::Command(command).reference()).is_empty()
    };
    let first = context.selection.commands().find(is_exported);
    let load = quote!(unsafe { Self::load(exported, &mut |_| core::ptr::null_mut()) });
    let body = match (&context.facts.gateway, first) {
        (None, _) => load,
        (Some(_), None) => {
            quote!(unsafe { Self::through_gateway(library) }.unwrap_or_else(|| #load))
        }
        // A failed lookup is slow, so the gateway is sought only where one is likely.
        (Some(_), Some(first)) => {
            let first = names::method(&first.name);
            quote! {
                let api = #load;
                if api.#first.is_some() && !cfg!(target_os = "android") {
                    return api;
                }
                unsafe { Self::through_gateway(library) }.unwrap_or(api)
            }
        }
    };
    members.associated(
        &Docs::new("Fills the table from a library that stays loaded."),
        quote! {
            unsafe fn from_library(library: &libloading::Library) -> Self {
                let exported = &mut |name: &CStr| exported_by(library, name);
                #body
            }
        },
    );
}

fn add_load(table: &Table<'_>, members: &mut Members) {
    let is_per_platform = |entry: &Item<'_>| matches!(entry, Item::Command(command) if table.context.route(command) == Route::PerPlatform);
    let is_stable = |entry: &&Item<'_>| table.context.gate(entry.reference()).is_empty();
    let stable = || table.entries.iter().filter(is_stable);
    let uses_both = stable().any(is_per_platform) && !stable().all(is_per_platform);
    let allow =
        if uses_both { quote!() } else { quote!(#[allow(unused_variables, unused_unsafe)]) };
    let literal = table.resolving_literal();
    members.associated(
        &Docs::new("Fills the table. Each resolver gives null, or a pointer that fits the name."),
        quote! {
            #allow
            unsafe fn load(exported: Resolver<'_>, per_platform: Resolver<'_>) -> Self {
                unsafe { #literal }
            }
        },
    );
}

fn add_for_platform(table: &Table<'_>, lookup: &Command, members: &mut Members) {
    let context = table.context;
    let scope = table.lookup_scope(lookup);
    let parameters = context.parameters(&scope);
    let arguments = names::signature_parameters(context.api, &scope);
    let method = names::method(&lookup.name);
    let load = hooks::inheriting(context, quote!(unsafe { Self::load(exported, per_platform) }));
    members.associated(
        &Docs::new("A copy of the table, with this platform's pointers to the commands of extensions.")
            .lines("# Safety")
            .paragraph(format!("As for `{}`.", lookup.name)),
        quote! {
            #[inline]
            pub unsafe fn for_platform(&self, #parameters) -> Self {
                let exported = &mut |name: &CStr| self.address(&name.to_string_lossy());
                let per_platform = &mut |name: &CStr| unsafe { self.#method(#(#arguments,)* name.as_ptr()) };
                #load
            }
        },
    );
}

fn add_linked(table: &Table<'_>, members: &mut Members) {
    let context = table.context;
    let harness = hooks::empty_field(context);
    let fields = table.entries.iter().map(|entry| -> TokenStream {
        let gate = context.gate(entry.reference());
        let field = names::method(entry.name());
        // A traced call through the table must not be reported again by the declaration's wrapper.
        let module = if context.options.trace { quote!(linked::untraced) } else { quote!(linked) };
        let value = match entry {
            Item::Command(command) if is_past_baseline(context, command) => {
                let symbol = c_string(context.api.symbol(&command.name).as_bytes());
                quote!(unsafe { transmute(find_linked(#symbol)) })
            }
            Item::Command(command) if context.route(command) != Route::Exported => quote!(None),
            Item::Command(command) => {
                let name = names::function(&command.name);
                quote!(Some(#module::#name))
            }
            _ => {
                let name = names::value(entry.name());
                quote!(core::ptr::NonNull::new((&raw const linked::#name).cast_mut()))
            }
        };
        quote!(#gate #field: #value,)
    });
    let gate = context.feature_gate("static");
    let links_nothing = context
        .selection
        .commands()
        .all(|it| is_past_baseline(context, it) || context.route(it) != Route::Exported);
    let allow =
        (links_nothing && links_only_baseline(context)).then(|| quote!(#[allow(unused_imports)]));
    let what_is_linked = match context.facts.baseline.filter(|_| links_only_baseline(context)) {
        Some([major, minor]) => format!(
            "Using it links the commands up to version {major}.{minor}. Later ones are looked up in \
             the same library when this runs, so a program also links against an old library."
        ),
        None => "Using it links every command of the selected version but those that few libraries export yet.".to_owned(),
    };
    members.associated(
        &Docs::new("The table of the library that the program is linked against.")
            .paragraph(what_is_linked),
        quote! {
            #gate
            #allow
            #[inline]
            pub fn linked() -> Self {
                use super::linked;
                Self { #(#fields)* #harness }
            }
        },
    );
}
