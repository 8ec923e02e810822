//! The code for memory that is named by its address: its types, and the shims that allocate it.

use proc_macro2::TokenStream;
use quote::quote;

use super::Emitter;
use super::local::Local;
use super::method::{Method, Stage};
use super::types::{allocator_kind, prose};
use crate::annotate::safe_schema::AllocatorRule;
use crate::contract::Role;
use crate::ir::{Primitive, Reference, Type};
use crate::rust::names;
use crate::rust::render::{Code, Docs};
use crate::styles::safe::plan::group::{Group, Memory, Position};
use crate::styles::safe::plan::shim::Shim;
use crate::styles::safe::plan::value::{Class, TypeName};

impl Emitter<'_, '_> {
    pub fn allocator(&self, name: &str, rule: &AllocatorRule, code: &mut Code) {
        let alias = TypeName::new(name);
        let kind = allocator_kind(&alias);
        let free_name = rule.free.get_ref();
        let copy_name = rule.copy.get_ref();
        let set_name = rule.set_argument.get_ref();
        let [free, copy, set_argument] =
            [free_name, copy_name, set_name].map(|name| names::method(name));
        let gate = self.context.gate(Reference::Value(free_name));
        let free_command = self.context.api.commands.get(free_name);
        let returns_nothing = free_command.is_some_and(|it| it.signature.returns == Type::Void);
        let end = (!returns_nothing).then(|| quote!(;));
        let fill = self.fill(&alias);
        let unmap = self.unmap(rule);
        code.item(
            &prose(&rule.summary),
            quote!(#gate #[doc(alias = #free_name)] pub type #alias<T> = Shared<T, #kind>;),
        );
        code.item(
            &Docs::new(format!("Marks [`Shared`] memory as [`{name}`].")),
            quote!(#gate #[derive(Debug)] pub enum #kind {}),
        );
        code.item(
            &Docs::none(),
            quote! {
                #gate
                impl #kind {
                    const ALLOCATOR: &Allocator = &Allocator {
                        free: |api, context, start| unsafe { api.#free(context, start) #end },
                        copy: Named {
                            command: #copy_name,
                            run: |api, queue, to, from, size, event| unsafe {
                                api.#copy(queue, 1, to, from, size, 0, ptr::null(), event)
                            },
                        },
                        fill: #fill,
                        unmap: #unmap,
                        set_argument: Named {
                            command: #set_name,
                            run: |api, kernel, index, start| unsafe {
                                api.#set_argument(kernel, index, start)
                            },
                        },
                    };
                }
            },
        );
    }

    fn unmap(&self, rule: &AllocatorRule) -> TokenStream {
        let name = rule.unmap.as_ref().map(|name| name.get_ref());
        let Some(name) = name.filter(|name| self.plan.inputs.is_selected_and_reviewed(name)) else {
            return quote!(None);
        };
        let unmap = names::method(name);
        quote! {
            Some(Named {
                command: #name,
                run: |api, queue, start, count, wait_list, event| unsafe {
                    api.#unmap(queue, start, count, wait_list, event)
                },
            })
        }
    }

    /// The allocator's safe command that takes a range, a pattern and a wait list, in that order.
    fn fill(&self, allocator: &TypeName) -> TokenStream {
        let groups = [
            Group::Memory(Memory::Shared { at: 1, size: Some(4), allocator: allocator.clone() }),
            Group::Memory(Memory::Pattern { at: 2, size: 3 }),
            Group::WaitList { count: 5, at: 6 },
            Group::EventOut { at: 7 },
        ];
        let is_fill = |shim: &&Shim<'_>| {
            shim.is_safe
                && shim.shape.receiver == Class::Queue
                && shim.command.signature.parameters.len() == 8
                && groups.iter().all(|group| shim.shape.groups.contains(group))
                && self.context.gate(Reference::Value(&shim.command.name)).is_empty()
        };
        let fills = self.plan.shims.values().chain(self.plan.second_shims.values()).filter(is_fill);
        let Some(name) = fills.map(|shim| &shim.command.name).min() else { return quote!(None) };
        let fill = names::method(name);
        quote! {
            Some(Named {
                command: #name,
                run: |api, queue, to, pattern, size, event| unsafe {
                    let from = pattern.as_ptr().cast();
                    api.#fill(queue, to, from, pattern.len(), size, 0, ptr::null(), event)
                },
            })
        }
    }
}

impl Method<'_, '_> {
    /// Passes the size, and any alignment, that leave room to align the elements.
    pub fn allocation_request(&mut self, size: Position) {
        let request = Local::Request;
        self.run(Stage::Convert, quote!(let #request = AllocationRequest::new::<T>(call, len)?;));
        self.pass(size, quote!(#request.size()));
        let is_u32 = |&at: &Position| {
            *self.emitter.context.api.resolve(self.c_type(at)) == Type::Primitive(Primitive::U32)
        };
        if let Some(at) = self.shim.contract.position(Role::Alignment).filter(is_u32) {
            let alignment = self.name(at);
            self.pass(at, quote!(#request.alignment(#alignment)));
        }
    }

    /// The device that the memory is allocated for, as an `Option`.
    pub fn allocation_device(&self) -> TokenStream {
        let device = self.shim.shape.groups.iter().rev().find_map(|group| match *group {
            Group::Object { at, class: Class::Device, is_optional, .. } => {
                let name = self.name(at);
                Some(if is_optional { quote!(#name) } else { quote!(Some(#name)) })
            }
            _ => None,
        });
        device.unwrap_or(quote!(None))
    }
}
