//! The code that steers a shim clear of drivers' faults with queues and their commands.

use proc_macro2::TokenStream;
use quote::quote;

use super::ident;
use super::method::{Method, Stage};
use super::soundness::safety;
use crate::contract::Parameters;
use crate::styles::safe::plan::Inputs;
use crate::styles::safe::plan::group::{Group, Outcome};
use crate::styles::safe::plan::shim::Variant;
use crate::styles::safe::plan::value::Class;

impl Method<'_, '_> {
    /// Lets the device of a new queue check the queue's flags, or the list that has them.
    pub fn check_new_queue(&mut self) {
        let shape = &self.shim.shape;
        let creates_queue = matches!(shape.outcome, Outcome::Created(Class::Queue));
        let device = shape.groups.iter().find_map(|group| match group {
            Group::Object { at, class: Class::Device, is_optional: false, .. } => Some(*at),
            _ => None,
        });
        let Some(device) = device.filter(|_| creates_queue && self.shim.is_safe) else { return };
        let device = self.name(device);
        let Inputs { api, rules, .. } = self.emitter.plan.inputs;
        let parameters = Parameters { api, command: self.shim.command };
        let lists_flags =
            |at| parameters.pointee(at).is_some_and(|word| rules.lists_queue_flags(word));
        for group in &shape.groups {
            match *group {
                Group::Value { at, .. } if rules.is_queue_flags(parameters.ty(at)) => {
                    let flags = self.name(at);
                    self.run(Stage::Bound, quote!(#device.check_queue_flags(call, #flags)?;));
                }
                Group::Properties { at, .. } if lists_flags(at) => {
                    let list = self.name(at);
                    self.run(Stage::Bound, quote!(#device.check_queue_properties(call, &#list)?;));
                }
                _ => {}
            }
        }
    }

    /// A driver that loses failed commands needs the event of each, even if the caller does not.
    pub fn detour_for_event(&self) -> Option<TokenStream> {
        (self.variant == Variant::Detached).then(|| {
            let plain = ident(&self.shim.name);
            let (names, _) = self.parameters();
            let call = quote!(self.#plain(#(#names),*));
            let body = if self.shim.is_safe {
                quote!(return #call.map(drop);)
            } else {
                let why = safety("as the caller promises.");
                quote!(#why return unsafe { #call }.map(drop);)
            };
            quote!(if self.handle.needs_every_event() { #body })
        })
    }
}
