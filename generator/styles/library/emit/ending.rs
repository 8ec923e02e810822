//! What a method does after its call: it checks for failure, and converts the results.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::given::{is_checked_for_null, length};
use super::inputs::{Inputs, label};
use super::spelling::{destructor, wrapper_type};
use crate::contract::library_rules::Step;
use crate::contract::{Facts, Kept, Position};
use crate::ir::Type;
use crate::rust::names;
use crate::styles::library::plan::{
    Check, Extent, Given, Hold, Input, Passing, Pointer, Shim, Taken,
};

/// The statements after the call, and the values that the method returns, with their types.
#[derive(Default)]
pub struct Ending {
    pub code: TokenStream,
    pub values: Vec<TokenStream>,
    pub types: Vec<TokenStream>,
}

struct Writer<'w, 'a> {
    shim: &'w Shim<'a>,
    inputs: &'w Inputs<'w, 'a>,
    arguments: &'w [TokenStream],
    /// Its code takes over what C gives even when it fails, and so comes before the check.
    ending: Ending,
    after_check: TokenStream,
    /// The result as an `Option`, if the check for null can also convert it.
    checked_result: Option<TokenStream>,
    /// The text of an error, from a parameter and from an object that the failed call made.
    given_message: Option<TokenStream>,
    created_message: Option<TokenStream>,
}

impl Ending {
    pub fn new<'w, 'a>(
        shim: &'w Shim<'a>,
        inputs: &'w Inputs<'w, 'a>,
        arguments: &'w [TokenStream],
    ) -> Self {
        let mut writer = Writer {
            shim,
            inputs,
            arguments,
            ending: Self::default(),
            after_check: TokenStream::new(),
            checked_result: None,
            given_message: None,
            created_message: None,
        };
        let contract = &shim.entry.contract;
        if let Some(given) = &shim.result {
            writer.add_given(given, &contract.result, None);
        }
        for (input, facts) in shim.inputs.iter().zip(&contract.parameters) {
            writer.add_parameter(input, facts);
        }
        let check = writer.check();
        let Writer { mut ending, after_check, .. } = writer;
        ending.code.extend([check, after_check]);
        ending
    }
}

