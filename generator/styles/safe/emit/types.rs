//! Objects, flags, enumerations and property lists, and how a value's type is spelled.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::{Emitter, Impls, alias, ident};
use crate::ir::{Constant, Item, Primitive, Type, TypeDef, TypeKind};
use crate::rust::names;
use crate::rust::render::{Code, Docs, Members};
use crate::rust::{abi, primitive_name};
use crate::styles::safe::plan::types::{Key, List, Object, Set};
use crate::styles::safe::plan::value::{Class, TypeName, Value};

impl<'a> Emitter<'_, 'a> {
    pub fn definition(&self, definition: &'a TypeDef, code: &mut Code) {
        let types = &self.plan.types;
        let name = definition.name.as_str();
        if let Some(object) = types.objects.get(name) {
            self.object(object, code);
        } else if let Some(list) = types.lists.get(name) {
            self.list(list, code);
        } else if let Some(set) = types.sets.get(name) {
            self.set(set, code);
        } else if matches!(definition.kind, TypeKind::Record(_))
            && !matches!(
                types.value(&self.plan.inputs, &Type::named(name), name),
                Some(Value::Runtime(_))
            )
        {
            let name = names::type_name(name);
            code.item(&Docs::none(), quote!(plain_replies!(false: sys::#name);));
        }
    }

    fn object(&self, object: &Object<'a>, code: &mut Code) {
        let name = ident(object.class.name());
        let c_name = &object.definition.name;
        let target = names::handle_target(self.context.api, object.tag);
        if !object.is_runtime {
            let summary = self
                .plan
                .inputs
                .rules
                .objects
                .get(c_name.as_str())
                .and_then(|rule| rule.summary.as_deref());
            let item = Item::Type(object.definition);
            let docs = match summary {
                Some(summary) => prose(summary),
                None => self.description(item, || format!("An owned `{c_name}`.")),
            };
            let docs = docs.paragraph("A clone is another reference to the same object.");
            let docs = self.add_example(docs, object.class.name());
            let counters = object
                .counters
                .iter()
                .flat_map(|counter| [&counter.retain.name, &counter.release.name]);
            let mut fields = Members::new();
            fields.field(&Docs::none(), quote!(handle: Owned<sys::#target>));
            let mut traits = quote!(plain_object);
            if object.records {
                fields.field(&Docs::none(), quote!(recording: Arc<Recording>));
                traits = quote!(recording_object);
            }
            let aliases = [c_name].into_iter().chain(counters).filter(|alias| name != alias);
            let header = quote!(#[doc(alias(#(#aliases),*))] #[derive(Clone)] pub struct #name);
            code.block(&docs.behind(self.context.feature(item)), header, fields);
            code.item(&Docs::none(), quote!(#traits!(#name, sys::#target);));
        }
        let (retains, releases): (Vec<_>, Vec<_>) = object
            .counters
            .iter()
            .map(|counter| {
                (names::method(&counter.retain.name), names::method(&counter.release.name))
            })
            .unzip();
        let (parameters, retain, release) = match (&retains[..], &releases[..]) {
            ([], _) => (quote!(_: &Api, _: *mut Self), quote!(0), quote!()),
            ([retain], [release]) if !object.is_permanent => (
                quote!(api: &Api, raw: *mut Self),
                quote!(unsafe { api.#retain(raw) }),
                quote!(unsafe { api.#release(raw) };),
            ),
            _ => {
                let otherwise = if object.is_permanent {
                    quote!(0)
                } else {
                    quote!(ErrorCode::INVALID_OPERATION.0)
                };
                let retain = quote!(#(if api.#retains.is_some() { unsafe { api.#retains(raw) } } else)* { #otherwise });
                let release =
                    quote!(#(if api.#retains.is_some() { unsafe { api.#releases(raw) }; })else*);
                (quote!(api: &Api, raw: *mut Self), retain, release)
            }
        };
        let mut members = Members::new();
        members.associated(
            &Docs::none(),
            quote!(#[inline] unsafe fn retain(#parameters) -> RawStatus { #retain }),
        );
        members.associated(
            &Docs::none(),
            quote!(#[inline] unsafe fn release(#parameters) { #release }),
        );
        code.block(&Docs::none(), quote!(impl Counted for sys::#target), members);
    }

    pub fn set(&self, set: &Set<'a>, code: &mut Code) {
        let name = &set.name;
        let raw = names::type_name(set.raw);
        let c_name = set.raw;
        let (docs, alias) = match set.summary {
            Some(summary) => (prose(summary), None),
            None if set.is_flags => (self.type_docs(c_name, "The flags of"), alias(c_name, name)),
            None => (self.type_docs(c_name, "The values of"), alias(c_name, name)),
        };
        let (default, kind) = if set.is_flags {
            (quote!(Default,), quote!(flags))
        } else {
            (quote!(), quote!(enumeration))
        };
        code.item(
            &docs,
            quote! {
                #alias
                #[derive(Clone, Copy, #default PartialEq, Hash)]
                #[repr(transparent)]
                pub struct #name(sys::#raw);
                #kind!(#name, sys::#raw);
                integer_reply!(#name, sys::#raw);
            },
        );
    }

    fn list(&self, list: &List<'a>, code: &mut Code) {
        let name = &list.name;
        let word = names::type_name(list.word);
        let c_name = list.word;
        let platform_key = list.platform_key.map(|key| {
            let key = self.constant(key, &Type::Primitive(Primitive::U64));
            quote!(Some(#key))
        });
        let platform_key = platform_key.unwrap_or_else(|| quote!(None));
        let alias = alias(c_name, name);
        code.item(
            &self.type_docs(c_name, "A list of").paragraph(
                "Start with `new`, and chain its setters. The 0 that ends the list is added for you.",
            ),
            quote! {
                #alias
                #[derive(Clone, Debug, Default)]
                #[must_use]
                pub struct #name(PropertyList);
                properties!(#name, sys::#word, #platform_key);
            },
        );
    }

    /// The docs of the type that wraps a typedef. If that has no text, they are `lead` and its name.
    fn type_docs(&self, c_name: &str, lead: &str) -> Docs {
        let Some(item) = self.context.api.types.get(c_name).map(Item::Type) else {
            return Docs::none();
        };
        let docs = self.description(item, || format!("{lead} `{c_name}`."));
        self.add_source(docs, item).behind(self.context.feature(item))
    }

    /// The docs of a flag, a value or a setter. If the constant has no text, they name only its source.
    fn member_docs(&self, item: Item<'_>) -> Docs {
        self.add_source(self.description(item, String::new), item)
    }

    /// What a constant adds to flags, enumerations and property lists.
    pub fn members(&self, constant: &'a Constant, impls: &mut Impls) {
        let c_name = &constant.name;
        let item = Item::Constant(constant);
        let is_seen = |ty| self.plan.inputs.can_name_type(c_name, ty);
        for (set, name) in self.plan.types.memberships.get(c_name.as_str()).into_iter().flatten() {
            let set = &self.plan.types.sets[*set];
            if is_seen(set.raw) {
                let name = ident(name);
                let deprecation = self.deprecation(item);
                let value = self.constant(c_name, &Type::named(set.raw));
                let alias = alias(c_name, &name);
                let tokens = quote!(#alias #deprecation pub const #name: Self = Self(#value););
                let docs = self.add_excerpt(self.member_docs(item), c_name);
                impls.of(set.name.clone()).associated(&docs, tokens);
            }
        }
        for list in self.plan.types.lists.values() {
            if let Some(key) =
                list.keys.iter().find(|key| key.constant.name == *c_name && is_seen(list.word))
            {
                let mut docs = self.member_docs(item);
                if let Some(condition) = key.condition {
                    docs = add_prose(docs.lines("# Safety"), condition);
                }
                let docs = self.add_excerpt(docs, c_name);
                impls.of(list.name.clone()).associated(&docs, self.setter(key));
            }
        }
    }

    fn setter(&self, key: &Key<'a>) -> TokenStream {
        let method = ident(&key.method);
        let c_name = &key.constant.name;
        let constant = self.constant(c_name, &Type::Primitive(Primitive::U64));
        let word = |value: &Value| {
            if let Value::Wrapped(_) = value { quote!(value.0 as _) } else { quote!(value as _) }
        };
        let (parameter, statement) = match &key.value {
            Value::List(element) if matches!(**element, Value::Object(_)) => {
                let ty = self.value_type(element);
                let words = quote!(values.iter().map(|value| value.as_raw() as _).collect());
                (quote!(values: &[&#ty]), quote!(self.0.set_list(#constant, #words);))
            }
            Value::List(element) => {
                let ty = self.value_type(element);
                let word = word(element);
                (
                    quote!(values: &[#ty]),
                    quote!(self.0.set_list(#constant, values.iter().map(|&value| #word).collect());),
                )
            }
            value @ Value::Wrapped(name) if self.has_harmful_flags(name) => {
                let ty = self.value_type(value);
                (
                    quote!(value: #ty),
                    quote!(self.0.set_flags(#constant, value.0, #ty::HARMLESS, #ty::NAMES);),
                )
            }
            value => {
                let ty = self.value_type(value);
                let word = word(value);
                (quote!(value: #ty), quote!(self.0.set(#constant, Vec::from([#word]));))
            }
        };
        let alias = alias(c_name, &method);
        let unsafety = key.condition.map(|_| quote!(unsafe));
        quote!(#alias #[inline] pub #unsafety fn #method(mut self, #parameter) -> Self { #statement self })
    }

    fn has_harmful_flags(&self, name: &TypeName) -> bool {
        let harmless = &self.plan.inputs.rules.harmless_flags;
        self.plan.types.sets.values().any(|set| set.name == *name && harmless.contains_key(set.raw))
    }

    /// A constant of `sys`, as a value of `ty`.
    pub fn constant(&self, name: &str, ty: &Type) -> TokenStream {
        let api = self.context.api;
        let own = api.constants.get(name).map(|constant| self.context.constant_type(constant));
        let name = names::value(name);
        let rust_name = |ty| api.primitive(ty).map(primitive_name);
        if own.as_ref().and_then(rust_name) == rust_name(ty) {
            return quote!(sys::#name);
        }
        let ty = self.raw_type(ty);
        quote!(sys::#name as #ty)
    }

    pub fn value_type(&self, value: &Value) -> TokenStream {
        let wrap = |outer: TokenStream, inner| {
            let inner = self.value_type(inner);
            quote!(#outer<#inner>)
        };
        match value {
            Value::Number(primitive) => number_type(*primitive),
            Value::Bool => quote!(bool),
            Value::Text => quote!(String),
            Value::Wrapped(name) => name.to_token_stream(),
            Value::Runtime(known) => ident(known.name()).into_token_stream(),
            Value::Object(class) => class_type(class),
            Value::Raw(ty) => self.raw_type(ty),
            Value::Optional(inner) => wrap(quote!(Option), inner),
            Value::List(inner) => wrap(quote!(Vec), inner),
            Value::Array(element, length) => {
                let element = self.value_type(element);
                let length = Literal::u64_unsuffixed(*length);
                quote!([#element; #length])
            }
        }
    }

    /// A C type as `sys` has it, from outside `sys`.
    pub fn raw_type(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Void | Type::Record(_) => quote!(c_void),
            Type::Primitive(primitive) => number_type(*primitive),
            Type::Named(name) => {
                let name = names::type_name(name);
                quote!(sys::#name)
            }
            Type::Pointer { to, is_const } => {
                let target = self.raw_type(to);
                match self.context.api.resolve(to) {
                    Type::Function(_) => quote!(Option<#target>),
                    _ if *is_const => quote!(*const #target),
                    _ => quote!(*mut #target),
                }
            }
            Type::Array { of, length } => {
                let length = Literal::u64_unsuffixed(self.plan.inputs.length(length).unwrap_or(0));
                let element = self.raw_type(of);
                quote!([#element; #length])
            }
            Type::Function(signature) => {
                let parameters =
                    signature.parameters.iter().map(|parameter| self.raw_type(&parameter.ty));
                let parameters = parameters.chain(signature.variadic.then(|| quote!(...)));
                let returns =
                    (signature.returns != Type::Void).then(|| self.raw_type(&signature.returns));
                let abi = abi(signature);
                let returns = returns.iter();
                quote!(unsafe extern #abi fn(#(#parameters),*) #(-> #returns)*)
            }
        }
    }
}

pub fn class_type(class: &Class) -> TokenStream {
    let name = ident(class.name());
    if *class == Class::BUFFER { quote!(#name<T>) } else { quote!(#name) }
}

/// The marker type that tells one allocator's memory from another's.
pub fn allocator_kind(allocator: &TypeName) -> TypeName {
    TypeName::new(format!("{allocator}Kind"))
}

fn number_type(primitive: Primitive) -> TokenStream {
    // No target that has OpenCL has an `int` of another size.
    let name = primitive_name(match primitive {
        Primitive::Int => Primitive::I32,
        Primitive::UnsignedInt => Primitive::U32,
        other => other,
    });
    let ty = ident(name);
    if name.starts_with("c_") && primitive != Primitive::Char {
        quote!(std::ffi::#ty)
    } else {
        quote!(#ty)
    }
}

/// Prose from an annotation file, which may set names in backticks and has no other markup.
pub fn prose(text: &str) -> Docs {
    add_prose(Docs::none(), text)
}

pub fn add_prose(docs: Docs, text: &str) -> Docs {
    let is_plain = text.starts_with(|c: char| c.is_alphabetic() || c == '`')
        && !text.contains("``")
        && !text.contains("://")
        && text.split('`').count() % 2 == 1
        && text.chars().all(|c| c.is_alphanumeric() || " \n.,;:'()/-_`".contains(c));
    if is_plain { docs.paragraph(text) } else { docs.text(text) }
}
