//! Puts a shim's methods together: docs, signature, call and result.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::method::{Method, Stage};
use super::types::{add_prose, class_type, prose};
use super::{Emitter, Impls, alias, ident};
use crate::annotate::safe_schema::MemoryKind;
use crate::ir::{Command, DataModel, Item};
use crate::rust::names;
use crate::rust::render::Docs;
use crate::styles::safe::Verdict;
use crate::styles::safe::plan::role::{Class, Memory, Outcome, Role};
use crate::styles::safe::plan::shim::{Hazard, Shim, Variant};
use crate::styles::safe::plan::types::{Value, well_known};

/// The statements from the C call on, and the type of their value.
struct Ending {
    code: TokenStream,
    ty: TokenStream,
}

/// An expression of type `Result`, with the name and the type of its value if it has one.
struct Step {
    result: Option<(Ident, TokenStream)>,
    expression: TokenStream,
}

impl Step {
    fn check(expression: TokenStream) -> Self {
        Self { result: None, expression }
    }

    fn giving(name: &str, ty: TokenStream, expression: TokenStream) -> Self {
        Self { result: Some((ident(name), ty)), expression }
    }
}

impl<'a> Emitter<'_, 'a> {
    pub fn shim(&self, command: &'a Command, impls: &mut Impls) {
        let Some(shim) = self.plan.shims.get(command.name.as_str()) else { return };
        for &variant in shim.variants {
            let tokens = Method::new(self, shim, variant).finish();
            impls.of(shim.shape.receiver.name()).associated(&self.shim_docs(shim, variant), tokens);
        }
    }

    fn shim_docs(&self, shim: &Shim<'a>, variant: Variant) -> Docs {
        let (name, plain) = (&shim.command.name, &shim.name);
        let docs = match variant {
            Variant::Typed => return Docs::new("`R` must be the type of the query's result."),
            Variant::Plain | Variant::Bytes => match &shim.rule.summary {
                // Rustdoc's lists show the first paragraph.
                Some(summary) => match summary.get_ref().split_once(". ") {
                    Some((first, rest)) => add_prose(prose(&format!("{first}.")), rest),
                    None => prose(summary.get_ref()),
                },
                None => Docs::new(format!("Calls `{name}`.")),
            },
            Variant::Owning => Docs::new(format!("Like [`Self::{plain}`], but does not wait."))
                .paragraph("It takes the vector, and gives it back when done."),
            Variant::Mutable => Docs::new(format!("Like [`Self::{plain}`], but for writing too.")),
            Variant::Detached => {
                Docs::new(format!("Like [`Self::{plain}`], but spares the driver making an event."))
            }
        };
        let source = self.context.provenance(Item::Command(shim.command));
        self.safety(docs.lines(format!("`{name}`, from {source}")), name)
    }

    /// Adds the section that an unsafe shim's docs have.
    pub fn safety(&self, docs: Docs, command: &str) -> Docs {
        let Some(Verdict::Unsafe(hazards)) = self.plan.verdict(command) else { return docs };
        hazards.iter().fold(docs.lines("# Safety"), |docs, hazard| match hazard {
            Hazard::Condition(condition) => add_prose(docs, condition),
            Hazard::RawParameters(names) => docs.paragraph(format!(
                "Nothing checks `{}`. Each must be as `{command}` requires, for as long as the driver uses it.",
                names.join("`, `")
            )),
            Hazard::Unreviewed | Hazard::Revoked | Hazard::UncountedResult => docs.paragraph(format!(
                "{hazard} The call must be as `{command}` requires. What the Rust types say of lengths, ownership \
                 and lifetimes was read from the C declaration alone, and must hold. Memory that it creates \
                 must be initialised before it is read, and be reachable in no other way while it is mapped."
            )),
        })
    }
}

