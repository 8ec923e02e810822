//! One method: its signature, its closures, and the call into C.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::ending::Ending;
use super::inputs::{Inputs, label};
use super::spelling::c_function;
use crate::contract::Kept;
use crate::ir::Item;
use crate::rust::render::{Members, comment};
use crate::styles::library::plan::{Check, Given, Passing, Shim, Taken};

struct Method<'m, 'a> {
    emitter: &'m Emitter<'m, 'a>,
    shim: &'m Shim<'a>,
    inputs: Inputs<'m, 'a>,
    arguments: Vec<TokenStream>,
}

impl<'a> Emitter<'_, 'a> {
    pub(super) fn shim(&self, shim: &Shim<'a>, members: &mut Members) {
        let inputs = Inputs {
            emitter: self,
            function: &shim.command.name,
            inputs: &shim.inputs,
            receiver: shim.receiver,
        };
        let arguments = (0..shim.inputs.len()).map(|at| inputs.argument(at)).collect();
        let method = Method { emitter: self, shim, inputs, arguments };
        let preparation = method.inputs.prepare();
        let can_fail = preparation.can_fail || shim.check != Check::None;
        let ending = Ending::new(shim, &method.inputs, &method.arguments);

        let returns = match (tuple(&ending.types), can_fail) {
            (ty, true) => quote!(-> Result<#ty>),
            _ if ending.types.is_empty() => quote!(),
            (ty, false) => quote!(-> #ty),
        };
        let (trampolines, storing) = method.closures();
        let preparation = preparation.code;
        let call = method.call(ending, can_fail);
        let mut body = quote!(#preparation #storing #call);
        if self.plan.keeps_closures || !trampolines.is_empty() {
            body = quote!(#trampolines relay_panic(|| { #body }));
        }
        let keyword = (!shim.hazards.is_empty()).then(|| quote!(unsafe));
        let generics = method.inputs.names_lifetime().then(|| quote!(<'r>));
        let library = shim.receiver.is_none().then(|| quote!(&self));
        let parameters = library.into_iter().chain(method.inputs.declarations());
        let name = &shim.name;
        let bound = method.receiver_bound();
        let deprecation = self.context.deprecation(Item::Command(shim.command));
        members.associated(
            &self.shim_docs(shim),
            quote!(#deprecation pub #keyword fn #name #generics(#(#parameters),*) #returns #bound { #body }),
        );
    }
}

impl Method<'_, '_> {
    /// A receiver that lives on in C must borrow nothing.
    fn receiver_bound(&self) -> Option<TokenStream> {
        let taken = &self.shim.inputs[self.shim.receiver?].taken;
        matches!(taken, Taken::Object(object, Passing::Transferred) if object.wrapper.has_lifetime)
            .then(|| quote!(where 'a: 'static))
    }

    /// The functions that C calls, and the statements that store the closures.
    fn closures(&self) -> (TokenStream, TokenStream) {
        let emitter = self.emitter;
        let shim = self.shim;
        let mut trampolines = TokenStream::new();
        let mut stores = TokenStream::new();
        let Some(first) = shim.callbacks().next() else { return (trampolines, stores) };
        for (at, input) in shim.inputs.iter().enumerate() {
            if let Taken::Closure(callback) = &input.taken {
                // Two shims of one function may give one callback two types of closure.
                let suffix = if shim.is_second { ".also" } else { "" };
                let key = format!("{}{suffix}.{}", shim.command.name, label(input));
                trampolines.extend(emitter.trampoline(callback, &self.inputs.trampoline(at), &key));
                stores.extend(emitter.store_closure(callback, &input.name, &key));
            }
        }
        let storing = match (shim.user_data_setter.map(c_function), first.kept) {
            (Some(setter), _) => quote! {
                let closures = self.0.shared_closures();
                #stores
                unsafe { #setter(self.as_raw(), closures.user_data()) };
            },
            (None, Kept::ByReceiver) => {
                quote!(let closures = Closures::new(); #stores self.0.keep(&closures);)
            }
            (None, Kept::Forever) => {
                quote!(let closures = core::mem::ManuallyDrop::new(Closures::new()); #stores)
            }
            (None, _) => quote!(let closures = Closures::new(); #stores),
        };
        (trampolines, storing)
    }

    fn call(&self, ending: Ending, can_fail: bool) -> TokenStream {
        let shim = self.shim;
        let function = c_function(&shim.command.name);
        let arguments = &self.arguments;
        let safety = comment(match shim.hazards.is_empty() {
            true => "SAFETY: the arguments meet the contract that was reviewed.",
            false => "SAFETY: the caller promises what the types do not.",
        });
        let call = quote!(unsafe { #function(#(#arguments),*) });
        let Ending { code: rest, values, .. } = ending;
        let value = tuple(&values);
        let uses_result = shim.result.is_some()
            || matches!(shim.check, Check::Null | Check::Status { parameter: None, .. });
        let is_only_result =
            values.len() == 1 && shim.result.as_ref().is_some_and(Given::is_as_in_c);
        if rest.is_empty() && is_only_result && !can_fail {
            return quote!(#safety #call);
        }
        let binding = uses_result.then(|| quote!(let result =));
        let tail = match can_fail {
            true => quote!(Ok(#value)),
            false if values.is_empty() => quote!(),
            false => value,
        };
        quote!(#safety #binding #call; #rest #tail)
    }
}

/// One part as it is, and any other number as a tuple.
fn tuple(parts: &[TokenStream]) -> TokenStream {
    match parts {
        [only] => only.clone(),
        _ => quote!((#(#parts),*)),
    }
}
