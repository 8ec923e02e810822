//! The end of a shim's body: the C call, and what checks and wraps its results.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::local::Local;
use super::method::{Method, Output};
use super::soundness::safety;
use super::types::{allocator_kind, class_type};
use crate::annotate::safe_schema::MemoryKind;
use crate::rust::names;
use crate::styles::safe::plan::group::{Group, Memory, Outcome};
use crate::styles::safe::plan::shim::Variant;
use crate::styles::safe::plan::value::{Class, Value};

/// The statements from the C call on, and the type of their value.
pub struct Ending {
    pub code: TokenStream,
    pub ty: TokenStream,
}

/// An expression of type `Result` that follows the C call.
struct Step {
    /// The comment on its `unsafe` block, if it has one.
    why: TokenStream,
    expression: TokenStream,
    /// The variable that gets its value, if that is not `()`.
    variable: Option<Local>,
    ty: TokenStream,
}

impl Step {
    fn check(expression: TokenStream) -> Self {
        Self { why: quote!(), expression, variable: None, ty: quote!(()) }
    }

    fn giving(variable: Local, ty: TokenStream, expression: TokenStream) -> Self {
        Self { variable: Some(variable), ty, ..Self::check(expression) }
    }

    fn sound_because(self, reason: &str) -> Self {
        Self { why: safety(reason), ..self }
    }
}

const NEW_EVENT: &str = "on success, the event is this command's own, and ours to release.";
const NEW_OBJECT: &str = "on success, the result is a new object, and ours to release.";

impl Method<'_, '_> {
    fn has_code(&self) -> bool {
        self.shim.has(|group| matches!(group, Group::ErrorOut { .. }))
    }

