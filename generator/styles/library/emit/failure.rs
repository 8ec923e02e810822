//! The functions that turn a status into a `Result`, and that fetch the text of an error.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::spelling::{c_function, number};
use crate::contract::library_rules::{Status, Step, Test};
use crate::ir::{Primitive, Type};
use crate::rust::names;
use crate::rust::render::{Code, Docs, Module, comment};

impl Emitter<'_, '_> {
    pub(super) fn statuses(&self) -> Module {
        let library = &self.plan.rules.library;
        let mut code = Code::new();
        code.verbatim("use super::*;");
        for (name, status) in &library.statuses {
            self.add_status(name, status, &mut code);
        }
        if !library.message.is_empty() {
            let body = self.message(&library.message, None);
            code.item(
                &Docs::new("The text of the library's last error."),
                quote!(impl Library { pub(super) fn c_message() -> Option<CString> { #body } }),
            );
        }
        Module::private("status", Docs::new("Tells failure from success."), code)
    }

    fn add_status(&self, name: &str, status: &Status<'_>, code: &mut Code) {
        let is_any = |codes: &[i64]| {
            let codes: Vec<_> = codes.iter().copied().map(number).collect();
            match &codes[..] {
                [only] => quote!(code == #only),
                _ => quote!([#(#codes),*].contains(&code)),
            }
        };
        let succeeded = match &status.test {
            Test::Success(codes) => is_any(codes),
            Test::Failure { codes, negative } => {
                let listed = codes.iter().copied().map(number);
                let tests = negative
                    .then(|| quote!(code >= 0))
                    .into_iter()
                    .chain(listed.map(|own| quote!(code != #own)));
                quote!(#(#tests)&&*)
            }
            Test::FailedIf(command) => {
                let signature = &command.signature;
                let argument = self.cast(&signature.parameters[0].ty, quote!(code));
                let function = c_function(&command.name);
                let verdict = self
                    .context
                    .unwrap(&signature.returns, quote!(unsafe { #function(#argument) }));
                quote!(#verdict as i64 == 0)
            }
        };
        let arms = status.names.iter().map(|(&value, name)| {
            let value = number(value);
            quote!(#value => Some(#name),)
        });
        let constant = match status.names.is_empty() {
            true => quote!(None),
            false => quote!(match code { #(#arms)* _ => None }),
        };
        let error = quote!(Error::status(function, code, name));
        let ending = match status.message.is_empty() {
            true => quote!(Err(#error)),
            false => {
                let message = self.message(&status.message, Some(quote!(code)));
                quote! {
                    fn message(code: i64) -> Option<CString> { #message }
                    Err(#error.with_message(message(code)))
                }
            }
        };
        let name = names::member(name);
        code.item(
            &Docs::none(),
            quote! {
                pub(super) fn #name(function: &'static str, code: i64) -> Result<()> {
                    if #succeeded {
                        return Ok(());
                    }
                    let name = #constant;
                    #ending
                }
            },
        );
    }

    /// Any integer as a `ty`. A pointer stays as it is.
    fn cast(&self, ty: &Type, value: TokenStream) -> TokenStream {
        match self.plan.api.primitive(ty) {
            Some(Primitive::Bool) => self.wrap(ty, quote!(#value as i64 != 0)),
            Some(_) => self.wrap(ty, quote!(#value as _)),
            None => value,
        }
    }

    /// The body of a function that follows `steps` from `first` to a string, and copies it.
    pub(super) fn message(&self, steps: &[Step<'_>], first: Option<TokenStream>) -> TokenStream {
        let api = self.plan.api;
        let mut code = TokenStream::new();
        let mut current = first;
        for (index, step) in steps.iter().enumerate() {
            let (value, ty) = match step {
                Step::Call(command) => {
                    let mut parameters = command.signature.parameters.iter();
                    let first = current
                        .zip(parameters.next())
                        .map(|(value, own)| self.cast(&own.ty, value));
                    let arguments =
                        first.into_iter().chain(parameters.map(|own| self.zero(&own.ty)));
                    let function = c_function(&command.name);
                    (quote!(#function(#(#arguments),*)), &command.signature.returns)
                }
                Step::Field { name, ty } => {
                    let field = names::member(name);
                    (quote!(#current.read().#field), *ty)
                }
            };
            code.extend(quote!(let found = #value;));
            current = Some(match api.resolve(ty) {
                Type::Primitive(_) => self.context.unwrap(ty, quote!(found)),
                _ if index + 1 == steps.len() => quote!(found),
                resolved => {
                    code.extend(quote!(if found.is_null() {
                        return None;
                    }));
                    let is_const = matches!(resolved, Type::Pointer { is_const: true, .. });
                    if is_const { quote!(found.cast_mut()) } else { quote!(found) }
                }
            });
        }
        let safety =
            comment("SAFETY: the annotations name these steps, and the text is copied at once.");
        quote!(#safety unsafe { #code convert::copied_string(found.cast()) })
    }
}
