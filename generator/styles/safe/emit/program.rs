//! What the shims that build programs, make kernels and launch them leave to the runtime.

use proc_macro2::TokenStream;
use quote::quote;

use super::local::Local;
use super::method::Method;
use crate::rust::render::comment;
use crate::styles::safe::plan::group::Group;
use crate::styles::safe::plan::shim::Variant;
use crate::styles::safe::plan::value::Class;

impl Method<'_, '_> {
    /// Whether the command builds or compiles its receiver. A link makes a new program instead.
    pub fn builds_receiver(&self) -> bool {
        self.shim.rule.builds && self.shim.shape.receiver == Class::Program
    }

    /// Lets the program complete `created`, a `Result` with one of its kernels.
    pub fn completed_kernel(&self, created: TokenStream) -> TokenStream {
        let name = self.shim.shape.groups.iter().find_map(|group| match *group {
            Group::Text { at } => Some(self.name(at)),
            _ => None,
        });
        match name.filter(|_| self.shim.shape.receiver == Class::Program) {
            Some(name) => quote!(self.kernel_created(#created, &#name)),
            None => created,
        }
    }

    /// For a launch, the check of its error code, which adds the kernel and the work sizes.
    pub fn launch_check(&self) -> Option<TokenStream> {
        let groups = &self.shim.shape.groups;
        let kernel = groups.iter().find_map(|group| match *group {
            Group::Object { at, class: Class::Kernel, is_optional: false, .. } => {
                Some(self.name(at))
            }
            _ => None,
        })?;
        let (global, local) = groups.iter().find_map(|group| match *group {
            Group::NdRange { global, local, .. } => Some((self.name(global), local)),
            _ => None,
        })?;
        let local = local.map(|at| self.name(at)).map_or(quote!(None), |it| quote!(#it.as_ref()));
        (self.shim.shape.receiver == Class::Queue)
            .then(|| quote!(self.launched(call, code, #kernel, &#global, #local)))
    }

    /// Ends the wait list of a launch that has no event to watch, right after the call.
    pub fn wait_list_end(&self) -> Option<TokenStream> {
        let has_wait_list = self.shim.has(|group| matches!(group, Group::WaitList { .. }));
        (self.variant == Variant::Detached && has_wait_list).then(|| {
            let why = comment("Kept beyond the call, even an empty list would have to be stored.");
            let list = Local::RawWaitList;
            quote!(#why drop(#list);)
        })
    }
}
