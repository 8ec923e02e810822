//! The code for each group of parameters but those for memory.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::local::Local;
use super::method::{Method, Output, Stage};
use super::types::class_type;
use crate::ir::{Primitive, Type};
use crate::styles::safe::plan::group::{Callback, Count, Group, Memory, Position};
use crate::styles::safe::plan::value::{Class, Value};

impl Method<'_, '_> {
    pub fn add_group(&mut self, group: &Group) {
        match *group {
            Group::Receiver { at } => {
                self.pass_receiver(at);
                self.track(at, &self.shim.shape.receiver);
            }
            Group::Object { at, ref class, is_optional, is_exclusive } => {
                self.object_input(at, class, is_optional, is_exclusive)
            }
            Group::Objects { count, at, ref class } => self.objects(count, at, class),
            Group::Value { at, ref value } => self.value(at, value),
            Group::Reference { at, ref value } => self.reference(at, value),
            Group::Slice { count, at, ref element, is_sized } => {
                let name = self.slice(at, element);
                let size =
                    if is_sized { quote!(size_of_val(#name)) } else { self.count(count, at) };
                self.pass(count, size);
            }
            Group::Parallel { at, with, ref element, is_optional } => {
                self.parallel(at, with, element, is_optional)
            }
            Group::Chunks { count, lengths, at, is_text } => {
                self.chunks(count, lengths, at, is_text)
            }
            Group::Text { at } => {
                let name = self.name(at);
                self.input(at, &name, quote!(&str));
                let text = match self.builds_receiver() {
                    true => quote!(&self.options_for_build(#name)),
                    false => quote!(#name),
                };
                self.run(Stage::Convert, quote!(let #name = call.text(#text)?;));
                self.pass(at, quote!(#name.as_ptr()));
            }
            Group::Properties { at, ref list } => {
                let name = self.name(at);
                let cast = self.cast_mut(at);
                self.input(at, &name, quote!(&#list));
                let creates_memory = |group: &Group| {
                    matches!(
                        group,
                        Group::Memory(Memory::NewBuffer { .. } | Memory::NewImage { .. })
                    )
                };
                if self.shim.has(creates_memory) {
                    let backing = Local::Backing;
                    self.run(Stage::Convert, quote!(let #backing = #name.0.backing();));
                }
                self.run(Stage::Convert, quote!(let #name = #name.terminated(call)?;));
                self.pass(at, quote!(list_pointer(&#name)#cast));
            }
            Group::Callback { at, user_data, ref kind } => self.callback(at, user_data, kind),
            Group::NdRange { dimensions, offset, global, local } => {
                self.nd_range(dimensions, offset, global, local)
            }
            Group::WaitList { count, at } => self.wait_list(count, at),
            Group::EventOut { at } if !self.makes_event() => self.pass(at, quote!(ptr::null_mut())),
            Group::EventOut { at } => {
                self.receive(at, Local::Event, quote!(ptr::null_mut()));
            }
            Group::ErrorOut { at } => {
                self.receive(at, Local::Code, quote!(0));
            }
            Group::Out { at, ref value } => self.out(at, value),
            Group::SizesOut { at } => {
                let name = self.name(at);
                self.run(Stage::Prepare, quote!(let mut #name = [0; N];));
                self.pass(at, quote!(#name.as_mut_ptr()));
                self.outputs.push(Output { value: quote!(#name), ty: quote!([usize; N]) });
            }
            Group::Query { name: at } => {
                let name = self.name(at);
                let last = self.arguments.len() - 1;
                self.input(last, &name, self.emitter.raw_type(self.c_type(at)));
                self.pass(at, quote!(#name));
                self.arguments[last - 2..].clone_from_slice(&[
                    quote!(capacity),
                    quote!(out),
                    quote!(written),
                ]);
            }
            Group::ListOut { capacity, ref element, .. } => {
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
            Group::Memory(ref group) => self.memory(group),
            Group::Data(ref group) => self.data(group),
            Group::Unused { at } => self.pass(at, self.null(at)),
            Group::Raw { at } => {
                let name = self.name(at);
                self.input(at, &name, self.emitter.raw_type(self.c_type(at)));
                self.pass(at, quote!(#name));
            }
        }
    }

    /// Declares a variable for the driver to write to.
    fn receive(&mut self, at: Position, local: Local, initial: TokenStream) {
        self.run(Stage::Prepare, quote!(let mut #local = #initial;));
        self.pass(at, quote!(&mut #local));
    }

    pub fn c_type(&self, at: Position) -> &Type {
        &self.shim.command.signature.parameters[at].ty
    }

    pub fn is_const(&self, at: Position) -> bool {
        matches!(self.c_type(at), Type::Pointer { is_const: true, .. })
    }

    /// For an input that C declares without `const`.
    pub fn cast_mut(&self, at: Position) -> TokenStream {
        if self.is_const(at) { quote!() } else { quote!(.cast_mut()) }
    }

    fn null(&self, at: Position) -> TokenStream {
        match self.c_type(at) {
            Type::Pointer { to, .. }
                if matches!(self.emitter.context.api.resolve(to), Type::Function(_)) =>
            {
                quote!(None)
            }
            ty if self.emitter.context.api.primitive(ty).is_some() => quote!(Default::default()),
            _ if self.is_const(at) => quote!(ptr::null()),
            _ => quote!(ptr::null_mut()),
        }
    }

    /// The length of the list at `list`, as the count at `at`.
    pub fn count(&mut self, at: Position, list: Position) -> TokenStream {
        let name = self.name(at);
        let list = self.name(list);
        self.run(Stage::Convert, quote!(let #name = call.count(#list.len())?;));
        quote!(#name)
    }

    fn object_input(&mut self, at: Position, class: &Class, is_optional: bool, is_exclusive: bool) {
        let name = self.name(at);
        let raw = self.raw_name(at);
        let ty = class_type(class);
        // A query does not race with another, and `&` keeps out any thread that would set arguments.
        let only_asks =
            self.shim.has(|group| matches!(group, Group::Query { .. } | Group::SizesOut { .. }));
        let (ty, check) = match (is_optional, is_exclusive && !only_asks) {
            (true, _) => (quote!(Option<&#ty>), quote!(optional)),
            (false, true) => (quote!(&mut #ty), quote!(object)),
            (false, false) => (quote!(&#ty), quote!(object)),
        };
        self.has_element |= *class == Class::BUFFER;
        self.input(at, &name, ty);
        self.run(Stage::Convert, quote!(let #raw = call.#check(#name)?;));
        self.pass(at, quote!(#raw));
        self.track(at, class);
    }

    /// The parameters that are single objects of some classes.
    pub fn objects_where(&self, is_wanted: impl Fn(&Class) -> bool) -> Vec<Position> {
        let position = |group: &Group| match group {
            Group::Object { at, class, .. } if is_wanted(class) => Some(*at),
            _ => None,
        };
        self.shim.shape.groups.iter().filter_map(position).collect()
    }

    fn objects(&mut self, count: Position, at: Position, class: &Class) {
        let name = self.name(at);
        let raw = self.raw_name(at);
        let ty = class_type(class);
        let cast = self.cast_mut(at);
        self.input(at, &name, quote!(&[&#ty]));
        self.handles(Stage::Convert, count, &raw, &name);
        self.pass(at, quote!(#raw.as_ptr()#cast));
        if class.is_memory() && self.shim.shape.recorder.is_some() {
            let recorded = self.recorded_command();
            let note = quote!(|object| object.record_any_use(call, &mut #recorded));
            self.run(Stage::Acquire, quote!(#name.iter().try_for_each(#note)?;));
        } else if class.is_memory() && self.makes_event() {
            let access = format_ident!("using_{name}");
            self.run(Stage::Acquire, quote!(let #access = Mem::access_all(call, #name)?;));
            self.uses.push(access);
        }
    }

    /// Defines `raw` as the handles of `list`, and passes their count.
    fn handles(&mut self, stage: Stage, count: Position, raw: &Ident, list: &Ident) {
        self.run(stage, quote!(let #raw = call.objects(#list)?;));
        let is_size = *self.c_type(count) == Type::Primitive(Primitive::Size);
        self.pass(count, if is_size { quote!(#raw.len()) } else { quote!(#raw.count()) });
    }

    fn wait_list(&mut self, count: Position, at: Position) {
        let name = Local::WaitList.ident();
        let raw = Local::RawWaitList.ident();
        self.input(at, &name, quote!(&[&Event]));
        self.handles(Stage::WaitList, count, &raw, &name);
        self.pass(at, quote!(#raw.as_ptr()));
        if self.blocks() {
            self.run(Stage::Wait, quote!(call.wait_first(wait_list)?;));
        }
    }

    fn value(&mut self, at: Position, value: &Value) {
        let name = self.name(at);
        let ty = self.emitter.value_type(value);
        let harmless = &self.emitter.plan.inputs.rules.harmless_flags;
        let is_checked =
            self.shim.is_safe && self.c_type(at).name().is_some_and(|ty| harmless.contains_key(ty));
        let argument = match value {
            Value::Wrapped(_) if is_checked => {
                self.run(
                    Stage::Convert,
                    quote!(let #name = call.flags(#name.0, #ty::HARMLESS, #ty::NAMES)?;),
                );
                quote!(#name)
            }
            Value::Wrapped(_) => quote!(#name.0),
            Value::Bool => quote!(#name.into()),
            _ => quote!(#name),
        };
        self.input(at, &name, ty);
        self.pass(at, argument);
    }

    fn reference(&mut self, at: Position, value: &Value) {
        let name = self.name(at);
        let ty = self.emitter.value_type(value);
        let (ty, argument) = match value {
            Value::Runtime(_) => (ty, quote!(ptr::from_ref(&#name).cast())),
            _ => (quote!(&#ty), quote!(#name)),
        };
        self.input(at, &name, ty);
        self.pass(at, argument);
    }

    fn slice(&mut self, at: Position, element: &Value) -> TokenStream {
        let name = self.name(at);
        let ty = self.emitter.value_type(element);
        self.input(at, &name, quote!(&[#ty]));
        let cast_mut = self.cast_mut(at);
        self.pass(at, quote!(list_pointer(#name)#cast_mut.cast()));
        quote!(#name)
    }

    fn parallel(&mut self, at: Position, with: Position, element: &Value, is_optional: bool) {
        let name = self.name(at);
        let with = self.name(with);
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

    fn chunks(&mut self, count: Count, lengths: Position, at: Position, is_text: bool) {
        let name = self.name(at);
        let cast = self.cast_mut(at);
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

    fn callback(&mut self, at: Position, user_data: Position, kind: &Callback) {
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
                self.input(at, &Local::Callback.ident(), quote!(Option<ErrorHandler>));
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
        self.input(at, &Local::Callback.ident(), ty);
        let (register, keep) = match self.shim.shape.receiver {
            Class::Event => (
                quote!(self.register_callback(#registered)?),
                quote!(self.keep_callback(callback);),
            ),
            _ => (quote!(Registered::once(#registered)), quote!(callback.keep();)),
        };
        self.run(Stage::Prepare, quote!(let callback = #register;));
        self.pass(at, quote!(Some(#trampoline)));
        self.pass(user_data, quote!(callback.user_data()));
        self.on_success.extend(keep);
    }

    fn nd_range(
        &mut self,
        dimensions: Position,
        offset: Position,
        global: Position,
        local: Option<Position>,
    ) {
        self.has_dimensions = true;
        self.input(dimensions, &Local::Range.ident(), quote!(impl Into<NdRange<N>>));
        self.run(Stage::Convert, quote!(let range: NdRange<N> = range.into();));
        self.pass(dimensions, quote!(N as u32));
        let (offset_name, global_name) = (self.name(offset), self.name(global));
        self.pass(offset, quote!(sizes_pointer(&#offset_name)));
        self.pass(global, quote!(#global_name.as_ptr()));
        let local_field = local.map_or(quote!(..), |at| {
            let name = self.name(at);
            self.pass(at, quote!(sizes_pointer(&#name)));
            quote!(local: #name)
        });
        // With a variable for each part, the compiler stores only those that are set.
        let parts = quote!(NdRange { offset: #offset_name, global: #global_name, #local_field });
        self.run(Stage::Convert, quote!(let #parts = range;));
    }

    fn out(&mut self, at: Position, value: &Value) {
        let name = self.name(at);
        let ty = self.emitter.value_type(value);
        self.run(Stage::Prepare, quote!(let mut #name = Default::default();));
        self.pass(at, quote!(&mut #name));
        let result = match value {
            Value::Wrapped(_) => quote!(#ty(#name)),
            Value::Bool => quote!(#name != 0),
            _ => quote!(#name),
        };
        self.outputs.push(Output { value: result, ty });
    }
}
