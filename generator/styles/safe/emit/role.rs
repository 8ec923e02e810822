//! The code for each role but those of memory.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::ident;
use super::method::{Method, Stage};
use super::types::class_type;
use crate::annotate::safe_schema::MemoryKind;
use crate::ir::{Primitive, Type};
use crate::styles::safe::plan::role::{At, Callback, Class, Count, Outcome, Role};
use crate::styles::safe::plan::shim::Variant;
use crate::styles::safe::plan::types::Value;

impl Method<'_, '_> {
    pub fn role(&mut self, role: &Role) {
        match *role {
            Role::Receiver { at } => {
                self.pass(at, quote!(self.as_raw()));
                self.track(at, &self.shim.shape.receiver);
            }
            Role::Object { at, ref class, is_optional, is_exclusive } => {
                self.object_input(at, class, is_optional, is_exclusive)
            }
            Role::Objects { count, at, ref class } => self.objects(count, at, class),
            Role::Value { at, ref value } => self.value(at, value),
            Role::Reference { at, ref value } => self.reference(at, value),
            Role::Slice { count, at, ref element, is_sized } => {
                let name = self.slice(at, element);
                let size =
                    if is_sized { quote!(size_of_val(#name)) } else { self.count(count, at) };
                self.pass(count, size);
            }
            Role::Parallel { at, with, ref element, is_optional } => {
                self.parallel(at, with, element, is_optional)
            }
            Role::Chunks { count, lengths, at, is_text } => {
                self.chunks(count, lengths, at, is_text)
            }
            Role::Text { at } => {
                let name = self.name(at);
                self.input(at, &name, quote!(&str));
                self.run(Stage::Convert, quote!(let #name = call.text(#name)?;));
                self.pass(at, quote!(#name.as_ptr()));
            }
            Role::Properties { at, ref list } => {
                let (name, list, cast) = (self.name(at), ident(list), self.cast_mut(at));
                self.input(at, &name, quote!(&#list));
                self.run(Stage::Convert, quote!(let #name = #name.terminated(call)?;));
                self.pass(at, quote!(list_pointer(&#name)#cast));
            }
            Role::Callback { at, user_data, ref kind } => self.callback(at, user_data, kind),
            Role::NdRange { dimensions, offset, global, local } => {
                self.nd_range(dimensions, offset, global, local)
            }
            Role::WaitList { count, at } => self.wait_list(count, at),
            Role::EventOut { at } if !self.makes_event() => self.pass(at, quote!(ptr::null_mut())),
            Role::EventOut { at } => {
                self.run(Stage::Prepare, quote!(let mut event = ptr::null_mut();));
                self.pass(at, quote!(&mut event));
            }
            Role::ErrorOut { at } => {
                self.run(Stage::Prepare, quote!(let mut code = 0;));
                self.pass(at, quote!(&mut code));
            }
            Role::Out { at, ref value } => self.out(at, value),
            Role::SizesOut { at } => {
                let name = self.name(at);
                self.run(Stage::Prepare, quote!(let mut #name = [0; N];));
                self.pass(at, quote!(#name.as_mut_ptr()));
                self.outputs.push((quote!(#name), quote!([usize; N])));
            }
            Role::Query { name: at } => {
                let (name, last) = (self.name(at), self.arguments.len() - 1);
                self.input(last, &name, self.emitter.raw_type(self.c_type(at)));
                self.pass(at, quote!(#name));
                self.arguments[last - 2..].clone_from_slice(&[
                    quote!(capacity),
                    quote!(out),
                    quote!(written),
                ]);
            }
            Role::ListOut { capacity, ref element, .. } => {
                let out = if matches!(element, Value::Runtime(_)) {
                    quote!(out.cast())
                } else {
                    quote!(out)
                };
                self.arguments[capacity..].clone_from_slice(&[
                    quote!(capacity),
                    out,
                    quote!(written),
                ]);
            }
            Role::Memory(ref role) => self.memory(role),
            Role::Unused { at } => self.pass(at, self.null(at)),
            Role::Raw { at } => {
                let name = self.name(at);
                self.input(at, &name, self.emitter.raw_type(self.c_type(at)));
                self.pass(at, quote!(#name));
            }
        }
    }

    pub fn c_type(&self, at: At) -> &Type {
        &self.shim.command.signature.parameters[at].ty
    }

    pub fn is_const(&self, at: At) -> bool {
        matches!(self.c_type(at), Type::Pointer { is_const: true, .. })
    }

    /// For an input that C declares without `const`.
    pub fn cast_mut(&self, at: At) -> TokenStream {
        if self.is_const(at) { quote!() } else { quote!(.cast_mut()) }
    }

    fn null(&self, at: At) -> TokenStream {
        match self.c_type(at) {
            Type::Pointer { to, .. }
                if matches!(self.emitter.context.api.resolve(to), Type::Function(_)) =>
            {
                quote!(None)
            }
            _ if self.is_const(at) => quote!(ptr::null()),
            _ => quote!(ptr::null_mut()),
        }
    }

    /// The length of the list at `list`, as the count at `at`.
    pub fn count(&mut self, at: At, list: At) -> TokenStream {
        let (name, list) = (self.name(at), self.name(list));
        self.run(Stage::Convert, quote!(let #name = call.count(#list.len())?;));
        quote!(#name)
    }

    fn object_input(&mut self, at: At, class: &Class, is_optional: bool, is_exclusive: bool) {
        let (name, raw, ty) = (self.name(at), self.raw_name(at), class_type(class));
        // A query does not race with another, and `&` keeps out any thread that would set arguments.
        let only_asks =
            self.shim.has(|role| matches!(role, Role::Query { .. } | Role::SizesOut { .. }));
        let (ty, check) = match (is_optional, is_exclusive && !only_asks) {
            (true, _) => (quote!(Option<&#ty>), quote!(optional)),
            (false, true) => (quote!(&mut #ty), quote!(object)),
            (false, false) => (quote!(&#ty), quote!(object)),
        };
        self.has_element |= *class == Class::Memory(MemoryKind::Buffer);
        self.input(at, &name, ty);
        self.run(Stage::Convert, quote!(let #raw = call.#check(#name)?;));
        self.pass(at, quote!(#raw));
        self.track(at, class);
    }

    /// Makes an enqueued command and the mappings of a memory object wait for each other.
    fn track(&mut self, at: At, class: &Class) {
        let is_mapped = matches!(
            self.shim.shape.outcome,
            Outcome::MappedBuffer { buffer: own, .. } | Outcome::MappedImage { image: own, .. } if own == at
        );
        let object = self.object(at);
        if is_mapped {
            self.run(Stage::Acquire, quote!(let view = Reserved::of_mem(call, self, #object)?;));
        } else if class.is_memory() {
            self.access(at);
        }
    }

    /// The parameters that are single objects of some classes.
    pub fn objects_where(&self, is_wanted: impl Fn(&Class) -> bool) -> Vec<At> {
        let position = |role: &Role| match role {
            Role::Object { at, class, .. } if is_wanted(class) => Some(*at),
            _ => None,
        };
        self.shim.shape.roles.iter().filter_map(position).collect()
    }

    /// A command that takes two memory objects copies between them, so they must not be aliases.
    pub fn keep_apart(&mut self) {
        let is_optional = |at: &At| {
            self.shim.has(
                |role| matches!(role, Role::Object { at: own, is_optional: true, .. } if own == at),
            )
        };
        let objects = self.objects_where(Class::is_memory);
        if let ([first, second], false) = (&objects[..], objects.iter().any(is_optional)) {
            let (first, second) = (self.name(*first), self.name(*second));
            self.run(Stage::Bound, quote!(#first.keep_apart(call, #second)?;));
        }
    }

    pub fn access(&mut self, at: At) {
        if self.makes_event() {
            let (object, access) = (self.object(at), format_ident!("using_{}", self.name(at)));
            self.run(Stage::Acquire, quote!(let #access = #object.access(call)?;));
            self.uses.push(access);
        }
    }

    fn objects(&mut self, count: At, at: At, class: &Class) {
        let (name, raw, ty, cast) =
            (self.name(at), self.raw_name(at), class_type(class), self.cast_mut(at));
        self.input(at, &name, quote!(&[&#ty]));
        self.handles(count, &raw, &name);
        self.pass(at, quote!(#raw.as_ptr()#cast));
        if class.is_memory() && self.makes_event() {
            let access = format_ident!("using_{name}");
            self.run(Stage::Acquire, quote!(let #access = Mem::access_all(call, #name)?;));
            self.uses.push(access);
        }
    }

    /// Defines `raw` as the handles of `list`, and passes their count.
    fn handles(&mut self, count: At, raw: &Ident, list: &Ident) {
        self.run(Stage::Convert, quote!(let #raw = call.objects(#list)?;));
        let is_size = *self.c_type(count) == Type::Primitive(Primitive::Size);
        self.pass(count, if is_size { quote!(#raw.len()) } else { quote!(#raw.count()) });
    }

    fn wait_list(&mut self, count: At, at: At) {
        let (name, raw) = (ident("wait_list"), ident("raw_wait_list"));
        self.input(at, &name, quote!(&[&Event]));
        self.handles(count, &raw, &name);
        self.pass(at, quote!(#raw.as_ptr()));
        if self.blocks() {
            self.run(Stage::Wait, quote!(call.wait_first(wait_list)?;));
        }
    }

    fn value(&mut self, at: At, value: &Value) {
        let (name, ty) = (self.name(at), self.emitter.value_type(value));
        let harmless = &self.emitter.plan.inputs.rules.harmless_flags;
        let is_checked =
            self.shim.is_safe && self.c_type(at).name().is_some_and(|ty| harmless.contains_key(ty));
        let argument = match value {
            Value::Wrapped(_) if is_checked => {
                self.run(Stage::Convert, quote!(let #name = call.flags(#name.0, #ty::HARMLESS)?;));
                quote!(#name)
            }
            Value::Wrapped(_) => quote!(#name.0),
            Value::Bool => quote!(#name.into()),
            _ => quote!(#name),
        };
        self.input(at, &name, ty);
        self.pass(at, argument);
    }

    fn reference(&mut self, at: At, value: &Value) {
        let (name, ty) = (self.name(at), self.emitter.value_type(value));
        let (ty, argument) = match value {
            Value::Runtime(_) => (ty, quote!(ptr::from_ref(&#name).cast())),
            _ => (quote!(&#ty), quote!(#name)),
        };
        self.input(at, &name, ty);
        self.pass(at, argument);
    }

    fn slice(&mut self, at: At, element: &Value) -> TokenStream {
        let (name, ty) = (self.name(at), self.emitter.value_type(element));
        self.input(at, &name, quote!(&[#ty]));
        self.pass(at, quote!(list_pointer(#name).cast()));
        quote!(#name)
    }

    fn parallel(&mut self, at: At, with: At, element: &Value, is_optional: bool) {
        let (name, with) = (self.name(at), self.name(with));
        let check = quote!(call.same_length(#with.len(), #name.len())?;);
        self.run(
            Stage::Convert,
            if is_optional { quote!(if !#name.is_empty() { #check }) } else { check },
        );
        if *element == Value::Text {
            let cast = self.cast_mut(at);
            self.input(at, &name, quote!(&[&str]));
            self.run(Stage::Convert, quote!(let #name = call.texts(#name)?;));
            self.pass(at, quote!(#name.pointers()#cast));
        } else {
            self.slice(at, element);
        }
    }

    fn chunks(&mut self, count: Count, lengths: At, at: At, is_text: bool) {
        let (name, cast) = (self.name(at), self.cast_mut(at));
        self.input(at, &name, if is_text { quote!(&[&str]) } else { quote!(&[&[u8]]) });
        match count {
            Count::Own(count) => {
                let length = self.count(count, at);
                self.pass(count, length);
            }
            Count::SharedWith(with) => {
                let with = self.name(with);
                self.run(Stage::Convert, quote!(call.same_length(#with.len(), #name.len())?;));
            }
        }
        self.run(Stage::Convert, quote!(let #name = Chunks::new(#name);));
        self.pass(lengths, quote!(#name.lengths()));
        self.pass(at, quote!(#name.pointers()#cast.cast()));
    }

    fn callback(&mut self, at: At, user_data: At, kind: &Callback) {
        let (ty, registered, trampoline) = match kind {
            Callback::Once => {
                (quote!(impl FnOnce() + Send + 'static), quote!(|_| callback()), quote!(call_once))
            }
            Callback::OnceWithStatus(value) => {
                let ty = self.emitter.value_type(value);
                let closure = if let Value::Wrapped(_) = value {
                    quote!(|status| callback(#ty(status)))
                } else {
                    quote!(callback)
                };
                (quote!(impl FnOnce(#ty) + Send + 'static), closure, quote!(call_once_with_status))
            }
            Callback::Messages => {
                self.input(at, &ident("callback"), quote!(Option<ErrorHandler>));
                self.run(
                    Stage::Prepare,
                    quote!(let callback = callback.map(Registered::repeated);),
                );
                self.pass(at, quote!(callback.is_some().then_some(call_with_message)));
                self.pass(
                    user_data,
                    quote!(callback.as_ref().map_or(ptr::null_mut(), Registered::user_data)),
                );
                return self.on_success.extend(quote!(Registered::keep_with(callback, &result);));
            }
        };
        self.input(at, &ident("callback"), ty);
        self.run(Stage::Prepare, quote!(let callback = Registered::once(#registered);));
        self.pass(at, quote!(Some(#trampoline)));
        self.pass(user_data, quote!(callback.user_data()));
        self.on_success.extend(quote!(callback.keep();));
    }

    fn nd_range(&mut self, dimensions: At, offset: At, global: At, local: Option<At>) {
        self.has_dimensions = true;
        self.input(dimensions, &ident("range"), quote!(impl Into<NdRange<N>>));
        self.run(Stage::Convert, quote!(let range: NdRange<N> = range.into();));
        self.pass(dimensions, quote!(N as u32));
        self.pass(offset, quote!(NdRange::pointer(&range.offset)));
        self.pass(global, quote!(range.global.as_ptr()));
        local
            .into_iter()
            .for_each(|local| self.pass(local, quote!(NdRange::pointer(&range.local))));
    }

    fn out(&mut self, at: At, value: &Value) {
        let (name, ty) = (self.name(at), self.emitter.value_type(value));
        self.run(Stage::Prepare, quote!(let mut #name = Default::default();));
        self.pass(at, quote!(&mut #name));
        let result = match value {
            Value::Wrapped(_) => quote!(#ty(#name)),
            Value::Bool => quote!(#name != 0),
            _ => quote!(#name),
        };
        self.outputs.push((result, ty));
    }

    pub fn is_mutable(&self) -> bool {
        self.variant == Variant::Mutable
    }
}
