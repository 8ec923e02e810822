//! The code that lists items of every version and extension.

use indexmap::IndexMap;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{Emitter, ident};
use crate::ir::{Item, Reference, Type, TypeKind};
use crate::rust::names;
use crate::rust::primitive_name;
use crate::rust::render::{Code, Docs, Members};
use crate::styles::safe::plan::types::Set;

impl<'a> Emitter<'_, 'a> {
    pub fn tables(&self) -> Code {
        let types = &self.plan.types;
        let mut code = Code::new();
        for set in types.sets.values().filter(|set| set.summary.is_some()) {
            self.set(set, &mut code);
        }
        for (name, rule) in &types.allocators {
            self.allocator(name, rule, &mut code);
        }
        self.needs(&mut code);
        self.pixel_size(&mut code);
        self.vectors(&mut code);
        types.sets.values().for_each(|set| self.names(set, &mut code));
        code
    }

    /// The names that a set prints, and the flags that safe code may pass.
    fn names(&self, set: &Set<'a>, code: &mut Code) {
        let name = &set.name;
        let raw = names::type_name(set.raw);
        let members = set
            .members
            .iter()
            .filter(|(constant, _)| self.plan.inputs.can_name_type(&constant.name, set.raw));
        let gate = self.context.gate(Reference::Type(set.raw));
        let entries = members.clone().map(|(constant, member)| {
            let own_gate =
                gate.is_empty().then(|| self.context.gate(Reference::Value(&constant.name)));
            let value = self.constant(&constant.name, &Type::named(set.raw));
            quote!(#own_gate (#value, #member))
        });
        let harmless = self.plan.inputs.rules.harmless_flags.get(set.raw).map(|harmless| {
            let is_stable = |name| !self.plan.inputs.is_experimental(Reference::Value(name));
            let flags = members.clone().filter(|(constant, _)| {
                harmless.contains(&constant.name) && is_stable(&constant.name)
            });
            let flags: Vec<_> = flags.map(|(_, member)| ident(member)).collect();
            let value = if flags.is_empty() { quote!(0) } else { quote!(#(Self::#flags.0)|*) };
            quote!(const HARMLESS: sys::#raw = #value;)
        });
        code.item(&Docs::none(), quote!(#gate impl #name { const NAMES: &[(sys::#raw, &str)] = &[#(#entries),*]; #harmless }));
    }

    fn pixel_size(&self, code: &mut Code) {
        let pixels = &self.plan.inputs.rules.pixels;
        let api = self.context.api;
        // One that has lost its type would not fit in the `match`.
        let is_usable = |name: &str| {
            let ty = api.constants.get(name).map(|constant| self.context.constant_type(constant));
            self.plan.inputs.has_value(name)
                && ty.and_then(|ty| api.primitive(&ty)).map(primitive_name) == Some("u32")
        };
        let arms = |sizes: &IndexMap<&str, u8>, result: fn(Literal) -> TokenStream| {
            let selected = sizes.iter().filter(|(name, _)| is_usable(name));
            let arm = |(name, size): (&&str, &u8)| {
                let gate = self.context.gate(Reference::Value(name));
                let name = names::value(name);
                let result = result(Literal::u8_unsuffixed(*size));
                quote!(#gate sys::#name => #result,)
            };
            selected.map(arm).collect::<TokenStream>()
        };
        let channels = arms(&pixels.channels, |count| quote!(#count));
        let sizes = arms(&pixels.channel_size, |size| quote!((#size, channels)));
        let packed = arms(&pixels.packed_size, |size| quote!((#size, 1)));
        let mut members = Members::new();
        members.associated(
            &Docs::new(
                "The bytes in a pixel. Safe code can use only the formats for which this is known.",
            ),
            quote! {
                #[inline]
                pub const fn pixel_size(self) -> Option<usize> {
                    let channels = match self.order.0 { #channels _ => return None, };
                    let (size, count) = match self.data_type.0 { #sizes #packed _ => return None, };
                    Some(size * count)
                }
            },
        );
        code.block(&Docs::none(), quote!(impl ImageFormat), members);
    }

    /// Lets the vector types be elements and kernel arguments.
    fn vectors(&self, code: &mut Code) {
        let vector = |item| match item {
            Item::Type(definition) if matches!(definition.kind, TypeKind::Vector { .. }) => {
                let gate = self.context.gate(item.reference());
                let name = names::type_name(&definition.name);
                Some(quote!(#gate plain_vector!(sys::#name);))
            }
            _ => None,
        };
        code.item(&Docs::none(), self.context.selection.items().filter_map(vector).collect());
    }
}
