//! Call tracing: the `trace` module, and the report that follows each call.

use indexmap::IndexMap;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Definition, Stateless};
use crate::ir::{Command, Constant, DataModel, Item, Reference, Type};
use crate::rust::render::{Code, Docs, Module};
use crate::rust::{C_LINTS, Context, names};

pub const STYLE: Definition = Definition {
    name: "trace",
    title: "Tracing (trace)",
    builds_on: None,
    dependency: None,
    plan: |_, _| Ok(Box::new(Stateless { module, item: |_, _| Code::new() })),
};

fn module(context: &Context<'_>) -> Module {
    let docs =
        Docs::new("Reports each call: on standard error, or to the function given to `set_hook`.");
    let mut module = Module::public("trace", docs);
    module.allow = vec!["dead_code"];
    module.head.template(include_str!("../../../templates/core/trace.rs"));

    let mut head = Code::new();
    head.verbatim("use super::super::sys;\nuse super::Names;");
    for (ty, constants) in named_values(context) {
        head.item(&Docs::none(), name_table(context, ty, &constants));
    }
    let docs = Docs::new("For each type of parameter, the names of its values.");
    module
        .submodules
        .push(Module { allow: C_LINTS.to_vec(), ..Module::crate_wide("names", docs, head) });
    module
}

/// The selected constants of each type whose values have names, in the order of selection.
fn named_values<'a>(context: &Context<'a>) -> IndexMap<&'a str, Vec<&'a Constant>> {
    let mut by_type = IndexMap::<_, Vec<_>>::new();
    for item in context.selection.items() {
        match item {
            Item::Type(definition) if is_enumerated(context, &Type::named(&definition.name)) => {
                by_type.entry(definition.name.as_str()).or_default();
            }
            Item::Constant(constant) if constant.value.integer(DataModel::Lp64).is_some() => {
                let types =
                    constant.types.iter().filter(|ty| is_enumerated(context, &Type::named(*ty)));
                types.for_each(|ty| by_type.entry(ty.as_str()).or_default().push(constant));
            }
            _ => {}
        }
    }
    by_type.retain(|ty, _| has_names(context, ty));
    by_type
}

fn is_enumerated(context: &Context<'_>, ty: &Type) -> bool {
    ty.name().is_some_and(|name| !context.facts.general_types.contains(name))
        && context.api.primitive(ty).is_some_and(|primitive| !primitive.is_float())
}

fn has_names(context: &Context<'_>, ty: &str) -> bool {
    (context.api.constants.iter()).any(|c| {
        c.types.iter().any(|own| own == ty) && context.selection.contains(Reference::Value(&c.name))
    })
}

fn name_table(context: &Context<'_>, ty: &str, constants: &[&Constant]) -> TokenStream {
    let in_bitmask = |constant: &&Constant| {
        constant
            .group
            .as_ref()
            .and_then(|group| context.api.groups.get(group))
            .is_some_and(|group| group.bitmask)
    };
    let are_flags = constants.iter().any(in_bitmask);
    let entries = constants.iter().map(|constant| {
        let gate = context.gate(Item::Constant(constant).reference());
        let ident = names::value(&constant.name);
        let name = &constant.name;
        let integer = context.unwrap(&context.constant_type(constant), quote!(sys::#ident));
        quote!(#gate (#integer as i128, #name))
    });
    let table = names::value(ty);
    quote!(pub const #table: Names = Names { are_flags: #are_flags, values: &[#(#entries),*] };)
}

/// `call`, followed by its report if tracing is on. The parameters are in scope under their names.
pub fn traced(context: &Context<'_>, command: &Command, call: TokenStream) -> TokenStream {
    if !context.options.trace {
        return call;
    }
    let signature = &command.signature;
    let idents = names::signature_parameters(context.api, signature);
    let errors = context.facts.errors.as_ref().filter(|_| has_error_names(context));
    let error_out = errors.and_then(|errors| errors.out_position(signature));
    let arguments = signature.parameters.iter().zip(&idents).enumerate().map(|(position, (parameter, ident))| {
        let label = parameter.name.clone().unwrap_or_else(|| ident.to_string());
        let value = match error_out == Some(position) {
            true => quote!(&trace::Written(unsafe { #ident.as_ref() }.map(|code| trace::Status(error_name(*code), *code)))),
            false => shown(context, ident, &parameter.ty),
        };
        quote!(trace::Argument { name: #label, value: #value })
    });
    let name = &command.name;
    if signature.never_returns {
        return quote!(use super::trace; trace::report(#name, &[#(#arguments),*], None); #call);
    }
    if context.returns(signature).is_empty() {
        return quote!(use super::trace; #call; trace::report(#name, &[#(#arguments),*], None););
    }
    let returns_code =
        context.facts.errors.as_ref().is_some_and(|errors| errors.ty == signature.returns);
    let result = match returns_code && has_error_names(context) {
        true => quote!(&trace::Status(error_name(result), result)),
        false => shown(context, &names::member("result"), &signature.returns),
    };
    let call =
        if syn::parse2::<syn::Expr>(call.clone()).is_ok() { call } else { quote!({ #call }) };
    quote! {
        use super::trace;
        let result = #call;
        trace::report(#name, &[#(#arguments),*], Some(#result));
        result
    }
}

fn has_error_names(context: &Context<'_>) -> bool {
    context
        .facts
        .errors
        .as_ref()
        .is_some_and(|errors| context.facts.error_codes.contains(&errors.missing_command))
}

/// A reference to something whose `Debug` shows the value, by name if it has one.
fn shown(context: &Context<'_>, ident: &Ident, ty: &Type) -> TokenStream {
    match ty.name().filter(|name| is_enumerated(context, ty) && has_names(context, name)) {
        Some(name) => {
            let table = names::value(name);
            let integer = context.unwrap(ty, quote!(#ident));
            quote!(&trace::names::#table.show(#integer as i128))
        }
        None => quote!(&#ident),
    }
}
