//! The code that takes a command's right to its memory, and keeps it behind earlier commands.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::ident;
use super::local::Local;
use super::method::{Method, Stage};
use crate::contract::{Access, Ownership};
use crate::rust::names;
use crate::styles::safe::plan::group::{Group, Memory, Outcome, Place, Position};
use crate::styles::safe::plan::value::Class;

impl Method<'_, '_> {
    /// The variable for the range that the command uses of the buffer or allocation at `at`.
    pub fn area_name(&self, at: Position) -> Ident {
        format_ident!("area_of_{}", self.name(at))
    }

    /// The parameter that takes the place of an origin and its pitches.
    pub fn rect_name(&self, origin: Position) -> Ident {
        ident(&self.name(origin).to_string().replace("origin", "rect"))
    }

    /// The `Area` that the command uses of the object at `object`, if its parameters give one.
    pub fn area(&self, object: Position) -> Option<TokenStream> {
        self.shim.shape.groups.iter().find_map(|group| match *group {
            Group::Memory(
                Memory::Offset { buffer: own, .. }
                | Memory::Range { buffer: own, .. }
                | Memory::Shared { at: own, .. },
            ) if own == object => Some(self.area_name(object).into_token_stream()),
            Group::Memory(Memory::Rect { origin, within: Place::Buffer(own), .. })
                if own == object =>
            {
                let rect = self.rect_name(origin);
                Some(quote!(#rect.area()))
            }
            Group::Memory(Memory::Origin { at, image, .. }) if image == object => {
                let origin = self.name(at);
                Some(quote!(#origin.area()))
            }
            _ => None,
        })
    }

    /// Takes the rights that the contract asks for on the object at `at`.
    pub fn track(&mut self, at: Position, class: &Class) {
        match self.shim.contract.parameters[at].access.value {
            Access::Exclusive => self.exclude_other_threads(at),
            Access::Replay => self.replay(at),
            Access::Any | Access::Read if class.is_memory() => self.acquire(at),
            Access::Any | Access::Read if *class == Class::Kernel => self.record_arguments(at),
            Access::Any | Access::Read => {}
        }
    }

    /// Lends the receiver's handle, or adds a reference for a command that gives one up.
    pub fn pass_receiver(&mut self, at: Position) {
        let is_released = self.shim.contract.parameters[at].ownership.value == Ownership::Released;
        let object = self.emitter.plan.types.object(&self.shim.command.signature.parameters[at].ty);
        match object.and_then(|object| object.counters.first()).filter(|_| is_released) {
            None => self.pass(at, quote!(self.as_raw())),
            Some(counter) => {
                let retain = &counter.retain.name;
                let field = names::method(retain);
                self.run(Stage::Convert, quote!(self.handle.call(#retain, api.#field.is_some())?;));
                self.pass(at, quote!(self.handle.retain_raw()));
            }
        }
    }

    /// Takes the right to map, or to enqueue a command on, the object or allocation at `at`.
    pub fn acquire(&mut self, at: Position) {
        let object = self.object(at);
        let area = self.area(at);
        let only_reads = self.shim.contract.parameters[at].access.value == Access::Read;
        if self.shim.shape.recorder.is_some() {
            return self.record(&object, area, only_reads);
        }
        let is_mapped = matches!(
            self.shim.shape.outcome,
            Outcome::MappedBuffer { buffer: own, .. }
            | Outcome::MappedImage { image: own, .. }
            | Outcome::MappedShared { at: own, .. } if own == at
        );
        let variable =
            if is_mapped { Local::View.ident() } else { format_ident!("using_{}", self.name(at)) };
        let right = match area {
            _ if !self.makes_event() => return,
            Some(area) if is_mapped => {
                let mode = self.map_mode_tokens();
                quote!(reserve(call, self, #area, #mode))
            }
            Some(area) if only_reads => quote!(read_access(call, #area)),
            Some(area) => quote!(write_access(call, #area)),
            None => quote!(access(call)),
        };
        self.run(Stage::Acquire, quote!(let #variable = #object.#right?;));
        self.uses.push(variable);
    }

    /// A command that takes two memory objects copies between them, so their areas must not overlap.
    pub fn keep_apart(&mut self) {
        let is_optional = |at: &Position| {
            self.shim.has(
                |group| matches!(group, Group::Object { at: own, is_optional: true, .. } if own == at),
            )
        };
        let objects = self.objects_where(Class::is_memory);
        if let (&[first, second], false) = (&objects[..], objects.iter().any(is_optional)) {
            let [first_area, second_area] = [first, second]
                .map(|at| self.area(at).map_or(quote!(None), |area| quote!(Some(#area))));
            let [first, second] = [first, second].map(|at| self.name(at));
            let check = quote!(#first.keep_apart(call, #first_area, #second, #second_area)?;);
            self.run(Stage::Bound, check);
        }
    }

    /// A method that does not block puts the commands that it must follow into its wait list.
    pub fn follow_earlier_commands(&mut self) {
        if self.uses.is_empty() {
            return;
        }
        let uses = self.uses();
        let raw = Local::RawWaitList;
        let has_wait_list = self.shim.has(|group| matches!(group, Group::WaitList { .. }));
        let statement = match has_wait_list && !self.blocks() {
            true => quote!(let #raw = call.behind_earlier(&#raw, #uses)?;),
            false => quote!(call.wait_for_earlier(#uses)?;),
        };
        self.run(Stage::Acquire, statement);
    }
}
