//! Tables of function pointers: `loader::Api`, and `linked::Extensions`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::testing::hooks;
use super::trace;
use crate::ir::{Command, Item, Signature, Type, TypeKind};
use crate::rust::render::{Code, Docs, Members, Module, Part};
use crate::rust::{Context, Options, Route, c_string, names};

pub struct Table<'a> {
    pub context: &'a Context<'a>,
    pub name: &'static str,
    /// Commands and variables.
    pub entries: Vec<Item<'a>>,
}

impl Table<'_> {
    /// The module's docs say once what every method asks, and the fields give the types to transmute.
    pub const LINTS: [&'static str; 2] =
        ["clippy::missing_safety_doc", "clippy::missing_transmute_annotations"];

    pub fn ident(&self) -> Ident {
        format_ident!("{}", self.name)
    }

    /// The struct, with its `Clone` and `Debug`.
    pub fn declare(&self, docs: &Docs, code: &mut Code) {
        let context = self.context;
        let name = self.ident();
        let label = self.name;
        let mut fields = Members::new();
        for entry in &self.entries {
            let ty = match entry {
                Item::Variable(variable) => {
                    let ty = context.ty(&variable.ty);
                    quote!(core::ptr::NonNull<#ty>)
                }
                _ => {
                    let ty = names::function_type(context.api, entry.name());
                    quote!(#ty)
                }
            };
            // These have no method to carry their docs.
            let docs = if has_method(*entry) { Docs::none() } else { context.docs(*entry) };
            let gate = context.gate(entry.reference());
            let field = names::method(entry.name());
            fields.field(&docs, quote!(#gate pub #field: Option<#ty>));
        }
        if let Some(field) = hooks::field(context) {
            fields.field(&Docs::none(), field);
        }
        code.block(docs, quote!(#[allow(missing_docs)] #[non_exhaustive] pub struct #name), fields);

        if self.entries.iter().any(|entry| matches!(entry, Item::Variable(_))) {
            code.verbatim(&format!(
                "// SAFETY: the table holds only addresses, and following one is unsafe.\n\
                 unsafe impl Send for {name} {{}}\nunsafe impl Sync for {name} {{}}"
            ));
        }
        // A derived `Clone` would be compiled once for each field's type, in each user's build.
        code.item(
            &Docs::new("Every field is `Copy`."),
            quote! {
                impl Clone for #name {
                    #[inline]
                    fn clone(&self) -> Self {
                        unsafe { core::ptr::read(self) }
                    }
                }
            },
        );
        code.item(
            &Docs::none(),
            quote! {
                impl core::fmt::Debug for #name {
                    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                        f.debug_struct(#label).finish_non_exhaustive()
                    }
                }
            },
        );
    }

    /// Adds `has`, and `address` on which it rests.
    pub fn add_queries(&self, members: &mut Members) {
        let arms = self.entries.iter().map(|entry| {
            let gate = self.context.gate(entry.reference());
            let field = names::method(entry.name());
            let name = entry.name();
            quote!(#gate #name => unsafe { transmute(self.#field) },)
        });
        let forwards = self.context.selection.commands().filter_map(|command| {
            let function = &command.forward.as_ref()?.function;
            let name = &command.name;
            Some(quote!(#name => self.address(#function),))
        });
        members.associated(
            &Docs::new("Whether the table has a pointer for this C name. That does not prove that a driver supports it."),
            quote! {
                #[inline]
                pub fn has(&self, name: &str) -> bool {
                    !self.address(name).is_null()
                }
            },
        );
        members.associated(
            &Docs::new("The pointer for this C name, or null."),
            quote! {
                #[inline]
                pub fn address(&self, name: &str) -> *mut c_void {
                    match name {
                        #(#arms)*
                        #(#forwards)*
                        _ => core::ptr::null_mut(),
                    }
                }
            },
        );
    }

    /// The struct's literal, filled by the closures `exported` and `per_platform`.
    pub fn resolving_literal(&self) -> TokenStream {
        let fields = self.entries.iter().map(|entry| {
            let resolver = match entry {
                Item::Command(command) if self.context.route(command) == Route::PerPlatform => {
                    quote!(per_platform)
                }
                _ => quote!(exported),
            };
            let gate = self.context.gate(entry.reference());
            let field = names::method(entry.name());
            let symbol = c_string(self.context.api.symbol(entry.name()).as_bytes());
            quote!(#gate #field: transmute(#resolver(#symbol)),)
        });
        let harness = hooks::empty_field(self.context);
        quote!(Self { #(#fields)* #harness })
    }

    /// Whether both tables have the command, and the output has files that both can include.
    fn is_shared(&self, command: &Command) -> bool {
        let Options { has_features: is_crate, has_linked, has_loader, .. } = self.context.options;
        is_crate && has_linked && has_loader && self.context.route(command) == Route::PerPlatform
    }

    /// Adds the methods that both tables have. A crate holds them once, in a folder of their own.
    pub fn add_shared_methods(&self, module: &mut Module) {
        let alias = "ExtensionTable";
        let parts = self.context.parts(|section| {
            self.methods(alias, section.commands().filter(|command| self.is_shared(command)))
        });
        if !parts.is_empty() {
            let name = self.name;
            module.head.verbatim(&format!(
                "// The files in `extensions/` serve both `linked` and `loader`, which give the table this name.\n\
                 use self::{name} as {alias};"
            ));
        }
        module.parts.extend(
            parts.into_iter().map(|part| Part { shared_folder: Some("extensions"), ..part }),
        );
    }

    /// The methods for those of `commands` that are not shared.
    pub fn own_methods<'c>(&self, commands: impl Iterator<Item = &'c Command>) -> Code {
        self.methods(self.name, commands.filter(|command| !self.is_shared(command)))
    }

    /// An `impl` with a method for each of `commands`, or nothing if there is none.
    fn methods<'c>(&self, name: &str, commands: impl Iterator<Item = &'c Command>) -> Code {
        let mut members = Members::new();
        for command in commands.filter(|command| has_method(Item::Command(command))) {
            self.add_method(command, &mut members);
        }
        let mut code = Code::new();
        if !members.is_empty() {
            let name = format_ident!("{name}");
            code.block(&Docs::none(), quote!(impl #name), members);
        }
        code
    }

    fn add_method(&self, command: &Command, members: &mut Members) {
        let context = self.context;
        let signature = &command.signature;
        let item = Item::Command(command);
        let name = names::method(&command.name);
        let arguments = names::signature_parameters(context.api, signature);
        let parameters = context.parameters(signature);
        let returns = context.returns(signature);
        let detour = hooks::detour(context, command);
        let call = quote!(#detour unsafe { function(#(#arguments),*) });
        let mut docs = context.docs(item);
        if let Some(forward) = &command.forward {
            let callee = names::method(&forward.function);
            let arguments = context.forwarded_arguments(command, forward);
            let body = quote!(unsafe { self.#callee(#(#arguments),*) });
            return members.associated(
                &docs,
                quote!(#[inline] pub unsafe fn #name(&self, #parameters) #returns { #body }),
            );
        }
        // A traced call is reported even when the command is missing, so it cannot return early.
        let leave = if context.options.trace { quote!(break 'call) } else { quote!(return) };
        let body = match when_missing(context, signature, &arguments, leave) {
            Some(missing) => {
                let body = quote!(let Some(function) = self.#name else { #missing }; #call);
                if context.options.trace { quote!('call: { #body }) } else { body }
            }
            None => {
                docs = docs.lines("# Panics").paragraph("If the library lacks the function.");
                let message = format!("the library has no `{}`", command.name);
                quote!(let function = self.#name.expect(#message); #call)
            }
        };
        let body = trace::traced(context, command, body);
        let deprecation = context.deprecation(item);
        members.associated(&docs, quote!(#deprecation #[inline] pub unsafe fn #name(&self, #parameters) #returns { #body }));
    }

    /// The parameters of the lookup command before the name: for OpenCL, the platform.
    pub fn lookup_scope(&self, lookup: &Command) -> Signature {
        let mut scope = lookup.signature.clone();
        scope.parameters.pop();
        scope
    }
}

/// Rust cannot define a variadic function: a caller uses the field.
fn has_method(entry: Item<'_>) -> bool {
    matches!(entry, Item::Command(command) if !command.signature.variadic)
}

/// Statements that report a missing command and `leave`; `None` if the API has no way to say so.
fn when_missing(
    context: &Context<'_>,
    signature: &Signature,
    arguments: &[Ident],
    leave: TokenStream,
) -> Option<TokenStream> {
    let errors = context.facts.errors.as_ref().filter(|_| !signature.never_returns)?;
    let code = context.constant_as(&errors.missing_command, &errors.ty);
    if signature.returns == errors.ty {
        return Some(quote!(#leave #code;));
    }
    let returns = context.api.resolve(&signature.returns);
    let nothing = match (returns, context.api.definition(returns)) {
        (Type::Void, _) => quote!(),
        (Type::Pointer { to, .. }, _) if matches!(context.api.resolve(to), Type::Function(_)) => {
            quote!(None)
        }
        (Type::Pointer { is_const: true, .. }, _) => quote!(core::ptr::null()),
        (Type::Pointer { .. }, _) | (_, Some(TypeKind::Handle { .. })) => {
            quote!(core::ptr::null_mut())
        }
        _ => quote!(Default::default()),
    };
    let out = errors.out_position(signature).map(|position| &arguments[position]);
    let report = out.map(|out| quote!(if !#out.is_null() { unsafe { #out.write(#code) }; }));
    Some(quote!(#report #leave #nothing;))
}