    pub fn ending(&self) -> Ending {
        let function = names::method(&self.shim.command.name);
        let arguments = &self.arguments;
        let invocation = quote!(api.#function(#(#arguments),*));
        let list = self.shim.shape.groups.iter().find_map(|group| match group {
            Group::ListOut { element, is_owned, .. } => Some((element, *is_owned)),
            _ => None,
        });
        match (self.variant, list) {
            (Variant::Bytes, _) => Ending { code: quote!(), ty: quote!(Vec<u8>) },
            (Variant::Typed, _) => {
                let why = self.why_call_is_sound(&["the caller vouches for `R`"]);
                let code = quote!(#why unsafe { R::fetch(call, |capacity, out, written: &mut usize| #invocation) });
                Ending { code, ty: quote!(R) }
            }
            (_, Some((element, is_owned))) => self.list(&invocation, element, is_owned),
            _ => self.mapping(&invocation).unwrap_or_else(|| self.plain(&invocation)),
        }
    }

    fn list(&self, invocation: &TokenStream, element: &Value, is_owned: bool) -> Ending {
        let empty = self
            .shim
            .rule
            .empty
            .as_ref()
            .map(|code| code.get_ref())
            .filter(|code| self.emitter.plan.inputs.has_value(code));
        let empty = empty.map_or(quote!(0), |code| {
            self.emitter.constant(code, &self.shim.command.signature.returns)
        });
        let wrap = if is_owned { quote!(created_all) } else { quote!(decode_all) };
        let mut wrapped = quote!(call.#wrap(list));
        if *element == Value::Object(Class::Kernel) && self.shim.shape.receiver == Class::Program {
            wrapped = quote!(self.kernels_created(#wrapped));
        }
        let ty = self.emitter.value_type(element);
        let out = if let Value::Runtime(_) = element { quote!(out: *mut #ty) } else { quote!(out) };
        let why = self.why_call_is_sound(&[]);
        let code = quote! {
            #why
            unsafe {
                let list = count_then_fill(call.command(), #empty, &|capacity, #out, written| #invocation)?;
                #wrapped
            }
        };
        Ending { code, ty: quote!(Vec<#ty>) }
    }

    pub fn uses(&self) -> TokenStream {
        let uses = &self.uses;
        quote!(&[#(&#uses),*])
    }

    /// The call, then steps that can fail. The last needs no `?` if it gives the only result.
    fn plain(&self, invocation: &TokenStream) -> Ending {
        let mut code = self.call_statement(invocation);
        code.extend(self.wait_list_end());
        let mut steps = self.outcome_steps();
        steps.extend(self.event_step());
        let mut outputs = self.outputs.clone();
        if matches!(self.shim.shape.outcome, Outcome::Raw) {
            let ty = self.emitter.raw_type(&self.shim.command.signature.returns);
            outputs.insert(0, Output { value: Local::Result.into_token_stream(), ty });
        }
        let is_tail = outputs.is_empty()
            && self.on_success.is_empty()
            && steps.iter().rev().skip(1).all(|step| step.variable.is_none());
        let tail = steps.pop_if(|_| is_tail);
        for (position, Step { why, expression, variable, ty }) in steps.into_iter().enumerate() {
            match variable {
                Some(variable) => {
                    code.extend(quote!(#why let #variable = #expression?;));
                    let place = if variable == Local::Event { outputs.len() } else { 0 };
                    outputs.insert(place, Output { value: quote!(#variable), ty });
                }
                None => code.extend(quote!(#why #expression?;)),
            }
            code.extend((position == 0).then(|| self.on_success.clone()));
        }
        if let Some(Step { why, expression, ty, .. }) = tail {
            return Ending { code: quote!(#code #why #expression), ty };
        }
        match &outputs[..] {
            [Output { value, ty }] => Ending { code: quote!(#code Ok(#value)), ty: ty.clone() },
            _ => {
                let values = outputs.iter().map(|output| &output.value);
                let types = outputs.iter().map(|output| &output.ty);
                Ending { code: quote!(#code Ok((#(#values),*))), ty: quote!((#(#types),*)) }
            }
        }
    }

    fn call_statement(&self, invocation: &TokenStream) -> TokenStream {
        let why = self.why_call_is_sound(&[]);
        match self.shim.shape.outcome {
            Outcome::Nothing => quote!(#why unsafe { #invocation };),
            Outcome::Status => quote!(#why let code = unsafe { #invocation };),
            _ => quote!(#why let result = unsafe { #invocation };),
        }
    }

    /// The steps that check the error code and wrap the C result.
    fn outcome_steps(&self) -> Vec<Step> {
        let outcome = &self.shim.shape.outcome;
        if let (Outcome::Status, Some(check)) = (outcome, self.launch_check()) {
            return vec![Step::check(check)];
        }
        let check = Step::check(quote!(call.check(code)));
        match outcome {
            Outcome::Status if self.builds_receiver() => {
                vec![Step::check(quote!(call.built(code, self)))]
            }
            // Wrapping the event checks the code.
            Outcome::Status if self.makes_event() && self.on_success.is_empty() => Vec::new(),
            Outcome::Status => vec![check],
            Outcome::Borrowed(class) => {
                let ty = class_type(class);
                let retain = Step::giving(
                    Local::Result,
                    ty.clone(),
                    quote!(unsafe { <#ty as Decode>::decode(call, result) }),
                );
                vec![check, retain.sound_because("on success, the driver lends a live object.")]
            }
            Outcome::Created(class) => {
                vec![
                    Step::giving(Local::Result, class_type(class), self.creation(class))
                        .sound_because(NEW_OBJECT),
                ]
            }
            Outcome::Allocated { allocator, .. } => {
                let kind = allocator_kind(allocator);
                let request = Local::Request;
                let device = self.allocation_device();
                let wrap = quote!(unsafe { Uninit::new(call, #kind::ALLOCATOR, self, #device, result, #request) });
                let wrap = Step::giving(Local::Result, quote!(Uninit<T, #kind>), wrap)
                    .sound_because(
                        "the result is null, or a new allocation of this context, as requested.",
                    );
                self.has_code().then_some(check).into_iter().chain([wrap]).collect()
            }
            _ => self.has_code().then_some(check).into_iter().collect(),
        }
    }

    fn event_step(&self) -> Option<Step> {
        let uses = self.uses();
        let event = Local::Event;
        let step = match self.blocks() {
            true => Step::check(quote!(unsafe { call.finished(code, #event, #uses) })),
            false => Step::giving(
                event,
                quote!(Event),
                quote!(unsafe { call.enqueued(code, #event, #uses) }),
            ),
        };
        self.makes_event().then(|| step.sound_because(NEW_EVENT))
    }

    /// Wraps the handle in `result`.
    fn creation(&self, class: &Class) -> TokenStream {
        let owned = quote!(unsafe { call.owned(code, result)? });
        let created = quote!(unsafe { call.created(code, result) });
        for group in &self.shim.shape.groups {
            match *group {
                Group::Memory(Memory::NewBuffer { .. }) => {
                    let new_buffer = Local::NewBuffer;
                    return quote!(#new_buffer.finish(#owned));
                }
                Group::Memory(Memory::NewImage { .. }) => {
                    let new_image = Local::NewImage;
                    return quote!(#new_image.finish(#owned));
                }
                Group::Memory(Memory::SubBuffer { info, .. }) => {
                    let region = self.name(info);
                    return quote!(self.part(#owned, #region.origin, #region.size));
                }
                _ => {}
            }
        }
        match class {
            Class::Memory(Some(MemoryKind::Pipe)) => {
                quote!(Mem::adopt(#owned).map(Pipe::new))
            }
            Class::Memory(Some(_)) => quote!(Mem::adopt(#owned)?.try_into()),
            _ if self.shim.rule.builds && *class == Class::Program => {
                quote!(unsafe { call.linked(code, result) })
            }
            _ if *class == self.shim.shape.receiver => quote!(self.derive(#owned)),
            _ if self.emitter.plan.types.records(class) => {
                let ty = class_type(class);
                quote!(#ty::empty(#owned))
            }
            Class::Kernel => self.completed_kernel(created),
            _ => created,
        }
    }
}
