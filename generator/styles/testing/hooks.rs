//! What the harness adds to a table. Without the testing style, each of these is empty.

use proc_macro2::TokenStream;
use quote::quote;

use super::STYLE;
use crate::ir::{Api, Command, Primitive, Type, TypeKind};
use crate::rust::{Context, abi};

/// As many as the harness has relays for.
const MOST_PARAMETERS: usize = 20;

/// The field that says which harness a table belongs to.
pub fn field(context: &Context<'_>) -> Option<TokenStream> {
    gated(context, quote!(pub(crate) harness: super::testing::Link))
}

/// That field in the literal of a new table.
pub fn empty_field(context: &Context<'_>) -> Option<TokenStream> {
    gated(context, quote!(harness: super::testing::Link::NONE,))
}

/// The expression `table`, made to belong to the same harness as `self`.
pub fn inheriting(context: &Context<'_>, table: TokenStream) -> TokenStream {
    match gated(context, quote!(let table = Self { harness: self.harness, ..table };)) {
        Some(inherit) => quote!(let table = #table; #inherit table),
        None => table,
    }
}

/// The statement that leads a method's call of `function` through the harness.
pub fn detour(context: &Context<'_>, command: &Command) -> Option<TokenStream> {
    let name = &command.name;
    gated(context, quote!(let function = self.harness.watch(#name, function);))
        .filter(|_| obstacle(context.api, command).is_none())
}

fn gated(context: &Context<'_>, code: TokenStream) -> Option<TokenStream> {
    let gate = context.feature_gate(STYLE.name);
    context.options.has_testing.then(|| quote!(#gate #code))
}

/// Why the harness has no relay of the command's type, if it has none.
pub fn obstacle(api: &Api, command: &Command) -> Option<&'static str> {
    let signature = &command.signature;
    let is_word = |ty: &Type| match api.primitive(ty) {
        Some(primitive) => !primitive.is_float() && primitive != Primitive::Bool,
        None => {
            matches!(api.resolve(ty), Type::Pointer { .. })
                || matches!(api.definition(api.resolve(ty)), Some(TypeKind::Handle { .. }))
        }
    };
    let returns = &signature.returns;
    let has_plain_result = *api.resolve(returns) == Type::Void
        || (is_word(returns) && api.callback(returns).is_none());
    if abi(signature) != "system" || signature.never_returns {
        Some("it has another calling convention than the other commands")
    } else if signature.parameters.len() > MOST_PARAMETERS {
        Some("it has too many parameters")
    } else if !has_plain_result || !signature.parameters.iter().all(|it| is_word(&it.ty)) {
        Some("it takes or returns something other than integers and pointers")
    } else {
        None
    }
}