impl Method<'_, '_> {
    fn finish(mut self) -> TokenStream {
        let Shim { command, rule, .. } = self.shim;
        if rule.blocks || rule.builds {
            self.run(Stage::Wait, quote!(call.may_block()?;));
        }
        if rule.builds {
            self.run(Stage::Acquire, quote!(let _building = call.building();));
        }
        self.keep_apart();
        let (c_name, field) = (&command.name, names::method(&command.name));
        let (preamble, Ending { code, ty }) = (self.preamble(), self.ending());
        let (names, types) = self.parameters();
        let name = ident(&self.variant.affix().apply(&self.shim.name));
        let receiver = if self.shim.is_exclusive { quote!(&mut self) } else { quote!(&self) };
        let borrows = |role: &Role| {
            matches!(role, Role::Memory(Memory::NewBuffer { .. } | Memory::SharedCopy { .. }))
        };
        let head = match self.variant {
            Variant::Typed => {
                let generics = self.generics(Some(quote!(R: Reply)));
                quote!(#[inline] unsafe fn #name #generics)
            }
            _ => {
                let generics = self.generics(self.shim.has(borrows).then(|| quote!('a)));
                let deprecation = self.emitter.context.deprecation(Item::Command(command));
                let safety = (!self.shim.is_safe).then(|| quote!(unsafe));
                let alias = alias(c_name, &name);
                quote!(#alias #deprecation #[inline] pub #safety fn #name #generics)
            }
        };
        let body = match self.variant {
            Variant::Bytes => self.bytes(),
            _ => {
                let binding = mentions(quote!(#preamble #code), "call").then(|| quote!(let call =));
                quote!(let api = self.api(); #binding self.handle.call(#c_name, api.#field.is_some())?; #preamble #code)
            }
        };
        quote!(#head(#receiver, #(#names: #types),*) -> Result<#ty> { #body })
    }

    /// A query for bytes. It refuses those for which the driver would follow pointers in them.
    fn bytes(&self) -> TokenStream {
        let (plan, command) = (self.emitter.plan, self.shim.command);
        let selector = self.shim.selector().unwrap_or(0);
        let (parameter, c_name) = (self.name(selector), &command.name);
        let is_own = |name: &str| {
            let types =
                plan.inputs.api.constants.get(name).map_or(&[][..], |constant| &constant.types);
            types.iter().any(|ty| self.c_type(selector).name() == Some(ty))
        };
        let refusals = plan
            .inputs
            .rules
            .queries
            .runtime
            .iter()
            .filter(|(name, _)| is_own(name))
            .map(|(name, method)| {
                // By its value: the constant may not be selected, and yet its number can be passed.
                let value = plan
                    .inputs
                    .api
                    .constants
                    .get(name)
                    .and_then(|c| c.value.integer(DataModel::Lp64));
                let value: TokenStream =
                    format!("{:#X}", value.unwrap_or(0)).parse().unwrap_or_default();
                let advice = format!("for {name}, call {method}");
                quote!(self.handle.driver.call(#c_name).require(#parameter != #value, #advice)?;)
            });
        let (typed, (names, _)) =
            (ident(&Variant::Typed.affix().apply(&self.shim.name)), self.parameters());
        quote!(#(#refusals)* unsafe { self.#typed(#(#names),*) })
    }

    fn has_code(&self) -> bool {
        self.shim.has(|role| matches!(role, Role::ErrorOut { .. }))
    }

    fn ending(&self) -> Ending {
        let (function, arguments) = (names::method(&self.shim.command.name), &self.arguments);
        let invocation = quote!(api.#function(#(#arguments),*));
        let list = self.shim.shape.roles.iter().find_map(|role| match role {
            Role::ListOut { element, is_owned, .. } => Some((element, *is_owned)),
            _ => None,
        });
        match (self.variant, list) {
            (Variant::Bytes, _) => Ending { code: quote!(), ty: quote!(Vec<u8>) },
            (Variant::Typed, _) => {
                let code = quote!(unsafe { R::fetch(call, |capacity, out, written: &mut usize| #invocation) });
                Ending { code, ty: quote!(R) }
            }
            (_, Some((element, is_owned))) => self.list(&invocation, element, is_owned),
            _ if self.shim.shape.outcome.is_mapping() => self.mapping(&invocation),
            (Variant::Owning, _) => {
                let uses = self.uses();
                let code = quote! {
                    unsafe {
                        let code = #invocation;
                        Pending::new(call, code, event, #uses, elements)
                    }
                };
                Ending { code, ty: quote!(Pending<T>) }
            }
            _ => self.plain(&invocation),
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
        let ty = self.emitter.value_type(element);
        let out = if let Value::Runtime(_) = element { quote!(out: *mut #ty) } else { quote!(out) };
        let code = quote! {
            unsafe {
                let list = count_then_fill(call.command, #empty, &|capacity, #out, written| #invocation)?;
                call.#wrap(list)
            }
        };
        Ending { code, ty: quote!(Vec<#ty>) }
    }

    fn mapping(&self, invocation: &TokenStream) -> Ending {
        let (returned, start, guard, rest) = match self.shim.shape.outcome {
            Outcome::MappedImage { image, region } => {
                let (image, region) = (self.object(image), self.name(region));
                (quote!(result), ident("result"), "ImageMapping", quote!(#image, #region, pitch))
            }
            Outcome::MappedBuffer { size, .. } => {
                let size = self.name(size);
                (quote!(result), ident("result"), "Mapping", quote!(#size))
            }
            Outcome::MappedShared { at, size } => {
                let size = self.name(size);
                (quote!(code), self.raw_name(at), "Mapping", quote!(#size))
            }
            _ => return self.plain(invocation),
        };
        let guard = format_ident!("{guard}{}", if self.is_mutable() { "Mut" } else { "" });
        let uses = self.uses();
        let code = quote! {
            unsafe {
                let #returned = #invocation;
                call.check(code)?;
                let mapped = view.mapped_at(#start);
                let event = call.enqueued(code, event, #uses)?;
                #guard::new(call, mapped, &event, #rest)
            }
        };
        Ending { code, ty: quote!(#guard<T>) }
    }

    fn uses(&self) -> TokenStream {
        let uses = &self.uses;
        quote!(&[#(&#uses),*])
    }

    /// A run of steps that can fail, the last of which needs no `?` if it gives the only result.
    fn plain(&self, invocation: &TokenStream) -> Ending {
        let (mut code, mut steps) = self.outcome(invocation);
        if self.makes_event() {
            let uses = self.uses();
            steps.push(match self.blocks() {
                true => Step::check(quote!(unsafe { call.finished(code, event, #uses) })),
                false => Step::giving(
                    "event",
                    quote!(Event),
                    quote!(unsafe { call.enqueued(code, event, #uses) }),
                ),
            });
        }
        let mut outputs = self.outputs.clone();
        if matches!(self.shim.shape.outcome, Outcome::Raw) {
            outputs.insert(
                0,
                (quote!(result), self.emitter.raw_type(&self.shim.command.signature.returns)),
            );
        }
        let is_tail = outputs.is_empty()
            && self.on_success.is_empty()
            && steps.iter().rev().skip(1).all(|step| step.result.is_none());
        let tail = steps.pop_if(|_| is_tail);
        for (position, Step { result, expression }) in steps.into_iter().enumerate() {
            match result {
                Some((name, ty)) => {
                    code.extend(quote!(let #name = #expression?;));
                    outputs.insert(
                        if name == "event" { outputs.len() } else { 0 },
                        (quote!(#name), ty),
                    );
                }
                None => code.extend(quote!(#expression?;)),
            }
            code.extend((position == 0).then(|| self.on_success.clone()));
        }
        if let Some(Step { result, expression }) = tail {
            return Ending {
                code: quote!(#code #expression),
                ty: result.map_or(quote!(()), |(_, ty)| ty),
            };
        }
        let (values, types): (Vec<_>, Vec<_>) = outputs.into_iter().unzip();
        let (value, ty) = match (&values[..], &types[..]) {
            ([value], [ty]) => (value.clone(), ty.clone()),
            _ => (quote!((#(#values),*)), quote!((#(#types),*))),
        };
        Ending { code: quote!(#code Ok(#value)), ty }
    }

    /// The C call, and the steps that check its code and wrap its result.
    fn outcome(&self, invocation: &TokenStream) -> (TokenStream, Vec<Step>) {
        let Shim { shape, rule, .. } = self.shim;
        let check = Step::check(quote!(call.check(code)));
        let (binding, steps) = match &shape.outcome {
            Outcome::Nothing => (quote!(), self.has_code().then_some(check).into_iter().collect()),
            Outcome::Status if rule.builds && shape.receiver.name() == well_known::PROGRAM => {
                (quote!(let code =), vec![Step::check(quote!(call.built(code, self)))])
            }
            // Wrapping the event checks the code.
            Outcome::Status if self.makes_event() && self.on_success.is_empty() => {
                (quote!(let code =), Vec::new())
            }
            Outcome::Status => (quote!(let code =), vec![check]),
            Outcome::Created(class) => (
                quote!(let result =),
                vec![Step::giving("result", class_type(class), self.creation(class))],
            ),
            Outcome::Allocated { allocator, size } => {
                let (kind, size) = (format_ident!("{allocator}Kind"), self.name(*size));
                let device = self.objects_where(|class| class.name() == well_known::DEVICE).pop();
                let device = device
                    .map_or(quote!(ptr::null_mut()), |at| self.raw_name(at).into_token_stream());
                let wrap = quote!(unsafe { Uninit::new(call, #kind::ALLOCATOR, self, #device, result, #size) });
                let wrap = Step::giving("result", quote!(Uninit<T, #kind>), wrap);
                (
                    quote!(let result =),
                    self.has_code().then_some(check).into_iter().chain([wrap]).collect(),
                )
            }
            _ => (quote!(let result =), self.has_code().then_some(check).into_iter().collect()),
        };
        (quote!(#binding unsafe { #invocation };), steps)
    }

    /// Wraps the handle in `result`.
    fn creation(&self, class: &Class) -> TokenStream {
        let owned = quote!(unsafe { call.owned(code, result)? });
        let created = quote!(unsafe { call.created(code, result) });
        for role in &self.shim.shape.roles {
            match *role {
                Role::Memory(Memory::NewBuffer { .. }) => return quote!(data.finish(#owned)),
                Role::Memory(Memory::NewImage { .. }) => return quote!(new_image.finish(#owned)),
                Role::Memory(Memory::SubBuffer { info, .. }) => {
                    let region = self.name(info);
                    return quote!(self.part(#owned, #region.origin, #region.size));
                }
                _ => {}
            }
        }
        match class {
            Class::Memory(MemoryKind::Pipe) => quote!(Mem::adopt(#owned).map(|mem| Pipe { mem })),
            Class::Memory(_) => quote!(Mem::adopt(#owned)?.try_into()),
            _ if self.shim.rule.builds && class.name() == well_known::PROGRAM => {
                quote!(unsafe { call.linked(code, result) })
            }
            _ if *class == self.shim.shape.receiver => quote!(self.derive(#owned)),
            _ => created,
        }
    }
}

fn mentions(code: TokenStream, variable: &str) -> bool {
    code.into_iter().any(|token| match token {
        TokenTree::Ident(name) => name == variable,
        TokenTree::Group(group) => mentions(group.stream(), variable),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
