//! For each kernel, a type that launches it and a struct of its arguments.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::Target;
use super::comments::docs;
use super::names::{KernelNames, Scope, ident};
use super::types::number;
use crate::ir::kernel::{ImageShape, Kernel, Parameter, ParameterKind};
use crate::rust::render::{Code, Docs, Members, comment};

pub fn emit(target: &Target<'_>, code: &mut Code) {
    for (kernel, names) in target.program.kernels.iter().zip(&target.names.kernels) {
        let launcher = Launcher::new(target, kernel, names);
        launcher.emit_type(code);
        launcher.emit_arguments(code);
        launcher.emit_binding(code);
    }
}

struct Launcher<'a> {
    kernel: &'a Kernel,
    name: Ident,
    arguments_name: Ident,
    arguments: Vec<Argument<'a>>,
}

struct Argument<'a> {
    parameter: &'a Parameter,
    index: usize,
    field: Ident,
    setter: Ident,
    takes: Takes,
    /// What a pointer points to.
    element: Option<TokenStream>,
}

enum Takes {
    Value(TokenStream),
    Reference(TokenStream),
    /// Any type with this bound, for which the struct has a generic parameter.
    Any {
        generic: Ident,
        bound: TokenStream,
    },
}

impl<'a> Launcher<'a> {
    fn new(target: &Target<'_>, kernel: &'a Kernel, names: &KernelNames) -> Self {
        let mut fields = Scope::default();
        let mut setters = Scope::with(&["set_args"]);
        let mut generics = Scope::default();
        let mut arguments = Vec::new();
        for (index, parameter) in kernel.parameters.iter().enumerate() {
            let element = match &parameter.kind {
                ParameterKind::Memory(Some(ty)) | ParameterKind::Local(Some(ty)) => {
                    Some(target.ty(ty))
                }
                ParameterKind::Memory(None) => Some(quote!(cl::Untyped)),
                ParameterKind::Local(None) => Some(quote!(u8)),
                _ => None,
            };
            let takes = match &parameter.kind {
                ParameterKind::Value(ty) => Takes::Value(target.ty(ty)),
                ParameterKind::Memory(_) => {
                    let wanted = parameter.name.to_upper_camel_case();
                    let generic = ident(&generics.claim_beside(&wanted, &target.names.types));
                    Takes::Any { generic, bound: quote!(cl::PointerArg<#element>) }
                }
                ParameterKind::Local(_) => Takes::Value(quote!(usize)),
                ParameterKind::Image(_) => Takes::Reference(quote!(cl::Image)),
                ParameterKind::Sampler => Takes::Reference(quote!(cl::Sampler)),
                ParameterKind::Pipe => Takes::Reference(quote!(cl::Pipe)),
            };
            arguments.push(Argument {
                parameter,
                index,
                field: fields.claim_ident(&parameter.name),
                setter: setters.claim_ident(&format!("set_{}", parameter.name)),
                takes,
                element,
            });
        }
        Self {
            kernel,
            name: ident(&names.launcher),
            arguments_name: ident(&names.arguments),
            arguments,
        }
    }

    /// The generic parameters of the struct, in their brackets. `pointer` spells that of a pointer.
    fn generics(&self, pointer: impl Fn(&Ident, &TokenStream) -> TokenStream) -> TokenStream {
        let takes = || self.arguments.iter().map(|argument| &argument.takes);
        let lifetime =
            takes().any(|takes| matches!(takes, Takes::Reference(_))).then(|| quote!('a));
        let pointers = takes().filter_map(|takes| match takes {
            Takes::Any { generic, bound } => Some(pointer(generic, bound)),
            _ => None,
        });
        let all: Vec<_> = lifetime.into_iter().chain(pointers).collect();
        if all.is_empty() { TokenStream::new() } else { quote!(<#(#all),*>) }
    }

    fn bounded_generics(&self) -> TokenStream {
        self.generics(|generic, bound| quote!(#generic: #bound))
    }

    fn emit_arguments(&self, code: &mut Code) {
        let mut fields = Members::new();
        for Argument { parameter, field, takes, .. } in &self.arguments {
            let ty = match takes {
                Takes::Value(ty) => ty.clone(),
                Takes::Reference(ty) => quote!(&'a #ty),
                Takes::Any { generic, .. } => quote!(#generic),
            };
            let docs = docs(parameter.doc.as_deref(), declaration(parameter));
            fields.field(&docs, quote!(pub #field: #ty));
        }
        let name = &self.arguments_name;
        let generics = self.bounded_generics();
        code.block(
            &Docs::new(format!("The arguments of [`{}`].", self.name)),
            quote!(#[derive(Clone, Copy, Debug)] pub struct #name #generics),
            fields,
        );
    }

    /// Lets the runtime set all arguments from the struct.
    fn emit_binding(&self, code: &mut Code) {
        let mut calls: Vec<_> = (self.arguments.iter())
            .map(|argument @ Argument { field, .. }| argument.call(&quote!(self.#field)))
            .collect();
        let function = match calls.pop() {
            None => quote!((self, _: &mut cl::Kernel) -> cl::Result<()> { Ok(()) }),
            Some(last) => {
                let why =
                    comment("SAFETY: as the caller promises, the kernel has these parameters.");
                quote! {
                    (self, kernel: &mut cl::Kernel) -> cl::Result<()> {
                        #why
                        unsafe { #(kernel.#calls?;)* kernel.#last }
                    }
                }
            }
        };
        let Self { name, arguments_name, .. } = self;
        let parameters = self.bounded_generics();
        let generics = self.generics(|generic, _| quote!(#generic));
        let why = comment("SAFETY: each field goes to the parameter of its name.");
        code.item(
            &Docs::none(),
            quote! {
                #why
                unsafe impl #parameters cl::ArgumentsFor<#name> for #arguments_name #generics {
                    #[inline]
                    unsafe fn bind_all_to #function
                }
            },
        );
    }

    fn emit_type(&self, code: &mut Code) {
        let Self { name, arguments_name, .. } = self;
        let ours = format!(
            "The kernel `{}`, to [launch](cl::Launcher::launch) with [`{arguments_name}`].",
            self.kernel.name
        );
        let is_fixed = self.kernel.work_group.map(|_| quote!(, true));
        let launcher = quote!(cl::Launcher<Self #is_fixed>);
        code.item(
            &docs(self.kernel.doc.as_deref(), ours),
            quote!(#[derive(Debug)] pub struct #name { launcher: #launcher }),
        );

        let mut members = Members::new();
        if let Some(sizes) = self.kernel.work_group {
            let sizes = sizes.map(number);
            members.associated(
                &Docs::new(
                    "Its `reqd_work_group_size` with the default options. A launch applies it.",
                ),
                quote!(pub const WORK_GROUP: [usize; 3] = [#(#sizes),*];),
            );
        }
        self.add_setters(&mut members);
        if !members.is_empty() {
            code.block(&Docs::none(), quote!(impl #name), members);
        }
        code.item(
            &Docs::none(),
            quote! {
                impl std::ops::Deref for #name {
                    type Target = #launcher;
                    fn deref(&self) -> &Self::Target { &self.launcher }
                }
            },
        );
        code.item(
            &Docs::none(),
            quote! {
                impl std::ops::DerefMut for #name {
                    fn deref_mut(&mut self) -> &mut Self::Target { &mut self.launcher }
                }
            },
        );
    }

    fn add_setters(&self, members: &mut Members) {
        let why = comment("SAFETY: the device has checked the parameter's type.");
        for argument @ Argument { parameter, setter, takes, .. } in &self.arguments {
            let ty = match takes {
                Takes::Value(ty) => ty.clone(),
                Takes::Reference(ty) => quote!(&#ty),
                Takes::Any { bound, .. } => quote!(impl #bound),
            };
            let call = argument.call(&quote!(value));
            members.associated(
                &Docs::new(format!("Sets {}", declaration(parameter))),
                quote! {
                    #[inline]
                    pub fn #setter(&mut self, value: #ty) -> cl::Result<()> {
                        #why
                        unsafe { self.kernel_mut().#call }
                    }
                },
            );
        }
    }
}

impl Argument<'_> {
    /// The call of a method of `cl::Kernel` that sets it to `value`.
    fn call(&self, value: &TokenStream) -> TokenStream {
        let index = Literal::usize_unsuffixed(self.index);
        let element = &self.element;
        match self.parameter.kind {
            ParameterKind::Value(_) => quote!(set_value(#index, &#value)),
            ParameterKind::Memory(_) => quote!(set_pointer::<#element>(#index, #value)),
            ParameterKind::Local(_) => quote!(set_local::<#element>(#index, #value)),
            ParameterKind::Image(shape) => {
                let kind = image_kind(shape);
                quote!(set_image(#index, #value, cl::MemObjectType::#kind.as_raw()))
            }
            ParameterKind::Sampler => quote!(set_sampler(#index, #value)),
            ParameterKind::Pipe => quote!(set_pipe(#index, #value)),
        }
    }
}

fn image_kind(shape: ImageShape) -> TokenStream {
    match shape {
        ImageShape::Line => quote!(IMAGE1D),
        ImageShape::LineArray => quote!(IMAGE1D_ARRAY),
        ImageShape::LineBuffer => quote!(IMAGE1D_BUFFER),
        ImageShape::Plane => quote!(IMAGE2D),
        ImageShape::PlaneArray => quote!(IMAGE2D_ARRAY),
        ImageShape::Volume => quote!(IMAGE3D),
    }
}

/// A parameter's declaration, and what its number means if it is a count.
fn declaration(parameter: &Parameter) -> String {
    let Parameter { name, spelling, kind, .. } = parameter;
    let text = match spelling.split_once("(*)") {
        Some((before, after)) => format!("{before}(*{name}){after}"),
        None if spelling.ends_with('*') => format!("{spelling}{name}"),
        None => format!("{spelling} {name}"),
    };
    match kind {
        ParameterKind::Local(Some(_)) => format!("`{text}`, as a number of elements."),
        ParameterKind::Local(None) => format!("`{text}`, as a number of bytes."),
        _ => format!("`{text}`."),
    }
}
