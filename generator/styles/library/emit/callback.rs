//! The function that C calls for a closure, and the code that stores the closure.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::Emitter;
use super::given::length;
use super::spelling::{c_function, range};
use crate::contract::Kept;
use crate::rust::abi;
use crate::rust::render::comment;
use crate::styles::library::plan::{Callback, Extent, Reply, Route};

impl Emitter<'_, '_> {
    /// `impl FnMut(…)`. A closure that C keeps borrows nothing, so forgetting its holder is harmless.
    pub(super) fn closure_parameter(&self, callback: &Callback<'_>) -> TokenStream {
        let signature = self.closure_signature(callback);
        let send = callback.needs_send.then(|| quote!(+ Send));
        let lifetime = (callback.kept != Kept::Call).then(|| quote!(+ 'static));
        quote!(impl #signature #send #lifetime)
    }

    fn closure_signature(&self, callback: &Callback<'_>) -> TokenStream {
        let any = quote!('_);
        let arguments =
            callback.arguments.iter().map(|(_, given)| self.given_type(given, &any, &any));
        let returns = match callback.reply {
            Reply::Nothing => quote!(),
            Reply::Value(_) => self.returns(&callback.command.signature.returns),
            Reply::Flag => quote!(-> bool),
            Reply::Written(_) => quote!(-> usize),
        };
        quote!(FnMut(#(#arguments),*) #returns)
    }

    /// Puts the closure `name` into `closures`, under `key`.
    pub(super) fn store_closure(
        &self,
        callback: &Callback<'_>,
        name: &Ident,
        key: &str,
    ) -> TokenStream {
        let signature = self.closure_signature(callback);
        let safety = comment(match callback.kept {
            Kept::Call => "SAFETY: `closures` is dropped before this method returns.",
            _ => "SAFETY: the closure borrows nothing.",
        });
        quote! {
            let #name: Box<dyn #signature> = Box::new(#name);
            #safety
            unsafe { closures.insert(#key, #name) };
        }
    }

    pub(super) fn trampoline(
        &self,
        callback: &Callback<'_>,
        name: &Ident,
        key: &str,
    ) -> TokenStream {
        let signature = &callback.command.signature;
        let names = &callback.names;
        let user_data = match &callback.route {
            Route::Parameter(at) => {
                let name = &names[*at];
                quote!(#name)
            }
            Route::Function(function) => {
                let function = c_function(function);
                let first = &names[0];
                quote!(#function(#first as *mut _))
            }
        };
        let is_used = |at| {
            let is_route = matches!(callback.route, Route::Parameter(own) if own == at)
                || (at == 0 && matches!(callback.route, Route::Function(_)));
            is_route
                || callback
                    .arguments
                    .iter()
                    .any(|(own, given)| *own == at || given.is_counted_by(at))
        };
        let parameters = signature.parameters.iter().enumerate().map(|(at, parameter)| {
            let name = &names[at];
            let ty = self.ty(&parameter.ty);
            if is_used(at) { quote!(#name: #ty) } else { quote!(_: #ty) }
        });
        let abi = abi(signature);
        let returns = self.returns(&signature.returns);
        let closure = self.closure_signature(callback);
        let body = self.closure_call(callback, key);
        let fallback = self.argument(&signature.returns, &callback.fallback);
        let safety =
            comment("SAFETY: the user data is the `closures` below, which outlive every call.");
        quote! {
            unsafe extern #abi fn #name(#(#parameters),*) #returns {
                let run = |closure: &mut (dyn #closure + 'static)| { #body };
                #safety
                unsafe { Closures::run(#user_data, #key, #fallback, run) }
            }
        }
    }

    /// Converts the arguments, calls the closure, and checks what it returns, which C trusts.
    fn closure_call(&self, callback: &Callback<'_>, key: &str) -> TokenStream {
        let names = &callback.names;
        let measure = |extent: &Extent| length(extent, &|at| names[at].to_token_stream(), &[]);
        let mut code = TokenStream::new();
        for (at, given) in callback.arguments.iter().filter(|(_, given)| !given.is_as_in_c()) {
            let name = &names[*at];
            let value =
                self.given_value(given, &quote!(#name), &format!("`{name}` of {key}"), &measure);
            code.extend(quote!(let #name = #value;));
        }
        let arguments = callback.arguments.iter().map(|(at, _)| &names[*at]);
        let call = quote!(closure(#(#arguments),*));
        code.extend(match callback.reply {
            Reply::Value(bounds) if !bounds.is_open() => {
                let range = range(bounds);
                let message = format!("the closure for {key} gave a value that C does not allow");
                quote! {
                    let result = #call;
                    assert!((#range).contains(&(result as i128)), #message);
                    result
                }
            }
            Reply::Nothing | Reply::Value(_) => call,
            Reply::Flag => quote!(#call.into()),
            Reply::Written(buffer) => {
                let buffer = &names[buffer];
                quote!(convert::written(#key, #buffer.len(), #call))
            }
        });
        code
    }
}