impl Writer<'_, '_> {
    fn add_parameter(&mut self, input: &Input<'_>, facts: &Facts) {
        let name = &input.name;
        match &input.taken {
            Taken::Slot(given) => self.add_given(given, facts, Some(input)),
            Taken::Count { is_returned: true, .. } => {
                self.ending.values.push(quote!(convert::length(#name)));
                self.ending.types.push(quote!(usize));
            }
            Taken::NewObject { object, freed_by } => {
                let free = freed_by.as_deref().map(destructor);
                let free = free.map(|free| quote!(unsafe { #name.0.set_free(#free) };));
                let keep = self
                    .result_keeps_closures()
                    .then(|| quote!(let mut #name = #name; #name.0.keep(&closures);));
                self.add_statements(facts.given_on_failure.value, quote!(#free #keep));
                self.ending.values.push(quote!(#name));
                self.ending
                    .types
                    .push(wrapper_type(&object.wrapper, &self.inputs.result_lifetime()));
            }
            Taken::Message { freed_by } => {
                let mut freed_by = freed_by.as_deref();
                if let Some(function) = freed_by.take_if(|_| makes_copies(self.shim)) {
                    self.ending.code.extend(free_on_return(Some(input), function));
                }
                let text = match freed_by.map(destructor) {
                    Some(free) => quote!(unsafe { convert::taken_string(#name.cast(), #free) }),
                    None => quote!(unsafe { convert::copied_string(#name.cast()) }),
                };
                if self.shim.check != Check::None && self.given_message.is_none() {
                    self.given_message = Some(quote!(#name));
                    self.ending.code.extend(quote!(let #name = #text;));
                } else {
                    self.ending.code.extend(quote!(core::mem::drop(#text);));
                }
            }
            _ => {}
        }
    }

    /// `slot` is the out-parameter, or `None` for C's result.
    fn add_given(&mut self, given: &Given<'_>, facts: &Facts, slot: Option<&Input<'_>>) {
        let inputs = self.inputs;
        let arguments = self.arguments;
        let emitter = inputs.emitter;
        let lifetime = inputs.result_lifetime();
        self.ending.types.push(emitter.given_type(given, &lifetime, &lifetime));
        let name = slot.map_or(quote!(result), |input| input.name.to_token_stream());
        let what = slot.map_or("the result".to_owned(), |input| format!("`{}`", label(input)));
        let what = format!("{what} of {}", inputs.function);
        let measure = |extent: &Extent| length(extent, &|at| inputs.name(at), arguments);

        let tells_failure = slot.is_none() && self.shim.check == Check::Null;
        let is_early = facts.given_on_failure.value && given.pointer().is_some() && !tells_failure;
        let copied;
        let given = match given.pointer() {
            Some(pointer @ Pointer { hold: Hold::Owned(function), .. })
                if given.owned_object().is_none() && makes_copies(self.shim) =>
            {
                self.add_statements(is_early || tells_failure, free_on_return(slot, function));
                copied = Given::Pointer(Pointer { hold: Hold::Copied, ..pointer.clone() });
                &copied
            }
            _ => given,
        };
        let keeps_closures = self.result_keeps_closures() && given.owned_object().is_some();
        let Some(pointer) = given.pointer().filter(|own| is_checked_for_null(own)) else {
            let mut value = emitter.given_value(given, &name, &what, &measure);
            if is_early {
                self.add_statements(true, quote!(let #name = #value;));
                value = name;
            }
            return self.ending.values.push(value);
        };
        let mut value = emitter.converted(pointer, &name, &what, &measure);
        if tells_failure {
            self.checked_result = Some(value);
            self.after_check.extend(
                keeps_closures.then(|| quote!(let mut result = result; result.0.keep(&closures);)),
            );
            return self.ending.values.push(name);
        }
        if is_early || keeps_closures {
            let keeping = quote!(let mut #name = #value; if let Some(#name) = &mut #name { #name.0.keep(&closures); });
            self.add_statements(
                is_early,
                if keeps_closures { keeping } else { quote!(let #name = #value;) },
            );
            value = name.clone();
        }
        if let Some(object) =
            given.owned_object().filter(|own| is_early && self.has_message(own.ty.identity))
        {
            let wrapper = &object.wrapper.name;
            self.created_message = Some(quote!(#name.as_ref().and_then(#wrapper::c_message)));
        }
        self.ending.values.push(if pointer.is_optional {
            value
        } else {
            quote!(convert::not_null(#value, #what))
        });
    }

    fn add_statements(&mut self, is_before_check: bool, statements: TokenStream) {
        let code = if is_before_check { &mut self.ending.code } else { &mut self.after_check };
        code.extend(statements);
    }

    fn result_keeps_closures(&self) -> bool {
        self.shim.callbacks().any(|callback| callback.kept == Kept::ByResult)
    }

    fn check(&self) -> TokenStream {
        let function = self.inputs.function;
        let message = self.message();
        match self.shim.check {
            Check::None => quote!(),
            Check::Null => {
                let message = message.map(|message| quote!(.with_message(#message)));
                let error = quote!(Error::null(#function) #message);
                match &self.checked_result {
                    Some(result) => quote!(let result = #result.ok_or_else(|| #error)?;),
                    None => quote!(if result.is_null() { return Err(#error); }),
                }
            }
            Check::Status { name, parameter } => {
                let name = names::member(name);
                let code = self.status_code(parameter);
                let message = message.map(|own| quote!(.map_err(|error| error.with_message(#own))));
                quote!(status::#name(#function, #code as i64) #message?;)
            }
        }
    }

    fn status_code(&self, parameter: Option<Position>) -> TokenStream {
        let context = self.inputs.emitter.context;
        let Some(input) = parameter.map(|at| &self.shim.inputs[at]) else {
            return context.unwrap(&self.shim.command.signature.returns, quote!(result));
        };
        let ty = match context.api.resolve(&input.ty) {
            Type::Pointer { to, .. } => to,
            other => other,
        };
        context.unwrap(ty, input.name.to_token_stream())
    }

    /// The most specific source of an error's text.
    fn message(&self) -> Option<TokenStream> {
        let shim = self.shim;
        let library = &self.inputs.emitter.plan.rules.library;
        let can_be_read = shim.receiver.is_some_and(|at| match &shim.inputs[at].taken {
            Taken::Object(object, Passing::Shared) => !object.ty.changes_concurrently(),
            taken => taken.is_reference(),
        });
        let has_message = shim.owner().is_some_and(|own| self.has_message(own));
        (self.given_message.clone())
            .or((can_be_read && has_message).then(|| quote!(self.c_message())))
            .or(self.created_message.clone())
            .or(self.can_follow(&library.message).then(|| quote!(Library::c_message())))
    }

    fn has_message(&self, identity: &str) -> bool {
        let messages = &self.inputs.emitter.plan.rules.library.object_messages;
        messages.get(identity).is_some_and(|steps| self.can_follow(steps))
    }

    /// Another thread could free the text of an object on the way before it is copied.
    fn can_follow(&self, steps: &[Step<'_>]) -> bool {
        let plan = self.inputs.emitter.plan;
        let types = steps.iter().map(|step| match step {
            Step::Call(command) => &command.signature.returns,
            Step::Field { ty, .. } => *ty,
        });
        let mut objects = types.filter_map(|ty| plan.rules.object_types.pointed_to(plan.api, ty));
        !steps.is_empty() && !objects.any(|own| own.changes_concurrently())
    }
}

/// Whether some output is only copied. It may point into another, which must then be freed last.
fn makes_copies(shim: &Shim<'_>) -> bool {
    shim.givens().filter_map(Given::pointer).any(|own| own.hold == Hold::Copied)
        || shim.inputs.iter().any(|own| matches!(own.taken, Taken::Message { freed_by: None }))
}

/// Frees an out-parameter, or else C's result, when the method returns.
fn free_on_return(slot: Option<&Input<'_>>, function: &str) -> TokenStream {
    let name = slot.map_or(quote!(result), |input| input.name.to_token_stream());
    // No parameter's name starts with an underscore.
    let owner = format_ident!("_owner_of_{}", slot.map_or("result".to_owned(), label));
    let free = destructor(function);
    quote!(let #owner = unsafe { Handle::new(#name, Some(#free)) };)
}
