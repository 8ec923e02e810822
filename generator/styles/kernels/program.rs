//! A module's `Program`, and the source that it embeds.

use proc_macro2::Literal;
use quote::quote;

use super::Target;
use super::names::ident;
use crate::rust::render::{Code, Docs, Members, comment};

pub fn emit(target: &Target<'_>, code: &mut Code) {
    code.item(
        &Docs::new("The built source, from which its kernels are made."),
        quote!(
            #[derive(Clone, Debug)]
            pub struct Program {
                program: cl::Program,
            }
        ),
    );
    let mut methods = Members::new();
    methods.associated(
        &Docs::new("Builds the source for all devices of the context.").paragraph(
            "`options` add to those given at generation, and may be empty. One that changes a \
             kernel's parameters or a type is an error.",
        ),
        quote! {
            pub fn build(context: &cl::Context, options: &str) -> cl::Result<Self> {
                Ok(Self { program: Self::SOURCE.build(context, options)? })
            }
        },
    );
    let why = comment("SAFETY: as the caller promises.");
    methods.associated(
        &Docs::new("Like [`Self::build`], with a cache of binaries in `folder`.")
            .lines("# Safety")
            .paragraph("As for [`cl::Context::build_source_cached`]: a binary in `folder` is run as it is."),
        quote! {
            pub unsafe fn build_cached(
                context: &cl::Context,
                options: &str,
                folder: impl AsRef<std::path::Path>,
            ) -> cl::Result<Self> {
                #why
                let program = unsafe { Self::SOURCE.build_cached(context, options, folder)? };
                Ok(Self { program })
            }
        },
    );
    let checked = comment("SAFETY: the device has checked the kernel's parameters.");
    for (kernel, names) in target.program.kernels.iter().zip(&target.names.kernels) {
        let name = &kernel.name;
        let method = ident(&names.method);
        let launcher = ident(&names.launcher);
        methods.associated(
            &Docs::new(format!("Makes the kernel `{name}`, with arguments of its own.")),
            quote! {
                pub fn #method(&self) -> cl::Result<#launcher> {
                    #checked
                    let launcher = unsafe { cl::Launcher::new(&self.program, #name)? };
                    Ok(#launcher { launcher })
                }
            },
        );
    }
    code.block(&Docs::none(), quote!(impl Program), methods);
    code.item(
        &Docs::none(),
        quote! {
            impl std::ops::Deref for Program {
                type Target = cl::Program;
                fn deref(&self) -> &cl::Program { &self.program }
            }
        },
    );
}

/// The texts stand last, so that a reader meets the interface first. With `shares_text`, the
/// parent module has the source.
pub fn emit_source(target: &Target<'_>, shares_text: bool, code: &mut Code) {
    let program = target.program;
    let defaults = Some(&program.defaults).filter(|defaults| !defaults.is_empty());
    let text = if shares_text { quote!(super::TEXT) } else { quote!(Self::TEXT) };
    let parts = defaults.map(|defaults| quote!(#defaults)).into_iter().chain([text]);
    let options = program.build_options.join(" ");
    let kernels = program.kernels.iter().map(|kernel| &kernel.name);
    let mut members = Members::new();
    members.associated(
        &Docs::new("The source, with its includes inlined and the checks of these bindings."),
        quote! {
            pub const SOURCE: cl::EmbeddedSource =
                cl::EmbeddedSource::new(&[#(#parts),*], Self::CHECKS, #options, &[#(#kernels),*]);
        },
    );
    members.verbatim(&text_constant("CHECKS", &program.checks));
    if !shares_text {
        members.verbatim(&text_constant("TEXT", &program.source));
    }
    code.block(&Docs::none(), quote!(impl Program), members);
}

/// A constant with a literal for each line, so that neither indentation nor a checkout's line ends
/// change the text.
pub fn text_constant(name: &str, text: &str) -> String {
    let mut constant = format!("const {name}: &str = concat!(\n");
    for line in text.split_inclusive('\n') {
        constant += &format!("    {},\n", Literal::string(line));
    }
    constant + ");\n"
}
