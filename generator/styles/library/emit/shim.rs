//! One method: it prepares the arguments, calls C, checks for failure, and converts the results.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Emitter;
use super::given::{is_checked_for_null, length};
use super::inputs::{Inputs, label};
use super::spelling::{c_function, destructor, wrapper_type};
use crate::contract::{Facts, Kept};
use crate::ir::{Item, Type};
use crate::rust::names;
use crate::rust::render::{Members, comment};
use crate::styles::library::plan::{Check, Extent, Given, Passing, Shim, Taken};

struct Method<'m, 'a> {
    emitter: &'m Emitter<'m, 'a>,
    shim: &'m Shim<'a>,
    inputs: Inputs<'m, 'a>,
    arguments: Vec<TokenStream>,
}

/// The code after the call, and what the method returns.
#[derive(Default)]
struct Ending {
    /// Takes over what C gives even when it fails.
    before_check: TokenStream,
    after_check: TokenStream,
    values: Vec<TokenStream>,
    types: Vec<TokenStream>,
    /// Gives the text of an error from an object that the failed call made.
    message: Option<TokenStream>,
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
        let ending = method.ending();

        let returns = match (tuple(&ending.types), can_fail) {
            (ty, true) => quote!(-> Result<#ty>),
            _ if ending.types.is_empty() => quote!(),
            (ty, false) => quote!(-> #ty),
        };
        let (trampolines, storing) = method.closures();
        let (preparation, call) = (preparation.code, method.call(ending, can_fail));
        let mut body = quote!(#preparation #storing #call);
        if self.plan.keeps_closures || !trampolines.is_empty() {
            body = quote!(#trampolines relay_panic(|| { #body }));
        }
        let keyword = (!shim.hazards.is_empty()).then(|| quote!(unsafe));
        let generics = method.inputs.names_lifetime().then(|| quote!(<'r>));
        let library = shim.receiver.is_none().then(|| quote!(&self));
        let parameters = library.into_iter().chain(method.inputs.declarations());
        let (name, bound) = (&shim.name, method.receiver_bound());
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
        let (emitter, shim) = (self.emitter, self.shim);
        let (mut trampolines, mut stores) = (TokenStream::new(), TokenStream::new());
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
        let (function, arguments) = (c_function(&shim.command.name), &self.arguments);
        let safety = comment(match shim.hazards.is_empty() {
            true => "SAFETY: the arguments meet the contract that was reviewed.",
            false => "SAFETY: the caller promises what the types do not.",
        });
        let call = quote!(unsafe { #function(#(#arguments),*) });
        let check = self.check(ending.message);
        let Ending { before_check, after_check, values, .. } = ending;
        let rest = quote!(#before_check #check #after_check);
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

    fn check(&self, message_of_created: Option<TokenStream>) -> TokenStream {
        let (shim, function) = (self.shim, &self.shim.command.name);
        let message = self.message(message_of_created);
        match shim.check {
            Check::None => quote!(),
            Check::Null => {
                let message = message.map(|message| quote!(.with_message(#message)));
                quote!(if result.is_null() { return Err(Error::null(#function) #message); })
            }
            Check::Status { name, parameter } => {
                let (code, ty) = match parameter.map(|at| &shim.inputs[at]) {
                    Some(input) => match self.emitter.plan.api.resolve(&input.ty) {
                        Type::Pointer { to, .. } => (input.name.to_token_stream(), &**to),
                        other => (input.name.to_token_stream(), other),
                    },
                    None => (quote!(result), &shim.command.signature.returns),
                };
                let (name, code) = (names::member(name), self.emitter.context.unwrap(ty, code));
                let message = message.map(|own| quote!(.map_err(|error| error.with_message(#own))));
                quote!(status::#name(#function, #code as i64) #message?;)
            }
        }
    }

    /// The most specific source of an error's text.
    fn message(&self, of_created: Option<TokenStream>) -> Option<TokenStream> {
        let (shim, library) = (self.shim, &self.emitter.plan.rules.library);
        let parameter = shim.inputs.iter().find(|own| matches!(own.taken, Taken::Message { .. }));
        let is_alive = shim.receiver.is_some_and(|at| shim.inputs[at].taken.is_reference());
        let receiver =
            shim.owner().filter(|owner| is_alive && library.object_messages.contains_key(owner));
        (parameter.map(|input| input.name.to_token_stream()))
            .or(receiver.map(|_| quote!(self.c_message())))
            .or(of_created)
            .or((!library.message.is_empty()).then(|| quote!(Library::c_message())))
    }

    fn ending(&self) -> Ending {
        let (shim, contract) = (self.shim, &self.shim.entry.contract);
        let mut ending = Ending::default();
        if let Some(given) = &shim.result {
            self.add_given(&mut ending, given, &contract.result, quote!(result), "the result");
        }
        let mut has_message = false;
        for (input, facts) in shim.inputs.iter().zip(&contract.parameters) {
            let name = &input.name;
            match &input.taken {
                Taken::Slot(given) => {
                    self.add_given(
                        &mut ending,
                        given,
                        facts,
                        quote!(#name),
                        &format!("`{}`", label(input)),
                    );
                }
                Taken::Count { is_returned: true, .. } => {
                    ending.values.push(quote!(convert::length(#name)));
                    ending.types.push(quote!(usize));
                }
                Taken::NewObject { object, freed_by } => {
                    let free = freed_by.as_deref().map(destructor);
                    let code = if facts.given_on_failure.value {
                        &mut ending.before_check
                    } else {
                        &mut ending.after_check
                    };
                    code.extend(free.map(|free| quote!(unsafe { #name.0.set_free(#free) };)));
                    code.extend(
                        self.hand_closures()
                            .map(|keep| quote!(let mut #name = #name; #name #keep;)),
                    );
                    ending.values.push(quote!(#name));
                    ending
                        .types
                        .push(wrapper_type(&object.wrapper, &self.inputs.result_lifetime()));
                }
                Taken::Message { freed_by } => {
                    let text = match freed_by.as_deref().map(destructor) {
                        Some(free) => quote!(unsafe { convert::taken_string(#name.cast(), #free) }),
                        None => quote!(unsafe { convert::copied_string(#name.cast()) }),
                    };
                    let is_used =
                        shim.check != Check::None && !std::mem::replace(&mut has_message, true);
                    ending.before_check.extend(if is_used {
                        quote!(let #name = #text;)
                    } else {
                        quote!(drop(#text);)
                    });
                }
                _ => {}
            }
        }
        ending
    }

    fn add_given(
        &self,
        ending: &mut Ending,
        given: &Given<'_>,
        facts: &Facts,
        name: TokenStream,
        what: &str,
    ) {
        let (emitter, lifetime) = (self.emitter, self.inputs.result_lifetime());
        ending.types.push(emitter.given_type(given, &lifetime, &lifetime));
        let what = format!("{what} of {}", self.shim.command.name);
        let measure = |extent: &Extent| length(extent, &|at| self.inputs.name(at), &self.arguments);
        let Some(pointer) = given.pointer().filter(|own| {
            is_checked_for_null(own)
                && (facts.given_on_failure.value || given.owned_object().is_some())
        }) else {
            let value = emitter.given_value(given, &name, &what, &measure);
            if facts.given_on_failure.value
                && self.shim.check != Check::Null
                && given.pointer().is_some()
            {
                ending.before_check.extend(quote!(let #name = #value;));
                return ending.values.push(name);
            }
            return ending.values.push(value);
        };
        let is_early = facts.given_on_failure.value && self.shim.check != Check::Null;
        let value = emitter.converted(pointer, &name, &what, &measure);
        let keep = self.hand_closures().filter(|_| given.owned_object().is_some());
        let finished = |value| {
            if pointer.is_optional { value } else { quote!(convert::not_null(#value, #what)) }
        };
        if !is_early && keep.is_none() {
            return ending.values.push(finished(value));
        }
        let code = if is_early { &mut ending.before_check } else { &mut ending.after_check };
        code.extend(match keep {
            Some(keep) => {
                quote!(let mut #name = #value; if let Some(#name) = &mut #name { #name #keep; })
            }
            None => quote!(let #name = #value;),
        });
        let messages = &emitter.plan.rules.library.object_messages;
        if let Some(object) =
            given.owned_object().filter(|own| is_early && messages.contains_key(own.ty.identity))
        {
            let wrapper = &object.wrapper.name;
            ending.message = Some(quote!(#name.as_ref().and_then(#wrapper::c_message)));
        }
        ending.values.push(finished(name));
    }

    /// The call on a new object that makes it hold the closures, if it is to.
    fn hand_closures(&self) -> Option<TokenStream> {
        self.shim
            .callbacks()
            .any(|own| own.kept == Kept::ByResult)
            .then(|| quote!(.0.keep(&closures)))
    }
}

/// One part as it is, and any other number as a tuple.
fn tuple(parts: &[TokenStream]) -> TokenStream {
    match parts {
        [only] => only.clone(),
        _ => quote!((#(#parts),*)),
    }
}
